"""The page that shows the model's primal and dual problems and f(x), with their values."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QLabel, QScrollArea, QWidget

from kernelstudio.explain.workings import Working, workings_of
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.dual.problem.figure import (
    FormulaRow,
    SpaceKind,
    height,
    paint_sheet,
    rows,
)
from kernelstudio.tools.dual.problem.printed import problem_painter


class _Sheet(PaintedCanvas):
    def __init__(self) -> None:
        super().__init__(tr("The primal problem, the dual problem and the decision function"))
        self.rows: list[FormulaRow] = []
        appearance.changed.connect(self._fit)

    def show_rows(self, sheet: list[FormulaRow]) -> None:
        if sheet != self.rows:
            self.rows = sheet
            self._fit()
            self.paint(partial(paint_sheet, sheet=sheet))

    def _fit(self) -> None:
        self.setFixedHeight(round(height(self.rows) * current_style().font_size * 96 / 72))


class ProblemPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.workings: Sequence[Working] = ()
        self.sheet = _Sheet()
        self._labels: list[tuple[QLabel, QLabel]] = []
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        self._form.setHorizontalSpacing(12)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        body = QWidget()
        self._parts = QBoxLayout(QBoxLayout.Direction.TopToBottom, body)
        self._parts.setContentsMargins(0, 0, 0, 0)
        self._parts.addWidget(self.sheet, 0, Qt.AlignmentFlag.AlignTop)
        self._parts.addLayout(self._form, 1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName(tr("The problem and its numbers"))
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidget(body)
        self.column.addWidget(scroller)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Puts the numbers beside the formulas on a wide page, and below them otherwise."""
        is_wide, direction = self.is_wide, QBoxLayout.Direction
        self._parts.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._parts.setStretchFactor(self.sheet, int(is_wide))

    def catch_up(self) -> None:
        solved = self.focused

        question = solved.solution, solved.refusal, solved.study.settings
        self.ask(question, lambda progress: (solved, workings_of(solved)))

    def receive(self, answer: tuple[SolvedStudy, list[Working]]) -> None:
        solved, self.workings = answer
        settings = solved.study.settings
        self.sheet.show_rows(rows(settings.model_kind, SpaceKind.of(settings)))
        while len(self._labels) < len(self.workings):
            name, text = plain_label(muted=True, wraps=False), plain_label()
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._labels.append((name, text))
            self._form.addRow(name, text)
        for row, labels in enumerate(self._labels):
            self._form.setRowVisible(row, row < len(self.workings))
            if row < len(self.workings):
                for label, words in zip(labels, self.workings[row], strict=True):
                    label.setText(words)

    def painter(self) -> Painter:
        return problem_painter(self.focused)
