"""Traces the regions of several classes, from the votes or scores of the binary classifiers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np
from matplotlib.path import Path

from kernelstudio.figures.contours.decision_grid import NOTHING, DecisionGrid, Outline, tracer
from kernelstudio.learning.arrays import Floats, Indices, Mask

# How often the side of a cell is halved in search of a border: to within 1/64 of its length.
HALVINGS = 5

Scores = Callable[[Floats], Floats]


class Winners(NamedTuple):
    regions: dict[int | None, Outline]  # by class
    borders: Outline
    ties: Outline  # where the best score is shared, and the first of those classes wins


def winners(grids: Sequence[DecisionGrid], scores: Scores) -> Winners:
    """Returns each class's region, the borders between the regions, and the area of ties.

    `grids` hold each binary classifier's f on the same nodes. `scores` is `TrainedModel.scores`.
    """
    values, (corner, cell) = np.stack([grid.values for grid in grids]), grids[0].lattice
    best, is_tied = _outcome(values, scores)
    classes = np.flatnonzero(np.bincount(best.ravel() + 1)[1:]).tolist()
    areas = {index: best == index for index in classes} | ({-1: is_tied} if is_tied.any() else {})
    if not areas:
        return Winners({}, NOTHING, NOTHING)
    traced = [_traced(area) for area in areas.values()]
    lengths = [len(each.vertices) for each in traced]
    vertices, codes = (np.concatenate(parts) for parts in zip(*traced, strict=True))
    owners = np.repeat(list(areas), lengths)
    # Votes jump from node to node, so each vertex lies halfway along a cell's side. The
    # machines' f do not jump, and say where along that side the winner changes.
    low, high = np.floor(vertices).astype(np.intp), np.ceil(vertices).astype(np.intp)
    start, end = (values[:, nodes[:, 1], nodes[:, 0]] for nodes in (low, high))

    def is_inside(decision: Floats) -> Mask:
        winner, ties = _outcome(decision, scores)
        return np.where(owners < 0, ties, winner == owners)

    shares, at_start = np.full(len(vertices), 0.5), is_inside(start)
    for done in range(HALVINGS):
        is_short = is_inside(start + shares * (end - start)) == at_start
        shares += np.where(is_short, 0.25, -0.25) / 2**done
    places = corner + (low + shares[:, None] * (high - low)) * cell
    ends = np.cumsum(lengths)[:-1]
    pieces = map(Outline, np.split(places, ends), np.split(codes, ends))
    outlines: dict[int | None, Outline] = dict(zip(areas, pieces, strict=True))

    on_frame = ((vertices == 0) | (vertices == np.array(best.shape[::-1]) - 1)).any(axis=1)
    lifts_pen = (codes == Path.MOVETO) | (on_frame & np.roll(on_frame, 1))
    strokes = np.where(lifts_pen, Path.MOVETO, Path.LINETO).astype(np.uint8)
    drawn = (owners >= 0) & ~(lifts_pen & np.roll(lifts_pen, -1))
    ties = outlines.pop(-1, NOTHING)
    return Winners(outlines, Outline(places[drawn], strokes[drawn]), ties)


def _outcome(decision: Floats, scores: Scores) -> tuple[Indices, Mask]:
    """Returns the winning class, or −1 where some f has no value, and whether there is a tie."""
    each, is_known = scores(decision), ~np.isnan(decision.sum(axis=0))
    is_best = each == each.max(axis=0)
    return np.where(is_known, is_best.argmax(axis=0), -1), is_known & (is_best.sum(axis=0) > 1)


def _traced(area: Mask) -> Outline:
    """Returns the outline of `area` in columns and rows. Only the nodes near it are read."""
    rows, columns = (np.flatnonzero(area.any(axis=axis)) for axis in (1, 0))
    bottom, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    part = area[bottom : rows[-1] + 2, left : columns[-1] + 2].astype(np.float64)
    (vertices,), (codes,) = cast("tuple[list[Floats], ...]", tracer(part).filled(0.5, np.inf))
    # The tracer's interpolation rounds, and a vertex must name its two nodes exactly.
    return Outline(np.round(2 * vertices) / 2 + (left, bottom), np.asarray(codes, dtype=np.uint8))
