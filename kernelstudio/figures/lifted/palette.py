"""The lifted view's colours and line styles, mixed from the theme's, and its legend entries."""

from functools import lru_cache

from matplotlib.colors import to_rgb
from matplotlib.typing import ColorType

from kernelstudio.figures.drawing.legend import Key, LegendEntry, sign_keys
from kernelstudio.figures.drawing.pen import Ink, Marker
from kernelstudio.figures.lifted.geometry import Geometry
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr


@lru_cache(maxsize=64)
def _mixed(first: str, second: str, share: float, alpha: float) -> ColorType:
    pairs = zip(to_rgb(first), to_rgb(second), strict=True)
    red, green, blue = (a + share * (b - a) for a, b in pairs)
    return red, green, blue, alpha


class Palette:
    def __init__(self, style: Style) -> None:
        self.style = style
        width = self._width = style.line_width
        self.cut = Ink(style.ink, 1.3 * width)
        self.stem = Ink((style.ink, 0.55), 0.55 * width, (1.5, 2))
        self.shared_point = Marker(
            "*", 2.7 * style.marker_size, style.alert, style.paper, width / 2
        )
        self.line = Ink(style.ink, width)  # the plane, in a planar picture
        self.number_line = Ink(style.muted, width)
        self.rise = Ink((style.muted, 0.3), 0.5 * width)
        self.crossing = Marker("s", 0.95 * style.marker_size, style.paper, style.ink, width)
        self.origin = Marker("+", 2 * style.marker_size, "none", style.ink, 1.3 * width)

    def plane(self, opacity: float) -> tuple[Ink, ColorType]:
        """Returns the plane's edge and its translucent fill.

        The fill makes whatever is behind the plane paler, so that it looks further away from any
        angle.
        """
        style = self.style
        frost = _mixed(style.paper, style.muted, 0.3, 0.5 * opacity)
        return Ink((style.muted, 0.9 * opacity), 0.6 * self._width), frost

    def margin(self, side: int, opacity: float = 1.0) -> Ink:
        colour = self.style.colour(side) if side else self.style.muted
        return Ink((colour, 0.9 * opacity), 0.6 * self._width, (5, 3.5))

    def sheet(self, side: int, tint: float, strength: float) -> tuple[Ink, ColorType, Ink]:
        """Returns the colours of the surface's edge, fill and grid lines."""
        colours = self.style.muted, self.style.colour(side), tint if side else 0.0
        rim, glass, net = (_mixed(*colours, alpha * strength) for alpha in (0.5, 0.13, 0.33))
        return Ink(rim, 0.4 * self._width), glass, Ink(net, 0.4 * self._width)

    def curve(self, side: int, tint: float) -> Ink:
        colour = _mixed(self.style.muted, self.style.colour(side), tint if side else 0.0, 0.75)
        return Ink(colour, 1.1 * self._width)

    def hull(self, label: int) -> tuple[Ink, ColorType, Ink, Ink]:
        """Returns the colours of a hull's outline, fill, edges and lines to the shared point."""
        colour, width = self.style.colour(label), self._width
        crease, spoke = Ink((colour, 0.45), 0.5 * width), Ink(colour, 0.8 * width, (2.5, 2))
        return Ink(colour, width), (colour, 0.2), crease, spoke

    def entries(self, geometry: Geometry, is_edge_on: bool) -> list[LegendEntry]:
        style, entries, is_regression = self.style, [], geometry.focus.task.has_target
        plane = Key(Ink((style.muted, 0.25), 0.6 * style.font_size), tr("plane"))
        if geometry.box.is_planar:
            plane = Key(self.line, tr("fitted line") if is_regression else tr("line f(x) = 0"))
        elif is_edge_on:
            plane = Key(self.line, tr("plane, seen from the side"))
        margins = Key(self.margin(0), tr("ε-tube") if is_regression else tr("margin lines"))
        for side in (0, 1, -1) if geometry.plane_opacity else ():
            if side in geometry.sections:
                entries.append(LegendEntry(margins if side else plane, geometry.sections[side]))
        entries += [LegendEntry(margins, curve) for side, curve in geometry.curves.items() if side]
        if 0 in geometry.curves and (geometry.is_cut_at_points or not is_edge_on):
            cut = Key(self.cut, tr("fitted curve") if is_regression else tr("decision boundary"))
            if geometry.is_cut_at_points:
                cut = Key(self.crossing, tr("boundary point"))
            entries.append(LegendEntry(cut, geometry.curves[0]))
        if is_regression and geometry.sheet and geometry.shows_sheet and geometry.plane:
            entries.append(
                LegendEntry(Key(self.curve(0, 0), tr("original space, lifted")), geometry.points)
            )
        if geometry.overlap:
            shared = Key(self.shared_point, tr("in both convex hulls"))
            entries.append(LegendEntry(shared, geometry.overlap.point[None]))
        if geometry.origin is not None:
            entries.append(LegendEntry(Key(self.origin, tr("origin")), geometry.origin[None]))
        return entries

    def entries_with_points(self, geometry: Geometry, is_edge_on: bool) -> list[LegendEntry]:
        focus, marked, points = geometry.focus, geometry.marked, geometry.points
        signs = sign_keys(self.style, focus.task)
        return [
            *focus.looks(self.style).entries(points),
            *self.entries(geometry, is_edge_on),
            LegendEntry(signs.on_margin, points[marked.on_margin]),
            LegendEntry(signs.inside, points[marked.inside]),
            LegendEntry(signs.mistake, points[marked.mistakes]),
            LegendEntry(signs.blame, points[marked.blamed]),
        ]
