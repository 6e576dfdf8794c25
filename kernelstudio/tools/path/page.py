"""The page that charts the soft-margin SVM against C, and lets the user drag C."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox

from kernelstudio.display import Layer
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.original.geometry import unmet_need
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.path.figure import (
    PathCurves,
    paint_path,
    path_curves,
)
from kernelstudio.tools.path.maths import PenaltyPath, trace_path
from kernelstudio.tools.path.printed import note_on, path_painter, reading_of


class PathPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        bench = self.bench
        self.chart = ScrubChart(
            bench, tr("The multipliers λ, the margin and the number of support vectors for each C")
        )
        self.row = ParameterRow(bench, PENALTY)
        self.reading, self.note = FixedText(2, bold=True), FixedText(4, muted=True)
        self.hulls = QCheckBox()
        self.hulls.setToolTip(
            tr(
                "The soft margin separates reduced convex hulls, in which no point has a"
                " weight above 2C/Σλ. They shrink as C gets smaller."
            )
        )
        self.controls.addWidget(self.row)
        self.add_picture(self.chart)
        for widget in (self.reading, self.note, self.hulls):
            self.column.addWidget(widget)

        self.chart.pressed.connect(self._begin_scrub)
        self.chart.scrubbed.connect(self._scrub)
        self.chart.released.connect(bench.end_gesture)
        self.row.chosen.connect(self._choose)
        self.hulls.clicked.connect(self._show_hulls)
        bench.study_changed.connect(self._follow)
        self._follow()

    def catch_up(self) -> None:
        solution = self.solved.solution
        if solution is None:
            raise InputError(self.solved.refusal)
        C, known = solution.settings.C, self.path
        low, high = known.span if known else PENALTY.slider
        span = min(low, C), max(high, C)

        def work(progress: Progress) -> PathCurves:
            return path_curves(trace_path(solution, span, progress), progress)

        self.ask((_problem(solution), span), work, is_slow=True)
        if known:
            self.note.set_text(note_on(known, solution))
        self.reading.set_text(reading_of(solution))
        self._follow()

    @property
    def path(self) -> PenaltyPath | None:
        """The path that is drawn, unless the points or the kernel have changed since."""
        path, solution = self.answer and self.answer.path, self.solved.solution
        return path if path and solution and _problem(path.solution) == _problem(solution) else None

    def receive(self, answer: PathCurves) -> None:
        assert self.solved.solution
        self.note.set_text(note_on(answer.path, self.solved.solution))
        self.chart.setAccessibleDescription(self.note.text())
        self.show_selection()

    def painter(self) -> Painter:
        if self.path is None:
            return partial(paint_words, words=tr("Solving…"))
        assert self.solved.solution
        return path_painter(self.answer, self.solved.solution, self.focus.selection)

    def show_selection(self) -> None:
        if self.path:
            self.chart.paint(
                partial(paint_path, curves=self.answer, selection=self.focus.selection)
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow()  # the original view goes when the tool fills the window

    def _follow(self) -> None:
        study = self.bench.study
        self.row.show_value(study.settings.C)
        self.chart.show_position(study.settings.C)
        solved = self.bench.live.solved
        reason = unmet_need("hulls", study, solved.trained if solved else None)
        self.hulls.setVisible(self.context.original.isVisible())
        self.hulls.setChecked("hulls" in study.view.layers)
        self.hulls.setEnabled(not reason or self.hulls.isChecked())
        self.hulls.setText(
            tr("Convex hulls: {reason}").format(reason=reason)
            if reason
            else tr("Show the convex hulls in the picture")
        )

    def _begin_scrub(self) -> None:
        self.bench.begin_gesture(self.row.edit_name)

    def _scrub(self, C: float) -> None:
        if self.answer:
            low, high = self.answer.path.span
            self._choose(PENALTY.name, min(max(float(f"{C:.3g}"), low), high))
            self.achieve("path-scrubbed")

    def _choose(self, name: str, value: float) -> None:
        study = self.bench.study
        changed = study.with_settings(study.settings.with_values(**{name: value}))
        self.bench.edit(self.row.edit_name, changed, repeats=True)

    def _show_hulls(self, is_shown: bool) -> None:
        view = self.bench.study.view
        hulls = frozenset[Layer](("hulls",))
        layers = view.layers | hulls if is_shown else view.layers - hulls
        self.bench.set_view(replace(view, layers=layers))


def _problem(solution: Solution) -> object:
    """Returns everything that the path depends on."""
    return solution.dataset, solution.kernel
