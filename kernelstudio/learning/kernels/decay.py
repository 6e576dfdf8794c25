"""Computes κ(x, z) = exp(−γ‖x − z‖ᵖ), the Gaussian kernel for p = 2 and the Laplacian for p = 1.

A solve spends most of its time on rows of this kernel, so they have a compiled loop. It sums the
squared differences of the coordinates, so that nothing cancels however far off the points are.

On most processors a library's exp takes one number at a time. The loop has its own, in plain
arithmetic that the compiler does for several numbers at once. It writes the value as 2ⁿ·2ʳ, with
n a whole number and |r| ≤ ½. Then 2ʳ is Padé's ratio of degree 6, which is exact to rounding.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.compiled.loop import Loop
from kernelstudio.learning.kernels.distances import squared_distances_to

# exp of less than this counts as 0. It is 1e-150, so a product of two values never underflows,
# which processors handle many times more slowly.
LEAST_EXPONENT = -345.0
LEAST_POWER = LEAST_EXPONENT / math.log(2)
# A matrix product finds the distances sooner than the loop does, if there are at least this many
# features and rows, and this many multiplications in all.
PRODUCT_SIDE, PRODUCT_WORK = 16, 1_000_000
# The loop takes this many points at a time, and NumPy this many values, to stay in the cache.
TILE, AT_ONCE = 512, 1 << 13
# Adding this rounds a number to a whole one, which is left in the last bits of the sum.
ROUNDER = 1.5 * 2**52
# The coefficients of r, r² and so on in Padé's ratio.
C1, C2, C3, C4, C5, C6 = (
    math.comb(6, power) / math.perm(12, power) * math.log(2) ** power for power in range(1, 7)
)


def decayed(distances: Floats, gamma: float) -> Floats:
    """Returns exp(−γ·distances), written over the distances."""
    distances *= -gamma
    if not distances.size or distances.item(distances.argmin()) > LEAST_EXPONENT:
        return np.exp(distances, out=distances)
    near = distances > LEAST_EXPONENT
    np.exp(np.maximum(distances, LEAST_EXPONENT, out=distances), out=distances)
    distances *= near
    return distances


class DecayRows(NamedTuple):
    """What a compiled loop needs to compute the kernel's rows against some points."""

    columns: Floats  # the points, with a row for each feature
    dimension: int
    size: int  # the number of points
    power: int  # p
    factor: float  # κ is 2 to the power factor·‖x − z‖ᵖ

    @classmethod
    def of(cls, points: Floats, power: int, gamma: float) -> Self | None:
        """Prepares these points for the loop. Returns None if they do not suit it."""
        size, dimension = points.shape
        if size < 2 or not dimension:
            return None
        columns = np.array(points.T, dtype=np.float64, order="C")
        return cls(columns, dimension, size, power, -gamma / math.log(2))

    def at(self, x: Floats) -> Floats:
        rows = np.empty((len(x), self.size))
        if len(x):
            _ROWS(np.array(x.T, dtype=np.float64, order="C"), len(x), rows, *self)
        return rows


def decay_against(z: Floats, power: int, gamma: float) -> Callable[[Floats], Floats]:
    """Returns a function that gives the matrix of κ between its points and z."""
    if z.shape[1] < PRODUCT_SIDE and (rows := DecayRows.of(z, power, gamma)):
        return rows.at
    by_loop = cache(lambda: DecayRows.of(z, power, gamma))
    by_product = cache(lambda: squared_distances_to(z))

    def at(x: Floats) -> Floats:
        if (len(x) < PRODUCT_SIDE or x.size * len(z) < PRODUCT_WORK) and (rows := by_loop()):
            return rows.at(x)
        values = np.ascontiguousarray(by_product()(x))
        if values.size:
            _DECAY(values, 0, values.size, power, -gamma / math.log(2))
        return values

    return at


DECAY_ARGUMENTS = (np.float64, int, int, int, float)


def _two_to_the(power: Any) -> tuple[Any, Any]:
    """Splits 2 to this power into 2ⁿ·2ʳ, and returns 2ʳ and a number whose last bits are n.

    The power may be a number or an array.
    """
    rounded = power + ROUNDER
    r = power - (rounded - ROUNDER)
    square = r * r
    even = ((square * C6 + C4) * square + C2) * square + 1
    odd = ((square * C5 + C3) * square + C1) * r
    return (even + odd) / (even - odd), rounded


def _decay_one_at_a_time(values: Floats, start: int, stop: int, power: int, factor: float) -> int:
    """Turns the squared distances from `start` to `stop` into values of κ."""
    if power == 1:
        for k in range(start, stop):
            values[k] = values[k] ** 0.5
    for k in range(start, stop):
        exponent = values[k] * factor
        fraction, rounded = _two_to_the(exponent)
        whole = np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64)
        values[k] = 0.0 if exponent < LEAST_POWER else fraction * whole
    return 0


@np.errstate(all="ignore")  # only values that become 0 can overflow
def _decay_with_arrays(values: Floats, start: int, stop: int, power: int, factor: float) -> int:
    for first in range(start, stop, AT_ONCE):
        part = values.reshape(-1)[first : min(stop, first + AT_ONCE)]
        exponents = (np.sqrt(part) if power == 1 else part) * factor
        fractions, rounded = _two_to_the(exponents)
        wholes = ((rounded.view(np.int64) + 1023) << 52).view(np.float64)
        np.multiply(fractions, wholes, out=part)
        np.putmask(part, exponents < LEAST_POWER, 0.0)
    return 0


def fill_row(
    x: Floats,
    x_place: int,
    x_stride: int,
    rows: Floats,
    row_place: int,
    start: int,
    stop: int,
    columns: Floats,
    dimension: int,
    size: int,
    power: int,
    factor: float,
) -> None:
    """Writes κ between one point of x and the points from `start` to `stop`, in a compiled loop."""
    # Four features at a time save three of every four passes over the row.
    for feature in range(0, dimension - 3, 4):
        at, x_at = feature * size, x_place + feature * x_stride
        x0, x1 = x[x_at], x[x_at + x_stride]
        x2, x3 = x[x_at + 2 * x_stride], x[x_at + 3 * x_stride]
        for k in range(start, stop):
            a, b = columns[at + k] - x0, columns[at + size + k] - x1
            c, d = columns[at + 2 * size + k] - x2, columns[at + 3 * size + k] - x3
            earlier = rows[row_place + k] if feature else 0.0
            rows[row_place + k] = earlier + a * a + b * b + c * c + d * d
    for feature in range(dimension - dimension % 4, dimension):
        x0 = x[x_place + feature * x_stride]
        for k in range(start, stop):
            a = columns[feature * size + k] - x0
            rows[row_place + k] = (rows[row_place + k] if feature else 0.0) + a * a
    _decay_one_at_a_time(rows, row_place + start, row_place + stop, power, factor)


def _rows_one_at_a_time(
    x: Floats,
    count: int,
    rows: Floats,
    columns: Floats,
    dimension: int,
    size: int,
    power: int,
    factor: float,
) -> int:
    for start in range(0, size, TILE):
        stop = min(size, start + TILE)
        for i in range(count):
            fill_row(
                x, i, count, rows, i * size, start, stop, columns, dimension, size, power, factor
            )
    return 0


@np.errstate(over="ignore")  # a distance that overflows gives κ = 0
def rows_with_arrays(
    x: Floats,
    count: int,
    rows: Floats,
    columns: Floats,
    dimension: int,
    size: int,
    power: int,
    factor: float,
) -> int:
    """Writes the row of κ for each point of x, with NumPy. x has a row for each feature."""
    step = max(1, AT_ONCE // size)
    # A wide table is taken in tiles, which fit in the cache. Each has at least two points.
    tiles = min(size // 2, 1 + size * dimension // (32 * AT_ONCE))
    for start, tile in product(range(0, count, step), range(tiles)):
        part = slice(start, start + step)
        own = slice(tile * size // tiles, (tile + 1) * size // tiles)
        differences = np.subtract(columns[:, None, own], x[:, part, None], order="C")
        # Along the first axis, NumPy adds in the same order as the compiled loop.
        rows[part, own] = np.add.reduce(np.square(differences, out=differences))
    return _decay_with_arrays(rows, 0, count * size, power, factor)


_ROWS = Loop(
    "decay_rows",
    (np.float64, int, np.float64, *DECAY_ARGUMENTS),
    _rows_one_at_a_time,
    rows_with_arrays,
    calls=(fill_row, _decay_one_at_a_time, _two_to_the),
)
_DECAY = Loop(
    "decay",
    (np.float64, int, int, int, float),
    _decay_one_at_a_time,
    _decay_with_arrays,
    calls=(_two_to_the,),
)
LOOPS = (_ROWS, _DECAY)
