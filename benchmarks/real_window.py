"""The app's own window, with settings and autosaves kept out of the user's folders."""

import os
import sys
from collections.abc import Callable
from itertools import pairwise
from tempfile import TemporaryDirectory
from time import perf_counter

from kernelstudio.gui.window import app

app.prepare_process()  # before Qt is imported, as in the app

from PySide6.QtCore import QEventLoop, QSettings, QStandardPaths, Qt, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication, QComboBox  # noqa: E402

_SETTINGS = TemporaryDirectory()


def launch():
    # Use a temporary folder. Otherwise the autosave of an interrupted run would make the next run
    # stop and ask about it.
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_STATE_HOME"] = _SETTINGS.name
    QStandardPaths.setTestModeEnabled(sys.platform != "linux")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, _SETTINGS.name)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    app.start_application()
    window = app.open_first_window(None)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 768)
    return window


def choose(box: QComboBox, data: object) -> None:
    box.setCurrentIndex(box.findData(data))
    box.activated.emit(box.currentIndex())


def run_until(is_done: Callable[[], bool]) -> None:
    while not is_done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def settle(window) -> None:
    """Returns once the newest study is solved, has its plane, and is painted."""
    from kernelstudio.gui.state.plane_fitter import PlaneFitter  # the app imports it this late

    live, fitter = window.bench.live, PlaneFitter.of(window.bench)
    QApplication.processEvents()
    run_until(
        lambda: (
            live.is_current
            and not (live.redraw_queue.is_busy or live.followers.are_waiting or fitter.is_busy)
        )
    )
    QApplication.processEvents()


def pause(milliseconds: int) -> None:
    """Runs the event loop for a while. `QTest.qWait` would keep other threads from running."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def longest_stall(work: Callable[[], object], afterwards_ms: int = 0) -> float:
    """Returns the longest wait of a 1 ms timer, in ms, during the work and for a while after it."""
    ticks = [perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(perf_counter()))
    timer.start()
    work()
    end = perf_counter() + afterwards_ms / 1000
    run_until(lambda: perf_counter() >= end)
    timer.stop()
    return 1000 * max(after - before for before, after in pairwise([*ticks, perf_counter()]))


def close(window) -> None:
    from kernelstudio.gui.state import background  # the app imports it this late

    window.document.mark_clean()
    window.close()
    background.stop_all()
