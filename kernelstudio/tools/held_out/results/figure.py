"""The charts of results on new points.

They are the confusion matrix with each class's rates, the ROC curve, and a regression's predictions
and residuals.
"""

from collections.abc import Hashable

import numpy as np

from kernelstudio.explain.held_out import Tally, decimals, heading, scored_on, tally
from kernelstudio.figures.drawing.chart import Backdrop
from kernelstudio.figures.drawing.legend import ROW_HEIGHT, Key, draw_legend
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen, elided, text_width
from kernelstudio.figures.theme import MARGIN_DASHES
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import Evaluation, Roc
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import percent
from kernelstudio.study import Limits
from kernelstudio.tools.held_out.charts import HeadedChart
from kernelstudio.tools.held_out.results.maths import Trial

# In units of the type size: a title's line, and the largest cell.
_TITLE, _WIDEST_CELL, _TALLEST_CELL = 1.5, 7.0, 5.5
_PRINT_GROWTH = 10  # on a page, the cells grow until the matrix fills it
_NAME_SHARE = 0.22  # of the view's width or height, beyond which a class's name is cut


class ScoresChart(HeadedChart):
    """A chart whose heading is the model's main score."""

    results: Assessment | None = None

    def heading(self) -> tuple[str, str]:
        return heading(self.results) if self.results else ("", "")

    def backdrop(self) -> Hashable:
        return super().backdrop(), self.results

    def box_under_heading(self) -> Box:
        box = self.box_under(0)
        return box._replace(top=max(self.under_heading, box.bottom + 1))


class RocView(ScoresChart):
    """The ROC curves on new points and on training points, for these and the last settings."""

    _curves: tuple[tuple[Roc, Key], ...] = ()

    def title(self) -> str:
        return tr("ROC curve")

    @property
    def shape(self) -> None:
        return None

    def set_results(self, results: Assessment | None, before: Trial | None = None) -> None:
        self.results, self._curves, style = results, (), self.style
        if results and results.found.roc:
            curves = [
                (results.found.roc, scored_on(results), Ink(style.accent, 1.6)),
                (results.training.roc, tr("training"), Ink(style.accent, 1.0, MARGIN_DASHES)),
            ]
            if before:
                curves += [
                    (before.roc, tr("previous settings"), Ink(style.neutral, 1.6)),
                    (
                        before.training_roc,
                        tr("previous, training"),
                        Ink(style.neutral, 1, MARGIN_DASHES),
                    ),
                ]
            words = tr("{name}: area {area}")
            self._curves = tuple(
                (roc, Key(ink, words.format(name=name, area=decimals(roc.area))))
                for roc, name, ink in curves
                if roc
            )
        self.arrange()

    def backdrop(self) -> Hashable:
        return super().backdrop(), tuple(key for _, key in self._curves)

    def arrange(self) -> None:
        if self.results is None:
            self.clear_frame()
            return
        box, name = self.box_under_heading(), self.results.found.dataset.shown_class_names[-1]
        step = self.tick_step(1, min(box.width, box.height), 3)
        ticks = self.level_ticks(0, 1, box, step), self.side_ticks(0, 1, box, step)
        across = tr("false positive rate (positive class: {name})").format(name=name)
        frame = Backdrop(across, tr("true positive rate"), *ticks)
        self.set_frame(box, Limits(-0.02, 1.02, -0.02, 1.02), frame)

    def paint(self, pen: Pen) -> None:
        if not self._curves:
            return
        box, small = self.box, self.small_type
        pen.stroke(self.to_places(np.array([[0.0, 0], [1, 1]])), Ink(self.style.rule, 0.9))
        for roc, key in reversed(self._curves):
            assert isinstance(key.symbol, Ink)
            pen.stroke(self.to_places(np.column_stack(roc)), key.symbol)
        rows = tuple((key,) for _, key in self._curves)
        left = box.right - max(key.width(small) for _, key in self._curves) - small / 2
        behind = Box(
            left, box.right, box.bottom, box.bottom + (len(rows) * ROW_HEIGHT + 0.5) * small
        )
        pen.fill(behind.corners, (self.style.paper, 0.8))
        draw_legend(pen, rows, left, box.bottom + small / 2, small, self.style.ink)


class ResultsView(ScoresChart):
    tally: Tally | None = None
    _name_room = _top_room = 0.0
    _stands_upright = False

    def title(self) -> str:
        if self.tally is None:
            return tr("Predictions")
        return tr("Confusion matrix") if self.tally.is_judged else tr("Inliers and outliers")

    def set_results(self, results: Assessment | None) -> None:
        shape = self.shape
        self.results = results
        self.tally = tally(results.found) if results else None
        if shape != self.shape:
            self.cursor = None
        self.arrange()

    @property
    def shape(self) -> Cell | None:
        return self.tally and (len(self.tally.row_names), len(self.tally.column_names))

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
            pairs, box = _pairs(self.results.found), self.box_under_heading()
            low, high = float(np.nanmin(pairs)), float(np.nanmax(pairs))
            edge = 0.06 * (high - low) or 0.1 * abs(high) or 1.0
            low, high = low - edge, high + edge
            step = self.tick_step(high - low, min(box.width, box.height), 4)
            ticks = self.level_ticks(low, high, box, step), self.side_ticks(low, high, box, step)
            frame = Backdrop(tr("true value"), tr("predicted value"), *ticks)
            self.set_frame(box, Limits(low, high, low, high), frame)

    def _arrange_cells(self, counts: Tally) -> None:
        (width, height), em, small = self.size, self.style.font_size, self.small_type
        rows, columns = len(counts.row_names), len(counts.column_names)
        names, tops = (
            max(text_width(name, small) for name in each) + 0.1
            for each in (counts.row_names, counts.column_names)
        )
        self._name_room = min(names, _NAME_SHARE * width)
        left = (_TITLE + 0.8) * em + self._name_room
        right = sum(self._rate_widths(counts)) + 0.5 * em
        growth = _PRINT_GROWTH if self.for_print else 1
        wide = min(max(width - left - right, em) / columns, growth * _WIDEST_CELL * em)
        self._stands_upright = tops > wide - 2 and wide < 5 * em
        self._top_room = min(tops, _NAME_SHARE * height) if self._stands_upright else small
        top = self.under_heading - (_TITLE + 0.5) * em - self._top_room
        high = min(
            max(top - em / 2, em) / rows,
            (1.3 if self.for_print else 1) * wide,
            growth * _TALLEST_CELL * em,
        )
        top -= max(top - em / 2 - high * rows, 0) / 3
        left += max(width - left - right - wide * columns, 0) / 2
        box = Box(left, left + wide * columns, top - high * rows, top)
        self.set_frame(box, Limits(0, 1, 0, 1), Backdrop())

    def paint(self, pen: Pen) -> None:
        if self.results is None:
            return
        if self.tally:
            self._paint_cells(pen, self.tally)
        else:
            left, right, bottom, top = self.box
            self._paint_dots(pen, _pairs(self.results.found), [(left, bottom), (right, top)])

    def _paint_dots(self, pen: Pen, pairs: Floats, no_error: list[tuple[float, float]]) -> None:
        style, places = self.style, self.to_places(pairs)
        pen.stroke(no_error, Ink(style.muted, 0.9, (3.0, 2.0)))
        dot = Marker("o", 0.8 * style.point_size(len(places)), style.neutral)
        pen.marks(places[np.isfinite(places).all(1)], dot, is_crowd=True)

    def _paint_cells(self, pen: Pen, counts: Tally) -> None:
        style, shape = self.style, (len(counts.row_names), len(counts.column_names))
        table = np.zeros((shape[0], shape[1] + 1), dtype=np.intp)  # the last is for no answer
        np.add.at(table, (counts.rows, counts.columns), 1)
        room, digits = self.box_of((0, 0)), text_width(str(table.max()), 10) / 10
        largest = style.allowed(max(1.15 * style.font_size, 0.2 * room.height * self.for_print))
        size = min(largest, 0.7 * room.height, 0.85 * room.width / digits)
        for row, column in np.ndindex(shape):
            box, count = self.box_of(self.turned((row, column))), table.item(row, column)
            colour = style.good if column == row else style.alert
            if count:
                strength = (count / table[row].sum()) ** 0.5
                fill = self.shade(colour if counts.is_judged else style.neutral, strength)
                pen.fill(box.grown(-0.4).corners, fill)
            pen.text(*box.centre, str(count), size, style.ink if count else style.rule, align=0.5)

    def _rate_widths(self, counts: Tally) -> list[float]:
        small, gap = self.small_type, 0.7 * self.style.font_size
        return [max(text_width(w, small) for w in (title, "100%")) + gap for title in counts.rates]

    def paint_labels(self, pen: Pen) -> None:
        if self.tally:
            self._paint_names(pen, self.tally)
            self._paint_rates(pen, self.tally)

    def _paint_rates(self, pen: Pen, counts: Tally) -> None:
        box, style, em = self.box, self.style, self.style.font_size
        size = min(self.small_type, 0.85 * self.box_of((0, 0)).height)
        ends = box.right + np.cumsum(self._rate_widths(counts))
        for x, (title, shares) in zip(ends, counts.rates.items(), strict=True):
            pen.text(x, box.top + 0.8 * em, title, self.small_type, style.muted, align=1)
            for row, share in enumerate(shares):
                y = self.box_of(self.turned((row, 0))).centre[1]
                text = "–" if np.isnan(share) else f"{percent(share)}%"
                pen.text(x, y, text, size, style.ink, align=1)

    def _paint_names(self, pen: Pen, counts: Tally) -> None:
        box, style, em, cell = self.box, self.style, self.style.font_size, self.box_of((0, 0))
        size = min(self.small_type, 0.85 * cell.height)
        for row, name in enumerate(counts.row_names):
            y = self.box_of(self.turned((row, 0))).centre[1]
            name = elided(name, size, self._name_room)
            pen.text(box.left - 0.4 * em, y, name, size, style.ink, align=1)
        for column, name in enumerate(counts.column_names):
            x = self.box_of((0, column)).centre[0]
            if self._stands_upright:
                name = elided(name, size, self._top_room)
                pen.text(x, box.top + 0.4 * em, name, size, style.ink, upright=True)
            else:
                name = elided(name, size, cell.width - 2)
                pen.text(x, box.top + 0.8 * em, name, size, style.ink, align=0.5)
        small, (x, y) = self.small_type, box.centre
        above, beside = box.top + self._top_room + 1.3 * em, box.left - self._name_room - 1.3 * em
        pen.text(x, above, counts.column_title, small, style.muted, align=0.5)
        pen.text(beside, y, counts.row_title, small, style.muted, align=0.5, upright=True)

    def paint_marks(self, pen: Pen) -> None:
        super().paint_marks(pen)
        places = self.places()
        chosen = places[self.selection[self.selection < len(places)]]
        halo = markers(self.style, len(places)).halo
        pen.marks(chosen[np.isfinite(chosen).all(1)], halo, is_crowd=True)


class ResidualsView(ResultsView):
    """A chart of a regression's errors against its predictions, which shows any bias."""

    def title(self) -> str:
        return tr("Residuals")

    def arrange(self) -> None:
        if self.results is None:
            self.clear_frame()
            return
        pairs, box = self._dots(), self.box_under_heading()
        left, right, bottom, top = Limits.around(pairs)
        reach = max(-bottom, top)
        across = self.level_ticks(left, right, box, self.tick_step(right - left, box.width, 4))
        up = self.side_ticks(-reach, reach, box, self.tick_step(2 * reach, box.height, 3))
        frame = Backdrop(tr("predicted value"), tr("true − predicted"), across, up)
        self.set_frame(box, Limits(left, right, -reach, reach), frame)

    def paint(self, pen: Pen) -> None:
        box = self.box
        self._paint_dots(pen, self._dots(), [(box.left, box.centre[1]), (box.right, box.centre[1])])

    def _dots(self) -> Floats:
        assert self.results
        truth, predicted = _pairs(self.results.found).T
        return np.column_stack([predicted, truth - predicted]).compress(np.isfinite(predicted), 0)


def _pairs(found: Evaluation) -> Floats:
    assert found.truth is not None
    return np.column_stack([found.truth, found.predicted])
