"""Diagnoses: what is wrong with the result, why, and what to try."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from kernelstudio.explain.diagnoses import Diagnosis, diagnose
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.suggester import Suggester
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.result_card import ResultCard
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import heading, plain_label
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.diagnoses.figure import CHECKS, Check, all_clear, paint_findings

_MOST_SUGGESTIONS = 2


class Card(QFrame):
    """One fault. It stands out, with its suggestions, only while it applies."""

    suggestion_wanted = Signal(str)  # its label

    def __init__(self, check: Check) -> None:
        super().__init__()
        self._check = check
        self.title, self.why, self._mark = heading(""), plain_label(tr(check.why)), QLabel()
        self.title.setWordWrap(True)
        self.buttons = [QPushButton() for _ in range(_MOST_SUGGESTIONS)]
        self.setBackgroundRole(QPalette.ColorRole.Base)
        top, suggestions = QHBoxLayout(), QVBoxLayout()
        top.addWidget(self._mark, 0, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self.title, 1)
        for button in self.buttons:
            suggestions.addWidget(button, 0, Qt.AlignmentFlag.AlignLeft)
            button.clicked.connect(self._ask)
        self._column = QVBoxLayout(self)
        self._column.setSpacing(4)
        self._column.addLayout(top)
        self._column.addWidget(self.why)
        self._column.addLayout(suggestions)
        self.show_diagnosis(None)
        self.show_suggestions([])

    def show_diagnosis(self, found: Diagnosis | None) -> None:
        role = QPalette.ColorRole.Text if found else QPalette.ColorRole.PlaceholderText
        self.title.setText(found.text if found else tr(self._check.title))
        for label in (self.title, self.why):
            label.setForegroundRole(role)
        self.setAutoFillBackground(bool(found))
        self.setFrameShape(QFrame.Shape.StyledPanel if found else QFrame.Shape.NoFrame)
        room = 8 if found else 0
        self._column.setContentsMargins(8, room, 8, room)
        self._mark.setPixmap(icon("triangle-alert", "alert").pixmap(self.fontMetrics().height()))
        self._mark.setVisible(bool(found))

    def show_suggestions(self, labels: list[str]) -> None:
        for index, button in enumerate(self.buttons):
            button.setText(labels[index] if index < len(labels) else "")
            button.setVisible(index < len(labels))

    def _ask(self) -> None:
        self.suggestion_wanted.emit(next(b.text() for b in self.buttons if b is self.sender()))


class DiagnosesTool(Tool):
    achievements = ("fix-tried",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._suggester = Suggester.of(bench)
        self.all_clear = ResultCard()
        self._others = plain_label()
        self.cards = {name: Card(check) for name, check in CHECKS.items()}
        self._column = QVBoxLayout(self)
        self._column.setSpacing(8)
        self.all_clear.setContentsMargins(8, 4, 8, 4)
        self._others.setContentsMargins(8, 8, 8, 0)
        self._column.addWidget(self.all_clear)
        self._column.addWidget(self._others)
        for card in self.cards.values():
            card.suggestion_wanted.connect(self._try)
            self._column.addWidget(card)
        self._column.addStretch()
        appearance.changed.connect(self._schedule)
        self._suggester.changed.connect(self._schedule)

    def show_solved(self, solved: SolvedStudy) -> None:
        if solved.is_draft:
            return
        found = {diagnosis.name: diagnosis for diagnosis in diagnose(solved)}
        self.all_clear.report(Verdict("") if found else all_clear(solved))
        self.all_clear.setVisible(not found)
        self._others.setText(tr("What else can go wrong:") if found else tr("What can go wrong:"))
        first = [self.cards[name] for name in found]
        rest = [card for name, card in self.cards.items() if name not in found]
        for place, widget in enumerate((self.all_clear, *first, self._others, *rest)):
            self._column.removeWidget(widget)
            self._column.insertWidget(place, widget)
        for name, card in self.cards.items():
            card.setVisible(name in found or solved.study.settings.task in CHECKS[name].tasks)
            card.show_diagnosis(found.get(name))
            card.show_suggestions(
                [
                    suggestion.label
                    for suggestion in self._suggester.suggestions
                    if suggestion.diagnosis == name
                ]
            )

    def painter(self) -> Painter:
        solved = self.bench.live.solved or SolvedStudy(self.bench.study)
        return partial(paint_findings, solved=solved, suggestions=self._suggester.suggestions)

    def _try(self, label: str) -> None:
        if suggestion := next(
            (suggestion for suggestion in self._suggester.suggestions if suggestion.label == label),
            None,
        ):
            self.bench.apply(suggestion)
            self.achieve("fix-tried")
