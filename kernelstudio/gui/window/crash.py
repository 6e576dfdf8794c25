"""Logs and shows unexpected errors, so that the app can continue with the user's work open."""

import faulthandler
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from kernelstudio.gui.state.autosave import app_folder
from kernelstudio.gui.widgets.labels import without_icons
from kernelstudio.gui.widgets.prompts import message_box
from kernelstudio.gui.window.override_guard import guard_overrides
from kernelstudio.i18n import tr
from kernelstudio.version import __version__

LOG_LIMIT = 1_000_000  # bytes, past which a launch starts a new log and keeps one old one


def log_path() -> Path:
    return app_folder() / "errors.log"


def install() -> None:
    """Starts to report unexpected errors.

    Call it after the application has been created and named.
    """
    reporter = Reporter()
    guard_overrides()
    sys.excepthook = reporter.report
    threading.excepthook = lambda raised: reporter.report(*raised[:3])
    if reporter.log:
        faulthandler.enable(reporter.log)  # a crash inside Qt or NumPy leaves a trace too


class Reporter(QObject):
    """Reports each error once, even if a drag or a repaint raises it many times."""

    _raised = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.log = None
        self._seen: set[object] = set()
        self._box: QMessageBox | None = None
        # Queued: the error may come from another thread, or from the middle of a repaint.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)
        path = log_path()
        with suppress(OSError):  # without a log, the dialog still has the details
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and path.stat().st_size > LOG_LIMIT:
                path.replace(path.with_suffix(".old.log"))
            self.log = path.open("a", encoding="utf-8", errors="replace", buffering=1)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        import traceback

        places = [(frame.f_code, line) for frame, line in traceback.walk_tb(trace)]
        if (fault := (kind, *places[-1:])) in self._seen:
            return
        self._seen.add(fault)
        when, python = time.strftime("%Y-%m-%d %H:%M:%S"), sys.version.split()[0]
        details = f"{when} Kernel Studio {__version__}, Python {python}, {sys.platform}\n"
        details += "".join(traceback.format_exception(kind, error, trace))
        for stream in filter(None, (self.log, sys.stderr)):
            with suppress(OSError):
                print(details, file=stream)
        if trace and trace.tb_frame.f_back is None:
            # It reached the top of the program, so no event loop is left to show a message.
            self._dialog(tr("An unexpected error has stopped Kernel Studio."), details).exec()
        else:
            self._raised.emit(details)

    def _show(self, details: str) -> None:
        if self._box is None or not self._box.isVisible():
            text = tr("An unexpected error occurred. Your work is still open. Please save it now.")
            self._box = self._dialog(text, details)
            self._box.show()

    def _dialog(self, text: str, details: str) -> QMessageBox:
        where = tr("The details are in {path}.").format(path=log_path()) if self.log else ""
        box = message_box(None, text, where)
        box.setDetailedText(details)
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Ok))
        without_icons(box)
        return box
