"""The base of the two flat views: a box of points, with ticks, axis names and a legend."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, BboxBase, TransformedBbox

from kernelstudio.figures.drawing.bare_axes import BareAxes
from kernelstudio.figures.drawing.legend import ROW_HEIGHT, Rows, draw_legend
from kernelstudio.figures.drawing.markers import BOLD_RINGS_UP_TO, FINE_RINGS_UP_TO, markers
from kernelstudio.figures.drawing.pen import (
    POINTS_PER_INCH,
    Box,
    Ink,
    Pen,
    PenArtist,
    elided,
    text_width,
)
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.drawing.ticks import Tick, cut_to, round_step, spaced_ticks, ticks, widest
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Picture, Underlay, View
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.kinds import NUMBER, ColumnType
from kernelstudio.numerals import subscripted
from kernelstudio.study import Limits

# The gutters, in units of the type size. They ignore the labels, so the box stays still in a pan.
_LEFT, _RIGHT, _BOTTOM, _TOP = 5.0, 0.8, 3.2, 0.5
_TICK_LENGTH = 0.3


class Backdrop(NamedTuple):
    """The names, ticks and legend that are drawn outside the box."""

    x_name: str = ""
    y_name: str = ""
    x_ticks: tuple[Tick, ...] = ()
    y_ticks: tuple[Tick, ...] = ()
    legend: Rows = ()


class Chart(View[Picture]):
    """A view that draws in a flat box.

    `axes` maps data to the box for any overlay. It has no ticks of its own, as those are slow.
    """

    label_room = 3.2  # for a label beside the box, in units of the type size

    def __init__(
        self, figure: Figure, style: Style, *, legend: bool = True, for_print: bool = False
    ) -> None:
        super().__init__(figure, style, legend=legend, for_print=for_print)
        self.small_type = 0.9 * style.font_size
        self.selection: Indices = np.empty(0, dtype=np.intp)
        self.window = Limits(0.0, 1.0, 0.0, 1.0)  # the data that fills the box
        self.frame = Backdrop()
        self.is_draft = False  # whether the picture is one of many frames in a gesture
        self.cell = Bbox.unit()
        self._cell_in_pixels = TransformedBbox(self.cell, figure.transFigure)
        self.size = self._cell_size()
        self.box = self.box_under(0)
        self.axes = figure.add_axes((0, 0, 1, 1), axes_class=BareAxes, autoscale_on=False)
        self.axes.set_axis_off()
        frame, self._underlay, self._live = (
            PenArtist(paint, self._cell_pixels, is_quick=not for_print)
            for paint in (self._paint_frame, self._paint_back_of_box, self._paint_box)
        )
        for artist in (frame, self._underlay, self._live):
            self.axes.add_artist(artist)

    @abstractmethod
    def arrange(self) -> None:
        """Calls `set_frame` to suit the cell and what is shown."""

    @abstractmethod
    def paint(self, pen: Pen) -> None:
        """Draws what is in the box."""

    @abstractmethod
    def places(self) -> Floats:
        """Returns the place of each point, in typographic points."""

    def place(self, cell: Bbox) -> None:
        self.cell, self._cell_in_pixels = cell, TransformedBbox(cell, self.figure.transFigure)
        self.size = self._cell_size()
        self.arrange()

    def highlight(self, selection: Indices) -> None:
        self.selection = selection

    def backdrop(self) -> Hashable:
        return self.box, self.window, self.frame

    def underlay(self) -> Underlay:
        return Underlay(self.underlay_key(), self._underlay)

    def underlay_key(self) -> Hashable:
        """Returns a value that changes whenever what `paint_underlay` draws does."""
        return None

    def paint_underlay(self, pen: Pen) -> None:
        """Draws what lies at the back of the box, and is the same in most frames of a drag."""

    def live_artists(self) -> Iterable[PenArtist]:
        return [self._live]

    def pixel_positions(self) -> Floats:
        return self._pixels_in_box(self.places())

    def _pixels_in_box(self, places: Floats) -> Floats:
        return np.where(self.box.holds(places)[:, None], self.to_pixels(places), np.nan)

    def to_places(self, data: Floats) -> Floats:
        # Subtracting first keeps the digits of a small window that is far from the origin.
        box, (left, right, bottom, top) = self.box, self.window
        places = np.empty(data.shape)
        places[..., 0] = (data[..., 0] - left) * (box.width / (right - left)) + box.left
        places[..., 1] = (data[..., 1] - bottom) * (box.height / (top - bottom)) + box.bottom
        return places

    def to_pixels(self, places: Floats) -> Floats:
        pixels: Floats = places * (self.figure.dpi / POINTS_PER_INCH) + self._cell_pixels().p0
        return pixels

    def from_pixels(self, pixels: Floats) -> Floats:
        places: Floats = (pixels - self._cell_pixels().p0) * (POINTS_PER_INCH / self.figure.dpi)
        return places

    def box_under(self, legend_rows: int) -> Box:
        (width, height), em = self.size, self.style.font_size
        left, bottom = _LEFT * em, _BOTTOM * em
        top = height - _TOP * em - legend_rows * ROW_HEIGHT * self.small_type
        return Box(left, max(width - _RIGHT * em, left + em), bottom, max(top, bottom + em))

    def set_frame(self, box: Box, window: Limits, frame: Backdrop) -> None:
        self.box, self.window, self.frame = box, window, frame
        corners = np.reshape(box, (2, 2)).T / self.size * self.cell.size + self.cell.p0
        self.axes.set_position(Bbox(corners))
        self.axes.viewLim.set_points(np.reshape(window, (2, 2)).T)

    def tick_step(self, span: float, length: float, lines_apart: float) -> float:
        """Returns a round step between ticks.

        It gives at least two ticks, as one shows no scale, unless their labels would touch.
        """
        line = span * self.small_type / length
        step = round_step(min(lines_apart * line, 0.4 * span))
        finer = round_step(0.39 * step)
        return finer if step > span / 2 and finer > 1.3 * line else step

    def level_ticks(
        self, low: float, high: float, box: Box, step: float, column: ColumnType = NUMBER
    ) -> tuple[Tick, ...]:
        return spaced_ticks(low, high, box.width, self.small_type, step, column)

    def side_ticks(
        self, low: float, high: float, box: Box, step: float, column: ColumnType = NUMBER
    ) -> tuple[Tick, ...]:
        """Returns the ticks of the upright axis. Wide labels are turned to run along it."""
        size, room = self.small_type, self.label_room * self.style.font_size
        band = box.height / (high - low)  # the length of axis that one word has
        marks = ticks(low, high, 1.3 * size / band if column.has_words else step, column)
        if column.has_words and band < room + size:
            return cut_to(marks, size, room)
        if self.fit_the_gutter(marks):
            return marks
        return spaced_ticks(low, high, box.height, size, step, column)

    @contextmanager
    def ringed(
        self, pen: Pen, on_margin: Floats, inside: Floats, count: int, *, is_fine: bool = False
    ) -> Iterator[None]:
        """Draws rings under the points of the `with` block, and a few bold rings over them."""
        signs, least = markers(self.style, count), self.extents.most_rings
        is_many = max(len(on_margin), least) > BOLD_RINGS_UP_TO
        is_fine = is_fine or least > BOLD_RINGS_UP_TO
        is_faint = max(len(on_margin) + len(inside), least) > FINE_RINGS_UP_TO
        fine = signs.faint_rings if is_faint else signs.fine_rings
        shaded = fine[True] if is_fine or is_faint else signs.ring(len(inside), inside=True)
        pen.marks(inside, shaded, is_crowd=True)
        if is_fine := is_fine or is_many:
            pen.marks(on_margin, (fine if is_many else signs.fine_rings)[False], is_crowd=True)
        yield
        if not is_fine:
            pen.marks(on_margin, signs.on_margin)

    def paint_points(self, pen: Pen, places: Floats, looks: PointLooks) -> None:
        looks.paint(pen, places, self.selection, repeats=self.is_draft)

    def paint_message(self, pen: Pen, sentences: Iterable[str]) -> None:
        """Writes a message in the middle of the box, with each sentence on lines of its own."""
        size, lines = 1.08 * self.style.font_size, []
        for sentence in sentences:
            lines += wrapped(sentence, max(self.box.width - 2 * size, 8 * size), size)
        x, middle = self.box.centre
        for row, line in enumerate(lines):
            y = middle + 1.5 * size * ((len(lines) - 1) / 2 - row)
            pen.text(x, y, line, size, self.style.muted, align=0.5)

    def _cell_pixels(self) -> BboxBase:
        return self._cell_in_pixels

    def _cell_size(self) -> tuple[float, float]:
        width, height = self.cell.size * self.figure.get_size_inches() * POINTS_PER_INCH
        return max(float(width), 1.0), max(float(height), 1.0)

    def fit_the_gutter(self, marks: tuple[Tick, ...]) -> bool:
        return widest(marks, self.small_type) <= self.label_room * self.style.font_size

    def _paint_back_of_box(self, pen: Pen) -> None:
        pen.clip(self.box)
        self.paint_underlay(pen)

    def _paint_box(self, pen: Pen) -> None:
        pen.clip(self.box)
        self.paint(pen)
        pen.clip(None)
        pen.loop(self.box.corners, Ink(self.style.rule, 0.75, is_crisp=True))

    def _paint_frame(self, pen: Pen) -> None:
        box, frame, style, small = self.box, self.frame, self.style, self.small_type
        em, ends = style.font_size, []
        length, upright = _TICK_LENGTH * em, not self.fit_the_gutter(frame.y_ticks)
        for value, label in frame.x_ticks:
            x = float(self.to_places(np.array([value, self.window.bottom]))[0])
            ends.append([(x, box.bottom), (x, box.bottom - length)])
            if text_width(label, small) / 2 <= min(x, self.size[0] - x):
                pen.text(x, box.bottom - em, label, small, style.muted, align=0.5)
        for value, label in frame.y_ticks:
            y = float(self.to_places(np.array([self.window.left, value]))[1])
            ends.append([(box.left, y), (box.left - length, y)])
            if not upright:
                pen.text(box.left - 1.8 * length, y, label, small, style.muted, align=1)
            elif text_width(label, small) / 2 <= min(y - box.bottom + em / 2, self.size[1] - y):
                pen.text(box.left - em, y, label, small, style.muted, align=0.5, upright=True)
        pen.segments(ends, Ink(style.rule, 0.75, is_crisp=True))
        x, y = box.centre
        x_name, y_name = subscripted(frame.x_name), subscripted(frame.y_name)
        x_name = elided(x_name, em, box.right)  # a long one reaches under the gutter
        x = min(x, box.right - text_width(x_name, em) / 2)
        pen.text(x, 0.9 * em, x_name, em, style.ink, align=0.5)
        y_name = elided(y_name, em, 2 * min(y, self.size[1] - y))
        # On screen the name keeps its place while the labels beside it change.
        taken = small if upright else widest(frame.y_ticks, small)
        x = box.left - taken - 1.4 * em if self.for_print else 0.0
        pen.text(max(x, 0.7 * em), y, y_name, em, style.ink, align=0.5, upright=True)
        draw_legend(pen, frame.legend, box.left, box.top + 0.25 * em, small, style.ink)
