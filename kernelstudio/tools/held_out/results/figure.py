"""Results on new points: the confusion matrix with each class's recall, or for a regression each
prediction against the true value."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.explain.held_out import Tally, headline, provenance, tally
from kernelstudio.figures.drawing.cell_chart import CellChart
from kernelstudio.figures.drawing.chart import Backdrop
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen, PenArtist, elided, text_width
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.accuracy_map import Cell
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import percent
from kernelstudio.study import Limits

# In units of the type size: the two lines at the top, a title's line, and the largest cell.
_HEADING, _TITLE, _WIDEST_CELL, _TALLEST_CELL = 3.9, 1.5, 7.0, 4.5
_NAME_SHARE = 0.22  # of the view's width or height, beyond which a class's name is cut


class Results(NamedTuple):
    found: Evaluation
    folds: int | None = None  # None for test rows


class ResultsView(CellChart):
    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.results: Results | None = None
        self.tally: Tally | None = None
        self._name_room = self._top_room = 0.0
        self._stands_upright = False
        self.axes.add_artist(
            PenArtist(self._paint_words, self._cell_pixels, is_quick=not for_print)
        )

    def title(self) -> str:
        return tr("Held-out results")

    def caption(self) -> str:
        return "\n".join(self._heading()) if self.results else ""

    def set_results(self, results: Results | None) -> None:
        shape = self.shape
        self.results = results
        self.tally = tally(results.found) if results else None
        if shape != self.shape:
            self.cursor = None
        self.arrange()

    @property
    def shape(self) -> Cell | None:
        return self.tally and (len(self.tally.row_names), len(self.tally.column_names))

    def home(self) -> Cell:
        return self.turned((0, 0))

    def turned(self, cell: Cell) -> Cell:
        """Between the tally's rows, which count from the top, and the chart's."""
        assert self.shape
        return self.shape[0] - 1 - cell[0], cell[1]

    def backdrop(self) -> Hashable:
        return super().backdrop(), self.results

    def places(self) -> Floats:
        if self.results is None or self.tally:
            return super().places()
        found = self.results.found
        places = np.full((len(found.dataset), 2), np.nan)
        places[found.rows] = self.to_places(_pairs(found))
        return places

    def arrange(self) -> None:
        if self.results is None:
            self.clear_frame()
        elif self.tally:
            self._arrange_cells(self.tally)
        else:
            pairs, box = _pairs(self.results.found), self.box_under(0)
            box = box._replace(top=max(self._under_heading, box.bottom + 1))
            low, high = float(np.nanmin(pairs)), float(np.nanmax(pairs))
            edge = 0.06 * (high - low) or 0.1 * abs(high) or 1.0
            low, high = low - edge, high + edge
            step = self.tick_step(high - low, min(box.width, box.height), 4)
            ticks = self.level_ticks(low, high, box, step), self.side_ticks(low, high, box, step)
            frame = Backdrop(tr("true value"), tr("predicted value"), *ticks)
            self.set_frame(box, Limits(low, high, low, high), frame)

    @property
    def _under_heading(self) -> float:
        return self.size[1] - _HEADING * self.style.font_size

    def _arrange_cells(self, counts: Tally) -> None:
        (width, height), em, small = self.size, self.style.font_size, self.small_type
        rows, columns = len(counts.row_names), len(counts.column_names)
        names, tops = (
            max(text_width(name, small) for name in each) + 0.1
            for each in (counts.row_names, counts.column_names)
        )
        self._name_room = min(names, _NAME_SHARE * width)
        left = (_TITLE + 0.8) * em + self._name_room
        right = max(text_width(word, small) for word in (counts.rate_title, "100%")) + 1.2 * em
        wide = min(max(width - left - right, em) / columns, _WIDEST_CELL * em)
        self._stands_upright = tops > wide - 2 and wide < 5 * em
        self._top_room = min(tops, _NAME_SHARE * height) if self._stands_upright else small
        top = self._under_heading - (_TITLE + 0.5) * em - self._top_room
        high = min(max(top - em / 2, em) / rows, wide, _TALLEST_CELL * em)
        left += max(width - left - right - wide * columns, 0) / 2
        box = Box(left, left + wide * columns, top - high * rows, top)
        self.set_frame(box, Limits(0, 1, 0, 1), Backdrop())

    def paint(self, pen: Pen) -> None:
        style = self.style
        if self.results is None:
            return
        if self.tally:
            self._paint_cells(pen, self.tally)
        else:
            left, right, bottom, top = self.box
            pen.stroke([(left, bottom), (right, top)], Ink(style.muted, 0.9, (3.0, 2.0)))
            places = self.to_places(_pairs(self.results.found))
            dot = Marker("o", 0.8 * style.point_size(len(places)), style.neutral)
            pen.marks(places[np.isfinite(places).all(1)], dot, is_crowd=True)

    def _paint_cells(self, pen: Pen, counts: Tally) -> None:
        style, shape = self.style, (len(counts.row_names), len(counts.column_names))
        table = np.zeros((shape[0], shape[1] + 1), dtype=np.intp)  # the last is for no answer
        np.add.at(table, (counts.rows, counts.columns), 1)
        room, digits = self.box_of((0, 0)), text_width(str(table.max()), 10) / 10
        largest = style.allowed(1.15 * style.font_size)
        size = min(largest, 0.7 * room.height, 0.85 * room.width / digits)
        for row, column in np.ndindex(shape):
            box, count = self.box_of(self.turned((row, column))), table.item(row, column)
            colour = style.good if column == counts.rated[row] else style.alert
            if count:
                strength = (count / table[row].sum()) ** 0.5
                fill = self.shade(colour if counts.is_judged else style.neutral, strength)
                pen.fill(box.grown(-0.4).corners, fill)
            pen.text(*box.centre, str(count), size, style.ink if count else style.rule, align=0.5)

    def _heading(self) -> tuple[str, str]:
        assert self.results
        found, folds = self.results
        return headline(found), provenance(found, folds)

    def _paint_words(self, pen: Pen) -> None:
        if self.results is None:
            return
        (width, height), style, em = self.size, self.style, self.style.font_size
        if self.tally:
            self._paint_names(pen, self.tally)
        colours = style.ink, style.muted
        sizes = style.allowed(1.35 * em), self.small_type
        for text, size, depth, colour in zip(
            self._heading(), sizes, (1.2, 2.8), colours, strict=True
        ):
            size = min(size, size * (width - em) / text_width(text, size))
            pen.text(width / 2, height - depth * em, text, size, colour, align=0.5)

    def _paint_names(self, pen: Pen, counts: Tally) -> None:
        box, style, em, cell = self.box, self.style, self.style.font_size, self.box_of((0, 0))
        size, rates = min(self.small_type, 0.85 * cell.height), box.right + 0.6 * em
        for row, name in enumerate(counts.row_names):
            y = self.box_of(self.turned((row, 0))).centre[1]
            name = elided(name, size, self._name_room)
            pen.text(box.left - 0.4 * em, y, name, size, style.ink, align=1)
            total, rated = np.sum(counts.rows == row), len(counts.members(row, counts.rated[row]))
            pen.text(rates, y, f"{percent(rated / total)}%" if total else "–", size, style.ink)
        for column, name in enumerate(counts.column_names):
            x = self.box_of((0, column)).centre[0]
            if self._stands_upright:
                name = elided(name, size, self._top_room)
                pen.text(x, box.top + 0.4 * em, name, size, style.ink, upright=True)
            else:
                name = elided(name, size, cell.width - 2)
                pen.text(x, box.top + 0.8 * em, name, size, style.ink, align=0.5)
        small, (x, y) = self.small_type, box.centre
        pen.text(rates, box.top + 0.8 * em, counts.rate_title, small, style.muted)
        above, beside = box.top + self._top_room + 1.3 * em, box.left - self._name_room - 1.3 * em
        pen.text(x, above, counts.column_title, small, style.muted, align=0.5)
        pen.text(beside, y, counts.row_title, small, style.muted, align=0.5, upright=True)

    def paint_marks(self, pen: Pen) -> None:
        super().paint_marks(pen)
        places = self.places()
        chosen = places[self.selection[self.selection < len(places)]]
        halo = markers(self.style, len(places)).halo
        pen.marks(chosen[np.isfinite(chosen).all(1)], halo, is_crowd=True)


def _pairs(found: Evaluation) -> Floats:
    assert found.truth is not None
    return np.column_stack([found.truth, found.predicted])
