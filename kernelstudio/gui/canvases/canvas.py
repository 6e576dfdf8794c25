"""A canvas that shows one view of the live solved study and redraws only what changed."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QShowEvent,
)

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import View
from kernelstudio.gui.canvases.marker_copier import marker_copier
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.veil import paint_veil
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

SomeView = TypeVar("SomeView", bound=View[Any])

# How near a click must be to take a point, in device-independent pixels.
PICK_RADIUS = 9.0
# With more points than this, drawing three canvases in one go would keep the user waiting.
DRAWN_AT_ONCE_UP_TO = 3000


class _Layer(NamedTuple):
    """A copy of the canvas's pixels, which serves for as long as the view gives the same key."""

    key: Hashable
    pixels: Any


class ViewCanvas(FigureCanvasQTAgg, Generic[SomeView]):
    """A widget that shows one view. A click selects a point, and subclasses add other gestures."""

    caption_changed = Signal()

    def __init__(self, bench: Workbench, make_view: Callable[[Figure, Style], SomeView]) -> None:
        super().__init__(Figure(dpi=96))
        self.bench = bench
        self._make_view = self._make_own_view = make_view
        self.borrower: object = None  # the tool's page that shows a view of its own here
        self.is_veiled = False
        self._cursor_shape: Qt.CursorShape | None = None
        self._backdrop: _Layer | None = None
        self._underlay: _Layer | None = None
        self._is_drawn = self._has_picture = False
        self._is_shown = False  # whether the widget was last painted with a picture
        self._drawn_model: tuple[str, str] | None = None
        self.view = self._new_view()
        self.setMinimumSize(160, 120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        bench.live.solved_changed.connect(self._show_solved)
        bench.live.stale_changed.connect(self._present)
        bench.study_changed.connect(self._follow_marker_size)
        bench.study_changed.connect(self._follow_study)
        bench.selection_changed.connect(self._show_selection)
        appearance.changed.connect(self._restyle)

    def refresh(self) -> None:
        """Paints the view's artists again. Many calls before the next paint cost one."""
        self._is_drawn = False
        self._present()

    def lend(self, borrower: object, make_view: Callable[[Figure, Style], SomeView]) -> None:
        """Shows a tool's view in place of the canvas's own view, until the borrower is None."""
        self.borrower, self.is_veiled = borrower, False
        self._make_view = make_view if borrower else self._make_own_view
        self._restyle()

    def veil(self, is_veiled: bool) -> None:
        """Marks the picture as out of date, for a reason other than the solver."""
        if is_veiled != self.is_veiled:
            self.is_veiled = is_veiled
            self.update()

    def prepare(self) -> None:
        if self._has_picture and not self._is_drawn:
            self._render()

    def pixel_at(self, position: QPointF) -> Floats:
        """Converts a position in the widget to the figure's pixels."""
        ratio = self.device_pixel_ratio
        return np.array([position.x() * ratio, self.figure.bbox.height - position.y() * ratio])

    def point_at(self, position: QPointF) -> int | None:
        return self.nearest(self.view.pixel_positions(), position) if self._has_picture else None

    def nearest(self, pixels: Floats, position: QPointF) -> int | None:
        """Returns the index of the nearest of `pixels`, or None if none is near the mouse."""
        distances = np.hypot(*(pixels - self.pixel_at(position)).T)
        near = np.flatnonzero(distances <= PICK_RADIUS * self.device_pixel_ratio)
        return int(near[distances[near].argmin()]) if len(near) else None

    def use_cursor(self, shape: Qt.CursorShape) -> None:
        """Sets the mouse cursor only if it differs, as Qt sends events for each one it is given."""
        if shape != self._cursor_shape:
            self._cursor_shape = shape
            self.setCursor(shape)

    def select_at(self, event: QMouseEvent) -> None:
        """Selects the point under the mouse. With Shift or Ctrl, it is added or removed."""
        index = self.point_at(event.position())
        hit = [] if index is None else [index]
        keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        extends = event.modifiers() & keys
        self.bench.select(np.setxor1d(self.bench.selection, hit) if extends else hit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.select_at(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._lay_out()

    def hideEvent(self, event: QHideEvent) -> None:
        # A hidden view costs nothing, and what it showed last is out of date when it returns.
        self.bench.live.unwatch(self.view)
        self._has_picture = self._is_shown = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def draw_idle(self) -> None:
        self._backdrop = None
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        paper, is_stale = QColor(self.view.style.paper), self.bench.live.is_stale
        with QPainter(self) as painter:
            covered = QRect()
            try:
                # A canvas that waits for its turn keeps its last picture until then, if it has one.
                is_waiting = self.bench.live.redraw_queue.is_waiting(self)
                if not is_waiting:
                    self.prepare()
                if self._has_picture and (self._is_shown or not is_waiting):
                    covered = self._paint_picture(painter)
            finally:
                self._is_shown = not covered.isEmpty()
                # A failure must leave no old picture up. At 150% a picture can be a pixel short.
                painter.setClipRegion(QRegion(self.rect()).subtracted(covered))
                painter.fillRect(self.rect(), paper)
                painter.setClipping(False)
            if self._has_picture and (is_stale or self.is_veiled):
                paint_veil(painter, self.rect(), paper)
            elif is_stale:
                painter.setPen(QColor(self.view.style.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Solving…"))

    def _paint_picture(self, painter: QPainter) -> QRect:
        """Copies the rendered picture to the widget. Returns the part that it covers wholly."""
        pixels, ratio = self.buffer_rgba(), self.device_pixel_ratio
        height, width, _ = pixels.shape
        image = QImage(pixels, width, height, QImage.Format.Format_RGBX8888)
        image.setDevicePixelRatio(ratio)
        painter.drawImage(0, 0, image)
        return QRect(0, 0, int(width / ratio), int(height / ratio))

    def _render(self) -> None:
        live, underlay = list(self.view.live_artists()), self.view.underlay()
        key = (self.view.backdrop(), self.figure.bbox.bounds)
        if self._backdrop is None or self._backdrop.key != key:
            for artist in (underlay.artist, *live):
                artist.set_animated(True)
            self.figure.draw(self._blank_renderer())
            self._backdrop, self._underlay = self._kept(key), None
        if self._underlay is None or self._underlay.key != underlay.key:
            self.renderer.restore_region(self._backdrop.pixels)
            underlay.artist.draw(self.renderer)
            self._underlay = self._kept(underlay.key)
        else:
            self.renderer.restore_region(self._underlay.pixels)
        with marker_copier(self.renderer) as copier:
            for artist in live:
                artist.draw(self.renderer, copier)
        self._is_drawn = True
        if solved := self.bench.live.solved:
            self._drawn_model = _model_of(solved.study)

    def _kept(self, key: Hashable) -> _Layer:
        return _Layer(key, self.renderer.copy_from_bbox(self.figure.bbox))

    def _blank_renderer(self) -> Any:
        self.renderer = self.get_renderer()
        self.renderer.clear()
        return self.renderer

    def _new_view(self) -> SomeView:
        style = current_style().for_study(self.bench.study)
        for axes in self.figure.axes:  # `clear` would first reset each of them, which is slow
            self.figure.delaxes(axes)
        self.figure.clear()
        self.figure.set_facecolor(style.paper)
        view = self._make_view(self.figure, style)
        view.place(Bbox.unit())
        self.setAccessibleName(view.title())
        return view

    def _restyle(self) -> None:
        self.bench.live.unwatch(self.view)
        self.view, self._has_picture = self._new_view(), False
        self._lay_out()

    def _lay_out(self) -> None:
        self.view.place(Bbox.unit())
        if self._has_picture:
            self.view.follow(self.bench.study)
        self.draw_idle()
        if self.isVisible():
            self.bench.live.watch(self.view)
            if self.bench.live.solved is None:
                self._show_unsolved()

    def _show_solved(self) -> None:
        live = self.bench.live
        if not self.isVisible():
            return
        if live.solved is None:
            self._show_unsolved()
        elif self.view in live.pictures:
            self._show_picture(live.solved, live.pictures[self.view])

    def _show_picture(self, solved: SolvedStudy, picture: object) -> None:
        self.view.show(solved, picture)
        self.view.follow(self.bench.study)
        self._has_picture = True
        self._show_selection()

    def _show_unsolved(self) -> None:
        """Clears the picture until the study's first answer comes."""
        self._has_picture = False
        if self.bench.live.is_stale:  # otherwise a quick answer would come after a blank flash
            self.update()

    def _follow_marker_size(self) -> None:
        if self.view.style.marker_scale != self.bench.study.annotations.marker_scale:
            self._restyle()

    def _follow_study(self) -> None:
        if self._has_picture and self.view.follow(self.bench.study):
            self._show_selection()

    def _show_selection(self) -> None:
        if self._has_picture:
            self.view.highlight(self.bench.selection)
            self.refresh()

    def _present(self) -> None:
        bench = self.bench
        # Another model brings new legends and labels, whose type is slow to set.
        has_new_words = self._drawn_model not in (None, _model_of(bench.study))
        is_slow = has_new_words or len(bench.study.dataset) > DRAWN_AT_ONCE_UP_TO
        if is_slow and not bench.in_gesture:
            bench.live.redraw_queue.add(self)
        else:
            self.update()


def _model_of(study: Study) -> tuple[str, str]:
    return study.settings.model, study.settings.space
