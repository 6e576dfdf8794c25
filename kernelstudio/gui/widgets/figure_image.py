"""A matplotlib figure as a Qt image. Any thread may draw one."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtGui import QImage


def image_of(figure: Figure) -> QImage:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = canvas.buffer_rgba()
    rows, columns, _ = pixels.shape
    return QImage(pixels, columns, rows, QImage.Format.Format_RGBA8888).copy()
