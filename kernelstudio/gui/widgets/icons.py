"""Lucide's line icons, drawn in the theme's ink at whatever size and scale is asked for."""

from functools import cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from kernelstudio.gui.shell.appearance import current_style
from kernelstudio.locations import resource


@cache
def _drawing(name: str, colour: str) -> bytes:
    svg = resource("icons", f"{name}.svg").read_bytes()
    return svg.replace(b"currentColor", colour.encode())


class _Engine(QIconEngine):
    def __init__(self, name: str, ink: str) -> None:
        super().__init__()
        self._name, self._ink = name, ink

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        painter.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1.0)
        QSvgRenderer(_drawing(self._name, getattr(current_style(), self._ink))).render(
            painter, rect
        )
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._ink)


@cache
def icon(name: str, ink: str = "ink") -> QIcon:
    """`resources/icons/NAME.svg`, in the colour that `Style` calls `ink`."""
    return QIcon(_Engine(name, ink))
