"""A matplotlib figure as a Qt image, and a widget that shows such an image."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QPoint, QPointF
from PySide6.QtGui import QColor, QHelpEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from kernelstudio.figures.setup.text_finder import text_at
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.term_tips import explained


def image_of(figure: Figure) -> QImage:
    """Draws the figure. Any thread may call this."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = canvas.buffer_rgba()
    rows, columns, _ = pixels.shape
    return QImage(pixels, columns, rows, QImage.Format.Format_RGBA8888).copy()


class FigureWidget(QWidget):
    """Shows a figure that is already drawn. `figure` always matches the picture on the screen."""

    def __init__(self) -> None:
        super().__init__()
        self.figure, self.image = Figure(), QImage()

    def show_figure(self, figure: Figure, image: QImage) -> None:
        self.figure, self.image = figure, image
        self.update()

    def pixel_at(self, position: QPoint | QPointF) -> tuple[float, float]:
        """Converts a position in the widget to the figure's pixels."""
        ratio = self.image.devicePixelRatio()
        return position.x() * ratio, self.image.height() - position.y() * ratio

    def position_of(self, x: float, y: float) -> QPointF:
        """Converts a pixel of the figure to a position in the widget."""
        return QPointF(x, self.image.height() - y) / self.image.devicePixelRatio()

    def event(self, event: QEvent) -> bool:
        """A term under the mouse is explained, in place of the widget's own tooltip."""
        if isinstance(event, QHelpEvent):
            words = text_at(self.figure, complex(*self.pixel_at(event.pos())))
            if tip := explained(words):
                QToolTip.showText(event.globalPos(), tip, self)
                return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(current_style().paper))
            painter.drawImage(0, 0, self.image)
