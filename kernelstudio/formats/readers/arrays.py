"""Makes tables from MATLAB's and NumPy's arrays: points and labels, or one matrix of both."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import NumberCells, as_cell
from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.table import Role, Table, check_size, of_columns
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import NUMBER
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import exact

_POINTS = ("X", "x", "X_train", "x_train", "data", "features", "points", "arr_0")
_LABELS = ("y", "Y", "y_train", "Y_train", "target", "labels", "label", "arr_1")
_HELD_OUT = ("test", "_test", "val", "_val")  # as in Xtest and y_val


def wanted_arrays(names: Sequence[str]) -> list[str]:
    """Returns the name of the array of points, and then that of the labels if there are any."""
    points, labels = ([name for name in usual if name in names][:1] for usual in (_POINTS, _LABELS))
    if points:
        return [*points, *labels]
    if len(names) != 1:
        found = tr("The file's arrays are named {names}.") if names else tr("The file is empty.")
        advice = tr("Save the points as X and the labels as y.")
        raise InputError(sentences(found.format(names=listed([*map(quoted, names)])), advice))
    return list(names)


def arrays_table(names: Sequence[str], read: Callable[[list[str]], Table]) -> Table:
    """Reads the table of a file that has arrays with these names, with any test rows."""
    table = read(wanted_arrays(names))
    if len(table.columns) == 2 and len(set(names) & set(_LABELS)) > 1:  # such as x, y and label
        raise InputError(
            tr(
                "The file has several arrays that could be the labels. Save the points as X, with"
                " one column for each feature, and the labels as y."
            )
        )
    for ending in _HELD_OUT:
        points, labels = (
            [x + ending for x in each if x + ending in names] for each in ("Xx", "yY")
        )
        if points and len(names) > 1:
            with suppress(InputError):
                note = Note(tr("The test rows come from the array {name}.").format(name=points[0]))
                return replace(table, test=replace(read(points[:1] + labels[:1]), notes=(note,)))
    return table


def check_shape(shape: Sequence[int]) -> None:
    """Refuses an array whose declared shape is too large, before any memory is taken for it."""
    longest = max(shape, default=1)
    check_size(longest, math.prod(shape) // max(longest, 1))


def array_table(name: str, points: NDArray[Any], labels: NDArray[Any] | None = None) -> Table:
    if points.ndim == 1 and labels is not None:
        points = points[:, None]
    if points.ndim != 2 or points.dtype.kind not in "biuf":
        raise InputError(
            tr("{name} must be a matrix of real numbers, with one row for each point.").format(
                name=name
            )
        )
    if labels is None:
        check_size(*points.shape)
        return of_columns(("", None, NumberCells(column)) for column in points.T)

    if len(points) != labels.size:
        points = points.T
    if len(points) != labels.size:
        raise InputError(tr("y must hold one label for each row of X."))
    check_size(*points.shape)
    features = ((f"x{n}", None, NumberCells(column)) for n, column in enumerate(points.T, 1))
    return of_columns([*features, ("y", "label", [*map(_label, labels.ravel())])])


def dataset_table(dataset: Dataset, task: Task) -> Table:
    """Turns a study's points into a table, for use as another study's test rows or new rows."""
    roles: dict[int | None, Role] = dict.fromkeys(feature_columns(dataset, task), "coordinate")
    roles[task.target_column(dataset)] = "target"
    columns: list[tuple[str, Role | None, Sequence[str]]] = [
        (
            name,
            roles.get(at, "aside"),
            NumberCells(values) if kind == NUMBER else [*map(kind.text, values)],
        )
        for at, (name, kind, values) in enumerate(
            zip(dataset.feature_names, dataset.types, dataset.points.T, strict=True)
        )
    ]
    if dataset.classes is not None:
        columns.append(("", "label", [dataset.class_names[place] for place in dataset.classes]))
    columns.append(("", "id", [*map(dataset.row_name, range(len(dataset)))]))
    table = of_columns(columns)
    # A study never stores a missing value as a word, so NA is an ordinary word here.
    return replace(
        table,
        columns=tuple(
            c if isinstance(c.cells, NumberCells) else replace(c, declared=frozenset(c.cells))
            for c in table.columns
        ),
    )


def _label(value: Any) -> str:
    """Returns the text of a label: a number, a string, or a MATLAB cell that holds either."""
    inner = np.ravel(value)
    if inner.size != 1 or inner.dtype.kind not in "biufSU":
        return ""
    return as_cell(inner[0].item()) if inner.dtype.kind in "SU" else exact(inner[0])
