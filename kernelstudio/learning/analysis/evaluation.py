"""How well a model does on rows that it was not trained on: test rows, or each fold in turn."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What does not apply to the task, or needs a truth that the rows lack, is None."""

    dataset: Dataset
    task: Task
    rows: Indices  # of the dataset
    predicted: Floats  # for each of those rows, as `TrainedModel.predict` gives it

    @cached_property
    def truth(self) -> Floats | None:
        truth = self.task.truth(self.dataset)
        return None if truth is None else truth[self.rows]

    @property
    def unanswered(self) -> int:
        """How many rows have no prediction: their fold has no solution, or f is not defined."""
        return int(np.isnan(self.predicted).sum())

    @cached_property
    def confusion(self) -> NDArray[np.intp] | None:
        """A row for each true class and a column for each predicted one."""
        if self.truth is None or not self.task.needs_classes:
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
    def recalls(self) -> Floats | None:
        """For each class, the share of its rows that are right. NaN for one with no rows."""
        if self.confusion is None or self.truth is None:
            return None
        counts = np.bincount(self.truth.astype(np.intp), minlength=len(self.confusion))
        return np.asarray(self.confusion.diagonal() / np.where(counts, counts, np.nan))

    @property
    def residuals(self) -> Floats | None:
        if self.truth is None or not self.task.has_target:
            return None
        return self.truth - self.predicted

    @property
    def rmse(self) -> float | None:
        """NaN if a row has no prediction."""
        return None if self.residuals is None else float(np.sqrt(np.mean(self.residuals**2)))

    @property
    def score(self) -> float | None:
        """The accuracy or the RMS error, if every row has a prediction."""
        if self.unanswered:
            return None
        return self.accuracy if self.rmse is None else self.rmse

    @property
    def outliers(self) -> Indices | None:
        """The rows that a model crosses out although they have no truth to be held to."""
        if self.task.is_supervised or not self.task.predicts:
            return None
        return self.rows[self.task.crossed_out(self.predicted, None)]


def on_test_rows(trained: TrainedModel) -> Evaluation | None:
    """None if there are no test rows, or there is no model."""
    dataset = trained.dataset
    if dataset.is_test is None or not trained.fits:
        return None
    rows = np.flatnonzero(dataset.is_test)
    return Evaluation(dataset, trained.settings.task, rows, trained.predicted[rows])


def held_out(dataset: Dataset, task: Task, share: float, seed: int = 0) -> Dataset:
    """With this share of each class, drawn at random, as its only test rows.

    A row of weight 0 is never drawn.
    """
    is_test = np.zeros(len(dataset), dtype=np.bool_)
    for rows in shuffled_strata(dataset, task, np.flatnonzero(dataset.point_weights), seed):
        is_test[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return replace(dataset, is_test=is_test)


def shuffled_strata(dataset: Dataset, task: Task, rows: Indices, seed: int) -> list[Indices]:
    """These rows in random order: class by class for a classifier, and otherwise all together."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    if (classes := task.classes(dataset)) is None:
        return [shuffled]
    return [shuffled[classes[shuffled] == index] for index in np.unique(classes[rows])]
