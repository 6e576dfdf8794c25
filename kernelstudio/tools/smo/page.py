"""SMO, step by step."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout

from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pages import Page, TabbedTool
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.player import Player
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.tools.sketch_canvas import SketchCanvas
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.smo.figure import (
    SmoMoment,
    moment,
    paint_box,
    paint_moment,
    paint_progress,
)
from kernelstudio.tools.smo.maths import run_smo


class SmoPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.shown: SmoMoment | None = None
        self.canvas = SketchCanvas(bench, tr("SMO's boundary and working pair"))
        self.box = PickCanvas(bench, tr("The working pair's box and segment"))
        self.history = ScrubChart(bench, tr("The dual and the KKT violation"), lines=21)
        self.player = Player(lambda: self.is_busy)
        self.state_text, self.working_text = FixedText(bold=True), FixedText(7)
        self.rule = FixedText(2, muted=True, scale=0.92)
        self.rule.set_text(
            tr(
                "The pair: the least E whose λy can rise, and the greatest E whose λy can fall. "
                "Their gap is the KKT violation."
            )
        )
        charts = QHBoxLayout()
        charts.setSpacing(0)
        for chart in (self.box, self.history):
            chart.setMinimumWidth(140)
            charts.addWidget(chart, 1)
        self.column.setSpacing(2)
        self.column.addLayout(charts)
        for widget in (self.player, self.state_text, self.working_text, self.rule):
            self.column.addWidget(widget)
        self.set_picture(self.canvas)

        self.player.slider.valueChanged.connect(self.catch_up)
        self.history.scrubbed.connect(self.player.scrub)
        self.canvas.resized.connect(self.catch_up)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution, rows, sight = self.solved.solution, self.rows, self.canvas.sight()
        if solution is None:
            self.drop()
            self.refuse(self.solved.refusal)
            return
        known, position = self.shown.run if self.shown else None, self.player.slider.value()
        problem = solution.dataset, solution.settings
        if known and (known.solution.dataset, known.solution.settings) != problem:
            # While points or parameters move, the same step is watched, or else the end.
            is_moved = np.array_equal(known.solution.dataset.labels, solution.dataset.labels)
            position = 0 if not is_moved else -1 if position == known.last > 0 else position
            known = None

        def work(progress: Progress) -> SmoMoment:
            run = known or run_smo(solution, progress)
            place = run.last if position < 0 else min(position, run.last)
            return moment(run, place, rows, sight, progress)

        self.ask((problem, rows.tobytes(), position, sight), work)

    def receive(self, answer: SmoMoment) -> None:
        before, self.shown = self.shown, answer
        run, position = answer.run, answer.position
        if before is None or before.run is not run:
            self.history.paint(partial(paint_progress, run=run))
            self.player.set_range(run.last, position)
        elif position > before.position:
            self.achieved.emit("smo-stepped")
        self.canvas.put(answer.sketch)
        self.box.paint(partial(paint_box, shown=answer))
        self.history.show_position(position)
        self.state_text.set_text(answer.state)
        self.working_text.set_text(answer.working)
        if 0 < position <= len(run.steps) and run.steps[position - 1].is_clipped:
            self.achieved.emit("smo-clipped")
        if position == run.last and run.optimum:
            self.achieved.emit("smo-finished")

    def refuse(self, reason: str) -> None:
        self.shown = None
        self.player.set_range(0, 0)
        for picture in (self.canvas, self.box, self.history):
            picture.clear()
        self.state_text.set_text("")
        self.working_text.set_text(reason)

    def painter(self) -> Painter:
        shown = self.shown
        if shown is None:
            return sketch_painter(self.canvas.sketch, self.working_text.text())
        return partial(paint_moment, shown=shown)


class SmoTool(TabbedTool):
    needs = Need.CLASSES | Need.SVM | Need.PLANE
    achievements = ("smo-stepped", "smo-clipped", "smo-finished")

    def __init__(self, bench: Workbench) -> None:
        page = SmoPage(bench)
        super().__init__(bench, {"SMO": page})
        self.steps_page = page
