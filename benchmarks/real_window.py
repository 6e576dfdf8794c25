"""The app's own window, with settings and autosaves kept out of the user's folders."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from kernelstudio.gui import app


def launch():
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    app.start_application()
    window = app.open_first_window(None)
    window.resize(1366, 768)
    return window


def run_until(is_done: Callable[[], bool]) -> None:
    while not is_done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def settle(window) -> None:
    """Returns once the newest study is solved and painted."""
    QApplication.processEvents()
    run_until(lambda: window.bench.live.is_current)
    QApplication.processEvents()


def close(window) -> None:
    window.document.mark_clean()
    window.close()
