"""Charts over one x axis, with a cursor to drag along it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pick_canvas import PickCanvas
from kernelstudio.gui.widgets.appearance import current_style


class ScrubChart(PickCanvas):
    """Charts with a cursor that can be dragged.

    The figure is drawn once, and only the cursor moves.
    """

    pressed = Signal()
    scrubbed = Signal(float)  # within the x axis
    released = Signal()

    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(bench, name)
        self._position = 0.0

    def show_position(self, position: float) -> None:
        self._position = position
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(current_style().accent), 2))
            for axes in self.figure.axes:
                x = axes.get_xaxis_transform().transform((self._position, 0))[0]
                ends = (self.position_of(x, y) for y in axes.bbox.intervaly)
                painter.drawLine(*ends)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure.axes and event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit()
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.figure.axes and event.buttons() & Qt.MouseButton.LeftButton:
            axes, pixel = self.figure.axes[0], self.pixel_at(event.position())[0]
            pixel = min(max(pixel, axes.bbox.x0), axes.bbox.x1)
            self.scrubbed.emit(axes.get_xaxis_transform().inverted().transform((pixel, 0))[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.released.emit()
