"""Finds the curves along which f only touches a level, as (x1 − x2)² touches 0.

Ordinary contouring misses these curves.
"""

from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.qp.problem import TOLERANCE

# Fewer nodes than this mark only the spots where an ordinary contour turns.
SHORTEST = 8
# Each round of the search for a valley's floor narrows it four times, to 1e-5 of a cell in all.
ROUNDS = 8
_SAMPLES = np.linspace(-1, 1, 9)
# Neighbours along a valley are no more than this many cells apart.
_REACH = 2.0


def touching_curves(
    heights: Floats, height_at: Callable[[Floats], Floats], noise: float
) -> list[Floats]:
    """Returns the curves on which a grid of `heights` touches 0, as (column, row) places."""
    found = [_dips(heights, axis, noise) for axis in (0, 1)]
    places, ways = np.vstack(found), np.repeat([[0, 1], [1, 0]], list(map(len, found)), axis=0)
    if len(places) < SHORTEST:
        return []
    _, once = np.unique(places @ np.array([1, heights.shape[1]]), return_index=True)
    places, ways = places[once], ways[once]
    for done in range(ROUNDS):
        probes = places[:, None] + ways[:, None] * _SAMPLES[:, None] / 4**done
        lows = np.abs(height_at(probes.reshape(-1, 2))).reshape(len(places), -1)
        lows[np.isnan(lows)] = np.inf
        places = probes[np.arange(len(places)), lows.argmin(axis=1)]
    return _chains(places[lows.min(axis=1) <= TOLERANCE + noise])


def _dips(heights: Floats, axis: int, noise: float) -> Floats:
    """Returns the nodes that are lowest of three along `axis`, and may be within a cell of 0."""
    along = heights.T if axis else heights
    before, here, after = along[:-2], along[1:-1], along[2:]
    lowest = (here < before) & (here <= after) & (here >= -noise)
    first, second = np.divmod(np.flatnonzero(lowest), along.shape[1])
    rims = np.maximum(before[first, second], after[first, second])
    deep = (2 * here[first, second] <= rims) & (rims > TOLERANCE + noise)
    nodes = np.column_stack([first + 1.0, second])[deep]
    return nodes if axis else nodes[:, ::-1]


def _chains(places: Floats) -> list[Floats]:
    """Joins each place to its nearest neighbour, for as long as there is one in reach."""
    free, chains = places @ np.array([1, 1j]), []
    while len(left := np.flatnonzero(np.isfinite(free))):
        chain = [left[0]]
        while True:
            end, free[chain[-1]] = free[chain[-1]], np.inf
            distances = np.abs(free - end)
            if distances[nearest := distances.argmin()] > _REACH:
                break
            chain.append(nearest)
        if len(chain) > 2:
            chains.append(places[chain])
    return chains
