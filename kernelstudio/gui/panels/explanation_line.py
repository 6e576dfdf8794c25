"""The line under the status line, which explains the problems that the status line reports."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kernelstudio.explain.fault_reasons import explanation
from kernelstudio.gui.panels.suggestion_buttons import SuggestionButtons
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr


class ExplanationLine(QWidget):
    """Shows the explanation. In a presentation, it also replaces the hidden status line."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(visible=False)
        self._bench = bench
        self.words = FixedText(2)
        self.suggestions: SuggestionButtons | None = None
        tip = tr("Shows an explanation of the result at the bottom of the window.")
        self.switch = action(
            self, tr("Explain the result"), self.open, keys="Alt+9", checked=False, tip=tip
        )
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 2, 6, 0)
        self._row.addWidget(self.words, 1)
        bench.live.solved_changed.connect(self._show)
        bench.live.stale_changed.connect(self._show)
        appearance.changed.connect(self._show)

    def open(self, is_open: bool) -> None:
        self.switch.setChecked(is_open)
        self.setVisible(is_open)

    def showEvent(self, event: QEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        live, stands_alone = self._bench.live, appearance.is_large
        self.words.set_lines(3 if stands_alone else 2)
        if live.solved is None or live.is_stale or self._bench.study.view.hides_answer:
            self.words.set_text("")
        elif not live.solved.is_draft:
            self.words.set_text(explanation(live.solved, names_faults=stands_alone))
        if stands_alone and self.suggestions is None:
            self.suggestions = SuggestionButtons(self._bench)
            self._row.addWidget(self.suggestions)
        if self.suggestions:
            self.suggestions.setVisible(stands_alone)
