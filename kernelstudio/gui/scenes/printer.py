"""Draws printouts of scenes, with the solving and other slow work on another thread."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from kernelstudio.errors import InputError
from kernelstudio.figures.export.scene_pages import ScenesPrintout
from kernelstudio.gui.state.background import Background


class Printer(QObject):
    """Draws the printouts that are added to it, one after another."""

    refused = Signal(str)  # and the jobs that were waiting are dropped

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queue: list[tuple[ScenesPrintout, Callable[[], object]]] = []
        self._background = Background()
        self._background.finished.connect(self._show)
        self._background.refused.connect(self._give_up)
        self.destroyed.connect(self._background.cancel)

    @property
    def is_busy(self) -> bool:
        return bool(self._queue)

    def add(self, sheet: ScenesPrintout, then: Callable[[], object] = lambda: None) -> None:
        self._queue.append((sheet, then))
        if len(self._queue) == 1:
            self._background.submit(sheet.recipe())

    def cancel(self) -> None:
        self._queue.clear()
        self._background.cancel()

    def _show(self, pictures: Sequence[object]) -> None:
        sheet, then = self._queue[0]
        try:
            is_finished = sheet.show(pictures)
        except InputError as cause:
            self._give_up(str(cause))
            return
        if is_finished:
            del self._queue[0]
        if self._queue:
            self._background.submit(self._queue[0][0].recipe())
        if is_finished:
            then()

    def _give_up(self, cause: str) -> None:
        self._queue.clear()
        self.refused.emit(cause)
