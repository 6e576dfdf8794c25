"""Turns the geometry into marks, in drawing order: the far side, the plane, then the near side."""

from collections.abc import Iterator

import numpy as np

from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.numbering import Room
from kernelstudio.figures.drawing.pen import Box, Marker
from kernelstudio.figures.lifted.camera_projection import CameraProjection
from kernelstudio.figures.lifted.clipping import joined, kept
from kernelstudio.figures.lifted.curve import Curve
from kernelstudio.figures.lifted.geometry import Geometry
from kernelstudio.figures.lifted.marks import Dots, Mark, Numbers, Shape, TextMark
from kernelstudio.figures.lifted.palette import Palette
from kernelstudio.figures.lifted.sheet import NET, ROUGH_NET, Sheet
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, UNLABELLED
from kernelstudio.learning.arrays import Floats, Indices

# Mixed classes are drawn in this many slices by depth, so that neither class hides the other.
SLICES = 4
# If one class has this share of the points, the few other points are simply drawn on top.
MOSTLY = 0.8


class Drawing:
    def __init__(
        self,
        geometry: Geometry,
        to_paper: CameraProjection,
        cell: Box,
        palette: Palette,
        selection: Indices,
        is_rough: bool,
        is_edge_on: bool,
    ) -> None:
        """`is_rough` is set while the mouse moves, and leaves out some of the thin lines."""
        self.is_rough, self.is_edge_on = is_rough, is_edge_on
        self.plane_is_line = is_edge_on or geometry.box.is_planar
        self.geometry, self.to_paper, self.cell, self.palette = geometry, to_paper, cell, palette
        self.count = len(geometry.points)
        # On paper or a slide, with few points, the surface is faint so that the points and plane
        # show.
        self.is_spare = palette.style.has_fixed_type and self.count <= NUMBERED_UP_TO
        # Markers overlap more in 3-D, so rings count as points when deciding whether to shrink
        # them.
        rings = len(geometry.marked.on_margin) + len(geometry.marked.inside)
        self.load = self.count + rings if self.count <= CROWD < self.count + rings else self.count
        self.signs, self.is_crowd = markers(palette.style, self.load), self.load > CROWD
        self.looks = geometry.focus.looks(palette.style, self.load)
        self.spots = to_paper(geometry.points)
        self.depths = geometry.points @ to_paper.towards
        self.selection = selection
        if isinstance(geometry.sheet, Sheet) and geometry.shows_sheet:
            self.regions = geometry.sheet.regions(to_paper.sight)
        # The sign of f on the viewer's side of the plane.
        plane = geometry.plane
        self.near = 1 if plane is None or plane.normal @ to_paper.sight >= 0 else -1
        self.layers = self._layers()
        self.least_slice = self.count // (2 * SLICES)  # fewer points than this hide no others

    def marks(self, written: list[TextMark]) -> Iterator[Mark]:
        """Yields the marks. The points' numbers keep clear of what is already `written`."""
        geometry, to_paper, palette = self.geometry, self.to_paper, self.palette
        if geometry.has_number_line:
            yield from self._number_line()
        if geometry.plane is None:
            yield from self._sheet(0)
            yield from self._hulls(0)
            yield from self._points(0)
        else:
            yield from self._half(-self.near, 0)
            if (opacity := geometry.plane_opacity) and 0 in geometry.sections:
                edge, fill = palette.plane(opacity)
                if self.plane_is_line:
                    edge = palette.line._replace(colour=(palette.style.ink, opacity))
                yield Shape("plane", self._section(0), edge, fill)
            yield from self._half(self.near, 2)
        if geometry.overlap:
            yield Dots("shared point", to_paper(geometry.overlap.point[None]), palette.shared_point)
        if geometry.origin is not None:
            yield Dots("origin", to_paper(geometry.origin[None]), palette.origin)
        for members, marker in self.looks.spotlights(self.selection):
            yield Dots("spotlight", self.spots[members], marker)
        if geometry.focus.is_numbered and geometry.shows_numbers:
            yield self._numbers([text.extent for text in written])

    def _section(self, side: int) -> Floats:
        """Returns the outline of the plane or of a margin, on the paper.

        Seen from the side it is a single stroke, because a line there and back would fill in the
        dashes.
        """
        corners = self.to_paper(self.geometry.sections[side])
        if not self.is_edge_on or not len(corners):
            return corners
        along = corners[:, np.ptp(corners, axis=0).argmax()]
        return corners[[along.argmin(), along.argmax()]]

    def _number_line(self) -> Iterator[Mark]:
        """Yields the number line, with the unlifted points and the decision boundary on it."""
        geometry, to_paper, palette = self.geometry, self.to_paper, self.palette

        def dropped(positions: Floats) -> Floats:
            return to_paper(positions * (1, 1, 0) - (0, 0, 1))

        ends, feet = dropped(np.array([(-1, 0, 0), (1, 0, 0)])), dropped(geometry.points)
        yield Shape("number line", ends, palette.number_line)
        if self.count <= NUMBERED_UP_TO:
            yield Shape("rises", joined(np.stack([feet, self.spots], axis=1)), palette.rise)
        focus, everyone, many = geometry.focus, np.arange(self.count), max(self.count, CROWD + 1)
        classes = np.unique(focus.classes).tolist()
        for members, small in focus.looks(palette.style, many).by_marker(everyone, classes):
            yield Dots("feet", feet[members], small, is_crowd=True)
        if (cuts := geometry.curves.get(0)) is not None:
            drops = joined(np.stack([to_paper(cuts), dropped(cuts)], axis=1))
            yield Shape("drops", drops, palette.stem)
            yield Dots("dropped cut", dropped(cuts), palette.crossing)

    def _layers(self) -> Indices:
        """Returns, for each point, how many of the plane and its two margins lie behind it."""
        if self.geometry.levels is None:
            return np.zeros(self.count, dtype=np.intp)
        if not self.geometry.plane_opacity:
            return np.full(self.count, 2)
        if self.plane_is_line:  # a line hides no points
            return np.full(self.count, 3)
        towards, margin = self.near * self.geometry.levels, self.geometry.margin
        layers = (towards > -margin).astype(np.intp) + (towards >= 0) + (towards >= margin)
        # A point on a margin or on the plane is drawn over it, whichever way its f was rounded.
        on = self.geometry.marked.on_margin
        layers[on] = np.where(towards[on] > 0, 3, 1) if margin else 3
        return layers

    def _half(self, side: int, layer: int) -> Iterator[Mark]:
        geometry, to_paper, palette = self.geometry, self.to_paper, self.palette
        yield from self._sheet(side)
        yield from self._hulls(side)
        if geometry.stems is not None:
            own = self.layers // 2 == layer // 2
            stems = joined(np.stack([self.spots[own], to_paper(geometry.stems[own])], axis=1))
            yield Shape(("stems", side), stems, palette.stem)
        if side in geometry.curves and not (self.is_rough or self.is_edge_on or self.is_spare):
            curve = to_paper(geometry.curves[side])
            yield Shape(("margin curve", side), curve, palette.margin(side))
        # The decision boundary lies in the plane. It is drawn last if points would hide it there.
        is_buried = self.is_crowd or not geometry.plane_opacity or geometry.is_cut_at_points
        if side == self.near and geometry.trail is not None:
            yield Shape("trail", to_paper(geometry.trail), palette.stem)
        if side == self.near and not is_buried:
            yield from self._cut()
        yield from self._points(layer)
        if side in geometry.sections and geometry.plane_opacity:
            ink = palette.margin(side, 1.0 if self.is_edge_on else 0.7 * geometry.plane_opacity)
            yield Shape(("margin", side), self._section(side), ink)
        yield from self._points(layer + 1)
        if side == self.near and is_buried:
            yield from self._cut()

    def _cut(self) -> Iterator[Mark]:
        if (cut := self.geometry.curves.get(0)) is None:
            return
        if self.geometry.is_cut_at_points:
            yield Dots("cut", self.to_paper(cut), self.palette.crossing)
        elif not self.is_edge_on:  # from the side, the boundary would only thicken the plane
            yield Shape("cut", self.to_paper(cut), self.palette.cut)

    def _sheet(self, side: int) -> Iterator[Mark]:
        geometry, sheet, to_paper = self.geometry, self.geometry.sheet, self.to_paper
        if not geometry.shows_sheet:
            return
        if isinstance(sheet, Curve):
            ink = self.palette.curve(side, geometry.tint)
            yield Shape(("curve", side), to_paper(sheet.part(side)), ink)
        elif sheet:
            # The surface is faint when other things in the picture matter more.
            is_faint = geometry.hulls or self.is_edge_on or self.is_spare
            strength = 0.45 if is_faint else 1.0
            rim, fill, net = self.palette.sheet(side, geometry.tint, strength)
            edge, cells = (None, ROUGH_NET) if self.is_rough else (rim, NET)
            for own_side, outline, codes in self.regions:
                if own_side == side:
                    yield Shape(("sheet", side), to_paper(outline), edge, fill, codes)
            if not self.is_spare:
                yield Shape(("net", side), to_paper(sheet.net(side, cells)), net)

    def _hulls(self, side: int) -> Iterator[Mark]:
        overlap, to_paper, plane = self.geometry.overlap, self.to_paper, self.geometry.plane

        def seen(line: Floats) -> Floats:
            return to_paper(line if plane is None else kept(line, side * plane(line)))

        for label, hull in self.geometry.hulls.items():
            edge, fill, crease, spoke = self.palette.hull(label)
            outline = hull.outline(to_paper.sight, to_paper.matrix)
            if side != self.near:
                yield Shape(("hull", label), to_paper(outline), fill=fill)
            yield Shape(("creases", label), seen(hull.creases), crease)
            yield Shape(("hull edge", label), seen(outline), edge)
            if overlap:
                yield Shape(("spokes", label), seen(overlap.spokes[label]), spoke)

    def _points(self, layer: int) -> Iterator[Mark]:
        geometry, marked, signs = self.geometry, self.geometry.marked, self.signs
        is_here = self.layers == layer
        here = is_here.nonzero()[0]
        if not len(here):
            return
        is_crowd = self.is_crowd

        def dots(role: str, members: Indices, marker: Marker) -> Iterator[Mark]:
            if len(members):
                spots = self.spots.take(members, axis=0)
                yield Dots(role, spots, marker, members, is_crowd)

        yield from dots("halo", self.selection[is_here[self.selection]], signs.halo)
        for role, members in (("inside", marked.inside), ("on margin", marked.on_margin)):
            ring = signs.ring(max(len(members), geometry.most_rings), inside=role == "inside")
            yield from dots(role, members[is_here[members]], ring)
        classes = geometry.focus.classes
        counts = np.bincount(classes[here] - UNLABELLED)
        commonest_first = np.argsort(-counts)[: np.count_nonzero(counts)] + UNLABELLED
        is_mixed = counts.max() < MOSTLY * len(here)
        if is_mixed or not is_crowd:
            here = here[self.depths[here].argsort()]
        step = max(-(-len(here) // SLICES), self.least_slice) if is_mixed else len(here)
        for start in range(0, len(here), step):
            members, order = here[start : start + step], commonest_first.tolist()
            for alike, marker in self.looks.by_marker(members, order):
                yield from dots("points", alike, marker)
        yield from dots("mistakes", marked.mistakes[is_here[marked.mistakes]], signs.mistake)
        yield from dots("blamed", marked.blamed[is_here[marked.blamed]], signs.blame)

    def _numbers(self, written: list[Box]) -> Mark:
        style, marked = self.palette.style, self.geometry.marked
        has_ring = np.zeros(self.count, dtype=bool)
        has_ring[marked.on_margin] = has_ring[marked.inside] = has_ring[marked.blamed] = True
        size = style.point_size(self.count)
        labels = self.geometry.focus.numbers(self.spots, has_ring, self.cell, size)
        return Numbers(
            "numbers", labels, Room(self.cell, written), 0.9 * style.font_size, style.ink
        )
