"""Cross-validation: how well a model does on points that it was not trained on."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.tuning import suited_gamma
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution, solve

FOLDS = 5
# A map takes 715 solves, and those with a narrow kernel cost N³ each.
VALIDATION_LIMIT = 1_000

Cell = tuple[int, int]  # a row, for γ, and a column, for C


def fold_count(dataset: Dataset) -> int:
    """Fewer than usual if a class is small. Raises InputError if the points do not suit."""
    smaller = int(min(np.sum(dataset.labels > 0), np.sum(dataset.labels < 0)))
    if smaller < 2:
        raise InputError(tr("Cross-validation needs at least two points of each class."))
    if len(dataset) > VALIDATION_LIMIT:
        message = tr("Cross-validation takes up to {limit:,} points, and there are {count:,}.")
        raise InputError(message.format(limit=VALIDATION_LIMIT, count=len(dataset)))
    return min(FOLDS, smaller)


def stratified_folds(dataset: Dataset, seed: int) -> Indices:
    """Each point's fold. The folds differ by at most one point, in size and in each class."""
    shuffled = np.random.default_rng(seed).permutation(len(dataset))
    folds = np.empty(len(dataset), dtype=np.intp)
    by_class = shuffled[np.argsort(dataset.labels[shuffled], kind="stable")]
    folds[by_class] = np.arange(len(dataset)) % fold_count(dataset)
    return folds


class Validator:
    """Holds out each fold in turn. A fold's last solution is the start for its next one."""

    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        self.dataset, self.folds = dataset, stratified_folds(dataset, seed)
        self._parts = [
            (dataset.removed(held), dataset.subset(held))
            for held in (np.flatnonzero(self.folds == k) for k in range(self.folds.max() + 1))
        ]
        self._last: list[Solution | None] = [None] * len(self._parts)

    def accuracy(self, settings: Settings, progress: Progress = unwatched) -> float:
        """The share of the points that are right when held out. NaN if a fold has no solution."""
        right = 0
        for fold, (training, held) in enumerate(self._parts):
            progress(None)
            try:
                solution = solve(training, settings, previous=self._last[fold], progress=progress)
            except InputError:
                # A fold numbers its points afresh, so the refusal must come from all of them.
                solve(self.dataset, settings, progress=progress)
                raise
            self._last[fold], classifier = solution, solution.classifier
            if classifier is None:
                return math.nan
            # As in training, a point on the boundary is not classified, and so is a mistake.
            margins = held.labels * classifier.function(held.points)
            right += int(np.sum(margins > classifier.rounding))
        return right / len(self.dataset)


def _half_decades(first: int, last: int) -> tuple[float, ...]:
    """1, 3, 10, 30 and so on, from one power of ten to another."""
    return tuple(float(f"{3 if n % 2 else 1}e{n // 2}") for n in range(2 * first, 2 * last + 1))


def held_fixed(settings: Settings) -> Settings:
    """What all the cells of a map share: these settings, less the model, C and γ."""
    own = {p.name: settings.values[p.name] for p in settings.kind.parameters if p is not GAMMA}
    return replace(settings, model="soft", values=own)


class Grid(NamedTuple):
    """The soft-margin problems to try. Without a γ it has one row, and `gammas` is empty."""

    base: Settings
    penalties: tuple[float, ...]
    gammas: tuple[float, ...]

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> Self:
        base = held_fixed(settings)
        if GAMMA not in settings.kind.parameters:
            # A lift's heights can span so little that only a very large C separates.
            return cls(base, _half_decades(-3, 6)[::2], ())
        suited = suited_gamma(dataset.points, settings.space)
        middle = int(np.clip(math.floor(math.log10(suited)), -27, 27))
        return cls(base, _half_decades(-2, 4), _half_decades(middle - 2, middle + 3))

    @property
    def shape(self) -> Cell:
        return max(1, len(self.gammas)), len(self.penalties)

    def values(self, cell: Cell) -> dict[str, float]:
        row, column = cell
        return {"C": self.penalties[column]} | ({"gamma": self.gammas[row]} if self.gammas else {})

    def position(self, settings: Settings) -> tuple[float, float] | None:
        """The row and column of these settings, between cells if need be. None if off the grid."""
        row = _place(settings.values[GAMMA.name], self.gammas) if self.gammas else 0.0
        column = _place(settings.C, self.penalties)
        return None if settings.model != "soft" or math.isnan(row + column) else (row, column)


def _place(value: float, ticks: tuple[float, ...]) -> float:
    steps = np.arange(len(ticks))
    return float(np.interp(np.log(value), np.log(ticks), steps, left=math.nan, right=math.nan))


@dataclass(frozen=True, eq=False)
class AccuracyMap:
    """As far as it has been filled: row by row, so that each solve starts from the C before."""

    grid: Grid
    fold_count: int
    filled: tuple[float, ...] = ()  # NaN where a fold has no verified solution

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> Self:
        """An empty map. Raises InputError if the points do not suit cross-validation."""
        folds = fold_count(dataset)
        return cls(Grid.of(dataset, settings), folds)

    @property
    def size(self) -> int:
        return math.prod(self.grid.shape)

    @property
    def is_complete(self) -> bool:
        return len(self.filled) == self.size

    @property
    def accuracies(self) -> Floats:
        waiting = (math.nan,) * (self.size - len(self.filled))
        return np.reshape(self.filled + waiting, self.grid.shape)

    @property
    def best(self) -> Cell | None:
        """Of equally good cells, the smoothest: the least γ, and then the least C."""
        if np.isnan(self.filled).all():
            return None
        return divmod(int(np.nanargmax(self.filled)), len(self.grid.penalties))

    def has_tried(self, cell: Cell) -> bool:
        return cell[0] * len(self.grid.penalties) + cell[1] < len(self.filled)

    def extended(self, validator: Validator, progress: Progress = unwatched) -> Self:
        """With one more cell filled."""
        values = self.grid.values(divmod(len(self.filled), len(self.grid.penalties)))
        accuracy = validator.accuracy(self.grid.base.with_values(**values), progress)
        return replace(self, filled=(*self.filled, accuracy))
