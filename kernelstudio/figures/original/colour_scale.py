"""Values as bands of colour: a probability, a regression's f, or a principal component."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from kernelstudio.figures.drawing.legend import Key, Ramp
from kernelstudio.figures.drawing.ticks import multiples, round_step, to_the_nearest
from kernelstudio.figures.theme import Style, blend
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.training import Pair
from kernelstudio.numerals import subscripted

MOST_BANDS = 12


class ColourScale(NamedTuple):
    kind: Literal["probability", "decision", "value", "height", "signed"]
    name: str
    edges: tuple[float, ...]  # the values between colours; the two end colours are unbounded
    ends: tuple[str, str]  # the labels of the first and the last colour
    pair: Pair = Pair()  # the classes whose probability or f it shows

    def bands(self, values: Floats) -> Indices:
        return np.searchsorted(self.edges, values)

    def colours(self, style: Style) -> tuple[str, ...]:
        return _colours(self.kind, len(self.edges) + 1, style.for_pair(self.pair))

    def key(self, style: Style) -> Key:
        return Key(Ramp(self.colours(style), *self.ends), subscripted(self.name))


def probability_scale(name: str, pair: Pair) -> ColourScale:
    return ColourScale("probability", name, tuple(np.arange(1, 10) / 10), ("0", "1"), pair)


def value_scale(
    name: str, values: Floats, kind: Literal["value", "height", "signed"]
) -> ColourScale:
    """Returns a scale with round edges that span `values`. A signed scale is symmetric about 0."""
    size = float(np.abs(values).max(initial=0))
    low, high = (-size, size) if kind == "signed" or not size else (values.min(), values.max())
    if high - low <= max(1e-12 * size, 1e-200):
        low, high = low - max(size, 1), high + max(size, 1)
    step = round_step((high - low) / MOST_BANDS)
    edges = multiples(low + step / 100, high - step / 100, step)
    ends = "< " + to_the_nearest(edges[0], step), "> " + to_the_nearest(edges[-1], step)
    return ColourScale(kind, name, tuple(edges), ends)


@lru_cache(maxsize=16)
def _colours(kind: str, count: int, style: Style) -> tuple[str, ...]:
    if kind == "value":
        return tuple(blend(style.ramp, share) for share in np.linspace(0, 1, count).tolist())
    if kind == "height":  # pale, so that the classes show on it
        shares = np.linspace(0.05, 0.55, count).tolist()
        return tuple(blend((style.paper, style.accent), share) for share in shares)
    low, high = style.signed
    if kind in ("probability", "decision"):
        low, high = (blend((style.region(y), style.colour(y)), 0.25) for y in (-1, 1))
    shares = np.linspace(0, 1, count).tolist()
    return tuple(blend((low, style.paper, high), share) for share in shares)
