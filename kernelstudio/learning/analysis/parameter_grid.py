"""The values of C and γ that a search tries: the usual ones for a table, or the user's own."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.tuning import suited_gamma
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA, gamma_of
from kernelstudio.learning.models.catalogue import MODELS, default_model
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.ridge import ALPHA
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import prepared
from kernelstudio.numerals import short

Cell = tuple[int, int]  # a row, for γ, and a column, for C
VARIABLE = (PENALTY, ALPHA, GAMMA, BANDWIDTH)
OwnValues = Mapping[str, tuple[float, ...]]  # rising, by the name of one of those parameters


def _half_decades(first: int, last: int) -> tuple[float, ...]:
    """Returns 1, 3, 10, 30 and so on, from one power of ten to another."""
    return tuple(float(f"{3 if n % 2 else 1}e{n // 2}") for n in range(2 * first, 2 * last + 1))


def _decade(value: float, most: int) -> int:
    return int(np.clip(math.floor(math.log10(value)), -most, most))


def varied_penalty(model: str) -> Parameter | None:
    return next((each for each in MODELS[model].parameters if each in (PENALTY, ALPHA)), None)


def held_fixed(settings: Settings) -> Settings:
    """Returns the settings that all the cells of a map share.

    A model with no C or α is replaced by the default model of its task.
    """
    model = settings.model if varied_penalty(settings.model) else default_model(settings.task)
    used = {*settings.kernel_kind.parameters, *MODELS[model].parameters} - {GAMMA, PENALTY, ALPHA}
    return replace(settings, model=model, values={p.name: settings.values[p.name] for p in used})


class ParameterGrid(NamedTuple):
    """The settings that a search tries. Without a γ, there is one row and no `gammas`."""

    base: Settings
    across: Parameter  # C, or α for kernel ridge
    penalties: tuple[float, ...]  # its values
    gammas: tuple[float, ...]
    bandwidths: tuple[float, ...] = ()  # the σ of each γ, if the user gave those

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, own: OwnValues | None = None) -> Self:
        """Returns the grid for this dataset. Raises InputError for a task that has no right
        answers.

        The user's `own` values replace the usual ones, where they apply to the model.
        """
        grid, own = cls._usual(dataset, settings), own or {}
        own = {name: own[name] for name in own.keys() & grid.varied}
        bandwidths = own.get(BANDWIDTH.name, ())[::-1]
        return grid._replace(
            penalties=own.get(grid.across.name, grid.penalties),
            gammas=tuple(map(gamma_of, bandwidths)) or own.get(GAMMA.name, grid.gammas),
            bandwidths=bandwidths,
        )

    @classmethod
    def _usual(cls, dataset: Dataset, settings: Settings) -> Self:
        base = held_fixed(settings)
        if (across := varied_penalty(base.model)) is None:
            raise InputError(tr("Settings can be searched only for classification or regression."))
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

    @property
    def varied(self) -> set[str]:
        """The names of the parameters for which the user may give values."""
        widths = [GAMMA.name, *[BANDWIDTH.name] * self.base.kernel_kind.has_bandwidth]
        return {self.across.name, *(widths if self.gammas else ())}

    @property
    def width(self) -> Parameter:
        """The parameter that labels the rows: σ if the user gave σ, and otherwise γ."""
        return BANDWIDTH if self.bandwidths else GAMMA

    def values(self, cell: Cell) -> dict[str, float]:
        row, column = cell
        gamma = {GAMMA.name: self.gammas[row]} if self.gammas else {}
        return {self.across.name: self.penalties[column]} | gamma

    def as_given(self, cell: Cell) -> dict[str, float]:
        """Returns the cell's values, with σ in place of γ if the user gave σ."""
        if not self.bandwidths:
            return self.values(cell)
        return {self.across.name: self.penalties[cell[1]], BANDWIDTH.name: self.bandwidths[cell[0]]}

    def named(self, cell: Cell) -> str:
        pairs = zip((self.across, self.width), self.as_given(cell).values(), strict=False)
        return ", ".join(f"{tr(parameter.label)} = {short(value)}" for parameter, value in pairs)

    def position(self, settings: Settings) -> tuple[float, float] | None:
        """Returns the row and column of these settings, perhaps between cells, or None off the
        grid.
        """
        row = _place(settings.values[GAMMA.name], self.gammas) if self.gammas else 0.0
        column = _place(settings.values[self.across.name], self.penalties)
        is_same = (settings.model, settings.space) == (self.base.model, self.base.space)
        return (row, column) if is_same and not math.isnan(row + column) else None


def _place(value: float, ticks: tuple[float, ...]) -> float:
    steps = np.arange(len(ticks))
    return float(np.interp(np.log(value), np.log(ticks), steps, left=math.nan, right=math.nan))
