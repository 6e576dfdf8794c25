"""How well a model does on rows that it was not trained on: test rows, or each fold in turn."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import Task, target_column, training_rows
from kernelstudio.learning.training import TrainedModel

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What does not apply to the task, or needs a truth that the rows lack, is None."""

    dataset: Dataset
    task: Task
    rows: Indices  # of the dataset
    predicted: Floats  # for each of those rows, as `TrainedModel.predict` gives it

    @cached_property
    def truth(self) -> Floats | None:
        if (column := target_column(self.dataset, self.task)) is not None:
            return self.dataset.points[:, column].take(self.rows)
        if self.task is Task.CLASSIFICATION and self.dataset.classes is not None:
            return self.dataset.classes[self.rows].astype(np.float64)
        return None

    @cached_property
    def confusion(self) -> NDArray[np.intp] | None:
        """A row for each true class and a column for each predicted one."""
        if self.truth is None or self.task is not Task.CLASSIFICATION:
            return None
        count, known = len(self.dataset.class_names), ~np.isnan(self.predicted)
        cells = (count * self.truth[known] + self.predicted[known]).astype(np.intp)
        return np.bincount(cells, minlength=count**2).reshape(count, count)

    @property
    def correct(self) -> int | None:
        return None if self.confusion is None else int(self.confusion.trace())

    @property
    def accuracy(self) -> float | None:
        return None if self.correct is None else self.correct / len(self.rows)

    @property
    def mistakes(self) -> Indices:
        """The rows that get another class than their own."""
        return self.rows[:0] if self.confusion is None else self.rows[self.predicted != self.truth]

    @property
    def rmse(self) -> float | None:
        if self.truth is None or self.task is not Task.REGRESSION:
            return None
        return float(np.sqrt(np.mean((self.truth - self.predicted) ** 2)))


def on_test_rows(trained: TrainedModel) -> Evaluation | None:
    """None if there are no test rows, or there is no model."""
    dataset = trained.dataset
    if dataset.is_test is None or not trained.fits:
        return None
    rows = np.flatnonzero(dataset.is_test)
    return Evaluation(dataset, trained.settings.task, rows, trained.predicted[rows])


def fold_count(dataset: Dataset, task: Task, wanted: int = FOLDS) -> int:
    """Fewer than `wanted` if a class is small. Raises InputError if there cannot be two."""
    sizes = np.bincount(_strata(dataset, task)[training_rows(dataset)])
    sizes = sizes[sizes > 0]
    if task is Task.CLASSIFICATION and (len(sizes) < 2 or sizes.min() < 2):
        raise InputError(tr("Cross-validation needs at least two points of each class."))
    if sizes.sum() < 2:
        raise InputError(tr("Cross-validation needs at least two points."))
    return min(wanted, int(sizes.min()))


def stratified_folds(dataset: Dataset, task: Task, count: int, seed: int = 0) -> Indices:
    """Each row's fold, or −1 for a test row. In each class, folds differ by at most one point."""
    shuffled = np.random.default_rng(seed).permutation(training_rows(dataset))
    by_class = shuffled[np.argsort(_strata(dataset, task)[shuffled], kind="stable")]
    folds = np.full(len(dataset), -1)
    folds[by_class] = np.arange(len(by_class)) % count
    return folds


def held_out(dataset: Dataset, task: Task, share: float, seed: int = 0) -> Dataset:
    """With this share of each class, drawn at random, as its only test rows."""
    strata, is_test = _strata(dataset, task), np.zeros(len(dataset), dtype=np.bool_)
    shuffled = np.random.default_rng(seed).permutation(len(dataset))
    for stratum in np.unique(strata):
        rows = shuffled[strata[shuffled] == stratum]
        is_test[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return replace(dataset, is_test=is_test)


def _strata(dataset: Dataset, task: Task) -> Indices:
    if task is Task.CLASSIFICATION and dataset.classes is not None:
        return dataset.classes
    return np.zeros(len(dataset), dtype=np.intp)
