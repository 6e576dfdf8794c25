"""Cross-validated predictions for many values of C at once, for one or more kernels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kernelstudio.learning.analysis.cross_validation import refusing_as_a_whole, without_fold
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.svm import SoftMargin
from kernelstudio.learning.models.svr import TUBE, Svr
from kernelstudio.learning.progress import Progress, part_of
from kernelstudio.learning.qp.batch.path import Batch, is_rough, penalty_path
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import Pair, prepared, split, train

# Problems are solved side by side until their Gram matrices hold this many values (32 MB).
BATCH_VALUES = 4_000_000
# The most training points whose whole matrix is stored (200 MB). More are solved one C at a time.
STORED_POINTS = 5_000
# In the plane, K has a small factor or a narrow band, which is quicker above this many points.
PLANE_POINTS = 500


def grid_predictions(
    dataset: Dataset,
    folds: Indices,
    rows: Sequence[Settings],
    name: str,
    values: Sequence[float],
    progress: Progress,
) -> Floats:
    """What `cross_validated` predicts for each point, under each of `rows` with each of the rising
    `values` for the parameter of this name. NaN for test rows too. Raises InputError."""
    predicted = np.full((len(rows), len(values), len(dataset)), np.nan)
    count = int(folds.max()) + 1
    batches = _Batches(values, _unit(dataset, rows[0]))
    with refusing_as_a_whole(dataset, rows[0], progress):
        for fold in range(count):
            others, held = without_fold(dataset, folds, fold), np.flatnonzero(folds == fold)
            training, _, preparation = prepared(others, rows[0])
            parts = list(split(training, rows[0]))
            inputs = preparation(dataset.points[held])
            for row, settings in enumerate(rows):
                watch = part_of(progress, fold * len(rows) + row, count * len(rows))
                if _suits_batch(settings, training, max(len(part) for _, part, _ in parts)):
                    ballot = _Ballot(predicted[row], held, len(parts))
                    for number, (pair, part, _) in enumerate(parts):
                        kernel = settings.kernel(part.points)
                        machine = _Machine(settings, kernel, pair, part, inputs, ballot)
                        batches.add(machine, part_of(watch, number, len(parts)))
                    continue
                trained = None
                for column, value in enumerate(values):
                    cell, share = (
                        settings.with_values(**{name: value}),
                        part_of(watch, column, len(values)),
                    )
                    share(None)
                    trained = train(others, cell, previous=trained, progress=share)
                    if trained.fits:
                        predicted[row, column, held] = trained.predict_rows(held)
        batches.finish(lambda share: progress(1.0))
    return predicted


def _suits_batch(settings: Settings, training: Dataset, largest: int) -> bool:
    """Explicit features are quicker to solve on than their Gram matrix, and more accurate."""
    is_posed = settings.model_kind is Svr or (
        settings.model_kind is SoftMargin and training.has_two_classes
    )
    most = PLANE_POINTS if training.dimension <= 2 else STORED_POINTS
    if not (is_posed and 0 < largest <= most) or settings.kernel_kind.needs_plane:
        return False
    kernel = settings.kernel(training.points)
    return kernel.is_mercer and kernel.features(training.points[:1]) is None


def _unit(dataset: Dataset, settings: Settings) -> float:
    """Of f, in which the targets span about −1 to 1."""
    targets = prepared(dataset, settings)[0].values
    return 1.0 if targets is None or not len(targets) else float(np.ptp(targets)) / 2 or 1.0


class _Ballot:
    """Gathers f from a fold's machines, then writes their predictions, as `TrainedModel` does."""

    def __init__(self, predicted: Floats, held: Indices, machines: int) -> None:
        self._predicted, self._held, self._waiting = predicted, held, machines
        self._scores: dict[int, Floats] = {}

    def add(self, task: Task, pair: Pair, f: Floats, rounding: Floats) -> None:
        """`f` has a row for each C, which is NaN if there is no solution."""
        self._waiting -= 1
        if task.has_target:
            self._predicted[:, self._held] = f
            return
        if pair.negative is None:
            self._scores[pair.positive] = f
        else:
            wins = np.where(np.isfinite(f), f > rounding[:, None], np.nan)
            for index, votes in ((pair.positive, wins), (pair.negative, 1 - wins)):
                self._scores[index] = self._scores.get(index, 0) + votes
        if not self._waiting:
            classes = np.array(sorted(self._scores))
            scores = np.array([self._scores[index] for index in classes])
            answers = np.where(np.isfinite(scores).all(0), classes[scores.argmax(0)], np.nan)
            self._predicted[:, self._held] = answers


@dataclass(frozen=True, eq=False)
class _Machine:
    settings: Settings
    kernel: Kernel
    pair: Pair
    training: Dataset
    held: Floats  # the points to predict, in the model's units
    ballot: _Ballot


class _Batches:
    """Machines wait here until there are enough of a kind to solve side by side."""

    def __init__(self, penalties: Sequence[float], unit: float) -> None:
        self._penalties, self._unit = penalties, unit
        self._waiting: dict[bool, list[tuple[_Machine, Floats]]] = {False: [], True: []}
        self._largest = {False: 0, True: 0}  # the most values in a waiting matrix

    def add(self, machine: _Machine, progress: Progress) -> None:
        with np.errstate(all="ignore"):
            gram = machine.kernel.matrix(machine.training.points, progress)
        waiting = self._waiting[rough := is_rough(gram)]
        if waiting and (len(waiting) + 1) * gram.size > BATCH_VALUES:
            self._solve(rough, progress)
        self._largest[rough] = max(gram.size, self._largest[rough] if waiting else 0)
        waiting.append((machine, gram))
        del gram  # so that a large one is freed once it has been copied
        if (len(waiting) + 1) * self._largest[rough] > BATCH_VALUES:
            self._solve(rough, progress)

    def finish(self, progress: Progress) -> None:
        for rough, waiting in self._waiting.items():
            if waiting:
                self._solve(rough, progress)

    def _solve(self, rough: bool, progress: Progress) -> None:
        machines, unit = [machine for machine, _ in self._waiting[rough]], self._unit
        batch, middles = self._posed(self._waiting[rough])
        self._waiting[rough].clear()
        path = penalty_path(batch, [C / unit for C in self._penalties], progress, pivots=rough)
        for machine, middle, alpha, b, rounding, is_verified in zip(
            machines, middles, *path, strict=True
        ):
            progress(None)
            points, settings, used = (
                machine.training.points,
                machine.settings,
                alpha.any(0).nonzero()[0],
            )
            with np.errstate(all="ignore"):
                sums = alpha[:, used] @ machine.kernel(points[used], machine.held)
                f, solution = (sums + b[:, None]) * unit + middle, None
                for column in (~is_verified).nonzero()[0]:
                    cell = settings.with_values(**{PENALTY.name: self._penalties[column]})
                    solution = solve(machine.training, cell, previous=solution, progress=progress)
                    fit = solution.fit
                    f[column] = fit.function(machine.held) if fit else np.nan
                    rounding[column] = fit.rounding if fit else 0
            machine.ballot.add(settings.task, machine.pair, f, rounding)

    def _posed(self, waiting: list[tuple[_Machine, Floats]]) -> tuple[Batch, Floats]:
        """The problems, and the value that each one's targets are measured from."""
        size = max(len(gram) for _, gram in waiting) + 1
        grams, middles, tube = np.zeros((len(waiting), size, size)), np.zeros(len(waiting)), 0.0
        linear, low, high = np.zeros((3, len(waiting), size))
        for row, (machine, gram) in enumerate(waiting):
            count, training, weights = len(gram), machine.training, machine.training.point_weights
            grams[row, :count, :count] = gram
            if training.values is None:
                linear[row, :count] = y = training.labels
                low[row, :count], high[row, :count] = -weights * (y < 0), weights * (y > 0)
            else:
                middles[row] = np.median(training.values)
                linear[row, :count] = (training.values - middles[row]) / self._unit
                low[row, :count], high[row, :count] = -weights, weights
                tube = machine.settings.values[TUBE.name] / self._unit
        return Batch(grams, linear, low, high, tube), middles
