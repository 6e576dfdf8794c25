"""The parts that the Results tool's charts share: a heading, and labelled bars."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.cell_chart import CellChart
from kernelstudio.figures.drawing.chart import Backdrop
from kernelstudio.figures.drawing.pen import Box, Ink, Pen, PenArtist, elided, text_width
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.study import Limits

# In units of the type size: the two lines at the top, and the least and most that a bar takes.
_HEADING, _THINNEST_BAR, _THICKEST_BAR = 3.9, 1.5, 2.2
_LABEL_SHARE = 0.42  # of the view's width, beyond which a bar's label is cut


class HeadedChart(CellChart):
    def __init__(
        self, figure: Figure, style: Style, *, for_print: bool = False, has_heading: bool = True
    ) -> None:
        super().__init__(figure, style, for_print=for_print)
        self._has_heading = has_heading
        words = PenArtist(self._paint_words, self._cell_pixels, is_quick=not for_print)
        self.axes.add_artist(words)

    @abstractmethod
    def heading(self) -> tuple[str, str]:
        """Returns the main line and a smaller one under it. Both are empty if nothing is shown."""

    def paint_labels(self, pen: Pen) -> None:
        """Draws any words that lie outside the chart's box."""

    def title(self) -> str:
        return self.heading()[0]

    def caption(self) -> str:
        return "\n".join(filter(None, self.heading()))

    def home(self) -> Cell:
        return self.turned((0, 0))

    def turned(self, cell: Cell) -> Cell:
        """Converts a cell between a table's rows, counted from the top, and the chart's rows."""
        assert self.shape
        return self.shape[0] - 1 - cell[0], cell[1]

    def backdrop(self) -> Hashable:
        return super().backdrop(), self.heading()

    @property
    def under_heading(self) -> float:
        return self.size[1] - (_HEADING if self._has_heading else 0.3) * self.style.font_size

    def _paint_words(self, pen: Pen) -> None:
        (width, height), style, em = self.size, self.style, self.style.font_size
        self.paint_labels(pen)
        looks = (style.allowed(1.35 * em), 1.2, style.ink), (self.small_type, 2.8, style.muted)
        for text, (size, depth, colour) in zip(self.heading(), looks, strict=True):
            if text and self._has_heading:
                size = min(size, size * (width - em) / text_width(text, size))
                pen.text(width / 2, height - depth * em, text, size, colour, align=0.5)


def chart_painter(make_view: Callable[..., CellChart]) -> Painter:
    """Returns a painter of the chart that `make_view(figure, style, for_print=True)` makes."""
    return lambda figure, style: make_view(figure, style, for_print=True).place(Bbox.unit())


class Bar(NamedTuple):
    label: str
    value: float
    text: str  # the value in words
    class_index: int | None = None  # whose colour it has
    is_total: bool = False  # then a line sets it apart from the bars above


class Bars(NamedTuple):
    heading: tuple[str, str] = ("", "")
    axis: str = ""
    bars: tuple[Bar, ...] = ()  # those that do not fit are left off the end
    # It makes the bars that close the chart, given how many of the others fit.
    closing: Callable[[int], tuple[Bar, ...]] = lambda shown: ()


class BarsView(HeadedChart):
    """A chart of horizontal bars, each of which is a cell that can be picked."""

    def __init__(self, figure: Figure, style: Style, bars: Bars, *, for_print: bool = False):
        super().__init__(figure, style, for_print=for_print)
        self.shown: tuple[Bar, ...] = ()
        self.count = 0  # of those shown, without the closing ones
        self._label_room = 0.0
        self.set_bars(bars)

    def set_bars(self, bars: Bars) -> None:
        self._bars, self.cursor = bars, None
        self.arrange()

    def heading(self) -> tuple[str, str]:
        return self._bars.heading

    @property
    def shape(self) -> Cell | None:
        return (len(self.shown), 1) if self.shown else None

    def backdrop(self) -> Hashable:
        return super().backdrop(), self.shown

    def arrange(self) -> None:
        em, small, (_, _, bars, closing) = self.style.font_size, self.small_type, self._bars
        top, bottom = self.under_heading, 2 * em
        room = int((top - bottom) / (_THINNEST_BAR * em))
        self.count = min(len(bars), max(1, room - len(closing(0))))
        self.shown = shown = (*bars[: self.count], *closing(self.count))
        if not shown:
            self.clear_frame()
            return
        longest = max(text_width(bar.label, small) for bar in shown) + 0.1
        self._label_room = min(longest, _LABEL_SHARE * self.size[0])
        left = self._label_room + em
        right = self.size[0] - max(text_width(bar.text, small) for bar in shown) - em
        thickest = _THICKEST_BAR * em * (3 if self.for_print else 1)  # to fill a page
        bottom = min(max(bottom, top - len(shown) * thickest), top - 1)
        low, high = (end(0.0, *(bar.value for bar in shown)) for end in (min, max))
        edge = 0.04 * (high - low) or 1.0
        window = Limits(low - edge, high + edge, 0, 1)
        self.set_frame(Box(left, max(right, left + em), bottom, top), window, Backdrop())

    def paint(self, pen: Pen) -> None:
        if not self.shown:
            return
        box, style, (low, high, _, _) = self.box, self.style, self.window
        zero, scale = box.left - low * box.width / (high - low), box.width / (high - low)
        for row, bar in enumerate(self.shown):
            cell = self.box_of(self.turned((row, 0)))
            above = cell.top
            cell = cell.grown(-0.2 * cell.height)._replace(
                left=zero, right=zero + scale * bar.value
            )
            pen.fill(cell.corners, style.class_colour(bar.class_index))
            if bar.is_total:
                pen.stroke([(box.left, above), (box.right, above)], Ink(style.ink, 0.75))
        pen.stroke([(zero, box.bottom), (zero, box.top)], Ink(style.muted, 0.75, is_crisp=True))

    def paint_labels(self, pen: Pen) -> None:
        box, style, em, small = self.box, self.style, self.style.font_size, self.small_type
        for row, bar in enumerate(self.shown):
            y = self.box_of(self.turned((row, 0))).centre[1]
            label = elided(bar.label, small, self._label_room)
            pen.text(box.left - 0.4 * em, y, label, small, style.ink, align=1)
            pen.text(self.size[0] - 0.5 * em, y, bar.text, small, style.ink, align=1)
        axis = elided(self._bars.axis, small, self.size[0] - em)
        pen.text(self.size[0] / 2, box.bottom - em, axis, small, style.muted, align=0.5)
