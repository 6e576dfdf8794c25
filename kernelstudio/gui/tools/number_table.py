"""A tool's sortable table of numbers for points, which can be exported as a figure."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from kernelstudio.figures.drawing.table_sheet import NumberColumn, paint_table
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.column_table import Index
from kernelstudio.learning.arrays import Indices

_PADDING = 8  # in pixels, that the style keeps round a cell's text


class WholeText(QStyledItemDelegate):
    """Sets a long number smaller, as one that is cut short cannot be checked."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        needed, room = option.fontMetrics.horizontalAdvance(option.text), option.rect.width()
        if needed > room - _PADDING > 0:
            font = QFont(option.font)
            font.setPointSizeF(0.95 * font.pointSizeF() * (room - _PADDING) / needed)
            option.font = font


class NumberTable(SelectionTable):
    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(bench, name)
        self.message = ""  # why there are no rows
        self.setItemDelegate(WholeText(self))
        self.verticalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(10)
        self.allow_sorting()

    def show_columns(self, keys: Indices, columns: Sequence[NumberColumn]) -> None:
        self.message = ""
        super().show_columns(keys, columns)

    def show_message(self, message: str) -> None:
        self.show_columns(np.empty(0, dtype=np.intp), ())
        self.message = message
        self.viewport().update()

    def painter(self, note: str) -> Painter:
        """The rows in the order that they have now."""
        columns, order = self.cells.columns, self.cells.order
        return partial(paint_table, columns=columns, order=order, note=self.message or note)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(self.palette().placeholderText().color())
            room = self.viewport().rect().adjusted(16, 0, -16, 0)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(room, flags, self.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.size_cells()

    def size_cells(self) -> None:
        super().size_cells()
        digit = self.fontMetrics().horizontalAdvance("0")
        widths = [column.width for column in self.cells.columns]
        unit = max(0.85 * digit, self.viewport().width() / max(1, sum(widths)))
        for section, width in enumerate(widths):
            self.setColumnWidth(section, int(width * unit))
