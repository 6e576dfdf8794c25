"""The page that shows f(x), for the x under the mouse, as a sum over the support vectors."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch import PlotArea, Sketch
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.pointer import arrow_step
from kernelstudio.gui.tools.number_boxes import NumberBoxes
from kernelstudio.gui.tools.number_table import NumberTable, WholeText
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import Index
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.tools.bumps.maths import Terms
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.dual.f.figure import PLACE_DIGITS, ground, sum_text, with_terms
from kernelstudio.tools.dual.f.printed import first_place, sum_painter, term_columns

TERM_COLUMN = 4


class _Bars(WholeText):
    """Draws each term as a bar under its number."""

    largest = 1.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = index.data(Qt.ItemDataRole.UserRole) / self.largest
        if abs(share) <= 1:
            colour, bar = QColor(current_style().colour(share)), QRectF(option.rect)
            colour.setAlphaF(0.7)
            bar.adjust(6, bar.height() - 3, -2, 0)
            bar.setWidth(abs(share) * bar.width())
            painter.fillRect(bar, colour)


class ProbePage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.boxes = NumberBoxes("x = (", {"x1": ",", "x2": ")"})
        self.text = FixedText(4)
        self.table = NumberTable(self.bench, tr("The terms of f(x), one for each support vector"))
        self._bars = _Bars(self.table)
        self.table.setItemDelegateForColumn(TERM_COLUMN, self._bars)
        self.table.horizontalHeader().setSortIndicator(TERM_COLUMN, Qt.SortOrder.DescendingOrder)
        self.sketchpad.pointer = self
        self.sketchpad.hint = tr(
            "Move the mouse over the picture, or use the arrow keys, to choose x."
        )
        self._area: PlotArea | None = None
        for widget in (self.boxes, self.text):
            self.column.addWidget(widget)
        self.column.addWidget(self.table, 1)
        self.boxes.entered.connect(self._enter)
        self.boxes.refused.connect(self.text.set_text)
        self.bench.pointer_moved.connect(self._follow_mouse)

    @property
    def place(self) -> complex | None:
        """The x at which f is added up, in the model's units."""
        return complex(*self.state["x"]) if len(self.state["x"]) == 2 else None

    def catch_up(self) -> None:
        solution, rows, area = self.solved.solution, self.solved.rows, self.area
        if solution is None or solution.classifier is None:
            raise InputError(why_no_multipliers(self.focused))
        self.ask((solution, area), lambda watch: (rows, solution, ground(solution, area, watch)))

    def receive(self, answer: tuple[Indices, Solution, Sketch]) -> None:
        area, place = answer[2].area, self.place
        if area != self._area:
            if place is None or not area.shows(place):
                place = first_place(area)
                self.state["x"] = place.real, place.imag
            self.boxes.show_values(self.state["x"], PLACE_DIGITS)
        self._area = area
        self._show()

    def show_selection(self) -> None:
        selection, points = self.focus.selection, self.focus.study.dataset.points
        if len(selection) == 1 and len(points) and not self.table.hasFocus():
            self._point_at(complex(*points[selection[0]]))

    def painter(self) -> Painter:
        rows, solution, sketch = self.answer
        return sum_painter(rows, solution, sketch, np.array(self.state["x"]))

    def holds(self, place: Floats) -> bool:
        return False

    def grip(self, start: Floats) -> Callable[[Floats], None]:
        def follow(place: Floats) -> None:
            self._point_at(self.area.rounded(self.sketchpad.point_at(place, self.area)))

        follow(start)
        return follow

    def press(self, event: QKeyEvent) -> bool:
        area = self.area
        if shift := arrow_step(event, area):
            self._point_at(area.rounded(area.nearest((self.place or 0) + shift)))
        return bool(shift)

    def _follow_mouse(self, place: tuple[float, float] | None) -> None:
        if place and self.sketchpad.has_view and self.answer and not self.bench.in_gesture:
            (inputs,) = self.solved.study.slice.inputs(np.array([place]))
            self._point_at(self.area.rounded(complex(*inputs)))

    def _point_at(self, place: complex) -> None:
        self.boxes.show_values((place.real, place.imag), PLACE_DIGITS)
        self._enter([place.real, place.imag])

    def _enter(self, values: list[float]) -> None:
        if max(map(abs, values)) > COORDINATE_LIMIT:
            refusal = tr("A coordinate must be a number no larger than {limit}.")
            self.text.set_text(refusal.format(limit=short(COORDINATE_LIMIT)))
            return
        self.state["x"] = tuple(values)
        self._show()
        self.achieve("f-probed")

    def _show(self) -> None:
        (rows, solution, sketch), x = self.answer, np.array(self.state["x"])
        total = Terms.of(solution.fit).sum_at(x)
        self.sketchpad.put(with_terms(sketch, x, total))
        self.text.set_text(sum_text(solution, x, total))
        self._bars.largest = float(np.abs(total.terms).max(initial=0)) or 1.0
        columns = term_columns(solution, rows, x, total)
        self.table.show_columns(rows[total.indices], columns)
