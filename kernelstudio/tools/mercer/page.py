"""Is it a kernel? Mercer's test on the user's points."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QVBoxLayout

from kernelstudio.errors import InputError
from kernelstudio.explain.kernel_tex import kernel_tex
from kernelstudio.explain.starters import STARTERS
from kernelstudio.explain.verdict import Tone, Verdict
from kernelstudio.figures.drawing.axes_style import paint_words, parameter_values
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.labels import choice_box, plain_label
from kernelstudio.gui.widgets.typeset import FormulaLabel
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.typed import TypedKernel
from kernelstudio.learning.training import prepared
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.mercer import figure as mercer
from kernelstudio.tools.mercer.figure import Inspection


class MercerTool(Tool):
    achievements = ("kernel-passed", "witness-found", "asymmetry-found")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.inspection: Inspection | None = None
        self._question: Hashable = None
        self._formula, self.finding, self.facts = (
            FormulaLabel(2),
            ResultCard(),
            plain_label(muted=True),
        )
        self.canvas = PickCanvas(bench, tr("The Gram matrix, the points and the eigenvalues"))
        self.canvas.setToolTip(tr("Click an entry of K to select its two points."))
        self.candidates = choice_box(tr("Another candidate"))
        self.candidates.setPlaceholderText(tr("Test another candidate…"))
        self.candidates.addItems([starter.formula for starter in STARTERS[TypedKernel.name]])
        limit = tr("Up to {limit:,} points are tested. Of more, a sample is.")
        self.facts.setToolTip(limit.format(limit=mercer.LIVE_LIMIT))
        self._background = Background()

        column = QVBoxLayout(self)
        for part in (self._formula, self.finding, self.facts):
            column.addWidget(part)
        column.addWidget(self.canvas, 1)
        column.addWidget(self.candidates)
        self.canvas.setMinimumHeight(300)

        self._background.finished.connect(self._receive)
        self._background.refused.connect(self._refuse)
        self._background.progressed.connect(self._wait)
        self.canvas.clicked.connect(self._select_entry)
        self.candidates.textActivated.connect(self._try_candidate)
        bench.selection_changed.connect(self._repaint)

    def show_solved(self, solved: SolvedStudy) -> None:
        settings = solved.study.settings
        try:
            # An asymmetric formula has no solution, and is the very thing to test.
            dataset, rows = (
                (solved.solution.dataset, solved.rows)
                if solved.solution
                else prepared(solved.study.dataset, settings)[:2]
            )
            kernel = settings.kernel(dataset.points)
        except InputError as error:
            self._drop()
            self._formula.set_tex("")
            self._refuse(str(error))
            return
        if (dataset, kernel) != self._question:
            self._question = (dataset, kernel)
            self._formula.set_tex(kernel_tex(kernel))
            self._background.submit(partial(Inspection.of, dataset, kernel, numbers=rows + 1))

    def forget_study(self) -> None:
        self._drop()
        self.inspection = None
        self.finding.report(Verdict(tr("Solving…")))
        self._repaint()

    def painter(self) -> Painter:
        if self.inspection is None:
            return self._figure()
        kernel, verdict = self.inspection.kernel, self.finding.verdict
        facts = " · ".join([*parameter_values(kernel), self.facts.text()])
        notes = (facts, verdict.headline, verdict.advice)
        return captioned(self._figure(), "\n".join(notes), kernel_tex(kernel))

    def _figure(self) -> Painter:
        if self.inspection is None:
            return partial(paint_words, words=tr("There is no Gram matrix to show."))
        return partial(mercer.paint, inspection=self.inspection, selection=self.focus.selection)

    def hideEvent(self, event: QHideEvent) -> None:
        self._drop()

    def _drop(self) -> None:
        self._background.cancel()
        self._question = None

    def _receive(self, inspection: Inspection) -> None:
        self.inspection, report = inspection, inspection.report
        self.canvas.places = inspection.dataset.points
        self.finding.report(mercer.finding(inspection))
        self._repaint()
        if report.positive_semidefinite:
            self.achieve("kernel-passed")
        else:
            self.achieve("witness-found" if report.symmetric else "asymmetry-found")

    def _refuse(self, reason: str) -> None:
        self.inspection = None
        tone: Tone = "alert" if len(self.bench.study.dataset) else "plain"
        self.finding.report(Verdict(tr("Nothing to test"), tone, reason))
        self._repaint()

    def _wait(self) -> None:
        """While a long test runs, the last finding is greyed out."""
        self.finding.setEnabled(False)

    def _repaint(self) -> None:
        if self.isVisible():
            inspection = self.inspection
            self.facts.setText(mercer.facts(inspection, self.focus.selection) if inspection else "")
            self.canvas.paint(self._figure())

    def _select_entry(self, axes: str, column: float, row: float) -> None:
        if axes == "gram" and self.inspection:
            rows = self.inspection.rows
            self.focus.select(
                [rows[min(round(i), len(rows) - 1)] for i in (row, column) if i > -0.5]
            )

    def _try_candidate(self, formula: str) -> None:
        self.candidates.setCurrentIndex(-1)
        study = self.bench.study.with_space(TypedKernel.name, formula)
        self.bench.edit(tr("Change the formula"), study)
