"""Runs the perceptron for teaching: once to step through, or in many random orders."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import KEPT_VALUES
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.perceptron import TIE, Trace, trace
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Solution
from kernelstudio.solved_study import SolvedStudy

# The longest run that is replayed. The lifted circles need thousands of updates.
REPLAY_LIMIT = 20_000
# A run that cannot converge stops here, which is enough for cycles of up to 500 updates.
HOPELESS_LIMIT = 1_000
# A run is stopped after this many turns of its cycle, so that each turn is visible in the chart.
TURNS_SHOWN = 4


class Cycle(NamedTuple):
    """A cycle of updates: the state after `start` updates returns after every `length` more."""

    start: int
    length: int


class Replay(NamedTuple):
    trace: Trace
    cycle: Cycle | None
    is_separable: bool | None
    mistakes: Indices  # how many there are after 0, 1, 2, … updates

    @property
    def updates(self) -> int:
        return len(self.trace.corrected)


def replay(
    dataset: Dataset, kernel: Kernel, is_separable: bool | None, progress: Progress = unwatched
) -> Replay:
    """Runs the perceptron on the points in their own order, and keeps every update.

    `is_separable` says whether the points are separable in the feature space.
    """
    limit = HOPELESS_LIMIT if is_separable is False else REPLAY_LIMIT
    run = trace(dataset, kernel, None, limit, progress)
    cycle = None if run.converged or is_separable else _cycle(run, progress)
    if cycle:
        run = trace(dataset, kernel, None, cycle.start + TURNS_SHOWN * cycle.length, progress)
    return Replay(run, cycle, is_separable, _mistakes(run, progress))


def _mistakes(run: Trace, progress: Progress) -> Indices:
    points, labels, kernel = run.dataset.points, run.dataset.labels, run.kernel
    norms = None if kernel.is_universal else kernel.norms(points)

    @lru_cache(maxsize=KEPT_VALUES // len(labels))
    def change(index: int) -> Floats:
        """Returns how correcting this point changes y·(f − b), less the allowance for a tie."""
        values = kernel(points[index : index + 1], points)[0]
        sizes = np.abs(values) if norms is None else norms[index] * norms
        row: Floats = labels[index] * labels * values - 2 * TIE * sizes
        return row

    margins, b, counts = np.zeros(len(labels)), 0.0, [len(labels)]
    for done, index in enumerate(run.corrected.tolist()):
        progress(done / len(run.corrected))
        margins += change(index)
        b += labels[index]
        counts.append(int(np.count_nonzero(margins <= -b * labels)))
    return np.array(counts)


def _cycle(run: Trace, progress: Progress) -> Cycle | None:
    """Returns the cycle in which the run ends, or None if it has not entered one.

    A state decides every later update, so a cycle shows as a repeating tail of corrections. Such a
    tail is not enough, as w can change slowly for thousands of updates while the same points take
    turns. The updates of one turn must also add up to zero.
    """
    corrected = run.corrected
    offsets = np.cumsum(run.dataset.labels[corrected[::-1]])
    for length in (np.flatnonzero(offsets[: len(corrected) // 2] == 0) + 1).tolist():
        progress(None)
        turn = corrected[-length:]
        if np.array_equal(turn, corrected[-2 * length : -length]) and _cancels(run, turn):
            breaks = np.flatnonzero(corrected[length:] != corrected[:-length])
            return Cycle(int(breaks[-1]) + 1 if len(breaks) else 0, length)
    return None


def _cancels(run: Trace, turn: Indices) -> bool:
    """Returns whether Σ yφ(x) over these updates is 0, apart from rounding."""
    used, counts = np.unique(turn, return_counts=True)
    points = run.dataset.points[used]
    features = run.kernel.features(points)
    rows = run.kernel(points, run.dataset.points) if features is None else features
    change = (counts * run.dataset.labels[used]) @ rows
    return bool((np.abs(change) <= TIE * (counts @ np.abs(rows))).all())


class RunOutcome(NamedTuple):
    """The perceptron's result for one order of the points."""

    classifier: Classifier
    updates: int

    @property
    def margin(self) -> float | None:
        """The distance in feature space from the boundary to the nearest point."""
        if self.classifier.norm_squared <= 0:
            return None
        least: Floats = self.classifier.functional_margin.min()
        return float(least) / math.sqrt(self.classifier.norm_squared)


def random_orders(
    dataset: Dataset, kernel: Kernel, count: int, seed: int, progress: Progress = unwatched
) -> list[RunOutcome]:
    """Runs `count` random orders, and returns those that converge within the limit."""
    random, outcomes, done = np.random.default_rng(seed), [], 0

    def watch(share: float | None) -> None:
        progress(done / count)

    while done < count:
        run = trace(dataset, kernel, random.permutation(len(dataset)), REPLAY_LIMIT, watch)
        if run.converged:
            outcomes.append(RunOutcome(run.classifier(len(run.corrected)), len(run.corrected)))
        done += 1
    return outcomes


def two_class_solution(solved: SolvedStudy) -> Solution:
    """Returns the solution whose points and kernel the perceptron runs on. Raises InputError."""
    solution = solved.solution
    if solution is None or not solution.dataset.has_two_classes:
        raise InputError(
            solved.refusal
            or tr("The perceptron needs points of both classes. Add a point of each class.")
        )
    return solution
