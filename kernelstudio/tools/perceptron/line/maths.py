"""A line that the learner places, and how well it separates the points."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, Dataset

# A point lies on the line if it is within this share of the coordinates' size: a few roundings
# each in the line's two ends, its normal and the distance.
ON_LINE = 16 * EPSILON


class Score(NamedTuple):
    mistakes: Indices  # a point on the line is a tie, which goes to the negative class
    ties: Indices
    margin: float | None  # the distance to the nearest point, if the line separates the classes
    nearest: Indices  # the points at that distance


@dataclass(frozen=True)
class Line:
    """The line w·x + b = 0, stored as two of its points.

    The positive side is on the left when looking from `tail` to `head`.
    """

    tail: complex
    head: complex
    norm: float = 1.0  # ‖w‖

    @classmethod
    def through(cls, tail: ArrayLike, head: ArrayLike) -> Self:
        return cls(complex(*np.asarray(tail)), complex(*np.asarray(head)))

    @property
    def ends(self) -> Floats:
        return np.array([[self.tail.real, self.tail.imag], [self.head.real, self.head.imag]])

    @property
    def middle(self) -> complex:
        return (self.tail + self.head) / 2

    @property
    def normal(self) -> Floats:
        along = (self.head - self.tail) / abs(self.head - self.tail)
        return np.array([-along.imag, along.real])

    @property
    def w(self) -> Floats:
        return self.norm * self.normal

    @property
    def b(self) -> float:
        return -float(self.w @ self.ends[0])

    def distances(self, points: Floats) -> Floats:
        """Returns each point's distance from the line, which is negative on the negative side."""
        distances: Floats = (points - self.ends[0]) @ self.normal
        return distances

    def flipped(self) -> Self:
        return replace(self, tail=self.head, head=self.tail)

    def shifted(self, by: complex) -> Self:
        return replace(self, tail=self.tail + by, head=self.head + by)

    def stretched(self, factor: float) -> Self:
        """Returns the line after every x2 is multiplied by `factor`."""
        tail, head = (complex(end.real, factor * end.imag) for end in (self.tail, self.head))
        return replace(self, tail=tail, head=head)

    def turned(self, degrees: float) -> Self:
        """Returns the line turned anticlockwise about the midpoint of its two ends."""
        angle = math.radians(degrees)
        half = (self.head - self.middle) * complex(math.cos(angle), math.sin(angle))
        return type(self)(self.middle - half, self.middle + half)

    def held_near(self, centre: complex, reach: float) -> Self:
        """Returns the same line, with each end `reach` from its nearest point to `centre`."""
        along = (self.head - self.tail) / abs(self.head - self.tail)
        foot = self.tail + along * ((centre - self.tail) / along).real
        return replace(self, tail=foot - reach * along, head=foot + reach * along)

    @classmethod
    def of_equation(cls, w1: float, w2: float, b: float) -> Self:
        norm = math.hypot(w1, w2)
        if not 0 < norm < math.inf or not abs(b) / norm <= COORDINATE_LIMIT:
            raise InputError(
                tr(
                    "These numbers give no line. The first two must not both be 0, and the third"
                    " must not be far larger than they are."
                )
            )
        normal = complex(w1, w2) / norm
        foot = -b / norm * normal
        return cls(foot, foot - 1j * normal * (abs(foot) or 1.0), norm)

    def score(self, dataset: Dataset) -> Score:
        distances = self.distances(dataset.points)
        margins = dataset.labels * distances
        size = max(abs(self.tail), abs(self.head), float(np.abs(dataset.points).max(initial=0)))
        # Rounding in the ends tilts the line, which counts for more the further it is followed.
        levers = np.hypot(*(dataset.points - self.ends[0]).T) / abs(self.head - self.tail)
        rounding = ON_LINE * size * (1 + levers)
        mistakes = np.flatnonzero((distances > rounding) != (dataset.labels > 0))
        ties = np.flatnonzero(np.abs(distances) <= rounding)
        if len(mistakes) or len(ties) or not len(dataset):
            return Score(mistakes, ties, None, mistakes[:0])
        margin = float(margins.min())
        return Score(mistakes, ties, margin, np.flatnonzero(margins <= margin + rounding))
