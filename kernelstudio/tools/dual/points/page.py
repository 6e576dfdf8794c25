"""Each point's multiplier and case, and the proof by deletion that only support vectors matter."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QPushButton

from kernelstudio.errors import InputError
from kernelstudio.explain.notation import signed
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.number_table import NumberTable
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.support_vectors import core
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.models.fit import Classifier, Fit
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.dual.points.words import (
    CASE_NAMES,
    PointCases,
    can_lose_points,
    point_cases,
    removal_text,
)


def point_columns(points: Indices, rows: Indices, fit: Fit) -> list[NumberColumn]:
    """Which points these are. `rows` says where each of the fit's stands in the study."""
    numbers = (rows[points] + 1).astype(float)
    columns = [NumberColumn("#", numbers, "{:.0f}".format, max(2, len(str(rows[-1] + 1))) + 2.2)]
    if isinstance(fit, Classifier):
        columns.append(NumberColumn("y", fit.labels[points], signed, 4.3, is_coloured=True))
    return columns


def _case_name(case: float) -> str:
    return tr(CASE_NAMES[int(case)])


class MultipliersPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.table = NumberTable(self.bench, tr("Each point's multiplier, margin, slack and case"))
        self.uniqueness, self.removal = FixedText(2), FixedText(4, muted=True)
        self.remove = QPushButton(icon("scissors"), tr("Remove all but the support vectors"))
        self.column.addWidget(self.table, 1)
        self.column.addWidget(self.uniqueness)
        self.column.addWidget(self.remove)
        self.column.addWidget(self.removal)
        self.remove.clicked.connect(self._ask_to_remove)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._note_sorting)

    def catch_up(self) -> None:
        solution, rows = self.solved.solution, self.solved.rows
        if solution is None or solution.fit is None:
            raise InputError(why_no_multipliers(self.focused))
        may_remove = can_lose_points(self.solved)
        self.ask(solution, lambda progress: (rows, point_cases(solution, may_remove=may_remove)))

    def receive(self, answer: tuple[Indices, PointCases]) -> None:
        rows, found = answer
        columns = point_columns(np.arange(len(rows)), rows, found.fit)
        columns += [NumberColumn(each.label, each.values, width=10) for each in found.columns]
        if found.cases is not None:
            columns.append(NumberColumn(tr("Case"), found.cases, _case_name, 12.5, is_words=True))
        self.table.show_columns(rows, columns)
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
        self.bench.edit(tr("Remove all but the support vectors"), study)
        self.bench.noticed.emit(removal_text(len(solution.dataset) - len(left.kept)))
        self.achieve("non-support-removed")
