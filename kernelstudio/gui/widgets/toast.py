"""A brief message at the bottom of a window, for when the status line is hidden."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QWidget

_LEAST_MS, _MS_PER_CHARACTER = 2000, 40


class Toast(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True, margin=8)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.WindowText)
        self.setForegroundRole(QPalette.ColorRole.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.window().installEventFilter(self)
        self._place()
        self.raise_()
        self.show()
        self._timer.start(_LEAST_MS + _MS_PER_CHARACTER * len(text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room, metrics = self.window().size(), self.fontMetrics()
        width = min(metrics.horizontalAdvance(self.text() + "MMM"), room.width() * 4 // 5)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height, width, height)
