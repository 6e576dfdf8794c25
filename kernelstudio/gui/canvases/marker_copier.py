"""Copies markers onto a canvas with Qt.

Agg works out a marker's pixels again in every call, and a frame makes dozens of calls.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from math import floor

from matplotlib.backends.backend_agg import RendererAgg
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from kernelstudio.figures.drawing.pen import Box, Marker, MarkerCopier, marker_image
from kernelstudio.learning.arrays import Floats


@contextmanager
def marker_copier(renderer: RendererAgg) -> Iterator[MarkerCopier]:
    """Yields a function that paints on the renderer's own pixels, which must be opaque."""
    pixels = renderer.buffer_rgba()
    height, width, _ = pixels.shape
    canvas = QImage(pixels, width, height, QImage.Format.Format_RGBX8888)
    with QPainter(canvas) as painter:
        yield partial(_copy, painter, renderer)


def _copy(
    painter: QPainter, renderer: RendererAgg, marker: Marker, pixels: Floats, clip: Box | None
) -> None:
    image, width, height = _image(marker, renderer.dpi), renderer.width, renderer.height
    half, draw = image.width() // 2, painter.drawImage
    painter.setClipRect(_rectangle(clip or Box(0, width, 0, height), height))
    for x, y in pixels.tolist():
        if -half <= x < width + half and -half <= y < height + half:
            draw(floor(x) - half, floor(height - y) - half, image)


@lru_cache(maxsize=16)
def _rectangle(box: Box, height: float) -> QRect:
    """Returns the pixels on which Agg would draw markers, if it were clipped to the box."""
    edges = box.left, box.right, height - box.top, height - box.bottom
    left, right, top, bottom = (floor(edge + 0.5) for edge in edges)
    return QRect(left, top, right - left + 1, bottom - top + 1)


@lru_cache(maxsize=256)
def _image(marker: Marker, dpi: float) -> QImage:
    pixels = marker_image(marker, dpi)
    image = QImage(pixels.data, len(pixels), len(pixels), QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_RGBA8888_Premultiplied)
