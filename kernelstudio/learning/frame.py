"""A QR factorisation that follows its matrix as columns come and go."""

import numpy as np

from kernelstudio.learning.arrays import Floats

# Columns handled in one call: few enough that treating a triangle as full costs little.
WINDOW = 32


class Frame:
    """columns = axes·upper, where the axes are orthonormal and `upper` is triangular."""

    def __init__(self, columns: Floats) -> None:
        axes, upper = np.linalg.qr(columns)
        self.axes: Floats = np.asarray(axes)
        self.upper: Floats = np.asarray(upper)

    def append(self, column: Floats) -> None:
        count = len(self.upper)
        upper = np.zeros((count + 1, count + 1))
        upper[:count, :count] = self.upper
        # Projecting twice leaves even a tiny remainder square to the axes.
        for _ in range(2):
            along = column.dot(self.axes)
            upper[:count, count] += along
            column = column - self.axes.dot(along)
        length = upper[count, count] = np.linalg.norm(column)
        self.axes, self.upper = np.column_stack((self.axes, column / (length or 1))), upper

    def remove(self, place: int) -> None:
        axes, upper = self.axes, np.delete(self.upper, place, axis=1)
        # Each later column now reaches one row below the diagonal, and is turned back up.
        for start in range(place, upper.shape[1], WINDOW):
            rows, stop = slice(start, start + WINDOW + 1), start + WINDOW
            turn, upper[rows, start:stop] = np.linalg.qr(upper[rows, start:stop], mode="complete")
            upper[rows, stop:] = turn.T @ upper[rows, stop:]
            axes[:, rows] = axes[:, rows] @ turn
        self.axes, self.upper = axes[:, :-1], upper[:-1]

    def solve(self, values: Floats) -> Floats:
        """upper⁻¹·values."""
        result = values.copy()
        for start in reversed(range(0, len(values), WINDOW)):
            rows, stop = slice(start, start + WINDOW), start + WINDOW
            known = self.upper[rows, stop:].dot(result[stop:])
            result[rows] = np.linalg.solve(self.upper[rows, rows], result[rows] - known)
        return result
