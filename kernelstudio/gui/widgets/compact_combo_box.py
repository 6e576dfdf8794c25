"""A combo box for a view's header. It is as wide as its text, and elides it if room is short."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

# Widths, in average characters.
WIDEST, WIDEST_LIST = 36, 110


class CompactComboBox(QComboBox):
    """A narrow combo box, which is hidden while it has no choices."""

    def __init__(self, parent: QWidget, purpose: str) -> None:
        super().__init__(parent)
        self._choices: list[str] = []
        self.setAccessibleName(purpose)
        self.setMaxVisibleItems(20)
        self.setStyleSheet("combobox-popup: 0")  # a long list scrolls, and does not fill the screen
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.currentTextChanged.connect(self._describe)
        self.hide()

    def show_choices(self, choices: Sequence[str], current: int) -> None:
        if list(choices) != self._choices:
            self._choices = list(choices)
            self.clear()
            self.addItems(self._choices)
        self.setCurrentIndex(current)
        self.setVisible(bool(choices))

    def allow(self, index: int, is_allowed: bool) -> None:
        items = self.model()
        assert isinstance(items, QStandardItemModel)
        items.item(index).setEnabled(is_allowed)

    def sizeHint(self) -> QSize:
        metrics, option = self.fontMetrics(), QStyleOptionComboBox()
        self.initStyleOption(option)
        width = min(
            metrics.horizontalAdvance(self.currentText()), WIDEST * metrics.averageCharWidth()
        )
        text = QSize(width + 6, metrics.height())
        return self.style().sizeFromContents(QStyle.ContentsType.CT_ComboBox, option, text, self)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def showPopup(self) -> None:
        view, letter = self.view(), self.fontMetrics().averageCharWidth()
        view.setMinimumWidth(min(view.sizeHintForColumn(0) + 5 * letter, WIDEST_LIST * letter))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # a zoom that strays over the header must not change the view

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width() - 2
        text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        option.currentText = text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _describe(self, choice: str) -> None:
        lines = (html.escape(text) for text in (self.accessibleName(), choice))
        self.setToolTip(f"<qt>{'<br>'.join(lines)}</qt>")
        self.updateGeometry()
