"""Explains the glossary's terms wherever the mouse rests on them."""

import html

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QTabBar, QToolTip, QWidget

from kernelstudio.explain.terms import terms_in
from kernelstudio.figures.setup.text_finder import text_at
from kernelstudio.i18n import tr

_MOST_TERMS = 3  # in one tooltip
_WIDTH = 380  # pixels


def explained(words: str, *lines: str) -> str:
    """A tooltip with `lines` of plain text, and then the meanings of the terms in `words`."""
    terms = terms_in(words)[:_MOST_TERMS]
    paragraphs = [html.escape(line) for line in lines if line] + [
        f"<b>{html.escape(tr(term.name))}</b><br>{html.escape(tr(term.meaning))}" for term in terms
    ]
    rows = "".join(f"<tr><td>{paragraph}</td></tr>" for paragraph in paragraphs)
    width = f"width={_WIDTH}" if terms else ""  # Qt's own choice is too narrow for a definition
    return rows and f"<table cellpadding=4 {width}>{rows}</table>"


class TermTips(QObject):
    """Explains the terms on any widget inside `parent` that has no tooltip of its own."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt passes the request for a tooltip from child to parent, until one of them answers.
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return False
        assert isinstance(watched, QWidget)
        child = watched.childAt(event.pos())
        tip = explained(_words_at(child, child.mapFrom(watched, event.pos()))) if child else ""
        QToolTip.showText(event.globalPos(), tip, child)  # an empty tip hides the last one
        return bool(tip)


def _words_at(widget: QWidget, place: QPoint) -> str:
    """What the widget shows at this place."""
    if isinstance(widget, FigureCanvasQTAgg):
        return text_at(widget.figure, complex(*widget.mouseEventCoords(place)))
    if isinstance(header := widget.parent(), QHeaderView):
        section = header.logicalIndexAt(place)
        is_title = section >= 0 and header.orientation() == Qt.Orientation.Horizontal
        return str(header.model().headerData(section, header.orientation(), 0)) if is_title else ""
    if isinstance(widget, QTabBar):
        return widget.tabText(widget.tabAt(place))
    if isinstance(widget, QComboBox):
        return widget.currentText()
    return widget.property("text") or widget.accessibleName()
