"""A button for each change that has been tried and found to help."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from kernelstudio.gui.state.suggester import Suggester
from kernelstudio.gui.state.workbench import Workbench

_MOST = 3


class SuggestionButtons(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self.suggester = bench, Suggester.of(bench)
        self._labels: list[str] | None = None
        self.buttons = [QPushButton() for _ in range(_MOST)]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for index, button in enumerate(self.buttons):
            row.addWidget(button)
            button.clicked.connect(partial(self._apply, index))
        self.suggester.changed.connect(self._show)
        bench.study_changed.connect(self._show)  # which may hide the answer
        self._show()

    def _show(self) -> None:
        suggestions = () if self._bench.study.view.hides_answer else self.suggester.suggestions
        if (labels := [suggestion.label for suggestion in suggestions]) == self._labels:
            return
        self._labels = labels
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(labels))
            if index < len(labels):
                button.setText(labels[index])

    def _apply(self, index: int) -> None:
        if index < len(self.suggester.suggestions):
            suggestion = self.suggester.suggestions[index]
            self._bench.apply(suggestion)
            if suggestion.diagnosis:
                self._bench.achieved.emit("fix-tried")
