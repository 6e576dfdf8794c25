"""Traces the regions, boundary and margin lines of f on a grid.

It uses only arrays, so any thread may call it.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self, cast

import numpy as np
from contourpy import ContourGenerator, FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.path import Path
from numpy.typing import NDArray

from kernelstudio.figures.contours.touching import touching_curves
from kernelstudio.learning.analysis.on_slice import InBands, Restriction
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.kernels.decision_functions import DecisionFunction, Expansion, Hyperplane
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.study import Limits

# A level of f within this share of its size at the points is noise. b comes out of a linear
# system, so where it should be 0 it can be many roundings away.
NOISE_SHARE = 1e-11
# Kernel values computed between two calls of `progress`: about 10 ms of work.
VALUES_PER_STEP = 1e6
# A sum of more terms than this is too slow to search for ridges, which need a rare symmetry.
SEARCHED_UP_TO = 20


class Detail(NamedTuple):
    spacing: float  # between nodes, in typographic points, where f is cheap
    budget: float  # of kernel values for the whole grid
    fewest: int  # nodes along a side, whatever they cost


DRAFT = Detail(4.0, 4e5, 40)
FULL = Detail(1.25, 8e6, 96)
PRINT = Detail(0.6, 1e8, 200)


class Outline(NamedTuple):
    """Curves or polygons, with matplotlib's path codes."""

    vertices: Floats
    codes: NDArray[np.uint8]


NOTHING = Outline(np.empty((0, 2)), np.empty(0, dtype=np.uint8))


def noise_in(fit: Fit) -> float:
    """Returns the size of f below which its sign is only rounding error."""
    if not fit.is_sparse:  # the perceptron's b is a whole number
        return fit.rounding
    size = min(float(np.abs(fit.decision).max()), 1.0)  # one far point makes no more noise
    return max(fit.rounding, NOISE_SHARE * size)


def cost_per_node(function: DecisionFunction) -> float:
    """Returns the cost of computing f at one node, counted in kernel values."""
    if isinstance(function, Restriction):
        inner = function.function
        if function.keeps_grids or not function.axes[1].any():
            return cost_per_node(inner)
        if isinstance(inner, Hyperplane):
            return len(inner.w)
        return max(1, len(inner.centres)) if isinstance(inner, Expansion) else 1.0
    if not isinstance(function, Expansion):
        return 1.0
    return max(1.0, function.kernel.grid_cost(len(function.centres)))


@lru_cache(maxsize=8)
def _node_numbers(rows: int, columns: int) -> tuple[Floats, Floats]:
    across, up = np.meshgrid(np.arange(float(columns)), np.arange(float(rows)))
    return across, up


def tracer(values: Floats, hidden: Mask | None = None) -> ContourGenerator:
    """Returns a contour generator whose coordinates are the grid's columns and rows.

    `contour_generator` would spend longer checking the values than tracing them.
    """
    return SerialContourGenerator(
        *_node_numbers(*values.shape),
        values,
        np.ma.nomask if hidden is None else hidden,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.ChunkCombinedCode,
        fill_type=FillType.ChunkCombinedCode,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


@dataclass(frozen=True, eq=False)
class DecisionGrid:
    window: Limits
    values: Floats  # f at the nodes, by row; NaN where a typed formula has no value
    noise: float
    function: DecisionFunction | None = None  # to look between the nodes

    @classmethod
    def of(
        cls,
        function: DecisionFunction,
        window: Limits,
        size: tuple[float, float],
        detail: Detail,
        noise: float,
        progress: Progress = unwatched,
        cost: float | None = None,
    ) -> Self:
        """Samples f over `window`, which will be drawn at `size`, in typographic points.

        Functions that are given one `cost` for each node get the same nodes.
        """
        own_cost = cost_per_node(function)
        cost = cost or own_cost
        nodes = min(max(detail.budget / cost, detail.fewest**2), (420 / detail.spacing) ** 2)
        spacing = max(detail.spacing, math.sqrt(size[0] * size[1] / nodes))
        columns, rows = (max(detail.fewest // 2, round(side / spacing)) for side in size)
        xs = np.linspace(window.left, window.right, columns)
        ys = np.linspace(window.bottom, window.top, rows)
        step = max(1, round(VALUES_PER_STEP / (own_cost * columns)))
        values = np.empty((rows, columns))
        with np.errstate(all="ignore"):
            for start in range(0, rows, step):
                progress(None)
                values[start : start + step] = function.on_grid(xs, ys[start : start + step])
        values[~np.isfinite(values)] = np.nan
        return cls(window, values, noise, function)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    def region(self, label: float) -> Outline:
        """Returns the area in which f has the sign of `label`, beyond rounding error."""
        low, high = (self.noise, np.inf) if label > 0 else (-np.inf, -self.noise - math.ulp(0))
        return self.band(low, high)

    def band(self, low: float, high: float) -> Outline:
        """Returns the area in which low < f ≤ high."""
        (vertices,), (codes,) = cast("tuple[list[Floats], ...]", self._tracer.filled(low, high))
        return self._outline(vertices, codes)

    def nodes_in(self, label: float) -> Floats:
        """Returns a sparse sample of the places that `region` covers."""
        (corner, cell), step = self.lattice, max(1, min(self.values.shape) // 12)
        rows, columns = np.nonzero(label * self.values[step::step, step::step] > self.noise)
        return corner + (np.array([columns, rows]).T + 1) * (step * cell)

    def curve(self, level: float, offset: float = 0.0) -> Outline:
        """Returns the curves on which f crosses `level`.

        An area in which f equals that level is left out, as only rounding would cross it there.
        """
        plateau = self.plateau(level)
        traced = self._tracer
        if plateau is not None:
            traced = tracer(self.values, plateau | np.isnan(self.values))
        (vertices,), (codes,) = cast("tuple[list[Floats], ...]", traced.lines(level + offset))
        return self._outline(vertices, codes)

    def margin(self, label: float) -> Outline:
        """Returns the curves on which f is `label`, whether it crosses that level or only touches
        it.
        """
        # The offset keeps the rounding along a ridge from showing as specks.
        crossing, f = self.curve(label, label * self.noise), self.function
        if (
            f is None
            or isinstance(f, InBands)
            or (isinstance(f, Hyperplane) and f.kernel.is_linear)
        ):
            return crossing
        # A sum of decaying bumps has peaks, but no level ridges.
        inner = f.function if isinstance(f, Restriction) else f
        if isinstance(inner, Expansion) and (
            inner.kernel.is_universal or len(inner.centres) > SEARCHED_UP_TO
        ):
            return crossing
        corner, cell = self.lattice
        with np.errstate(all="ignore"):
            ridges = touching_curves(
                1 - label * self.values, lambda at: 1 - label * f(corner + at * cell), self.noise
            )
        if not ridges:
            return crossing
        codes = [np.where(np.arange(len(each)), Path.LINETO, Path.MOVETO) for each in ridges]
        return Outline(
            np.vstack([crossing.vertices, corner + np.vstack(ridges) * cell]),
            np.concatenate([crossing.codes, *codes]),
        )

    def plateau(self, level: float) -> Mask | None:
        """Returns a mask of the corners of the cells in which f equals `level`, or None if none
        does.
        """
        near = (self.values <= level + self.noise) & (self.values >= level - self.noise)
        if not near.any():
            return None
        cells = near[1:, 1:] & near[1:, :-1] & near[:-1, 1:] & near[:-1, :-1]
        if not cells.any():
            return None
        cells = np.pad(cells, 1)
        corners: Mask = cells[1:, 1:] | cells[1:, :-1] | cells[:-1, 1:] | cells[:-1, :-1]
        return corners

    def at(self, points: Floats) -> Floats:
        """Returns f at these points as it is drawn, which is interpolated between the nodes."""
        rows, columns = self.values.shape
        corner, cell = self.lattice
        across = np.clip((points[:, 0] - corner[0]) / cell[0], 0, columns - 1)
        up = np.clip((points[:, 1] - corner[1]) / cell[1], 0, rows - 1)
        column = np.minimum(across.astype(np.intp), columns - 2)
        row = np.minimum(up.astype(np.intp), rows - 2)
        across -= column
        up -= row
        node, flat = row * columns + column, self.values.ravel()
        below = flat[node] * (1 - across) + flat[node + 1] * across
        above = flat[node + columns] * (1 - across) + flat[node + columns + 1] * across
        drawn: Floats = below * (1 - up) + above * up
        return drawn

    @cached_property
    def lattice(self) -> tuple[Floats, Floats]:
        """The place of the first node, and the size of a cell."""
        left, right, bottom, top = self.window
        rows, columns = self.values.shape
        cell = (right - left) / (columns - 1), (top - bottom) / (rows - 1)
        return np.array([left, bottom]), np.array(cell)

    @cached_property
    def _tracer(self) -> ContourGenerator:
        return tracer(self.values, np.isnan(self.values) if self.has_gaps else None)

    def _outline(self, vertices: Floats | None, codes: NDArray[np.generic]) -> Outline:
        if vertices is None:
            return NOTHING
        corner, cell = self.lattice
        return Outline(corner + vertices * cell, np.asarray(codes, dtype=np.uint8))
