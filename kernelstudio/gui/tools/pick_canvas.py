"""A tool's figure on ordinary axes, which can be clicked and which never slows down a drag."""

from time import monotonic, thread_time

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent

from kernelstudio.figures.view import Painter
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
        self._cost = self._drawn_at = 0.0
        self.veil = Veil(self)  # while the drawing is put off
        self._redraw = Deferred(self, self._paint_again)

    def paint(self, painter: Painter) -> None:
        self.painter = self._focus.coloured(painter)
        # Under a slider, the canvas rests for as long as it last took to draw.
        rest = max(0.0, self._drawn_at + self._cost - monotonic())
        # Drawing takes several frames of a drag, so it waits for a pause. The tool's words do not.
        self._redraw.debounce(PAUSE_MS if self._bench.in_gesture else round(1000 * rest))
        if self._bench.in_gesture:
            self.veil.show()

    def sizeHint(self) -> QSize:
        """Asks for the minimum size, so that the canvas never makes the tool scroll."""
        return QSize(self.minimumSize())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.mouseEventCoords(event)
        axes = next((axes for axes in self.figure.axes if axes.bbox.contains(*pixel)), None)
        if axes is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(axes.get_label(), *axes.transData.inverted().transform(pixel))

    def draw(self) -> None:
        began = thread_time()
        super().draw()
        self._cost, self._drawn_at = self._cost + thread_time() - began, monotonic()

    def _paint_again(self) -> None:
        began = thread_time()
        self.veil.hide()
        super()._paint_again()
        self._cost = thread_time() - began
