"""The page that scores the model on its test points or, without any, by cross-validation."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QHeaderView, QPushButton, QStackedWidget

from kernelstudio.errors import InputError
from kernelstudio.explain.held_out import bare_score, remarks, scored_on, search_note
from kernelstudio.explain.summary import named_space, named_value
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.point_columns import aligned_numbers
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.cell_copy import copy_cells
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box, plain_tip
from kernelstudio.i18n import clauses, sentences, tr, trn
from kernelstudio.learning.analysis.assessment import Assessment, tested
from kernelstudio.learning.analysis.cross_validation import FOLDS
from kernelstudio.learning.analysis.evaluation import Evaluation, held_out
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.learning.analysis.search import Search
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import Settings
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.held_out import MORE_FOLDS, asked_folds
from kernelstudio.tools.held_out.results.maths import Trial, Trials
from kernelstudio.tools.held_out.results.printed import (
    Results,
    curves_view,
    matrix_view,
    results_painter,
)

SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)
WORST = 50  # residuals listed


class ResultsPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        bench = self.bench
        self._draws = 0
        self._drawn: tuple[bytes, int] = (b"", -1)  # the test rows of the last share, and its item
        self._cell: Cell | None = None  # of the confusion matrix, while its points are listed
        self._tried: tuple[object, Trials] = None, Trials()  # and what they were tried on
        self.share = choice_box(tr("How to test the model"))
        for folds in (FOLDS, MORE_FOLDS):
            self.share.addItem(tr("Cross-validate (up to {folds} folds)").format(folds=folds), 0.0)
        for share in SHARES:
            self.share.addItem(
                tr("Test on {share}% of the points").format(share=round(100 * share)), share
            )
        self.share.setToolTip(
            tr(
                "Cross-validation tests each point with a model that was trained without it."
                " The other choices take some points at random as test points. To place test"
                " points yourself, press T and click in the picture."
            )
        )
        self.again = action(
            self, tr("Split the points again at random"), self._draw_again, picture="dices"
        )
        self.load = QPushButton(tr("Add test file…"))
        self.load.setToolTip(tr("Adds the rows of another file as test points."))
        self.canvas = CellCanvas(
            bench, lambda figure, style: matrix_view(figure, style, self.answer)
        )
        self.curves = CellCanvas(
            bench, lambda figure, style: curves_view(figure, style, self.answer)
        )
        self.remarks = FixedText(4)
        self.listed, self.roc = choice_box(tr("What to list")), QCheckBox(tr("ROC curve"))
        self.listed.addItems(["", tr("Settings tried")])
        self.roc.setChecked(self.state["roc"])
        self.report = QPushButton(tr("Report…"))
        self.report.setToolTip(
            tr("Saves a one-page PDF that describes the data, the model and these results.")
        )
        self.table = SelectionTable(bench, tr("Misclassified points"))
        self.table.allow_sorting(starts_sorted=False)
        self.tried = ColumnTable(tr("Settings tried"))
        self.tried.setSelectionBehavior(ColumnTable.SelectionBehavior.SelectRows)
        self.tried.setToolTip(tr("Click a row to use its settings again."))
        self._lay_out()

        self.share.activated.connect(self._hold_out)
        self.load.clicked.connect(context.load_test_file)
        self.report.clicked.connect(context.write_report)
        self.roc.toggled.connect(self._show_curves)
        self.listed.currentIndexChanged.connect(self._lists.setCurrentIndex)
        self.tried.clicked.connect(self._go_back)
        self.tried.activated.connect(self._go_back)
        self.canvas.picked.connect(self._select)
        self.canvas.pointed.connect(self._describe)
        self.canvas.copy_wanted.connect(self._copy_matrix)
        # A row of a stale table may be another point by now.
        self.stale_changed.connect(self._lists.setDisabled)
        bench.study_changed.connect(self._show_share)
        self._show_share()

    def _lay_out(self) -> None:
        self._charts, self._lists = QStackedWidget(), QStackedWidget()
        for chart in (self.canvas, self.curves):
            self._charts.addWidget(chart)
        for table in (self.table, self.tried):
            table.verticalHeader().hide()
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            self._lists.addWidget(table)
        above, between = QHBoxLayout(), QHBoxLayout()
        for row, controls in (
            (above, (self.share, flat_button(self.again), self.load)),
            (between, (self.listed, self.roc, self.report)),
        ):
            for control in controls:
                row.addWidget(control, int(control is controls[0]))
        self.controls.addLayout(above)
        self.add_picture(self._charts)
        self.column.addWidget(self.remarks)
        self.column.addLayout(between)
        self.column.addWidget(self._lists, 1)

    def painter(self) -> Painter:
        return results_painter(self.answer, self.state["roc"])

    def catch_up(self) -> None:
        solved, study, trained = self.solved, self.solved.study, self.solved.trained
        if trained is None:
            raise InputError(solved.refusal)
        (folds, seed), has_test_rows = asked_folds(self.state), study.dataset.is_test is not None
        tried_on, trials = self._tried
        if tried_on != (study.dataset, study.settings.task):  # those scores cannot be compared
            trials = Trials()
        is_passing = solved.is_draft and has_test_rows

        def test(progress: Progress) -> Results:
            scores = Assessment.of(trained, tested(trained, folds, seed, progress), study.searches)
            trial = None if is_passing else Trial.of(scores)
            return Results(scores, trials.with_trial(trial) if trial else trials)

        if has_test_rows:  # they cost little, so they keep up with a drag
            self.ask((trained, is_passing, study.searches), test)
        else:
            question = study.dataset, study.settings, folds, seed, study.searches
            self.ask(question, test, is_slow=True)

    def receive(self, answer: Results) -> None:
        scores, found = answer.scores, answer.found
        self._tried = (found.dataset, found.task), answer.trials
        self.canvas.view.set_results(scores)
        self.canvas.refresh()
        self.curves.view.set_results(scores, answer.before)
        self.curves.refresh()
        self.curves.setAccessibleDescription(self.curves.view.caption())
        self.roc.setVisible(found.roc is not None)
        self._show_curves(self.roc.isChecked())
        self.remarks.set_text(sentences(*remarks(scores)))
        self.remarks.set_lines(6 if search_note(scores) else 4)
        self._describe()
        self._list_points()
        self._list_trials(answer)
        classes = (self.canvas.view.shape or (6, 0))[0]
        self.column.setStretchFactor(self._charts, 2 + min(classes // 6, 1))

    def show_selection(self) -> None:
        if self._cell:
            self._list_points()

    def forget_study(self) -> None:
        self._cell, self._tried = None, (None, Trials())

    def _show_curves(self, is_on: bool) -> None:
        self.state["roc"] = is_on
        has_curves = is_on and self.answer and self.answer.found.roc
        self._charts.setCurrentWidget(self.curves if has_curves else self.canvas)

    def _list_points(self) -> None:
        """Lists the points that deserve a look, or those of the confusion matrix's picked cell.

        A cell's points stay listed for as long as the selection is among them.
        """
        found, counts, selection = self.answer.found, self.canvas.view.tally, self.bench.selection
        heading, places = _points_to_look_at(self.answer.scores)
        if self._cell and counts:
            members = counts.members(*self._cell)
            if len(selection) and np.isin(selection, found.rows[members]).all():
                heading, places = self._cell_words(self._cell), members
            else:
                self._cell = None
        self.listed.setItemText(0, heading)
        self.table.show_columns(found.rows[places], _columns(found, places))

    def _list_trials(self, results: Results) -> None:
        trials, task = results.trials.newest_first, results.found.task

        def held_out_words(trial: Trial) -> str:
            if not trial.has_won:
                return bare_score(trial.score, task)
            words = (
                tr("{score} (optimistic)") if trial.estimate is None else tr("{score} (corrected)")
            )
            score = trial.score if trial.estimate is None else trial.estimate
            return words.format(score=bare_score(score, task))

        training = [
            "–" if t.training_score is None else bare_score(t.training_score, task) for t in trials
        ]
        columns = [
            NumberColumn.of_words(tr("Settings"), [_named(each.settings) for each in trials]),
            NumberColumn.of_words(tr("test"), [*map(held_out_words, trials)]),
            NumberColumn.of_words(tr("training"), training),
        ]
        self.tried.show_columns(np.arange(len(trials)), columns)
        self.tried.clearSelection()
        for section in (1, 2):
            mode = QHeaderView.ResizeMode.ResizeToContents
            self.tried.horizontalHeader().setSectionResizeMode(section, mode)

    def _go_back(self, index: QModelIndex) -> None:
        """Uses the settings of an earlier trial, and records that as a search.

        Picking from the list chooses settings by their score, just as a search does.
        """
        study, trials = self.bench.study, self.answer.trials
        trial = trials.newest_first[index.row()]
        if self.is_settled and trial.settings.keywords() != study.settings.keywords():
            choice = trial.settings, trial.score, trials.correction, self.answer.found.rows
            self.bench.edit(
                tr("Use {values}").format(values=_named(trial.settings)),
                lambda study: study.with_search(Search.of(study.dataset, *choice)),
            )

    def _cell_words(self, cell: Cell) -> str:
        counts, (row, column) = self.canvas.view.tally, cell
        assert counts
        return tr("{truth}, predicted as {answer}: {count:,}").format(
            truth=counts.row_names[row],
            answer=counts.column_names[column],
            count=len(counts.members(row, column)),
        )

    def _describe(self) -> None:
        view = self.canvas.view
        words = self._cell_words(view.turned(view.cursor)) if view.cursor and view.tally else ""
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
        """Selects and lists the cell's points, and shows the classifier for its two classes."""
        view, results, bench = self.canvas.view, self.answer, self.bench
        if not (results and view.tally) or self.is_stale:
            return
        self._cell = row, column = view.turned(cell)
        bench.select(results.found.rows[view.tally.members(row, column)])
        self._list_points()
        self.listed.setCurrentIndex(0)
        pairs = [machine.pair for machine in results.scores.trained.machines]
        # In one-vs-rest no classifier has both classes, so the predicted class's is shown.
        fitting = [pair for pair in pairs if {*pair} in ({row, column}, {None, column})]
        if len(pairs) > 1 and fitting:
            bench.set_view(replace(bench.study.view, pair=fitting[0]))
        self.achieve("confusion-picked")

    def _show_share(self) -> None:
        is_test, (drawn, item) = self.bench.study.dataset.is_test, self._drawn
        if is_test is None:
            item = int(self.state["ten folds"])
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
            self.state["ten folds"] = self.share.currentIndex() == 1
            self.refresh()
        if dataset.is_test is not None:
            self._drawn = dataset.is_test.tobytes(), self.share.currentIndex()
        elif share:
            self.bench.noticed.emit(
                tr("There are too few points to use that share of them for testing.")
            )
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


def _named(settings: Settings) -> str:
    """Describes the settings in one line.

    The values come first, as they differ most often and a narrow table cuts off the end.
    """
    values = (named_value(each, settings.values[each.name]) for each in settings.parameters)
    standardised = [tr("standardised")] * settings.standardise
    return clauses(*values, named_space(settings), *standardised, tr(settings.model_kind.title))


def _points_to_look_at(scores: Assessment) -> tuple[str, Indices]:
    """Returns a heading and the indices of the misclassified, worst or outlying points.

    The indices count among the evaluated points.
    """
    found = scores.found
    if found.residuals is not None:
        return tr("The largest residuals"), np.argsort(-np.abs(found.residuals))[:WORST]
    if found.truth is None:
        return tr("Outliers"), np.flatnonzero(found.predicted < 0)
    n = len(places := np.flatnonzero(found.predicted != found.truth))
    return tr("{chart}, {rows}").format(
        chart=found.task.crossed_out_words(n), rows=scored_on(scores)
    ), places


def _columns(found: Evaluation, places: Indices) -> list[NumberColumn]:
    dataset, truth, predicted = found.dataset, found.truth, found.predicted
    rows, columns = found.rows[places], []

    def named(index: float) -> str:
        return "–" if np.isnan(index) else dataset.shown_class_names[int(index)]

    if (residuals := found.residuals) is not None and truth is not None:
        columns = [
            aligned_numbers(tr("true value"), truth[places]),
            aligned_numbers(tr("predicted"), predicted[places]),
            aligned_numbers(tr("residual"), residuals[places])._replace(sorts_by_size=True),
        ]
    elif truth is not None:
        columns = [
            NumberColumn(tr("true class"), truth[places], named, is_words=True),
            NumberColumn(tr("predicted"), predicted[places], named, is_words=True),
        ]
    elif dataset.classes is not None and dataset.has_two_classes:
        classes = dataset.classes[rows].astype(float)
        columns = [NumberColumn(tr("true class"), classes, named, is_words=True)]
    points = NumberColumn(
        tr("point"), rows.astype(float), lambda row: dataset.row_name(int(row)), is_words=True
    )
    return [points, *columns]
