"""The table of points, where the user can type exact values and see each point's result."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from kernelstudio.gui.panels import point_columns
from kernelstudio.gui.panels.point_cells import MEASURED, PointCells, WordEditor
from kernelstudio.gui.panels.point_columns import TableColumn
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import IMMEDIATE_UP_TO, Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.deferred import Deferred, OwnTurn
from kernelstudio.i18n import tr
from kernelstudio.study import Study

# Painting the table costs as much as a view, so under a drag it catches up at this pace, in ms.
_CATCH_UP_INTERVAL = 150
# A table with more columns than this is slow to fill, so it lets the user's input in first.
_WIDE = 200


def _is_plain(study: Study) -> bool:
    """Returns whether the views already show each point's result, so the table need not."""
    dataset = study.dataset
    return (
        study.settings.task.needs_classes
        and dataset.dimension <= 2
        and len(dataset.class_names) == 2
        and dataset.row_names is None
        and dataset.is_test is None
    )


class PointTable(SelectionTable):
    cells: PointCells
    _widths: Sequence[int] = ()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, tr("Table of points"), PointCells)
        self._shown: object = None
        self._own: tuple[object, list[TableColumn]] = None, []
        self._results: list[TableColumn] = []
        self._wants_results: bool | None = None  # None until the user says
        self.results = action(
            self, tr("Show results in the table"), self._choose_results, checked=False
        )
        self.setItemDelegate(WordEditor(self))
        self.allow_sorting(starts_sorted=False)
        self.setAccessibleDescription(
            tr("Type a value to change it, or double-click a point's class to change the class.")
        )
        # It gives up rows before the side panel has to scroll.
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._catch_up = Deferred(self, self._show)
        self._own_turn = OwnTurn(self, self._show_in_two_steps)
        self._measuring = OwnTurn(self, self._measure_more)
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

    def is_in_a_hurry(self) -> bool:
        return self.bench.in_gesture

    def size_cells(self) -> None:
        super().size_cells()
        self.setMinimumHeight(5 * self.verticalHeader().defaultSectionSize())
        self._widths = self.cells.needed_widths(self.fontMetrics(), slice(_WIDE))
        self._share_out_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out_width()

    def _measure_more(self) -> None:
        """Sets the widths of the next few columns of a wide table, which start out of sight."""
        start = len(self._widths)
        more = self.cells.needed_widths(self.fontMetrics(), slice(start, start + _WIDE))
        self._widths = [*self._widths, *more]
        self._share_out_width()

    def _share_out_width(self) -> None:
        """Widens the columns that fit until they fill the table, so that none is half shown."""
        room = self.viewport().width()
        count = bisect_right([*accumulate(self._widths)], room)
        spare = room - sum(self._widths[:count])
        if count < len(self._widths) and spare > room / 3:
            spare = 0  # a part of a wide column tells more than so much empty space
        for section, width in enumerate(self._widths):
            extra = (spare + section) // count if section < count else 0
            self.setColumnWidth(section, width + extra)
        if len(self._widths) < len(self.cells.columns):
            self._measuring.request()

    def _choose_results(self, is_wanted: bool) -> None:
        self._wants_results = is_wanted
        self._show()

    def _follow_study(self) -> None:
        dataset = self.bench.study.dataset
        if self.bench.in_gesture:
            self._catch_up.throttle(_CATCH_UP_INTERVAL)
        elif dataset.dimension > _WIDE or dataset.points.size > IMMEDIATE_UP_TO:
            self._own_turn.request()
        else:
            self._show()

    def _follow_solved(self) -> None:
        if self.results.isChecked():
            self._follow_study()

    def _show_in_two_steps(self) -> None:
        if self._describe_columns():
            self._own_turn.request()
        else:
            self._show()

    def _describe_columns(self) -> bool:
        """Rebuilds the dataset's columns if needed, which can be slow. Returns whether it did."""
        preparation = self.bench.study.slice.preparation
        if is_stale := self._own[0] != preparation:
            self._own = preparation, point_columns.editable_columns(self.bench)
        return is_stale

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
        self._fill(self._in_order())

    def _in_order(self) -> list[TableColumn]:
        """Returns the columns in order.

        With many features, the label and the ✗ column come first.
        """
        study, results = self.bench.study, self._results
        self._describe_columns()
        own = self._own[1]
        roles, lifted = point_columns.role_columns(self.bench), point_columns.lift_columns(study)
        dataset, task, label = study.dataset, study.settings.task, []
        unused = [roles.pop(0)] if dataset.classes is not None else []
        if task.classes(dataset) is not None:
            label, unused = unused, []
        if len(own) <= 2:
            return [*own, *label, *roles, *results, *unused, *lifted]
        target, features = task.target_column(dataset), study.slice.preparation.feature_columns
        label = label if target is None else [own[target]]
        unused += [own[at] for at in sorted({*range(len(own))} - {*features, target})]
        label += [each for each in results if each.key == "mistake"]
        results = [each for each in results if each.key != "mistake"]
        return [*label, *(own[at] for at in features), *roles, *results, *lifted, *unused]

    def _fill(self, columns: list[TableColumn]) -> None:
        """Shows these columns, and keeps the same column sorted and the same point current."""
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
        needed = cells.needed_widths(self.fontMetrics(), slice(MEASURED))
        widths = [*map(max, self._widths, needed)]
        if widths != self._widths[:MEASURED]:
            self._widths = [*widths, *self._widths[MEASURED:]]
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
