"""Writes the points and results as CSV for a spreadsheet. `readers/exported.py` reads it back."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from kernelstudio.formats.tables.cells import folded
from kernelstudio.formats.writers.spreadsheet_text import guarded, is_plain_number, quoted
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import ColumnType, Kind
from kernelstudio.learning.tasks import CLASSIFICATION, Task
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

# Headings are the same in every language, as the reader knows the table by them. For two classes
# in the plane and nothing more, these follow the two coordinates.
PLAIN_HEADINGS = ("class", "y", "λ", "f(x)", "slack")
# Any other table has FIRST, the dataset's columns, some of OPTIONAL, LAST, and the fit's columns.
FIRST, OPTIONAL, LAST = "row", ("class", "y", "weight", "test"), "predicted"
# A heading may end in the column's role, its kind or both, as in "Name [unused, text]".
MARKED = re.compile(
    r"(?P<name>.*) \[(?=\w)(?P<role>feature|target|unused|class)?"
    r"(?:, )?(?P<kind>category|date|text)?\]",
    re.DOTALL,
)


_Column = tuple[str, Iterable[str]]  # a heading, and cells as they are written


def points_csv(dataset: Dataset, trained: TrainedModel | None) -> bytes:
    """Returns a CSV file of the points and their results.

    Values that do not exist, such as the perceptron's slack, are left empty.
    """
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
    own = zip(map(_text, names), map(_cells, dataset.types, dataset.points.T), strict=True)
    return _file([*before, *own, *_about(dataset), *results])


def answers_csv(rows: Dataset, trained: TrainedModel, decision: Floats) -> bytes:
    """Returns CSV with each row's name, prediction and cells. `decision` is f at these rows."""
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
            table.append((_text(name), _cells(kind, values)))
    return _file(table)


def _file(table: Iterable[_Column]) -> bytes:
    headings, columns = zip(*table, strict=True)
    # A line at a time, as a string for every cell of a large table would take 400 MB.
    rows = chain([headings], zip(*columns, strict=True))
    lines = (f"{','.join(row)}\r\n".encode(errors="replace") for row in rows)
    # Without the byte-order mark, Excel reads the text in the system's old code page.
    return b"".join([codecs.BOM_UTF8, *lines])


def _is_plain(dataset: Dataset) -> bool:
    is_binary = dataset.classes is not None and len(dataset.class_names) == dataset.dimension == 2
    if not (is_binary and dataset.is_numeric):
        return False
    bare = Dataset(dataset.points, dataset.classes, dataset.class_names, dataset.feature_names)
    return dataset == replace(bare, label_name=dataset.label_name and "class")


def _marked_names(dataset: Dataset, task: Task) -> Iterator[str]:
    """Yields the headings of the dataset's columns, marked with their roles and kinds.

    A table opens with either a label or a target, so the target is marked only if there are no
    classes.
    """
    target = None if dataset.classes is not None else task.target_column(dataset)
    for column, name in enumerate(dataset.feature_names):
        marks = ["target"] if column == target else ["unused"] * (column in dataset.roles.ignored)
        if (kind := dataset.types[column].kind) is not Kind.NUMBER:
            marks.append(kind.value)
        if not marks and (folded(name) in (*OPTIONAL, LAST) or MARKED.fullmatch(name)):
            marks = ["feature"]
        yield f"{name} [{', '.join(marks)}]" if marks else name


def _about(dataset: Dataset) -> Iterator[_Column]:
    if dataset.classes is not None:
        is_named = dataset.label_name not in ("", "class")
        heading = _text(f"{dataset.label_name} [class]") if is_named else "class"
        yield heading, _classes(dataset, dataset.classes.astype(np.float64))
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
    """Yields the result columns of each fit. In a row that it was not trained on, only f has a
    value.
    """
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


def _cells(kind: ColumnType, values: Floats) -> Iterator[str]:
    """Returns a column's cells as CSV text.

    A missing value stays empty. A date is not quoted, so that a spreadsheet reads it as a date.
    """
    if kind.kind is Kind.NUMBER:
        return _numbers(values)
    cells = map(kind.text, values.tolist())
    return (_text(cell) if cell and kind.has_words else cell for cell in cells)


def _numbers(values: Floats) -> Iterator[str]:
    return (exact(value) if math.isfinite(value) else "" for value in values.tolist())


def _classes(dataset: Dataset, indices: Floats) -> Iterator[str]:
    names = [*map(_text, dataset.class_names)]
    return ("" if math.isnan(index) else names[int(index)] for index in indices.tolist())


def _text(name: str) -> str:
    return name if is_plain_number(name) else quoted(guarded(name))
