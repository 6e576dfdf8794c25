"""A small form whose changes show in the views as they are typed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.labels import plain_label, without_icons
from kernelstudio.study import Study

Button = QDialogButtonBox.StandardButton


class LiveDialog(QDialog):
    """A dialog that edits the study as the user types.

    OK keeps all the changes as one undo step, and Cancel discards them.
    """

    def __init__(self, bench: Workbench, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.bench, self.before = bench, bench.study
        self.message = plain_label()
        palette = self.message.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(current_style().alert))
        self.message.setPalette(palette)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        without_icons(self.buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        bench.begin_gesture(name)

    def open_with(self, *widgets: QWidget) -> None:
        """Opens the dialog with these widgets, at the right, clear of the original view."""
        column = QVBoxLayout(self)
        for widget in (*widgets, self.message, self.buttons):
            column.addWidget(widget)
        self.setMinimumWidth(26 * self.fontMetrics().height())
        self.adjustSize()
        if parent := self.parentWidget():
            frame = parent.window().geometry()
            self.move(frame.right() - self.width() - 24, frame.center().y() - self.height() // 2)
        self.open()

    def show_study(self, study: Study) -> None:
        self.bench.edit(self.windowTitle(), study)

    def say(self, fault: str, *, blocks: bool = True) -> None:
        self.message.setText(fault)
        self.buttons.button(Button.Ok).setEnabled(not (fault and blocks))

    def done(self, result: int) -> None:
        if result:
            self.bench.end_gesture()
        else:
            self.bench.cancel_gesture()
        super().done(result)
