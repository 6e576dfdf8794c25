"""The perceptron, one update at a time."""

from functools import partial

import numpy as np

from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.player import Player
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.tools.sketch_canvas import SketchCanvas
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.perceptron.maths import replay
from kernelstudio.tools.perceptron.steps.figure import (
    PerceptronStep,
    draw_history,
    paint_history,
    step,
    with_origin,
)


class StepsPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.step: PerceptronStep | None = None
        self.canvas = SketchCanvas(bench, tr("The perceptron's boundary"))
        self.state_text, self.update_text = FixedText(2), FixedText(4)
        self.history = ScrubChart(bench, tr("Mistakes after each update"), lines=11)
        self.player = Player(lambda: self.is_busy)
        for widget in (self.player, self.state_text, self.update_text, self.history):
            self.column.addWidget(widget)
        self.set_picture(self.canvas)

        self.player.slider.valueChanged.connect(self.catch_up)
        self.history.scrubbed.connect(self.player.scrub)
        self.canvas.resized.connect(self.catch_up)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution, is_separable = self.solved.solution, self.solved.separability.in_feature_space
        if solution is None or not solution.dataset.has_two_classes:
            self.drop()
            self.refuse(self.solved.refusal or tr("The perceptron needs points of both classes."))
            return
        dataset, kernel, limits = solution.dataset, solution.kernel, self.focus.study.limits
        sight = self.canvas.view.sight(with_origin(limits) if kernel == Linear() else limits)
        known, position = self.step.replay if self.step else None, self.player.slider.value()
        if known and (known.trace.dataset, known.trace.kernel) != (dataset, kernel):
            # A new run starts from the beginning, unless its end is watched while points move.
            is_moved = np.array_equal(known.trace.dataset.labels, dataset.labels)
            is_moved = is_moved and type(known.trace.kernel) is type(kernel)
            position = -1 if is_moved and position == known.updates else 0
            known = None

        def work(progress: Progress) -> PerceptronStep:
            run = known or replay(dataset, kernel, is_separable, progress)
            return step(run, run.updates if position < 0 else position, sight, progress)

        self.ask((dataset, kernel, position, sight), work)

    def receive(self, answer: PerceptronStep) -> None:
        before, self.step = self.step, answer
        if before is None or before.replay is not answer.replay:
            self.history.paint(partial(paint_history, replay=answer.replay))
            self.player.set_range(answer.replay.updates, answer.position)
        elif answer.position > before.position:
            self.achieved.emit("perceptron-stepped")
        self.canvas.put(answer.sketch)
        self.history.show_position(answer.position)
        self.state_text.set_text(answer.state)
        self.update_text.set_text(answer.update)
        if answer.has_converged:
            self.achieved.emit("perceptron-converged")
        if answer.has_cycled:
            self.achieved.emit("perceptron-cycled")

    def refuse(self, reason: str) -> None:
        self.step = None
        self.player.set_range(0, 0)
        self.canvas.clear()
        self.history.clear()
        self.state_text.set_text("")
        self.update_text.set_text(reason)

    def painter(self) -> Painter:
        shown = self.step
        if shown is None:
            return sketch_painter(self.canvas.sketch, self.update_text.text())
        return sketch_painter(
            shown.sketch,
            f"{shown.state}\n{shown.update}",
            lambda axes, style: draw_history(axes, style, shown.replay, shown.position),
        )
