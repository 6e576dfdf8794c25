"""A canvas for figures that are drawn afresh each time."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtGui import QResizeEvent

from kernelstudio.figures.view import Painter
from kernelstudio.gui.widgets.appearance import appearance, current_style


class PaintedCanvas(FigureCanvasQTAgg):
    """A canvas that redraws its whole figure when the theme or its size changes.

    This is too slow for a picture that follows the mouse, which needs a `ViewCanvas`.
    """

    def __init__(self, name: str) -> None:
        super().__init__(Figure(dpi=96, facecolor=current_style().paper))
        self.painter: Painter = lambda figure, style: None
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        appearance.changed.connect(self._paint_again)

    def paint(self, painter: Painter) -> None:
        self.painter = painter
        self._paint_again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._paint_again()

    def _paint_again(self) -> None:
        style = current_style()
        self.figure.clear()
        self.figure.set_facecolor(style.paper)
        self.painter(self.figure, style)
        self.draw_idle()
