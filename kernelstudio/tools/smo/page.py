"""The page that plays SMO step by step, and marks the chosen pair in the original view."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from kernelstudio.errors import InputError
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.player import Player
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import LAST, Tab
from kernelstudio.tools.smo.figure import SmoMoment, moment, paint_box, paint_moment, paint_progress
from kernelstudio.tools.smo.maths import run_smo


class SmoPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self._shown: SmoMoment | None = None
        self.box = PickCanvas(self.bench, tr("The values that the two chosen multipliers can take"))
        self.history = ScrubChart(
            self.bench, tr("The dual objective and the KKT violation after each step")
        )
        self.player = Player(lambda: self.is_busy)
        self.state_text, self.working_text = FixedText(2, bold=True), FixedText(8)
        self.sketchpad.hint = tr(
            "SMO chooses the two points that violate the optimality (KKT) conditions most. The KKT"
            " violation is the difference between their errors E."
        )
        charts = QWidget()
        row = QHBoxLayout(charts)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for chart in (self.box, self.history):
            chart.setMinimumWidth(140)
            row.addWidget(chart, 1)
        self.top.addWidget(self.player)
        self.top.addWidget(self.state_text)
        self.working_text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.column.addWidget(self.working_text)
        self.add_picture(charts)
        self.player.slider.valueChanged.connect(self._go_to)
        self.history.scrubbed.connect(self.player.scrub)

    def catch_up(self) -> None:
        solution, rows, area = self.solved.solution, self.solved.rows, self.area
        if solution is None:
            raise InputError(self.solved.refusal)
        known, position = self.answer and self.answer.run, self.state["step"]
        problem = solution.dataset, solution.settings
        if known and (known.solution.dataset, known.solution.settings) != problem:
            # While points or parameters move, the same step is watched, or else the end.
            is_moved = np.array_equal(known.solution.dataset.labels, solution.dataset.labels)
            position = 0 if not is_moved else LAST if position >= known.last > 0 else position
            known = None

        def work(progress: Progress) -> SmoMoment:
            run = known or run_smo(solution, progress)
            return moment(run, min(position, run.last), rows, area, progress)

        self.ask((problem, rows.tobytes(), position, area), work)

    def receive(self, answer: SmoMoment) -> None:
        before, self._shown = self._shown, answer
        run, position = answer.run, answer.position
        if before is None or before.run is not run:
            self.history.paint(partial(paint_progress, run=run))
            self.player.set_range(run.last, position)
            self.state["step"] = position
        elif position > before.position:
            self.achieve("smo-stepped")
        self.sketchpad.put(answer.sketch)
        self.box.paint(partial(paint_box, shown=answer))
        self.history.show_position(position)
        self.state_text.set_text(answer.state)
        self.working_text.set_text(answer.working)
        if 0 < position <= len(run.steps) and run.steps[position - 1].is_clipped:
            self.achieve("smo-clipped")
        if position == run.last and run.optimum:
            self.achieve("smo-finished")

    def forget_study(self) -> None:
        self.state["step"] = 0

    def painter(self) -> Painter:
        return partial(paint_moment, shown=self.answer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # Beside the charts, the lines of the working wrap, so they need the whole height.
        self.column.setStretchFactor(self.working_text, int(self.is_wide))

    def _go_to(self, position: int) -> None:
        self.state["step"] = position
        self.refresh()
