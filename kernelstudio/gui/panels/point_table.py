"""The points as a table, where exact values can be typed, with what the model makes of each."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from kernelstudio.gui.panels import point_columns
from kernelstudio.gui.panels.point_columns import LONG_NUMBER, TableColumn, widest_text
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.column_table import ColumnModel, Index, Role
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.icons import class_icon
from kernelstudio.gui.widgets.labels import plain_tip, shortened
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import target_column
from kernelstudio.learning.tasks import Task
from kernelstudio.study import Study

# Painting the table costs as much as a view, so under a drag it catches up at this pace, in ms.
_CATCH_UP_INTERVAL = 150
_MEASURED = 40  # columns whose numbers set their widths; a thousand would slow every edit
_ROW_NAME_LENGTH = 12


def _is_plain(study: Study) -> bool:
    """Whether the views tell each point's part so well that the table need not."""
    dataset = study.dataset
    return (
        study.settings.task is Task.CLASSIFICATION
        and dataset.dimension <= 2
        and len(dataset.class_names) == 2
        and dataset.row_names is None
        and dataset.is_test is None
    )


class _PointModel(ColumnModel):
    dataset = Dataset()
    described: Sequence[TableColumn] = ()

    def row_title(self, key: int) -> str:
        return shortened(self.dataset.row_name(key), _ROW_NAME_LENGTH)

    def widest_key(self) -> int:
        if (names := self.dataset.row_names) is None:
            return super().widest_key()
        return int(np.argmax([len(name) for name in names]))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.ToolTipRole:
            return super().headerData(section, orientation, role)
        if orientation == Qt.Orientation.Vertical:
            return plain_tip(self.dataset.row_name(self.key_at(section)))
        return plain_tip(self.described[section].tip or self.columns[section].title)

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DecorationRole and self.described[index.column()].has_classes:
            value = super().data(index, Role.UserRole)
            return class_icon(int(value)) if math.isfinite(value) else None
        if role == Role.DisplayRole:  # a class's marker already parts it from the column before
            return super().data(index, role).lstrip("\N{EN SPACE}")
        return super().data(index, role)


class PointTable(SelectionTable):
    cells: _PointModel
    _widths: Sequence[int] = ()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, tr("Table of points"), _PointModel)
        self._shown: object = None
        self._results: list[TableColumn] = []
        self._wants_results: bool | None = None  # None until the user says
        self.results = action(self, tr("Results in the table"), self._choose_results, checked=False)
        self.allow_sorting(starts_sorted=False)
        self.setAccessibleDescription(tr("Type a coordinate, or double-click a class to flip it."))
        # It gives up rows before the side panel has to scroll.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self._catch_up = Deferred(self, self._show)
        self.doubleClicked.connect(self._switch)
        bench.study_changed.connect(self._follow_study)
        bench.live.solved_changed.connect(self._follow_solved)
        bench.live.stale_changed.connect(self._follow_solved)
        self._show()

    def press_enter(self, event: QKeyEvent) -> None:
        if not (index := self.currentIndex()).isValid():
            return
        column = self.cells.described[index.column()]
        if column.switch:
            self._switch(index)
        elif column.cells.edit:
            self.edit(index, self.EditTrigger.AllEditTriggers, event)
        else:
            super().press_enter(event)

    def size_cells(self) -> None:
        super().size_cells()
        side = round(1.5 * self.fontMetrics().horizontalAdvance("0"))
        self.setIconSize(QSize(side, side))
        self.setMinimumHeight(5 * self.verticalHeader().defaultSectionSize())
        self._widths = self._needed_widths()
        self._share_out_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out_width()

    def _needed_widths(self, count: int | None = None) -> list[int]:
        """For each column, the least that cuts neither its title nor a value."""
        advance, widths = self.fontMetrics().horizontalAdvance, []
        digit, names = advance("0"), self.cells.dataset.shown_class_names
        for place, column in enumerate(self.cells.described[:count]):
            cells, width = column.cells, digit
            if column.has_classes:
                width = max(advance(shortened(name)) for name in names) + 4 * digit
            elif not cells.is_words:
                width += advance(widest_text(cells) if place < _MEASURED else LONG_NUMBER)
            widths.append(max(width, advance(shortened(cells.title)) + 2 * digit, 4 * digit))
        return widths

    def _share_out_width(self) -> None:
        spare, count = max(0, self.viewport().width() - sum(self._widths)), len(self._widths)
        for section, width in enumerate(self._widths):
            self.setColumnWidth(section, width + (spare + section) // count)

    def _choose_results(self, is_wanted: bool) -> None:
        self._wants_results = is_wanted
        self._show()

    def _follow_study(self) -> None:
        if self.bench.in_gesture:
            self._catch_up.throttle(_CATCH_UP_INTERVAL)
        else:
            self._show()

    def _follow_solved(self) -> None:
        if self.results.isChecked():
            self._follow_study()

    def _show(self) -> None:
        study, live = self.bench.study, self.bench.live
        is_wanted = not _is_plain(study) if self._wants_results is None else self._wants_results
        self.results.setChecked(is_wanted)
        is_wanted = is_wanted and not study.view.hides_answer
        solved = live.solved if is_wanted and not live.is_stale else None
        if solved and len(solved.study.dataset) != len(study.dataset):
            solved = None
        shown = (
            study.dataset,
            study.settings,
            is_wanted,
            solved and (solved.trained, solved.machine),
        )
        if shown == self._shown:
            return
        if self.state() == self.State.EditingState and study.dataset is self.cells.dataset:
            # New results may sort another point under the open editor.
            self._catch_up.throttle(_CATCH_UP_INTERVAL)
            return
        self._shown = shown
        if solved:
            self._results = point_columns.result_columns(solved)
        else:
            waiting = self._results if is_wanted else []
            self._results = [point_columns.pending(each, len(study.dataset)) for each in waiting]
        coordinates = point_columns.coordinate_columns(self.bench)
        roles, lifted = point_columns.role_columns(self.bench), point_columns.lift_columns(study)
        task, ahead = study.settings.task, []
        if len(coordinates) <= 2:  # behind more, nobody would find the results
            ahead, coordinates = coordinates, []
        elif (target := target_column(study.dataset, task)) is not None:
            ahead = [coordinates.pop(target)]
        if task is not Task.CLASSIFICATION and study.dataset.classes is not None:
            coordinates.insert(0, roles.pop(0))  # the class plays no part
        self._fill([*ahead, *roles, *self._results, *coordinates, *lifted])

    def _fill(self, columns: list[TableColumn]) -> None:
        """The sort stays with its column, and the current cell with its point."""
        cells, header, current = self.cells, self.horizontalHeader(), self.currentIndex()
        point = cells.key_at(current.row()) if current.isValid() else None
        keys, section = [column.key for column in columns], header.sortIndicatorSection()
        if 0 <= section < len(cells.described):
            key = cells.described[section].key
            with QSignalBlocker(header):
                section = keys.index(key) if key in keys else -1
                header.setSortIndicator(section, header.sortIndicatorOrder())
        cells.dataset, cells.described = self.bench.study.dataset, columns
        self.show_columns(np.arange(len(cells.dataset)), [column.cells for column in columns])
        # Columns only grow, so that they hold still while their numbers change.
        widths = [*map(max, self._widths, self._needed_widths(_MEASURED))]
        if widths != self._widths[:_MEASURED]:
            self._widths = [*widths, *self._widths[_MEASURED:]]
            self._share_out_width()
        if point is not None and self.currentIndex().isValid():
            row = int(np.flatnonzero(cells.order == point)[0])
            if row != current.row():
                self.selectionModel().setCurrentIndex(
                    cells.index(row, current.column()), QItemSelectionModel.SelectionFlag.NoUpdate
                )

    def _switch(self, index: QModelIndex) -> None:
        if switch := self.cells.described[index.column()].switch:
            switch(self.cells.key_at(index.row()))
