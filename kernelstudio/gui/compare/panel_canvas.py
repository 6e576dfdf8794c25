"""One panel of the grid. Its points are edited as in the original space, with the same tool."""

from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from kernelstudio.figures.original.varied_view import VariedView
from kernelstudio.figures.theme import Style
from kernelstudio.gui.canvases.chart_canvas import EXTENDING
from kernelstudio.gui.canvases.gestures import Gesture
from kernelstudio.gui.canvases.original_canvas import Mode, OriginalCanvas
from kernelstudio.i18n import tr
from kernelstudio.variations import MODEL, Changes, PanelSolver, has_changes, varied

_SOLVER_HEAD_START = 50  # ms: a frame at the rate that a grid is meant to keep


class PanelCanvas(OriginalCanvas):
    """The canvas of one panel. A click on it gives the study that panel's settings.

    A click adds a point only in the panel whose settings the study already has.
    """

    view: VariedView

    def __init__(self, original: OriginalCanvas, changes: Changes) -> None:
        self._original, self._solver = original, PanelSolver(changes)
        self._labels = True, True
        self._marked_for: object = None  # the settings that `is_chosen` was worked out from
        self._took_by_click = self.is_chosen = False
        super().__init__(original.bench)
        self.setMinimumSize(1, 1)
        self._mark_if_chosen()
        self.bench.study_changed.connect(self._mark_if_chosen)

    def label_axes(self, *, x: bool, y: bool) -> None:
        if (x, y) != self._labels:
            self._labels = self.view.labels_x, self.view.labels_y = x, y
            self._lay_out()

    def take_settings(self) -> None:
        study, changes = self.bench.study, self._solver.changes
        study = study.with_settings(varied(study.settings, changes))
        study = study.with_model(study.settings.model) if MODEL in changes else study
        self.bench.edit(tr("Use a picture's settings"), study)

    def gesture_for(self, event: QMouseEvent) -> Gesture | None:
        is_repeat = event.type() == QEvent.Type.MouseButtonDblClick and self._took_by_click
        self._took_by_click = is_repeat or (
            event.button() == Qt.MouseButton.LeftButton
            and not event.modifiers() & EXTENDING
            and self._takes_at(event.position())
        )
        if self._took_by_click:
            self.take_settings()
        return None if self._took_by_click and self.mode is Mode.ADD else super().gesture_for(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.take_settings()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if self.isVisible():
            original = self._original
            self.mode, self.class_index = original.mode, original.class_index
            self.places_test_points = original.places_test_points
            if self.view.has_grid != original.view.has_grid:
                self.set_snap(original.view.has_grid)
        return super().event(event)

    def paint_overlay(self, painter: QPainter) -> None:
        if self.is_chosen:
            painter.save()
            painter.setPen(QPen(QColor(self.view.style.accent), 2))
            painter.drawRect(self.rectangle_of(self.view.box))
            painter.restore()
        if self.gesture or self._mouse is not None or self.hasFocus():
            super().paint_overlay(painter)

    def _follow_study(self) -> None:
        """Waits for the solution during a gesture, as drawing all panels twice halves the rate."""
        if not self.bench.in_gesture or self.bench.live.is_stale:
            super()._follow_study()
        elif self.gesture:
            self._await_answer(_SOLVER_HEAD_START)

    def _takes_at(self, position: QPointF) -> bool:
        is_pointing = self.mode in (Mode.ADD, Mode.SELECT)
        return is_pointing and not self.is_chosen and self.point_at(position) is None

    def _cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if not self.gesture and self._takes_at(position):
            return Qt.CursorShape.PointingHandCursor
        return super()._cursor_at(position)

    def _mark_if_chosen(self) -> None:
        if (settings := self.bench.study.settings) is self._marked_for:
            return
        self._marked_for, is_chosen = settings, has_changes(settings, self._solver.changes)
        if is_chosen != self.is_chosen:
            self.is_chosen = is_chosen
            self.update()

    def _make_original(self, figure: Figure, style: Style) -> VariedView:
        view = VariedView(figure, style, self._solver)
        view.labels_x, view.labels_y = self._labels
        return view
