"""Draws the scores for each C and γ as a heat map, or as bars if the kernel has no γ."""

import math
from collections.abc import Hashable

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.cell_chart import CellChart
from kernelstudio.figures.drawing.chart import Backdrop
from kernelstudio.figures.drawing.legend import Key, in_rows
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen, text_width
from kernelstudio.figures.drawing.ticks import Tick
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import percent, short
from kernelstudio.study import Limits, Study

# The shades span at least this much accuracy, so that a point or two never looks like a cliff.
LEAST_RANGE = 0.15
_ALL_NAMED = 8  # values along an axis
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _power(filling: AccuracyMap) -> int:
    """Returns the power of ten that scales the errors, so the smallest shows three digits."""
    least = float(filling.scores[filling.best]) if filling.best else 0.0
    power = math.floor(math.log10(least)) if least else 0
    return 0 if -1 <= power <= 2 else power


def _labels(filling: AccuracyMap) -> list[str]:
    unit = 10.0 ** _power(filling) if filling.is_error else 1

    def label(score: float) -> str:
        if not filling.is_error:
            return percent(score)
        error = score / unit
        return "≥10³" if error >= 999.5 else f"{error:#.3g}".rstrip(".").lstrip("0") or "0"

    return ["–" if math.isnan(score) else label(score) for score in filling.filled]


def _decade(exponent: float) -> str:
    return "10" + f"{exponent:.0f}".translate(_SUPERSCRIPTS)


def _ticks(values: tuple[float, ...]) -> tuple[Tick, ...]:
    """Returns the ticks of an axis with these values.

    If there are many values, only the powers of ten get a tick. If too few values are powers of
    ten, the ticks are evenly spaced.
    """
    ticks = []
    for place, value in enumerate(values):
        if (exponent := round(math.log10(value), 9)).is_integer():
            ticks.append(Tick(place, short(value) if -2 <= exponent <= 2 else _decade(exponent)))
    if len(values) > _ALL_NAMED and len(ticks) > 2:
        return tuple(ticks)
    every = math.ceil(len(values) / _ALL_NAMED)
    return tuple(Tick(place, short(value)) for place, value in enumerate(values))[::every]


class AccuracyMapView(CellChart):
    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.accuracy_map: AccuracyMap | None = None
        self._settings = Settings()
        self._current = Marker("o", 2.3 * style.font_size, edge=style.accent, edge_width=1.8)
        self._current_c = Ink(style.accent, 1.8)
        self._best = Marker("s", style.font_size, edge=style.ink, edge_width=1.4)

    def title(self) -> str:
        return tr("The results for other settings")

    def caption(self) -> str:
        return tr("Each cell shows a model's result on points that it was not trained on.")

    @property
    def shape(self) -> Cell | None:
        return self.accuracy_map.grid.shape if self.accuracy_map else None

    def home(self) -> Cell:
        row, column = self._position(self._settings) or (0, 0)
        return round(row), round(column)

    def follow(self, study: Study) -> bool:
        before, self._settings = self._settings, study.settings
        if self._position(before) != self._position(study.settings):
            self.arrange()
        return before != study.settings

    def set_map(self, accuracy_map: AccuracyMap | None, message: str = "") -> None:
        shape = self.shape
        self.accuracy_map, self.message = accuracy_map, message
        if shape != self.shape:
            self.cursor = None
        self.arrange()

    def backdrop(self) -> Hashable:
        filled = self.accuracy_map.filled if self.accuracy_map else None
        return super().backdrop(), filled, self.message

    def arrange(self) -> None:
        if (filling := self.accuracy_map) is None:
            self.clear_frame()
            return
        grid, unit = filling.grid, tr("cross-validation accuracy (%)")
        (rows, columns), space = grid.shape, tr(grid.base.kernel_kind.title)
        current = Key(self._current, tr("current"))
        if not grid.gammas:
            current = Key(self._current_c, tr("current {name}").format(name=tr(grid.across.label)))
        if filling.is_validated:
            unit = tr("validation accuracy (%)")
        if filling.is_error:
            is_validated = filling.is_validated
            unit = tr("validation RMS error") if is_validated else tr("cross-validation RMS error")
            unit += f" ÷ {_decade(power)}" if (power := _power(filling)) else ""
        unit += "" if grid.gammas else f" · {space}"
        is_drawn = {
            current: self._position(self._settings),
            Key(self._best, tr("best")): filling.best,
            Key(Marker("s", 9, self.shade(self.style.good, 1)), unit): True,
        }
        width = self.box_under(0).width
        # There is room for every key, so that the cells stay put as the marks come and go.
        box = self.box_under(len(in_rows(list(is_drawn), self.small_type, width)))
        legend = in_rows([key for key in is_drawn if is_drawn[key]], self.small_type, width)
        title = tr("RMS error") if filling.is_error else tr("accuracy (%)")
        span = (0.0, self._top_of_axis(box))
        ticks = tuple(Tick(n / 100, str(n)) for n in range(0, 101, 25))
        if grid.gammas:
            span, ticks, title = (
                (-0.5, rows - 0.5),
                _ticks(grid.bandwidths or grid.gammas),
                f"{grid.width.label} ({space})",
            )
        elif filling.is_error:
            ticks = ()
        frame = Backdrop(tr(grid.across.label), title, _ticks(grid.penalties), ticks, legend)
        self.set_frame(box, Limits(-0.5, columns - 0.5, *span), frame)

    def paint(self, pen: Pen) -> None:
        filling = self.accuracy_map
        if filling is None:
            self.paint_message(pen, [self.message])
            return
        cells = [cell for cell in np.ndindex(filling.grid.shape) if filling.has_tried(cell)]
        scores, labels = np.array(filling.filled), _labels(filling)
        known = scores[~np.isnan(scores)]
        # From 0 to 1: the accuracy, or the least error as a share of the cell's.
        with np.errstate(all="ignore"):
            least = known.min(initial=np.inf)
            merits = np.where(scores == least, 1, least / scores) if filling.is_error else scores
        top = float(np.nanmax(merits, initial=0))
        spread = max(top - float(np.nanmin(merits, initial=1)), LEAST_RANGE)
        room, widest = self.box_of((0, 0)), max(text_width(t, 10) for t in {"100", *labels}) / 10
        size = min(self.small_type, 0.85 * room.height, 0.91 * room.width / widest)
        for (row, column), merit, label in zip(cells, merits, labels, strict=True):
            box = self._filled_box((row, column))
            if not math.isnan(merit):
                # The cube spends most of the shades on the good cells, where the choice is made.
                strength = (1 - (top - merit) / spread) ** 3
                pen.fill(box.grown(-0.4).corners, self.shade(self.style.good, strength))
            x, y = box.centre if filling.grid.gammas else (box.centre[0], box.top + size)
            pen.text(x, y, label, size, self.style.ink, align=0.5)

    def _filled_box(self, cell: Cell) -> Box:
        """Returns the area to colour: the whole cell in a heat map, or else its bar."""
        assert self.accuracy_map
        box = self.box_of(cell)
        if self.accuracy_map.grid.gammas:
            return box
        scores = np.nan_to_num(self.accuracy_map.scores)
        share = scores[cell] / (scores.max() or 1) if self.accuracy_map.is_error else scores[cell]
        return box._replace(top=box.bottom + box.height * float(share) / self._top_of_axis(box))

    def _top_of_axis(self, box: Box) -> float:
        """Returns where the bars' axis ends. A full bar is 1 high, and its number fits above it."""
        return 1 / max(1 - 2 * self.small_type / max(box.height, 1), 0.5)

    def paint_marks(self, pen: Pen) -> None:
        filling = self.accuracy_map
        if filling is None:
            return
        if best := filling.best:
            pen.loop(self._filled_box(best).corners, Ink(self.style.ink, self._best.edge_width))
        super().paint_marks(pen)
        if position := self._position(self._settings):
            box = self.box_of(position)
            if filling.grid.gammas:
                ring = self._current._replace(size=min(self._current.size, box.width))
                pen.marks(np.array([box.centre]), ring)
            else:
                self._paint_current_c(pen, box.centre[0], (0, round(position[1])))

    def _paint_current_c(self, pen: Pen, x: float, nearest: Cell) -> None:
        """Marks the current C with a vertical line, which has a gap for the bar's number.

        A dot would be misread, because its height would look like an accuracy.
        """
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
