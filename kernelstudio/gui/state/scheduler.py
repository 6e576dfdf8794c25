"""Runs one job at a time, and keeps only the newest request waiting. It does not use Qt."""

import os
import sys
import threading
from collections.abc import Callable, Hashable
from time import monotonic
from typing import ClassVar, Generic, TypeVar

from kernelstudio.learning.progress import Cancelled, Progress

Result = TypeVar("Result")
Job = Callable[[Progress], Result]

# Seconds that the newest request waits for an older job before that job is cancelled. A drag
# replaces its request sooner than this, so its jobs finish and the views keep moving.
PATIENCE = 0.1
# Seconds between progress reports: often enough for a bar, seldom enough to cost nothing.
REPORT_INTERVAL = 0.1
# Seconds for which an idle thread waits for another job, so that a drag starts only one thread.
IDLE_WAIT = 0.05
_NICENESS = 10  # the window's thread then gets nine tenths of a processor that they share


class Scheduler(Generic[Result]):
    """Runs jobs on a thread, which ends soon after its last job. The callbacks run there too."""

    # For tests: `submit` then runs the job, and its callbacks, before it returns.
    is_synchronous: ClassVar[bool] = False

    def __init__(
        self,
        on_result: Callable[[Result], None],
        on_error: Callable[[Exception], None],
        on_progress: Progress,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._on_result, self._on_error, self._on_progress = on_result, on_error, on_progress
        self._clock = clock
        self._lock = threading.Condition()
        self._pending: Job[Result] | None = None
        self._pending_since = self._reported_at = 0.0
        self._patience = PATIENCE
        self._pending_goal: Hashable = None
        self._running_goal: Hashable = None
        self._cancelled = self._is_superseded = self._is_idle = self._is_awaited = False
        self._thread: threading.Thread | None = None

    def submit(self, job: Job[Result], goal: Hashable = None) -> None:
        """Queues a job. A running job with the same `goal` is left to finish."""
        with self._lock:
            self._pending_goal = goal
            self._is_superseded = goal is None or goal != self._running_goal
            self._pending, self._pending_since = job, self._clock()
            if self._is_idle or self._thread is None:
                self._patience = PATIENCE
            if self._thread is not None:
                self._lock.notify()
                return
            self._is_awaited = False
            if not self.is_synchronous:
                self._thread = threading.Thread(target=self._start, name="solver", daemon=True)
                self._thread.start()
                return
            self._thread = threading.current_thread()
        self._work()

    def cancel(self) -> None:
        """Drops the pending job, and stops the running one at its next progress call."""
        with self._lock:
            self._pending, self._cancelled = None, True

    def wait_briefly(self, seconds: float) -> None:
        """Returns when the jobs are done, or after `seconds`."""
        with self._lock:
            self._lock.wait_for(
                lambda: not self._thread or (self._is_idle and not self._pending), seconds
            )

    def wait(self) -> None:
        """Returns when the jobs are done and the thread has ended."""
        with self._lock:
            thread, self._is_awaited = self._thread, True
            self._lock.notify()
        if thread and thread is not threading.current_thread():
            thread.join()

    def _start(self) -> None:
        """Runs the jobs at a low priority, so that the window never waits for a processor.

        Only Linux lets `nice` apply to one thread.
        """
        if sys.platform == "linux":
            os.nice(_NICENESS)
        self._work()

    def _work(self) -> None:
        while job := self._next_job():
            try:
                result = job(self._checkpoint)
            except Cancelled:
                continue
            except Exception as error:
                self._on_error(error)
            else:
                if not self._cancelled:
                    self._on_result(result)

    def _next_job(self) -> Job[Result] | None:
        with self._lock:
            if not self.is_synchronous:
                self._is_idle = True
                self._lock.notify()  # the caller of `wait_briefly`
                self._lock.wait_for(lambda: self._pending or self._is_awaited, IDLE_WAIT)
                self._is_idle = False
            job, self._pending, self._cancelled = self._pending, None, False
            self._running_goal, self._pending_goal = self._pending_goal, None
            self._reported_at, self._is_superseded = self._clock(), False
            if job is None:
                self._thread = None
            return job

    def _checkpoint(self, share: float | None) -> None:
        now = self._clock()
        if self._cancelled:
            raise Cancelled
        if self._is_superseded and now - self._pending_since > self._patience:
            # Waiting longer each time means that no steady rhythm of edits cancels for ever.
            self._patience *= 2
            raise Cancelled
        if now - self._reported_at > REPORT_INTERVAL:
            self._reported_at = now
            self._on_progress(share)
