"""The import dialog's list of columns: each one's kind and role, and the reason for them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup, QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.formats.tables.columns import Use
from kernelstudio.formats.tables.report import ROLE_TITLES
from kernelstudio.formats.tables.table import Column
from kernelstudio.gui.files.import_preview import column_name
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import ColumnModel, ColumnTable, Index, Role
from kernelstudio.i18n import tr
from kernelstudio.learning.data.kinds import KIND_TITLES, Kind

TICK, NAME, KIND, ROLE, GAPS, REASON = range(6)
_MENU_MARK = " ▾"
_State = Qt.CheckState


def may_be_feature(column: Column, use: Use) -> bool:
    is_free = use.role in ("feature", "unused")
    return is_free and use.kind is not Kind.TEXT and column.filled > 0


class _Uses(ColumnModel):
    """The cells of the list of columns.

    A possible feature has a tick box; an unused one is grey.
    """

    ticked = Signal(int, bool)
    uses: list[tuple[Column, Use]]

    def flags(self, index: Index) -> Qt.ItemFlag:
        has_box = index.column() == TICK and may_be_feature(*self.uses[index.row()])
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if has_box else flags

    def data(self, index: Index, role: int = 0) -> Any:
        column, use = self.uses[index.row()]
        if role == Role.CheckStateRole and index.column() == TICK and may_be_feature(column, use):
            return _State.Checked if use.role == "feature" else _State.Unchecked
        if role == Role.ForegroundRole and (use.role == "unused" or index.column() == REASON):
            return QColor(current_style().muted)
        if role == Role.BackgroundRole and use.role in ("label", "target"):
            tint = QColor(current_style().accent)
            tint.setAlphaF(0.15)
            return tint
        if role == Role.DisplayRole and index.column() == KIND and use.role != "label":
            return super().data(index, role) + _MENU_MARK
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.ticked.emit(index.row(), _State(value) == _State.Checked)
        return True


class ColumnList(ColumnTable):
    """The list of a file's columns. Its signals identify a column by its index in the table."""

    kind_chosen = Signal(int, str)
    cells: _Uses

    def __init__(self) -> None:
        super().__init__(tr("The columns of the file"), _Uses)
        self.setAccessibleDescription(
            tr("Press Space to tick a column as a feature, or to change the column's type.")
        )
        self.setAlternatingRowColors(False)
        self.cells.uses = []
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.kind_menu = QMenu(self)
        kinds = QActionGroup(self)
        for kind, title in KIND_TITLES.items():
            entry = kinds.addAction(self.kind_menu.addAction(tr(title)))
            entry.setCheckable(True)
            entry.triggered.connect(
                lambda _, kind=kind: self.kind_chosen.emit(self.currentIndex().row(), kind)
            )
        self.clicked.connect(self._offer_kinds)

    def show_uses(self, uses: Mapping[Column, Use], gap_counts: Sequence[int]) -> None:
        self.cells.uses = list(uses.items())
        gaps = np.array(gap_counts, dtype=np.float64)
        columns = [
            NumberColumn.of_words("", [""] * len(uses)),
            NumberColumn.of_words(tr("Column"), [*map(column_name, uses)]),
            NumberColumn.of_words(tr("Type"), [tr(KIND_TITLES[u.kind]) for u in uses.values()]),
            NumberColumn.of_words(tr("Used as"), [tr(ROLE_TITLES[u.role]) for u in uses.values()]),
            NumberColumn(tr("Missing"), gaps, lambda count: f"{count:,.0f}" if count else ""),
            NumberColumn.of_words(tr("Reason"), [use.reason for use in uses.values()]),
        ]
        self.show_columns(np.arange(len(uses)), columns)
        for section in range(REASON):  # once, as Qt would measure them at each change of layout
            self.resizeColumnToContents(section)

    def size_cells(self) -> None:
        super().size_cells()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() != Qt.Key.Key_Space or not index.isValid():
            super().keyPressEvent(event)
        elif index.column() == KIND:
            self._offer_kinds(index)
        elif may_be_feature(*(entry := self.cells.uses[index.row()])):
            self.cells.ticked.emit(index.row(), entry[1].role != "feature")

    def _offer_kinds(self, index: Index) -> None:
        use = self.cells.uses[index.row()][1]
        if index.column() == KIND and use.role != "label":
            for entry, kind in zip(self.kind_menu.actions(), KIND_TITLES, strict=True):
                entry.setChecked(kind is use.kind)
            self.kind_menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
