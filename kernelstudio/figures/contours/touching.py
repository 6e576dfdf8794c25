"""Finds the curves along which f only touches a level, as (x1 − x2)² touches 0.

Ordinary contouring misses these curves.
"""

from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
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
    if sum(map(len, found)) < SHORTEST:
        return []
    nodes, once = np.unique(np.concatenate(found), return_index=True)
    places = np.column_stack(np.divmod(nodes, heights.shape[1])[::-1]).astype(float)
    ways = np.where(once[:, None] < len(found[0]), (0, 1), (1, 0))
    for done in range(ROUNDS):
        probes = places[:, None] + ways[:, None] * _SAMPLES[:, None] / 4**done
        lows = np.abs(height_at(probes.reshape(-1, 2))).reshape(len(places), -1)
        lows[np.isnan(lows)] = np.inf
        places = probes[np.arange(len(places)), lows.argmin(axis=1)]
    return _chains(places[lows.min(axis=1) <= TOLERANCE + noise])


def _dips(heights: Floats, axis: int, noise: float) -> Indices:
    """Returns the nodes that are lowest of three along `axis`, and may be within a cell of 0.

    They are numbered row after row.
    """
    flat, columns = heights.ravel(), heights.shape[1]
    step = 1 if axis else columns
    falls = flat[step:] < flat[:-step]
    nodes = (falls[:-step] > falls[step:]).nonzero()[0] + step
    here, rims = flat[nodes], np.maximum(flat[nodes - step], flat[nodes + step])
    nodes = nodes[(here >= -noise) & (2 * here <= rims) & (rims > TOLERANCE + noise)]
    if axis:  # the end of one row is no neighbour of the start of the next
        nodes = nodes[(nodes + 1) % columns > 1]
    return nodes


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
