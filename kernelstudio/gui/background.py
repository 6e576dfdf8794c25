"""Runs jobs off the window's thread and brings their results back to it."""

import weakref
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from kernelstudio.errors import InputError
from kernelstudio.gui.scheduler import Job, Scheduler
from kernelstudio.learning.progress import Progress

_everyone: weakref.WeakSet["Background"] = weakref.WeakSet()


def stop_all() -> None:
    """Ends every job in the app. Qt aborts at exit if a thread is still sending it signals."""
    for background in list(_everyone):
        background.stop()


class Background(QObject):
    """The newest request wins. A superseded job that is quick still finishes and reports."""

    finished = Signal(object)
    refused = Signal(str)  # the message of an InputError
    progressed = Signal(object)  # the share done, or None
    _posted = Signal(object)

    def __init__(self) -> None:
        # No parent: a worker that outlives its widget must still have something to signal.
        super().__init__()
        self._era = 0  # `cancel` starts a new one, which silences results already on their way
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        self._scheduler: Scheduler[Callable[[], None]] = Scheduler(
            self._posted.emit,
            lambda error: self._posted.emit(lambda: self._fail(error)),
            lambda share: self._posted.emit(lambda: self.progressed.emit(share)),
        )
        _everyone.add(self)

    def submit(self, job: Job[Any]) -> None:
        era = self._era

        def run(progress: Progress) -> Callable[[], None]:
            result = job(progress)
            return lambda: self._finish(era, result)

        self._scheduler.submit(run)

    def cancel(self) -> None:
        self._era += 1
        self._scheduler.cancel()

    def stop(self) -> None:
        self.cancel()
        self._scheduler.wait()

    def _run(self, action: Callable[[], None]) -> None:
        action()

    def _finish(self, era: int, result: object) -> None:
        if era == self._era:
            self.finished.emit(result)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.refused.emit(str(error))
