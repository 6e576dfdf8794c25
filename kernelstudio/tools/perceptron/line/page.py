"""The page on which the user places a line, and compares it with the SVM's line."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QPushButton

from kernelstudio.errors import InputError
from kernelstudio.figures.original.sketch import PlotArea
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.pointer import arrow_step, key_strength
from kernelstudio.gui.tools.number_boxes import NumberBoxes
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.perceptron.line.figure import Handles, compare
from kernelstudio.tools.perceptron.line.maths import Line
from kernelstudio.tools.perceptron.line.printed import (
    coefficients,
    in_users_units,
    line_painter,
    saved_line,
    widest_line,
)

_TURNS: dict[int, float] = {Qt.Key.Key_PageUp: 3.0, Qt.Key.Key_PageDown: -3.0}  # in degrees
# How near the mouse must be to grip a handle, or the line itself, in typographic points.
_HANDLE_REACH, _LINE_REACH = 11.0, 5.0


class LinePage(Page):
    """The page for the user's line.

    It works in the user's own units, so that the equation agrees with the view's axes.
    """

    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.line = saved_line(self.state)
        self._area: PlotArea | None = None
        self.own_text, self.svm_text = FixedText(3, bold=True), FixedText(4)
        self.equation = NumberBoxes("", {"w1": "·x1 +", "w2": "·x2 +", "b": "= 0"})
        self.flip = QPushButton(icon("arrow-left-right"), tr("Swap sides"))
        self.reveal = QCheckBox(tr("Reveal the SVM's line"))
        self.reveal.setChecked(self.state["reveal"])
        self.sketchpad.hint = tr(
            "Drag the line to move it, or drag a handle to turn it. While this tab is open, you"
            " must double-click to add a point."
        )
        keys = tr(
            "To use the keyboard, first click the picture once. The arrow keys move your line, and"
            " Page Up and Page Down turn it. Hold Shift for smaller steps."
        )
        self.controls.addWidget(self.reveal)
        for widget in (self.own_text, self.equation):
            self.column.addWidget(widget)
        self.column.addWidget(self.flip, alignment=Qt.AlignmentFlag.AlignLeft)
        self.column.addWidget(self.svm_text)
        self.column.addWidget(plain_label(keys, muted=True))
        self.column.addStretch()
        self.equation.entered.connect(self._enter)
        self.equation.refused.connect(self.own_text.set_text)
        self.flip.clicked.connect(self._flip)
        self.reveal.toggled.connect(self._reveal)

    def catch_up(self) -> None:
        dataset = in_users_units(self.solved, self.focused, self.area)
        last = self.answer and self.answer[1]
        is_revealed = self.reveal.isChecked()

        def work(progress: Progress) -> tuple[Dataset, Solution | None]:
            return dataset, widest_line(dataset, last, progress) if is_revealed else None

        # The points go through the job too, so that they always agree with the SVM's line.
        self.ask((dataset, is_revealed), work)
        if self.answer and self.sketchpad.area() != self._area:
            self._show()

    def receive(self, answer: tuple[Dataset, Solution | None]) -> None:
        self._show()
        if answer[1] and answer[0].has_two_classes:
            self.achieve("svm-revealed")

    def forget_study(self) -> None:
        self._area = None

    def painter(self) -> Painter:
        assert self.line
        dataset, widest = self.answer
        return line_painter(dataset, self.sketchpad.area(), self.line, widest)

    def holds(self, place: Floats) -> bool:
        assert self.line
        on_screen = Line.through(*self.sketchpad.canvas.view.to_places(self.line.ends))
        is_on_line = abs(on_screen.distances(place[None])[0]) <= _LINE_REACH
        return bool(is_on_line) or self._handle_at(place) is not None

    def grip(self, start: Floats) -> Callable[[Floats], None]:
        """Starts a drag, and returns the function that follows the mouse.

        Dragging a handle turns the line about the other handle. Any other drag moves the line.
        """
        area, line = self.sketchpad.area(), self.line
        assert line
        handles, first = Handles(area), self.sketchpad.point_at(start, area)
        if not area.shows(line.middle):
            self.set_line(line := line.shifted(first - line.middle))
        handle = self._handle_at(start)

        def follow(place: Floats) -> None:
            shift = self.sketchpad.point_at(place, area) - first
            if (
                moved := handles.slid(line, shift)
                if handle is None
                else handles.pulled(line, handle, shift)
            ):
                self.set_line(moved)

        return follow

    def press(self, event: QKeyEvent) -> bool:
        area, line = self.sketchpad.area(), self.line
        assert line
        if shift := arrow_step(event, area):
            self.set_line(Handles(area).slid(line, shift))
        elif event.key() in _TURNS:
            self.set_line(Handles(area).turned(line, _TURNS[event.key()] * key_strength(event)))
        return bool(shift) or event.key() in _TURNS

    def set_line(self, line: Line) -> None:
        self.equation.show_values(coefficients(line))
        self._place(line)

    def _handle_at(self, place: Floats) -> int | None:
        assert self.line
        distances = np.hypot(*(self.sketchpad.canvas.view.to_places(self.line.ends) - place).T)
        return int(distances.argmin()) if distances.min() <= _HANDLE_REACH else None

    def _place(self, line: Line) -> None:
        self.line, self.state["line"] = line, (*line.ends.ravel().tolist(), line.norm)
        separates = self._show()
        self.achieve("line-moved")
        if separates:
            self.achieve("line-separates")

    def _show(self) -> bool:
        """Draws the line and scores it. Returns whether it separates two classes."""
        (dataset, widest), area, line = self.answer, self.sketchpad.area(), self.line
        if line is None or area != self._area:
            # The user's line stays, unless the view has left it behind.
            line = Handles(area).in_reach(line) if line and self.state["line"] else None
            if line is None or not area.shows(line.middle):
                line, self.state["line"] = Handles(area).first_line(dataset), ()
            self.line, self._area = line, area
            self.equation.show_values(coefficients(line))
        shown = compare(dataset, area, line, widest)
        self.sketchpad.pointer = self if dataset.has_two_classes else None
        self.sketchpad.put(shown.sketch)
        self.own_text.set_text(shown.own_text)
        self.svm_text.set_text(shown.svm_text)
        return dataset.has_two_classes and shown.score.margin is not None

    def _enter(self, values: list[float]) -> None:
        try:
            self._place(Handles(self.sketchpad.area()).in_reach(Line.of_equation(*values)))
        except InputError as refusal:
            self.own_text.set_text(str(refusal))

    def _flip(self) -> None:
        assert self.line
        self.set_line(self.line.flipped())

    def _reveal(self, is_revealed: bool) -> None:
        self.state["reveal"] = is_revealed
        self.refresh()
