"""A tool's figure in which points can be picked, and which never holds up a drag."""

from time import monotonic, thread_time

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.canvas import PICK_RADIUS
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.deferred import PAUSE_MS, Deferred
from kernelstudio.learning.arrays import Floats


class PickCanvas(PaintedCanvas):
    """A click in axes labelled "plane" selects a point. One in other axes is passed on."""

    clicked = Signal(str, float, float)  # the axes' label, and the place in their coordinates

    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(name)
        self._bench, self._focus = bench, Focus(bench)
        self.places: Floats | None = None  # of the points, where they are not drawn as they are
        self._cost = self._drawn_at = 0.0
        self.is_veiled = False  # while the picture is out of date
        self._redraw = Deferred(self, self._paint_again)

    def paint(self, painter: Painter) -> None:
        self.painter = self._focus.coloured(painter)
        # Under a slider, the canvas rests for as long as it last took to draw.
        rest = max(0.0, self._drawn_at + self._cost - monotonic())
        # Drawing takes several frames of a drag, so it waits for a pause. The tool's words do not.
        self._redraw.debounce(PAUSE_MS if self._bench.in_gesture else round(1000 * rest))
        if self._bench.in_gesture:
            self.veil()

    def clear(self) -> None:
        self.paint(lambda figure, style: None)

    def veil(self) -> None:
        """Marks the picture as out of date, until it is painted again."""
        if not self.is_veiled:
            self.is_veiled = True
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.is_veiled:
            veil = QColor(current_style().paper)
            veil.setAlphaF(0.5)
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), veil)

    def sizeHint(self) -> QSize:
        """It takes the room that is left, and never makes the tool scroll."""
        return QSize(self.minimumSize())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.mouseEventCoords(event)
        axes = next((axes for axes in self.figure.axes if axes.bbox.contains(*pixel)), None)
        if axes is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if axes.get_label() != "plane":
            self.clicked.emit(axes.get_label(), *axes.transData.inverted().transform(pixel))
            return
        places = self._focus.study.dataset.points if self.places is None else self.places
        distances = np.hypot(*(axes.transData.transform(places) - pixel).T)
        near = np.flatnonzero(distances <= PICK_RADIUS * self.device_pixel_ratio)
        hit = near[np.argsort(distances[near])[:1]]
        keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        extends = event.modifiers() & keys
        self._focus.select(np.setxor1d(self._focus.selection, hit) if extends else hit)

    def draw(self) -> None:
        began = thread_time()
        super().draw()
        self._cost, self._drawn_at = self._cost + thread_time() - began, monotonic()

    def _paint_again(self) -> None:
        began, self.is_veiled = thread_time(), False
        super()._paint_again()
        self._cost = thread_time() - began
