"""Pauses the worker threads while the window's thread is in the middle of a slow step.

Python runs one thread at a time, and cannot be told which matters most. A step of 30 ms therefore
takes several times as long while workers run too. So a timer beats on the window's thread while
there are jobs, and a job that finds the last beat overdue waits for the next one.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from time import monotonic

from PySide6.QtCore import QCoreApplication, QTimer

_INTERVAL_MS = 8
# Seconds after a beat. From the first, jobs pause. After the second they go on, because the
# window's thread may be waiting for one of them.
OVERDUE, LONGEST_PAUSE = 0.015, 0.15


class Heartbeat:
    def __init__(self) -> None:
        self._beaten = threading.Condition()
        self._last_beat, self._jobs = 0.0, 0
        self._timer = QTimer(QCoreApplication.instance(), singleShot=True, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._go_on)

    def beat(self) -> None:
        """Lets the jobs run. Only the window's thread may call this."""
        with self._beaten:
            self._last_beat = monotonic()
            self._beaten.notify_all()
        self._timer.start()

    @contextmanager
    def job(self) -> Iterator[None]:
        """Keeps the beats coming while a job runs."""
        with self._beaten:
            self._jobs += 1
        try:
            yield
        finally:
            with self._beaten:
                self._jobs -= 1

    def pause_if_overdue(self) -> None:
        """Makes a worker wait until the window's thread has finished its step."""
        with self._beaten:
            age = monotonic() - self._last_beat
            is_worker = threading.current_thread() is not threading.main_thread()
            if OVERDUE < age < LONGEST_PAUSE and is_worker:
                self._beaten.wait(LONGEST_PAUSE - age)

    def _go_on(self) -> None:
        if self._jobs:
            self.beat()


heartbeat = cache(Heartbeat)
