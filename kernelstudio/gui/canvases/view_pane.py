"""A view with its title above and its caption below."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.study import ViewName


class ViewPane(QWidget):
    maximise_wanted = Signal(str)
    export_wanted = Signal(str)

    def __init__(self, name: ViewName, canvas: ViewCanvas[Any], caption_lines: int) -> None:
        super().__init__()
        self.name, self.canvas = name, canvas
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.title = FixedText(bold=True)
        self.caption = FixedText(caption_lines, muted=True, scale=0.92)
        self.export = action(self, tr("Export this view…"), self._export, picture="image-down")
        self.maximise = action(self, "", self._maximise)
        self.show_maximised(False)

        # A narrow pane squeezes the header's widest controls, and is never widened by them.
        bar = QWidget()
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header = QHBoxLayout(bar)
        self.header.setContentsMargins(10, 3, 4, 0)
        self.header.setSpacing(2)
        self.header.addWidget(self.title, 1)
        self.header.addWidget(flat_button(self.export))
        self.header.addWidget(flat_button(self.maximise))
        footer = QHBoxLayout()
        footer.setContentsMargins(10, 0, 8, 3)
        footer.addWidget(self.caption)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(canvas, 1)
        column.addLayout(footer)
        # The canvas connected first, so its view already shows the new scene.
        canvas.bench.live.scene_changed.connect(self._show_words)
        self._show_title()

    def add_controls(self, *controls: QWidget) -> None:
        """Between the title and the buttons."""
        for control in controls:
            self.header.insertWidget(self.header.count() - 2, control)

    def show_maximised(self, is_maximised: bool) -> None:
        self.maximise.setText(tr("Show all three views") if is_maximised else tr("Maximise"))
        self.maximise.setIcon(icon("minimize-2" if is_maximised else "maximize-2"))

    def _show_title(self) -> None:
        title, bold = self.canvas.view.title(), QFont(self.font())
        bold.setBold(True)
        own = self.canvas.bench.study.annotations.title if self.name == "original" else ""
        self.title.set_text(own or title)
        self.title.setMinimumWidth(QFontMetrics(bold).horizontalAdvance(title) + 6)

    def _show_words(self) -> None:
        if self.canvas.view in self.canvas.bench.live.pictures:
            self._show_title()
            self.caption.set_text(self.canvas.view.caption())
        elif self.canvas.bench.live.scene is None:
            self.caption.set_text("")

    def _maximise(self) -> None:
        self.maximise_wanted.emit(self.name)

    def _export(self) -> None:
        self.export_wanted.emit(self.name)
