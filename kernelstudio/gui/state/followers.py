"""While a point is dragged, its own view is painted first, and the other views follow it."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

# Seconds after which the followers are painted again, however fast the mouse moves. It is a little
# under a thirtieth, as they may have to wait for a frame of the dragged view.
INTERVAL = 0.027


class Followers(QObject):
    """They skip a picture only if a newer one is on its way, and never for longer than INTERVAL."""

    def __init__(self, parent: QObject, is_current: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.leader: QWidget | None = None  # the canvas in which something is being dragged
        self._is_current = is_current
        self._waiting: set[QWidget] = set()
        self._due, self._has_let_input_in = 0.0, False
        self._turn = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._turn.timeout.connect(self._take_turn)

    @property
    def are_waiting(self) -> bool:
        return bool(self._waiting)

    def update(self, canvas: QWidget) -> None:
        """Like `canvas.update`, but a follower waits for its turn."""
        if self.leader in (None, canvas):
            canvas.update()
        else:
            self._waiting.add(canvas)
            self._has_let_input_in = False
            self._turn.start(0)

    def _take_turn(self) -> None:
        left = self._due - monotonic()
        if left > 0 and not self._has_let_input_in:  # the mouse may have moved on already
            self._has_let_input_in = True
            self._turn.start(0)
        elif left > 0 and not self._is_current():
            self._turn.start(round(1000 * left))
        else:
            self._due = monotonic() + INTERVAL
            waiting, self._waiting = self._waiting, set()
            for canvas in filter(isValid, waiting):
                canvas.update()
