"""The page that fills in the map of scores in the background. A click uses a cell's settings."""

import math
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
)

from kernelstudio.errors import InputError
from kernelstudio.explain.held_out import expectation
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.cell_canvas import CellCanvas
from kernelstudio.gui.tools.own_values import OwnValuesForm
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.parameter_grid import Cell, OwnValues, held_fixed
from kernelstudio.learning.analysis.search import Correction, corrected
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import SPACES
from kernelstudio.numerals import short
from kernelstudio.study import Study
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.held_out import asked_folds
from kernelstudio.tools.held_out.map.figure import AccuracyMapView
from kernelstudio.tools.held_out.map.printed import (
    RIVALS,
    empty_map,
    in_space,
    map_painter,
    winner_of,
)


class MapPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.maps: dict[str, AccuracyMap | str] = {}  # by kernel or lift; or why it has none
        self._problems: dict[str, object] = {}
        self._shown = self._own = ""
        self._is_stopped = False
        self._correction = Correction(0, None)  # for choosing among all the cells filled so far
        self.canvas = CellCanvas(self.bench, self._new_view)
        self.reading, self.note = FixedText(), FixedText(5, muted=True)
        self.best = QPushButton(tr("Use the best"))
        self.shuffle = QPushButton(icon("dices"), tr("New folds"))
        self.shuffle.setToolTip(
            tr(
                "Splits the points into new random folds. Compare the results to see how much they"
                " depend on chance."
            )
        )
        self.stop = QPushButton()
        self.compare, self.kernels = QCheckBox(tr("Compare kernels")), ColumnTable(tr("Kernels"))
        self.kernels.verticalHeader().hide()
        self.kernels.horizontalHeader().setSectionResizeMode(
            QHeaderView.ResizeMode.ResizeToContents
        )
        self.kernels.horizontalHeader().setStretchLastSection(True)
        self.kernels.setSelectionBehavior(ColumnTable.SelectionBehavior.SelectRows)
        self.kernels.setSelectionMode(ColumnTable.SelectionMode.SingleSelection)
        self.compare.setChecked(self.state["compare"])
        self.kernels.setVisible(self.state["compare"])
        self.own, self.form = QCheckBox(tr("Try my own values")), OwnValuesForm(self.state)
        self.own.setChecked(self.state["own"])
        self.form.setVisible(self.state["own"])
        self.validate = QCheckBox(tr("Use the test points as a validation set"))
        self.validate.setChecked(self.state["validate"])
        buttons = QHBoxLayout()
        for button in (self.best, self.shuffle, self.stop):
            buttons.addWidget(button)
        self.column.addLayout(buttons)
        self.add_picture(self.canvas)
        self.column.addWidget(self.reading)
        switches = QHBoxLayout()
        for switch in (self.compare, self.own):
            switches.addWidget(switch)
        self.column.addLayout(switches)
        for widget in (self.form, self.validate, self.kernels, self.note):
            self.column.addWidget(widget)

        self.canvas.pointed.connect(self._read_out)
        self.canvas.picked.connect(self._pick)
        self.best.clicked.connect(self._pick_best)
        self.shuffle.clicked.connect(self._shuffle)
        self.stop.clicked.connect(self._stop_or_continue)
        self.compare.toggled.connect(partial(self._switch, "compare"))
        self.own.toggled.connect(partial(self._switch, "own"))
        self.validate.toggled.connect(partial(self._switch, "validate"))
        self.form.changed.connect(self.refresh)
        self.kernels.selectionModel().selectionChanged.connect(self._choose_kernel)

    @property
    def accuracy_map(self) -> AccuracyMap | None:
        """The map that is shown, if there is one."""
        return shown if isinstance(shown := self.maps.get(self._shown), AccuracyMap) else None

    @property
    def _why_no_map(self) -> str:
        return shown if isinstance(shown := self.maps.get(self._shown), str) else ""

    @property
    def _unfinished(self) -> AccuracyMap | None:
        maps = (self.maps.get(self._shown), *self.maps.values())
        return next((m for m in maps if isinstance(m, AccuracyMap) and not m.is_complete), None)

    @property
    def _winner(self) -> AccuracyMap | None:
        return winner_of(self.maps.values())

    def painter(self) -> Painter:
        return map_painter(self.accuracy_map, self._why_no_map, self.bench.study)

    def forget_study(self) -> None:
        """Clears the effect of the Stop button, which applied only to the last study's map."""
        self._is_stopped = False
        self._show()

    def catch_up(self) -> None:
        dataset, settings = self.bench.study.dataset, self.bench.study.settings
        spaces = dict.fromkeys([*(RIVALS if self.compare.isChecked() else ()), settings.space])
        if settings.space != self._own or self._shown not in spaces:
            self._shown = self._own = settings.space
        self.validate.setVisible(dataset.is_test is not None)
        self.form.suit(settings)
        own: OwnValues = self.form.values if self.state["own"] else {}
        validation = dataset.is_test if self.state["validate"] else None
        most, seed = asked_folds(self.state)
        how = own, validation is None and (most, seed)
        problems: dict[str, object] = {
            space: (dataset, held_fixed(in_space(settings, space)), how) for space in spaces
        }
        known, self.maps = self.maps, {}
        for space, problem in problems.items():
            if self._problems.get(space) == problem:
                self.maps[space] = known[space]
                continue
            self.maps[space] = empty_map(self.bench.study, space, self.state, own)
        self._problems = problems
        if self.maps != known or self.canvas.view.accuracy_map is not self.accuracy_map:
            self._show()
        self._carry_on()

    def _carry_on(self) -> None:
        if (begun := self._unfinished) is None or self._is_stopped:
            self.drop()
            return
        space = begun.grid.base.space

        maps = dict(self.maps)

        def job(progress: Progress) -> tuple[str, AccuracyMap | str, Correction]:
            try:
                maps[space] = begun.extended(progress)
            except InputError as refusal:
                maps[space] = str(refusal)
            filled = (each for each in maps.values() if isinstance(each, AccuracyMap))
            losses = [cell for each in filled for cell in each.losses]
            return space, maps[space], corrected(losses, begun.grid.base.task)

        question = space, self._problems[space], len(begun.filled)
        self.ask(question, job, is_slow=True, is_extra=True)
        self.show_progress(len(begun.filled) / begun.size)

    def _new_view(self, figure: Figure, style: Style) -> AccuracyMapView:
        view = AccuracyMapView(figure, style)
        view.set_map(self.accuracy_map, self._why_no_map)
        return view

    def receive(self, answer: tuple[str, AccuracyMap | str, Correction]) -> None:
        space, self.maps[space], self._correction = answer
        if self.compare.isChecked() and (winner := self._winner) and not self._unfinished:
            self._shown = winner.grid.base.space  # so that its best cell is the best of all
            self.achieve("kernels-compared")
        self._show()
        self._carry_on()

    def _show(self) -> None:
        filling, unfinished = self.accuracy_map, self._unfinished
        self.canvas.view.set_map(filling, self._why_no_map)
        self.canvas.refresh()
        self.stop.setText(tr("Continue") if self._is_stopped else tr("Stop"))
        self.stop.setEnabled(unfinished is not None)
        self.best.setEnabled(bool(filling and filling.best))
        self.shuffle.setEnabled(filling is not None and not filling.is_validated)
        self.note.set_text(_note(filling, self._correction) if filling else "")
        self._read_out()
        if self.compare.isChecked():
            self._list_kernels()

    def _list_kernels(self) -> None:
        table, rows = self.kernels, [_best_of(*each) for each in self.maps.items()]
        titles = tr("Kernel"), tr("Best result"), tr("Settings")
        columns = zip(titles, zip(*rows, strict=True), strict=True)
        table.show_columns(np.arange(len(rows)), [NumberColumn.of_words(*c) for c in columns])
        heights = table.horizontalHeader().sizeHint().height(), table.verticalHeader().length()
        table.setFixedHeight(sum(heights) + 2 * table.frameWidth())
        table.selectRow(list(self.maps).index(self._shown))

    def _choose_kernel(self) -> None:
        for index in self.kernels.selectionModel().selectedRows():
            if (space := list(self.maps)[index.row()]) != self._shown:
                self._shown = space
                self.refresh()

    def _read_out(self) -> None:
        filling, pointed, text = self.accuracy_map, self.canvas.view.cursor, ""
        if filling and (cell := pointed or filling.best):
            if not filling.has_tried(cell):
                text = tr("{values}: not tried yet")
            elif math.isnan(filling.scores[cell]):
                text = tr("{values}: no reliable solution was found")
            elif pointed:
                text = tr("{values}: {score}")
            elif filling.is_complete:
                text = tr("Best at {values}: {score}")
            else:
                text = tr("Best so far at {values}: {score}")
            text = text.format(values=filling.grid.named(cell), score=_score(filling, cell))
        self.reading.set_text(text)
        self.canvas.setAccessibleDescription(text or self._why_no_map)

    def _pick(self, cell: Cell) -> None:
        filling = self.accuracy_map
        if filling is None:
            return
        base, winner = filling.grid.base, self._winner
        is_best = (
            winner and not self._unfinished and filling.merits[cell] == np.nanmax(winner.merits)
        )

        def with_cell(study: Study) -> Study:
            if study.settings.space != base.space:
                study = study.with_space(base.space)
            if study.settings.model != base.model:
                study = study.with_model(base.model)
            settings = study.settings.with_values(**filling.grid.values(cell))
            if filling.best is None:  # there was no score to choose by
                return study.with_settings(settings)
            return study.with_search(filling.search(cell, settings, self._correction))

        self.bench.edit(tr("Use {values}").format(values=filling.grid.named(cell)), with_cell)
        self.achieve("cell-picked")
        if is_best:
            self.achieve("best-picked")

    def _pick_best(self) -> None:
        """Uses the settings of the best cell in the map that is shown."""
        if (filling := self.accuracy_map) and filling.best:
            self._pick(filling.best)

    def _switch(self, name: str, is_on: bool) -> None:
        self.state[name] = is_on
        self.kernels.setVisible(self.state["compare"])
        self.form.setVisible(self.state["own"])
        self._is_stopped = False
        self.refresh()

    def _shuffle(self) -> None:
        self._is_stopped = False
        self.state["seed"] += 1
        self.refresh()

    def _stop_or_continue(self) -> None:
        self._is_stopped = not self._is_stopped
        self._show()
        self.refresh()


def _score(filling: AccuracyMap, cell: Cell) -> str:
    score, count = np.nan_to_num(filling.scores[cell]), filling.point_count
    if filling.is_error:
        return tr("RMS error {error}").format(error=short(score))
    return tr("{right:,} of {count:,} correct").format(right=round(score * count), count=count)


def _best_of(space: str, filling: AccuracyMap | str) -> tuple[str, str, str]:
    title = tr(SPACES[space].title)
    if isinstance(filling, str) or not filling.is_complete or filling.best is None:
        return title, "–" if isinstance(filling, str) or filling.is_complete else "…", ""
    return title, _score(filling, filling.best), filling.grid.named(filling.best)


def _ties(filling: AccuracyMap) -> str:
    """Says how the best cell was chosen, if several values of C or γ are equally good."""
    if filling.best is None or filling.grid.across != PENALTY:
        return ""
    count = int((filling.merits == filling.merits[filling.best]).sum())
    words = tr(
        "In this chart, {count:,} settings share the best result. The square marks the"
        " smoothest model."
    )
    return words.format(count=count) if count > 1 else ""


def _note(filling: AccuracyMap, correction: Correction) -> str:
    how = (
        tr(
            "{model}, evaluated on the test points. If you choose settings this way, those"
            " points are no longer a fair test."
        )
        if filling.is_validated
        else tr("{model}, cross-validated in {folds} folds.")
    )
    base = filling.grid.base
    return sentences(
        _ties(filling),
        expectation(*correction, base.task) if filling.best else "",
        how.format(model=tr(base.model_kind.title), folds=filling.fold_count),
    )
