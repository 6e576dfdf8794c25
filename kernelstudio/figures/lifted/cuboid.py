"""The box around the lifted picture, and its coordinates: −1 to 1 along each axis."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kernelstudio.figures.drawing.extents import Extents
from kernelstudio.figures.lifted.embedding import Embedding, EmbeddingKind, Plane
from kernelstudio.learning.arrays import Floats
from kernelstudio.study import Limits

# The range of half the box's drawn height, where half the diagonal of its floor is 1. The height is
# chosen to suit the cell.
LOWEST, TALLEST = 0.55, 0.85
# The floor keeps its true shape up to this ratio of its sides. Beyond, it is drawn square.
LONGEST_FLOOR = 4.5
# The room around the points, and how much further the box may reach to include the surface's peak.
# Both are shares of the points' span.
ROOM, REACH = 0.1, 0.35
# If heights would be stretched by less than this factor, the box grows and nothing is stretched.
NEARLY_TRUE = 1.35
# A span below this share of the values is rounding error, and the axis counts as constant.
CONSTANT = 1e-13
# If the floor shows the user's own features and its sides differ by more than this ratio, each side
# gets its own scale.
MIXED_UNITS = 20
# A planar box is drawn this deep, so that the same arithmetic for three axes works for it.
THIN = 1e-6
# Room under a lifted number line, for the line itself, as a share of the heights' span.
UNDER_CURVE = 0.12

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Cuboid:
    low: Triple
    high: Triple
    height: float
    is_planar: bool = False
    knee: float | None = None  # the height beyond which heights are compressed

    @classmethod
    def between(cls, low: Floats, high: Floats, height: float, is_planar: bool) -> Self:
        return cls(tuple(low.tolist()), tuple(high.tolist()), height, is_planar)

    @cached_property
    def centre(self) -> Floats:
        return np.add(self.low, self.high) / 2

    @cached_property
    def half(self) -> Floats:
        return np.subtract(self.high, self.low) / 2

    @cached_property
    def shape(self) -> Triple:
        """Half the length of each side of the box, as drawn."""
        if self.is_planar:
            return 1.0, THIN, self.height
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
        ratio = float(self.half[1] / self.half[0])
        return self.is_planar or 1 / LONGEST_FLOOR <= ratio <= LONGEST_FLOOR

    def inward(self, positions: Floats) -> Floats:
        """Converts true coordinates to the box's coordinates."""
        return (positions - self.centre) / self.half

    def plane(self, plane: Plane) -> Plane:
        return Plane(plane.normal * self.half, np.zeros(3), float(plane(self.centre)))


def fit(
    embedding: Embedding,
    nodes: Floats,
    inputs: Limits,
    height: float,
    extents: Extents,
    *,
    has_target: bool,
) -> Cuboid:
    """Returns a box that fits the points.

    The surface's `nodes` may be NaN or huge, so they enlarge the box only if they are near the
    points.
    """
    kind, is_planar = embedding.kind, embedding.is_planar
    points, names = np.vstack([embedding.points, embedding.in_sight]), embedding.names
    held = [list(_ends(column)) for column in extents.covering(("points", names), points).T]
    sheet = [_ends(layer) for layer in extents.covering(("sheet", names), nodes.reshape(3, -1).T).T]
    if has_target and embedding.is_feature_space:  # the nodes lie on the floor, wherever that is
        sheet[2] = ()
    ranges = np.array([_range(*pair) for pair in zip(held, sheet, strict=True)])
    if embedding.keeps_inputs:
        ranges[:2] = np.reshape(inputs, (2, 2))
        if is_planar and not has_target:
            ranges[2, 0] -= UNDER_CURVE * np.ptp(ranges[2])
    centre, half = ranges.mean(axis=1), (ranges[:, 1] - ranges[:, 0]) / 2
    size = float(np.abs(centre).max())
    is_constant = half <= CONSTANT * np.abs(centre)
    # A target has its own units, so a constant axis of the floor must not take its scale.
    lent = half[:2] if has_target and not is_constant[2] else half
    half[is_constant] = max(float(lent.max()), 8 * CONSTANT * size) or 1.0
    has_mixed_units = embedding.names == embedding.inputs.feature_names and (
        half[:2].max() > MIXED_UNITS * half[:2].min()
    )
    if not (embedding.keeps_inputs or is_planar or has_target or has_mixed_units):
        half[:2] = np.maximum(half[:2], half[:2].max() / 1.6)
    stretch = Cuboid.between(centre - half, centre + half, height, is_planar).stretch
    # Principal components must share a scale to be compared. A target or f is not a length, so it
    # may be stretched freely.
    tolerated = math.inf if kind is EmbeddingKind.COMPONENTS else NEARLY_TRUE
    if has_target or kind is EmbeddingKind.SURFACE:
        tolerated = 1.0
    if is_constant[2] or 1 < stretch < tolerated:
        half[2] = max(half[2] * stretch, 8 * CONSTANT * abs(centre[2]))
    elif not embedding.keeps_inputs and 1 / tolerated < stretch < 1:
        half[:2] /= stretch
    return Cuboid.between(centre - half, centre + half, height, is_planar)


def _ends(values: Floats) -> tuple[float, ...]:
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else ()


def _range(held: list[float], sheet: tuple[float, ...]) -> tuple[float, float]:
    low, high = min(held, default=0.0), max(held, default=0.0)
    # points at one height give no scale, so use the surface too
    if high - low <= CONSTANT * abs(high):
        low, high = min([*held, *sheet], default=0.0), max([*held, *sheet], default=0.0)
    span = high - low
    bottom, top = sheet or (-math.inf, math.inf)
    below = max(low - bottom, 0) + span / 25 if low - bottom < REACH * span else ROOM * span
    above = max(top - high, 0) + span / 25 if top - high < REACH * span else ROOM * span
    return low - below, high + above
