"""Features that give the answer exactly. Most often, one is the answer under another name."""

import numpy as np

from kernelstudio.formats.tables.choices import Note, listed, quoted
from kernelstudio.formats.tables.column_kinds import SHORT_TABLE
from kernelstudio.formats.tables.columns import PLANE
from kernelstudio.i18n import sentences, tr, trn
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.tasks import Task

_ROWS_PER_VALUE = 3  # with fewer on average, a feature can fix the class by chance
_ROWS_TO_SORT = 200  # in fewer, it is no surprise that one measurement keeps the classes apart
_ROUNDING = 1e-9


def giveaway_notes(dataset: Dataset, task: Task) -> list[Note]:
    truth, features = task.truth(dataset), feature_columns(dataset, task)
    if truth is None or len(dataset) < SHORT_TABLE or len(features) < 2:
        return []
    tests = [_is_in_proportion] if task.has_target else [_fixes_the_class]
    if not task.has_target and len(features) > PLANE and len(dataset) >= _ROWS_TO_SORT:
        tests.append(_sorts_the_classes)  # in the plane, the picture shows that
    names = []
    for column in features:
        values = dataset.points[:, column]
        rows = np.flatnonzero(~np.isnan(values))
        varies = 2 * len(rows) > len(dataset) and np.ptp(truth[rows]) > 0
        if varies and any(gives(values[rows], truth[rows]) for gives in tests):
            names.append(quoted(dataset.feature_names[column]))
    if len(names) in (0, len(features)):  # all of them do where a few rows are repeated
        return []
    found = trn(
        "Column {columns} alone gives the answer in every row.",
        "Each of columns {columns} alone gives the answer in every row.",
        len(names),
    )
    advice = tr("If that would not be known for a new row, leave it out of the features.")
    return [Note(sentences(found.format(columns=listed(names)), advice), "features")]


def _fixes_the_class(values: Floats, classes: Floats, /) -> bool:
    """Whether the values repeat, and rows with the same value always have the same class."""
    count = len(np.unique(values))
    if _ROWS_PER_VALUE * count > len(values):
        return False
    return len(np.unique(values + 1j * classes)) == count


def _sorts_the_classes(values: Floats, classes: Floats, /) -> bool:
    """Whether each class has a range of its own, as a pass has among the marks."""
    order = np.argsort(values)
    changes = np.flatnonzero(np.diff(classes[order]))
    return len(changes) < len(np.unique(classes)) and bool(np.diff(values[order])[changes].all())


def _is_in_proportion(values: Floats, targets: Floats, /) -> bool:
    """Whether the target is the same quantity in other units."""
    across, up = values - values.mean(), targets - targets.mean()
    size = np.linalg.norm(across) * np.linalg.norm(up)
    return bool(abs(across @ up) > (1 - _ROUNDING) * size)
