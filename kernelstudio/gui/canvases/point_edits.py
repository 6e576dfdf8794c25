"""Adds and moves points by their places on a slice, for both the mouse and the keyboard."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kernelstudio.figures.original.regression import hidden_target
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, POINT_LIMIT, VALUE_LIMIT, Dataset
from kernelstudio.study import Study


class PointKind(NamedTuple):
    """The class of a new point, and whether it is a test point."""

    class_index: int
    is_test: bool = False


def why_not_move(study: Study) -> str:
    """Returns the reason why points cannot be moved, or an empty text if they can."""
    if not study.slice.is_mixed:
        return ""
    return tr(
        "You cannot add or move points here, because each axis combines all the features. Choose a"
        " feature for each axis in the list above the picture."
    )


def why_not_add(study: Study) -> str:
    """Returns the reason why points cannot be added, or an empty text if they can."""
    if (target := hidden_target(study)) is None:
        return why_not_move(study)
    message = tr(
        "You cannot add a point here, because it needs a value of {name}, which is not on"
        " either axis."
    )
    return message.format(name=study.dataset.feature_names[target])


def add_points(bench: Workbench, name: str, places: Floats, kind: PointKind) -> bool:
    """Adds points, and returns whether all were added. It tells the user if a limit is reached."""
    dataset, plane = bench.study.dataset, bench.study.slice
    limit = min(POINT_LIMIT, VALUE_LIMIT // dataset.dimension)
    room = max(0, limit - len(dataset))
    rows = plane.rows(np.clip(places[:room], -COORDINATE_LIMIT, COORDINATE_LIMIT))
    added = partial(Dataset.added, points=rows, class_index=kind.class_index, is_test=kind.is_test)
    if not bench.edit(name, lambda study: study.with_dataset(added(study.dataset))):
        return False
    if len(places) > room:
        message = tr("No more points can be added: the limit is {limit:,}.")
        bench.noticed.emit(message.format(limit=limit))
    elif dataset.dimension > len({*plane.columns} - {None}):
        at_mean = plane.shows_all_features or bench.study.view.slice.through is None
        bench.noticed.emit(
            tr("For each column that is not on an axis, the new point gets the column's mean.")
            if at_mean and dataset.is_numeric
            else tr(
                "For each column that is not on an axis, the new point gets the value at which"
                " this slice fixes that column."
            )
        )
    return len(places) <= room


def moved(study: Study, indices: Indices, anchor: int, target: Floats) -> Dataset:
    """Returns the dataset with point `anchor` at `target`, and the rest of `indices` moved too.

    The columns that are not shown keep their values.
    """
    rows, places = study.dataset.points[indices], study.places
    for axis, column in enumerate(study.slice.columns):
        if column is not None:
            values = places[indices, axis] - places[anchor, axis] + target[axis]
            rows[:, column] = study.dataset.types[column].nearest(values)
    return study.dataset.moved(indices, np.clip(rows, -COORDINATE_LIMIT, COORDINATE_LIMIT))


def move_name(count: int) -> str:
    return trn("Move point", "Move points", count)
