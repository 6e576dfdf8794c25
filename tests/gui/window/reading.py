"""Every word that a window or a figure shows."""

from matplotlib.figure import Figure
from matplotlib.text import Text
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QTabBar,
    QWidget,
)

PROPERTIES = (
    *("text", "title", "windowTitle", "placeholderText", "prefix", "suffix", "specialValueText"),
    *("toolTip", "statusTip", "accessibleName", "accessibleDescription"),
)
ROLES = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.AccessibleTextRole,
)
ROWS_READ = 30


def words_of(root):
    for part in (root, *root.findChildren(QWidget), *root.findChildren(QAction)):
        yield from map(part.property, PROPERTIES)
        if isinstance(part, QTabBar):
            yield from map(part.tabText, range(part.count()))
        if isinstance(part, QComboBox):
            yield from map(part.itemText, range(part.count()))
        elif isinstance(part, QHeaderView):
            for section in range(min(part.count(), ROWS_READ)):
                yield from (part.model().headerData(section, part.orientation(), r) for r in ROLES)
        elif isinstance(part, QAbstractItemView):
            yield from cells(part.model())
        if isinstance(figure := getattr(part, "figure", None), Figure):
            yield from lettering(figure)


def cells(model):
    for row in range(ROWS_READ):
        column = 0
        while model.hasIndex(row, column):
            yield from map(model.index(row, column).data, ROLES)
            column += 1


def lettering(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def settle(qtbot, window):
    def is_idle():
        return not window.dock.name or window.dock.page.is_settled

    qtbot.waitUntil(lambda: window.bench.live.is_current, timeout=60_000)
    QApplication.processEvents()
    qtbot.waitUntil(is_idle, timeout=60_000)
    window.grab()  # a canvas adds its figure's text only when it paints
