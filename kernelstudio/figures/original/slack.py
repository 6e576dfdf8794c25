"""The lines from the points inside the margin to their own class's margin."""

import numpy as np
from matplotlib.path import Path

from kernelstudio.figures.contours.decision_grid import Outline
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.original.picture import OriginalPicture, Stems
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.models.plot import Case

# With more points than this inside the margin, their slack lines would be too many to read.
SLACK_DRAWN_UP_TO = 60
# How far y·f may fall on the way to the margin. Interpolation between nodes causes small falls.
SLACK_DIP = 0.01

_SHARES = np.linspace(0, 1, 32)[:, None]


def slack_of(picture: OriginalPicture, among: Indices | None = None) -> Stems | None:
    """Returns the slack lines of all points, or of those `among` the given rows.

    Returns None if no point has a line, or too many have slack. Each line is the shortest in the
    model's units. On a slice of more features the points are off the plane, so they have no lines.
    """
    machine, grid, sampler = picture.machine, picture.grid, picture.sampler
    if not (machine and grid and sampler and (classifier := machine.solution.classifier)):
        return None
    if sampler.is_sketch:
        return None
    plane, inside = sampler.study.slice, np.flatnonzero(classifier.cases == Case.INSIDE)
    if among is not None:
        inside = inside[np.isin(machine.rows[inside], among)]
    if not 0 < len(inside) <= SLACK_DRAWN_UP_TO or not plane.shows_inputs or plane.is_line:
        return None
    rows, labels = machine.rows[inside], classifier.labels[inside]
    points, scale = sampler.study.places[rows], plane.units
    feet, is_true = points.copy(), np.ones(len(points), dtype=np.bool_)
    w = classifier.w if classifier.kernel.is_linear else None
    if w is not None:
        feet += (labels * classifier.slack[inside] / classifier.norm_squared)[:, None] * w * scale
    for label in (1, -1) if w is None else ():
        drawn = picture.margins.get(machine.pair[int(label > 0)])
        (vertices, codes), own = drawn or grid.margin(label), labels == label
        if len(vertices) and own.any():
            scaled = points[own] / scale
            feet[own] += (_nearest_on(Outline(vertices / scale, codes), scaled) - scaled) * scale
    steps = feet - points
    if not steps.any():
        return None
    along = points[:, None] + _SHARES * steps[:, None]
    if w is None:
        heights = labels[:, None] * grid.at(along.reshape(-1, 2)).reshape(len(feet), -1)
        is_true = steps.any(axis=1) & Box(*grid.window).holds(points) & _climbs(heights)
    visible = along[is_true & sampler.is_beyond_ring(steps)].reshape(-1, 2)
    return Stems(rows[is_true], feet[is_true], visible) if is_true.any() else None


def _climbs(heights: Floats) -> Mask:
    """Whether y·f rises all along each row, so that the line spans the slack and nothing else.

    A curved margin's nearest place may lie beyond a dip, or across the other class's region.
    """
    highest = np.maximum.accumulate(heights, axis=1)
    rises = (heights >= highest - SLACK_DIP) & ((heights > 0) | (highest <= 0))
    return np.asarray(rises.all(axis=1))


def _nearest_on(curve: Outline, points: Floats) -> Floats:
    """Returns the nearest place on `curve` to each point.

    If the nearest place may lie beyond an end where the curve was cut off, it returns the point
    itself.
    """
    vertices = curve.vertices @ np.array([1, 1j])
    targets = (points @ np.array([1, 1j]))[:, None]
    # |v − t|², without the term that is the same for every v, is one matrix product.
    offsets = curve.vertices - points[0]
    squares = np.einsum("ij,ij->i", offsets, offsets) - 2 * (points - points[0]) @ offsets.T
    nearest = squares.argmin(axis=1)
    begins = np.append(curve.codes == Path.MOVETO, True)
    before = np.where(begins[nearest], nearest, nearest - 1)
    after = np.where(begins[nearest + 1], nearest, nearest + 1)
    start = vertices[nearest, None]
    edges = vertices[np.column_stack([before, after])] - start
    shares = np.divide(targets - start, edges, out=np.zeros_like(edges), where=edges != 0).real
    feet = start + np.clip(shares, 0, 1) * edges
    foot = feet[np.arange(len(feet)), np.abs(feet - targets).argmin(axis=1)]
    closed = vertices[curve.codes == Path.CLOSEPOLY]
    is_cut = ((before == nearest) | (after == nearest)) & (start != closed).all(axis=1)
    return np.where(is_cut[:, None], points, np.column_stack([foot.real, foot.imag]))
