"""The page that lists the multipliers, and can remove the points with λ = 0."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.number_table import NumberTable
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.support_vectors import core
from kernelstudio.learning.arrays import Indices
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.dual.points.printed import case_columns
from kernelstudio.tools.dual.points.words import (
    PointCases,
    can_lose_points,
    point_cases,
    removal_text,
)


class MultipliersPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.table = NumberTable(
            self.bench, tr("The multiplier, functional margin, slack and position of each point")
        )
        self.uniqueness, self.removal = FixedText(2), FixedText(4, muted=True)
        self.positions = FixedText(2, muted=True)
        self.positions.set_text(
            tr(
                "“Inside margin” means between the two dashed margin lines. It does not mean"
                " inside a closed dashed curve."
            )
        )
        self.remove = QPushButton(icon("scissors"), tr("Keep only the support vectors"))
        self.column.addWidget(self.table, 1)
        self.column.addWidget(self.positions)
        self.column.addWidget(self.uniqueness)
        self.column.addWidget(self.remove)
        self.column.addWidget(self.removal)
        self.remove.clicked.connect(self._ask_to_remove)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._note_sorting)

    def catch_up(self) -> None:
        solution, rows = self.solved.solution, self.solved.rows
        if solution is None or solution.fit is None:
            raise InputError(why_no_multipliers(self.focused))
        self.positions.setVisible(solution.svm is not None)
        may_remove = can_lose_points(self.solved)
        self.ask(solution, lambda progress: (rows, point_cases(solution, may_remove=may_remove)))

    def receive(self, answer: tuple[Indices, PointCases]) -> None:
        rows, found = answer
        self.table.show_columns(rows, case_columns(found, rows))
        self.uniqueness.set_text(found.uniqueness)
        self.removal.set_text(found.removal)
        self.remove.setEnabled(found.can_remove)

    def painter(self) -> Painter:
        return self.table.painter(self.uniqueness.text())

    def _note_sorting(self) -> None:
        self.achieve("table-sorted")

    def _ask_to_remove(self) -> None:
        # The table may trail the study, and its support vectors would then be the wrong points.
        self.bench.live.when_current(self._remove)

    def _remove(self, solved: SolvedStudy) -> None:
        solution, classifier = solved.solution, solved.classifier
        if solution is None or classifier is None or not can_lose_points(solved):
            return
        left = core(solution)
        if len(left.kept) == len(solution.dataset):
            return
        study = replace(
            solved.study,
            dataset=solved.study.dataset.subset(left.kept),
            settings=left.settings,
            multipliers=tuple(classifier.multipliers[left.kept].tolist()),
        )
        self.bench.edit(tr("Keep only the support vectors"), study)
        self.bench.noticed.emit(removal_text(len(solution.dataset) - len(left.kept)))
        self.achieve("non-support-removed")
