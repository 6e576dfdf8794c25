"""A table whose rows are some or all of the points, and which shares their selection."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QShowEvent

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.column_table import ColumnModel, ColumnTable
from kernelstudio.learning.arrays import Indices

Flag = QItemSelectionModel.SelectionFlag


class SelectionTable(ColumnTable):
    """A table that selects the same points as the views do.

    Its row keys are the points' indices.
    """

    def __init__(self, bench: Workbench, name: str, model: type[ColumnModel] = ColumnModel) -> None:
        super().__init__(name, model)
        self.bench = bench
        self._is_following = False
        self.setSelectionBehavior(ColumnTable.SelectionBehavior.SelectRows)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        bench.selection_changed.connect(self._follow_selection)
        bench.study_replaced.connect(self._go_to_start)

    def show_columns(self, keys: Indices, columns: Sequence[NumberColumn]) -> None:
        self._is_following = True
        super().show_columns(keys, columns)
        self._show_selection()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_selection()

    def _go_to_start(self) -> None:
        self.selectionModel().clearCurrentIndex()  # or the table would scroll back to that cell
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)

    def _selected_rows(self) -> Indices:
        return np.flatnonzero(np.isin(self.cells.keys[self.cells.order], self.bench.selection))

    def _follow_selection(self) -> None:
        if not self._is_following and self.isVisible():
            self._show_selection()
            if len(rows := self._selected_rows()):
                first = self.cells.index(int(rows[0]), max(0, self.currentIndex().column()))
                self.selectionModel().setCurrentIndex(first, Flag.NoUpdate)

    def _show_selection(self) -> None:
        rows, cells, selection = self._selected_rows(), self.cells, QItemSelection()
        starts = rows[np.diff(rows, prepend=-2) > 1].tolist()
        ends = rows[np.diff(rows, append=len(cells.keys) + 1) > 1].tolist()
        for start, end in zip(starts, ends, strict=True):
            selection.select(cells.index(start, 0), cells.index(end, len(cells.columns) - 1))
        self._is_following = True
        # Replacing one selection by another would compare every range with every other.
        self.selectionModel().clearSelection()
        self.selectionModel().select(selection, Flag.Select)
        self._is_following = False

    def _share_selection(self) -> None:
        if not self._is_following:
            ranges = self.selectionModel().selection()
            runs = (ranges.at(n) for n in range(ranges.count()))
            rows = [row for run in runs for row in range(run.top(), run.bottom() + 1)]
            self._is_following = True
            self.bench.select(self.cells.keys[self.cells.order[rows]])
            self._is_following = False
