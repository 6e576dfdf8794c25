"""A label of fixed height, for text that changes with every frame."""

from bisect import bisect_left

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from kernelstudio.gui.widgets.term_tips import explained

# Long text is set smaller, in these steps, before any of it is cut.
_SHRINKING = (1.0, 0.92, 0.84)


class FixedText(QWidget):
    """Plain text on a fixed number of lines. A QLabel would resize, and so resize the views."""

    def __init__(
        self,
        lines: int = 1,
        *,
        muted: bool = False,
        bold: bool = False,
        scale: float = 1.0,
        centred: bool = False,
    ) -> None:
        super().__init__()
        self._text, self._lines, self._is_bold, self._scale = "", lines, bold, scale
        self.note = ""  # which only the tooltip shows
        self._flags = Qt.TextFlag.TextWordWrap | (
            Qt.AlignmentFlag.AlignTop
            if lines > 1 and not centred
            else Qt.AlignmentFlag.AlignVCenter
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        role = QPalette.ColorRole
        self.setForegroundRole(role.PlaceholderText if muted else role.WindowText)

    def text(self) -> str:
        return self._text

    def set_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def set_lines(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * QFontMetrics(self._font(1.0)).lineSpacing() + 2)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._text:
            is_cut = self._fitted()[1].endswith("…")
            tip = explained(self._text, self._text if is_cut else "", self.note)
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, text = self._fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.drawText(self.rect(), self._flags, text)

    def _font(self, shrinking: float) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(self.fontInfo().pointSizeF() * self._scale * shrinking)
        font.setBold(self._is_bold)
        return font

    def _fitted(self) -> tuple[QFont, str]:
        def overflows(text: str) -> bool:
            room = QRect(0, 0, self.width(), self.height())
            needed = QFontMetrics(font).boundingRect(room, self._flags, text)
            return needed.height() > room.height() or needed.width() > room.width()

        whole = self._text.replace(" = ", "\u00a0=\u00a0")  # no line breaks inside an equation
        for shrinking in _SHRINKING:
            font = self._font(shrinking)
            if not overflows(whole):
                return font, whole
        cut = bisect_left(range(len(whole)), True, key=lambda n: overflows(whole[:n] + "…"))
        return font, whole[: max(0, cut - 1)] + "…"
