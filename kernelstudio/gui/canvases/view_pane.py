"""A view with its title above and its caption below."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPalette, QResizeEvent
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
        self._measured: object = None  # the title and font for which room was last made
        self.caption = FixedText(caption_lines, muted=True, scale=0.92)
        self.export = action(self, tr("Export this view…"), self._export, picture="image-down")
        self.maximise = action(self, "", self._maximise)
        self.show_maximised(False)

        # In a narrow pane the controls get a row of their own. They never widen it.
        self._controls, bar = QWidget(), QWidget()
        self._controls_row = QHBoxLayout(self._controls)
        self._controls_row.setContentsMargins(0, 0, 0, 0)
        self._controls_row.setSpacing(2)
        self._controls.installEventFilter(self)
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header, self._rows = QHBoxLayout(), QVBoxLayout(bar)
        self._rows.setContentsMargins(10, 3, 4, 0)
        self._rows.setSpacing(2)
        self._rows.addLayout(self.header)
        self.header.setSpacing(2)
        self.header.addWidget(self.title, 1)
        self.header.addWidget(self._controls)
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
        # The canvas connected first, so its view already shows the new solved study.
        canvas.bench.live.solved_changed.connect(self._show_words)
        canvas.caption_changed.connect(self._show_words)
        self._show_title()

    def add_controls(self, *controls: QWidget) -> None:
        """Adds controls between the title and the buttons."""
        for control in controls:
            self._controls_row.addWidget(control)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_controls()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_controls()

    def _place_controls(self) -> None:
        buttons = 5 * self.fontMetrics().height()  # with the margins
        needed = self.title.minimumWidth() + self._controls.sizeHint().width() + buttons
        fits = needed <= self.width() or self._controls.sizeHint().width() <= 0
        if fits and self.header.indexOf(self._controls) < 0:
            self._rows.removeWidget(self._controls)
            self.header.insertWidget(1, self._controls)
        elif not fits and self.header.indexOf(self._controls) >= 0:
            self.header.removeWidget(self._controls)
            self._rows.addWidget(self._controls)

    def show_maximised(self, is_maximised: bool) -> None:
        self.maximise.setText(tr("Show the other views again") if is_maximised else tr("Maximise"))
        self.maximise.setIcon(icon("minimize-2" if is_maximised else "maximize-2"))

    def _show_title(self) -> None:
        title = self.canvas.view.title()
        own = self.canvas.bench.study.annotations.title if self.name == "original" else ""
        self.title.set_text(own or title)
        if (title, self.font()) != self._measured:
            self._measured, bold = (title, self.font()), QFont(self.font())
            bold.setBold(True)
            self.title.setMinimumWidth(QFontMetrics(bold).horizontalAdvance(title) + 6)

    def _show_words(self) -> None:
        if self.canvas.view in self.canvas.bench.live.pictures:
            self._show_title()
            self.caption.set_text(self.canvas.view.caption())
        elif self.canvas.bench.live.solved is None:
            self.caption.set_text("")

    def _maximise(self) -> None:
        self.maximise_wanted.emit(self.name)

    def _export(self) -> None:
        self.export_wanted.emit(self.name)
