"""The page that plays the perceptron one update at a time."""

from functools import partial

import numpy as np

from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.player import Player
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import LAST, Tab
from kernelstudio.tools.perceptron.maths import replay, two_class_solution
from kernelstudio.tools.perceptron.steps.figure import (
    PerceptronStep,
    paint_history,
    step,
)
from kernelstudio.tools.perceptron.steps.printed import step_painter


class StepsPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self._shown: PerceptronStep | None = None
        self.state_text, self.update_text = FixedText(3, bold=True), FixedText(5)
        self.history = ScrubChart(
            self.bench, tr("The number of misclassified points after each update")
        )
        self.player = Player(lambda: self.is_busy)
        self.top.addWidget(self.player)
        for widget in (self.state_text, self.update_text):
            self.column.addWidget(widget)
        self.add_picture(self.history)
        self.player.slider.valueChanged.connect(self._go_to)
        self.history.scrubbed.connect(self.player.scrub)

    def catch_up(self) -> None:
        solution, rows, area = two_class_solution(self.solved), self.solved.rows, self.area
        dataset, kernel = solution.dataset, solution.kernel
        is_separable = self.solved.separability.in_feature_space
        known, position = self.answer and self.answer.replay, self.state["step"]
        if known and (known.trace.dataset, known.trace.kernel) != (dataset, kernel):
            # A new run starts from the beginning, unless its end is watched while points move.
            is_moved = np.array_equal(known.trace.dataset.labels, dataset.labels)
            is_moved = is_moved and type(known.trace.kernel) is type(kernel)
            position = LAST if is_moved and position >= known.updates else 0
            known = None

        def work(progress: Progress) -> PerceptronStep:
            run = known or replay(dataset, kernel, is_separable, progress)
            return step(run, min(position, run.updates), rows, area, progress)

        self.ask((dataset, kernel, position, area), work)

    def receive(self, answer: PerceptronStep) -> None:
        before, self._shown = self._shown, answer
        if before is None or before.replay is not answer.replay:
            self.history.paint(partial(paint_history, replay=answer.replay))
            self.player.set_range(answer.replay.updates, answer.position)
            self.state["step"] = answer.position
        elif answer.position > before.position:
            self.achieve("perceptron-stepped")
        self.sketchpad.put(answer.sketch)
        self.history.show_position(answer.position)
        self.state_text.set_text(answer.state)
        self.update_text.set_text(answer.update)
        if answer.has_converged:
            self.achieve("perceptron-converged")
        if answer.has_cycled:
            self.achieve("perceptron-cycled")

    def forget_study(self) -> None:
        self.state["step"] = 0

    def painter(self) -> Painter:
        return step_painter(self.answer)

    def _go_to(self, position: int) -> None:
        self.state["step"] = position
        self.refresh()
