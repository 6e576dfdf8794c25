"""Timers that delay work while the user drags or types, by debouncing or throttling."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QObject, QTimer

# The ms for which the mouse must rest, in mid-gesture, before slow drawing is worth starting.
PAUSE_MS = 300
# Work that wants a turn to itself asks for one after this many ms, and at most this many times.
_TURN_DELAY_MS, _MOST_TRIES = 5, 8


class Deferred:
    """Calls `action` once for many requests, from the event loop, for as long as `owner` lives."""

    def __init__(self, owner: QObject, action: Callable[[], object]) -> None:
        self._timer = QTimer(owner, singleShot=True)
        self._timer.timeout.connect(action)

    @property
    def is_pending(self) -> bool:
        return self._timer.isActive()

    def debounce(self, delay_ms: int = PAUSE_MS) -> None:
        """Calls the action a while after the last request.

        Nothing happens while requests keep coming.
        """
        self._timer.start(delay_ms)

    def throttle(self, delay_ms: int) -> None:
        """Calls the action a while after the first request, so that it keeps a steady pace."""
        if not self.is_pending:
            self._timer.start(delay_ms)

    def cancel(self) -> None:
        self._timer.stop()


class OwnTurn:
    """Calls a slow `action` once for many requests, in a turn of the event loop of its own.

    Qt fires all the timers that are overdue one after another, with no input in between. A timer
    that is late has therefore followed other work, and tries again, though only a few times.
    """

    def __init__(self, owner: QObject, action: Callable[[], object]) -> None:
        self._action, self._try = action, Deferred(owner, self._act_if_on_time)
        self._asked_at, self._tries = 0.0, 0

    @property
    def is_pending(self) -> bool:
        return self._try.is_pending

    def request(self) -> None:
        if not self._try.is_pending:
            self._asked_at = monotonic()
            self._try.throttle(_TURN_DELAY_MS)

    def _act_if_on_time(self) -> None:
        self._tries += 1
        is_late = 1000 * (monotonic() - self._asked_at) > 2 * _TURN_DELAY_MS
        if is_late and self._tries < _MOST_TRIES:
            self.request()
        else:
            self._tries = 0
            self._action()
