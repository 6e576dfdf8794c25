"""The geometry as the camera sees it: the far side, then the plane, then the near side."""

from collections.abc import Iterator

import numpy as np

from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.numbering import Room, numbered
from kernelstudio.figures.drawing.pen import Box, Marker
from kernelstudio.figures.lifted.camera_projection import CameraProjection
from kernelstudio.figures.lifted.clipping import joined, kept
from kernelstudio.figures.lifted.geometry import Geometry
from kernelstudio.figures.lifted.marks import Dots, Mark, Numbers, Shape
from kernelstudio.figures.lifted.palette import Palette
from kernelstudio.figures.lifted.sheet import NET, ROUGH_NET
from kernelstudio.figures.theme import NUMBERED_UP_TO
from kernelstudio.learning.arrays import Floats, Indices

# Mixed classes take turns by depth, in this many slices, so that neither buries the other.
SLICES = 4
# Where one class leads by this share of the points, the other's few are simply drawn on top.
MOSTLY = 0.6


class Drawing:
    def __init__(
        self,
        geometry: Geometry,
        to_paper: CameraProjection,
        cell: Box,
        palette: Palette,
        selection: Indices,
        is_rough: bool,
    ) -> None:
        """While the mouse moves it is rough: the same picture with fewer thin lines."""
        self.is_rough = is_rough
        self.geometry, self.to_paper, self.cell, self.palette = geometry, to_paper, cell, palette
        self.count = len(geometry.points)
        self.signs, self.is_crowd = markers(palette.style, self.count), palette.is_crowd(self.count)
        self.spots = to_paper(geometry.points)
        self.depths = geometry.points @ to_paper.towards
        self.selection = selection[selection < self.count]
        self.facing = geometry.sheet.facing(to_paper.sight)
        # The sign of f on the viewer's side of the plane.
        self.near = (
            1 if geometry.plane is None or geometry.plane.normal @ to_paper.sight >= 0 else -1
        )
        self.layers = self._layers()
        self.least_slice = self.count // (2 * SLICES)  # a smaller share of the points buries none

    def marks(self) -> Iterator[Mark]:
        geometry, to_paper, palette = self.geometry, self.to_paper, self.palette
        if geometry.plane is None:
            yield from self._sheet(0)
            yield from self._hulls(0)
            yield from self._points(0)
        else:
            yield from self._half(-self.near, 0)
            if geometry.plane_opacity:
                yield Shape(
                    "plane", to_paper(geometry.sections[0]), *palette.plane(geometry.plane_opacity)
                )
            yield from self._half(self.near, 2)
        if geometry.overlap:
            yield Dots("shared point", to_paper(geometry.overlap.point[None]), palette.shared_point)
        if self.count <= NUMBERED_UP_TO:
            yield self._numbers()

    def _layers(self) -> Indices:
        """For each point, how many of the margins and the plane lie behind it."""
        if self.geometry.levels is None:
            return np.zeros(self.count, dtype=np.intp)
        if not self.geometry.plane_opacity:
            return np.full(self.count, 2)
        towards = self.near * self.geometry.levels
        layers = (towards > -1).astype(np.intp) + (towards >= 0) + (towards >= 1)
        # A point on a margin is drawn over it, whichever way its f was rounded.
        on = self.geometry.marked.on_margin
        layers[on] = np.where(towards[on] > 0, 3, 1)
        return layers

    def _half(self, side: int, layer: int) -> Iterator[Mark]:
        geometry, to_paper, palette = self.geometry, self.to_paper, self.palette
        yield from self._sheet(side)
        yield from self._hulls(side)
        if geometry.stems is not None:
            own = self.layers // 2 == layer // 2
            stems = joined(np.stack([self.spots[own], to_paper(geometry.stems[own])], axis=1))
            yield Shape(("stems", side), stems, palette.stem)
        if side in geometry.curves and not self.is_rough:
            yield Shape(
                ("margin curve", side), to_paper(geometry.curves[side]), palette.margin(side)
            )
        # The cut lies in the plane, but a crowd, or points that have dropped, would bury it.
        is_buried = self.is_crowd or not geometry.plane_opacity
        cut = Shape("cut", to_paper(geometry.curves[0]), palette.cut)
        if side == self.near and geometry.trail is not None:
            yield Shape("trail", to_paper(geometry.trail), palette.stem)
        if side == self.near and not is_buried:
            yield cut
        yield from self._points(layer)
        if side in geometry.sections and geometry.plane_opacity:
            ink = palette.margin(side, 0.7 * geometry.plane_opacity)
            yield Shape(("margin", side), to_paper(geometry.sections[side]), ink)
        yield from self._points(layer + 1)
        if side == self.near and is_buried:
            yield cut

    def _sheet(self, side: int) -> Iterator[Mark]:
        geometry, to_paper = self.geometry, self.to_paper
        strength = 0.45 if geometry.overlap else 1.0  # the hulls are then what matters
        rim, fill, net = self.palette.sheet(side, geometry.tint, strength)
        for outline, codes in geometry.sheet.regions(side, self.facing):
            yield Shape(
                ("sheet", side), to_paper(outline), None if self.is_rough else rim, fill, codes
            )
        cells = ROUGH_NET if self.is_rough else NET
        yield Shape(("net", side), to_paper(geometry.sheet.net(side, cells)), net)

    def _hulls(self, side: int) -> Iterator[Mark]:
        overlap, to_paper, plane = self.geometry.overlap, self.to_paper, self.geometry.plane
        if overlap is None:
            return

        def seen(line: Floats) -> Floats:
            return to_paper(line if plane is None else kept(line, side * plane(line)))

        for label, hull in overlap.hulls.items():
            edge, fill, crease, spoke = self.palette.hull(label)
            outline = hull.outline(to_paper.sight, to_paper.matrix)
            if side != self.near:
                yield Shape(("hull", label), to_paper(outline), fill=fill)
            yield Shape(("creases", label), seen(hull.creases), crease)
            yield Shape(("hull edge", label), seen(outline), edge)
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
            ring = signs.ring(len(members), inside=role == "inside")
            yield from dots(role, members[is_here[members]], ring)
        lead = float(geometry.labels[here].sum())
        is_mixed, most = abs(lead) < MOSTLY * len(here), 1 if lead >= 0 else -1
        if is_mixed or not is_crowd:
            here = here[self.depths[here].argsort()]
        step = max(-(-len(here) // SLICES), self.least_slice) if is_mixed else len(here)
        for start in range(0, len(here), step):
            members = here[start : start + step]
            leads = geometry.labels[members] == most
            yield from dots("points", members[leads], signs.points[most])
            yield from dots("points", members[~leads], signs.points[-most])
        yield from dots("mistakes", marked.mistakes[is_here[marked.mistakes]], signs.mistake)
        yield from dots("blamed", marked.blamed[is_here[marked.blamed]], signs.blame)

    def _numbers(self) -> Mark:
        style, marked = self.palette.style, self.geometry.marked
        has_ring = np.zeros(self.count, dtype=bool)
        has_ring[marked.on_margin] = has_ring[marked.inside] = has_ring[marked.blamed] = True
        labels = numbered(self.spots, has_ring, self.cell, style.point_size(self.count))
        return Numbers("numbers", labels, Room(self.cell), 0.9 * style.font_size, style.ink)
