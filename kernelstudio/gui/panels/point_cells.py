"""How the cells of a table of points look, how wide they are, and how a word is edited."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.gui.panels.point_columns import LONG_NUMBER, TableColumn, widest_text
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.column_table import ColumnModel, Index, Role
from kernelstudio.gui.widgets.icons import class_icon
from kernelstudio.gui.widgets.labels import plain_tip, shortened
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset

MEASURED = 20  # columns whose numbers set their widths; a thousand would slow every edit
_ROW_NAME_LENGTH, _WORD_LENGTH = 12, 14
_TITLE_LINES, _TITLE_LINE_LENGTH = 3, 8
_GAP_ROLES = (Role.FontRole, Role.ForegroundRole, Role.BackgroundRole, Role.ToolTipRole)
_GAP_TINT = 0.16


class PointCells(ColumnModel):
    dataset = Dataset()
    described: Sequence[TableColumn] = ()

    def row_title(self, key: int) -> str:
        """Returns a row's name.

        A long name loses its middle, as similar names differ at their ends.
        """
        name, kept = " ".join(self.dataset.row_name(key).split()), _ROW_NAME_LENGTH // 2
        return name if len(name) <= _ROW_NAME_LENGTH else f"{name[: kept - 1]}…{name[-kept:]}"

    def title_lines(self, title: str) -> Sequence[str]:
        """Breaks a heading into lines, so that more columns fit in the panel.

        It may break after a space or an underscore. Chinese has neither, so it breaks before "（".
        """
        if len(title) <= _TITLE_LINE_LENGTH and "（" not in title:
            return [shortened(title)]
        lines = [""]
        for word in re.split(r"(?<=[\s_])|(?=（)", title):
            is_full = word[:1] == "（" or len((lines[-1] + word).rstrip()) > _TITLE_LINE_LENGTH
            if lines[-1] and is_full and len(lines) < _TITLE_LINES:
                lines.append("")
            lines[-1] += word
        return [shortened(line) for line in lines]

    def widest_key(self) -> int:
        if (names := self.dataset.row_names) is None:
            return super().widest_key()
        return int(np.argmax([len(name) for name in names]))

    def copied_columns(self, columns: Sequence[NumberColumn]) -> Sequence[NumberColumn]:
        if self.dataset.row_names is None:
            return columns
        names = [*map(self.dataset.row_name, self.keys.tolist())]
        return [NumberColumn.of_words(tr("Row"), names), *columns]

    def needed_widths(self, metrics: QFontMetrics, places: slice = slice(None)) -> list[int]:
        """Returns the smallest width that shows the whole heading and values of these columns."""
        advance, widths = metrics.horizontalAdvance, []
        digit, longest = advance("0"), advance(LONG_NUMBER)
        for place, column in enumerate(self.described[places], places.start or 0):
            cells, width = column.cells, digit
            if column.longest:
                width = advance(shortened(column.longest, _WORD_LENGTH))
                width += (4 if column.has_classes else 2) * digit
            elif not cells.is_words:
                width += advance(widest_text(cells)) if place < MEASURED else longest
            title = max(map(advance, self.title_lines(cells.title)))
            widths.append(max(width, title + 3 * digit // 2, 3 * digit))
        return widths

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.ToolTipRole:
            return super().headerData(section, orientation, role)
        if orientation == Qt.Orientation.Vertical:
            return plain_tip(self.dataset.row_name(self.key_at(section)))
        return plain_tip(self.described[section].tip or self.columns[section].title)

    def data(self, index: Index, role: int = 0) -> Any:
        column = self.described[index.column()]
        if role == Role.DecorationRole and column.has_classes:
            value = super().data(index, Role.UserRole)
            return class_icon(int(value)) if math.isfinite(value) else None
        if role == Role.DisplayRole and column.has_classes:  # the marker does for an indent
            return super().data(index, role).lstrip("\N{EN SPACE}")
        if column.gap_tip and role in _GAP_ROLES and math.isnan(super().data(index, Role.UserRole)):
            return _look_of_a_filled_cell(role, column.gap_tip)
        return super().data(index, role)


def _look_of_a_filled_cell(role: int, tip: str) -> object:
    font, style = QFont(), current_style()
    font.setItalic(True)
    tint = QColor(style.muted)
    tint.setAlphaF(_GAP_TINT)
    return (font, QColor(style.muted), tint, plain_tip(tip))[_GAP_ROLES.index(role)]


class WordEditor(QStyledItemDelegate):
    """Edits a category's cell with a list of its existing words, and also accepts a new word."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        cells = index.model()
        assert isinstance(cells, PointCells)
        if not (words := cells.described[index.column()].choices):
            return super().createEditor(parent, option, index)
        box = QComboBox(parent, editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        box.addItems(words)
        box.setCompleter(None)  # type: ignore[arg-type]  # it would finish a new word as an old one
        box.setMinimumWidth(min(box.sizeHint().width(), parent.width()))
        box.activated.connect(self._take_choice)
        return box

    def _take_choice(self) -> None:
        box = self.sender()
        self.commitData.emit(box)
        self.closeEditor.emit(box)
