"""The box that the picture stands in, and its coordinates: −1 to 1 along each axis."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kernelstudio.figures.lifted.embedding import Embedding, EmbeddingKind, Plane
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Limits

# Half the box's height as drawn, where half the diagonal of its floor is 1. It suits the cell.
LOWEST, TALLEST = 0.55, 0.85
# The floor keeps its true shape up to this ratio of its sides. Beyond, it is drawn square.
LONGEST_FLOOR = 4.5
# Room round the points, and how much further the box goes to hold the sheet's summit, as shares
# of the points' span.
ROOM, REACH = 0.1, 0.35
# A stretch within this factor is not worth its distortion: the box grows instead.
NEARLY_TRUE = 1.35
# A span below this share of the values is rounding, and the axis counts as constant.
CONSTANT = 1e-13

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Cuboid:
    low: Triple
    high: Triple
    height: float

    @classmethod
    def between(cls, low: Floats, high: Floats, height: float) -> Self:
        return cls(tuple(low.tolist()), tuple(high.tolist()), height)

    @cached_property
    def centre(self) -> Floats:
        return np.add(self.low, self.high) / 2

    @cached_property
    def half(self) -> Floats:
        return np.subtract(self.high, self.low) / 2

    @cached_property
    def shape(self) -> Triple:
        """Half of each side, as drawn."""
        ratio = float(self.half[1] / self.half[0]) if self.has_true_floor else 1.0
        diagonal = math.hypot(1, ratio)
        return 1 / diagonal, ratio / diagonal, self.height

    @property
    def stretch(self) -> float:
        """How many times longer a unit of height is drawn than one along the first axis."""
        scales = self.shape / self.half
        return float(scales[2] / scales[0])

    @property
    def has_true_floor(self) -> bool:
        return bool(1 / LONGEST_FLOOR <= self.half[1] / self.half[0] <= LONGEST_FLOOR)

    def inward(self, positions: Floats) -> Floats:
        """From true coordinates to the box's."""
        return (positions - self.centre) / self.half

    def plane(self, plane: Plane) -> Plane:
        return Plane(plane.normal * self.half, np.zeros(3), float(plane(self.centre)))


def domain(limits: Limits, points: Floats) -> Limits:
    """The inputs that the sheet is made of: the limits, widened for any point beyond them."""
    if not len(points):
        return limits
    around = Limits.around(points)
    (left, right), (bottom, top) = ((column.min(), column.max()) for column in points.T)
    return Limits(
        limits.left if left >= limits.left else around.left,
        limits.right if right <= limits.right else around.right,
        limits.bottom if bottom >= limits.bottom else around.bottom,
        limits.top if top <= limits.top else around.top,
    )


def fit(
    embedding: Embedding, nodes: Floats, inputs: Limits, has_margins: bool, height: float
) -> Cuboid:
    """Fits the points. The sheet, whose `nodes` may be NaN or huge, only has a say near them."""
    held = [list(_ends(column)) for column in embedding.points.T]
    sheet = [_ends(layer[np.isfinite(layer)]) for layer in nodes]
    if embedding.kind is EmbeddingKind.SURFACE:
        held[2] += [-1.0, 1.0] if has_margins else [0.0]
    ranges = np.array([_range(*pair) for pair in zip(held, sheet, strict=True)])
    if embedding.keeps_inputs:
        ranges[:2] = np.reshape(inputs, (2, 2))
    centre, half = ranges.mean(axis=1), (ranges[:, 1] - ranges[:, 0]) / 2
    size = float(np.abs(centre).max())
    is_constant = half <= CONSTANT * np.abs(centre)
    half[is_constant] = max(float(half[~is_constant].max(initial=0)), 8 * CONSTANT * size) or 1.0
    if not embedding.keeps_inputs:
        half[:2] = np.maximum(half[:2], half[:2].max() / 1.6)
    stretch = Cuboid.between(centre - half, centre + half, height).stretch
    if is_constant[2] or (
        embedding.kind is not EmbeddingKind.SURFACE and 1 < stretch < NEARLY_TRUE
    ):
        half[2] = max(half[2] * stretch, 8 * CONSTANT * abs(centre[2]))
    elif not embedding.keeps_inputs and 1 / NEARLY_TRUE < stretch < 1:
        half[:2] /= stretch
    return Cuboid.between(centre - half, centre + half, height)


def _ends(values: Floats) -> tuple[float, ...]:
    return (float(values.min()), float(values.max())) if len(values) else ()


def _range(held: list[float], sheet: tuple[float, ...]) -> tuple[float, float]:
    low, high = min(held, default=0.0), max(held, default=0.0)
    if high - low <= CONSTANT * abs(high):  # points at one height say nothing of the scale
        low, high = min([*held, *sheet], default=0.0), max([*held, *sheet], default=0.0)
    span, (bottom, top) = high - low, sheet or (low, high)
    below = max(low - bottom, 0) + span / 25 if low - bottom < REACH * span else ROOM * span
    above = max(top - high, 0) + span / 25 if top - high < REACH * span else ROOM * span
    return low - below, high + above
