"""Collects Python's cyclic garbage on the window's thread alone.

Left to itself, Python collects on whichever thread allocates next. A Qt object destroyed on the
solver's thread leaves its timers behind in the window's, and the next of them crashes the app.
"""

import gc
import threading
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from kernelstudio.gui.state.waiting import is_waiting
from kernelstudio.gui.widgets.deferred import OwnTurn

_INTERVAL_MS = 200
# Seconds for which other threads may put off a full collection. Some never end.
LONGEST_WAIT = 30.0
# Scanning so many objects takes a few milliseconds. More may not gather in the young generations.
MOST_YOUNG = 10_000


def collect_on_this_thread(owner: QObject) -> None:
    gc.disable()
    _Collector(owner).start(_INTERVAL_MS)


class _Collector(QTimer):
    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._due_since: float | None = None
        self._young = 0  # objects that have passed from the first generation to the second
        self._own_turn = OwnTurn(self, self._collect_what_is_due)
        self.timeout.connect(self._own_turn.request)

    def _collect_what_is_due(self) -> None:
        if is_waiting():  # scanning a large table that is half read would hold the window
            return
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if counts[2] > thresholds[2] and self._may_collect_all():
            self._due_since, self._young = None, 0
            gc.collect(2)
        elif counts[1] > thresholds[1] or self._young + counts[0] > MOST_YOUNG:
            self._young = 0
            gc.collect(1)
        elif counts[0] > thresholds[0]:
            self._young += counts[0]
            gc.collect(0)

    def _may_collect_all(self) -> bool:
        """Whether a full collection may run now. It takes long, so it waits for a quiet moment."""
        if self._due_since is None:
            self._due_since = monotonic()
        is_overdue = monotonic() - self._due_since > LONGEST_WAIT
        is_dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        return not is_dragging and (threading.active_count() == 1 or is_overdue)
