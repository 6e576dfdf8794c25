"""A canvas whose cells are picked with the mouse, or with the arrows and Enter."""

from collections.abc import Callable
from typing import TypeVar

from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent

from kernelstudio.figures.drawing.cell_chart import CellChart
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.analysis.parameter_grid import Cell

SomeChart = TypeVar("SomeChart", bound=CellChart)

_ARROWS = {
    Qt.Key.Key_Up: (1, 0),
    Qt.Key.Key_Down: (-1, 0),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Left: (0, -1),
}
_PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class CellCanvas(ViewCanvas[SomeChart]):
    pointed = Signal()
    picked = Signal(object)  # a cell
    copy_wanted = Signal()

    def __init__(self, bench: Workbench, make_view: Callable[[Figure, Style], SomeChart]) -> None:
        super().__init__(bench, make_view)
        self.setMouseTracking(True)

    def point(self, cell: Cell | None) -> None:
        if cell != self.view.cursor:
            self.view.cursor = cell
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor
            )
            self.refresh()
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point(self.view.cell_at(self.pixel_at(event.position())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.view.cursor:
            self.picked.emit(self.view.cursor)
        elif len(self.view.places()):
            super().mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.view.shape:
            self.point(self.view.cursor or self.view.home())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shape = Qt.Key(event.key()), self.view.shape
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
            return
        if shape is None or key not in (*_ARROWS, *_PICKING_KEYS):
            event.ignore()
            return
        cell = self.view.cursor or self.view.home()
        if key in _PICKING_KEYS:
            self.picked.emit(cell)
            return
        row, column = (
            min(max(at + step, 0), size - 1)
            for at, step, size in zip(cell, _ARROWS[key], shape, strict=True)
        )
        self.point((row, column))
