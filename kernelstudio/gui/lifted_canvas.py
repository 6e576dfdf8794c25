"""The lifted view under the mouse: a drag or the arrow keys turn it, and a click selects."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelstudio.figures.lifted import LiftedView
from kernelstudio.gui.canvas import ViewCanvas
from kernelstudio.gui.turning import Turn, after_key
from kernelstudio.gui.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.study import Camera


class LiftedCanvas(ViewCanvas[LiftedView]):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, LiftedView)
        self._turn: Turn | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleDescription(
            tr("Drag or press the arrow keys to turn the picture. Home turns it back.")
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._turn = Turn(self.bench.study.view.camera, event.position())
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._turn:
            self._look_from(self._turn.camera_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._turn and event.button() == Qt.MouseButton.LeftButton:
            if not self._turn.is_drag:
                self.select_at(event)
            self._let_go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._turn and event.key() == Qt.Key.Key_Escape:
            self._look_from(self._turn.start)
            self._let_go()
        elif camera := after_key(self.bench.study.view.camera, event, Camera()):
            self._look_from(camera)
        else:
            event.ignore()

    def _let_go(self) -> None:
        self._turn = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def _look_from(self, camera: Camera) -> None:
        self.bench.set_view(replace(self.bench.study.view, camera=camera))
