"""A sortable table with a row for some or all of the points, sharing the selection."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from kernelstudio.figures.tools.table_sheet import Column, paint_table
from kernelstudio.figures.view import Painter
from kernelstudio.gui.appearance import current_style
from kernelstudio.gui.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.numerals import exact

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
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


class _Model(QAbstractTableModel):
    """Only the cells in sight are ever written out, and NumPy does the sorting."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self._header = parent.horizontalHeader()
        self.columns: Sequence[Column] = ()
        self.order: Indices = np.empty(0, dtype=np.intp)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        # The style draws its arrow over the end of a title that is set to the right.
        room = "\N{EN SPACE}" * (section == self._header.sortIndicatorSection())
        return _indent(column) + column.title + room if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        column = self.columns[index.column()]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole, Role.UserRole):
            return None
        value = float(column.values[self.order[index.row()]])
        if role == Role.UserRole:
            return value
        if role == Role.ForegroundRole:
            return QColor(current_style().colour(value)) if column.is_coloured and value else None
        is_exact = role == Role.ToolTipRole and not column.is_words
        if is_exact:
            return exact(value)
        return _indent(column) + column.text(value)


def _alignment(column: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if column.is_words else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


def _indent(column: Column) -> str:
    """Words start at the left, where they would touch the number before them."""
    return "\N{EN SPACE}" * column.is_words


class NumberTable(QTableView):
    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__()
        self._bench = bench
        self._points: Indices = np.empty(0, dtype=np.intp)
        self._is_following = False
        self.message = ""  # why there are no rows
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(WholeText(self))
        self.setAccessibleName(name)
        self.setAccessibleDescription(tr("Press Enter to sort by the current column."))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(10)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setToolTip(tr("Click a heading to sort, or press Enter in its column."))
        header.sortIndicatorChanged.connect(self._sort_again)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        bench.selection_changed.connect(self._follow_selection)

    def show_columns(self, points: Indices, columns: Sequence[Column]) -> None:
        """`points` says which point each of a column's values belongs to."""
        model, header, self.message = self._model, self.horizontalHeader(), ""
        has_new_titles = [c.title for c in columns] != [c.title for c in model.columns]
        is_reshaped = has_new_titles or len(points) != len(self._points)
        scrolled, self._is_following = self.verticalScrollBar().value(), True
        if is_reshaped:
            model.beginResetModel()
        self._points, model.columns, model.order = points, columns, np.arange(len(points))
        if (section := header.sortIndicatorSection()) < len(columns):
            column = columns[section]
            keys = np.abs(column.values) if column.sorts_by_size else column.values
            falls = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            model.order = np.argsort(-keys if falls else keys, kind="stable")
        if is_reshaped:
            model.endResetModel()
            self.verticalScrollBar().setValue(scrolled)
        elif len(points):
            model.dataChanged.emit(
                model.index(0, 0), model.index(len(points) - 1, len(columns) - 1)
            )
        if is_reshaped:
            self._size_cells()
        self.show_selection()

    def show_message(self, message: str) -> None:
        self.show_columns(np.empty(0, dtype=np.intp), ())
        self.message = message
        self.viewport().update()

    def painter(self, note: str) -> Painter:
        """The rows in the order that they have now."""
        columns, order = self._model.columns, self._model.order
        return partial(paint_table, columns=columns, order=order, note=self.message or note)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(self.palette().placeholderText().color())
            room = self.viewport().rect().adjusted(16, 0, -16, 0)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(room, flags, self.message)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        header, column = self.horizontalHeader(), max(0, self.currentIndex().column())
        is_again = header.sortIndicatorSection() == column
        rises = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        order = Qt.SortOrder.DescendingOrder if is_again and rises else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(column, order)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_cells()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_cells()

    def _size_cells(self) -> None:
        line, digit = self.fontMetrics().height() + 4, self.fontMetrics().horizontalAdvance("0")
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        widths = [column.width for column in self._model.columns]
        unit = max(0.85 * digit, self.viewport().width() / max(1, sum(widths)))
        for section, width in enumerate(widths):
            self.setColumnWidth(section, int(width * unit))

    def _sort_again(self) -> None:
        self.show_columns(self._points, self._model.columns)

    def _selected_rows(self) -> Indices:
        return np.flatnonzero(np.isin(self._points[self._model.order], self._bench.selection))

    def _follow_selection(self) -> None:
        if not self._is_following and self.isVisible():
            self.show_selection()
            if len(rows := self._selected_rows()):
                first = self._model.index(int(rows[0]), max(0, self.currentIndex().column()))
                flag = QItemSelectionModel.SelectionFlag.NoUpdate
                self.selectionModel().setCurrentIndex(first, flag)

    def show_selection(self) -> None:
        rows, model, selection = self._selected_rows(), self._model, QItemSelection()
        starts = rows[np.diff(rows, prepend=-2) > 1].tolist()
        ends = rows[np.diff(rows, append=len(self._points) + 1) > 1].tolist()
        for start, end in zip(starts, ends, strict=True):
            selection.select(model.index(start, 0), model.index(end, len(model.columns) - 1))
        self._is_following = True
        # Replacing one selection by another would compare every range with every other.
        self.selectionModel().clearSelection()
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        self._is_following = False

    def _share_selection(self) -> None:
        if not self._is_following:
            ranges = self.selectionModel().selection()
            runs = (ranges.at(n) for n in range(ranges.count()))
            rows = [row for run in runs for row in range(run.top(), run.bottom() + 1)]
            self._is_following = True
            self._bench.select(self._points[self._model.order[rows]])
            self._is_following = False
