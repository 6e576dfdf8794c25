"""The page on which the user types a lift or a kernel, and sees the result."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QRadioButton,
    QScrollArea,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from kernelstudio.explain.starters import STARTERS, SYNTAX
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.formula_edit import FormulaEdit
from kernelstudio.gui.panels.formula_label import FormulaLabel
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.widgets.cell_copy import copy_cells
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.typed import DEFAULT_FORMULAS, TypedKernel, TypedLift
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.formula import figure as formula
from kernelstudio.tools.formula.printed import formula_painter, typed_tex
from kernelstudio.tools.printing import SavedTool

TRIES_KEPT = 20
_ICONS = {formula.ANSWERS[True]: ("circle-check", "good"), formula.ANSWERS[False]: ("x", "alert")}

Try = tuple[str, str]  # a space and a formula


class _FormulaList(QTreeWidget):
    def __init__(self, name: str, second_column: str) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(name)
        self.setHeaderLabels([tr("Formula"), second_column])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def add(self, attempt: Try, note: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [attempt[1], note])
        item.setData(0, Qt.ItemDataRole.UserRole, attempt[0])
        return item

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            items = filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))
            copy_cells([item.text(0), item.text(1)] for item in items)
        else:
            super().keyPressEvent(event)


class FormulaPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.answers: dict[Try, str] = {}  # oldest first; empty while it is not known
        self._answered_on: Dataset | None = None
        self._drawn_for: Hashable = None
        self._formulas = dict(DEFAULT_FORMULAS)
        self.spaces = {
            TypedLift.name: QRadioButton(tr("A lift h(x1, x2)")),
            TypedKernel.name: QRadioButton(tr("A kernel κ(x, z)")),
        }
        self.edit, self._typeset, self.finding = (
            FormulaEdit(self.bench),
            FormulaLabel(2.2),
            ResultCard(),
        )
        self.starters = _FormulaList(tr("Sample formulas"), "")
        self.starters.setHeaderHidden(True)
        self.tries = _FormulaList(tr("Your formulas"), tr("Separates?"))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName(tr("Pages"))
        self.tabs.addTab(self.starters, tr("Sample formulas"))
        self.tabs.addTab(self.tries, tr("Your formulas"))
        self.tabs.addTab(_syntax(), tr("How to type"))

        choice = QHBoxLayout()
        for space, button in self.spaces.items():
            choice.addWidget(button)
            button.clicked.connect(partial(self._switch, space))
        self.controls.addLayout(choice)
        self.controls.addWidget(self.edit)
        for part in (self._typeset, self.finding):
            self.column.addWidget(part)
        self.column.addWidget(self.tabs, 1)

        for formulas in (self.starters, self.tries):
            formulas.itemClicked.connect(self._take)
            formulas.itemActivated.connect(self._take)
        self.edit.faulted.connect(self._grey_out)
        self._list_starters()

    def catch_up(self) -> None:
        solved, is_solving = self.focused, self.bench.live.solved is None
        self.finding.report(Verdict(solved.refusal) if is_solving else formula.finding(solved))
        self._grey_out(self.edit.line.fault is not None)
        self._list_starters()
        self._record(solved, is_solving)
        self._typeset.set_tex(typed_tex(solved))
        area, selection = self.area, self.focus.selection
        picture = solved, area, selection.tobytes()
        if not self._typeset.tex:
            self.drop()
            self.sketchpad.clear()
        elif picture != self._drawn_for:
            job = partial(formula.landscape, solved, self.solved.rows, selection, area)
            self.ask(picture, lambda progress: (picture, job(progress)), is_extra=True)
            return
        self._try_again()

    def receive(self, answer: tuple[Hashable, Sketch] | dict[Try, str]) -> None:
        """Shows a job's result: the formula's shading, or the answers of earlier formulas."""
        if isinstance(answer, dict):
            self.answers = {key: old or answer.get(key, "") for key, old in self.answers.items()}
            self._list_tries()
        else:
            self._drawn_for, sketch = answer
            self.sketchpad.put(sketch)
            if not self.is_busy:
                self._try_again()

    def use_view(self, is_used: bool) -> None:
        """Takes over the original view, but only once a typed formula is in use."""
        super().use_view(is_used and self.bench.study.settings.kernel_kind.is_typed)

    def painter(self) -> Painter:
        # On screen the view is wide and low, so the figure gets a square one of its own.
        return formula_painter(SavedTool(self.solved, self.state), self.focus.selection, unwatched)

    def _record(self, solved: SolvedStudy, is_solving: bool) -> None:
        dataset, settings = solved.study.dataset, solved.study.settings
        if dataset != self._answered_on:
            self.answers, self._answered_on = dict.fromkeys(self.answers, ""), dataset
        if settings.kernel_kind.is_typed and not is_solving:
            self._formulas[settings.space] = settings.formula
            self.answers[settings.space, settings.formula] = formula.answer_of(solved)
            self.answers = dict(list(self.answers.items())[-TRIES_KEPT:])
            if solved.solution:
                self.achieve("formula-tried")
            if solved.separability.in_feature_space:
                self.achieve("formula-separates")
        self._list_tries()

    def _try_again(self) -> None:
        """Finds out whether the earlier formulas separate the points as they are now."""
        dataset = self.focused.study.dataset
        unknown = [attempt for attempt, answer in self.answers.items() if not answer]
        if unknown and self.solved.trained and len(dataset) <= formula.RETRY_LIMIT:
            job = partial(_answers, dataset, unknown)
            self.ask((dataset, *unknown), job, is_slow=True, is_extra=True)

    def _list_tries(self) -> None:
        settings, scrolled = self.solved.study.settings, self.tries.verticalScrollBar().value()
        self.tries.clear()
        for attempt, answer in reversed(self.answers.items()):
            item = self.tries.add(attempt, tr(answer))
            if answer in _ICONS:
                item.setIcon(1, icon(*_ICONS[answer]))
            if attempt == (settings.space, settings.formula):
                self.tries.setCurrentItem(item)
        self.tries.verticalScrollBar().setValue(scrolled)

    def _list_starters(self) -> None:
        space, first = self.edit.space, self.starters.topLevelItem(0)
        self.spaces[space].setChecked(True)
        if first is None or first.data(0, Qt.ItemDataRole.UserRole) != space:
            self.starters.clear()
            for starter in STARTERS[space]:
                self.starters.add((space, starter.formula), tr(starter.note))
        if (current := self.starters.currentItem()) and current.text(0) != self.edit.line.text():
            self.starters.clearSelection()

    def _grey_out(self, has_fault: bool) -> None:
        """Greys out the results while the text has an error, as they belong to an older formula."""
        for part in (self._typeset, self.finding):
            part.setEnabled(not has_fault)

    def _switch(self, space: str) -> None:
        self._try(space, self._formulas[space])

    def _take(self, item: QTreeWidgetItem) -> None:
        self._try(item.data(0, Qt.ItemDataRole.UserRole), item.text(0))

    def _try(self, space: str, text: str) -> None:
        self.edit.set_space(space)
        self.edit.try_formula(text)
        self._list_starters()


def _answers(dataset: Dataset, tries: list[Try], progress: Progress) -> dict[Try, str]:
    return {attempt: formula.answer_for(dataset, *attempt, progress) for attempt in tries}


def _syntax() -> QScrollArea:
    sheet = QWidget()
    form = QGridLayout(sheet)
    form.setColumnStretch(1, 1)
    form.setRowStretch(len(SYNTAX), 1)
    form.setVerticalSpacing(1)
    form.setContentsMargins(6, 4, 4, 2)
    for row, (title, examples) in enumerate(SYNTAX):
        name = plain_label(tr(title), muted=True, wraps=False)
        form.addWidget(name, row, 0, Qt.AlignmentFlag.AlignTop)
        form.addWidget(plain_label(examples), row, 1)
    page = QScrollArea(widgetResizable=True)
    page.setAccessibleName(tr("How to type"))
    page.setWidget(sheet)
    return page
