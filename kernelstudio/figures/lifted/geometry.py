"""Everything in the lifted picture that does not depend on the camera."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from kernelstudio.figures.contours.decision_grid import noise_in
from kernelstudio.figures.lifted.clipping import joined, section
from kernelstudio.figures.lifted.cuboid import Cuboid, domain, fit
from kernelstudio.figures.lifted.embedding import Embedding, Plane, embed
from kernelstudio.figures.lifted.hull import Hull
from kernelstudio.figures.lifted.sheet import FAR, NET, Sheet
from kernelstudio.figures.theme import NUMBERED_UP_TO
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.models.fit import Case, Classifier
from kernelstudio.learning.progress import Progress
from kernelstudio.scene import Scene
from kernelstudio.study import Limits

# Cells of the sheet's grid along each input.
DRAFT_CELLS, SCREEN_CELLS, FINE_CELLS, PRINT_CELLS = 3 * NET, 5 * NET, 10 * NET, 15 * NET
# Nodes between two chances to cancel. With 5,000 support vectors they take some 50 ms.
STRIP = 2000
# A point this far off the drawn sheet, in half boxes, shows that the grid misses some detail.
ADRIFT = 0.06


def _nobody() -> Indices:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Marked:
    """The points that carry a sign."""

    on_margin: Indices = field(default_factory=_nobody)
    inside: Indices = field(default_factory=_nobody)
    mistakes: Indices = field(default_factory=_nobody)
    blamed: Indices = field(default_factory=_nobody)


@dataclass(frozen=True, eq=False)
class LiftedOverlap:
    """Why no plane separates the classes."""

    hulls: dict[int, Hull]  # by label
    point: Floats
    spokes: dict[int, Floats]  # from that point to the ones that it is a mean of


@dataclass(frozen=True, eq=False)
class Geometry:
    """Positions are in the box's coordinates."""

    box: Cuboid
    names: tuple[str, str, str]
    points: Floats
    labels: Floats
    sheet: Sheet
    plane: Plane | None = None
    levels: Floats | None = None  # f at each point
    sections: dict[int, Floats] = field(default_factory=dict)  # the polygons f = −1, 0 and 1
    curves: dict[int, Floats] = field(default_factory=dict)  # where those cut the sheet
    marked: Marked = field(default_factory=Marked)
    overlap: LiftedOverlap | None = None
    stems: Floats | None = None  # where each point's vertical meets the plane
    # Only the animation sets these.
    trail: Floats | None = None  # from where the cut was to where it is
    plane_opacity: float = 1.0
    tint: float = 1.0


@dataclass(frozen=True, eq=False)
class LiftedPicture:
    geometry: Geometry
    embedding: Embedding
    inputs: Limits  # that the sheet is made of
    nodes: Floats
    noise: float  # in f
    is_too_fine: bool
    axes_key: Hashable  # while it stays the same, a draft keeps the box


def picture_of(
    scene: Scene, last: LiftedPicture | None, height: float, for_print: bool, progress: Progress
) -> LiftedPicture:
    # A typed lift may overflow or be undefined off the points; the sheet has a hole there.
    with np.errstate(all="ignore"):
        return _picture(scene, last, height, for_print, progress)


def _picture(
    scene: Scene, last: LiftedPicture | None, height: float, for_print: bool, progress: Progress
) -> LiftedPicture:
    study, classifier = scene.study, scene.classifier
    embedding = embed(scene, last.embedding.projection if last else None, progress)
    key = _axes_key(scene, embedding), height
    is_draft, is_rough = scene.is_draft and not for_print, scene.is_rough and not for_print
    held = last if is_draft and last and last.axes_key == key else None
    if held and not _mostly_within(held.geometry.box, embedding.points):
        held = None
    inputs = held.inputs if held else domain(study.limits, study.dataset.points)
    box = held.geometry.box if held else None
    noise = noise_in(classifier) if classifier else 0.0
    grids = (
        [PRINT_CELLS] if for_print else [DRAFT_CELLS] if is_rough else [SCREEN_CELLS, FINE_CELLS]
    )
    for cells in grids:
        shares = np.arange(cells + 1) / cells
        xs = inputs.left + shares * (inputs.right - inputs.left)
        ys = inputs.bottom + shares * (inputs.top - inputs.bottom)
        nodes = _sampled(embedding, xs, ys, progress)
        box = box or fit(
            embedding, nodes, inputs, bool(classifier and classifier.is_sparse), height
        )
        nodes = (nodes - box.centre[:, None, None]) / box.half[:, None, None]
        if embedding.keeps_inputs:  # exactly, so that the rim lies on the walls
            nodes[0], nodes[1] = 2 * shares - 1, 2 * shares[:, None] - 1
        points = box.inward(embedding.points).clip(-FAR, FAR)
        plane = embedding.plane and box.plane(embedding.plane)
        sheet = Sheet(nodes, levels_of(plane, nodes) if plane else None, noise)
        if is_rough:
            is_too_fine = bool(last and last.is_too_fine)
        else:
            places = shares_of(inputs, study.dataset.points) * cells
            is_too_fine = bool((np.abs(sheet.at(places)[:, :3] - points) > ADRIFT).any())
        if not is_too_fine:
            break
    assert box is not None
    geometry = _geometry(scene, embedding, box, inputs, points, sheet, plane)
    return LiftedPicture(geometry, embedding, inputs, nodes, noise, is_too_fine, key)


def _sampled(embedding: Embedding, xs: Floats, ys: Floats, progress: Progress) -> Floats:
    strips, rows = [], STRIP // len(xs)
    for start in range(0, len(ys), rows):
        progress(None)
        strips.append(embedding.on_grid(xs, ys[start : start + rows]))
    return np.concatenate(strips, axis=1)


def levels_of(plane: Plane, nodes: Floats) -> Floats:
    levels: Floats = plane.normal @ nodes.reshape(3, -1).clip(-FAR, FAR) + plane.level
    return levels.reshape(nodes.shape[1:])


def shares_of(inputs: Limits, points: Floats) -> Floats:
    """Where the points lie within `inputs`, from 0 to 1."""
    low, high = np.reshape(inputs, (2, 2)).T
    shares: Floats = (points - low) / (high - low)
    return shares


def _axes_key(scene: Scene, embedding: Embedding) -> Hashable:
    """A lift's own parameter redefines z, so no height is worth holding while it changes."""
    settings = scene.study.settings
    own = [settings.values[p.name] for p in settings.kind.parameters] if settings.is_lift else []
    return embedding.kind, embedding.names, settings.space, scene.study.limits, tuple(own)


def _mostly_within(box: Cuboid, points: Floats) -> bool:
    """A box is not held once the picture has left it. One dragged point may stray, though."""
    outside = int((np.abs(box.inward(points)) > 1.2).any(axis=1).sum())
    return outside <= max(1, len(points) // 2)


def _geometry(
    scene: Scene,
    embedding: Embedding,
    box: Cuboid,
    inputs: Limits,
    points: Floats,
    sheet: Sheet,
    plane: Plane | None,
) -> Geometry:
    classifier, labels = scene.classifier, scene.study.dataset.labels
    witness = scene.solution.witness if scene.solution else None
    marked, overlap = _marked(classifier) if classifier else Marked(), None
    if witness is not None and embedding.is_feature_space:
        overlap = _overlap(points, labels, witness)
    elif witness is not None:  # with no hulls to show, the points are all there is of the proof
        marked = replace(marked, blamed=np.flatnonzero(witness))
    if classifier is None or plane is None:
        return Geometry(box, embedding.names, points, labels, sheet, marked=marked, overlap=overlap)
    levels = (-1, 0, 1) if classifier.is_sparse else (0,)
    curves = {0: sheet.contour(0)}
    if classifier.is_sparse and not scene.is_rough:
        curves |= {label: sheet.margin(label, classifier.function, inputs) for label in (-1, 1)}
    return Geometry(
        box,
        embedding.names,
        points,
        labels,
        sheet,
        plane,
        classifier.decision,
        {level: section(plane, level) for level in levels},
        curves,
        marked,
        overlap,
        _stems(points, plane) if len(points) <= NUMBERED_UP_TO else None,
    )


def _marked(classifier: Classifier) -> Marked:
    on_margin, inside = (
        np.flatnonzero(classifier.cases == case) for case in (Case.ON_MARGIN, Case.INSIDE)
    )
    return Marked(on_margin, inside, classifier.mistakes)


def _stems(points: Floats, plane: Plane) -> Floats:
    feet = points.copy()
    feet[:, 2] -= plane(points) / plane.normal[2]
    feet[~(np.abs(feet[:, 2]) <= 1)] = np.nan
    return feet


def _overlap(points: Floats, labels: Floats, witness: Floats) -> LiftedOverlap:
    point = witness[labels > 0] @ points[labels > 0]
    spokes = {}
    for label in (-1, 1):
        ends = points[(labels == label) & (witness > 0)]
        spokes[label] = joined(np.stack([ends, np.broadcast_to(point, ends.shape)], axis=1))
    return LiftedOverlap(
        {label: Hull.of(points[labels == label]) for label in (-1, 1)}, point, spokes
    )
