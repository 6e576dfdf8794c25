"""What a fit gives the third view to draw: a value for each point, and where it must lie."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.numerals import short

# With more distinct weights than this, a curve for each would hide the points.
CURVES = 4


class Case(IntEnum):
    """Where a point lies under the KKT conditions: outside, on or inside an SVM's margin."""

    OUTSIDE = 0  # λ = 0 and y·f ≥ 1: no support vector
    ON_MARGIN = 1  # λ > 0 and y·f = 1
    INSIDE = 2  # λ = C and y·f < 1: a support vector with slack


class Stretch(NamedTuple):
    """A part of the curve on which the optimality conditions put every point of a plot."""

    vertices: ArrayLike  # rows of (x, y); an end at infinity runs off the plot
    case: Case | None = None  # of the points that lie on it
    name: str = ""
    brief: str = ""
    condition: str = ""


class Plot(NamedTuple):
    title: str
    caption: str
    x_name: str
    y_name: str
    y: Floats
    x: Floats | None = None  # None plots the values in order, by their numbers
    curve: tuple[Stretch, ...] = ()
    in_sight: tuple[float, float] = (0.0, 0.0)  # the x axis spans at least this
    is_of_margins: bool = False  # whether x is y·f, which has the mistakes left of 0
    bound: float = math.inf  # the most that |y| can be
    bound_name: str = ""
    is_of_counts: bool = False  # whether y is a whole number
    kept: int | None = None  # of a spectrum, how many of its values the fit uses


class Weighting(NamedTuple):
    """How a plot shows the points' weights, which scale their coefficients.

    With a few distinct weights, each gets its own curve. With many, each coefficient is divided by
    its weight.
    """

    factors: list[float]  # of the curves, largest first
    divisors: Floats | None = None

    @classmethod
    def of(cls, dataset: Dataset) -> "Weighting":
        distinct = np.unique(dataset.point_weights)[::-1].tolist()
        return cls(distinct) if len(distinct) <= CURVES else cls([1.0], dataset.weights)

    def axis(self, name: str, values: Floats) -> tuple[str, Floats]:
        if self.divisors is None:
            return name, values
        return tr("{name} ÷ weight").format(name=name), values / self.divisors

    @property
    def is_unweighted(self) -> bool:
        return self.factors == [1.0] and self.divisors is None

    def caption(self, formula: str) -> str:
        """Returns `formula`, which is for weight 1, with a note if there are weights."""
        return (
            formula if self.is_unweighted else sentences(formula, tr("Weights scale the values."))
        )

    def times(self, symbol: str) -> str:
        """Returns the label of a bound for any point, such as "C × weight"."""
        return symbol if self.is_unweighted else tr("{name} × weight").format(name=symbol)

    def highest(self, symbol: str) -> str:
        """Returns the label of the bound of the highest curve, such as "C × 2"."""
        return symbol if self.factors[0] == 1 else f"{symbol} × {short(self.factors[0])}"

    def curves(self, plain: Stretch) -> list[Stretch]:
        """Returns the curve `plain` scaled for each weight. Only the highest keeps its name."""
        highest, *others = (np.multiply(plain.vertices, (1, factor)) for factor in self.factors)
        return [plain._replace(vertices=highest), *map(Stretch, others)]
