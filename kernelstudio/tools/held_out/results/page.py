"""How the model does on its test rows or, if it has none, in cross-validation."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPushButton

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.point_columns import aligned_numbers
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.cell_copy import copy_cells
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box, plain_tip
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.analysis.accuracy_map import Cell
from kernelstudio.learning.analysis.cross_validation import cross_validated, fold_count
from kernelstudio.learning.analysis.evaluation import Evaluation, held_out, on_test_rows
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.held_out.results.figure import Results, ResultsView

SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)
WORST = 50  # residuals listed


class ResultsPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        bench = self.bench
        self._draws = 0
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
        self.controls.addLayout(controls)
        self.add_picture(self.canvas)
        self.column.addWidget(self.heading)
        self.column.addWidget(self.table, 1)

        self.share.activated.connect(self._hold_out)
        self.load.clicked.connect(context.load_test_file)
        self.canvas.picked.connect(self._select)
        self.canvas.pointed.connect(self._describe)
        self.canvas.copy_wanted.connect(self._copy_matrix)
        # A row of a stale table may be another point by now.
        self.stale_changed.connect(self.table.setDisabled)
        bench.study_changed.connect(self._show_share)
        self._show_share()

    def painter(self) -> Painter:
        results = self.answer

        def paint(figure: Figure, style: Style) -> None:
            view = ResultsView(figure, style, for_print=True)
            view.set_results(results)
            view.place(Bbox.unit())

        return paint

    def catch_up(self) -> None:
        solved, study, seed = self.solved, self.solved.study, self.state["seed"]
        if not study.settings.task.predicts:
            raise InputError(tr("This model predicts nothing, so there is nothing to test."))

        def test(progress: Progress) -> Results:
            if not (found := solved.trained and on_test_rows(solved.trained)):
                raise InputError(solved.refusal or tr("There is no model to test."))
            return Results(found)

        def cross_validate(progress: Progress) -> Results:
            folds = fold_count(study.dataset, study.settings.task)
            found = cross_validated(study.dataset, study.settings, folds, seed, progress)
            if found.unanswered == len(found.rows):
                raise InputError(tr("No fold has a solution, so nothing can be predicted."))
            return Results(found, folds)

        if study.dataset.is_test is not None:  # test rows cost little, so they keep up with a drag
            self.ask((solved.trained, solved.refusal), test)
        else:
            self.ask((study.dataset, study.settings, seed), cross_validate, is_slow=True)

    def _new_view(self, figure: Figure, style: Style) -> ResultsView:
        view = ResultsView(figure, style)
        view.set_results(self.answer)
        return view

    def receive(self, answer: Results) -> None:
        self.canvas.view.set_results(answer)
        self.canvas.refresh()
        self._describe()
        heading, rows, columns = _listing(answer.found)
        self.heading.set_text(heading)
        self.table.show_columns(rows, columns)
        classes = (self.canvas.view.shape or (6, 0))[0]
        self.column.setStretchFactor(self.canvas, 1 + min(classes // 3, 2))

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

    def _copy_matrix(self) -> None:
        if counts := self.canvas.view.tally:
            columns = range(len(counts.column_names))
            rows: list[list[float | str]] = [[counts.row_title, *counts.column_names]]
            for row, name in enumerate(counts.row_names):
                rows.append([name, *(len(counts.members(row, column)) for column in columns)])
            copy_cells(rows)

    def _select(self, cell: Cell) -> None:
        view, results = self.canvas.view, self.answer
        if results and view.tally and not self.is_stale:
            self.bench.select(results.found.rows[view.tally.members(*view.turned(cell))])
            self.achieve("confusion-picked")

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
            self.achieve("share-held-out")
        self._show_share()

    def _draw_again(self) -> None:
        if self.share.currentData():
            self._draws += 1
            self._hold_out()
        else:
            self.state["seed"] += 1
            self.refresh()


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
