"""The page that adds up f one term at a time, to show the representer theorem."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider

from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.pointer import arrow_step
from kernelstudio.gui.tools.graph_canvas import GraphCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.tools.bumps.figure import Bumps
from kernelstudio.tools.bumps.printed import bumps_painter, choice_of
from kernelstudio.tools.declaration import LAST, Tab


class BumpsPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.graph = GraphCanvas(self.bench, tr("The terms of f(x) along a line"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(tr("Terms added"))
        self.text = FixedText(6)
        row = QHBoxLayout()
        row.addWidget(plain_label(self.slider.accessibleName(), wraps=False))
        row.addWidget(self.slider, 1)
        self.column.addLayout(row)
        self.column.addWidget(self.text)
        self.add_picture(self.graph)
        self.column.addStretch()
        self.slider.valueChanged.connect(self._scrub)

    def catch_up(self) -> None:
        solved, area = self.solved, self.sketchpad.area()
        choice = choice_of(solved, self.state, self.bench.selection)
        self.ask((solved, choice, area), partial(Bumps, solved, choice, area))

    def receive(self, answer: Bumps) -> None:
        self.sketchpad.pointer = self if answer.has_line else None
        self.sketchpad.put(answer.sketch)
        self.graph.put(answer.graph)
        self.graph.setVisible(answer.needs_graph)
        self.text.set_text(answer.text)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(answer.terms.order))
            self.slider.setValue(self.state["terms"])

    def show_selection(self) -> None:
        """Moves the dotted line to the selected point, if just one is selected."""
        if len(self.bench.selection) == 1:
            self.state["height"] = (float(self.bench.study.places[self.bench.selection[0], 1]),)
        self.refresh()

    def forget_study(self) -> None:
        self.state.update(self.context.tool.state)

    def painter(self) -> Painter:
        return bumps_painter(self.answer)

    def holds(self, place: Floats) -> bool:
        return False

    def grip(self, start: Floats) -> Callable[[Floats], None]:
        def follow(place: Floats) -> None:
            self._move_line(self.sketchpad.point_at(place, self.sketchpad.area()).imag)

        follow(start)
        return follow

    def press(self, event: QKeyEvent) -> bool:
        if shift := arrow_step(event, self.sketchpad.area()):
            self._move_line(self.answer.height + shift.imag)
        return bool(shift)

    def _scrub(self, count: int) -> None:
        self.state["terms"] = count if count < self.slider.maximum() else LAST
        self.refresh()
        self.achieve("terms-scrubbed")

    def _move_line(self, height: float) -> None:
        self.state["height"] = (height,)
        self.refresh()
