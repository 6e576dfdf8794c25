"""Point anywhere to see f(x) as a sum over the support vectors."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.number_boxes import NumberBoxes
from kernelstudio.gui.tools.number_table import NumberTable, WholeText
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.sketch_canvas import ProbeCanvas
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import Index
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import notated
from kernelstudio.numerals import short
from kernelstudio.tools.bumps.maths import Terms
from kernelstudio.tools.dual.f.figure import PLACE_DIGITS, ground, sum_text, with_terms, writing
from kernelstudio.tools.dual.points.page import point_columns
from kernelstudio.tools.dual.problem.figure import SpaceKind

TERM_COLUMN = 4
_SIMILARITY = {SpaceKind.PLANE: "xᵢ·x", SpaceKind.LIFT: "φ(xᵢ)·φ(x)", SpaceKind.KERNEL: "κ(xᵢ, x)"}


class _Bars(WholeText):
    """Draws each term as a bar behind its number."""

    largest = 1.0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = index.data(Qt.ItemDataRole.UserRole) / self.largest
        if abs(share) <= 1:
            colour, bar = QColor(current_style().colour(share)), QRectF(option.rect)
            colour.setAlphaF(0.35)
            bar.adjust(6, 2, -2, -2)
            bar.setWidth(abs(share) * bar.width())
            painter.fillRect(bar, colour)


class ProbePage(Page):
    needs = Need.CLASSES | Need.PLANE

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.place: complex | None = None
        self._rows = self.rows  # of the solution that is shown
        self._ground: tuple[Solution, Sketch] | None = None
        self.canvas = ProbeCanvas(bench)
        self.boxes = NumberBoxes("x = (", {"x1": ",", "x2": ")"})
        self.text = FixedText(3)
        self.table = NumberTable(bench, tr("The terms of f(x), one for each support vector"))
        self._bars = _Bars(self.table)
        self.table.setItemDelegateForColumn(TERM_COLUMN, self._bars)
        self.table.horizontalHeader().setSortIndicator(TERM_COLUMN, Qt.SortOrder.DescendingOrder)
        hint = FixedText(muted=True, scale=0.92)
        hint.set_text(tr("Point in the original space, or drag or use the arrow keys here."))
        self.canvas.setAccessibleDescription(hint.text())
        for widget in (hint, self.boxes, self.text):
            self.column.addWidget(widget)
        self.column.addWidget(self.table, 1)
        self.set_picture(self.canvas, takes_half=True)

        self.canvas.pointed.connect(self._point_at)
        self.canvas.nudged.connect(self._nudge)
        self.canvas.resized.connect(self.catch_up)
        self.boxes.entered.connect(self._enter)
        self.boxes.refused.connect(self.text.set_text)
        bench.pointer_moved.connect(self._follow_pointer)
        bench.selection_changed.connect(self._follow_selection)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution, sight = self.solved.solution, self.canvas.sight()
        if solution is None or solution.classifier is None:
            self.drop()
            self.refuse(why_no_multipliers(self.solved))
        else:
            rows = self.rows
            self.ask(
                (solution, sight), lambda watch: (rows, solution, ground(solution, sight, watch))
            )

    def receive(self, answer: tuple[Indices, Solution, Sketch]) -> None:
        self._rows, solution, sketch = answer
        before, self._ground, sight = self._ground, (solution, sketch), self.canvas.sight()
        has_moved_on = before is None or before[1].window != sketch.window
        if self.place is None or (has_moved_on and not sight.shows(self.place)):
            self.place = sight.rounded(sight.centre + sight.span * (0.1 + 0.25j))
            self.boxes.show_values((self.place.real, self.place.imag), PLACE_DIGITS)
        self._show()

    def refuse(self, reason: str) -> None:
        self._ground = None
        self.canvas.clear()
        self.table.show_message("")
        self.text.set_text(reason)

    def painter(self) -> Painter:
        return sketch_painter(self.canvas.sketch, self.text.text())

    def _follow_pointer(self, place: tuple[float, float] | None) -> None:
        # Under a drag the main views come first.
        solved = self.bench.live.solved
        if (
            place
            and self._ground
            and solved
            and solved.trained
            and self.isVisible()
            and not self.bench.in_gesture
        ):
            (inputs,) = solved.study.slice.inputs(np.array([place]))
            self._point_at(self.canvas.sight().rounded(complex(*inputs[:2])))

    def _follow_selection(self) -> None:
        selection, points = self.focus.selection, self.focus.study.dataset.points
        if len(selection) == 1 and len(points) and self.isVisible() and not self.table.hasFocus():
            self._point_at(complex(*points[selection[0]]))

    def _nudge(self, shift: complex) -> None:
        if self.place is not None:
            sight = self.canvas.sight()
            self._point_at(sight.rounded(sight.nearest(self.place + shift)))

    def _point_at(self, place: complex) -> None:
        self.boxes.show_values((place.real, place.imag), PLACE_DIGITS)
        self._enter([place.real, place.imag])

    def _enter(self, values: list[float]) -> None:
        if max(map(abs, values)) > COORDINATE_LIMIT:
            refusal = tr("A coordinate must be a number no larger than {limit}.")
            self.text.set_text(refusal.format(limit=short(COORDINATE_LIMIT)))
            return
        self.place = complex(*values)
        if self._ground:
            self._show()
            self.achieved.emit("f-probed")

    def _show(self) -> None:
        assert self._ground is not None and self.place is not None
        (solution, sketch), x = self._ground, np.array([self.place.real, self.place.imag])
        assert solution.fit is not None
        total = Terms.of(solution.fit).sum_at(x)
        self.canvas.put(with_terms(sketch, x, total))
        self.text.set_text(sum_text(solution, x, total))
        self._bars.largest = float(np.abs(total.terms).max(initial=0)) or 1.0
        columns = [
            *point_columns(total.indices, self._rows, solution.fit),
            NumberColumn(notated("λ"), np.abs(total.weights)),
            NumberColumn(
                _SIMILARITY[SpaceKind.of(solution.settings)], total.similarities, writing(x), 11
            ),
            NumberColumn(tr("Term"), total.terms, writing(x), 13, sorts_by_size=True),
        ]
        self.table.show_columns(self._rows[total.indices], columns)
