"""While a point is dragged, its own view shows every answer, and the rest of the window follows."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal

# Seconds after which the followers catch up, however fast the mouse moves. It is a little under a
# thirtieth, as they may have to wait for a frame of the dragged view.
INTERVAL = 0.026
# After so many turns of the event loop, a move of the mouse that was waiting has been handled.
_TURNS_FOR_INPUT = 2


class Followers(QObject):
    """They skip an answer only if a newer one is on its way, and never for longer than INTERVAL."""

    due = Signal()

    def __init__(self, parent: QObject, is_current: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_current = is_current
        self._deadline, self._turns_left = 0.0, 0
        self._turn = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._turn.timeout.connect(self._take_turn)

    @property
    def are_waiting(self) -> bool:
        return self._turn.isActive()

    def catch_up_soon(self) -> None:
        self._turns_left = _TURNS_FOR_INPUT
        self._take_turn()

    def catch_up(self) -> None:
        self._turn.stop()
        self._deadline = monotonic() + INTERVAL
        self.due.emit()

    def _take_turn(self) -> None:
        seconds_left = self._deadline - monotonic()
        if seconds_left > 0 and self._turns_left:
            self._turns_left -= 1
            self._turn.start(0)
        elif seconds_left > 0 and not self._is_current():
            self._turn.start(round(1000 * seconds_left))
        else:
            self.catch_up()
