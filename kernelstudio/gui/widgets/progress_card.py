"""A card over the middle of the active window, with a title, a progress bar and Cancel."""

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QProgressBar, QPushButton

from kernelstudio.gui.widgets.labels import heading
from kernelstudio.i18n import tr


class ProgressCard(QFrame):
    """A progress card that appears after `delay_ms`.

    It is not a dialog, because a dialog would take the focus and so end a drag.
    """

    appeared = Signal()

    def __init__(self, title: str, may_cancel: bool, delay_ms: int) -> None:
        super().__init__(frameShape=QFrame.Shape.Box)
        self.setAutoFillBackground(True)
        self.setForegroundRole(QPalette.ColorRole.Mid)
        self.setAccessibleName(title)
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setAccessibleName(title)
        self.bar.setMinimumWidth(16 * self.fontMetrics().height())
        self.cancel_button = QPushButton(tr("Cancel"), autoDefault=False)
        label = heading(f"{title}…")
        label.setForegroundRole(QPalette.ColorRole.WindowText)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 12, 16, 14)
        grid.setSpacing(10)
        grid.addWidget(label, 0, 0, 1, 2)
        grid.addWidget(self.bar, 1, 0)
        grid.addWidget(self.cancel_button, 1, 1)
        self.cancel_button.setVisible(may_cancel)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._appear)
        self._delay.start(delay_ms)

    def show_share(self, share: float | None) -> None:
        self.bar.setRange(0, 0 if share is None else 100)
        self.bar.setValue(round(100 * (share or 0)))

    def has_button_at(self, on_screen: QPoint) -> bool:
        return self.cancel_button.rect().contains(self.cancel_button.mapFromGlobal(on_screen))

    def dismiss(self) -> None:
        self._delay.stop()
        self.hide()
        self.deleteLater()

    def _appear(self) -> None:
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        window = QApplication.activeModalWidget() or QApplication.activeWindow()
        if window := window or max(shown, key=lambda each: each.width(), default=None):
            self.setParent(window)
            self.adjustSize()
            self.move(window.rect().center() - self.rect().center())
            self.show()
            self.appeared.emit()
