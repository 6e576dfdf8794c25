"""Everything in the lifted picture that does not depend on the camera."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from kernelstudio.figures.contours.decision_grid import noise_in
from kernelstudio.figures.drawing.extents import Extents
from kernelstudio.figures.drawing.focused_points import FocusedPoints
from kernelstudio.figures.lifted.clipping import joined, section
from kernelstudio.figures.lifted.compression import can_compress, compressed, has_tall_peaks
from kernelstudio.figures.lifted.cuboid import Cuboid, fit
from kernelstudio.figures.lifted.curve import Curve, through
from kernelstudio.figures.lifted.embedding import Embedding, GridMap, Plane
from kernelstudio.figures.lifted.hull import Hull
from kernelstudio.figures.lifted.sheet import FAR, NET, Sheet
from kernelstudio.figures.lifted.tasks import embed
from kernelstudio.figures.theme import NUMBERED_UP_TO
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.plot import Case
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits

# The number of cells in the surface's grid, along each input.
DRAFT_CELLS, SCREEN_CELLS, FINE_CELLS, PRINT_CELLS = 3 * NET, 5 * NET, 10 * NET, 15 * NET
# A number line has this many times more cells.
FINER_ON_A_LINE = 8
# The number of nodes between checks for cancelling: about 50 ms with 5,000 support vectors.
STRIP = 2000
# If a point is this far from the drawn surface, in the box's coordinates, the grid is too coarse.
ADRIFT = 0.06


def _nobody() -> Indices:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Marked:
    """The indices of the points that get a ring, a cross or a diamond."""

    on_margin: Indices = field(default_factory=_nobody)
    inside: Indices = field(default_factory=_nobody)
    mistakes: Indices = field(default_factory=_nobody)
    blamed: Indices = field(default_factory=_nobody)


@dataclass(frozen=True, eq=False)
class LiftedOverlap:
    """A point in both classes' convex hulls, which shows that no plane separates the classes."""

    point: Floats
    spokes: dict[int, Floats]  # lines from that point to the points that it is a mean of


@dataclass(frozen=True, eq=False)
class Geometry:
    """The shapes and points of the lifted picture, in the box's coordinates."""

    box: Cuboid
    names: tuple[str, str, str]
    points: Floats
    focus: FocusedPoints
    sheet: Sheet | Curve | None
    plane: Plane | None = None
    levels: Floats | None = None  # the plane's value at each point
    # The polygon of the plane has the key 0. Those of the margins or the tube have −1 and 1.
    sections: dict[int, Floats] = field(default_factory=dict)
    # Where those polygons meet the surface or the curve. For a regression, the fitted curve.
    curves: dict[int, Floats] = field(default_factory=dict)
    marked: Marked = field(default_factory=Marked)
    hulls: dict[int, Hull] = field(default_factory=dict)  # by label
    overlap: LiftedOverlap | None = None
    stems: Floats | None = None  # where each point's vertical meets the plane
    margin: float = 1.0  # the plane's value on the section 1
    origin: Floats | None = None
    has_number_line: bool = False  # on the floor, under the points that have risen from it
    floor_types: tuple[ColumnType, ColumnType] = (NUMBER, NUMBER)
    shows_sheet: bool = True
    shows_numbers: bool = True
    most_rings: int = 0  # see `Extents`
    tint: float = 1.0  # how strongly the surface shows the classes' colours
    # Only the animation sets these.
    trail: Floats | None = None  # lines from the boundary's old place to its new one
    plane_opacity: float = 1.0

    @property
    def is_cut_at_points(self) -> bool:
        return isinstance(self.sheet, Curve) and not self.focus.task.has_target


@dataclass(frozen=True, eq=False)
class LiftedPicture:
    geometry: Geometry
    embedding: Embedding
    inputs: Limits  # the range of inputs that the surface covers
    nodes: Floats
    noise: float  # the rounding error in f
    is_too_fine: bool
    axes_key: Hashable  # while it stays the same, a draft keeps the box


# A typed lift may overflow or be undefined away from the points. The surface has a hole there.
@np.errstate(all="ignore")
def picture_of(
    solved: SolvedStudy,
    last: LiftedPicture | None,
    height: float,
    for_print: bool,
    progress: Progress,
    extents: Extents,
) -> LiftedPicture:
    embedding = embed(solved, last.embedding.projection if last else None, progress)
    key = _axes_key(solved, embedding), height
    is_draft, is_rough = solved.is_draft and not for_print, solved.is_rough and not for_print
    held = last if is_draft and last and last.axes_key == key else None
    if held and not _mostly_within(held.geometry.box, _scaled(solved, embedding, held).points):
        held = None
    if not extents.are_shared:  # a compressed height would depend on each frame's own margin
        embedding = _scaled(solved, embedding, held)
    inputs = held.inputs if held else embedding.inputs.limits
    box = held.geometry.box if held else None
    noise = noise_in(solved.fit) if solved.fit else 0.0
    has_target = solved.study.settings.task.has_target
    grids = (
        [PRINT_CELLS] if for_print else [DRAFT_CELLS] if is_rough else [SCREEN_CELLS, FINE_CELLS]
    )
    for cells in grids:
        nodes, sheet, is_too_fine = np.empty((3, 0, 0)), None, False
        if embedding.on_grid:
            nodes = _sampled(embedding.on_grid, inputs, cells, embedding.inputs.is_line, progress)
        box = box or fit(embedding, nodes, inputs, height, extents, has_target=has_target)
        box = replace(box, knee=embedding.knee)
        points = box.inward(embedding.points).clip(-FAR, FAR)
        plane = embedding.plane and box.plane(embedding.plane)
        if not nodes.size:
            break
        nodes = (nodes - box.centre[:, None, None]) / box.half[:, None, None]
        if embedding.keeps_inputs:  # exactly, so that the rim lies on the walls
            nodes[:2] = flat_nodes(nodes, 0.0)[:2]
        if has_target and embedding.is_feature_space:
            nodes[2] = -1.0
        sheet = through(nodes, levels_of(plane, nodes) if plane else None, noise)
        if is_rough:
            is_too_fine = bool(last and last.is_too_fine)
        else:
            places = shares_of(inputs, embedding.inputs.places) * (nodes.shape[2] - 1)
            drift = np.abs(sheet.at(places)[:, :3] - points)
            if has_target:  # a point is drawn at its target, which is not on the surface
                drift[:, 2] = 0
            is_too_fine = bool((drift > ADRIFT).any())
        if not is_too_fine:
            break
    assert box is not None
    focus = FocusedPoints.of(solved, embedding.inputs.rows)
    types = embedding.inputs.place_types if embedding.keeps_inputs else (NUMBER, NUMBER)
    bare = Geometry(box, embedding.names, points, focus, sheet, plane, floor_types=types)
    geometry = _geometry(solved, embedding, bare, inputs, nodes)
    return LiftedPicture(geometry, embedding, inputs, nodes, noise, is_too_fine, key)


def _scaled(solved: SolvedStudy, embedding: Embedding, held: LiftedPicture | None) -> Embedding:
    """Returns the embedding, with compressed heights if its peaks are tall.

    If the last picture's box is `held`, the height axis stays of the same kind as in that picture.
    """
    if not can_compress(solved, embedding):
        return embedding
    is_wanted = held.embedding.knee if held else has_tall_peaks(embedding)
    return compressed(embedding) if is_wanted else embedding


def _sampled(
    on_grid: GridMap, inputs: Limits, cells: int, is_line: bool, progress: Progress
) -> Floats:
    xs = np.linspace(inputs.left, inputs.right, (FINER_ON_A_LINE if is_line else 1) * cells + 1)
    ys = np.zeros(1) if is_line else np.linspace(inputs.bottom, inputs.top, cells + 1)
    strips, rows = [], STRIP // len(xs)
    for start in range(0, len(ys), rows):
        progress(None)
        strips.append(on_grid(xs, ys[start : start + rows]))
    return np.concatenate(strips, axis=1)


def flat_nodes(like: Floats, height: float) -> Floats:
    """Returns as many nodes as `like` has, spread evenly from wall to wall at one height."""
    nodes, steps = np.empty(like.shape), np.linspace(-1, 1, like.shape[2])
    nodes[0], nodes[1], nodes[2] = steps, steps[:, None] if like.shape[1] > 1 else 0.0, height
    return nodes


def levels_of(plane: Plane, nodes: Floats) -> Floats:
    levels: Floats = plane.normal @ nodes.reshape(3, -1).clip(-FAR, FAR) + plane.level
    return levels.reshape(nodes.shape[1:])


def shares_of(inputs: Limits, points: Floats) -> Floats:
    """Returns where the points lie within `inputs`, from 0 to 1 along each axis."""
    low, high = np.reshape(inputs, (2, 2)).T
    shares: Floats = (points - low) / (high - low)
    return shares


def _axes_key(solved: SolvedStudy, embedding: Embedding) -> Hashable:
    """Returns a value that changes whenever the box must be fitted again, even during a drag.

    It includes a lift's own parameters, because they change what the height h means.
    """
    settings = solved.study.settings
    own = (
        [settings.values[p.name] for p in settings.kernel_kind.parameters]
        if settings.is_lift
        else []
    )
    view = solved.study.view
    seen = solved.study.limits, view.pair, view.hides_answer
    return embedding.kind, embedding.names, settings.space, *seen, *own


def _mostly_within(box: Cuboid, points: Floats) -> bool:
    """Whether the box still holds half of the points or more. One dragged point may leave."""
    outside = int((np.abs(box.inward(points)) > 1.2).any(axis=1).sum())
    return outside <= max(1, len(points) // 2)


def _geometry(
    solved: SolvedStudy, embedding: Embedding, bare: Geometry, inputs: Limits, nodes: Floats
) -> Geometry:
    """Returns `bare` with what the solution adds: marks, convex hulls, planes and curves."""
    solution, fit, points, plane, box = (
        solved.solution,
        solved.fit,
        bare.points,
        bare.plane,
        bare.box,
    )
    targets, trained_on = embedding.inputs.targets if solution else None, points[: len(solved.rows)]
    marked, overlap, decision = Marked(), None, np.empty(0)
    if fit:
        decision = embedding.inputs.extended(fit.decision, fit.function)
        marked = _marked(fit, bare.focus, decision)
    if solution and solution.witness is not None:
        if embedding.is_feature_space:
            overlap = _overlap(trained_on, solution.dataset.labels, solution.witness)
        else:  # no convex hulls are drawn here, so mark the conflicting points
            marked = replace(marked, blamed=np.flatnonzero(solution.witness))
    hulls = {}
    is_convex = embedding.is_feature_space and not embedding.knee
    if solution and (overlap or (solved.classifier and is_convex and solved.study.shows("hulls"))):
        hulls = {label: Hull.of(trained_on[solution.dataset.labels == label]) for label in (-1, 1)}
    has_risen = embedding.keeps_inputs and box.is_planar and bool(embedding.names[2])
    geometry = replace(
        bare,
        marked=marked,
        hulls=hulls,
        overlap=overlap,
        origin=None if embedding.origin is None else box.inward(embedding.origin),
        has_number_line=has_risen and targets is None,
    )
    if fit is None or plane is None:
        return geometry
    margin, sheet, curves = max(fit.levels, default=0.0), bare.sheet, {}
    if sheet and targets is not None:
        curves[0] = Curve(_onto(plane, nodes), None).part(0)
    elif sheet:
        curves[0] = sheet.contour(0)
        if margin and isinstance(sheet, Sheet) and not solved.is_rough:
            curves |= {label: sheet.margin(label, fit.function, inputs) for label in (-1, 1)}
    sides = (-1, 0, 1) if margin else (0,)
    levels = decision if targets is None else targets - decision
    return replace(
        geometry,
        levels=plane(points) if box.knee else levels,
        sections={side: section(plane, side * margin, box.is_planar) for side in sides},
        curves=curves,
        stems=_stems(points, plane) if len(points) <= NUMBERED_UP_TO and not has_risen else None,
        margin=margin,
    )


def _marked(fit: Fit, focus: FocusedPoints, decision: Floats) -> Marked:
    on_margin, inside = (
        np.flatnonzero(fit.cases == case) for case in (Case.ON_MARGIN, Case.INSIDE)
    )
    sides = np.where(focus.classes == focus.pair[1], 1.0, -1.0)
    wrong = np.flatnonzero(focus.is_test & focus.task.crossed_out(fit.predict(decision), sides))
    return Marked(on_margin, inside, np.concatenate([fit.mistakes, wrong]))


def _onto(plane: Plane, nodes: Floats) -> Floats:
    """Returns the nodes, each moved straight up or down onto the plane."""
    moved = nodes.copy()
    moved[2] -= levels_of(plane, nodes) / plane.normal[2]
    return moved


def _stems(points: Floats, plane: Plane) -> Floats:
    feet = _onto(plane, points.T).T
    feet[~(np.abs(feet[:, 2]) <= 1)] = np.nan
    return feet


def _overlap(points: Floats, labels: Floats, witness: Floats) -> LiftedOverlap:
    point = witness[labels > 0] @ points[labels > 0]
    spokes = {}
    for label in (-1, 1):
        ends = points[(labels == label) & (witness > 0)]
        spokes[label] = joined(np.stack([ends, np.broadcast_to(point, ends.shape)], axis=1))
    return LiftedOverlap(point, spokes)
