"""The map of cross-validated scores over C and γ: accuracy, or for regression the RMS error."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.cross_validation import fold_count, stratified_folds
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.analysis.grid_search import grid_predictions
from kernelstudio.learning.analysis.tuning import suited_gamma
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.models.catalogue import MODELS, default_model
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.ridge import ALPHA
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import PARAMETERS, Settings
from kernelstudio.learning.training import prepared
from kernelstudio.numerals import short

# Rows are filled together while their Gram matrices have this many values in all. They then share
# the preparation of each fold, and still appear within about a second.
VALUES_AT_ONCE = 8_000_000

Cell = tuple[int, int]  # a row, for γ, and a column, for C


def _half_decades(first: int, last: int) -> tuple[float, ...]:
    """1, 3, 10, 30 and so on, from one power of ten to another."""
    return tuple(float(f"{3 if n % 2 else 1}e{n // 2}") for n in range(2 * first, 2 * last + 1))


def _decade(value: float, most: int) -> int:
    return int(np.clip(math.floor(math.log10(value)), -most, most))


def _varied(model: str) -> Parameter | None:
    return next((each for each in MODELS[model].parameters if each in (PENALTY, ALPHA)), None)


def held_fixed(settings: Settings) -> Settings:
    """What all the cells of a map share. A model with no C or α gives way to its task's first."""
    model = settings.model if _varied(settings.model) else default_model(settings.task)
    used = {*settings.kernel_kind.parameters, *MODELS[model].parameters} - {GAMMA, PENALTY, ALPHA}
    return replace(settings, model=model, values={p.name: settings.values[p.name] for p in used})


class ParameterGrid(NamedTuple):
    """The problems to try. Without a γ it has one row, and `gammas` is empty."""

    base: Settings
    across: Parameter  # C, or α for kernel ridge
    penalties: tuple[float, ...]  # its values
    gammas: tuple[float, ...]

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> Self:
        """Raises InputError for a task that has no right answers."""
        base = held_fixed(settings)
        if (across := _varied(base.model)) is None:
            raise InputError(tr("Choosing settings needs right answers: classes or values."))
        training, shift = prepared(dataset, base)[0], 0
        if across is ALPHA:
            shift = -2
        elif training.values is not None and len(training):  # then C is in the target's units
            shift = _decade(float(training.values.std()) or 1.0, 9)
        if GAMMA not in settings.kernel_kind.parameters:
            # A lift's heights can span so little that only a very large C separates.
            return cls(base, across, _half_decades(shift - 3, shift + 6)[::2], ())
        middle = _decade(suited_gamma(training.points, settings.space) if len(training) else 1, 27)
        penalties = _half_decades(shift - 2, shift + 4)
        return cls(base, across, penalties, _half_decades(middle - 2, middle + 3))

    @property
    def shape(self) -> Cell:
        return max(1, len(self.gammas)), len(self.penalties)

    def values(self, cell: Cell) -> dict[str, float]:
        row, column = cell
        gamma = {GAMMA.name: self.gammas[row]} if self.gammas else {}
        return {self.across.name: self.penalties[column]} | gamma

    def named(self, cell: Cell) -> str:
        values = self.values(cell).items()
        return ", ".join(f"{tr(PARAMETERS[name].label)} = {short(value)}" for name, value in values)

    def position(self, settings: Settings) -> tuple[float, float] | None:
        """The row and column of these settings, between cells if need be. None if off the grid."""
        row = _place(settings.values[GAMMA.name], self.gammas) if self.gammas else 0.0
        column = _place(settings.values[self.across.name], self.penalties)
        is_same = (settings.model, settings.space) == (self.base.model, self.base.space)
        return (row, column) if is_same and not math.isnan(row + column) else None


def _place(value: float, ticks: tuple[float, ...]) -> float:
    steps = np.arange(len(ticks))
    return float(np.interp(np.log(value), np.log(ticks), steps, left=math.nan, right=math.nan))


@dataclass(frozen=True, eq=False)
class AccuracyMap:
    """As far as it has been filled, which is row by row."""

    dataset: Dataset
    grid: ParameterGrid
    folds: Indices  # of each point, or −1 for a test row or a row of weight 0
    filled: tuple[float, ...] = ()  # NaN where a fold has no verified solution

    @classmethod
    def of(
        cls, dataset: Dataset, settings: Settings, folds: int | None = None, seed: int = 0
    ) -> Self:
        """An empty map. Raises InputError if the points or the model do not suit one."""
        grid, task = ParameterGrid.of(dataset, settings), settings.task
        count = fold_count(dataset, task) if folds is None else folds
        return cls(dataset, grid, stratified_folds(dataset, task, count, seed))

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def point_count(self) -> int:
        return int(np.count_nonzero(self.folds >= 0))

    @property
    def is_error(self) -> bool:
        """Whether the scores are RMS errors, of which the least is the best."""
        return self.grid.base.task.has_target

    @property
    def size(self) -> int:
        return math.prod(self.grid.shape)

    @property
    def is_complete(self) -> bool:
        return len(self.filled) == self.size

    @property
    def scores(self) -> Floats:
        waiting = (math.nan,) * (self.size - len(self.filled))
        return np.reshape(self.filled + waiting, self.grid.shape)

    @property
    def merits(self) -> Floats:
        """The scores, signed so that more is better."""
        return -self.scores if self.is_error else self.scores

    @property
    def best(self) -> Cell | None:
        """Of equally good cells, the smoothest: the least γ, and then the least C."""
        if np.isnan(self.filled).all():
            return None
        return divmod(int(np.nanargmax(self.merits)), len(self.grid.penalties))

    def has_tried(self, cell: Cell) -> bool:
        return cell[0] * len(self.grid.penalties) + cell[1] < len(self.filled)

    def extended(self, progress: Progress = unwatched) -> Self:
        """With one more row filled, or several if the points are few. `progress` is told the
        share of the whole map. Raises InputError."""
        grid, (height, width) = self.grid, self.grid.shape
        first = len(self.filled) // width
        at_once = VALUES_AT_ONCE // (self.fold_count * self.point_count**2)
        count = min(max(1, at_once), height - first)
        rows = [grid.base.with_values(**grid.values((first + row, 0))) for row in range(count)]

        def watch(share: float | None) -> None:
            progress(None if share is None else (first + share * count) / height)

        predicted = grid_predictions(
            self.dataset, self.folds, rows, grid.across.name, grid.penalties, watch
        )
        scores = map(self._score, predicted.reshape(-1, len(self.dataset)))
        return replace(self, filled=(*self.filled, *scores))

    def completed(self, progress: Progress = unwatched) -> Self:
        return self if self.is_complete else self.extended(progress).completed(progress)

    def _score(self, predicted: Floats) -> float:
        rows = training_rows(self.dataset)
        score = Evaluation(self.dataset, self.grid.base.task, rows, predicted[rows]).score
        return math.nan if score is None else score
