"""Finds features that give the answer exactly. Usually they are the answer under another name."""

import numpy as np

from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.column_kinds import SHORT_TABLE, WORD_LIMIT
from kernelstudio.formats.tables.columns import PLANE
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task

_ROWS_PER_VALUE = 3  # with fewer on average, a feature can fix the class by chance
_ROWS_TO_SORT = 200  # in fewer rows, one measurement often separates the classes anyway
_FIRST_LOOK = 100  # rows, which are enough to rule out nearly every feature
_ROUNDING = 1e-9


def giveaway_notes(dataset: Dataset, task: Task) -> list[Note]:
    truth, features = task.truth(dataset), np.array(feature_columns(dataset, task))
    if truth is None or len(dataset) < SHORT_TABLE or len(features) < 2 or not np.ptp(truth):
        return []
    most_values = min(WORD_LIMIT, len(dataset) // _ROWS_PER_VALUE)
    # In the plane, the picture itself shows a feature that keeps the classes apart.
    may_sort = len(features) > PLANE and len(dataset) >= _ROWS_TO_SORT
    most_ranges = len(dataset.class_names) if may_sort else 0
    found = features
    for step in (len(dataset) // _FIRST_LOOK + 1, 1):
        points, answers = dataset.points[::step].take(found, axis=1), truth[::step]
        if task.has_target:
            found = found[_are_in_proportion(points, answers)]
        else:
            found = found[_fix_the_class(points, answers, most_values, most_ranges)]
    names = [
        quoted(dataset.feature_names[column])
        for column in found.tolist()
        if _covers_the_answers(dataset.points[:, column], truth)
    ]
    if len(names) in (0, len(features)):  # all of them do where a few rows are repeated
        return []
    finding = trn(
        "Column {columns} alone gives the right answer in every row.",
        "Each of the columns {columns} alone gives the right answer in every row.",
        len(names),
    )
    advice = tr("If you would not know this value for a new row, do not use it as a feature.")
    return [Note(sentences(finding.format(columns=listed(names)), advice), "features")]


def _fix_the_class(points: Floats, classes: Floats, most_values: int, most_ranges: int) -> Mask:
    """Returns, for each column, whether its value alone decides the class.

    Rows with the same value must have the same class. The column must also have few values, or give
    each class one range of values, as exam marks do for pass and fail.
    """
    order = np.argsort(points, axis=0)
    steps = np.diff(np.take_along_axis(points, order, axis=0), axis=0)  # NaN beside a gap
    changes = (np.diff(classes[order], axis=0) != 0) & (steps >= 0)
    is_simple = ((steps > 0).sum(axis=0) < most_values) | (changes.sum(axis=0) < most_ranges)
    return np.asarray(is_simple & ~(changes & (steps == 0)).any(axis=0))


def _are_in_proportion(points: Floats, targets: Floats) -> Mask:
    """Returns, for each column, whether the target is the same quantity in other units."""
    across, up = points - points.mean(axis=0), targets - targets.mean()
    sizes = np.linalg.norm(across, axis=0) * np.linalg.norm(up)
    return np.asarray(np.abs(up @ across) >= (1 - _ROUNDING) * sizes)


def _covers_the_answers(values: Floats, truth: Floats) -> bool:
    """Whether a column has a value in most rows, and both the values and the answers vary there."""
    known = ~np.isnan(values)
    return bool(2 * known.sum() > len(values) and np.ptp(values[known]) and np.ptp(truth[known]))
