"""The canvas of the original space, where points are placed, moved and removed."""

from enum import Enum

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from kernelstudio.figures.original.caption import coordinates
from kernelstudio.figures.original.points import shows_classes
from kernelstudio.figures.original.view import SMALLEST_UNIT, OriginalView
from kernelstudio.figures.theme import UNLABELLED, Style
from kernelstudio.gui.annotations.note_edits import Handle
from kernelstudio.gui.canvases import gestures
from kernelstudio.gui.canvases.chart_canvas import EXTENDING, ChartCanvas
from kernelstudio.gui.canvases.keyboard_cursor import KeyboardCursor, reveal
from kernelstudio.gui.canvases.note_handles import NoteDrag, NoteHandles, aimed
from kernelstudio.gui.canvases.point_edits import PointKind, why_not_add
from kernelstudio.gui.canvases.pointer import Pointer, ToolDrag
from kernelstudio.gui.canvases.slice_menu import add_slice_choices
from kernelstudio.gui.canvases.tooltips import describe_new_row
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.progress import unwatched
from kernelstudio.solved_study import SolvedStudy

# How much one notch of the wheel magnifies. Qt counts 120 to a notch.
ZOOM_PER_NOTCH, NOTCH = 1.2, 120
# Zooming stops where a typographic point covers this share of the coordinates' own size, which
# leaves doubles two digits to spare.
FINEST_SHARE = 1e-13
# Milliseconds between the points that a brush leaves while it is held still.
SPRAY_INTERVAL = 90
# Milliseconds for which a dragged point waits for its solution, so that one frame shows both. It
# is less than a screen's refresh, so the point still keeps up when the solver does not.
SOLVER_HEAD_START = 16

Shape, Button = Qt.CursorShape, Qt.MouseButton


class Mode(Enum):
    """The mouse's tool in the original view. Each value is the hint that the user sees."""

    ADD = tr_noop(
        "Drag a point to move it. Click to add a point, or right-click to add one of the other"
        " class."
    )
    BRUSH = tr_noop("Drag to spray many points. Use the right button for the other class.")
    SELECT = tr_noop(
        "Drag a box around points to select them. Drag a selected point to move them all."
    )
    ERASE = tr_noop("Click a point, or drag over points, to remove them.")
    PAN = tr_noop(
        "Drag to move the view. With any tool, you can drag with the middle button and zoom with"
        " the wheel."
    )


_RADII = {Mode.BRUSH: gestures.BRUSH_RADIUS, Mode.ERASE: gestures.ERASER_RADIUS}


class OriginalCanvas(ChartCanvas[OriginalView]):
    def __init__(self, bench: Workbench) -> None:
        self.mode, self._snaps = Mode.ADD, False
        self.class_index = 1  # of the points that a left click places
        self.places_test_points = False
        self.pointer: Pointer | None = None  # of the tool that has borrowed the view
        self._led_with: object = None  # the picture that it has shown ahead of the other views
        super().__init__(bench, self._make_original)
        self.keyboard = KeyboardCursor(bench)
        self.notes = NoteHandles(self, self.keyboard)
        self._mouse: QPointF | None = None
        self._spraying = QTimer(self, interval=SPRAY_INTERVAL)
        self._spraying.timeout.connect(self._spray)
        self._waiting = QTimer(self, singleShot=True)
        self._waiting.setTimerType(Qt.TimerType.PreciseTimer)
        self._waiting.timeout.connect(self._show_edit_alone)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAccessibleDescription(
            tr(
                "The arrow keys move the cursor, or the selected points. Enter adds a point, and"
                " Shift+Enter adds a point of the other class. Page Up and Page Down select the"
                " previous and the next point."
            )
        )

    def set_mode(self, mode: Mode) -> None:
        self.end_gesture()
        self.mode, self.view.hint = mode, tr(mode.value)
        if self.bench.live.is_current:  # captions are read when a solved study arrives
            self.bench.live.refresh()
        if self._mouse is not None:
            self.hover(self._mouse)
        self.update()

    def set_snap(self, snaps: bool) -> None:
        self._snaps = self.view.has_grid = snaps
        self.refresh()

    def fit(self) -> None:
        self.bench.set_view(self.bench.study.fitted().view)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """Magnifies the view by `factor`, about the place `about` or else about the middle."""
        view = self.current_view()
        middle = np.array(view.box.centre)
        place = middle if about is None else about
        held = view.to_plane(place)
        # Both axes stop together, so that their scales keep their ratio.
        units, axes = view.units, slice(1 if view.study.slice.is_line else 2)
        finest = np.maximum(FINEST_SHARE * np.abs(held), SMALLEST_UNIT)
        most = max(float((units / finest)[axes].min()), 1.0)
        least = min(float(units[axes].max()) * view.box.width / (2 * COORDINATE_LIMIT), 1.0)
        units /= min(max(factor, least), most)
        gestures.look_at(self.bench, held + (middle - place) * units, view, units)

    def gesture_for(self, event: QMouseEvent) -> gestures.Gesture | None:
        bench, view, button = self.bench, self.current_view(), event.button()
        start, mode = self.place_at(event.position()), self.mode
        self.keyboard.hide()
        self.update()
        if button == Button.MiddleButton or (mode is Mode.PAN and button == Button.LeftButton):
            return gestures.Pan(bench, view, start)
        if button not in (Button.LeftButton, Button.RightButton):
            return None
        is_left, index = button == Button.LeftButton, self.point_at(event.position())
        handle = self._handle_at(event.position())
        self.notes.let_go()
        if handle and is_left:
            return NoteDrag(self.notes, start, handle)
        if (pointer := self._pointer_in_use()) and not event.modifiers() & EXTENDING:
            is_held = pointer.holds(start)
            # A double-click on empty space still adds a point, and a point can still be dragged.
            is_added = event.type() == QEvent.Type.MouseButtonDblClick and not is_held
            if (
                is_left
                and view.box.holds(start[None])[0]
                and (is_held or index is None)
                and not is_added
            ):
                return ToolDrag(bench, start, pointer, index)
        if is_left and mode in (Mode.ADD, Mode.SELECT):
            if event.modifiers() & EXTENDING or (mode is Mode.SELECT and index is None):
                return super().gesture_for(event)
            if index is not None:
                return gestures.Drag(bench, view, start, index)
        if not view.box.holds(start[None])[0]:
            return None
        adds = mode in (Mode.ADD, Mode.BRUSH)
        reason = why_not_add(bench.study) if adds else ""
        may_slice = index is not None and not bench.study.slice.shows_all_features
        if not is_left and (handle or may_slice or reason or not adds):
            self._offer_menu(index, aimed(self, event.position()), handle)
            return None
        if reason:
            bench.noticed.emit(reason)
            return None
        kind = self._kind(is_next=not is_left)
        if mode is Mode.BRUSH:
            self._spraying.start()
            return gestures.Brush(bench, view, start, kind)
        if mode is Mode.ERASE and is_left:
            return gestures.Erase(bench, view, start)
        return gestures.Place(bench, view, start, kind) if mode is Mode.ADD else None

    def hover(self, position: QPointF) -> None:
        view, place = self.current_view(), self.place_at(position)
        is_inside = bool(view.box.holds(place[None])[0])
        self._mouse = position if is_inside else None
        self.use_cursor(
            self._cursor_at(position) if is_inside or self.gesture else Shape.ArrowCursor
        )
        if self.mode in _RADII:
            self.update()
        if not self.gesture:
            point = tuple(view.to_plane(place).tolist())
            self.bench.pointer_moved.emit(point if is_inside else None)

    def place_in_hand(self) -> Floats:
        """Returns the place that a command applies to.

        It is that of the keyboard's cursor, the one selected point, the mouse, or else the middle.
        """
        view, selection = self.current_view(), self.bench.selection
        if self.keyboard.is_shown:
            return view.to_places(self.keyboard.point)
        if len(selection) == 1:
            return view.to_places(self.bench.study.places[selection[0]])
        return np.array(view.box.centre) if self._mouse is None else aimed(self, self._mouse)

    def tooltip_at(self, position: QPointF) -> str:
        """Returns the tooltip of the nearest mark. A new row is drawn on top, so it wins a tie."""
        study, new = self.bench.study, self.view.new_pixel_positions()
        if study.new_rows is not None and len(new) == len(study.new_rows):
            index = self.nearest(np.vstack([new, self.view.pixel_positions()]), position)
            if index is not None and index < len(new):
                return describe_new_row(study, index, self._answer())
        return super().tooltip_at(position)

    def advice(self) -> str:
        shows_all = self.bench.study.slice.shows_all_features
        return "" if shows_all else tr("Right-click a point to see the slice through that point.")

    def step(self, by: int, *, extends: bool) -> None:
        super().step(by, extends=extends)
        if len(self.bench.selection) == 1:
            point = self.bench.study.places[self.bench.selection[0]]
            reveal(self.bench, self.current_view(), point)

    def paint_overlay(self, painter: QPainter) -> None:
        super().paint_overlay(painter)
        if not (self.mode in _RADII or self.keyboard.is_shown or self.notes.chosen):
            return
        view, style = self.view, self.view.style
        painter.setClipRect(self.rectangle_of(view.box))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.mode in _RADII and self._mouse is not None:
            ends = (self.position_of(np.array([x, 0.0])) for x in (_RADII[self.mode], 0.0))
            radius = (next(ends) - next(ends)).x()
            colour = self._colour() if self.mode is Mode.BRUSH else style.alert
            painter.setPen(QPen(QColor(colour), 1.5))
            painter.drawEllipse(self._mouse, radius, radius)
        if self.keyboard.is_shown:
            self._paint_keyboard_cursor(painter)
        self.notes.paint(painter)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Button.LeftButton and (handle := self._handle_at(event.position())):
            self.end_gesture()
            self.notes.edit(handle.number)
        else:
            super().mouseDoubleClickEvent(event)

    def event(self, event: QEvent) -> bool:
        # A chosen note's keys, such as Delete, come before the window's shortcuts.
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and self.notes.takes(event):
            event.accept()
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (notches := event.angleDelta().y() / NOTCH) and not self.gesture:
            self.zoom(ZOOM_PER_NOTCH**notches, self.place_at(event.position()))
            self.hover(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.bench.pointer_moved.emit(None)
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        by_tab = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if (
            by_tab
            and not self.pointer
            and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        ):
            self.keyboard.show(self.current_view())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.keyboard.hide()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        kind = self._kind(is_next=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        if self.notes.takes(event):
            self.notes.press(event)
        elif self.pointer and not self.gesture and self.pointer.press(event):
            self.keyboard.hide()
        elif not (self.gesture or self.pointer) and self.keyboard.press(
            event, self.current_view(), kind
        ):
            if self.keyboard.is_shown:
                self.bench.pointer_moved.emit(tuple(self.keyboard.point.tolist()))
        elif event.key() == Qt.Key.Key_Escape and self.keyboard.is_shown:
            self.keyboard.hide()
        elif event.key() == Qt.Key.Key_Menu:
            index = int(self.bench.selection[0]) if len(self.bench.selection) == 1 else None
            self._offer_menu(index, self.place_in_hand(), self.notes.chosen)
        else:
            super().keyPressEvent(event)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.bench.live.leader = self if self.gesture else None

    def end_gesture(self, *, keep: bool = True) -> None:
        if self.gesture:
            self.bench.live.leader = None
        super().end_gesture(keep=keep)

    def lead(self) -> None:
        """Paints an answer at once, before the rest of the window hears of it."""
        picture = self.bench.live.pictures.get(self.view)
        if isValid(self) and picture is not self._led_with:  # a grid's panel may have gone
            self._show_solved()
            self._led_with = picture
            self.repaint()

    def _show_solved(self) -> None:
        if self._led_with is None or self.bench.live.pictures.get(self.view) is not self._led_with:
            self._waiting.stop()
            super()._show_solved()

    def _show_unsolved(self) -> None:
        """Shows the points alone, so that they can be edited while the solver works."""
        solved = SolvedStudy(self.bench.study)
        self._show_picture(solved, self.view.recipe()(solved, unwatched))

    def _follow_study(self) -> None:
        if not self.gesture or self.bench.live.is_stale:
            super()._follow_study()
        else:
            self._await_answer(SOLVER_HEAD_START)

    def _await_answer(self, milliseconds: int) -> None:
        """Gives the solver some time before the edit is drawn, so that one frame shows both."""
        # A drag reads nothing from the view that it changes, so the view can wait as well.
        is_changed = isinstance(self.gesture, gestures.Drag) or self.view.follow(self.bench.study)
        if is_changed and not self._waiting.isActive():
            self._waiting.start(milliseconds)

    def _show_edit_alone(self) -> None:
        self.view.follow(self.bench.study)
        self.refresh()

    def _make_original(self, figure: Figure, style: Style) -> OriginalView:
        return OriginalView(figure, style)

    def _new_view(self) -> OriginalView:
        view = super()._new_view()
        view.has_grid, view.hint = self._snaps, tr(self.mode.value)
        return view

    def _pointer_in_use(self) -> Pointer | None:
        """Returns the open tool's pointer in the Add mode. The other modes work as usual."""
        return self.pointer if self.mode is Mode.ADD else None

    def current_view(self) -> OriginalView:
        """Returns the view, which has the study's limits even before its first picture comes."""
        if not self._has_picture:
            self.view.follow(self.bench.study)
        return self.view

    def _offer_menu(self, index: int | None, place: Floats, handle: Handle | None) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if not (handle or self.bench.study.slice.shows_all_features):
            add_slice_choices(menu, self.bench, index)
        self.notes.fill(menu, place, handle)
        menu.popup(self.mapToGlobal(self.position_of(place)).toPoint())

    def _handle_at(self, position: QPointF) -> Handle | None:
        if self.mode in _RADII or not self.bench.study.annotations.notes:
            return None
        is_on_point = self.point_at(position) is not None
        return self.notes.at(self.place_at(position), is_on_point=is_on_point)

    def _kind(self, *, is_next: bool = False) -> PointKind:
        count = max(len(self.bench.study.dataset.class_names), 1)
        index = (min(self.class_index, count - 1) + is_next) % count
        return PointKind(index, self.places_test_points)

    def _colour(self) -> str:
        has_classes = shows_classes(self.bench.study)
        return self.view.style.class_colour(self._kind().class_index if has_classes else UNLABELLED)

    def _cursor_at(self, position: QPointF) -> Qt.CursorShape:
        if isinstance(self.gesture, gestures.Drag | gestures.Pan | NoteDrag | ToolDrag):
            return Shape.ClosedHandCursor
        pointer = self._pointer_in_use()
        is_held = pointer and pointer.holds(self.place_at(position))
        if self.mode is Mode.PAN or self._handle_at(position) or is_held:
            return Shape.OpenHandCursor
        if self.mode not in _RADII and not self.gesture and self.point_at(position) is not None:
            return Shape.OpenHandCursor
        return Shape.ArrowCursor if pointer or self.mode is Mode.SELECT else Shape.CrossCursor

    def _spray(self) -> None:
        if isinstance(self.gesture, gestures.Brush) and not self.gesture.is_overtaken:
            self.gesture.spray(self.gesture.place[None])
        else:
            self._spraying.stop()

    def _paint_keyboard_cursor(self, painter: QPainter) -> None:
        view, style, point = self.view, self.view.style, self.keyboard.point
        centre, arm = self.position_of(view.to_places(point)), 2.6 * style.marker_size
        for pen in (QPen(QColor(style.paper), 4), QPen(QColor(self._colour()), 2)):
            painter.setPen(pen)
            for way in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
                painter.drawLine(centre + way * 0.5 * arm, centre + way * arm)
        text = coordinates(point, view.window, view.study.slice)
        if not why_not_add(view.study):
            text = tr("Press Enter to add a point at {point}").format(point=text)
        size = painter.fontMetrics().size(0, text).toSizeF()
        room = self.rectangle_of(view.box).adjusted(4, 4, -4, -4)
        plate = QRectF(0, 0, size.width() + 12, size.height() + 4)
        plate.moveBottomLeft(room.bottomLeft())
        if plate.adjusted(-arm, -arm, arm, arm).contains(centre):
            plate.moveTopLeft(room.topLeft())
        painter.fillRect(plate, QColor(style.panel))
        painter.setPen(QColor(style.ink))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
