"""Small widgets that the panels share. Labels show text as it is, never as markup."""

import html
from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPalette, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QMessageBox,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)


def shortened(name: str, length: int = 18) -> str:
    """Returns a user's name for something on one line, cut to fit a button or a heading."""
    name = " ".join(name.split())
    return name if len(name) <= length else name[: length - 1] + "…"


def literal(text: str) -> str:
    """Escapes & for a menu or a button, where it would mark a mnemonic."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    """Returns a tooltip that shows `text` exactly. Qt has no plain-text mode for tooltips."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def wrapped_tip(text: str) -> str:
    """Returns a tooltip that is broken into lines. Qt wraps only tooltips that are markup."""
    return f"<qt>{html.escape(text, quote=False)}</qt>"


def plain_label(text: str = "", *, muted: bool = False, wraps: bool = True) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wraps)
    if wraps:
        label.setMinimumWidth(1)  # or one long name in the text would widen the window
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
    """Returns a combo box that does not widen to fit its longest entry."""
    box = QComboBox(maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def add_group(box: QComboBox, title: str, titles: Mapping[str, str]) -> None:
    """Adds entries to a combo box, under a heading that cannot be chosen.

    `titles` maps keys to text.
    """
    entries, group = box.model(), QStandardItem(title)
    assert isinstance(entries, QStandardItemModel)
    group.setFont(heading("").font())
    group.setFlags(Qt.ItemFlag.NoItemFlags)
    entries.appendRow(group)
    for name, text in titles.items():
        box.addItem(text, name)


def without_icons(box: QDialogButtonBox | QMessageBox) -> None:
    """Removes the icons that Fusion gives the standard buttons, as they do not match ours."""
    for button in box.buttons():
        button.setIcon(QIcon())


def stack(panel: QWidget, *widgets: QWidget) -> QVBoxLayout:
    """Lays out a side panel: its widgets, one under another."""
    column = QVBoxLayout(panel)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(4)
    for widget in widgets:
        column.addWidget(widget)
    return column


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
