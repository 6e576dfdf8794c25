"""Draws slow canvases one at a time, and then shows them together.

The user's input is handled in between.
"""

from typing import Protocol

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

# A canvas that changes after its turn gets another turn. The limit makes sure that it is shown.
_MOST_TURNS = 3


class Canvas(Protocol):
    def prepare(self) -> None:
        """Draws the picture off screen."""

    def update(self) -> None: ...


class RedrawQueue(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._canvases: list[Canvas] = []
        self._prepared = 0
        self._turn = QTimer(self, singleShot=True, interval=1)
        self._turn.timeout.connect(self._take_turn)

    @property
    def is_busy(self) -> bool:
        return bool(self._canvases)

    def is_waiting(self, canvas: Canvas) -> bool:
        return canvas in self._canvases[self._prepared :]

    def add(self, canvas: Canvas) -> None:
        if not self.is_waiting(canvas) and self._canvases.count(canvas) < _MOST_TURNS:
            self._canvases.append(canvas)
            self._turn.start()

    def _take_turn(self) -> None:
        canvases, self._prepared = self._canvases, self._prepared + 1
        try:
            if isValid(canvas := canvases[self._prepared - 1]):  # its window may have closed
                canvas.prepare()
        finally:
            if self._prepared < len(canvases):
                self._turn.start()
            else:
                self._canvases, self._prepared = [], 0
                for canvas in filter(isValid, canvases):
                    canvas.update()
