"""A canvas for figures that are drawn afresh each time."""

from typing import NamedTuple

from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.deferred import Deferred, OwnTurn
from kernelstudio.gui.widgets.figure_image import FigureWidget, image_of
from kernelstudio.learning.progress import Progress

_DPI = 96
_REDRAW_AFTER = (QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange)


class _Request(NamedTuple):
    painter: Painter
    style: Style
    inches: tuple[float, float]
    ratio: float  # of the screen's pixels to the widget's


class PaintedCanvas(FigureWidget):
    """A canvas that redraws its whole figure when the theme or its size changes.

    That takes about a tenth of a second, so another thread does it, and a painter must not use Qt.
    A picture that follows the mouse needs a `ViewCanvas`.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self._painter: Painter = lambda figure, style: None
        self._asked: _Request | None = None
        self._shown: _Request | None = None
        # Drawing would slow the window's own layout and painting, so it starts after them.
        self._start = OwnTurn(self, self._start_drawing)
        self._background, self._redraw = Background(), Deferred(self, self._start.request)
        self._background.finished.connect(self._receive)
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        appearance.changed.connect(self._redraw_soon)

    @property
    def is_drawing(self) -> bool:
        return self._redraw.is_pending or self._start.is_pending or self._asked is not self._shown

    def paint(self, painter: Painter, delay_ms: int = 0) -> None:
        """Draws the figure once no other painter has arrived for `delay_ms`."""
        self._painter = painter
        self._redraw.debounce(delay_ms)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.Show
            and self._shown
            and self._shown.painter != self._painter
        ):
            self.show_figure(Figure(), QImage())  # the old picture may be of another study
        if event.type() in _REDRAW_AFTER:
            self._redraw_soon()
        return super().event(event)

    def _redraw_soon(self) -> None:
        self._redraw.throttle(0)

    def _start_drawing(self) -> None:
        painter, style, ratio = self._painter, current_style(), self.devicePixelRatio()
        inches = max(1, self.width()) / _DPI, max(1, self.height()) / _DPI
        request = _Request(painter, style, inches, ratio)
        if not self.isVisible() or request == self._asked:
            return

        def draw(progress: Progress) -> tuple[_Request, Figure, QImage]:
            figure = Figure(inches, dpi=_DPI * ratio, facecolor=style.paper)
            painter(figure, style)
            image = image_of(figure)
            image.setDevicePixelRatio(ratio)
            return request, figure, image

        self._asked = request
        self._background.submit(draw)

    def _receive(self, drawn: tuple[_Request, Figure, QImage]) -> None:
        self._shown, figure, image = drawn
        self.show_figure(figure, image)
