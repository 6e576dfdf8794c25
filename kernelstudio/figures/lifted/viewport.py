"""Draws the lifted geometry on a figure, as a camera sees it."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.legend import ROW_HEIGHT, Key, Rows, draw_legend, in_rows
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Pen, PenArtist
from kernelstudio.figures.lifted.camera_projection import FACE_ON, CameraProjection, along_plane
from kernelstudio.figures.lifted.cuboid import LOWEST, TALLEST
from kernelstudio.figures.lifted.drawing import Drawing
from kernelstudio.figures.lifted.geometry import Geometry
from kernelstudio.figures.lifted.marks import Mark, TextMark
from kernelstudio.figures.lifted.palette import Palette
from kernelstudio.figures.lifted.walls import room_for_box, walls
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Underlay
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.study import Camera


class Viewport:
    """The part of a figure that shows the lifted geometry.

    Its fields may be set at any time, because the marks are worked out when the figure is drawn.
    """

    def __init__(self, figure: Figure, style: Style, *, has_legend: bool, for_print: bool) -> None:
        self.figure, self.style, self._palette = figure, style, Palette(style)
        self.has_legend = has_legend
        self.cell = Bbox.unit()
        self.geometry: Geometry | None = None
        self.camera = Camera()
        self.selection: Indices = np.empty(0, dtype=np.intp)
        self.keys: list[Key] = []
        self.room_for: list[Key] = []  # keys to leave room for, so that the box does not move
        self.is_rough = self.is_rotating = False  # either is a reason to drop some detail
        self._on_walls: list[TextMark] = []  # the labels that were last drawn with the walls
        self._small_type = 0.9 * style.font_size
        legend, self._walls_artist, self.artist = (
            PenArtist(paint, self._cell_pixels, is_quick=not for_print)
            for paint in (self._paint_legend, self._paint_walls, self._paint_contents)
        )
        for artist in (legend, self._walls_artist, self.artist):
            figure.add_artist(artist)

    @property
    def can_rotate(self) -> bool:
        return not (self.geometry and self.geometry.box.is_planar)

    @property
    def is_edge_on(self) -> bool:
        has_plane = bool(self.geometry and self.geometry.plane)
        return self.camera.is_edge_on and self.can_rotate and has_plane

    @property
    def seen_from(self) -> Camera:
        """The camera in use, which follows the plane while the user looks along the plane."""
        if not (self.is_edge_on and self.geometry and self.geometry.plane):
            return self.camera if self.can_rotate else FACE_ON
        return along_plane(self.camera, self.geometry.plane.normal / self.geometry.box.shape)

    def palette_for(self, geometry: Geometry) -> Palette:
        if self._palette.style.pair != geometry.focus.pair:
            self._palette = Palette(self.style.for_pair(geometry.focus.pair))
        return self._palette

    def backdrop(self) -> Hashable:
        return tuple(self.keys), tuple(self.room_for)

    def underlay(self) -> Underlay:
        """Returns the layer of the box's walls, with their ticks and names."""
        geometry = self.geometry
        axes = geometry and (geometry.box, geometry.names, geometry.floor_types)
        return Underlay((axes, self.seen_from, self.is_rotating), self._walls_artist)

    def box_height(self) -> float:
        """Returns the box's height that fills the cell, leaving room for the labels and the floor.

        It assumes a low camera.
        """
        (width, height), em = self._size(), self.style.font_size
        return min(max(round((height - 5 * em) / max(width - 4 * em, 1) - 0.3, 2), LOWEST), TALLEST)

    def marks(self) -> list[Mark]:
        """Returns all the marks, in the order in which they are drawn."""
        area = self._layout()[1]
        return [*self._walls(area), *self._contents(area)]

    def pixel_positions(self) -> Floats:
        if self.geometry is None:
            return np.empty((0, 2))
        area = self._layout()[1]
        spots = self._to_paper(self.geometry, area)(self.geometry.points)
        pixels = spots * (self.figure.dpi / POINTS_PER_INCH) + self._cell_pixels().p0
        return self.geometry.focus.scattered(np.where(area.holds(spots)[:, None], pixels, np.nan))

    def _walls(self, area: Box) -> Iterator[Mark]:
        if geometry := self.geometry:
            to_paper = self._to_paper(geometry, area)
            marks = walls(
                geometry.box,
                geometry.names,
                geometry.floor_types,
                to_paper,
                area,
                self.style,
                self.is_rotating,
            )
            self._on_walls = [mark for mark in marks if isinstance(mark, TextMark)]
            yield from marks

    def _contents(self, area: Box) -> Iterator[Mark]:
        if geometry := self.geometry:
            to_paper = self._to_paper(geometry, area)
            is_rough = self.is_rough or self.is_rotating
            palette, selection = self.palette_for(geometry), geometry.focus.own(self.selection)
            yield from Drawing(
                geometry, to_paper, area, palette, selection, is_rough, self.is_edge_on
            ).marks(self._on_walls)

    def _paint_legend(self, pen: Pen) -> None:
        rows, area = self._layout()
        draw_legend(pen, rows, self._small_type, area.top, self._small_type, self.style.ink)

    def _paint_walls(self, pen: Pen) -> None:
        self._paint(pen, self._walls)

    def _paint_contents(self, pen: Pen) -> None:
        self._paint(pen, self._contents)

    def _paint(self, pen: Pen, marks_in: Callable[[Box], Iterator[Mark]]) -> None:
        area = self._layout()[1]
        pen.clip(area)
        for mark in marks_in(area):
            mark.paint(pen)

    def _to_paper(self, geometry: Geometry, area: Box) -> CameraProjection:
        box, camera = geometry.box, self.seen_from
        return CameraProjection(camera, box.shape, room_for_box(area, box, camera, self.style))

    def _layout(self) -> tuple[Rows, Box]:
        """Returns the legend's rows, and the area below them.

        An empty legend still takes one row, so that the box does not jump.
        """
        width, height = self._size()
        rows, size = Rows(), self._small_type
        if self.has_legend:
            rows = in_rows(self.keys, size, width - 1.5 * size)
            kept = in_rows(self.room_for, size, width - 1.5 * size)
            height -= (max(1, len(rows), len(kept)) + 0.15) * ROW_HEIGHT * size
        return rows, Box(0, max(width, 1), 0, max(height, 1))

    def _size(self) -> tuple[float, float]:
        width, height = self.cell.size * self.figure.get_size_inches() * POINTS_PER_INCH
        return float(width), float(height)

    def _cell_pixels(self) -> Bbox:
        return Bbox(self.figure.transFigure.transform(self.cell.get_points()))
