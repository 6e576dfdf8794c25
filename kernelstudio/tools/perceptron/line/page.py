"""Place a line of your own, then see the SVM's."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton

from kernelstudio.errors import InputError
from kernelstudio.explain.notation import ROUNDING, decimal, written_sum
from kernelstudio.figures.original.sketch import Sight
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.canvas import PICK_RADIUS
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.number_boxes import NumberBoxes
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.sketch_canvas import SketchCanvas, key_strength
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution, solve
from kernelstudio.tools.perceptron.line.figure import REACH, compare, first_line
from kernelstudio.tools.perceptron.line.maths import Line

_TURNS: dict[int, float] = {Qt.Key.Key_PageUp: 3.0, Qt.Key.Key_PageDown: -3.0}  # in degrees
# The two handles stay this share of the picture apart, or the line would have no direction.
_LEAST_LENGTH = 0.03


class LineCanvas(SketchCanvas):
    """Dragging a handle turns the line about the other one. Dragging anywhere else slides it."""

    moved = Signal(object)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, tr("Your line"))
        self.line: Line | None = None
        self._grip: tuple[Line, complex, int | None] | None = None
        self._pressed_at: QPointF | None = None  # until the press turns out to be a drag
        self.setMouseTracking(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.line is None:
            return
        place, sight = self.place_at(event.position()), self.sight()
        if not sight.shows(self.line.middle):
            self.moved.emit(self.line.shifted(place - self.line.middle))
        self._grip = self.line, place, self._handle_at(event.position())
        self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            is_near = self._handle_at(event.position()) is not None
            self.setCursor(
                Qt.CursorShape.OpenHandCursor if is_near else Qt.CursorShape.SizeAllCursor
            )
            return
        if self._pressed_at and (event.position() - self._pressed_at).manhattanLength() < 3:
            return
        (line, start, handle), self._pressed_at = self._grip, None
        shift, sight = self.place_at(event.position()) - start, self.sight()
        if handle is None:
            self.moved.emit(_slid(line, shift, sight))
            return
        ends = [line.tail, line.head]
        ends[handle] = sight.nearest(ends[handle] + shift)
        if abs(ends[1] - ends[0]) > _LEAST_LENGTH * sight.span:
            self.moved.emit(Line(ends[0], ends[1]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self.select_at(event)
        self._grip = self._pressed_at = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.line and (shift := self.arrow_step(event)):
            self.moved.emit(_slid(self.line, shift, self.sight()))
        elif self.line and event.key() in _TURNS:
            self.moved.emit(self.line.turned(_TURNS[event.key()] * key_strength(event)))
        else:
            event.ignore()

    def _handle_at(self, position: QPointF) -> int | None:
        if self.line is None:
            return None
        distances = np.hypot(*(self.view.pixels(self.line.ends) - self.pixel_at(position)).T)
        is_near = distances.min() <= 1.5 * PICK_RADIUS * self.device_pixel_ratio
        return int(distances.argmin()) if is_near else None


def _slid(line: Line, shift: complex, sight: Sight) -> Line:
    return line.shifted(sight.nearest(line.middle + shift) - line.middle)


class LinePage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._widest: Solution | None = None
        self._sight: Sight | None = None
        self._is_placed = False  # by the user
        self.canvas = LineCanvas(bench)
        self.own_text, self.svm_text = FixedText(2), FixedText(2)
        self.equation = NumberBoxes("", {"w1": "·x1 +", "w2": "·x2 +", "b": "= 0"})
        self.flip = QPushButton(icon("arrow-left-right"), tr("Swap sides"))
        self.reveal = QCheckBox(tr("Reveal the SVM's line"))
        hint = FixedText(2, muted=True, scale=0.92)
        hint.set_text(
            tr(
                "Drag the line to slide it, or a handle to turn it. Keys: the arrows slide, "
                "Page Up and Page Down turn, Shift goes finely."
            )
        )
        self.canvas.setAccessibleDescription(hint.text())
        buttons = QHBoxLayout()
        buttons.addWidget(self.reveal, 1)
        buttons.addWidget(self.flip)
        for widget in (hint, self.equation, self.own_text):
            self.column.addWidget(widget)
        self.column.addLayout(buttons)
        self.column.addWidget(self.svm_text)
        self.set_picture(self.canvas)

        self.canvas.moved.connect(self.set_line)
        self.canvas.resized.connect(self.catch_up)
        self.equation.entered.connect(self._enter)
        self.equation.refused.connect(self.own_text.set_text)
        self.flip.clicked.connect(self._flip)
        self.reveal.toggled.connect(self.catch_up)

    def set_line(self, line: Line) -> None:
        self.equation.show_values(_coefficients(line))
        self._place(line)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        dataset, sight, line = self.solved.study.dataset, self.canvas.sight(), self.canvas.line
        if line is None or sight != self._sight:
            self._sight, self.canvas.line = sight, self._in_sight(line, sight)
        if self.reveal.isChecked():
            last, settings = self._widest, Settings("hard", "linear")
            self.ask(dataset, lambda watch: solve(dataset, settings, previous=last, progress=watch))
        else:
            self.drop()
            self._widest = None
        # With the SVM's line on show, the points wait for it, so that the two always agree.
        if self._widest is None or not self.is_busy:
            self._show()

    def receive(self, answer: Solution) -> None:
        self._widest = answer
        self._show()
        if answer.dataset.has_two_classes:
            self.achieved.emit("svm-revealed")

    def refuse(self, reason: str) -> None:
        self._widest = None
        self._show()
        self.svm_text.set_text(reason)

    def forget_study(self) -> None:
        super().forget_study()
        self._sight = None
        self.canvas.clear()
        self.own_text.set_text("")

    def painter(self) -> Painter:
        sketch, caption = self.canvas.sketch, f"{self.own_text.text()}\n{self.svm_text.text()}"
        if line := self.canvas.line:
            terms = zip(map(decimal, _coefficients(line)), ("x1", "x2", ""), strict=True)
            own = tr("Your line is {line}.").format(line=f"{written_sum(terms)} = 0")
            caption = f"{own}\n{caption}"
        if sketch:
            marks = tuple(mark for mark in sketch.marks if mark.kind != "handle")
            sketch = replace(sketch, marks=marks)
        return sketch_painter(sketch, caption)

    def _in_sight(self, line: Line | None, sight: Sight) -> Line:
        """The same line with its handles in reach, or a new one if it has been left behind."""
        assert self.solved is not None
        if line and self._is_placed:
            if sight.shows(line.tail) and sight.shows(line.head):
                return line.held_near(
                    line.middle, max(abs(line.head - line.tail), sight.span / 5) / 2
                )
            if sight.shows((line := line.held_near(sight.centre, REACH * sight.span)).middle):
                return line
        line, self._is_placed = first_line(self.solved.study.dataset, sight), False
        self.equation.show_values(_coefficients(line))
        return line

    def _place(self, line: Line) -> None:
        self.canvas.line, self._is_placed = line, True
        separates = self._show()
        self.achieved.emit("line-moved")
        if separates:
            self.achieved.emit("line-separates")

    def _show(self) -> bool:
        """Returns whether the line separates two classes."""
        if self.solved is None or self.canvas.line is None:
            return False
        dataset = self._widest.dataset if self._widest else self.solved.study.dataset
        shown = compare(dataset, self.canvas.sight(), self.canvas.line, self._widest)
        self.canvas.put(shown.sketch)
        self.own_text.set_text(shown.own_text)
        self.svm_text.set_text(shown.svm_text)
        return dataset.has_two_classes and shown.score.margin is not None

    def _enter(self, values: list[float]) -> None:
        sight = self.canvas.sight()
        try:
            self._place(Line.of_equation(*values).held_near(sight.centre, REACH * sight.span))
        except InputError as refusal:
            self.own_text.set_text(str(refusal))

    def _flip(self) -> None:
        if self.canvas.line:
            self.set_line(self.canvas.line.flipped())


def _coefficients(line: Line) -> Floats:
    """w1, w2 and b, with 0 for what is only rounding."""
    values = np.append(line.w, line.b)
    noise = ROUNDING * line.norm * np.array([1, 1, abs(line.tail)])
    return np.where(np.abs(values) > noise, values, 0.0)
