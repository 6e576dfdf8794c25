"""The surface that the plane of inputs becomes when it is lifted, in the box's coordinates.

It is drawn in a translucent colour. Each part that faces one way is a single polygon, found as a
contour on the grid of inputs, so a frame fills four polygons however fine the grid is. Layers of
one colour look the same in any order, so only the two sides of the plane need to be sorted.
"""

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

# The number of cells between the grid lines drawn on the surface, along each input. The grid of
# nodes has a multiple of this number.
NET, ROUGH_NET = 12, 6
# Positions are clipped to this size, in the box's coordinates, so that a pole cannot overflow.
FAR = 1e6
# The distance to a field's zero, as `_in_cells` gives it, is at most this many cells.
DEPTH = 3.0


class Region(NamedTuple):
    side: int  # the sign of f, or 0 if there is no plane
    outline: Floats
    codes: NDArray[np.uint8]


class Sheet:
    """A lifted surface, sampled on a square grid.

    `nodes` has shape (3, n, n). `levels` has f at each node, or is None if there is no plane.
    """

    def __init__(
        self, nodes: Floats, levels: Floats | None, noise: float = 0.0, sunk: float = 0.0
    ) -> None:
        """An f smaller than `noise` counts as 0.

        Parts that are less than `sunk` below the floor are raised to the floor, and not cut off.
        """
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
        self._corners = np.array([[0], [1], [self.size], [self.size + 1]])  # of a cell
        self._nets: dict[int, dict[int, Floats]] = {}
        # By the sign of f: positive where the sheet is on that side of the plane and in the box.
        self._sides = {0: inside}
        if levels is not None:
            distance = _in_cells(values)
            self._sides = {sign: np.minimum(inside, sign * distance) for sign in (-1, 1)}

    def net(self, side: int, cells: int) -> Floats:
        """Returns the surface's grid lines: the images of lines x1 = constant and x2 = constant."""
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
        """Returns the broken line on which f = `level`, within the box."""
        return self._lifted(*self._grid.curve(level))

    def margin(self, label: float, function: DecisionFunction, inputs: Limits) -> Floats:
        """Returns the contour f = `label`, including the lines where f only touches that value."""
        places, codes = replace(self._grid, window=inputs, function=function).margin(label)
        low, high = np.reshape(inputs, (2, 2)).T
        return self._lifted(((places - low) / (high - low)).clip(0, 1) * (self.size - 1), codes)

    def _lifted(self, places: Floats, codes: NDArray[np.uint8]) -> Floats:
        line = np.insert(self.at(places), (codes == Path.MOVETO).nonzero()[0], np.nan, axis=0)
        return kept(line, line[:, 3])[:, :3].clip(-1, 1)

    def places_on(self, level: float) -> Floats:
        """Returns some (column, row) places of the grid at which f = `level`."""
        return self._grid.curve(level).vertices

    def regions(self, sight: Floats) -> list[Region]:
        """Returns the parts that face away from `sight` and towards it, on each side of the plane.

        Their fields are traced together, one above another on a single grid, which is quicker.
        """
        size, slant = self.size, sight @ self._normals.reshape(3, -1)
        # Without the bias, rounding error would break up a flat surface seen from the side.
        facing = _in_cells(slant.reshape(size, size) + 1e-12)
        fields = np.full((len(self._sides), 2, size + 1, size), -FAR)  # the last row is a gap
        np.minimum(
            np.array([*self._sides.values()])[:, None], [-facing, facing], out=fields[:, :, :-1]
        )
        filled = tracer(fields.reshape(-1, size)).filled(0.0, np.inf)
        (places,), (codes,) = cast("tuple[list[Floats], list[NDArray[np.uint8]]]", filled)
        if places is None:
            return []
        numbers = ((places[:, 1] + 0.5) // (size + 1)).astype(np.intp)
        places[:, 1] -= numbers * (size + 1)
        outlines, sides = self.at(places)[:, :3].clip(-1, 1), [*self._sides]
        return [
            Region(sides[number // 2], outlines.compress(own, axis=0), codes[own])
            for number in range(2 * len(sides))
            if (own := numbers == number).any()
        ]

    def at(self, places: Floats) -> Floats:
        """Returns the position, the depth in the box and f, at each (column, row) of the grid."""
        cells = np.minimum(places.astype(np.intp), self.size - 2)
        shares = places - cells
        first, right, up = cells[:, 1] * self.size + cells[:, 0], shares[:, :1], shares[:, 1:]
        a, b, c, d = self._table.take(first + self._corners, axis=0)
        low = a + right * (b - a)
        found: Floats = low + up * (c + right * (d - c) - low)
        return found


def _slopes(values: Floats) -> tuple[Floats, Floats]:
    """Returns the change over two cells along the last axis, and along the axis before it."""
    across, up = np.empty(values.shape), np.empty(values.shape)
    for slope, field in ((across, values), (up.swapaxes(-1, -2), values.swapaxes(-1, -2))):
        np.subtract(field[..., 2:], field[..., :-2], out=slope[..., 1:-1])
        slope[..., 0], slope[..., -1] = slope[..., 1], slope[..., -2]
    return across, up


def _in_cells(field: Floats) -> Floats:
    """Estimates the signed distance from each node to the field's zero, in cells.

    The contours of the minimum of several fields are only correct if the fields have one scale.
    """
    across, up = _slopes(field)
    # The field's own term bounds the result smoothly, also where it has no slope at all.
    distance: Floats = field / np.sqrt((across**2 + up**2) / 4 + (field / DEPTH) ** 2 + 1e-300)
    return distance
