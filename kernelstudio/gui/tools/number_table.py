"""A tool's sortable table of numbers for points, which can be exported as a figure."""

from functools import partial

from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from kernelstudio.figures.drawing.table_sheet import paint_table
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.column_table import Index

_PADDING = 8  # in pixels, that the style keeps round a cell's text


class WholeText(QStyledItemDelegate):
    """Draws a long number in a smaller font, as a number that is cut short cannot be checked."""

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
        self.setItemDelegate(WholeText(self))
        self.verticalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(10)
        self.allow_sorting()

    def painter(self, note: str) -> Painter:
        """Returns a painter that draws the rows in their current order."""
        columns, order = self.cells.columns, self.cells.order
        return partial(paint_table, columns=columns, order=order, note=note)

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
