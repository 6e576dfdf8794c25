"""Small widgets that the panels share. Labels show text as it is, never as markup."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QLabel, QMessageBox, QScrollArea, QWidget


def plain_label(text: str = "", *, muted: bool = False, wraps: bool = True) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wraps)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str) -> QLabel:
    label = plain_label(text, wraps=False)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def choice_box(name: str) -> QComboBox:
    """A list to choose from, which its longest entry does not widen."""
    box = QComboBox(maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def without_icons(box: QDialogButtonBox | QMessageBox) -> None:
    """Fusion gives the standard buttons icons that match none of ours."""
    for button in box.buttons():
        button.setIcon(QIcon())


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
