"""The points as a table, where exact coordinates can be typed."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from kernelstudio.errors import InputError
from kernelstudio.gui.appearance import current_style
from kernelstudio.gui.deferred import Deferred
from kernelstudio.gui.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.lifts import HeightLift, Lift
from kernelstudio.numerals import MINUS, exact, short, typed_number

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

CLASS_COLUMN = 2
# Painting the table costs as much as a view, so under a drag it catches up at this pace, in ms.
_CATCH_UP_INTERVAL = 150
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignCenter if column == CLASS_COLUMN else _RIGHT


def _decimals(column: Floats) -> int | None:
    """The fewest that show the column to four digits; None if it needs exponents."""
    column = column[np.isfinite(column)]
    largest = float(np.abs(column).max(initial=0)) or 1.0
    if not 0.01 <= largest < 1e6:
        return None
    most = min(4, max(0, 3 - math.floor(math.log10(largest))))
    return next((n for n in range(most) if (column.round(n) == column).all()), most)


class PointModel(QAbstractTableModel):
    """Columns: x1, x2, the class, then whatever features a lift adds."""

    def __init__(self, bench: Workbench, parent: QTableView) -> None:
        super().__init__(parent)
        self._bench = bench
        self._dataset = Dataset()
        self._numbers: Floats = np.empty((0, 0))  # a column for each heading
        self._decimals: list[int | None] = []
        self._headings: tuple[str, ...] = ()

    def catch_up(self) -> None:
        dataset = self._bench.study.dataset
        names, features = self._lifted(dataset)
        headings = (*dataset.axis_names, tr("Class"), *names)
        keeps_shape = 0 < len(dataset) == len(self._dataset) and headings == self._headings
        if not keeps_shape:
            self.beginResetModel()
        self._dataset, self._headings = dataset, headings
        self._numbers = np.column_stack([dataset.points, dataset.labels, features])
        self._decimals = [_decimals(column) for column in self._numbers.T]
        if keeps_shape:
            self.dataChanged.emit(self.index(0, 0), self.index(len(dataset) - 1, len(headings) - 1))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._dataset)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return _alignment(section) if is_heading else _RIGHT
        if role != Role.DisplayRole:
            return None
        return self._headings[section] if is_heading else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < CLASS_COLUMN else flags

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if column == CLASS_COLUMN:
            label = self._dataset.labels[row]
            if role == Role.DisplayRole:
                return f"{'●' if label > 0 else '▲'} {self._dataset.class_name(label)}"
            return QColor(current_style().colour(label)) if role == Role.ForegroundRole else None
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            return None
        value, decimals = float(self._numbers[row, column]), self._decimals[column]
        if not math.isfinite(value):  # a typed lift may have no value here
            return "–"
        if role != Role.DisplayRole:
            return exact(value)
        return short(value) if decimals is None else f"{value:z,.{decimals}f}".replace("-", MINUS)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        study, number = self._bench.study, typed_number(str(value))
        try:
            if number is None:
                raise InputError(tr("“{text}” is not a number.").format(text=value))
            place = study.dataset.points[index.row()].copy()
            place[index.column()] = number
            moved = study.dataset.moved([index.row()], place)
        except InputError as error:
            self._bench.noticed.emit(str(error))
            return False
        self._bench.edit(tr("Type a coordinate"), study.with_dataset(moved))
        return True

    def _lifted(self, dataset: Dataset) -> tuple[tuple[str, ...], Floats]:
        settings = self._bench.study.settings
        try:
            lift = settings.kernel(dataset.points) if settings.is_lift else None
            if isinstance(lift, Lift):
                first = 2 if isinstance(lift, HeightLift) else 0  # x1 and x2 are there already
                return lift.feature_names[first:], lift.features(dataset.points)[:, first:]
        except InputError:  # the status line gives the reason
            pass
        return (), np.empty((len(dataset), 0))


class _RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        # Qt would measure two thousand of the numbers, at each change of the panel's layout.
        return QSize(self.sectionSizeFromContents(max(0, self.count() - 1)).width(), 0)


class PointTable(QTableView):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._is_following = False
        self._shown: object = None
        self.points = PointModel(bench, self)
        self.setVerticalHeader(_RowNumbers(Qt.Orientation.Vertical, self, sectionsClickable=True))
        self.setModel(self.points)
        self.setAccessibleName(tr("Table of points"))
        self.setAccessibleDescription(tr("Type a coordinate, or double-click a class to flip it."))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setHighlightSections(False)
        self._size_cells()

        self._catch_up = Deferred(self, self._show)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        self.doubleClicked.connect(self._flip)
        bench.study_changed.connect(self._follow_study)
        bench.selection_changed.connect(self._follow_selection)
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_return and self.state() != QTableView.State.EditingState:
            self._flip(self.currentIndex())
            self.edit(self.currentIndex(), QTableView.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: Any) -> None:
        super().changeEvent(event)
        self._size_cells()

    def _size_cells(self) -> None:
        line = self.fontMetrics().height() + 4
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        widest = self.fontMetrics().horizontalAdvance("−0.000") + 9
        self.horizontalHeader().setMinimumSectionSize(widest)
        self.setMinimumHeight(4 * line)

    def _follow_study(self) -> None:
        if not self._bench.in_gesture:
            self._show()
        else:
            self._catch_up.throttle(_CATCH_UP_INTERVAL)

    def _show(self) -> None:
        study = self._bench.study
        if (study.dataset, study.settings) != self._shown:
            self._shown = study.dataset, study.settings
            scrolled = self.verticalScrollBar().value()
            self.points.catch_up()
            self.verticalScrollBar().setValue(scrolled)
            self._show_selection()

    def _follow_selection(self) -> None:
        if not self._is_following:
            self._show_selection()
            if len(self._bench.selection):
                first = self.points.index(int(self._bench.selection[0]), 0)
                self.selectionModel().setCurrentIndex(
                    first, QItemSelectionModel.SelectionFlag.NoUpdate
                )

    def _show_selection(self) -> None:
        rows = self._bench.selection[self._bench.selection < self.points.rowCount()]
        last_column, selection = self.points.columnCount() - 1, QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(
                self.points.index(int(run[0]), 0), self.points.index(int(run[-1]), last_column)
            )
        self._is_following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._is_following = False

    def _share_selection(self) -> None:
        if not self._is_following:
            ranges = self.selectionModel().selection()
            runs = (ranges.at(n) for n in range(ranges.count()))
            self._is_following = True
            self._bench.select([row for run in runs for row in range(run.top(), run.bottom() + 1)])
            self._is_following = False

    def _flip(self, index: QModelIndex) -> None:
        if index.column() == CLASS_COLUMN:
            study = self._bench.study
            flipped = study.dataset.flipped([index.row()])
            self._bench.edit(tr("Flip the class"), study.with_dataset(flipped))
