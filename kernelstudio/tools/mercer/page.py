"""The page that runs Mercer's test on the user's points."""

from functools import partial

import numpy as np

from kernelstudio.explain.kernel_tex import kernel_tex
from kernelstudio.explain.starters import STARTERS
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.formula_label import FormulaLabel
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.widgets.labels import choice_box, plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.kernels.typed import TypedKernel
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.mercer import figure as mercer
from kernelstudio.tools.mercer.figure import Inspection
from kernelstudio.tools.mercer.printed import tested


class MercerPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self._formula, self.finding = FormulaLabel(2), ResultCard()
        self.facts = plain_label(muted=True)
        self.canvas = PickCanvas(self.bench, tr("The Gram matrix and its eigenvalues"))
        self.canvas.setToolTip(tr("Click an entry of K to select its two points."))
        self.candidates = choice_box(tr("Another formula to test"))
        self.candidates.setPlaceholderText(tr("Test another formula…"))
        self.candidates.addItems([starter.formula for starter in STARTERS[TypedKernel.name]])
        limit = tr("If there are more than {limit:,} points, only a sample of them is tested.")
        self.facts.setToolTip(limit.format(limit=mercer.LIVE_LIMIT))
        self.controls.addWidget(self.candidates)
        for part in (self._formula, self.finding, self.facts):
            self.column.addWidget(part)
        self.add_picture(self.canvas)
        self.canvas.setMinimumHeight(200)
        self.canvas.clicked.connect(self._select_entry)
        self.candidates.textActivated.connect(self._try_candidate)

    @property
    def inspection(self) -> Inspection | None:
        return self.answer[0] if self.answer else None

    def catch_up(self) -> None:
        solved, study, area = self.solved, self.solved.study, self.sketchpad.area()
        dataset, kernel, rows = tested(solved)
        problem = dataset, kernel, rows.tobytes()
        known = self.answer[0] if self.answer and self.answer[2] == problem else None

        def work(progress: Progress) -> tuple[Inspection, Sketch, object]:
            found = known or Inspection.of(dataset, kernel, progress, rows + 1)
            return found, mercer.witness_sketch(found, study, area), problem

        self.ask((problem, area, study.view.slice), work)

    def receive(self, answer: tuple[Inspection, Sketch, object]) -> None:
        inspection, sketch, _ = answer
        self.sketchpad.put(sketch)
        self._formula.set_tex(kernel_tex(inspection.kernel))
        self.finding.report(mercer.finding(inspection))
        self.show_selection()
        if inspection.report.positive_semidefinite:
            self.achieve("kernel-passed")
        else:
            self.achieve("witness-found" if inspection.report.symmetric else "asymmetry-found")

    def show_selection(self) -> None:
        inspection = self.answer[0]
        self.facts.setText(mercer.facts(inspection, self._selection()))
        self.canvas.paint(partial(mercer.paint, inspection=inspection, selection=self._selection()))

    def painter(self) -> Painter:
        inspection, sketch, _ = self.answer
        return partial(
            mercer.paint_printed, inspection=inspection, sketch=sketch, selection=self._selection()
        )

    def _selection(self) -> Indices:
        return np.flatnonzero(np.isin(self.answer[0].numbers - 1, self.bench.selection))

    def _select_entry(self, axes: str, column: float, row: float) -> None:
        if axes == "gram" and (inspection := self.inspection):
            rows = inspection.numbers[inspection.rows] - 1
            self.bench.select(
                [rows[min(round(i), len(rows) - 1)] for i in (row, column) if i > -0.5]
            )

    def _try_candidate(self, formula: str) -> None:
        self.candidates.setCurrentIndex(-1)
        study = self.bench.study.with_space(TypedKernel.name, formula)
        self.bench.edit(tr("Change the formula"), study)
