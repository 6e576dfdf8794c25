"""Fades a picture or a widget, to show that it is out of date."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget


def paint_veil(painter: QPainter, area: QRect, background: QColor) -> None:
    """Fades what has been painted in `area` towards the background."""
    colour = QColor(background)
    colour.setAlphaF(0.45)
    painter.fillRect(area, colour)


class Veil(QWidget):
    """Fades its parent while it is shown. The mouse still reaches what lies under it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, visible=False)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(parent.maximumSize())  # the parent clips it to its own size

    def showEvent(self, event: QShowEvent) -> None:
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_veil(painter, event.rect(), self.palette().window().color())
