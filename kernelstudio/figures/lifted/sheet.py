"""The sheet that the plane of inputs becomes, in the box's coordinates.

It is drawn as tinted glass. Each part that faces one way is a single polygon, found as a contour
on the grid of inputs, so a frame fills four polygons however fine the grid is. Layers of one tint
look the same in any order, which leaves only the two sides of the plane to be sorted.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from kernelstudio.figures.contours.decision_grid import DecisionGrid, tracer
from kernelstudio.figures.lifted.clipping import joined, kept
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import DecisionFunction
from kernelstudio.study import Limits

# Cells of the net that is drawn on the sheet, along each input. A grid has a multiple of them.
NET, ROUGH_NET = 12, 6
# Positions are held within this many half boxes, so that a pole cannot overflow.
FAR = 1e6
# A field over the grid is cut off at this many cells from its zero.
DEPTH = 3.0


class Region(NamedTuple):
    outline: Floats
    codes: NDArray[np.uint8]


class Sheet:
    """`nodes` has shape (3, n, n). `levels` has f at each node, or is None without a plane."""

    def __init__(
        self, nodes: Floats, levels: Floats | None, noise: float = 0.0, sunk: float = 0.0
    ) -> None:
        """An f below `noise` is 0. What is less than `sunk` under the floor rests on it, uncut."""
        self.size = nodes.shape[1]
        known = np.isfinite(nodes.sum(axis=0))
        if not known.all():
            nodes = np.where(known, nodes, 0.0)
        nodes = nodes.clip(-FAR, FAR)
        # The sheet's own rim lies on the walls, and must not be cut off by rounding.
        room = np.minimum(1 - nodes[2], 1 + sunk + nodes[2]) + 1e-9
        across = 1 + 1e-9 - np.abs(nodes[:2]).max(axis=0)
        has_overhang = bool((across < 0).any())
        inside = _in_cells(np.minimum(room, across) if has_overhang else room)
        inside[~known] = -FAR
        if sunk:
            nodes[2] = np.maximum(nodes[2], -1)
        (dx, ex), (dy, ey), (dz, ez) = zip(*_slopes(nodes), strict=True)
        self._normals = np.array([dy * ez - dz * ey, dz * ex - dx * ez, dx * ey - dy * ex])
        values = np.where(known, 0.0 if levels is None else levels, np.nan)
        self._grid = DecisionGrid(Limits(0, self.size - 1, 0, self.size - 1), values, noise)
        values = np.where(np.abs(values) > noise, values, 0.0)
        # For each node: its position, its depth in the box, and f.
        self._table = np.column_stack([*nodes.reshape(3, -1), inside.ravel(), values.ravel()])
        self._known = known.ravel()
        self._nets: dict[int, dict[int, Floats]] = {}
        # By the sign of f: positive where the sheet is on that side of the plane and in the box.
        self._sides = {0: inside}
        if levels is not None:
            distance = _in_cells(values)
            self._sides = {sign: np.minimum(inside, sign * distance) for sign in (-1, 1)}

    def net(self, side: int, cells: int) -> Floats:
        """The images of evenly spaced lines x1 = constant and x2 = constant."""
        if cells not in self._nets:
            rows, step = np.arange(self.size**2).reshape(self.size, -1), (self.size - 1) // cells
            lines = np.vstack([rows[step:-1:step], rows.T[step:-1:step]])
            if cells == ROUGH_NET:
                lines = lines[:, ::2]
            net = self._table.take(lines, axis=0)
            net[~self._known[lines]] = np.nan
            net = joined(net)
            net = kept(net, net[:, 3])
            self._nets[cells] = {
                sign: (kept(net, sign * net[:, 4]) if sign else net)[:, :3].clip(-1, 1)
                for sign in self._sides
            }
        return self._nets[cells][side]

    def contour(self, level: float) -> Floats:
        """The broken line on which f = `level`, within the box."""
        return self._lifted(*self._grid.curve(level))

    def margin(self, label: float, function: DecisionFunction, inputs: Limits) -> Floats:
        """Like `contour`, but with the lines along which f only touches `label`."""
        places, codes = replace(self._grid, window=inputs, function=function).margin(label)
        low, high = np.reshape(inputs, (2, 2)).T
        return self._lifted(((places - low) / (high - low)).clip(0, 1) * (self.size - 1), codes)

    def _lifted(self, places: Floats, codes: NDArray[np.uint8]) -> Floats:
        line = np.insert(self.at(places), (codes == Path.MOVETO).nonzero()[0], np.nan, axis=0)
        return kept(line, line[:, 3])[:, :3].clip(-1, 1)

    def places_on(self, level: float) -> Floats:
        """Some (column, row) places of the grid at which f = `level`."""
        return self._grid.curve(level).vertices

    def facing(self, sight: Floats) -> Floats:
        """A field that changes sign along the sheet's outline, as seen along `sight`."""
        field = (sight @ self._normals.reshape(3, -1)).reshape(self.size, self.size)
        # The bias keeps a flat sheet that is seen edge-on from breaking up into rounding.
        return _in_cells(field + 1e-12)

    def regions(self, side: int, facing: Floats) -> Iterator[Region]:
        """The parts on one side of the plane that show their back, and then their front."""
        for way in (-facing, facing):
            field = np.minimum(self._sides[side], way)
            if field.max() > 0:
                filled = tracer(field).filled(0.0, np.inf)
                places, codes = cast(Floats, filled[0][0]), cast(NDArray[np.uint8], filled[1][0])
                yield Region(self.at(places)[:, :3].clip(-1, 1), codes)

    def at(self, places: Floats) -> Floats:
        """The position, the depth in the box and f, at each (column, row) of the grid."""
        cells = np.minimum(places.astype(np.intp), self.size - 2)
        shares = places - cells
        first, right, up = cells[:, 1] * self.size + cells[:, 0], shares[:, :1], shares[:, 1:]
        a, b, c, d = (self._table.take(first + k, axis=0) for k in (0, 1, self.size, self.size + 1))
        low = a + right * (b - a)
        found: Floats = low + up * (c + right * (d - c) - low)
        return found


def _slopes(values: Floats) -> tuple[Floats, Floats]:
    """The change over two cells along the last axis, and along the one before it."""
    across, up = np.empty(values.shape), np.empty(values.shape)
    for slope, field in ((across, values), (up.swapaxes(-1, -2), values.swapaxes(-1, -2))):
        np.subtract(field[..., 2:], field[..., :-2], out=slope[..., 1:-1])
        slope[..., 0], slope[..., -1] = slope[..., 1], slope[..., -2]
    return across, up


def _in_cells(field: Floats) -> Floats:
    """The distance to the field's zero, in cells.

    Contours of the least of several fields are only right if the fields share a scale.
    """
    across, up = _slopes(field)
    # The field's own term bounds the result smoothly, also where it has no slope at all.
    distance: Floats = field / np.sqrt((across**2 + up**2) / 4 + (field / DEPTH) ** 2 + 1e-300)
    return distance
