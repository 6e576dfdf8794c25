"""A card that shows a tool's result as an icon, a headline and a few sentences."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from kernelstudio.explain.verdict import Verdict
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import heading, plain_label

_ICONS = {
    "good": ("circle-check", "good"),
    "plain": ("info", "muted"),
    "alert": ("circle-alert", "alert"),
}


class ResultCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = Verdict("")
        self._icon, self._headline, self._advice = QLabel(), heading(""), plain_label()
        self._headline.setWordWrap(True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(self._icon, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self._headline, 0, 1)
        grid.addWidget(self._advice, 1, 1)
        grid.setColumnStretch(1, 1)
        appearance.changed.connect(self._paint_icon)

    def report(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.setEnabled(True)
        self._headline.setText(verdict.headline)
        self._advice.setText(verdict.advice)
        self._advice.setVisible(bool(verdict.advice))
        self._paint_icon()

    def _paint_icon(self) -> None:
        side = self.fontMetrics().height()
        self._icon.setPixmap(icon(*_ICONS[self.verdict.tone]).pixmap(side, side))
