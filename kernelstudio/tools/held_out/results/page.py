"""How the model does on its test rows or, if it has none, in cross-validation."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPushButton, QVBoxLayout

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.point_columns import aligned_numbers
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.idle_page import IdlePage
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box, plain_tip
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.analysis.accuracy_map import Cell
from kernelstudio.learning.analysis.cross_validation import cross_validated, fold_count
from kernelstudio.learning.analysis.evaluation import Evaluation, held_out, on_test_rows
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import Task
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.held_out.results.figure import Results, ResultsView

if TYPE_CHECKING:
    from kernelstudio.gui.window.main_window import MainWindow

SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)
WORST = 50  # residuals listed


class ResultsPage(IdlePage):
    shuffled = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.results: Results | None = None
        self.seed = self._draws = 0
        self._message = ""
        self._asked: Hashable = None  # what the results answer, or will
        self._is_answered = False
        self._drawn: tuple[bytes, int] = (b"", -1)  # the test rows of the last share, and its item
        self.share = choice_box(tr("Test points"))
        self.share.addItem(tr("Train on all, and cross-validate"), 0.0)
        for share in SHARES:
            self.share.addItem(tr("Hold out {share}%").format(share=round(100 * share)), share)
        self.share.setToolTip(
            tr("Chooses the test points at random. To place your own, press T and click.")
        )
        self.again = action(self, tr("Draw again"), self._draw_again, picture="dices")
        self.load = QPushButton(tr("Test file…"))
        self.load.setToolTip(tr("Adds the rows of another file as test points."))
        self.canvas = CellCanvas(bench, self._new_view)
        self.heading, self.table = FixedText(bold=True), SelectionTable(bench, tr("Mistakes"))
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.allow_sorting(starts_sorted=False)
        controls = QHBoxLayout()
        for control in (self.share, flat_button(self.again), self.load):
            controls.addWidget(control, int(control is self.share))
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.addLayout(controls)
        for widget, stretch in ((self.canvas, 3), (self.heading, 0), (self.table, 2)):
            column.addWidget(widget, stretch)

        self.share.activated.connect(self._hold_out)
        self.load.clicked.connect(self._load)
        self.canvas.picked.connect(self._select)
        self.canvas.pointed.connect(self._describe)
        self.background.finished.connect(self._take)
        self.background.refused.connect(self._refuse)

    def painter(self) -> Painter:
        results, message = self.results, self._message

        def paint(figure: Figure, style: Style) -> None:
            view = ResultsView(figure, style, for_print=True)
            view.set_results(results, message)
            view.place(Bbox.unit())

        return paint

    def forget_study(self) -> None:
        self._asked = None
        self._show(None, tr("Solving…"))

    def follow(self) -> None:
        study, results = self.bench.study, self.results
        self._show_share()
        if (asked := (study.dataset, study.settings, self.seed)) == self._asked:
            return
        self._asked, self._is_answered = asked, study.dataset.is_test is not None
        if study.settings.task is Task.EMBEDDING:
            self._refuse(tr("This model predicts nothing, so there is nothing to test."))
        elif study.dataset.is_test is not None:
            if not (results and results.folds is None and self.bench.in_gesture):
                self._show(None, tr("Solving…"))
                self.bench.live.when_current(self.show_solved)
        elif results is None or results.folds is None:
            self._show(None, tr("Cross-validating…"))
        elif not results.is_stale:
            self._show(results._replace(is_stale=True))

    def show_solved(self, solved: SolvedStudy) -> None:
        """Test rows cost only their predictions, so they keep up with a drag."""
        datasets, task = (
            (solved.study.dataset, self.bench.study.dataset),
            solved.study.settings.task,
        )
        if any(each.is_test is None for each in datasets) or task is Task.EMBEDDING:
            return
        if self.isVisible():
            found = on_test_rows(solved.trained) if solved.trained else None
            self._show(
                Results(found) if found else None,
                solved.refusal or tr("There is no model to test."),
            )

    def work(self) -> None:
        study, seed = self.bench.study, self.seed

        def job(progress: Progress) -> Results:
            folds = fold_count(study.dataset, study.settings.task)
            found = cross_validated(study.dataset, study.settings, folds, seed, progress)
            return Results(found, folds)

        if not self._is_answered:
            self.background.submit(job)

    def _new_view(self, figure: Figure, style: Style) -> ResultsView:
        view = ResultsView(figure, style)
        view.set_results(self.results, self._message)
        return view

    def _take(self, results: Results) -> None:
        if results.found.unanswered == len(results.found.rows):
            self._refuse(tr("No fold has a solution, so nothing can be predicted."))
        else:
            self._is_answered = True
            self._show(results)

    def _refuse(self, reason: str) -> None:
        self._is_answered = True
        self._show(None, reason)

    def _show(self, results: Results | None, message: str = "") -> None:
        self.results, self._message = results, message
        self.canvas.view.set_results(results, message)
        self.canvas.refresh()
        self._describe()
        heading, rows, columns = _listing(results.found) if results else ("", NO_INDICES, [])
        self.heading.set_text(heading)
        self.table.show_columns(rows, columns)
        # A stale row may be another point by now.
        self.table.setEnabled(results is not None and not results.is_stale)
        if results:
            classes = (self.canvas.view.shape or (6, 0))[0]
            self._column.setStretchFactor(self.canvas, 2 + min(classes // 3, 4))

    def _describe(self) -> None:
        view, words = self.canvas.view, ""
        if view.cursor and (counts := view.tally):
            row, column = view.turned(view.cursor)
            words = tr("{truth}, predicted as {answer}: {count:,}").format(
                truth=counts.row_names[row],
                answer=counts.column_names[column],
                count=len(counts.members(row, column)),
            )
        self.canvas.setToolTip(words and plain_tip(words))
        self.canvas.setAccessibleDescription(words or view.caption())

    def _select(self, cell: Cell) -> None:
        view, results = self.canvas.view, self.results
        if results and view.tally and not results.is_stale:
            self.bench.select(results.found.rows[view.tally.members(*view.turned(cell))])
            self.achieved.emit("confusion-picked")

    def _show_share(self) -> None:
        is_test, (drawn, item) = self.bench.study.dataset.is_test, self._drawn
        if is_test is None:
            item = 0
        elif is_test.tobytes() != drawn:
            n, item = int(is_test.sum()), -1
            self.share.setPlaceholderText(
                trn("{n:,} test point", "{n:,} test points", n).format(n=n)
            )
        self.share.setCurrentIndex(item)
        self.again.setEnabled(item >= 0)

    def _hold_out(self) -> None:
        study, share = self.bench.study, self.share.currentData()
        if share:
            dataset = held_out(study.dataset, study.settings.task, share, self._draws)
        else:
            dataset = replace(study.dataset, is_test=None)
        if dataset.is_test is not None:
            self._drawn = dataset.is_test.tobytes(), self.share.currentIndex()
        elif share:
            self.bench.noticed.emit(tr("There are too few points to hold out that share."))
        if dataset.is_test is not None or not share:
            self.bench.edit(self.share.currentText(), study.with_dataset(dataset))
        if dataset.is_test is not None:
            self.achieved.emit("share-held-out")
        self._show_share()

    def _draw_again(self) -> None:
        if self.share.currentData():
            self._draws += 1
            self._hold_out()
        else:
            self.shuffled.emit()

    def _load(self) -> None:
        cast("MainWindow", self.window()).files.load_test_file()


def _listing(found: Evaluation) -> tuple[str, Indices, list[NumberColumn]]:
    """The points that most need a look: a heading, their rows, and their columns."""
    dataset, truth, predicted = found.dataset, found.truth, found.predicted

    def named(index: float) -> str:
        return "–" if np.isnan(index) else dataset.shown_class_names[int(index)]

    if (residuals := found.residuals) is not None and truth is not None:
        places, heading = np.argsort(-np.abs(residuals))[:WORST], tr("The largest residuals")
        columns = [
            aligned_numbers(tr("true value"), truth[places]),
            aligned_numbers(tr("predicted"), predicted[places]),
            aligned_numbers(tr("residual"), residuals[places])._replace(sorts_by_size=True),
        ]
    elif truth is not None:
        places = np.flatnonzero(predicted != truth)
        heading = trn("{n:,} mistake", "{n:,} mistakes", len(places)).format(n=len(places))
        columns = [
            NumberColumn(tr("true class"), truth[places], named, is_words=True),
            NumberColumn(tr("predicted"), predicted[places], named, is_words=True),
        ]
    else:
        places, heading, columns = np.flatnonzero(predicted < 0), tr("The points outside"), []
        if dataset.classes is not None and dataset.has_two_classes:
            classes = dataset.classes[found.rows[places]].astype(float)
            columns = [NumberColumn(tr("true class"), classes, named, is_words=True)]
    rows = found.rows[places]
    points = NumberColumn(
        tr("point"), rows.astype(float), lambda row: dataset.row_name(int(row)), is_words=True
    )
    return heading, rows, [points, *columns]
