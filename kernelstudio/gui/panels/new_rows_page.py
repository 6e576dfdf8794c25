"""The tab of the side panel that lists the new rows, each with the model's prediction."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from kernelstudio.gui.panels.point_cells import PointCells
from kernelstudio.gui.panels.point_columns import answer_columns, data_columns
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.labels import plain_label, stack
from kernelstudio.i18n import tr


class NewRowsPage(QWidget):
    def __init__(self, bench: Workbench, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._bench = bench
        self._shown: object = None
        self.table = ColumnTable(tr("New rows"), PointCells)
        self.table.allow_sorting(starts_sorted=False)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(4 * self.table.verticalHeader().defaultSectionSize())
        self.table.setHorizontalScrollMode(ColumnTable.ScrollMode.ScrollPerPixel)
        self.invitation = plain_label(
            tr(
                "Open or paste new rows that have the same features as your data. The model"
                " makes a prediction for each row."
            ),
            muted=True,
        )
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons, column = QHBoxLayout(), stack(self)
        buttons.setSpacing(4)
        for each in actions:
            button = QToolButton()
            button.setDefaultAction(each)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            buttons.addWidget(button)
        column.addWidget(self.invitation, 1)
        column.addWidget(self.table, 1)
        column.addLayout(buttons)
        bench.study_changed.connect(self._show)
        bench.live.solved_changed.connect(self._show)
        bench.live.stale_changed.connect(self._show)

    def showEvent(self, event: QEvent) -> None:
        self._show()

    def _show(self) -> None:
        """Fills the table.

        During a solve, old predictions stay only as long as the views keep theirs.
        """
        study, live, cells = self._bench.study, self._bench.live, self.table.cells
        assert isinstance(cells, PointCells)
        if not self.isVisible():
            return
        self.invitation.setVisible(study.new_rows is None)
        self.table.setVisible(study.new_rows is not None)
        if (rows := study.rows_to_predict) is None:
            return
        solved = None if live.is_stale or study.view.hides_answer else live.solved
        if solved and solved.study.new_rows != study.new_rows:
            solved = None
        if (shown := (rows, study.slice, solved and solved.trained)) == self._shown:
            return
        self._shown, preparation = shown, study.slice.preparation
        own, features = data_columns(rows, preparation), preparation.feature_columns
        is_given = ~np.isnan(rows.points).all(axis=0)
        others = [at for at in np.flatnonzero(is_given).tolist() if at not in features]
        answers = answer_columns(solved, len(rows))
        cells.dataset = rows
        cells.described = [*answers, *(own[at] for at in (*features, *others))]
        self.table.show_columns(np.arange(len(rows)), [each.cells for each in cells.described])
        for section, width in enumerate(cells.needed_widths(self.fontMetrics())):
            self.table.setColumnWidth(section, width)
