"""Collects Python's cyclic garbage on the window's thread alone.

Left to itself, Python collects on whichever thread allocates next. A Qt object destroyed on the
solver's thread leaves its timers behind in the window's, and the next of them crashes the app.
"""

import gc
import threading

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_INTERVAL_MS = 200


def collect_on_this_thread(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=_INTERVAL_MS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    # A pass over everything is long enough to be felt, so it waits for a quiet moment.
    is_quiet = (
        threading.active_count() == 1 and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton
    )
    for generation in (2, 1, 0) if is_quiet else (1, 0):
        if counts[generation] > thresholds[generation]:
            gc.collect(generation)
            return
