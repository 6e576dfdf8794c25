"""Decides which answers the rest of the window shows while a point is dragged in one view."""

from time import monotonic
from typing import Any, Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from kernelstudio.figures.view import View

# The mean time between the followers' pictures in seconds, however fast the mouse moves. It is less
# than a thirtieth of a second, because each picture must also wait for an answer.
INTERVAL = 0.029
# After so many turns of the event loop, a move of the mouse that was waiting has been handled.
_TURNS_FOR_INPUT = 2


class Leader(Protocol):
    """The canvas in which something is dragged. It shows every answer."""

    @property
    def view(self) -> View[Any]: ...

    def lead(self) -> None:
        """Paints the newest answer at once."""


class Followers(QObject):
    """The parts of the window other than the leader: the other views, the captions and the status.

    They skip an answer only while the mouse moves faster than the whole window can be drawn.
    """

    left_behind = Signal()  # they skipped an answer, and the mouse has not moved since

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._deadline = 0.0  # only the solver's thread touches it
        self._has_skipped, self._turns_left = False, 0
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._take_turn)

    @property
    def are_waiting(self) -> bool:
        """Whether a request that came now would follow the leader's last picture with no pause."""
        return self._has_skipped or self._turn.isActive()

    def take_answer(self, *, may_skip: bool) -> bool:
        """Returns whether they will show the answer that the solver's thread has just found."""
        now = monotonic()
        if may_skip and now < self._deadline:
            return False
        # In a fast drag, a delay is taken off the next interval, so that the mean rate holds.
        self._deadline = max(self._deadline + INTERVAL, now) if may_skip else now + INTERVAL
        return True

    def note_answer(self, *, is_led: bool, is_skipped: bool) -> None:
        """Records a delivered answer. After the leader's, waits to see if the mouse has moved."""
        self._has_skipped, self._turns_left = is_skipped, _TURNS_FOR_INPUT
        if is_led or is_skipped:
            self._turn.start()

    def _take_turn(self) -> None:
        self._turns_left -= 1
        if self._turns_left:
            self._turn.start()
        elif self._has_skipped:
            self.left_behind.emit()
