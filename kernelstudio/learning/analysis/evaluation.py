"""Measures how well a model predicts rows that it was not trained on: test rows, or each fold."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel


class Roc(NamedTuple):
    """The ROC curve: the share of each class that is predicted positive, as the threshold on f
    falls.
    """

    false_positives: Floats
    true_positives: Floats

    @property
    def area(self) -> float:
        heights = (self.true_positives[1:] + self.true_positives[:-1]) / 2
        return float(np.diff(self.false_positives) @ heights)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The predictions for some rows, and the scores that follow from them.

    A score is None if it does not apply to the task, or needs right answers that the rows lack.
    """

    dataset: Dataset
    task: Task
    rows: Indices  # of the dataset
    predicted: Floats  # for each of those rows, as `TrainedModel.predict` gives it
    decision: Floats | None = None  # f at each of them, if the model has one f
    folds: Indices | None = None  # the fold of each of them, in cross-validation
    guess: float | None = None  # the answer to give without looking at the features

    @cached_property
    def truth(self) -> Floats | None:
        truth = self.task.truth(self.dataset)
        return None if truth is None else truth[self.rows]

    @property
    def unanswered(self) -> int:
        """The number of rows with no prediction, because their fold has no solution or f is
        undefined.
        """
        return int(np.isnan(self.predicted).sum())

    @cached_property
    def confusion(self) -> NDArray[np.intp] | None:
        """The confusion matrix, with a row for each true class and a column for each predicted
        class.
        """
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
        """The rows that are misclassified."""
        return self.rows[:0] if self.confusion is None else self.rows[self.predicted != self.truth]

    @property
    def recalls(self) -> Floats | None:
        """For each class, the share of its rows that are classified correctly. NaN if it has no
        rows.
        """
        if self.confusion is None or self.truth is None:
            return None
        counts = np.bincount(self.truth.astype(np.intp), minlength=len(self.confusion))
        return np.asarray(self.confusion.diagonal() / np.where(counts, counts, np.nan))

    @property
    def precisions(self) -> Floats | None:
        """For each class, the share of its predictions that are correct. NaN if it is never
        predicted.
        """
        if self.confusion is None:
            return None
        counts = self.confusion.sum(axis=0)
        return np.asarray(self.confusion.diagonal() / np.where(counts, counts, np.nan))

    @property
    def f1_scores(self) -> Floats | None:
        """For each class, the harmonic mean of its precision and its recall. NaN for a class that
        has no rows and is never predicted."""
        if self.confusion is None or self.truth is None:
            return None
        counts = np.bincount(self.truth.astype(np.intp), minlength=len(self.confusion))
        counts += self.confusion.sum(axis=0)
        return np.asarray(2 * self.confusion.diagonal() / np.where(counts, counts, np.nan))

    @cached_property
    def roc(self) -> Roc | None:
        """The ROC curve. It needs exactly two classes, a row of each class, and f at every row."""
        if self.confusion is None or self.truth is None or self.decision is None:
            return None
        if len(self.confusion) != 2 or self.unanswered or np.ptp(self.truth) == 0:
            return None
        order = np.argsort(-self.decision)
        ends = np.append(np.flatnonzero(np.diff(self.decision[order])), len(order) - 1)
        positives = np.append(0, np.cumsum(self.truth[order])[ends])
        negatives = np.append(0, ends + 1) - positives
        return Roc(negatives / negatives[-1], positives / positives[-1])

    @property
    def auc(self) -> float | None:
        return self.roc.area if self.roc else None

    @property
    def residuals(self) -> Floats | None:
        if self.truth is None or not self.task.has_target:
            return None
        return self.truth - self.predicted

    @property
    def rmse(self) -> float | None:
        """The root mean square error. It is NaN if a row has no prediction."""
        return None if self.residuals is None else float(np.sqrt(np.mean(self.residuals**2)))

    @property
    def r2(self) -> float | None:
        """The share of the values' variance that the model explains, if they vary."""
        if self.rmse is None or self.truth is None or np.ptp(self.truth) == 0:
            return None
        return 1 - self.rmse**2 / float(self.truth.var())

    @property
    def losses(self) -> Floats:
        """Each row's squared error or, in classification, 1 if it is misclassified and 0 if not.

        A row with no prediction gets NaN.
        """
        if self.residuals is not None:
            return self.residuals**2
        return np.where(np.isnan(self.predicted), np.nan, self.predicted != self.truth)

    @property
    def baseline(self) -> float | None:
        """The score of always predicting `guess`."""
        if self.guess is None:
            return None
        return replace(self, predicted=np.full(len(self.rows), self.guess)).score

    @property
    def fold_count(self) -> int | None:
        return None if self.folds is None else int(self.folds.max()) + 1

    @property
    def fold_scores(self) -> Floats | None:
        """The score of each fold. It is NaN for a fold in which a row has no prediction."""
        if self.fold_count is None or self.truth is None:
            return None
        parts = (self.folds == fold for fold in range(self.fold_count))
        found = (
            Evaluation(self.dataset, self.task, self.rows[p], self.predicted[p]) for p in parts
        )
        return np.array([each.score for each in found], dtype=np.float64)

    @property
    def score(self) -> float | None:
        """The accuracy or the RMS error, if every row has a prediction."""
        if self.unanswered:
            return None
        return self.accuracy if self.rmse is None else self.rmse

    @property
    def outliers(self) -> Indices | None:
        """The rows that are predicted to be outliers, for a task that has no right answers."""
        if self.task.is_supervised or not self.task.predicts:
            return None
        return self.rows[self.task.crossed_out(self.predicted, None)]


def on_test_rows(trained: TrainedModel) -> Evaluation | None:
    """Evaluates the model on its test rows. Returns None without test rows or a model."""
    dataset = trained.dataset
    if dataset.is_test is None or not trained.fits:
        return None
    return on_rows(trained, np.flatnonzero(dataset.is_test))


def on_rows(trained: TrainedModel, rows: Indices) -> Evaluation:
    """Evaluates the model on some rows of its own dataset."""
    dataset, task = trained.dataset, trained.settings.task
    f = trained.own_decision[0, rows] if len(trained.fits) == 1 else None
    return Evaluation(dataset, task, rows, trained.predicted[rows], f, guess=guess(dataset, task))


def on_other_rows(trained: TrainedModel, other: Dataset) -> Evaluation:
    """Evaluates the model on every row of another dataset with the same columns and classes."""
    task, decision = trained.settings.task, trained.decision(other.points)
    rows, f = np.arange(len(other)), decision[0] if len(decision) == 1 else None
    answers = trained.answers(decision)
    return Evaluation(other, task, rows, answers, f, guess=guess(trained.dataset, task))


def guess(dataset: Dataset, task: Task) -> float | None:
    """Returns the training rows' mean value, or most common class. A tie goes to the first."""
    truth, rows = task.truth(dataset), training_rows(dataset)
    if truth is None or not len(rows):
        return None
    if task.has_target:
        return float(truth[rows].mean())
    return float(np.bincount(truth[rows].astype(np.intp)).argmax())


def held_out(dataset: Dataset, task: Task, share: float, seed: int = 0) -> Dataset:
    """Returns the dataset with a random `share` of each class as its only test rows.

    A row of weight 0 is never drawn.
    """
    is_test = np.zeros(len(dataset), dtype=np.bool_)
    for rows in shuffled_strata(dataset, task, np.flatnonzero(dataset.point_weights), seed):
        is_test[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return replace(dataset, is_test=is_test)


def shuffled_strata(dataset: Dataset, task: Task, rows: Indices, seed: int) -> list[Indices]:
    """Returns these rows in random order, grouped by class if the model learns classes."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    if (classes := task.classes(dataset)) is None:
        return [shuffled]
    return [shuffled[classes[shuffled] == index] for index in np.unique(classes[rows])]
