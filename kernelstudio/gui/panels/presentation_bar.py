"""The bar under a presentation's pictures, with the result, the model, the kernel and sliders."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from kernelstudio.explain.verdict import Verdict, verdict
from kernelstudio.gui.panels.kernel_panel import KernelPanel
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import heading
from kernelstudio.i18n import tr
from kernelstudio.learning.models.catalogue import MODELS

_MODELS_OWN = {each.name for kind in MODELS.values() for each in kind.parameters}
_CHOICE_WIDTH = 27  # in digits of the font
# Fusion's sliders have one size, whatever the type.
_SLIDER = """
QSlider {{ min-height: {knob}px }}
QSlider::groove {{ height: {groove}px; border-radius: {end}px; background: {style.rule} }}
QSlider::sub-page {{ border-radius: {end}px; background: {style.accent} }}
QSlider::handle {{
    width: {knob}px; margin: -{groove}px 0; border-radius: {radius}px; background: {style.accent}
}}
QSlider::handle:focus {{ background: {style.ink} }}
"""


class PresentationBar(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.headline, self.figures = heading(""), FixedText()
        # A second, hidden kernel panel keeps the controls in step with the study.
        self.controls = panel = KernelPanel(bench)
        panel.setParent(self)
        panel.hide()
        said, of_model, of_space = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        said.addWidget(self.headline)
        said.addWidget(self.figures, 1)
        of_model.addWidget(panel.model, 0, Qt.AlignmentFlag.AlignTop)
        of_space.addWidget(panel.space, 0, Qt.AlignmentFlag.AlignTop)
        of_space.addWidget(panel.formula_edit, 2, Qt.AlignmentFlag.AlignTop)
        self._lines = of_model, of_space
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 4, 12, 8)
        for line in (said, of_model, of_space):
            line.setSpacing(24)
            line.addStretch()
            column.addLayout(line)

        bench.live.solved_changed.connect(self._show)
        bench.live.stale_changed.connect(self._show)
        bench.study_changed.connect(self._take_rows)
        bench.study_changed.connect(self._show)
        appearance.changed.connect(self._restyle)
        self._take_rows()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._restyle()

    def _take_rows(self) -> None:
        """Moves the hidden panel's new sliders to this bar.

        A typed formula can add sliders at any time.
        """
        new = [row for row in self.controls.rows.values() if row.parent() is self.controls]
        for row in new:
            row.make_compact()
            line = self._lines[row.parameter.name not in _MODELS_OWN]
            line.insertWidget(line.count() - 1, row, 1)
        if new:
            self._restyle()

    def _restyle(self) -> None:
        metrics = self.fontMetrics()
        self.controls.model.setFixedWidth(
            min(_CHOICE_WIDTH * metrics.horizontalAdvance("0"), self.screen().size().width() // 2)
        )
        self.controls.space.setFixedWidth(self.controls.model.maximumWidth())
        self.figures.setMinimumHeight(round(1.3 * metrics.height()))  # Chinese lines are taller
        groove = round(metrics.height() / 3)
        sizes = {"groove": groove, "end": groove // 2, "knob": 3 * groove}
        sheet = _SLIDER.format(style=current_style(), radius=3 * groove // 2, **sizes)
        for row in self.controls.rows.values():
            row.slider.setStyleSheet(sheet)
        self._show()

    def showEvent(self, event: QEvent) -> None:
        self._show()

    def _verdict(self) -> Verdict:
        live = self._bench.live
        if live.is_cancelled:
            return Verdict(tr("Cancelled"))
        if live.solved is None or live.is_stale:
            return Verdict(tr("Solving…"))
        if self._bench.study.view.hides_answer and live.solved.trained:
            return Verdict("")
        return verdict(live.solved)

    def _show(self) -> None:
        if self.isHidden():
            return
        said, style = self._verdict(), current_style()
        palette = self.headline.palette()
        colour = {"good": style.good, "plain": style.ink, "alert": style.alert}[said.tone]
        palette.setColor(self.headline.foregroundRole(), colour)
        self.headline.setPalette(palette)
        self.headline.setText(said.headline)
        solved = self._bench.live.solved
        self.figures.set_text(
            "  ·  ".join(said.figures) if solved and solved.trained else said.advice
        )
