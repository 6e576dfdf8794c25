"""Draws a picture's areas and lines, and says what each is called in the legend."""

from collections.abc import Callable

import numpy as np

from kernelstudio.figures.contours.decision_grid import Outline
from kernelstudio.figures.drawing.legend import Key, LegendEntry, sign_keys
from kernelstudio.figures.drawing.pen import Box, Hatch, Ink, Marker, Pen
from kernelstudio.figures.original.picture import OriginalPicture, Stems
from kernelstudio.figures.original.tasks import TASK_PICTURES
from kernelstudio.figures.theme import MARGIN_DASHES, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.tasks import TASKS, Task
from kernelstudio.study import Study

# The room that a colour scale takes in the legend, before its numbers are known.
_ROOM_FOR_A_SCALE = "0" * 28


class PicturePainter:
    """Draws a picture. `to_places` converts places on the slice to typographic points."""

    def __init__(self, style: Style, to_places: Callable[[Floats], Floats]) -> None:
        self._style, self._to_places, width = style, to_places, style.line_width
        self._boundary = Ink(style.ink, width)
        self._margin = Ink(style.muted, 0.75 * width, MARGIN_DASHES)
        self._slack = Ink((style.alert, 0.55), 0.6 * width)
        self._residual = Ink((style.muted, 0.5), 0.5 * width)
        self._shortest = Ink(style.good, 1.2 * width)
        self._hatch = Hatch(style.muted, 0.5 * width)
        self._tie = Key(self._hatch, tr("tied votes"))
        self.common = Marker("*", 3 * style.marker_size, style.alert, style.paper, 0.6)
        self._keys = {task: self._keys_of(task) for task in TASKS}

    def ground(self, pen: Pen, picture: OriginalPicture) -> None:
        if ground := picture.ground:
            corners = np.array(Box(*ground.window).corners)
            pen.fill(self._to_places(corners), self._tint(ground.class_index))

    def areas(self, pen: Pen, picture: OriginalPicture) -> None:
        style = self._style
        fills = [(region, self._tint(index)) for index, region in picture.regions.items()]
        if shading := picture.shading:
            fills += zip(shading.bands, shading.scale.colours(style), strict=True)
        for (vertices, codes), colour in [*fills, (picture.tube, self._tint(None))]:
            if len(vertices):
                pen.fill(self._to_places(vertices), colour, codes)
        if len(picture.ties.vertices):
            pen.hatch(self._to_places(picture.ties.vertices), self._hatch, picture.ties.codes)

    def hulls(self, pen: Pen, picture: OriginalPicture) -> None:
        for index, hull in picture.hulls.items():
            corners, colour = self._to_places(hull), self._style.class_colour(index)
            if picture.geometry or not picture.regions:
                pen.fill(corners, (colour, 0.14))
            pen.loop(corners, Ink(colour, self._style.line_width * (1 if picture.overlap else 0.6)))
        if hulls := picture.geometry and picture.geometry.hulls:
            ends = self._to_places(hulls.nearest)
            pen.stroke(ends, self._shortest)
            pen.marks(ends, Marker("o", 2.6 * self._shortest.width, self._shortest.colour))

    def stems(self, pen: Pen, picture: OriginalPicture, slack: Stems | None, at: Floats) -> None:
        """Draws the residual and slack lines of the points, which are `at` these places."""
        for stems, ink in ((picture.residuals, self._residual), (slack, self._slack)):
            if stems:
                pen.segments(np.hstack([at[stems.points], self._to_places(stems.feet)]), ink)

    def lines(self, pen: Pen, picture: OriginalPicture, *, is_crowded: bool) -> None:
        style, width = self._style, self._style.line_width
        # When the chosen pair's boundary is drawn, the borders of the regions are fainter.
        border = Ink(style.muted, 0.35 * width) if picture.machine else Ink(style.ink, 0.6 * width)
        self._stroke(pen, picture.borders, border)
        for sign, contour in picture.contours.items():
            dashes = MARGIN_DASHES if sign < 0 else ()
            self._stroke(pen, contour, Ink((style.muted, 0.7), 0.4 * width, dashes))
        for index, margin in picture.margins.items():
            colour = style.ink if is_crowded else style.class_colour(index)
            self._stroke(pen, margin, self._margin._replace(colour=colour))

    def boundary(self, pen: Pen, picture: OriginalPicture, *, has_casing: bool) -> None:
        if has_casing:  # a pale strip on each side makes the boundary visible among many markers
            self._stroke(
                pen, picture.boundary, Ink((self._style.paper, 0.85), 2.3 * self._boundary.width)
            )
        self._stroke(pen, picture.boundary, self._boundary)

    def line_places(self, picture: OriginalPicture) -> Floats:
        """Returns places along all the lines, which the points' numbers must avoid."""
        curves = (picture.boundary, picture.borders, *picture.margins.values())
        pieces = [curve.vertices for curve in curves]
        for hull in picture.overlap.hulls.values() if picture.overlap else ():
            pieces.append(np.linspace(hull, np.roll(hull, 1, axis=0), 100).reshape(-1, 2))
        return self._to_places(np.vstack(pieces))

    def entries(
        self, study: Study, picture: OriginalPicture, slack: Stems | None
    ) -> list[LegendEntry]:
        """Returns the picture's legend entries. Those that come and go least often are first."""
        keys, marks, places = self._keys[study.settings.task], picture.marks, study.places
        found = [
            ("inliers", picture.tinted.get(None)),
            ("boundary", picture.boundary.vertices),
            *(("margin", margin.vertices) for margin in picture.margins.values()),
            ("on_margin", places[marks.on_margin]),
            ("inside", places[marks.inside]),
            ("residual", picture.residuals and picture.residuals.visible),
            ("slack", slack and slack.visible),
            ("blame", places[marks.blamed]),
            ("common", picture.overlap and picture.overlap.common[None]),
            ("mistake", places[marks.mistakes]),
        ]
        entries = [LegendEntry(self._tie, picture.ties.vertices)]
        if shading := picture.shading:
            entries.append(
                LegendEntry(
                    shading.scale.key(self._style),
                    np.vstack([band.vertices for band in shading.bands]),
                )
            )
        if hulls := picture.geometry and picture.geometry.hulls:
            outline, segment = self._hull_keys(hulls.is_reduced)
            entries += [
                LegendEntry(outline, np.vstack([*hulls.corners.values()])),
                LegendEntry(segment, np.linspace(*hulls.nearest)),
            ]
        elif picture.overlap and picture.hulls:
            outline, _ = self._hull_keys(is_reduced=False)
            entries.append(LegendEntry(outline, np.vstack([*picture.hulls.values()])))
        return entries + [
            LegendEntry(keys[name], at)
            for name, at in found
            if name in keys and isinstance(at, np.ndarray)
        ]

    def tint_entry(self, key: Key, picture: OriginalPicture) -> list[LegendEntry]:
        """Returns a legend entry for a class's region, in case none of its points is in view."""
        if (index := key.class_index) is None or index not in picture.tinted:
            return []
        return [LegendEntry(key._replace(symbol=self._swatch(index)), picture.tinted[index])]

    def fullest(self, study: Study, of_points: list[Key]) -> list[Key]:
        """Returns `of_points`, and every other key that a model of the study's task may need."""
        task, layers, keys = study.settings.task, study.view.layers, [*of_points]
        if task.has_many_classes(study.dataset):
            keys.append(self._tie)
        if "shading" in layers or not TASK_PICTURES[task].has_boundary:
            keys.append(Key(self._margin, _ROOM_FOR_A_SCALE))
        if task.needs_classes and "hulls" in layers:
            keys += self._hull_keys(is_reduced=True)
        return keys + [
            key for name, key in self._keys[task].items() if name not in ("blame", "common")
        ]

    def _hull_keys(self, is_reduced: bool) -> list[Key]:
        style, name = self._style, tr("reduced convex hull") if is_reduced else tr("convex hull")
        patch = Marker("p", style.font_size, (style.neutral, 0.2), style.neutral, 0.6)
        return [Key(patch, name), Key(self._shortest, tr("shortest segment"))]

    def _keys_of(self, task: Task) -> dict[str, Key]:
        symbols: dict[str, Ink | Marker] = {
            "inliers": self._swatch(None),
            "boundary": self._boundary,
            "margin": self._margin,
            "residual": self._residual,
            "slack": self._slack,
            "common": self.common,
        }
        signs = sign_keys(self._style, task)._asdict()
        return {
            part: signs.get(part) or Key(symbols[part], tr(words))
            for part, words in TASK_PICTURES[task].parts.items()
        }

    def _tint(self, index: int | None) -> str:
        return self._style.class_region(index)

    def _swatch(self, index: int | None) -> Marker:
        style = self._style
        return Marker("s", style.font_size, self._tint(index), style.class_colour(index), 0.5)

    def _stroke(self, pen: Pen, curve: Outline, ink: Ink) -> None:
        if len(curve.vertices):
            pen.stroke(self._to_places(curve.vertices), ink, curve.codes)
