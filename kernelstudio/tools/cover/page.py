"""The page that tests Cover's theorem on the user's points."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSlider,
    QSpinBox,
)

from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.formula_label import FormulaLabel
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import choice_box, plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.tools.cover import figure as cover
from kernelstudio.tools.cover.figure import Trial
from kernelstudio.tools.cover.maths import (
    COVER_LIMIT,
    EXHAUSTIVE_UP_TO,
    FEWEST_POINTS,
    PLANE,
    dimensions_for,
)
from kernelstudio.tools.cover.printed import (
    FORMULA,
    LABELLINGS,
    cover_painter,
    named_lift,
    placed,
    sampled,
    stride,
)
from kernelstudio.tools.declaration import Tab


class CoverPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.trial: Trial | None = None
        self.count = QSpinBox(minimum=FEWEST_POINTS)
        self.count.setKeyboardTracking(False)
        self.count.setAccessibleName(tr("Points N"))
        tip = tr(
            "The number of points N, up to {limit}. More points need more dimensions to be"
            " separable."
        )
        self.count.setToolTip(tip.format(limit=COVER_LIMIT))
        self.only_selected = QCheckBox(tr("Only selected points"))
        self.labellings = choice_box(tr("Labellings"))
        self.labellings.setToolTip(
            tr(
                "The number of random labellings to try. More labellings give a more precise"
                " result."
            )
        )
        self.run = QPushButton()
        self.dimension = QSlider(Qt.Orientation.Horizontal)
        self.dimension.setRange(PLANE, COVER_LIMIT)
        self.dimension.setValue(self.state["dimension"])
        self.dimension.setAccessibleName(tr("Dimensions"))
        self.dimension.setToolTip(
            tr(
                "The number of dimensions d after the lift. Each new dimension is one more product"
                " of powers of x1 and x2."
            )
        )
        self.sample, self.finding = plain_label(muted=True), ResultCard()
        self.lift, self.reading = FixedText(bold=True), FixedText(3)
        self.canvas = PickCanvas(
            self.bench,
            tr("The share of labellings that are separable, compared with Cover’s formula"),
        )
        for total in LABELLINGS:
            self.labellings.addItem(f"{total:,}", total)
        self.labellings.setCurrentIndex(max(0, self.labellings.findData(self.state["labellings"])))
        self._every = plain_label(tr("all"), wraps=False)
        self._lay_out()

        self.count.valueChanged.connect(self._choose_count)
        self.only_selected.toggled.connect(self.refresh)
        self.labellings.activated.connect(self._start_again)
        self.run.clicked.connect(self._run_or_cancel)
        self.dimension.valueChanged.connect(self._show)
        self.canvas.clicked.connect(self._click_dimension)

    def _lay_out(self) -> None:
        formula = FormulaLabel(2.8)
        formula.set_tex(FORMULA)
        formula.setToolTip(
            tr(
                "Cover’s formula gives the share of labellings that are separable, for N points in"
                " d dimensions."
            )
        )
        controls = QGridLayout()
        controls.addWidget(plain_label(tr("Points N"), wraps=False), 0, 0)
        controls.addWidget(self.count, 0, 1)
        controls.addWidget(self.only_selected, 0, 2)
        controls.addWidget(plain_label(tr("Labellings"), wraps=False), 1, 0)
        controls.addWidget(self.labellings, 1, 1)
        controls.addWidget(self._every, 1, 1)
        controls.addWidget(self.run, 1, 2)
        controls.setColumnStretch(1, 1)
        controls.setColumnStretch(2, 1)
        self.column.addWidget(formula)
        self.column.addLayout(controls)
        self.column.addWidget(self.sample)
        self.column.addWidget(self.finding)
        self.add_picture(self.canvas)
        slider = QHBoxLayout()
        slider.addWidget(plain_label(self.dimension.accessibleName(), wraps=False))
        slider.addWidget(self.dimension, 1)
        self.column.addLayout(slider)
        for part in (self.lift, self.reading):
            self.column.addWidget(part)

    @property
    def is_running(self) -> bool:
        """Whether the experiment is under way.

        After Run, and until Cancel, any change of the points starts it again.
        """
        experiment = self.trial and self.trial.experiment
        return bool(
            self.trial and self.state["runs"] and not (experiment and experiment.is_finished)
        )

    def catch_up(self) -> None:
        dataset, used, trial = self.focused.study.dataset, self._points_to_use(), self.trial
        if trial and np.array_equal(used, trial.used) and _agree(dataset, trial.dataset, used):
            self.trial = replace(trial, dataset=dataset)
        else:
            self.drop()
            self.trial = Trial(dataset, used) if len(used) >= FEWEST_POINTS else None
            if self.trial:
                self.dimension.setMaximum(dimensions_for(len(used))[-1])
        self._carry_on()

    def receive(self, answer: Trial) -> None:
        assert self.trial
        self.trial = replace(answer, dataset=self.trial.dataset)
        self._carry_on()
        if answer.experiment and answer.experiment.is_finished:
            self.achieve("cover-finished")

    def forget_study(self) -> None:
        self.state["count"] = 0
        self.only_selected.setChecked(False)

    def painter(self) -> Painter:
        if self.trial is None:
            return self._figure()
        return cover_painter(self.trial, self.dimension.value(), self.solved.rows)

    def _figure(self) -> Painter:
        if self.trial is None:
            return partial(paint_words, words=tr("There are too few points."))
        return partial(cover.paint, trial=self.trial, dimension=self.dimension.value())

    def _points_to_use(self) -> Indices:
        """Returns all the points or the selected points, or a random sample of them."""
        only_selected = self.only_selected.isChecked()
        pool = np.arange(len(self.focused.study.dataset))
        pool = np.intersect1d(pool, self.focus.selection) if only_selected else pool
        used = sampled(pool, self.state["count"])
        count = len(used)
        self.count.blockSignals(True)
        self.count.setMaximum(max(FEWEST_POINTS, min(len(pool), COVER_LIMIT)))
        self.count.setValue(count)
        self.count.blockSignals(False)
        note = tr("{count} of the {total:,} points are used. The limit is {limit}.")
        self.sample.setText(note.format(count=count, total=len(pool), limit=COVER_LIMIT))
        self.sample.setVisible(count < len(pool))
        return used

    def _carry_on(self) -> None:
        trial = self.trial
        if trial and self.is_running:
            job = partial(stride, trial, self.labellings.currentData(), self.state["seed"])
            tried = trial.experiment.tried if trial.experiment else None
            self.ask(("run", tried), job, is_slow=True, is_extra=True)
        elif trial and trial.misplaced is None:
            self.ask("general position", partial(placed, trial), is_slow=True, is_extra=True)
        self._show()

    def _run_or_cancel(self) -> None:
        experiment = self.trial and self.trial.experiment
        self.state["runs"] = not self.is_running
        self.drop()
        if experiment and experiment.is_finished:
            self.state["seed"] += 1
            self.trial = None
        self.refresh()

    def _start_again(self) -> None:
        self.trial, self.state["labellings"] = None, self.labellings.currentData()
        self.refresh()

    def _choose_count(self, count: int) -> None:
        self.state["count"] = count
        self.refresh()

    def _click_dimension(self, axes: str, dimension: float, share: float) -> None:
        self.dimension.setValue(round(dimension))

    def _show(self) -> None:
        if self.trial:
            self.trial = replace(self.trial, hides_answer=self.bench.study.view.hides_answer)
        trial, dimension = self.trial, self.dimension.value()
        experiment = trial.experiment if trial else None
        done = len(experiment.needed) / len(experiment.labellings) if experiment else 0.0
        self.state["dimension"] = dimension
        self.sketchpad.put(cover.points_sketch(trial, self.area) if trial else None)
        paused = tr("Run again") if done == 1 else tr("Continue") if done else tr("Run")
        self.run.setText(tr("Cancel") if self.is_running else paused)
        is_small = trial is not None and len(trial.used) <= EXHAUSTIVE_UP_TO
        self.labellings.setVisible(not is_small)
        self._every.setVisible(is_small)
        for control in (self.run, self.dimension, self.count):
            control.setEnabled(trial is not None)
        if trial is None:
            advice = (
                tr("Select at least {count} points in the picture.")
                if self.only_selected.isChecked()
                else tr("Add at least {count} points. Their classes do not matter.")
            )
            self.finding.report(
                Verdict(tr("Too few points"), advice=advice.format(count=FEWEST_POINTS))
            )
        else:
            self.finding.report(cover.finding(trial, self.solved.rows))
        self.lift.set_text(named_lift(dimension) if trial else "")
        self.reading.set_text(cover.reading(trial, dimension) if trial else "")
        self.canvas.paint(self._figure())


def _agree(first: Dataset, second: Dataset, used: Indices) -> bool:
    return first.subset(used) == second.subset(used)
