"""The frames of the lift's animation, and the sentence that describes each.

The input plane bends into a surface, a flat plane cuts it, and the surface becomes flat again.
"""

from dataclasses import replace
from typing import Literal

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.lifted.clipping import CORNERS, joined, section
from kernelstudio.figures.lifted.cuboid import Cuboid
from kernelstudio.figures.lifted.curve import through
from kernelstudio.figures.lifted.embedding import EmbeddingKind
from kernelstudio.figures.lifted.geometry import (
    Geometry,
    LiftedPicture,
    flat_nodes,
    levels_of,
    shares_of,
)
from kernelstudio.figures.lifted.sheet import FAR
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Study

# The camera is this many degrees higher than usual, or the flat plane would be almost edge-on.
RAISED_BY = 12.0
SECONDS = 8.0
# When each thing happens, from 0 to 1. In the gaps the picture rests.
BEND, SLIDE, FADE, DROP = (0.06, 0.34), (0.39, 0.6), (0.68, 0.73), (0.73, 0.94)
TRAILS = 14  # lines that show how far the boundary has moved down

Act = Literal["flat", "bend", "slide", "drop"]


def act_at(time: float) -> Act:
    if time <= BEND[0]:
        return "flat"
    return "bend" if time <= SLIDE[0] else "slide" if time <= DROP[0] else "drop"


def obstacle(solved: SolvedStudy, picture: LiftedPicture) -> str:
    """Returns why the animation cannot be shown, or "" if it can."""
    embedding, task = picture.embedding, solved.study.settings.task
    if not len(embedding.points):
        return tr("There are no points to lift yet.")
    if not embedding.inputs.lie_on_a_sheet:
        return tr("The animation can bend only a line or a plane. Choose one or two features.")
    if task.has_target:
        return tr(
            "This animation shows how a boundary is made, and a regression has no boundary."
            " Choose a classification model."
        )
    if embedding.kind is not EmbeddingKind.FLAT:
        return ""
    if solved.study.view.hides_answer:
        return tr("The answer is hidden.")
    if task.lacks_a_class(solved.study.dataset):
        return tr(
            "The points cannot be lifted yet. Add points of the other class, or choose a lift."
        )
    return tr("The points cannot be lifted yet. Choose a lift, or a model that has a solution.")


def narration(solved: SolvedStudy, picture: LiftedPicture, time: float) -> str:
    act, geometry, embedding = act_at(time), picture.geometry, picture.embedding
    if lacking := obstacle(solved, picture):
        return lacking
    if act in ("slide", "drop") and not solved.study.settings.task.predicts:
        return tr(
            "The points are now placed by their principal components. This model has no"
            " separating plane."
        )
    if act in ("slide", "drop") and solved.study.view.hides_answer:
        return tr("The answer is hidden.")
    if embedding.inputs.is_line:
        return _on_a_line(act, solved, picture)
    if act == "flat":
        return tr("At first, the points lie in the flat input plane.")
    if act == "bend":
        if not embedding.names[2]:
            return tr("This kernel does not bend the input plane.")
        if solved.study.settings.kernel_kind.is_linear:
            return tr("The linear kernel does not bend the input plane.")
        if embedding.kind is EmbeddingKind.SURFACE:
            return tr("The input plane bends until its height is f(x). The points move with it.")
        return tr("The input plane bends into a curved surface. The points move with it.")
    if geometry.plane is None:
        if geometry.overlap:
            return tr("The convex hulls of the classes overlap, so no plane can separate them.")
        if solved.fit:
            return tr("w = 0, so there is no separating plane.")
        return tr("The model has no solution, so there is no separating plane.")
    if not np.isfinite(geometry.curves[0]).any():
        return tr("The plane does not cut this part of the surface, so no boundary is visible.")
    if act == "slide":
        return tr("A flat plane moves in, and cuts the surface where f(x) = 0.")
    return tr(
        "The surface goes back down. The plane crossed it at the dotted curve, which becomes the"
        " decision boundary."
    )


def _on_a_line(act: Act, solved: SolvedStudy, picture: LiftedPicture) -> str:
    if act == "flat":
        return tr("At first, the points lie on a number line.")
    if act == "bend":
        if not picture.embedding.names[2] or solved.study.settings.kernel_kind.is_linear:
            return tr("This kernel does not bend the number line.")
        return tr("The number line bends into a curve. The points move with it.")
    if picture.geometry.plane is None:
        if solved.fit:
            return tr("w = 0, so there is no separating line.")
        return tr("The model has no solution, so there is no separating line.")
    if not len(picture.geometry.curves[0]):
        return tr("The line does not cut this part of the curve, so no boundary is visible.")
    if act == "slide":
        return tr("A straight line moves in, and cuts the curve where f(x) = 0.")
    return tr(
        "The curve becomes straight again. The places where the line crossed the curve become the"
        " decision boundary."
    )


def _eased(time: float, span: tuple[float, float]) -> float:
    share = min(max((time - span[0]) / (span[1] - span[0]), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def moment(picture: LiftedPicture, time: float) -> Geometry:
    """Returns the geometry at this time, which runs from 0 to 1.

    Between the slide and the fade, it is that of the usual lifted view.
    """
    final = picture.geometry
    if not picture.embedding.inputs.lie_on_a_sheet or final.focus.task.has_target:
        return final
    if final.plane is None:
        rise = _eased(time, BEND)
        return final if time > SLIDE[0] else _bent(picture, rise, None)
    if time <= SLIDE[0]:
        return _bent(picture, _eased(time, BEND), None)
    if time < SLIDE[1]:
        return _sliding(picture, _eased(time, SLIDE))
    if time <= FADE[0]:
        return final
    if time <= DROP[0]:
        return replace(final, plane_opacity=1 - _eased(time, FADE), stems=None)
    return _dropping(picture, 1 - _eased(time, DROP))


def _floor(picture: LiftedPicture) -> float:
    return -1.0 if picture.embedding.names[2] else 0.0


def _bent(picture: LiftedPicture, rise: float, levels: Floats | None) -> Geometry:
    """Returns the surface and its points, raised by the share `rise` of their full height."""
    final, flat = picture.geometry, flat_nodes(picture.nodes, _floor(picture))
    places = 2 * shares_of(picture.inputs, picture.embedding.inputs.places) - 1
    lying = np.column_stack([places, np.full(len(places), _floor(picture))])
    if final.box.is_planar and not picture.embedding.inputs.is_line:  # it starts out face-on
        flat, lying = flat_nodes(picture.nodes, 0.0)[[0, 2, 1]], lying[:, [0, 2, 1]] * (1, 0, 1)
    nodes = flat + rise * (picture.nodes.clip(-FAR, FAR) - flat) if rise else flat
    points = lying + rise * (final.points - lying)
    # What will end up below the box lies on the floor, and is trimmed away as the rest rises.
    sheet = through(nodes, levels, picture.noise, sunk=2 * (1 - rise) ** 2)
    box, names = _axes(picture, rise)
    return Geometry(box, names, points, final.focus, sheet, has_number_line=final.has_number_line)


def _axes(picture: LiftedPicture, rise: float) -> tuple[Cuboid, tuple[str, str, str]]:
    """Returns the box and the axes' names. An axis is named only while its numbers are true."""
    box, inputs = picture.geometry.box, (*picture.embedding.inputs.place_names, "")
    if rise == 1:
        return box, picture.geometry.names
    if picture.embedding.keeps_inputs:
        return box, inputs
    left, right, bottom, top = picture.inputs
    flat = replace(box, low=(left, bottom, box.low[2]), high=(right, top, box.high[2]))
    if rise == 0 and box.is_planar and not picture.embedding.inputs.is_line:
        return replace(box, low=(left, -1, bottom), high=(right, 1, top)), (
            inputs[0],
            "",
            inputs[1],
        )
    if rise == 0:
        return flat, inputs
    across, deep = (a + rise * (b - a) for a, b in zip(flat.shape[:2], box.shape[:2], strict=True))
    return replace(box, low=(0, 0, box.low[2]), high=(across, deep, box.high[2])), ("", "", "")


def _sliding(picture: LiftedPicture, share: float) -> Geometry:
    """Returns the geometry while the plane comes down, parallel to its final position."""
    final = picture.geometry
    assert final.plane is not None and final.levels is not None
    side = 1 if final.plane.normal[2] >= 0 else -1
    away = (1 - share) * side * max(0.0, float((side * final.plane(CORNERS)).max()))
    plane = replace(final.plane, level=final.plane.level - away)
    sheet = through(picture.nodes, levels_of(plane, picture.nodes), picture.noise)
    showing = min(1.0, 6 * share)
    return Geometry(
        final.box,
        final.names,
        final.points,
        final.focus,
        sheet,
        plane,
        final.levels - away,
        {0: section(plane, 0, final.box.is_planar)},
        {0: sheet.contour(0)},
        origin=final.origin,
        has_number_line=final.has_number_line,
        plane_opacity=showing,
        tint=showing,
    )


def _dropping(picture: LiftedPicture, rise: float) -> Geometry:
    """Returns the geometry while the surface becomes flat again, without the plane.

    Each part of the surface keeps its value of f, so the boundary goes down with it.
    """
    final = picture.geometry
    assert final.plane is not None and final.sheet is not None
    bent = _bent(picture, rise, levels_of(final.plane, picture.nodes))
    assert bent.sheet is not None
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
        trail=np.vstack([joined(ways), *([] if final.is_cut_at_points else [final.curves[0]])]),
        plane_opacity=0.0,
    )


def raised(camera: Camera) -> Camera:
    """Returns the animation's camera, which is higher than that of the usual lifted view."""
    return Camera(min(camera.elevation + RAISED_BY, 90.0), camera.azimuth)


class LiftFilm(LiftedView):
    """The lifted view at one moment of the animation."""

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.solved: SolvedStudy | None = None
        self.time, self.names_points = 0.0, True

    def show(self, solved: SolvedStudy, picture: LiftedPicture) -> None:
        self.solved = solved
        super().show(solved, picture)
        self.viewport.room_for = self.viewport.keys
        self.follow(solved.study)
        self.seek(self.time)

    def follow(self, study: Study) -> bool:
        before = self.viewport.camera
        self.viewport.camera = raised(study.view.camera)
        return self.viewport.camera != before

    def seek(self, time: float) -> None:
        self.time = time
        if self.solved and self.picture:
            with np.errstate(all="ignore"):  # a typed lift may have no value off the points
                self.viewport.geometry = moment(self.picture, time)
            self.viewport.keys = self.keys_of(self.viewport.geometry)

    def caption(self) -> str:
        """Returns the lifted view's caption, which is not true of the first and last frames."""
        words = super().caption()
        if not (words and self.solved and self.picture) or obstacle(self.solved, self.picture):
            return words
        return tr("While the points are lifted: {caption}").format(caption=words)

    def narration(self) -> str:
        return (
            narration(self.solved, self.picture, self.time) if self.solved and self.picture else ""
        )
