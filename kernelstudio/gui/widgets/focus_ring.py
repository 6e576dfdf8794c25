"""The ring that marks the control or canvas with the keyboard focus."""

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QApplication, QMenuBar, QWidget

from kernelstudio.gui.widgets.appearance import current_style

_WIDTH, _RADIUS = 2, 3  # in pixels
_TALLEST_CONTROL = 3  # in lines of text. A taller widget, such as a canvas, has the ring inside it
_BY_KEYBOARD = "by_keyboard"  # a window's property: it holds from a Tab until the next click


def follow_focus(_: QWidget | None, focused: QWidget | None) -> None:
    """Moves the ring on `QApplication.focusChanged`. There is no ring while the mouse is in use."""
    if focused is not None:
        window = focused.window()
        if QApplication.mouseButtons():
            window.setProperty(_BY_KEYBOARD, False)
        elif window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            window.setProperty(_BY_KEYBOARD, True)
        if window.property(_BY_KEYBOARD) and not (
            focused is window or isinstance(focused, QMenuBar)
        ):
            FocusRing(focused)


class FocusRing(QWidget):
    """A ring that is drawn over the window until its widget loses the focus or is clicked.

    `QFocusFrame` would not do, because the Fusion style draws nothing for it.
    """

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget.window())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._widget = widget
        self._containers = [widget]
        while not self._containers[-1].isWindow() and (up := self._containers[-1].parentWidget()):
            self._containers.append(up)
        for each in self._containers:
            each.installEventFilter(self)
        widget.destroyed.connect(self._remove)
        self._place()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Move, QEvent.Type.Resize) and not self.isHidden():
            self._place()
        elif kind == QEvent.Type.MouseButtonPress:
            self.window().setProperty(_BY_KEYBOARD, False)
            self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange, False)
            self._remove()
        elif kind == QEvent.Type.FocusOut and watched is self._widget:
            self._remove()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(current_style().accent), _WIDTH))
            half = _WIDTH / 2
            outline = QRectF(self.rect()).adjusted(half, half, -half, -half)
            painter.drawRoundedRect(outline, _RADIUS, _RADIUS)

    def _place(self) -> None:
        """Places the ring around the part of the widget that is not scrolled out of view."""
        window, box = self.window(), self.window().rect()
        for each in self._containers:
            box &= QRect(each.mapTo(window, QPoint()), each.size())
        edge = QMargins(_WIDTH, _WIDTH, _WIDTH, _WIDTH)
        if 0 < box.height() < _TALLEST_CONTROL * self._widget.fontMetrics().height():
            box += edge
        self.setGeometry(box)
        # With a hole in it, the ring is not painted again at each frame of the canvas under it.
        self.setMask(QRegion(self.rect()).subtracted(QRegion(self.rect() - edge - edge)))

    def _remove(self) -> None:
        self.hide()
        self.deleteLater()
