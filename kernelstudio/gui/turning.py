"""How the mouse and the keys turn a camera."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from kernelstudio.study import Camera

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


def after_key(camera: Camera, event: QKeyEvent, home: Camera) -> Camera | None:
    """None if the key has nothing to do with the camera."""
    if event.key() == Qt.Key.Key_Home:
        return home
    if event.key() not in _ARROWS:
        return None
    step = FINE_KEY_STEP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else KEY_STEP
    right, down = _ARROWS[event.key()]
    return _turned(camera, right * step, down * step)


class Turn:
    """A press of the mouse, which is a click until it has moved far enough to be a drag."""

    def __init__(self, camera: Camera, position: QPointF) -> None:
        self.start, self._position = camera, position
        self.is_drag = False

    def camera_at(self, position: QPointF) -> Camera:
        moved = position - self._position
        self.is_drag |= moved.manhattanLength() >= QApplication.startDragDistance() / 2
        if not self.is_drag:
            return self.start
        return _turned(self.start, moved.x() * DEGREES_PER_PIXEL, moved.y() * DEGREES_PER_PIXEL)
