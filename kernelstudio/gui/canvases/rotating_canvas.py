"""A canvas with a camera: a drag or the arrow keys turn it, and a click selects."""

from collections.abc import Callable
from typing import TypeVar

from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.i18n import tr
from kernelstudio.study import Camera

SomeView = TypeVar("SomeView", bound=LiftedView)

DEGREES_PER_PIXEL = 0.45
KEY_STEP, FINE_KEY_STEP = 5.0, 1.0  # degrees

# The picture's near side follows an arrow as it would follow the mouse: (right, down).
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _turned(camera: Camera, right: float, down: float) -> Camera:
    elevation = min(max(camera.elevation + down, -90.0), 90.0)
    return Camera(round(elevation, 2), round((camera.azimuth - right + 180) % 360 - 180, 2))


class RotatingCanvas(ViewCanvas[SomeView]):
    """A canvas whose view can be rotated. A subclass says where the camera is kept."""

    def __init__(
        self, bench: Workbench, make_view: Callable[[Figure, Style], SomeView], home: Camera
    ) -> None:
        super().__init__(bench, make_view)
        self._home = self._seen_from = home
        self._press: tuple[Camera, QPointF] | None = None
        self._is_drag = False
        self._detail = Deferred(self, self._add_detail)
        self._show_cursor()
        bench.live.solved_changed.connect(self._show_cursor)
        self.setAccessibleDescription(
            tr(
                "Drag, or press the arrow keys, to rotate the picture. Press Home to reset the"
                " angle."
            )
        )

    def camera(self) -> Camera:
        raise NotImplementedError

    def look_from(self, camera: Camera) -> None:
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._is_drag = (self.camera(), event.position()), False
            self._seen_from = self._standing()
            self._show_cursor()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press and self.view.viewport.can_rotate:
            moved = event.position() - self._press[1]
            self._is_drag |= moved.manhattanLength() >= QApplication.startDragDistance() / 2
            if self._is_drag:
                self.view.viewport.is_rotating = True
                self._detail.debounce()
                degrees = moved * DEGREES_PER_PIXEL
                self.look_from(_turned(self._seen_from, degrees.x(), degrees.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press and event.button() == Qt.MouseButton.LeftButton:
            if not self._is_drag:
                self.select_at(event)
            self._let_go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._press and event.key() == Qt.Key.Key_Escape:
            self.look_from(self._press[0])
            self._let_go()
        elif event.key() == Qt.Key.Key_Home:
            self.look_from(self._home)
        elif event.key() in _ARROWS and self.view.viewport.can_rotate:
            is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step, (right, down) = FINE_KEY_STEP if is_fine else KEY_STEP, _ARROWS[event.key()]
            self.look_from(_turned(self._standing(), right * step, down * step))
        else:
            event.ignore()

    def _standing(self) -> Camera:
        """Returns the camera that a rotation starts from, which may be following the plane."""
        viewport = self.view.viewport
        return viewport.seen_from if viewport.is_edge_on else self.camera()

    def _let_go(self) -> None:
        self._press = None
        self._detail.cancel()
        self._show_cursor()
        self._add_detail()

    def _show_cursor(self) -> None:
        shapes = Qt.CursorShape
        hand = shapes.ClosedHandCursor if self._press else shapes.OpenHandCursor
        self.use_cursor(hand if self.view.viewport.can_rotate else shapes.ArrowCursor)

    def _add_detail(self) -> None:
        self.view.viewport.is_rotating = False
        self.refresh()
