"""A splitter whose handle is drawn as a thin line, but is wider for the mouse."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

_SIZES_AT = 12  # in a saved state: after a marker, a version and the count, of 4 bytes each


class _Hairline(QSplitterHandle):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.contentsRect(), self.palette().mid())


class Splitter(QSplitter):
    def __init__(self, name: str, orientation: Qt.Orientation, shares: dict[QWidget, int]) -> None:
        """Builds the splitter.

        `name` is its key in the settings, and `shares` are the default sizes.
        """
        super().__init__(orientation, childrenCollapsible=False, handleWidth=1)
        self.setObjectName(name)
        self._shares = list(shares.values())
        for part in shares:
            self.addWidget(part)
        self.reset()

    def reset(self) -> None:
        self.setSizes(self._shares)

    def restore(self, state: QByteArray) -> None:
        """Restores only the sizes from `saveState`, as Qt does not check for damaged data."""
        own = self.saveState()
        end = _SIZES_AT + 4 * self.count()
        if state.size() == own.size() and state.startsWith(own.left(_SIZES_AT)):
            self.restoreState(state.left(end) + own.mid(end))

    def createHandle(self) -> QSplitterHandle:
        return _Hairline(self.orientation(), self)
