"""What a user does to the window's controls."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
)


def choose(qtbot, box, data):
    box.showPopup()
    view, index = box.view(), box.model().index(box.findData(data), 0)
    view.setCurrentIndex(index)
    qtbot.keyClick(view, Qt.Key.Key_Return)
    box.window().activateWindow()  # as a window manager does when the list closes
    qtbot.waitUntil(box.window().isActiveWindow)


def type_into(qtbot, box, text):
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def click(qtbot, widget, place=None):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place or widget.rect().center())


def answer(qtbot, asks, text):
    """Triggers an action that asks for a line of text, and types it."""
    QTimer.singleShot(
        0, lambda: type_into(qtbot, QApplication.activeModalWidget().findChild(QLineEdit), text)
    )
    asks.trigger()


def visible_rows(panel):
    return {name for name, row in panel.rows.items() if row.isVisible()}
