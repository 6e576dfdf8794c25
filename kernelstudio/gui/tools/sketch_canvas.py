"""A tool's own picture of the points, which shows the same part of the plane as the main view."""

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from kernelstudio.figures.original.sketch import Sight, Sketch
from kernelstudio.figures.original.sketch_view import BLANK, SketchView
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.i18n import tr

# An arrow key moves this share of the picture's shorter side, and a tenth as far with Shift.
KEY_STEP = 0.02
_ARROWS: dict[int, complex] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1j,
    Qt.Key.Key_Down: -1j,
}


def key_strength(event: QKeyEvent) -> float:
    return 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0


class SketchCanvas(ViewCanvas[SketchView]):
    resized = Signal()

    def __init__(self, bench: Workbench, name: str) -> None:
        def make_view(figure: Figure, style: Style) -> SketchView:
            return SketchView(figure, self.focus.styled(style), name, self.sketch)

        self.sketch: Sketch | None = None
        self.focus = Focus(bench)
        self._refreshed_for: object = None
        super().__init__(bench, make_view)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def put(self, sketch: Sketch) -> None:
        self.sketch = sketch
        if self.focus.styled(current_style()) != self.view.style:
            self._restyle()
        self.view.put(sketch)
        self.refresh()

    def refresh(self) -> None:
        # Every frame of a drag in the main view asks for this, but few of them change the sketch.
        state = self.sketch, self.view.selection.tobytes(), self._has_picture
        if state != self._refreshed_for or self._backdrop is None:
            self._refreshed_for = state
            super().refresh()

    def select_at(self, event: QMouseEvent) -> None:
        index = self.point_at(event.position())
        hit = [] if index is None else [index]
        keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        self.focus.select(
            np.setxor1d(self.focus.selection, hit) if event.modifiers() & keys else hit
        )

    def _show_selection(self) -> None:
        if self._has_picture:
            self.view.highlight(self.focus.selection)
            self.refresh()

    def clear(self) -> None:
        """Leaves only the points."""
        self.put(Sketch(self.focus.study.dataset, self.sight().window))

    def blank(self) -> None:
        """For a graph, on which the points have no places without an answer."""
        self.put(BLANK)

    def sight(self) -> Sight:
        return self.view.sight(self.focus.study.limits)

    def place_at(self, position: QPointF) -> complex:
        """The nearest place in the picture, as x1 + i·x2."""
        return self.sight().nearest(self.view.place_at(self.pixel_at(position)))

    def arrow_step(self, event: QKeyEvent) -> complex:
        """How far the key asks to move: 0 unless it is an arrow."""
        return _ARROWS.get(event.key(), 0) * KEY_STEP * key_strength(event) * self.sight().span

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class ProbeCanvas(SketchCanvas):
    """In which a place is pointed at, with the mouse or the arrow keys."""

    pointed = Signal(complex)
    nudged = Signal(complex)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, tr("The terms of f(x)"))
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pointed.emit(self.sight().rounded(self.place_at(event.position())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if shift := self.arrow_step(event):
            self.nudged.emit(shift)
        else:
            event.ignore()
