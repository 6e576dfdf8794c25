"""The one way to put work off while the user drags or types: debouncing and throttling."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

# The ms for which the mouse must rest, in mid-gesture, before slow drawing is worth starting.
PAUSE_MS = 300


class Deferred:
    """Calls `action` once for many requests, from the event loop, for as long as `owner` lives."""

    def __init__(self, owner: QObject, action: Callable[[], object]) -> None:
        self._timer = QTimer(owner, singleShot=True)
        self._timer.timeout.connect(action)

    @property
    def is_pending(self) -> bool:
        return self._timer.isActive()

    def debounce(self, delay_ms: int = PAUSE_MS) -> None:
        """After the last request: nothing happens while they keep coming."""
        self._timer.start(delay_ms)

    def throttle(self, delay_ms: int) -> None:
        """After the first request: the action keeps a steady pace while they keep coming."""
        if not self.is_pending:
            self._timer.start(delay_ms)

    def cancel(self) -> None:
        self._timer.stop()
