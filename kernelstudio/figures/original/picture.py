"""Works out the arrays of the original-space view, on the solver thread."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from kernelstudio.figures.contours.decision_grid import (
    NOTHING,
    DecisionGrid,
    Detail,
    Outline,
    noise_in,
)
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.models.fit import Case
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.study import Limits

# With more points than this inside the margin, their slack lines would only be a thicket.
SLACK_DRAWN_UP_TO = 60
# How far a point may seem to lie across the boundary, in typographic points: about a pixel.
LEEWAY = 0.75
# How far a line must reach from its point to show beyond the ring, in marker sizes.
RING_REACH = 1.3
# How far y·f may sink on the way to the margin. Interpolating between nodes alone causes some.
SLACK_DIP = 0.01

_SHARES = np.linspace(0, 1, 32)[:, None]
_ANGLES = np.pi / 4 * np.array([0, 4, 2, 6, 1, 5, 3, 7])
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Slack(NamedTuple):
    points: Indices
    feet: Floats  # for each, the nearest place on its own class's margin
    visible: Floats  # places all along those lines that reach beyond their rings


class Overlap(NamedTuple):
    """Why no line separates the classes."""

    hulls: dict[int, Floats]
    common: Floats  # a point in both


@dataclass(frozen=True, eq=False)
class OriginalPicture:
    regions: dict[int, Outline] = field(default_factory=dict)  # by label
    boundary: Outline = NOTHING
    margins: dict[int, Outline] = field(default_factory=dict)
    slack: Slack | None = None
    overlap: Overlap | None = None
    is_too_fine: bool = False  # some point does not show inside its own region
    has_plateau: bool = False  # f is 0, to within rounding, over some area
    has_gaps: bool = False  # f has no value over some area
    terrain: DecisionGrid | None = None
    tinted: dict[int, Floats] = field(default_factory=dict)  # some places in each region
    ring_radius: float = 0.0  # in the plane


def picture_of(
    solution: Solution | None,
    window: Limits,
    unit: float,
    marker_size: float,
    detail: Detail,
    progress: Progress,
) -> OriginalPicture:
    """`unit` is the length in the plane that one typographic point covers."""
    if solution is None:
        return OriginalPicture()
    overlap, classifier = _overlap(solution, progress), solution.classifier
    if classifier is None:
        return OriginalPicture(overlap=overlap)
    size = (window.right - window.left) / unit, (window.top - window.bottom) / unit
    terrain = DecisionGrid.of(
        classifier.function, window, size, detail, noise_in(classifier), progress
    )
    regions = {label: terrain.region(label) for label in (1, -1)}
    tinted = {label: terrain.nodes_in(label) for label in (1, -1)}
    if classifier.is_flat:
        return OriginalPicture(regions, overlap=overlap, tinted=tinted)
    margins = {label: terrain.margin(label) for label in (1, -1) if classifier.is_sparse}
    points, ring_radius = solution.dataset.points, RING_REACH * marker_size * unit
    return OriginalPicture(
        regions,
        terrain.curve(0),
        margins,
        slack_of(solution, margins, terrain, ring_radius, np.arange(len(points))),
        overlap,
        _hides_a_region(terrain, points, classifier.decision, unit, marker_size),
        terrain.plateau(0) is not None,
        terrain.has_gaps,
        terrain,
        tinted,
        ring_radius,
    )


def convex_hull(points: Floats, progress: Progress) -> Floats:
    """The corners in order, by quickhull. SciPy's is slow to import and refuses a straight row."""
    order = np.lexsort(points.T[::-1])
    first, last = points[order[0]], points[order[-1]]
    corners, edges = [], [(last, first, points), (first, last, points)]
    while edges:
        progress(None)
        start, end, candidates = edges.pop()
        (across, up), offsets = end - start, candidates - start
        heights = across * offsets[:, 1] - up * offsets[:, 0]
        if heights.max() > 0:
            apex, beyond = candidates[heights.argmax()], candidates[heights > 0]
            edges += [(apex, end, beyond), (start, apex, beyond)]
        else:
            corners.append(start)
    return np.array(corners)


def _overlap(solution: Solution, progress: Progress) -> Overlap | None:
    if solution.witness is None or not isinstance(solution.kernel, Linear):
        return None
    points, labels = solution.dataset.points, solution.dataset.labels
    hulls = {label: convex_hull(points[labels == label], progress) for label in (1, -1)}
    return Overlap(hulls, np.average(points, axis=0, weights=solution.witness))


def slack_of(
    solution: Solution,
    margins: dict[int, Outline],
    terrain: DecisionGrid | None,
    ring_radius: float,
    among: Indices,
) -> Slack | None:
    """None if no point `among` those given has a line, or too many have slack."""
    if (classifier := solution.classifier) is None or terrain is None:  # no margin to reach
        return None
    inside = among[classifier.cases[among] == Case.INSIDE]
    if not 0 < len(inside) <= SLACK_DRAWN_UP_TO:
        return None
    points, labels = solution.dataset.points[inside], classifier.labels[inside]
    feet, is_true = points.copy(), np.ones(len(points), dtype=np.bool_)
    w = classifier.w if isinstance(solution.kernel, Linear) else None
    if w is not None:
        feet += (labels * classifier.slack[inside] / classifier.norm_squared)[:, None] * w
    for label, margin in margins.items() if w is None else ():
        if len(margin.vertices) and label in labels:
            feet[labels == label] = _nearest_on(margin, points[labels == label])
    steps = feet - points
    lengths = np.hypot(*steps.T)
    if not lengths.any():
        return None
    along = points[:, None] + _SHARES * steps[:, None]
    if w is None:
        heights = labels[:, None] * terrain.at(along.reshape(-1, 2)).reshape(len(feet), -1)
        is_true = (lengths > 0) & Box(*terrain.window).holds(points) & _climbs(heights)
    visible = along[is_true & (lengths > ring_radius)].reshape(-1, 2)
    return Slack(inside[is_true], feet[is_true], visible) if is_true.any() else None


def _climbs(heights: Floats) -> Mask:
    """Whether y·f rises all along each row, so that the line spans the slack and nothing else.

    A curved margin's nearest place may lie beyond a dip, or across the other class's region.
    """
    highest = np.maximum.accumulate(heights, axis=1)
    rises = (heights >= highest - SLACK_DIP) & ((heights > 0) | (highest <= 0))
    return np.asarray(rises.all(axis=1))


def _nearest_on(curve: Outline, points: Floats) -> Floats:
    """The nearest place on `curve`, or the point itself if that may lie beyond a cut end."""
    vertices = curve.vertices @ np.array([1, 1j])
    targets = (points @ np.array([1, 1j]))[:, None]
    # |v − t|², less what is the same for every v, is one matrix product.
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


def _hides_a_region(
    terrain: DecisionGrid, points: Floats, decision: Floats, unit: float, marker_size: float
) -> bool:
    """Whether a point is drawn outside the region that f gives it, or its marker covers it all."""
    (left, right, bottom, top), (x1, x2) = terrain.window, points.T
    counts = (x1 > left) & (x1 < right) & (x2 > bottom) & (x2 < top)
    counts &= np.abs(decision) > terrain.noise
    points, signs = points.compress(counts, axis=0), np.sign(decision[counts])

    def never_at(offsets: Floats) -> bool:
        wrong = ~(signs * terrain.at(points + offsets[0]) > terrain.noise)
        if not wrong.any():
            return False
        probes = points[wrong] + offsets[1:, None]
        drawn = terrain.at(probes.reshape(-1, 2)).reshape(len(probes), -1)
        return not (signs[wrong] * drawn > terrain.noise).any(axis=0).all()

    around = (marker_size / 2 + LEEWAY) * unit * _COMPASS
    return never_at(np.vstack([(0, 0), LEEWAY * unit * _COMPASS])) or never_at(around)
