"""The base of the two flat canvases, with gestures, box selection and stepping through points."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QToolTip

from kernelstudio.figures.drawing.chart import Chart
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.canvases.gestures import Band, Gesture
from kernelstudio.gui.canvases.tooltips import describe_point
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import plain_tip
from kernelstudio.learning.arrays import Floats
from kernelstudio.solved_study import SolvedStudy

SomeChart = TypeVar("SomeChart", bound=Chart[Any])

EXTENDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_STEPS: dict[int, int] = {
    Qt.Key.Key_PageDown: 1,
    Qt.Key.Key_BracketRight: 1,
    Qt.Key.Key_PageUp: -1,
    Qt.Key.Key_BracketLeft: -1,
}


class ChartCanvas(ViewCanvas[SomeChart]):
    """A canvas for a flat chart. By default, a click selects a point and a drag selects a box."""

    def __init__(self, bench: Workbench, make_view: Callable[[Figure, Style], SomeChart]) -> None:
        super().__init__(bench, make_view)
        self.gesture: Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._stepped_to = -1

    def place_at(self, position: QPointF) -> Floats:
        return self.view.from_pixels(self.pixel_at(position))

    def position_of(self, place: Floats) -> QPointF:
        (x, y), ratio = self.view.to_pixels(place).tolist(), self.device_pixel_ratio
        return QPointF(x / ratio, (self.figure.bbox.height - y) / ratio)

    def rectangle_of(self, box: Box) -> QRectF:
        lower_left, _, upper_right, _ = map(self.position_of, np.array(box.corners))
        return QRectF(lower_left, upper_right).normalized()

    def gesture_for(self, event: QMouseEvent) -> Gesture | None:
        """Returns the gesture that this press of the mouse begins, if any."""
        if event.button() != Qt.MouseButton.LeftButton:
            return None
        if self.point_at(event.position()) is not None:
            self.select_at(event)
            return None
        return self.band_from(event)

    def band_from(self, event: QMouseEvent) -> Band:
        places = self.view.from_pixels(self.view.pixel_positions())
        start, extends = self.place_at(event.position()), bool(event.modifiers() & EXTENDING)
        return Band(self.bench, start, places, extends=extends)

    def hover(self, position: QPointF) -> None:
        """Is called for every move of the mouse, and at the start and end of every gesture."""

    def tooltip_at(self, position: QPointF) -> str:
        index = self.point_at(position)
        if index is None or index >= len(self.bench.study.dataset):
            return ""
        return "\n".join(filter(None, (self._describe(index), self.advice())))

    def advice(self) -> str:
        """Returns the last line of a point's tooltip, which says what the user can do."""
        return ""

    def end_gesture(self, *, keep: bool = True) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture is None:
            return
        if gesture.is_overtaken:
            self.bench.end_gesture()
        elif keep:
            gesture.finish()
        else:
            gesture.cancel()
        self.update()
        self.hover(self.position_of(gesture.place))

    def step(self, by: int, *, extends: bool) -> None:
        """Selects the next or the previous point, and describes it in the status line."""
        count, selection = len(self.bench.study.dataset), self.bench.selection
        if not count:
            return
        if self._stepped_to not in selection:
            ends = selection if len(selection) else (0, -1)
            self._stepped_to = int(ends[-1] if by > 0 else ends[0])
        self._stepped_to = index = (self._stepped_to + by) % count
        self.bench.select(np.append(selection, index) if extends else [index])
        self.bench.noticed.emit(self._describe(index))

    def paint_overlay(self, painter: QPainter) -> None:
        """Draws the marks that only follow the mouse or keys, and so need no new picture."""
        if isinstance(self.gesture, Band) and self.gesture.has_moved:
            tint = QColor(self.view.style.accent)
            tint.setAlphaF(0.12)
            painter.setBrush(tint)
            painter.drawRect(self.rectangle_of(self.gesture.box))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(self.view.style.accent), 1))
            self.paint_overlay(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The same button again means that its release went to some other window.
        if self.gesture is None or event.button() == self._button:
            self.end_gesture()
            self.gesture, self._button = self.gesture_for(event), event.button()
            self.hover(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture and self.gesture.is_overtaken:
            self.end_gesture()
        if self.gesture:
            self.gesture.move(self.place_at(event.position()))
            if isinstance(self.gesture, Band):
                self.update()
        self.hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self.mouseMoveEvent(event)
            self.end_gesture()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.gesture:
            self.end_gesture(keep=False)
        elif event.key() == Qt.Key.Key_Escape and len(self.bench.selection):
            self.bench.select([])
        elif event.key() in _STEPS and not self.gesture:
            self.step(_STEPS[event.key()], extends=bool(event.modifiers() & EXTENDING))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Esc cancels a gesture before it may mean anything to the window.
            if event.key() == Qt.Key.Key_Escape and self.gesture:
                event.accept()
                return True
        elif isinstance(event, QHelpEvent) and (text := self.tooltip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return bool(super().event(event))

    def _describe(self, index: int) -> str:
        return describe_point(self.bench.study, index, self._answer())

    def _answer(self) -> SolvedStudy | None:
        """Returns the current answer, or None if it has not come or a tool uses the view."""
        live = self.bench.live
        return live.solved if live.is_current and not self.borrower else None
