"""A table that shows, for each pair of classes, whether the pair is linearly separable."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from kernelstudio.explain.pairs import pair_name, separable_count
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.labels import plain_label, wrapped_tip
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.separability import pairs_by_line
from kernelstudio.learning.training import Machine, Pair, TrainedModel

MARKS = {True: "✓", False: "✗", None: "?"}
# The app brings this font. A Chinese system's own may draw a box for a mark.
MARK_FONT = "DejaVu Sans"
_LONGEST_NAME = 16  # in average characters
_SHARE_OF_SCREEN = 0.7  # a larger table scrolls


class PairsButton(QPushButton):
    """A button that counts the separable pairs, and opens the table to choose a pair from."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._asked: object = None
        self._answers: dict[Pair, bool | None] = {}
        self._pair_at: dict[tuple[int, int], Pair] = {}
        self._background = Background()
        self._background.finished.connect(self._receive)
        self.setToolTip(tr("Show a table of which classes are linearly separable"))
        self.table = QTableWidget()
        self._popup = QMenu(self)
        self._action = QWidgetAction(self._popup)
        self._action.setDefaultWidget(self._page())
        self._popup.aboutToShow.connect(self._fill)
        self.setMenu(self._popup)
        self.table.cellClicked.connect(self._choose)
        self.table.cellActivated.connect(self._choose)
        bench.live.solved_changed.connect(self._follow)
        self.hide()
        self._follow()

    def _page(self) -> QWidget:
        page, table = QWidget(), self.table
        table.setAccessibleName(tr("Pairs of classes"))
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        table.horizontalHeader().setMinimumSectionSize(6 * self.fontMetrics().averageCharWidth())
        column = QVBoxLayout(page)
        column.addWidget(table, alignment=Qt.AlignmentFlag.AlignHCenter)
        lines = (
            tr("A tick means that the pair is linearly separable."),
            tr("A number counts the training points that the pair's classifier misclassifies."),
            tr("Click a cell to show that pair's classifier in the views."),
        )
        key = plain_label("\n".join(lines), muted=True)
        key.setWordWrap(False)
        column.addWidget(key)
        return page

    def _trained(self) -> TrainedModel | None:
        solved = self._bench.live.solved
        trained = solved.trained if solved and not solved.study.view.hides_answer else None
        return trained if trained and len(trained.machines) > 1 else None

    def _follow(self) -> None:
        """Tests the pairs again if the points have changed. No slider can change the answers."""
        trained = self._trained()
        question = trained and (trained.preparation, trained.settings.multiclass)
        if trained and question == self._asked:
            return
        self._background.cancel()
        self._asked = None
        self.setEnabled(False)
        if trained is None:
            self.hide()
        elif not self._bench.in_gesture:
            self._asked = question
            self._background.submit(partial(pairs_by_line, trained))

    def _receive(self, answers: dict[Pair, bool | None]) -> None:
        self._answers = answers
        self.setText(separable_count(answers))
        self.setEnabled(True)
        self.show()

    def _fill(self) -> None:
        """Fills the table. The rows are the positive classes, and the columns the negative."""
        trained, solved, table = self._trained(), self._bench.live.solved, self.table
        if trained is None or solved is None:
            return
        names, pairs = trained.dataset.shown_class_names, [each.pair for each in trained.machines]
        columns = list(dict.fromkeys(pair.negative for pair in pairs))
        rows = sorted({pair.positive for pair in pairs})
        table.clear()
        table.setRowCount(len(rows))
        table.setColumnCount(len(columns))
        table.setVerticalHeaderLabels([self._short(names[at]) for at in rows])
        table.setHorizontalHeaderLabels(
            [tr("the rest") if at is None else self._short(names[at]) for at in columns]
        )
        self._pair_at = {}
        for machine in trained.machines:
            cell = rows.index(machine.pair.positive), columns.index(machine.pair.negative)
            self._pair_at[cell] = machine.pair
            table.setItem(*cell, self._item(machine, names))
            if machine is solved.machine:
                table.setCurrentCell(*cell)
        table.setFixedSize(self._size_of_table())
        self._popup.removeAction(self._action)  # a menu measures an entry when it is added
        self._popup.addAction(self._action)
        table.setFocus()

    def _size_of_table(self) -> QSize:
        table, most = self.table, self.screen().availableSize() * _SHARE_OF_SCREEN
        table.resizeColumnsToContents()
        table.resizeRowsToContents()
        across, down = table.horizontalHeader(), table.verticalHeader()
        cells = QSize(across.length(), down.length())
        headers = QSize(down.sizeHint().width(), across.sizeHint().height())
        size = cells + headers + QSize(2, 2) * table.frameWidth()
        bar = table.verticalScrollBar().sizeHint().width()
        return size if size == size.boundedTo(most) else (size + QSize(bar, bar)).boundedTo(most)

    def _item(self, machine: Machine, names: tuple[str, ...]) -> QTableWidgetItem:
        answer, fit, style = self._answers.get(machine.pair), machine.solution.fit, current_style()
        mistakes = len(fit.mistakes) if fit else 0
        item = QTableWidgetItem(f"{MARKS[answer]} {mistakes:,}" if mistakes else MARKS[answer])
        item.setFont(QFont(MARK_FONT, self.font().pointSize()))
        item.setForeground(
            QColor({True: style.good, False: style.alert, None: style.muted}[answer])
        )
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setToolTip(wrapped_tip(pair_name(machine.pair, names)))
        return item

    def _short(self, name: str) -> str:
        metrics = self.fontMetrics()
        room = _LONGEST_NAME * metrics.averageCharWidth()
        return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)

    def _choose(self, row: int, column: int) -> None:
        if pair := self._pair_at.get((row, column)):
            self._popup.close()
            self._bench.set_view(replace(self._bench.study.view, pair=pair))
