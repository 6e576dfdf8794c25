"""Draws a sketch's areas, lines and marks around the points of a chart."""

from collections.abc import Callable

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.typing import ColorType

from kernelstudio.figures.drawing.legend import (
    SAMPLE_COUNT,
    Key,
    LegendEntry,
    keys_drawn,
    sign_keys,
)
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.original.sketch import MarkKind, Sketch, Stroke
from kernelstudio.figures.theme import CROWD, Style, blend
from kernelstudio.learning.arrays import Floats, Indices, Mask

_RINGS: tuple[MarkKind, ...] = ("on-margin", "inside")
# Marks whose area shows a number are rounded to this many sizes, so that they are quick to draw.
_SIZES = 24


class SketchPainter:
    """Draws a sketch. `to_places` converts the sketch's own units to typographic points."""

    def __init__(self, sketch: Sketch, style: Style, to_places: Callable[[Floats], Floats]) -> None:
        self._sketch, self._style, self._to_places = sketch, style, to_places

    def keys(self) -> list[Key]:
        """Returns the legend keys for everything in view except the points."""
        sketch, style, entries = self._sketch, self._style, []
        if sketch.shading:
            middle = np.array([Box(*sketch.area.window).centre])
            entries.append(LegendEntry(sketch.shading.scale.key(style), middle))
        for stroke in sketch.strokes:
            if stroke.name:
                key = Key(self._ink(stroke), stroke.name)
                entries.append(LegendEntry(key, stroke.outline.vertices))
        signs = sign_keys(style)
        for mark in sketch.marks:
            if mark.name:
                marker = self._marker(mark.kind, SAMPLE_COUNT)
                size = min(marker.size, 2 * style.marker_size)
                marker = marker._replace(size=size, edge_width=style.line_width)
                entries.append(LegendEntry(Key(marker, mark.name), mark.points))
            elif mark.kind in _RINGS:
                key = signs.inside if mark.kind == "inside" else signs.on_margin
                entries.append(LegendEntry(key, mark.points))
        return keys_drawn(entries, Box(*sketch.area.window))

    def paint_areas(self, pen: Pen) -> None:
        sketch, style = self._sketch, self._style
        fills = list(zip(sketch.regions, map(style.region, (1, -1)), strict=False))
        if sketch.shading:
            fills += zip(sketch.shading.bands, sketch.shading.scale.colours(style), strict=True)
        for (vertices, codes), colour in fills:
            pen.fill(self._to_places(vertices), colour, codes)

    def paint_with_points(
        self, pen: Pen, places: Floats, looks: PointLooks, is_featured: Mask, selection: Indices
    ) -> None:
        """Draws the lines, the marks and these points. Points that are not featured fade."""
        for group, shape in () if is_featured.all() else looks.markers.items():
            # Shading can have the colour of a faded point, so the point needs a darker edge.
            edge = self._style.muted if self._sketch.shading else self._faded(shape.edge)
            faded = shape._replace(face=self._faded(shape.face), edge=edge)
            pen.marks(places[(looks.groups == group) & ~is_featured], faded, is_crowd=True)
        # Many points would hide a boundary, so it goes on top. On a graph, the points go on top.
        is_beneath = is_featured.sum() <= CROWD or not any(self._sketch.area.size)
        if is_beneath:
            self._paint_strokes(pen)
        self._paint_marks(pen, (*_RINGS, "above-0", "below-0"))
        is_solid = is_featured | np.isin(np.arange(len(places)), selection)
        looks.paint(pen, np.where(is_solid[:, None], places, np.nan), selection)
        self._paint_marks(pen, ("mistake",))
        if not is_beneath:
            self._paint_strokes(pen)
        self._paint_marks(pen, ("chosen", "handle", "probe"))

    def _paint_strokes(self, pen: Pen) -> None:
        for stroke in self._sketch.strokes:
            vertices, codes = stroke.outline
            pen.stroke(self._to_places(vertices), self._ink(stroke), codes)

    def _paint_marks(self, pen: Pen, kinds: tuple[MarkKind, ...]) -> None:
        for mark in (each for each in self._sketch.marks if each.kind in kinds):
            marker = self._marker(mark.kind, len(self._sketch.dataset), len(mark.points))
            places, size = self._to_places(mark.points), self._style.font_size
            shares = np.ones(len(places)) if mark.shares is None else mark.shares
            widths = marker.size * np.round(np.sqrt(shares) * _SIZES) / _SIZES
            for width in np.unique(widths[widths > 0]).tolist():
                pen.marks(places[widths == width], marker._replace(size=width), is_crowd=True)
            for (x, y), label in zip(places.tolist(), mark.labels, strict=False):
                # The label goes below the marker, because a point's number usually goes above.
                pen.text(
                    x, y - marker.size / 2 - size, label, 1.15 * size, self._style.ink, align=0.5
                )

    def _ink(self, stroke: Stroke) -> Ink:
        style, label = self._style, {"positive": 1, "negative": -1}.get(stroke.colour)
        colour = style.colour(label) if label else getattr(style, stroke.colour)
        return Ink((colour, stroke.opacity), stroke.width * style.line_width, stroke.dashes)

    def _marker(self, kind: MarkKind, count: int, how_many: int = 1) -> Marker:
        """Returns a mark's look. Only support vectors get a ring, and only mistakes a cross."""
        style = self._style
        size, width = style.marker_size, style.line_width
        match kind:
            case "mistake":
                return Marker.of(style.mistake(count))
            case "chosen":
                return Marker("s", 2.6 * size, "none", style.accent, 1.8 * width)
            case "handle":
                return Marker("o", 2.2 * size, (style.accent, 0.8), style.paper, width)
            case "probe":
                return Marker("D", 1.4 * size, style.accent, style.paper, 0.8 * width)
            case "above-0":
                return Marker("s", self._widest(), (style.good, 0.3), style.good, 0.6 * width)
            case "below-0":
                return Marker("s", self._widest(), "none", style.ink, 0.6 * width)
        return markers(style, count).ring(how_many, inside=kind == "inside")

    def _widest(self) -> float:
        """Returns the size of the largest mark whose area shows a number."""
        corners = self._to_places(np.reshape(self._sketch.area.window, (2, 2)).T)
        return 0.07 * float(np.ptp(corners, axis=0).min())

    def _faded(self, colour: ColorType) -> str:
        return blend((self._style.paper, to_hex(colour)), 0.35)
