"""f as a sum of bumps: the representer theorem, one term at a time."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout, QWidget

from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch import Sight
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.sketch_canvas import ProbeCanvas, SketchCanvas
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.bumps.figure import Bumps, Choice


class PlaneCanvas(ProbeCanvas):
    """Shows the original view's plane, in the user's units. A click on a point only selects it."""

    def sight(self) -> Sight:
        study = self.bench.study
        sight = self.view.sight(study.limits)
        return sight if study.has_equal_scales else sight._replace(window=study.limits)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.point_at(event.position()) is None:
            self.mouseMoveEvent(event)
        else:
            self.select_at(event)


class BumpsPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.whole: SolvedStudy | None = None  # unlike `solved`, in the user's units
        self.bumps: Bumps | None = None
        self._count: int | None = None
        self._height: float | None = None
        self.plane = PlaneCanvas(bench)
        self.plane.setAccessibleDescription(tr("Drag the dotted line, or use the arrow keys."))
        self.plane.setToolTip(self.plane.accessibleDescription())
        self.line = SketchCanvas(bench, tr("The terms of f along a line"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName(tr("Terms, largest first"))
        self.text = FixedText(4)
        pictures, row = QWidget(), QHBoxLayout()
        stacked = QVBoxLayout(pictures)
        stacked.setContentsMargins(0, 0, 0, 0)
        stacked.setSpacing(0)
        stacked.addWidget(self.plane, 5)
        stacked.addWidget(self.line, 4)
        row.addWidget(plain_label(self.slider.accessibleName(), wraps=False))
        row.addWidget(self.slider, 1)
        self.column.addLayout(row)
        self.column.addWidget(self.text)
        self.set_picture(pictures)

        self.slider.valueChanged.connect(self._scrub)
        self.plane.pointed.connect(self._move_line)
        self.plane.nudged.connect(self._nudge_line)
        self.plane.resized.connect(self.catch_up)
        bench.selection_changed.connect(self._follow_selection)

    def catch_up(self) -> None:
        solved, sight = self.whole, self.plane.sight()
        if solved is None or not self.isVisible():
            return
        if solved.fit is None:
            self.drop()
            self.refuse(why_no_multipliers(solved))
            return
        choice = Choice(self._count, self._height, tuple(self.bench.selection.tolist()))
        self.ask((solved, choice, sight), lambda progress: Bumps(solved, choice, sight, progress))

    def receive(self, answer: Bumps) -> None:
        self.bumps = answer
        self.plane.setVisible(answer.plane is not None)
        if answer.plane:
            self.plane.put(answer.plane)
        self.line.put(answer.line)
        self.text.set_text(answer.text)
        self.slider.setEnabled(True)
        self.slider.blockSignals(True)
        self.slider.setMaximum(len(answer.terms.order))
        self.slider.setValue(self.slider.maximum() if self._count is None else self._count)
        self.slider.blockSignals(False)

    def refuse(self, reason: str) -> None:
        self.bumps = None
        self.plane.hide()
        self.line.blank()
        self.slider.setEnabled(False)
        self.text.set_text(reason)

    def forget_study(self) -> None:
        self.whole = self._count = self._height = None
        super().forget_study()

    def painter(self) -> Painter:
        if self.bumps and self.bumps.plane:
            return sketch_painter(self.bumps.plane, self.text.text(), self.bumps.line)
        return sketch_painter(self.line.sketch, self.text.text())

    def _scrub(self, count: int) -> None:
        self._count = count if count < self.slider.maximum() else None
        self.catch_up()
        self.achieved.emit("terms-scrubbed")

    def _move_line(self, place: complex) -> None:
        self._height = place.imag
        self.catch_up()

    def _nudge_line(self, shift: complex) -> None:
        if self.bumps:
            self._move_line(1j * self.bumps.height + shift)

    def _follow_selection(self) -> None:
        selection, places = self.bench.selection, self.bench.study.places
        if len(selection) == 1 and selection[0] < len(places):
            self._height = float(places[selection[0], 1])
        self.catch_up()


class BumpsTool(Tool):
    achievements = ("terms-scrubbed",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.page = BumpsPage(bench)
        QVBoxLayout(self).addWidget(self.page)
        self.page.achieved.connect(self.achieve)

    def show_solved(self, solved: SolvedStudy) -> None:
        self.page.whole, self.page.solved = solved, solved.focused
        self.page.catch_up()

    def forget_study(self) -> None:
        self.page.forget_study()

    def painter(self) -> Painter:
        return self.page.painter()
