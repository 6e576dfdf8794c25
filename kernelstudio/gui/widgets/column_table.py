"""The table widget that the whole app uses. It shows a list of columns, and can sort by any."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.labels import plain_tip
from kernelstudio.gui.widgets.prompts import tell
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.numerals import exact

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
_KEYS = QKeySequence.StandardKey
_MOST_COPIED = 200_000  # cells, which take about half a second
_MOST_MEASURED = 30  # headings; Qt would measure every one, at each change of the layout
_ROOT = QModelIndex()
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_SIDES = {"left": Align.AlignLeft, "center": Align.AlignHCenter, "right": Align.AlignRight}
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_VALUE_ROLES = (
    Role.DisplayRole,
    Role.EditRole,
    Role.ToolTipRole,
    Role.ForegroundRole,
    Role.UserRole,
)


class ColumnModel(QAbstractTableModel):
    """The cells of a `ColumnTable`, formatted only when visible.

    `UserRole` gives a cell's value.
    """

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[NumberColumn] = ()
        self.keys: Indices = np.empty(0, dtype=np.intp)
        self.order: Indices = self.keys  # for each row, its place among a column's values
        self.sorted_by: int | None = None
        self.tallest_heading = 0  # the place of its column

    def fill(self, keys: Indices, columns: Sequence[NumberColumn], order: Indices) -> bool:
        """Replaces the cells, and returns whether the rows or headings changed.

        If they did not, the current cell and an open editor are kept. Call `repaint_rows` then.
        """
        has_new_titles = [c.title for c in columns] != [c.title for c in self.columns]
        is_reshaped = has_new_titles or len(keys) != len(self.keys)
        if has_new_titles:
            # A font for other scripts may have taller lines.
            heights = [(len(self.title_lines(c.title)), not c.title.isascii()) for c in columns]
            self.tallest_heading = heights.index(max(heights)) if heights else 0
        if is_reshaped:
            self.beginResetModel()
        self.keys, self.columns, self.order = keys, columns, order
        if is_reshaped:
            self.endResetModel()
        return is_reshaped

    def repaint_rows(self, rows: Sequence[int], *, with_titles: bool = True) -> None:
        """Tells the table that the cells have changed from the first of `rows` to the last.

        If their titles have changed too, Qt repaints the whole table.
        """
        if rows:
            last = self.index(rows[-1], len(self.columns) - 1)
            self.dataChanged.emit(self.index(rows[0], 0), last)
        if rows and with_titles:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, rows[0], rows[-1])

    def key_at(self, row: int) -> int:
        return int(self.keys[self.order[row]])

    def row_title(self, key: int) -> int | str:
        return key + 1

    def title_lines(self, title: str) -> Sequence[str]:
        """Returns the lines in which a column's heading is shown."""
        return (title,)

    def widest_key(self) -> int:
        """Returns the key of the row with the longest title."""
        return int(self.keys.max())

    def copied_columns(self, columns: Sequence[NumberColumn]) -> Sequence[NumberColumn]:
        """Returns the columns to put on the clipboard.

        A model with row names adds a column of them.
        """
        return columns

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == Role.TextAlignmentRole:
                return Align.AlignRight | Align.AlignVCenter
            return self.row_title(self.key_at(section)) if role == Role.DisplayRole else None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role != Role.DisplayRole:
            return None
        # The style draws its arrow over the end of a title that is set to the right.
        room = "\N{EN SPACE}" * (section == self.sorted_by)
        return "\n".join(_indent(column) + line + room for line in self.title_lines(column.title))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.columns[index.column()].edit else _READ_ONLY

    def data(self, index: Index, role: int = 0) -> Any:
        column = self.columns[index.column()]
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role not in _VALUE_ROLES:
            return None
        value = float(column.values[self.order[index.row()]])
        if role == Role.UserRole:
            return value
        if role == Role.ForegroundRole:
            return QColor(current_style().colour(value)) if column.is_coloured and value else None
        if role == Role.DisplayRole:
            return _indent(column) + column.text(value)
        if role == Role.EditRole and (column.is_words or math.isnan(value)):
            return "" if math.isnan(value) else column.text(value)
        if column.is_words:
            words = column.text(value)
            return plain_tip(words) if words else None
        return exact(value) if np.isfinite(value) else column.text(value)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        edit = self.columns[index.column()].edit
        return edit is not None and edit(self.key_at(index.row()), str(value))


def _alignment(column: NumberColumn) -> Qt.AlignmentFlag:
    return _SIDES[column.side] | Align.AlignVCenter


def _contents(column: NumberColumn, places: Indices) -> Sequence[float | str]:
    values: list[float] = column.values[places].tolist()
    if not column.is_words:
        return values
    return [column.text(value) if math.isfinite(value) else "" for value in values]


def _indent(column: NumberColumn) -> str:
    """Returns a space for a left-aligned column, to keep its text clear of the column before."""
    return "\N{EN SPACE}" * (column.side == "left")


class _Headings(QHeaderView):
    def sizeHint(self) -> QSize:
        model = self.model()
        assert isinstance(model, ColumnModel)
        if len(model.columns) <= _MOST_MEASURED:
            return super().sizeHint()
        return self.sectionSizeFromContents(model.tallest_heading)


class _RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        # Qt would measure two thousand of the numbers, at each change of the panel's layout.
        model = self.model()
        assert isinstance(model, ColumnModel)
        if not len(model.keys):
            return QSize(0, 0)
        widest = int((model.keys[model.order] == model.widest_key()).argmax())
        return QSize(self.sectionSizeFromContents(widest).width(), 0)


class ColumnTable(QTableView):
    """A sortable table.

    Each row has a key, such as its point's index, that sorting does not change.
    """

    def __init__(self, name: str, model: type[ColumnModel] = ColumnModel) -> None:
        super().__init__(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self.cells = model(self)
        self.setVerticalHeader(_RowNumbers(Qt.Orientation.Vertical, self, sectionsClickable=True))
        self.setHorizontalHeader(_Headings(Qt.Orientation.Horizontal, self, sectionsClickable=True))
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # Qt would fill its old width after the row numbers push it along, and wipe what is beside.
        self.horizontalHeader().viewport().setAutoFillBackground(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            # With the table's own, it would ask at each paint whether every cell is selected.
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
        self.size_cells()

    def allow_sorting(self, *, starts_sorted: bool = True) -> None:
        """Lets the user sort.

        If the table starts unsorted, a third click on a heading unsorts it.
        """
        header = self.horizontalHeader()
        header.setSortIndicator(0 if starts_sorted else -1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(not starts_sorted)
        header.setSortIndicatorShown(True)
        header.setToolTip(
            tr("Click a column's heading to sort by that column, or press Enter in the column.")
        )
        header.sortIndicatorChanged.connect(self._sort_again)
        self.setAccessibleDescription(tr("Press Enter to sort by the current column."))

    def show_columns(self, keys: Indices, columns: Sequence[NumberColumn]) -> None:
        """Shows columns that have one value for each of `keys`.

        A row is numbered with its key plus 1.
        """
        header, order = self.horizontalHeader(), np.arange(len(keys))
        section = header.sortIndicatorSection()
        self.cells.sorted_by = section if header.isSortIndicatorShown() else None
        if header.isSortIndicatorShown() and 0 <= section < len(columns):
            order = columns[section].order(self._is_descending())
        scrolled = self.verticalScrollBar().value()
        before = self._rows_in_sight() if self.is_in_a_hurry() else None
        has_moved = not np.array_equal(keys[order], self.cells.keys[self.cells.order])
        if self.cells.fill(keys, columns, order):
            self.verticalScrollBar().setValue(scrolled)
            self.size_cells()
        elif before is None:
            self.cells.repaint_rows(range(len(keys)))
        else:
            after = self._rows_in_sight()
            changed = [row for row in after if after[row] != before.get(row)]
            self.cells.repaint_rows(changed, with_titles=has_moved)

    def is_in_a_hurry(self) -> bool:
        """Whether only values are changing, so that rows that read the same need no repainting."""
        return False

    def size_cells(self) -> None:
        """Sets the sizes of the cells, after the font or the columns have changed."""
        line = self.fontMetrics().height() + 4
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        side = round(1.5 * self.fontMetrics().horizontalAdvance("0"))
        self.setIconSize(QSize(side, side))

    def press_enter(self, event: QKeyEvent) -> None:
        """Sorts by the current column, or reverses its order."""
        header, column = self.horizontalHeader(), max(0, self.currentIndex().column())
        if not header.isSortIndicatorShown():
            super().keyPressEvent(event)
            return
        turns = header.sortIndicatorSection() == column and not self._is_descending()
        order = Qt.SortOrder.DescendingOrder if turns else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(column, order)

    def copy(self) -> None:
        """Copies the selected cells under their headings, or with no selection the whole table."""
        from kernelstudio.gui.widgets.cell_copy import copy_cells  # launch imports little

        cells, selection = self.cells, self.selectionModel().selection()
        rows = np.full(len(cells.keys), selection.isEmpty())
        sections = np.full(len(cells.columns), selection.isEmpty())
        for block in map(selection.at, range(selection.count())):
            rows[block.top() : block.bottom() + 1] = True
            sections[block.left() : block.right() + 1] = True
        if (count := rows.sum() * sections.sum()) > _MOST_COPIED:
            message = tr("You cannot copy {count:,} cells at once. The limit is {limit:,}.")
            advice = tr("Select fewer rows, or export the points as CSV from the File menu.")
            tell(self.window(), message.format(count=count, limit=_MOST_COPIED), advice)
        elif count:
            columns = cells.copied_columns(list(compress(cells.columns, sections)))
            contents = [_contents(column, cells.order[rows]) for column in columns]
            headings = [[column.title for column in columns]] if count > 1 else []
            copy_cells([*headings, *zip(*contents, strict=True)])

    def event(self, event: QEvent) -> bool:
        """Stops Ctrl+A, and digits typed in an editable cell, from triggering shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_editable = self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
            is_digit = event.text().isdigit() and not event.modifiers() & _COMMAND_KEYS
            if (is_editable and is_digit) or event.matches(_KEYS.SelectAll):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.state() != QTableView.State.EditingState:
            self.press_enter(event)
        elif event.matches(_KEYS.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.size_cells()

    def _rows_in_sight(self) -> dict[int, object]:
        """Returns the key, the values and the texts of each row that can be seen."""

        def in_sight(header: QHeaderView, length: int) -> range:
            first, last = header.logicalIndexAt(0), header.logicalIndexAt(length - 1)
            return range(max(first, 0), header.count() if last < 0 else last + 1)

        cells, viewport = self.cells, self.viewport()
        columns = [cells.columns[at] for at in in_sight(self.horizontalHeader(), viewport.width())]
        rows: dict[int, object] = {}
        for row in in_sight(self.verticalHeader(), viewport.height()):
            values = [float(column.values[cells.order[row]]) for column in columns]
            texts = [column.text(value) for column, value in zip(columns, values, strict=True)]
            rows[row] = cells.key_at(row), values, texts
        return rows

    def _is_descending(self) -> bool:
        return self.horizontalHeader().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def _sort_again(self) -> None:
        self.show_columns(self.cells.keys, self.cells.columns)
