"""The lift as a story in time: the plane of inputs bends, a plane cuts it, and the cut drops."""

from dataclasses import replace
from typing import Literal

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.lifted.clipping import CORNERS, joined, section
from kernelstudio.figures.lifted.cuboid import Cuboid
from kernelstudio.figures.lifted.embedding import EmbeddingKind
from kernelstudio.figures.lifted.geometry import Geometry, LiftedPicture, levels_of, shares_of
from kernelstudio.figures.lifted.sheet import FAR, Sheet
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.scene import Scene
from kernelstudio.study import Camera, Study

# Higher than the lifted view's, or the flat plane would be seen almost edge-on.
HOME = Camera(elevation=24.0)
SECONDS = 8.0
# When each thing happens, from 0 to 1. In the gaps the picture rests.
BEND, SLIDE, FADE, DROP = (0.06, 0.34), (0.39, 0.6), (0.68, 0.73), (0.73, 0.94)
TRAILS = 14  # lines that show the way the cut has dropped

Act = Literal["flat", "bend", "slide", "drop"]


def act_at(time: float) -> Act:
    if time <= BEND[0]:
        return "flat"
    return "bend" if time <= SLIDE[0] else "slide" if time <= FADE[0] else "drop"


def narration(scene: Scene, picture: LiftedPicture, time: float) -> str:
    act, geometry, embedding = act_at(time), picture.geometry, picture.embedding
    if not len(geometry.points):
        return tr("There are no points to lift yet.")
    if embedding.kind is EmbeddingKind.FLAT and not scene.study.dataset.has_two_classes:
        return tr("Nothing lifts the points: add some of the other class, or choose a lift.")
    if embedding.kind is EmbeddingKind.FLAT:
        return tr("Nothing lifts the points: choose a lift, or a model that has a solution.")
    if act == "flat":
        return tr("The points lie in the plane of inputs.")
    if act == "bend":
        if not embedding.names[2]:
            return tr("This kernel leaves the plane of inputs flat.")
        if scene.study.settings.kind is Linear:
            return tr("With the linear kernel nothing bends: the plane of inputs stays flat.")
        if embedding.kind is EmbeddingKind.SURFACE:
            return tr("The plane of inputs bends into the surface f(x), and carries the points.")
        return tr("The plane of inputs bends into a sheet, and carries the points.")
    if geometry.plane is None:
        if geometry.overlap:
            return tr("The classes' hulls share a point, so no plane can slide between them.")
        if scene.classifier:
            return tr("w = 0, so there is no plane to slide in.")
        return tr("There is no solution, so there is no plane to slide in.")
    if not np.isfinite(geometry.curves[0]).any():
        return tr("The plane does not cut this part of the sheet, so no boundary is in view.")
    if act == "slide":
        return tr("A flat plane slides in, to cut the sheet where f(x) = 0.")
    return tr("The sheet drops back, and the cut is the boundary in the plane of inputs.")


def _eased(time: float, span: tuple[float, float]) -> float:
    share = min(max((time - span[0]) / (span[1] - span[0]), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def moment(scene: Scene, picture: LiftedPicture, time: float) -> Geometry:
    """Between the slide and the fade it is the lifted view itself."""
    final = picture.geometry
    if final.plane is None:
        rise = _eased(time, BEND)
        return final if time > SLIDE[0] else _bent(scene, picture, rise, None)
    if time <= SLIDE[0]:
        return _bent(scene, picture, _eased(time, BEND), None)
    if time < SLIDE[1]:
        return _sliding(picture, _eased(time, SLIDE))
    if time <= FADE[0]:
        return final
    if time <= DROP[0]:
        return replace(final, plane_opacity=1 - _eased(time, FADE), stems=None)
    return _dropping(scene, picture, 1 - _eased(time, DROP))


def _flat_nodes(picture: LiftedPicture) -> Floats:
    steps = np.linspace(-1, 1, picture.nodes.shape[1])
    nodes = np.empty(picture.nodes.shape)
    nodes[0], nodes[1], nodes[2] = steps, steps[:, None], _floor(picture)
    return nodes


def _floor(picture: LiftedPicture) -> float:
    return -1.0 if picture.embedding.names[2] else 0.0


def _bent(scene: Scene, picture: LiftedPicture, rise: float, levels: Floats | None) -> Geometry:
    """The sheet and its points, the share `rise` of the way up."""
    final, dataset, flat = picture.geometry, scene.study.dataset, _flat_nodes(picture)
    nodes = flat + rise * (picture.nodes.clip(-FAR, FAR) - flat) if rise else flat
    places = 2 * shares_of(picture.inputs, dataset.points) - 1
    lying = np.column_stack([places, np.full(len(places), _floor(picture))])
    points = lying + rise * (final.points - lying)
    # What will end up below the box lies on the floor, and is trimmed away as the rest rises.
    sheet = Sheet(nodes, levels, picture.noise, sunk=2 * (1 - rise) ** 2)
    box, names = _axes(picture, dataset.feature_names, rise)
    return Geometry(box, names, points, final.labels, sheet)


def _axes(
    picture: LiftedPicture, inputs: tuple[str, ...], rise: float
) -> tuple[Cuboid, tuple[str, str, str]]:
    """An axis is labelled only while its numbers are true of the picture."""
    box, names = picture.geometry.box, picture.geometry.names
    if rise == 1:
        return box, names
    if picture.embedding.keeps_inputs:
        return box, (inputs[0], inputs[1], "")
    left, right, bottom, top = picture.inputs
    flat = Cuboid((left, bottom, box.low[2]), (right, top, box.high[2]), box.height)
    if rise == 0:
        return flat, (inputs[0], inputs[1], "")
    across, deep = (a + rise * (b - a) for a, b in zip(flat.shape[:2], box.shape[:2], strict=True))
    return Cuboid((0, 0, box.low[2]), (across, deep, box.high[2]), box.height), ("", "", "")


def _sliding(picture: LiftedPicture, share: float) -> Geometry:
    """The plane comes down from the top of the box, parallel to where it ends."""
    final = picture.geometry
    assert final.plane is not None and final.levels is not None
    side = 1 if final.plane.normal[2] >= 0 else -1
    away = (1 - share) * side * max(0.0, float((side * final.plane(CORNERS)).max()))
    plane = replace(final.plane, level=final.plane.level - away)
    sheet = Sheet(picture.nodes, levels_of(plane, picture.nodes), picture.noise)
    showing = min(1.0, 6 * share)
    return Geometry(
        final.box,
        final.names,
        final.points,
        final.labels,
        sheet,
        plane,
        final.levels - away,
        {0: section(plane, 0)},
        {0: sheet.contour(0)},
        plane_opacity=showing,
        tint=showing,
    )


def _dropping(scene: Scene, picture: LiftedPicture, rise: float) -> Geometry:
    """The plane has gone. Each bit of the sheet keeps its f, and so the cut goes down with it."""
    final = picture.geometry
    assert final.plane is not None
    bent = _bent(scene, picture, rise, levels_of(final.plane, picture.nodes))
    places = final.sheet.places_on(0)
    places = places[:: max(1, len(places) // TRAILS)]
    then, now = final.sheet.at(places), bent.sheet.at(places)
    ways = np.stack([then, now], axis=1)[then[:, 3] > 0, :, :3]
    return replace(
        bent,
        plane=final.plane,
        levels=final.levels,
        curves={level: bent.sheet.contour(level) for level in final.curves},
        marked=final.marked,
        trail=np.vstack([joined(ways), final.curves[0]]),
        plane_opacity=0.0,
    )


class LiftFilm(LiftedView):
    """The lifted view at one moment of the story, through a camera of its own."""

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.scene: Scene | None = None
        self.time = 0.0
        self.viewport.camera = HOME

    def show(self, scene: Scene, picture: LiftedPicture) -> None:
        camera, self.scene = self.viewport.camera, scene
        super().show(scene, picture)
        self.viewport.camera, self.viewport.room_for = camera, self.viewport.keys
        self.seek(self.time)

    def follow(self, study: Study) -> bool:
        return False

    def seek(self, time: float) -> None:
        self.time, self.viewport.walls_move = time, True
        if self.scene and self.picture:
            with np.errstate(all="ignore"):  # a typed lift may have no value off the points
                self.viewport.geometry = moment(self.scene, self.picture, time)
            self.viewport.keys = self.keys_of(self.scene, self.viewport.geometry)

    def narration(self) -> str:
        return narration(self.scene, self.picture, self.time) if self.scene and self.picture else ""

    def title(self) -> str:
        return tr("The lift, animated")
