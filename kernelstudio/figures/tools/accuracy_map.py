"""Cross-validated accuracy over C and γ: a heat map, or bars for a kernel that has no γ."""

import math
from collections.abc import Hashable, Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import Key, in_rows
from kernelstudio.figures.drawing.pen import Box, Ink, Layer, Marker, Pen, text_width
from kernelstudio.figures.drawing.ticks import Tick
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap, Cell
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import short
from kernelstudio.scene import Scene
from kernelstudio.study import Limits, Study

# The shades span at least this much accuracy, so that a point or two never looks like a cliff.
LEAST_RANGE = 0.15
# Above 100%, for the numbers over the bars.
_HEADROOM = 1.1
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def percent(share: float) -> str:
    """To the nearest whole number, but 100 only if every point is right."""
    return str(min(math.floor(100 * share + 0.5 + 1e-9), 100 if share == 1 else 99))


def _widest_label() -> float:
    """In units of the type size."""
    return text_width("100", 10) / 10


def _decade_ticks(values: tuple[float, ...]) -> tuple[Tick, ...]:
    ticks = []
    for place, value in enumerate(values):
        if (exponent := round(math.log10(value), 9)).is_integer():
            power = "10" + f"{exponent:.0f}".translate(_SUPERSCRIPTS)
            ticks.append(Tick(place, short(value) if -2 <= exponent <= 2 else power))
    return tuple(ticks)


class AccuracyMapView(Chart[None]):
    """The cells are part of the backdrop, so following a slider costs only the marks over them."""

    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.accuracy_map: AccuracyMap | None = None
        self.message = ""  # why there is no map
        self.cursor: Cell | None = None
        self._settings = Settings()
        self._marks = Layer(self._paint_marks, self._cell_pixels, is_quick=not for_print)
        self.axes.add_artist(self._marks)
        self._current = Marker("o", 2.3 * style.font_size, edge=style.accent, edge_width=1.8)
        self._current_c = Ink(style.accent, 1.8)
        self._best = Marker("s", style.font_size, edge=style.ink, edge_width=1.4)

    def title(self) -> str:
        return tr("Cross-validated accuracy")

    def caption(self) -> str:
        return tr("The percentage of the points that are classified rightly when held out.")

    def recipe(self) -> Recipe[None]:
        return lambda scene, progress: None

    def show(self, scene: Scene, picture: None) -> None:
        self.follow(scene.study)

    def follow(self, study: Study) -> bool:
        before, self._settings = self._settings, study.settings
        if self._position(before) != self._position(study.settings):
            self.arrange()
        return before != study.settings

    def set_map(self, accuracy_map: AccuracyMap | None, message: str = "") -> None:
        self.accuracy_map, self.message = accuracy_map, message
        self.arrange()

    def backdrop(self) -> Hashable:
        filled = self.accuracy_map.filled if self.accuracy_map else None
        return super().backdrop(), filled, self.message

    def live_artists(self) -> Iterable[Artist]:
        return [self._marks]

    def places(self) -> Floats:
        return np.empty((0, 2))

    def arrange(self) -> None:
        if self.accuracy_map is None:
            whole = Box(0, self.size[0], 0, self.size[1]).grown(-min(1, min(self.size) / 4))
            self.set_frame(whole, Limits(0, 1, 0, 1), Backdrop())
            return
        grid = self.accuracy_map.grid
        rows, columns = grid.shape
        current = Key(self._current, tr("current"))
        if not grid.gammas:
            current = Key(self._current_c, tr("current C"))
        is_drawn = {
            current: self._position(self._settings),
            Key(self._best, tr("best")): self.accuracy_map.best,
            Key(Marker("s", 9, self._shade(1)), tr("% right when held out")): True,
        }
        width = self.box_under(0).width
        # There is room for every key, so that the cells stay put as the marks come and go.
        box = self.box_under(len(in_rows(list(is_drawn), self.small_type, width)))
        legend = in_rows([key for key in is_drawn if is_drawn[key]], self.small_type, width)
        if grid.gammas:
            span, name, ticks = (-0.5, rows - 0.5), "γ", _decade_ticks(grid.gammas)
        else:
            span, name = (0.0, _HEADROOM), tr("accuracy (%)")
            ticks = tuple(Tick(n / 100, str(n)) for n in range(0, 101, 25))
        frame = Backdrop("C", name, _decade_ticks(grid.penalties), ticks, legend)
        self.set_frame(box, Limits(-0.5, columns - 0.5, *span), frame)

    def cell_at(self, pixel: Floats) -> Cell | None:
        place, box = self.from_pixels(pixel), self.box
        if self.accuracy_map is None or not box.holds(place[None])[0]:
            return None
        rows, columns = self.accuracy_map.grid.shape
        row = int((place[1] - box.bottom) / box.height * rows)
        column = int((place[0] - box.left) / box.width * columns)
        return min(row, rows - 1), min(column, columns - 1)

    def box_of(self, cell: tuple[float, float]) -> Box:
        assert self.accuracy_map
        (row, column), (rows, columns), box = cell, self.accuracy_map.grid.shape, self.box
        width, height = box.width / columns, box.height / rows
        left, bottom = box.left + column * width, box.bottom + row * height
        return Box(left, left + width, bottom, bottom + height)

    def paint(self, pen: Pen) -> None:
        filling = self.accuracy_map
        if filling is None:
            self.paint_message(pen, [self.message])
            return
        accuracies = filling.accuracies
        known = accuracies[~np.isnan(accuracies)]
        top = float(known.max(initial=0))
        spread = max(top - float(known.min(initial=1)), LEAST_RANGE)
        for row, column in np.ndindex(filling.grid.shape):
            if filling.has_tried((row, column)):
                # The cube spends most of the shades on the good cells, where the choice is made.
                accuracy = accuracies.item(row, column)
                self._paint_cell(pen, (row, column), accuracy, (1 - (top - accuracy) / spread) ** 3)

    def _paint_cell(self, pen: Pen, cell: Cell, accuracy: float, strength: float) -> None:
        assert self.accuracy_map
        room, box = self.box_of(cell), self._filled_box(cell)
        size = min(self.small_type, 0.85 * room.height, 0.85 * room.width / _widest_label())
        x, y = box.centre if self.accuracy_map.grid.gammas else (box.centre[0], box.top + size)
        if not math.isnan(accuracy):
            pen.fill(box.grown(-0.4).corners, self._shade(strength))
        text = "–" if math.isnan(accuracy) else percent(accuracy)
        pen.text(x, y, text, size, self.style.ink, align=0.5)

    def _filled_box(self, cell: Cell) -> Box:
        """The whole cell, or its bar."""
        assert self.accuracy_map
        box = self.box_of(cell)
        if self.accuracy_map.grid.gammas:
            return box
        accuracy = float(np.nan_to_num(self.accuracy_map.accuracies[cell]))
        return box._replace(top=box.bottom + box.height * accuracy / _HEADROOM)

    def _shade(self, strength: float) -> str:
        """Never so deep that the theme's ink stops being legible on it."""
        share = 0.1 + (0.4 if self.style.is_dark else 0.5) * strength
        paper, good = np.array(to_rgb(self.style.paper)), np.array(to_rgb(self.style.good))
        return to_hex(tuple(paper + share * (good - paper)))

    def _paint_marks(self, pen: Pen) -> None:
        filling = self.accuracy_map
        if filling is None:
            return
        if best := filling.best:
            pen.loop(self._filled_box(best).corners, Ink(self.style.ink, self._best.edge_width))
        if self.cursor:
            pen.loop(self.box_of(self.cursor).corners, Ink(self.style.accent, 1.6))
        if position := self._position(self._settings):
            box = self.box_of(position)
            if filling.grid.gammas:
                ring = self._current._replace(size=min(self._current.size, box.width))
                pen.marks(np.array([box.centre]), ring)
            else:
                self._paint_current_c(pen, box.centre[0], (0, round(position[1])))

    def _paint_current_c(self, pen: Pen, x: float, nearest: Cell) -> None:
        """A line, as a point's height would claim an accuracy. It skips the bar's number."""
        bar, top = self._filled_box(nearest), self.box.top
        ends = [
            (x, bar.bottom),
            (x, bar.top),
            (x, min(bar.top + 2 * self.small_type, top)),
            (x, top),
        ]
        pen.segments(np.array(ends), self._current_c)

    def _position(self, settings: Settings) -> tuple[float, float] | None:
        return self.accuracy_map.grid.position(settings) if self.accuracy_map else None
