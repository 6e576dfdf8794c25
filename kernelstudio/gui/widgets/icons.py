"""Lucide's line icons and the classes' markers, drawn in the theme's colours at any size."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap, QPixmapCache
from PySide6.QtSvg import QSvgRenderer

from kernelstudio.figures.theme import Style
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.locations import resource


@cache
def _drawing(name: str, colour: str) -> bytes:
    svg = resource("icons", f"{name}.svg").read_bytes()
    return svg.replace(b"currentColor", colour.encode())


@cache
def _marker(shape: str, colour: str) -> bytes:
    marker = MarkerStyle(shape)
    # Scaled up first, as curves are flattened to the nearest unit.
    enlarged = marker.get_transform() + Affine2D().scale(100, -100)
    outline = np.asarray(marker.get_path().to_polygons(enlarged)[0])
    reach = 1.35 * float(abs(outline).max()) * (1.15 if shape == "s" else 1)
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in outline.tolist())
    box = f"{-reach} {-reach} {2 * reach} {2 * reach}"
    return f'<svg viewBox="{box}"><polygon points="{corners}" fill="{colour}"/></svg>'.encode()


class _Engine(QIconEngine):
    def __init__(self, svg: Callable[[Style], bytes]) -> None:
        super().__init__()
        self._svg = svg

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        painter.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1.0)
        QSvgRenderer(self._svg(current_style())).render(painter, rect)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = f"{hash(self._svg(current_style()))} {size.width()} {size.height()} {mode.value}"
        if not QPixmapCache.find(key, pixmap := QPixmap()):
            pixmap = QPixmap(size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                self.paint(painter, pixmap.rect(), mode, state)
            QPixmapCache.insert(key, pixmap)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._svg)


@cache
def icon(name: str, ink: str = "ink") -> QIcon:
    """Returns the icon `resources/icons/NAME.svg`, in the colour of `Style` that `ink` names."""
    return QIcon(_Engine(lambda style: _drawing(name, getattr(style, ink))))


@cache
def class_icon(index: int) -> QIcon:
    """Returns an icon of the marker that the views give this class."""
    return QIcon(_Engine(lambda s: _marker(s.class_marker(index), s.class_colour(index))))
