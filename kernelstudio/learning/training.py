"""Trains a model on a study's dataset: it prepares the training rows, weights them, and solves.

More than two classes need several binary classifiers, each of which is a `Machine`. With one-vs-
one, a classifier for each pair of classes votes, and a tie goes to the first class, as in LIBSVM.
With one-vs-rest, the largest f wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.scaling import Scaler
from kernelstudio.learning.data.training_set import (
    non_test_rows,
)
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.qp.starts import TINY_PROBLEM
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution, solve, solve_together


class Pair(NamedTuple):
    """The two classes of a binary classifier, given by their places in `class_names`."""

    negative: int | None = 0  # None is all the rest
    positive: int = 1


@dataclass(frozen=True, eq=False)
class Machine:
    solution: Solution  # on its own rows, in the model's units
    rows: Indices  # where those rows stand in the study's dataset
    pair: Pair  # which means nothing outside classification


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A model that was trained on a whole dataset, with one or more machines.

    Its methods take rows with every column of `dataset`, in the user's own units.
    """

    dataset: Dataset
    settings: Settings
    preparation: Preparation
    machines: tuple[Machine, ...]  # at least one

    @property
    def feature_columns(self) -> list[int]:
        return self.preparation.feature_columns

    @property
    def scaler(self) -> Scaler | None:
        return self.preparation.scaler

    @property
    def status(self) -> Status:
        """The status of the first machine that did not succeed, or else of the first machine."""
        statuses = [machine.solution.status for machine in self.machines]
        return next((status for status in statuses if not status.is_success), statuses[0])

    @cached_property
    def fits(self) -> tuple[Fit, ...]:
        """The fit of each machine. It is empty if any machine has no fit, and nothing is predicted
        then.
        """
        fits = [fit for machine in self.machines if (fit := machine.solution.fit)]
        return tuple(fits) if len(fits) == len(self.machines) else ()

    def machine(self, pair: Pair | None) -> Machine:
        """Returns the machine for this pair of classes, or else the one whose classes are hardest
        to separate.
        """
        return next((each for each in self.machines if each.pair == pair), None) or self._hardest

    @cached_property
    def _hardest(self) -> Machine:
        """A machine with no solution, or else the one with most misclassified points, then largest
        ‖w‖.
        """

        def hardness(machine: Machine) -> tuple[float, float]:
            fit = machine.solution.fit
            if fit is None:
                return np.inf, np.inf
            return len(fit.mistakes), float(f"{fit.norm_squared:.5g}")  # so that equals stay equal

        return max(self.machines, key=hardness) if self.machines[1:] else self.machines[0]

    def inputs(self, points: Floats) -> Floats:
        """Returns these rows as the kernel sees them: filled, encoded and perhaps standardised."""
        return self.preparation(points)

    def decision(self, points: Floats) -> Floats:
        """Returns f at these points, with a row for each machine.

        Missing values are filled. The result is NaN for a point that has no feature at all, and
        where f is not defined.
        """
        is_empty = np.isnan(points).take(self.feature_columns, axis=1).all(axis=1)
        return np.where(is_empty, np.nan, self.decision_at(self.inputs(points)))

    def decision_at(self, inputs: Floats) -> Floats:
        """Returns f at these inputs of the kernel, with a row for each machine."""
        values, known = np.full((len(self.fits), len(inputs)), np.nan), np.isfinite(inputs).all(1)
        with np.errstate(all="ignore"):
            for row, fit in zip(values, self.fits, strict=True) if known.any() else ():
                row[known] = fit.function(inputs[known])
        return np.where(np.isfinite(values), values, np.nan)

    def scores(self, decision: Floats) -> Floats:
        """Returns each class's votes, or its f under one-vs-rest. A class with no machine gets −∞.

        The first axis of `decision` runs over the machines, and that of the result over the
        classes.
        """
        scores = np.full((len(self.dataset.class_names), *decision.shape[1:]), -np.inf)
        for machine, fit, f in zip(self.machines, self.fits, decision, strict=True):
            negative, positive = machine.pair
            if negative is None:
                scores[positive] = f
            else:
                wins = fit.predict(f) > 0
                scores[positive] = np.maximum(scores[positive], 0) + wins
                scores[negative] = np.maximum(scores[negative], 0) + ~wins
        return scores

    def _leaders(self, decision: Floats) -> Mask:
        """Returns, for each class, whether no other class scores higher by more than rounding."""
        scores = self.scores(decision)
        by_votes = self.machines[0].pair.negative is not None
        rounding = 0.0 if by_votes else max(fit.rounding for fit in self.fits)
        return np.asarray(scores >= scores.max(axis=0) - rounding)

    def is_tie(self, decision: Floats) -> Mask:
        """Returns where f is 0, or several classes share the best score. The first class wins."""
        if not self.settings.task.needs_classes:
            return np.zeros(decision.shape[1:], dtype=np.bool_)
        if len(self.fits) == 1:
            return np.asarray(np.abs(decision[0]) <= self.fits[0].rounding)
        return np.asarray(self._leaders(decision).sum(axis=0) > 1)

    def answers(self, decision: Floats) -> Floats:
        """Returns the prediction for each of these values of f, or NaN where f is NaN.

        A prediction is a class's place in `class_names`, a value, or ±1 for an inlier and an
        outlier.
        """
        if self.settings.task.needs_classes:
            answers = self._leaders(decision).argmax(axis=0).astype(np.float64)
        else:
            answers = self.fits[0].predict(decision[0])
        return np.where(np.isnan(decision).any(axis=0), np.nan, answers)

    def predict(self, points: Floats) -> Floats:
        return self.answers(self.decision(points))

    def predict_rows(self, rows: Indices) -> Floats:
        """Returns the predictions for some of the dataset's rows, even if all their features are
        missing.
        """
        return self.answers(self.decision_at(self.inputs(self.dataset.points[rows])))

    @cached_property
    def own_decision(self) -> Floats:
        """The values of f at every row of the dataset, taken from the solver where it has them."""
        values = np.empty((len(self.fits), len(self.dataset)))
        inputs = self.inputs(self.dataset.points)
        for row, machine, fit in zip(values, self.machines, self.fits, strict=False):
            row[machine.rows] = fit.decision
            if len(others := np.delete(np.arange(len(row)), machine.rows)):
                with np.errstate(all="ignore"):
                    row[others] = fit.function(inputs[others])
        return values

    @cached_property
    def predicted(self) -> Floats:
        """The prediction for every row of the dataset, including the test rows."""
        return self.answers(self.own_decision)

    @cached_property
    def support_vectors(self) -> Indices:
        """The rows that are a support vector of any machine."""
        is_support = np.zeros(len(self.dataset), dtype=np.bool_)
        for machine in self.machines:
            if fit := machine.solution.fit:
                is_support[machine.rows[fit.support_vectors]] = True
        return is_support.nonzero()[0]

    @cached_property
    def is_wrong(self) -> Mask:
        """For every row, whether it is misclassified or is predicted to be an outlier."""
        task = self.settings.task
        return task.crossed_out(self.predicted, task.truth(self.dataset))

    @cached_property
    def mistakes(self) -> Indices:
        """The rows that `is_wrong` marks, apart from test rows."""
        if not self.fits:
            return NO_INDICES
        if self._has_one_fit_to_all_rows:
            return self.fits[0].mistakes
        rows = non_test_rows(self.dataset)
        return np.asarray(rows[self.is_wrong[rows]])

    @cached_property
    def ties(self) -> Indices:
        """The rows whose prediction is a tie, apart from test rows."""
        if not self.fits:
            return NO_INDICES
        if self._has_one_fit_to_all_rows:
            return np.flatnonzero(self.is_tie(self.fits[0].decision[None]))
        rows = non_test_rows(self.dataset)
        return np.asarray(rows[self.is_tie(self.own_decision)[rows]])

    @property
    def _has_one_fit_to_all_rows(self) -> bool:
        """Whether one fit already has every prediction, which saves time during a drag."""
        return len(self.machines) == 1 and len(self.machines[0].rows) == len(self.dataset)

    def scattered(self, machine: Machine, values: Floats, elsewhere: float = 0.0) -> Floats:
        """Spreads a machine's values for its own points over all the rows of the dataset."""
        spread = np.full((len(self.dataset), *values.shape[1:]), elsewhere)
        spread[machine.rows] = values
        return spread


def train(
    dataset: Dataset,
    settings: Settings,
    *,
    previous: TrainedModel | None = None,
    start: Sequence[float] | None = None,
    progress: Progress = unwatched,
) -> TrainedModel:
    """Trains the model of `settings` on the dataset. Raises InputError.

    `previous` only saves time, and `start` is a saved λ for each row.
    """
    training, rows, preparation = prepared(dataset, settings)
    if training is dataset and start is None and len(dataset.class_names) == 2:
        # One machine on the dataset as it stands, which a drag asks for on every frame.
        earlier = previous.machines[0].solution if previous else None
        only = Machine(solve(dataset, settings, previous=earlier, progress=progress), rows, Pair())
        return TrainedModel(dataset, settings, preparation, (only,))
    parts = list(split(training, settings))
    own = settings
    if len(parts) > 1 and settings.held_mean is None and settings.is_lift:
        own = replace(settings, held_mean=getattr(settings.kernel(training.points), "mean", None))

    together: Sequence[Solution | None] = [None] * len(parts)
    # A tiny table keeps the active-set method, as a tiny problem of two classes does.
    if previous is None and len(parts) > 1 and len(training) > TINY_PROBLEM:
        kernel = own.kernel(training.points)
        together = solve_together([part for _, part, _ in parts], own, kernel, progress)

    def alone(number: int) -> Solution:
        def share(done: float | None) -> None:
            progress((number + (done or 0)) / len(parts))

        pair, part, among = parts[number]
        last = previous.machine(pair).solution if previous else None
        if len(parts) == 1:
            is_saved = start is not None and len(start) == len(dataset)
            saved = np.asarray(start)[rows[among]] if is_saved else None
            return solve(part, own, previous=last, start=saved, progress=progress)
        # A dragged point changes only the machines of its own class.
        if last and (last.settings, last.dataset) == (own, part):
            return last
        return solve(part, own, previous=last, progress=share)

    machines = [
        Machine(together[number] or alone(number), rows[among], pair)
        for number, (pair, _, among) in enumerate(parts)
    ]
    return TrainedModel(dataset, settings, preparation, tuple(machines))


def preparation_of(dataset: Dataset, settings: Settings) -> Preparation:
    weights = () if settings.class_weights == "balanced" else settings.class_weights
    weightless = frozenset(name for name, weight in weights if not weight)
    return Preparation(dataset, settings.task, settings.standardise, weightless)


def prepared(dataset: Dataset, settings: Settings) -> tuple[Dataset, Indices, Preparation]:
    """Returns the training set as the model sees it, its rows in `dataset`, and its preparation.

    The preparation treats any other row in the same way. Raises InputError.
    """
    preparation = preparation_of(dataset, settings)
    training = preparation.training_set()
    if settings.class_weights and settings.task.classes(training) is not None:
        weights = training.point_weights * class_weights(training, settings)[training.classes]
        training = replace(training, weights=weights)
    if training.weights is not None and not settings.model_kind.takes_weights:
        training = replace(training, weights=None)
    return training, preparation.rows, preparation


def class_weights(training: Dataset, settings: Settings) -> Floats:
    """Returns each class's weight. A balanced weight is N/(classes × the class's count)."""
    if settings.class_weights == "balanced":
        counts = training.class_counts
        return np.asarray(len(training) / np.maximum(np.count_nonzero(counts) * counts, 1))
    named = dict(settings.class_weights)
    return np.array([named.get(name, 1.0) for name in training.class_names])


def split(training: Dataset, settings: Settings) -> Iterator[tuple[Pair, Dataset, Indices]]:
    """Yields each machine's pair, its training set, and that set's rows in `training`."""
    every, names = np.arange(len(training)), training.class_names
    classes = settings.task.classes(training)
    if classes is None or len(names) == 2:
        yield Pair(), training, every
        return
    present = np.flatnonzero(training.class_counts).tolist()
    absent = [index for index in range(len(names)) if index not in present]
    if len(present) > 2 and settings.multiclass == "one-vs-rest":
        for index in present:
            sides = replace(
                training, classes=classes == index, class_names=(tr("the rest"), names[index])
            )
            yield Pair(None, index), sides, every
        return
    is_in = [classes == index for index in range(len(names))]
    for first, second in combinations(sorted(present + absent[: max(0, 2 - len(present))]), 2):
        rows = (is_in[first] | is_in[second]).nonzero()[0]
        yield Pair(first, second), training.two_classes(first, second, rows), rows
