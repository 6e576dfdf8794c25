"""Cover's theorem, tried on the user's points."""

from dataclasses import replace
from functools import partial
from time import monotonic

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QProgressBar,
    QPushButton,
    QSlider,
    QSpinBox,
)

from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.picture_column import PictureColumn
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box, plain_label
from kernelstudio.gui.widgets.typeset import FormulaLabel
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.cover import figure as cover
from kernelstudio.tools.cover.figure import Trial
from kernelstudio.tools.cover.maths import (
    COVER_LIMIT,
    EXHAUSTIVE_UP_TO,
    FEWEST_POINTS,
    PLANE,
    Experiment,
    dimensions_for,
    misplaced,
)

LABELLINGS = (200, 1_000, 5_000)
# How many points are taken at first from a set that is past the limit.
FIRST_SAMPLE = 40
# Seconds of work between one picture and the next.
STRIDE = 0.5
_TEX = r"P(N, d) = 2^{1-N}\, \sum_{k=0}^{d} \genfrac{(}{)}{0}{0}{N-1}{k}"


class CoverTool(Tool):
    needs = Need.CLASSES | Need.PLANE
    achievements = ("cover-finished",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.trial: Trial | None = None
        self.is_running = False
        self._follows = False  # after Run, and until Cancel, a change starts the run again
        self._wanted_count: int | None = None
        self._seed = 0
        self._background = Background()
        self.count = QSpinBox(minimum=FEWEST_POINTS)
        self.count.setKeyboardTracking(False)
        self.count.setAccessibleName(tr("Points"))
        tip = tr(
            "More points need more dimensions, and make the step sharper. The limit is {limit}."
        )
        self.count.setToolTip(tip.format(limit=COVER_LIMIT))
        self.only_selected = QCheckBox(tr("Only those selected"))
        self.labellings = choice_box(tr("Labellings"))
        self.labellings.setToolTip(tr("More labellings make the sampling error smaller."))
        self.run, self.bar = QPushButton(), QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.dimension = QSlider(Qt.Orientation.Horizontal)
        self.dimension.setMinimum(PLANE)
        self.dimension.setAccessibleName(tr("Dimensions"))
        self.dimension.setToolTip(tr("Each further dimension adds one more power of x1 and x2."))
        self.sample, self.finding = plain_label(muted=True), ResultCard()
        self.lift, self.reading = FixedText(bold=True), FixedText(2)
        self.canvas = PickCanvas(bench, tr("The separable share against Cover’s formula"))
        for total in LABELLINGS:
            self.labellings.addItem(f"{total:,}", total)
        self.labellings.setCurrentIndex(1)
        self._every = plain_label(tr("all"), wraps=False)
        self._lay_out()

        self._background.finished.connect(self._receive)
        self._background.progressed.connect(self._show_progress)
        self.count.valueChanged.connect(self._choose_count)
        self.only_selected.toggled.connect(self._catch_up_points)
        self.labellings.activated.connect(self._start_again)
        self.run.clicked.connect(self._run_or_cancel)
        self.dimension.valueChanged.connect(self._show)
        self.canvas.clicked.connect(self._click_dimension)
        bench.selection_changed.connect(self._catch_up_points)

    def _lay_out(self) -> None:
        formula = FormulaLabel(2.8)
        formula.set_tex(_TEX)
        formula.setToolTip(tr("Cover’s share of separable labellings: N points in d dimensions."))
        self.bar.setFixedHeight(4)
        controls = QGridLayout()
        controls.addWidget(plain_label(tr("Points"), wraps=False), 0, 0)
        controls.addWidget(self.count, 0, 1)
        controls.addWidget(self.only_selected, 0, 2)
        controls.addWidget(plain_label(tr("Labellings"), wraps=False), 1, 0)
        controls.addWidget(self.labellings, 1, 1)
        controls.addWidget(self._every, 1, 1)
        controls.addWidget(self.run, 1, 2)
        controls.addWidget(self.bar, 2, 0, 1, 3)
        controls.setColumnStretch(1, 1)
        controls.setColumnStretch(2, 1)
        column = PictureColumn(self, self.canvas)
        column.addWidget(formula)
        column.addLayout(controls)
        column.addWidget(self.sample)
        column.addWidget(self.finding)
        column.addWidget(self.canvas, 1)
        for part in (self.dimension, self.lift, self.reading):
            column.addWidget(part)
        self.canvas.setMinimumHeight(200)

    def show_solved(self, solved: SolvedStudy) -> None:
        self._catch_up_points()

    def forget_study(self) -> None:
        self._wanted_count = None
        self.only_selected.setChecked(False)

    def painter(self) -> Painter:
        if self.trial is None:
            return self._figure()
        notes = (self.finding.verdict.headline, self.lift.text(), self.reading.text())
        return captioned(self._figure(), "\n".join(notes), _TEX)

    def _figure(self) -> Painter:
        if self.trial is None:
            return partial(paint_words, words=tr("There are too few points."))
        return partial(
            cover.paint,
            trial=self.trial,
            dimension=self.dimension.value(),
            selection=self.focus.selection,
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _points_to_use(self) -> Indices:
        """All that there are or that are selected, or a random sample of them."""
        only_selected = self.only_selected.isChecked()
        pool = self.focus.selection if only_selected else np.arange(len(self.focus.study.dataset))
        count = self._wanted_count or (len(pool) if len(pool) <= COVER_LIMIT else FIRST_SAMPLE)
        count = min(count, len(pool))
        self.count.blockSignals(True)
        self.count.setMaximum(max(FEWEST_POINTS, min(len(pool), COVER_LIMIT)))
        self.count.setValue(count)
        self.count.blockSignals(False)
        note = tr("A sample of {count} from {total:,} points. The limit is {limit}.")
        self.sample.setText(note.format(count=count, total=len(pool), limit=COVER_LIMIT))
        self.sample.setVisible(count < len(pool))
        return pool[np.sort(np.random.default_rng(0).permutation(len(pool))[:count])]

    def _catch_up_points(self) -> None:
        if not self.isVisible():
            return
        dataset, used, trial = self.focus.study.dataset, self._points_to_use(), self.trial
        if len(used) < FEWEST_POINTS:
            self._stop()
            self.trial = None
        elif trial and np.array_equal(used, trial.used) and _agree(dataset, trial.dataset, used):
            self.trial = replace(trial, dataset=dataset)
        else:
            self._stop()
            self.trial = Trial(dataset, used)
            self.dimension.setMaximum(dimensions_for(len(used))[-1])
        self._carry_on()
        self._show()

    def _carry_on(self) -> None:
        trial = self.trial
        if trial is None or self.is_running or self.bench.in_gesture:
            return
        if self._follows and not (trial.experiment and trial.experiment.is_finished):
            self.is_running = True
            total = self.labellings.currentData()
            self._background.submit(partial(_stride, trial, total, self._seed))
        elif trial.misplaced is None:
            self._background.submit(partial(_placed, trial))

    def _receive(self, trial: Trial) -> None:
        if self.trial is None:
            return
        self.trial, self.is_running = replace(trial, dataset=self.trial.dataset), False
        self._carry_on()
        self._show()
        if trial.experiment and trial.experiment.is_finished:
            self.achieve("cover-finished")

    def _stop(self) -> None:
        self._background.cancel()
        self.is_running = False

    def _run_or_cancel(self) -> None:
        experiment = self.trial and self.trial.experiment
        self._follows = not self.is_running
        self._stop()
        if self._follows and experiment and experiment.is_finished:
            self._seed += 1
            self._start_again()
        else:
            self._carry_on()
            self._show()

    def _start_again(self) -> None:
        self.trial = None
        self._catch_up_points()

    def _choose_count(self, count: int) -> None:
        self._wanted_count = count
        self._catch_up_points()

    def _click_dimension(self, axes: str, dimension: float, share: float) -> None:
        self.dimension.setValue(round(dimension))

    def _show_progress(self, share: float | None) -> None:
        if share is not None and self.is_running:
            self.bar.setValue(round(100 * share))

    def _show(self) -> None:
        if self.trial:
            self.trial = replace(self.trial, hides_answer=self.bench.study.view.hides_answer)
        trial, dimension = self.trial, self.dimension.value()
        experiment = trial.experiment if trial else None
        done = len(experiment.needed) / len(experiment.labellings) if experiment else 0.0
        self.bar.setValue(round(100 * done))
        paused = tr("Run again") if done == 1 else tr("Continue") if done else tr("Run")
        self.run.setText(tr("Cancel") if self.is_running else paused)
        is_small = trial is not None and len(trial.used) <= EXHAUSTIVE_UP_TO
        self.labellings.setVisible(not is_small)
        self._every.setVisible(is_small)
        for control in (self.run, self.dimension, self.count):
            control.setEnabled(trial is not None)
        if trial is None:
            advice = (
                tr("Select at least {count} points in any view.")
                if self.only_selected.isChecked()
                else tr("Add at least {count} points. Their classes do not matter.")
            )
            self.finding.report(
                Verdict(tr("Too few points"), advice=advice.format(count=FEWEST_POINTS))
            )
        else:
            self.finding.report(cover.finding(trial))
        self.lift.set_text(f"d = {dimension}:  {cover.lift_text(dimension)}" if trial else "")
        self.reading.set_text(cover.reading(trial, dimension) if trial else "")
        self.canvas.paint(self._figure())


def _agree(first: Dataset, second: Dataset, used: Indices) -> bool:
    return first.subset(used) == second.subset(used)


def _placed(trial: Trial, progress: Progress) -> Trial:
    return replace(trial, misplaced=trial.used[misplaced(trial.dataset.points[trial.used])])


def _stride(trial: Trial, total: int, seed: int, progress: Progress) -> Trial:
    """Carries the experiment on for a while, so that the picture fills in as it goes."""
    chosen, experiment = trial.dataset.subset(trial.used), trial.experiment
    if experiment is None:
        experiment = Experiment.of(chosen.points, total, seed, progress)
        own = (
            experiment.least_dimension(chosen.labels, progress) if chosen.has_two_classes else None
        )
        trial = replace(_placed(trial, progress), own_dimension=own)
    deadline = monotonic() + STRIDE
    while not experiment.is_finished and monotonic() < deadline:
        experiment = experiment.continued(5, progress)
    return replace(trial, experiment=experiment)
