"""Computes squared distances that lose few digits, and are exactly 0 between equal points."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kernelstudio.learning.arrays import Floats

# Below this share of ‖x‖², the product form ‖x‖² − 2x·z + ‖z‖² would lose more than four bits.
CANCELLATION = 1 / 16
# Up to this many differences of coordinates are quicker than setting up a matrix product.
FEW_DIFFERENCES = 1 << 13


def squared_distances(x: Floats, z: Floats) -> Floats:
    """Returns the matrix of ‖xᵢ − zⱼ‖²."""
    if x.shape[1] <= 2:
        squares: Floats = x[:, :1] - z[:, 0]
        squares *= squares
        if x.shape[1] == 2:
            up = x[:, 1:] - z[:, 1]
            up *= up
            squares += up
        return squares
    if x.size * len(z) <= FEW_DIFFERENCES or len(x) <= 2:
        differences = x[:, None] - z
        return np.asarray(np.einsum("ijk,ijk->ij", differences, differences))
    return _ByProduct(z)(x)


def squared_distances_to(z: Floats) -> Callable[[Floats], Floats]:
    """Returns `squared_distances` as a function of x alone, so that z is prepared only once."""
    return _ByProduct(z) if z.shape[1] > 2 and len(z) else partial(squared_distances, z=z)


class _ByProduct:
    """Computes squared distances to z with one matrix product on centred points.

    That loses digits for pairs that are near each other, so those are computed again from
    differences.
    """

    def __init__(self, z: Floats) -> None:
        self._z = z = np.ascontiguousarray(z)
        self._centre = np.full(len(z), 1 / len(z)).dot(z)
        # A wide table is quicker to copy if its layout stays the same.
        self._columns = np.empty((z.shape[1] + 2, len(z)), order="F" if z.shape[1] > 8 else "C")
        centred = np.subtract(z.T, self._centre[:, None], out=self._columns[:-2])
        self._columns[-2], self._columns[-1] = 1, np.einsum("ij,ij->j", centred, centred)

    def __call__(self, x: Floats) -> Floats:
        rows, centred = np.empty((len(x), len(self._columns))), x - self._centre
        lengths = np.einsum("ij,ij->i", centred, centred)
        rows[:, :-2], rows[:, -2], rows[:, -1] = -2 * centred, lengths, 1
        # `dot` would hold up every thread while it fills a large result with zeros.
        squares: Floats = rows @ self._columns
        near = (squares <= CANCELLATION * lengths[:, None]).ravel().nonzero()[0]
        step = 1 + 4 * FEW_DIFFERENCES // x.shape[1]
        for start in range(0, len(near), step):
            places = near[start : start + step]
            first = places // len(self._z)
            differences = x.take(first, 0) - self._z.take(places - first * len(self._z), 0)
            squares.put(places, np.einsum("ij,ij->i", differences, differences))
        return squares
