"""The curve that a number line becomes when it is lifted, in the box's coordinates."""

import numpy as np

from kernelstudio.figures.lifted.clipping import kept
from kernelstudio.figures.lifted.sheet import FAR, Sheet
from kernelstudio.learning.arrays import Floats


class Curve:
    """A lifted number line. It takes the same arguments as a `Sheet`, with one row of nodes."""

    def __init__(
        self, nodes: Floats, levels: Floats | None, noise: float = 0.0, sunk: float = 0.0
    ) -> None:
        positions = nodes.reshape(3, -1)
        x, y, z = np.where(np.isfinite(positions).all(axis=0), positions.clip(-FAR, FAR), np.nan)
        inside = np.min([1 - np.abs(x), 1 - np.abs(y), 1 - z, 1 + sunk + z], axis=0) + 1e-9
        values = np.zeros(len(x)) if levels is None else levels.ravel()
        values = np.where(np.abs(values) <= noise, 0.0, values)
        # For each node: its position, its depth in the box, and f.
        self._table = np.column_stack([x, y, np.maximum(z, -1) if sunk else z, inside, values])

    def part(self, side: int) -> Floats:
        """Returns the broken line in the box on which f has the sign `side`, or all of it for 0."""
        line = kept(self._table, self._table[:, 3])
        return (kept(line, side * line[:, 4]) if side else line)[:, :3].clip(-1, 1)

    def contour(self, level: float) -> Floats:
        """Returns the points in the box at which f crosses `level`."""
        crossings = self.at(self.places_on(level))
        return crossings[crossings[:, 3] > 0, :3]

    def places_on(self, level: float) -> Floats:
        """Returns the (column, row) places of the grid at which f crosses `level`.

        A stretch where f is only rounding error has no crossing.
        """
        offsets = self._table[:, 4] - level
        clear = np.flatnonzero(offsets)
        before, after = clear[:-1], clear[1:]
        crosses = (np.sign(offsets[before]) == -np.sign(offsets[after])) & (after - before <= 2)
        before, after = before[crosses], after[crosses]
        columns = before + (after - before) * offsets[before] / (offsets[before] - offsets[after])
        return np.column_stack([columns, np.zeros(len(columns))])

    def at(self, places: Floats) -> Floats:
        """Returns the position, the depth in the box and f, at each (column, row) of the grid."""
        cells = np.minimum(places[:, 0].astype(np.intp), len(self._table) - 2)
        left, right = self._table[cells], self._table[cells + 1]
        found: Floats = left + (places[:, :1] - cells[:, None]) * (right - left)
        return found


def through(
    nodes: Floats, levels: Floats | None, noise: float = 0.0, sunk: float = 0.0
) -> Sheet | Curve:
    """Returns a `Curve` through one row of nodes, or a `Sheet` through a grid of them."""
    return (Curve if nodes.shape[1] == 1 else Sheet)(nodes, levels, noise, sunk)
