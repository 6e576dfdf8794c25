"""Clips lines and planes to the box. A broken line has a row of NaN between its parts."""

import itertools
from functools import lru_cache

import numpy as np

from kernelstudio.figures.lifted.embedding import Plane
from kernelstudio.learning.arrays import Floats

CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_STARTS, _ENDS = np.array([(k, k | bit) for k in range(8) for bit in (1, 2, 4) if not k & bit]).T


def joined(parts: Floats) -> Floats:
    """Joins an array of shape (parts, vertices, coordinates) into one broken line."""
    count, length, width = parts.shape
    line = np.full((count, length + 1, width), np.nan)
    line[:, :length] = parts
    return line.reshape(-1, width)


def kept(line: Floats, field: Floats) -> Floats:
    """Returns the parts of `line` where `field`, interpolated between the vertices, is positive."""
    inside = field > 0
    if not (field <= 0).any():
        return line
    crossed = np.flatnonzero((inside[:-1] != inside[1:]) & ~np.isnan(field[:-1] + field[1:]))
    share = field[crossed] / (field[crossed] - field[crossed + 1])
    # Each vertex is followed by a place for the crossing, if there is one.
    places = np.full((2 * len(line), line.shape[1]), np.nan)
    np.copyto(places[::2], line, where=inside[:, None])
    places[2 * crossed + 1] = line[crossed] + share[:, None] * (line[crossed + 1] - line[crossed])
    used = np.zeros(len(places), dtype=bool)
    used[::2] = inside
    used[2::2] |= inside[:-1]  # the first vertex outside stays, as the break
    used[2 * crossed + 1] = True
    parts: Floats = places[used]
    return parts


def section(plane: Plane, level: float, is_planar: bool) -> Floats:
    """Returns the closed polygon where f = `level` meets the box.

    In a planar box it is a segment. It is empty if they do not meet.
    """
    return _section(tuple((plane(CORNERS) - level).tolist()), is_planar)


@lru_cache(maxsize=8)  # the plane of a decision surface stays still during a drag
def _section(at_corners: tuple[float, ...], is_planar: bool) -> Floats:
    values = np.array(at_corners)
    crossed = (values[_STARTS] > 0) != (values[_ENDS] > 0)
    starts, ends = _STARTS[crossed], _ENDS[crossed]
    if not len(starts):
        return np.empty((0, 3))
    share = values[starts] / (values[starts] - values[ends])
    corners = CORNERS[starts] + share[:, None] * (CORNERS[ends] - CORNERS[starts])
    if is_planar:
        ends_in_front: Floats = corners[corners[:, 1] < 0]
        return ends_in_front
    steepest = int(np.abs(values @ CORNERS).argmax())  # the product is 8 times the normal
    order = around(corners[:, [steepest - 1, steepest - 2]])
    polygon: Floats = corners[[*order, order[0]]]
    return polygon


def around(corners: Floats) -> list[int]:
    """Returns the indices that put the corners of a 2-D convex polygon in order around it."""
    offsets = corners - corners.sum(axis=0) / len(corners)
    order: list[int] = np.arctan2(offsets[:, 1], offsets[:, 0]).argsort().tolist()
    return order
