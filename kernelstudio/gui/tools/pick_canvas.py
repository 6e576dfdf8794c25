"""A tool's figure on ordinary axes, which can be clicked and which never slows down a drag."""

from matplotlib.figure import Figure
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent

from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.live import GRACE
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.deferred import PAUSE_MS, Deferred
from kernelstudio.gui.widgets.veil import Veil


class PickCanvas(PaintedCanvas):
    clicked = Signal(str, float, float)  # the axes' label, and the place in their coordinates

    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(name)
        self._bench, self._focus = bench, Focus(bench)
        self.veil = Veil(self)  # while the drawing is put off, or takes long
        self._grace = Deferred(self, self.veil.show)

    def paint(self, painter: Painter, delay_ms: int = 0) -> None:
        # Drawing would slow down a drag, so it waits for a pause. The tool's words do not wait.
        is_dragging = self._bench.in_gesture
        super().paint(self._focus.coloured(painter), PAUSE_MS if is_dragging else delay_ms)
        if is_dragging:
            self.veil.show()
        else:
            self._grace.throttle(round(1000 * GRACE))

    def show_figure(self, figure: Figure, image: QImage) -> None:
        super().show_figure(figure, image)
        self._grace.cancel()
        if not self.is_drawing:
            self.veil.hide()

    def sizeHint(self) -> QSize:
        """Asks for the minimum size, so that the canvas never makes the tool scroll."""
        return QSize(self.minimumSize())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_at(event.position())
        axes = next((axes for axes in self.figure.axes if axes.bbox.contains(*pixel)), None)
        if axes is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(axes.get_label(), *axes.transData.inverted().transform(pixel))
