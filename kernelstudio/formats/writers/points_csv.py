"""The solved points as a table for a spreadsheet. `readers/exported.py` reads it again."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.writers.spreadsheet_text import guarded, is_plain_number, quoted
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.tasks import CLASSIFICATION, Task
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

# Headings are the same in every language, as the reader knows the table by them. For two classes
# in the plane and nothing more, these follow the two coordinates.
PLAIN_HEADINGS = ("class", "y", "λ", "f(x)", "slack")
# Any other table has FIRST, the dataset's columns, some of OPTIONAL, LAST, and the fit's columns.
FIRST, OPTIONAL, LAST = "row", ("class", "y", "weight", "test"), "predicted"
MARKED = re.compile(r"(.*) \[(feature|target|unused)\]", re.DOTALL)


_Column = tuple[str, Iterable[str]]  # a heading, and cells as they are written


def points_csv(dataset: Dataset, trained: TrainedModel | None) -> bytes:
    """Values that do not exist, such as the perceptron's slack, are left empty."""
    task = trained.settings.task if trained else CLASSIFICATION
    trained = trained if trained and trained.fits else None
    results, empty = list(_results(trained)) if trained else [], [""] * len(dataset)
    names: Iterable[str] = dataset.feature_names
    before: list[_Column] = []
    if task.needs_classes and _is_plain(dataset):
        by_key = dict(results)
        results = [(key, by_key.pop(key, empty)) for key in PLAIN_HEADINGS[2:]]
        results += by_key.items()
    else:
        before = [(FIRST, (_text(dataset.row_name(row)) for row in range(len(dataset))))]
        names = _marked_names(dataset, task)
        results = [
            (LAST, _predicted(trained) if trained else empty),
            *(results or [("f(x)", empty)]),
        ]
    if trained and (is_tie := trained.is_tie(trained.own_decision)).any():
        results.append(("tie", _numbers(is_tie.astype(np.float64))))
    numbers = zip(map(_text, names), map(_numbers, dataset.points.T), strict=True)
    return _file([*before, *numbers, *_about(dataset), *results])


def answers_csv(rows: Dataset, trained: TrainedModel, decision: Floats) -> bytes:
    """Each row's name and answer, then its own cells. `decision` is f at these rows."""
    answers, is_tie = trained.answers(decision), trained.is_tie(decision)
    task, names = trained.settings.task, map(rows.row_name, range(len(rows)))
    predicted = _classes(trained.dataset, answers) if task.needs_classes else _numbers(answers)
    table: list[_Column] = [(FIRST, map(_text, names)), (LAST, predicted)]
    if len(decision) == 1 and not task.has_target:
        table.append(("f(x)", _numbers(decision[0])))
    if is_tie.any():
        table.append(("tie", _numbers(is_tie.astype(np.float64))))
    for name, kind, values in zip(rows.feature_names, rows.types, rows.points.T, strict=True):
        if not np.isnan(values).all():
            cells = map(kind.text, values.tolist())
            table.append((_text(name), map(_text, cells) if kind.has_words else cells))
    return _file(table)


def _file(table: Iterable[_Column]) -> bytes:
    headings, columns = zip(*table, strict=True)
    rows = [headings, *zip(*columns, strict=True)]
    # Without the byte-order mark, Excel reads the text in the system's old code page.
    return "".join(",".join(row) + "\r\n" for row in rows).encode("utf-8-sig", errors="replace")


def _is_plain(dataset: Dataset) -> bool:
    is_binary = dataset.classes is not None and len(dataset.class_names) == dataset.dimension == 2
    bare = Dataset(dataset.points, dataset.classes, dataset.class_names, dataset.feature_names)
    return is_binary and dataset == bare


def _marked_names(dataset: Dataset, task: Task) -> Iterator[str]:
    """A table opens with a label or with a target, so only one without classes has its target."""
    target = None if dataset.classes is not None else task.target_column(dataset)
    for column, name in enumerate(dataset.feature_names):
        if column == target:
            yield f"{name} [target]"
        elif column in dataset.roles.ignored:
            yield f"{name} [unused]"
        elif folded(name) in (*OPTIONAL, LAST) or MARKED.fullmatch(name):
            yield f"{name} [feature]"
        else:
            yield name


def _about(dataset: Dataset) -> Iterator[_Column]:
    if dataset.classes is not None:
        yield "class", _classes(dataset, dataset.classes.astype(np.float64))
        if len(dataset.class_names) == 2:
            yield "y", _numbers(dataset.labels)
    if dataset.weights is not None:
        yield "weight", _numbers(dataset.weights)
    if dataset.is_test is not None:
        yield "test", _numbers(dataset.is_test.astype(np.float64))


def _predicted(trained: TrainedModel) -> Iterable[str]:
    if trained.settings.task.needs_classes:
        return _classes(trained.dataset, trained.predicted)
    if not trained.settings.task.predicts:
        return [""] * len(trained.dataset)
    return _numbers(trained.predicted)


def _results(trained: TrainedModel) -> Iterator[_Column]:
    """The columns of each fit. At a row that it was not trained on, only f has a value."""
    dataset, names = trained.dataset, trained.dataset.class_names
    for machine, fit, f in zip(trained.machines, trained.fits, trained.own_decision, strict=True):
        others = np.delete(np.arange(len(dataset)), machine.rows)
        for place, column in enumerate(fit.columns()):
            values, heading = trained.scattered(machine, column.values, np.nan), column.key
            if heading == "f(x)":
                values[others] = f[others]
            elif not trained.settings.task.predicts and len(others):
                values[others] = fit.functions[place](trained.inputs(dataset.points[others]))
            if len(trained.machines) > 1:
                negative, positive = machine.pair
                against = "rest" if negative is None else names[negative]
                heading = _text(f"{heading} {names[positive]} vs {against}")
            yield heading, _numbers(values)


def _numbers(values: Floats) -> Iterator[str]:
    return (exact(value) if math.isfinite(value) else "" for value in values.tolist())


def _classes(dataset: Dataset, indices: Floats) -> Iterator[str]:
    names = [*map(_text, dataset.class_names)]
    return ("" if math.isnan(index) else names[int(index)] for index in indices.tolist())


def _text(name: str) -> str:
    return name if is_plain_number(name) else quoted(guarded(name))
