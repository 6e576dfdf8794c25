"""Runs jobs off the window's thread and brings their results back to it."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, Signal

from kernelstudio.errors import InputError
from kernelstudio.gui.state.heartbeat import heartbeat
from kernelstudio.gui.state.scheduler import Job, Scheduler
from kernelstudio.learning.progress import Progress

Post = Callable[[Callable[[], None]], None]

_everyone: weakref.WeakSet["Background"] = weakref.WeakSet()


def stop_all() -> None:
    """Ends every job in the app. Qt aborts at exit if a thread is still sending it signals."""
    for background in list(_everyone):
        background.stop()


def hold_results(are_held: bool) -> None:
    """Keeps back what jobs report, or delivers it. A job that is awaited is never kept back."""
    were_held, Background.are_held = Background.are_held, are_held
    if were_held and not are_held:
        for background in list(_everyone):
            background._posted.emit(lambda: None)


class Background(QObject):
    """Runs jobs on another thread, and reports their results by signals.

    A new job replaces one that is waiting. A quick job that has begun still finishes and reports.
    Nothing is heard from a cancelled job, and only the newest job can be refused.
    """

    finished = Signal(object)
    refused = Signal(str)  # the message of an InputError
    progressed = Signal(object)  # the share done, or None
    _posted = Signal(object)

    are_held: ClassVar[bool] = False

    def __init__(self, *, is_awaited: bool = False) -> None:
        # No parent: a worker that outlives its widget must still have something to signal.
        super().__init__()
        self._is_awaited, self._backlog = is_awaited, deque[Callable[[], None]]()
        # Jobs are numbered, so that what a cancelled one has already posted can be dropped.
        self._newest = self._running = self._cancelled_up_to = 0
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        self._scheduler: Scheduler[Callable[[], None]] = Scheduler(
            self._posted.emit,
            lambda error: self._posted.emit(partial(_raise, error)),
            lambda share: self._posted.emit(partial(self._report, self._running, share)),
        )
        self.wait_briefly = self._scheduler.wait_briefly
        _everyone.add(self)

    def submit(self, job: Job[Any], goal: Hashable = None) -> None:
        self._newest = number = self._newest + 1
        pulse = heartbeat()

        def run(progress: Progress) -> Callable[[], None]:
            def report(share: float | None) -> None:
                pulse.pause_if_overdue()
                progress(share)

            self._running = number
            try:
                with pulse.job():
                    return partial(self._finish, number, job(report))
            except InputError as refusal:
                return partial(self._refuse, number, str(refusal))

        pulse.beat()
        self._scheduler.submit(run, goal)

    def post(self, action: Callable[[], None]) -> None:
        """Lets the running job call `action` on the window's thread, unless it is cancelled."""
        self._posted.emit(partial(self._act, self._running, action))

    def cancel(self) -> None:
        self._cancelled_up_to = self._newest
        self._scheduler.cancel()

    def stop(self) -> None:
        self.cancel()
        heartbeat().beat()
        self._scheduler.wait()

    def _run(self, action: Callable[[], None]) -> None:
        self._backlog.append(action)
        while self._backlog and (self._is_awaited or not self.are_held):
            self._backlog.popleft()()

    def _act(self, number: int, action: Callable[[], None]) -> None:
        if number > self._cancelled_up_to:
            action()

    def _report(self, number: int, share: float | None) -> None:
        if number > self._cancelled_up_to:
            self.progressed.emit(share)

    def _finish(self, number: int, result: object) -> None:
        if number > self._cancelled_up_to:
            self.finished.emit(result)

    def _refuse(self, number: int, reason: str) -> None:
        if number == self._newest > self._cancelled_up_to:
            self.refused.emit(reason)


def _raise(error: Exception) -> None:
    raise error
