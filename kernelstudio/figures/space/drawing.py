"""The model as the camera sees it: the far side, then the plane, then the near side."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernelstudio.figures.space.clipping import joined, kept
from kernelstudio.figures.space.lens import Lens
from kernelstudio.figures.space.marks import Colour, Dots, Label, Mark, Shape, faded
from kernelstudio.figures.space.model import Model, Overlap
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.learning.arrays import Floats, Indices

# On screen, markers of one kind beyond this many are thinned to one in each half marker's width.
CROWD = 600


def plane_shape(vertices: Floats, style: Style, opacity: float = 1.0) -> Shape:
    """Frosted glass: what lies behind it is paler, and so looks behind it from any angle."""
    frost = _blend(faded(style.paper), faded(style.muted), 0.3 if style.is_dark else 0.26)
    edge = faded(style.muted, round(0.9 * opacity, 2))
    return Shape("plane", vertices, edge, 0.6 * style.line_width, (*frost[:3], 0.5 * opacity))


def cut_shape(vertices: Floats, style: Style) -> Shape:
    return Shape("cut", vertices, faded(style.ink), 1.3 * style.line_width)


def margin_shape(vertices: Floats, side: int, style: Style, opacity: float = 1.0) -> Shape:
    width = 0.6 * style.line_width
    colour = faded(style.colour(side) if side else style.muted, round(0.9 * opacity, 2))
    return Shape(("margin", side), vertices, colour, width, dashes=(5 * width, 3.5 * width))


def shared_point_look(style: Style) -> dict[str, Any]:
    return {
        "marker": "*",
        "markersize": 2.7 * style.marker_size,
        "markerfacecolor": style.alert,
        "markeredgecolor": style.paper,
        "markeredgewidth": 0.6 * style.line_width,
    }


def _blend(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue, alpha = (a + share * (b - a) for a, b in zip(first, second, strict=True))
    return red, green, blue, alpha


class Drawing:
    def __init__(
        self, model: Model, lens: Lens, style: Style, selection: Indices, *, for_print: bool
    ) -> None:
        self.model, self.lens, self.style, self.for_print = model, lens, style, for_print
        self.count = len(model.points)
        self.spots = lens(model.points)
        self.selection = selection[selection < self.count]
        self.facing = model.sheet.facing(lens.sight)
        # The sign of f on the viewer's side of the plane.
        self.near = 1 if model.plane is None or model.plane.normal @ lens.sight >= 0 else -1
        self.layers = self._layers()

    def marks(self) -> Iterator[Mark]:
        model, near = self.model, self.near
        if model.plane is None:
            yield from self._sheet(0)
            yield from self._hulls(0)
            yield from self._points(0)
        else:
            yield from self._half(-near, 0)
            plane = self.lens(model.sections[0])
            yield plane_shape(plane, self.style, model.plane_opacity)
            yield from self._half(near, 2)
        if model.overlap:
            spot = self.lens(model.overlap.point[None])
            yield Dots("shared point", spot, shared_point_look(self.style))
        yield from self._numbers()

    def _layers(self) -> Indices:
        """For each point, how many of the margins and the plane lie behind it."""
        if self.model.levels is None:
            return np.zeros(self.count, dtype=np.intp)
        towards = self.near * self.model.levels
        layers = (towards > -1).astype(np.intp) + (towards >= 0) + (towards >= 1)
        # A point on a margin is drawn over it, whichever way its f was rounded.
        on = self.model.marked.on_margin
        layers[on] = np.where(towards[on] > 0, 3, 1)
        return layers

    def _half(self, side: int, layer: int) -> Iterator[Mark]:
        model, lens, style = self.model, self.lens, self.style
        yield from self._sheet(side)
        if side == self.near:
            yield cut_shape(lens(model.curves[0][:, :3]), style)
        yield from self._hulls(side)
        if model.stems is not None:
            own = self.layers // 2 == layer // 2
            stems = joined(np.stack([self.spots[own], lens(model.stems[own])], axis=1))
            colour, width = faded(style.ink, 0.55), 0.55 * style.line_width
            yield Shape(("stems", side), stems, colour, width, dashes=(1.5 * width, 2 * width))
        if side in model.curves:
            yield margin_shape(lens(model.curves[side][:, :3]), side, style)
        yield from self._points(layer)
        if side in model.sections:
            yield margin_shape(lens(model.sections[side]), side, style, 0.7 * model.plane_opacity)
        yield from self._points(layer + 1)

    def _sheet(self, side: int) -> Iterator[Mark]:
        model, style = self.model, self.style
        tinted = faded(style.colour(side) if side else style.muted)
        colour = _blend(faded(style.muted), tinted, model.tint)[:3]
        strength = 0.45 if model.overlap else 1.0  # the hulls are then what matters
        fill, width = (*colour, 0.13 * strength), 0.4 * style.line_width
        for outline, codes in model.sheet.regions(side, self.facing):
            rim = (*colour, 0.5 * strength)
            yield Shape(("sheet", side), self.lens(outline), rim, width, fill, codes=codes)
        net = self.lens(model.sheet.sides[side].net)
        yield Shape(("net", side), net, (*colour, 0.33 * strength), width)

    def _hulls(self, side: int) -> Iterator[Mark]:
        overlap: Overlap | None = self.model.overlap
        if overlap is None:
            return
        lens, plane, width = self.lens, self.model.plane, self.style.line_width

        def seen(line: Floats) -> Floats:
            return lens(line if plane is None else kept(line, side * plane(line)))

        for label, hull in overlap.hulls.items():
            colour, role = self.style.colour(label), ("hull", label)
            outline = hull.outline(lens.sight, lens.matrix)
            if side != self.near:
                yield Shape(role, lens(outline), fill=faded(colour, 0.2))
            yield Shape(role, seen(hull.creases), faded(colour, 0.45), 0.5 * width)
            yield Shape(role, seen(outline), faded(colour), width)
            spokes, dashes = seen(overlap.spokes[label]), (2 * width, 1.5 * width)
            yield Shape(("spokes", label), spokes, faded(colour), 0.8 * width, dashes=dashes)

    def _points(self, layer: int) -> Iterator[Mark]:
        model, style, count = self.model, self.style, self.count
        here = self.layers == layer
        if not here.any():
            return
        # The class that belongs on this side comes first, so that it hides no mistake.
        native = self.near if layer >= 2 else -self.near
        groups = [("halo", self.selection, style.halo(count))]
        for label in (native, -native):
            members = np.flatnonzero(here & (model.labels == label))
            groups.append(("points", members, style.points(label, count)))
        groups += [
            ("inside", model.marked.inside, style.ring(count, inside=True)),
            ("on margin", model.marked.on_margin, style.ring(count, inside=False)),
            ("mistakes", model.marked.mistakes, style.mistake(count)),
        ]
        for role, group, look in groups:
            members = group[here[group]] if len(group) else group
            if len(members) > CROWD and not self.for_print:
                members = self._thinned(members, look["markersize"] / 2)
            if len(members):
                members = members[(model.points[members] @ self.lens.sight).argsort()]
                yield Dots(role, self.spots[members], look, members)

    def _thinned(self, members: Indices, width: float) -> Indices:
        """One point for each occupied cell, so a stray point always shows."""
        last = 2 * self.lens.middle.max() / width
        cells = (self.spots.take(members, axis=0) / width).clip(0, last).astype(np.intp)
        cells -= [cells[:, 0].min(), cells[:, 1].min()]
        keys = cells[:, 0] * (cells[:, 1].max() + 1) + cells[:, 1]
        owners = np.empty(keys.max() + 1, dtype=np.intp)
        owners[keys] = members
        chosen: Indices = members[owners[keys] == members]
        return chosen

    def _numbers(self) -> Iterator[Mark]:
        if self.count > NUMBERED_UP_TO:
            return
        size, reach = 0.85 * self.style.font_size, 1.2 * self.style.point_size(self.count)
        # Points that the lift brings together share one label.
        groups: dict[tuple[int, int], list[int]] = {}
        for index, (x, y) in enumerate(self.spots.tolist()):
            near = (key for key in groups if abs(key[0] - x) + abs(key[1] - y) < size)
            groups.setdefault(next(near, (x, y)), []).append(index + 1)
        for (x, y), numbers in groups.items():
            label = Label("number", ", ".join(map(str, numbers)), x, y, size, self.style.ink)
            yield label._replace(x=label.extent[2] + 0.8 * reach, y=y + reach)
