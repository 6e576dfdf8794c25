"""The path over C."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox

from kernelstudio.display import Layer
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.original.geometry import unmet_need
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.parameter_row import ParameterRow
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pages import Page, TabbedTool
from kernelstudio.gui.tools.scrub_chart import ScrubChart
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import margin_factor, margin_symbol
from kernelstudio.numerals import short
from kernelstudio.tools.path.figure import (
    PathCurves,
    paint_path,
    paint_printed_path,
    path_curves,
)
from kernelstudio.tools.path.maths import PenaltyPath, trace_path

# Two optima differ by more than this share of the largest λ, which rounding does not reach.
OTHER_OPTIMUM = 1e-2


class PathPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.curves: PathCurves | None = None
        self.chart = ScrubChart(bench, tr("λ, the margin and the support vectors against C"))
        self.row = ParameterRow(bench, PENALTY)
        self.reading, self.note = FixedText(bold=True), FixedText(3, muted=True)
        self.hulls = QCheckBox()
        self.hulls.setToolTip(
            tr("As C falls, no point may weigh more than 2C/Σλ, so each class's hull shrinks.")
        )
        for widget in (self.row, self.reading, self.note, self.hulls):
            self.column.addWidget(widget)
        self.set_picture(self.chart)

        self.chart.pressed.connect(self._begin_scrub)
        self.chart.scrubbed.connect(self._scrub)
        self.chart.released.connect(bench.end_gesture)
        self.row.chosen.connect(self._choose)
        self.hulls.clicked.connect(self._show_hulls)
        bench.study_changed.connect(self._follow)
        bench.selection_changed.connect(self._paint)
        self._follow()

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution = self.solved.solution
        if solution is None:
            self.drop()
            self.refuse(self.solved.refusal)
            return
        C, known = solution.settings.C, self.curves.path if self.curves else None
        is_known = known is not None and _problem(known.solution) == _problem(solution)
        low, high = known.span if known and is_known else PENALTY.slider
        span = min(low, C), max(high, C)
        if known and is_known and span == known.span:
            self.note.set_text(_note(known, solution))
            if self.is_busy or self.chart.is_veiled:  # a drag has come back to where it began
                self.drop()
                self._paint()
        elif self.solved.is_rough:  # a path takes many solves, which would slow a drag
            self.drop()
            self.chart.veil()
        else:
            self.chart.veil()
            self.ask(
                (_problem(solution), span),
                lambda progress: path_curves(trace_path(solution, span, progress), progress),
            )
        self.reading.set_text(_reading(solution))
        self._follow()

    def receive(self, answer: PathCurves) -> None:
        if not self.is_busy and self.solved and self.solved.solution:
            self.curves = answer
            self.note.set_text(_note(answer.path, self.solved.solution))
            self._paint()

    def refuse(self, reason: str) -> None:
        self.curves = None
        self.chart.paint(partial(paint_words, words=reason))
        self.chart.setAccessibleDescription(reason)
        self.note.set_text("")
        self.reading.set_text("")

    def painter(self) -> Painter:
        if self.curves is None:
            return self.chart.painter
        solution = self.solved.solution if self.solved else None
        if solution is None or _problem(solution) != _problem(self.curves.path.solution):
            return partial(paint_words, words=tr("Solving…"))
        return partial(
            paint_printed_path,
            curves=self.curves,
            selection=self.focus.selection,
            C=solution.settings.C,
            caption=f"{self.reading.text()}\n{self.note.text()}",
        )

    def _paint(self) -> None:
        curves, solution = self.curves, self.solved.solution if self.solved else None
        if curves and solution and _problem(solution) == _problem(curves.path.solution):
            selection = np.flatnonzero(np.isin(self.rows, self.bench.selection))
            self.chart.paint(partial(paint_path, curves=curves, selection=selection))
            self.chart.setAccessibleDescription(self.note.text())

    def _follow(self) -> None:
        study = self.bench.study
        self.row.show_value(study.settings.C)
        self.chart.show_position(study.settings.C)
        solved = self.bench.live.solved
        reason = unmet_need("hulls", study, solved.trained if solved else None)
        self.hulls.setChecked("hulls" in study.view.layers)
        self.hulls.setEnabled(not reason or self.hulls.isChecked())
        self.hulls.setText(
            tr("Hulls: {reason}").format(reason=reason)
            if reason
            else tr("Show the hulls in the original space")
        )

    def _begin_scrub(self) -> None:
        self.bench.begin_gesture(self.row.edit_name)

    def _scrub(self, C: float) -> None:
        if self.curves:
            low, high = self.curves.path.span
            self._choose(PENALTY.name, min(max(float(f"{C:.3g}"), low), high))
            self.achieved.emit("path-scrubbed")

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
    """All that the path depends on."""
    return solution.dataset, solution.kernel


def _reading(solution: Solution) -> str:
    parts = [f"C = {short(solution.settings.C)}"]
    if margin := solution.margin:
        width = f"{margin_symbol()} = {short(margin_factor() * margin)}"
        parts.append(tr("margin {width}").format(width=width))
    parts += [fact.words for fact in solution.facts() if fact.key == "support_vectors"]
    return " · ".join(parts)


def _note(path: PenaltyPath, solution: Solution) -> str:
    end, hard_from = float(path.edges[-1]), path.hard_from
    if hard_from is not None:
        words = tr("From C = {C} on, no λ is at its bound: the answer is the hard margin's.")
    elif end < path.span[1]:
        words = tr("Past C = {C}, rounding would spoil the path.")
    else:
        words = tr("Some λ are still at their bound at C = {C}.")
    remark, fit, C = (
        tr("Between breakpoints, each λ is linear in C."),
        solution.svm,
        solution.settings.C,
    )
    if (
        fit
        and end >= C
        and np.abs(path.piece_at(C).at(C) - fit.multipliers).max()
        > OTHER_OPTIMUM * fit.multipliers.max()
    ):
        remark = tr("Here λ is not unique, and the views show another optimum.")
    return sentences(words.format(C=short(hard_from or end)), remark)


class PathTool(TabbedTool):
    needs = Need.CLASSES | Need.SOFT_MARGIN
    achievements = ("path-scrubbed",)

    def __init__(self, bench: Workbench) -> None:
        page = PathPage(bench)
        super().__init__(bench, {"C": page})
        self.path_page = page
