"""The ranges and ticks of the third view's axes."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.figures.drawing.extents import OWN_EXTENTS, Extents
from kernelstudio.figures.drawing.ticks import Tick, widest
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.plot import Case, Plot
from kernelstudio.numerals import short

# On a linear axis of y·f longer than this, the stretch from 0 to 1 would be too short to read.
LINEAR_SPAN = 10.0
# The bound is on the axis if it is at most this many times the largest value.
BOUND_IN_SIGHT = 3.0
# The least share of the axis on each side of the curve's vertical part, as room for the labels.
NAMING_ROOM = 0.4


class Scale(NamedTuple):
    left: float = 0.0
    right: float = 1.0
    bottom: float = 0.0
    top: float = 1.0
    is_compressed: bool = False  # whether the horizontal axis is compressed, by asinh

    @classmethod
    def of(cls, plot: Plot, count: int, extents: Extents = OWN_EXTENTS) -> Self:
        """Returns the scale that fits a plot. `count` is the last x, if the plot has no `x`."""
        plot = _widened(plot, extents)
        bottom, top = min(float(plot.y.min()), 0.0), max(float(plot.y.max()), 0.0)
        largest = max(top, -bottom) or (1.0 if math.isinf(plot.bound) else plot.bound)
        if plot.x is None:
            return cls(0.5, count + 0.5, bottom, largest if math.isinf(plot.bound) else plot.bound)
        riser = next((part for part in plot.curve if part.case is Case.ON_MARGIN), None)
        if riser or top == bottom:
            top = plot.bound if plot.bound <= BOUND_IN_SIGHT * largest else largest
        if riser and any(np.asarray(part.vertices)[:, 1].min() < 0 for part in plot.curve):
            bottom = -top
        ends = np.array([min(plot.x.min(), plot.in_sight[0]), max(plot.x.max(), plot.in_sight[1])])
        ends += (-1, 1) if ends[0] == ends[1] else 0
        scale = cls(0, 0, bottom, top, plot.is_of_margins and bool(np.ptp(ends) > LINEAR_SPAN))
        left, right = scale.warped(ends).tolist()
        if riser:
            middle = 0.0 if bottom else float(scale.warped(np.asarray(riser.vertices))[0, 0])
            ratio = NAMING_ROOM / (1 - NAMING_ROOM)
            before, beyond = middle - left, right - middle
            left, right = middle - max(before, ratio * beyond), middle + max(beyond, ratio * before)
        return scale._replace(left=left, right=right)

    def warped(self, x: Floats) -> Floats:
        return np.arcsinh(x) if self.is_compressed else x


def _widened(plot: Plot, extents: Extents) -> Plot:
    def covering(name: str, values: ArrayLike) -> Floats:
        return extents.covering((plot.x_name, plot.y_name, name), values)

    low, high = covering("in sight", plot.in_sight).tolist()
    return plot._replace(
        x=None if plot.x is None else covering("x", plot.x),
        y=covering("y", plot.y),
        in_sight=(low, high),
        bound=math.inf if math.isinf(plot.bound) else float(covering("bound", [plot.bound]).max()),
    )


def compressed_ticks(left: float, right: float, width: float, size: float) -> tuple[Tick, ...]:
    kept: list[Tick] = []
    powers = (sign * 10.0**power for power in range(1, 31) for sign in (1, -1))
    for value in (1.0, 0.0, -1.0, *powers, 3.0, -3.0):
        tick = Tick(math.asinh(value), short(value))
        if left < tick.value < right and all(
            abs(tick.value - other.value) * width / (right - left)
            > widest((tick, other), size) + size / 2
            for other in kept
        ):
            kept.append(tick)
    return tuple(kept)
