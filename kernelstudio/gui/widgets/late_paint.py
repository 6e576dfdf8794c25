"""Moves the windows' next paint to a later turn of the event loop.

Qt paints straight after the code that changed the widgets. After a slow step, the user would wait
for both the step and the paint.
"""

from functools import cache

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from kernelstudio.gui.widgets.deferred import OwnTurn


def paint_later() -> bool:
    """Returns whether any window is in sight."""
    return _postponer().postpone()


class _Postponer(QObject):
    def __init__(self) -> None:
        super().__init__()
        self._windows: set[QWidget] = set()
        self._turn = OwnTurn(self, self._paint)

    def postpone(self) -> bool:
        for window in filter(QWidget.isVisible, QApplication.topLevelWidgets()):
            self._windows.add(window)
            window.installEventFilter(self)
        self._turn.request()
        return bool(self._windows)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest

    def _paint(self) -> None:
        windows, self._windows = self._windows, set()
        for window in filter(isValid, windows):
            window.removeEventFilter(self)
            QApplication.postEvent(window, QEvent(QEvent.Type.UpdateRequest))


_postponer = cache(_Postponer)
