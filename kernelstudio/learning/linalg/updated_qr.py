"""A QR factorisation that is updated as columns are added and removed."""

import numpy as np

from kernelstudio.learning.arrays import Floats

# Columns handled in one call: few enough that treating a triangle as full costs little.
WINDOW = 32


class UpdatedQR:
    """The factorisation columns = QR, where Q has orthonormal columns and R is upper triangular."""

    def __init__(self, columns: Floats) -> None:
        q, r = np.linalg.qr(columns)
        self.q: Floats = np.asarray(q)
        self.r: Floats = np.asarray(r)

    def append(self, column: Floats) -> None:
        count = len(self.r)
        r = np.zeros((count + 1, count + 1))
        r[:count, :count] = self.r
        # Projecting twice leaves even a tiny remainder orthogonal to Q.
        for _ in range(2):
            along = column.dot(self.q)
            r[:count, count] += along
            column = column - self.q.dot(along)
        length = r[count, count] = np.linalg.norm(column)
        self.q, self.r = np.column_stack((self.q, column / (length or 1))), r

    def remove(self, place: int) -> None:
        q, r = self.q, np.delete(self.r, place, axis=1)
        # Each later column now reaches one row below the diagonal, and is turned back up.
        for start in range(place, r.shape[1], WINDOW):
            rows, stop = slice(start, start + WINDOW + 1), start + WINDOW
            turn, r[rows, start:stop] = np.linalg.qr(r[rows, start:stop], mode="complete")
            r[rows, stop:] = turn.T @ r[rows, stop:]
            q[:, rows] = q[:, rows] @ turn
        self.q, self.r = q[:, :-1], r[:-1]

    def solve(self, values: Floats) -> Floats:
        """Returns R⁻¹·values."""
        result = values.copy()
        for start in reversed(range(0, len(values), WINDOW)):
            rows, stop = slice(start, start + WINDOW), start + WINDOW
            known = self.r[rows, stop:].dot(result[stop:])
            result[rows] = np.linalg.solve(self.r[rows, rows], result[rows] - known)
        return result
