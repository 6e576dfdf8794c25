"""Adding, choosing, moving and deleting the notes on the original space, by mouse or by key."""

import math

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QMenu

from kernelstudio.display import MOST_NOTES, Callout
from kernelstudio.figures.drawing.mixed_text import maths_fault
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.original.notes import plane_of
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.gui.annotations.note_dialog import NoteDialog
from kernelstudio.gui.annotations.note_edits import (
    Handle,
    keep_in_figure,
    with_handle_at,
    with_note,
)
from kernelstudio.gui.canvases.chart_canvas import ChartCanvas
from kernelstudio.gui.canvases.gestures import Gesture
from kernelstudio.gui.canvases.keyboard_cursor import ARROWS, KeyboardCursor
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats

Key = Qt.Key
# In typographic points: how near a press takes a tip, an arrow key's step alone and with Shift,
# and how far a new note stands from its tip.
_TIP_REACH, _STEP, _STRIDE, _OFFSET = 6.0, 2.0, 12.0, (56.0, 38.0)
_EDITING, _DELETING = (Key.Key_Return, Key.Key_Enter), (Key.Key_Delete, Key.Key_Backspace)


class NoteHandles(QObject):
    def __init__(self, canvas: ChartCanvas[OriginalView], keyboard: KeyboardCursor) -> None:
        super().__init__(canvas)  # so that its connection ends with a panel of the grid
        self.canvas, self._bench, self._keyboard = canvas, canvas.bench, keyboard
        self._chosen: Handle | None = None
        self._bench.selection_changed.connect(self.let_go)

    @property
    def chosen(self) -> Handle | None:
        return self._chosen if self._chosen and self._chosen in self._boxes() else None

    def choose(self, handle: Handle) -> None:
        self._bench.select([])
        self._keyboard.hide()
        self._chosen = handle
        self.canvas.update()
        note = self._bench.study.annotations.notes[handle.number]
        advice = tr(
            "Press the arrow keys to move the note, Enter to edit it, or Delete to remove it."
        )
        self._bench.noticed.emit((note.has_maths and maths_fault(note.text)) or advice)

    def let_go(self) -> None:
        if self._chosen is not None:
            self._chosen = None
            self.canvas.update()

    def choose_next(self) -> None:
        """Chooses the next handle. Each note's text comes first, and then its arrow's tip."""
        if handles := list(self._boxes()):
            after = handles.index(self.chosen) + 1 if self.chosen else 0
            self.canvas.setFocus()
            self.choose(handles[after % len(handles)])

    def at(self, place: Floats, *, is_on_point: bool) -> Handle | None:
        """Returns the handle at `place`, if any.

        A point under an arrow's tip is taken before the tip, unless that note has been chosen.
        """
        chosen = self.chosen and self.chosen.number
        for handle, box in reversed(self._boxes().items()):
            gives_way = handle.part == "tip" and is_on_point and handle.number != chosen
            if box.holds(place[None])[0] and not gives_way:
                return handle
        return None

    def where(self, handle: Handle) -> Floats:
        return np.array(self._boxes()[handle].centre)

    def add(self, place: Floats) -> None:
        """Adds a note whose arrow points at `place`, from the side nearer the middle of the box."""
        study = self._bench.study
        number = len(study.annotations.notes)
        if study.view.vary or not self.canvas.isVisible():
            self._bench.noticed.emit(
                tr("Notes can be added only in the “Original space” view. Show that view first.")
            )
        elif number >= MOST_NOTES:
            message = tr("A study can have at most {limit} notes.")
            self._bench.noticed.emit(message.format(limit=MOST_NOTES))
        else:
            text, tip = map(self._point, (self._beside(place), place))
            note = Callout("", text, tip, False, plane_of(study), study.slice.is_fitted)
            self._open(number, note, tip)

    def edit(self, number: int) -> None:
        tip = self._point(self._beside(self.where(Handle(number))))
        self._open(number, self._bench.study.annotations.notes[number], tip)

    def delete(self, number: int) -> None:
        self.let_go()
        self._bench.edit(tr("Delete the note"), with_note(self._bench.study, number, None))

    def move(self, handle: Handle, place: Floats) -> None:
        point = self._point(place)
        moved = with_handle_at(self._bench.study, handle, point)
        self._bench.edit(tr("Move the note"), moved, repeats=True)
        keep_in_figure(self._bench, point)

    def fill(self, menu: QMenu, place: Floats, handle: Handle | None) -> None:
        if handle:
            menu.addAction(tr("Edit the note") + "…", lambda: self.edit(handle.number))
            menu.addAction(tr("Delete the note"), lambda: self.delete(handle.number))
        else:
            menu.addAction(tr("Add a note") + "…", lambda: self.add(place))

    def takes(self, event: QKeyEvent) -> bool:
        keys = (*ARROWS, *_EDITING, *_DELETING, Key.Key_Escape)
        return event.key() in keys and self.chosen is not None and not self.canvas.gesture

    def press(self, event: QKeyEvent) -> None:
        handle, key = self.chosen, event.key()
        assert handle
        if key in ARROWS:
            step = _STRIDE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
            self.move(handle, self.where(handle) + step * np.array(ARROWS[key]))
        elif key in _EDITING:
            self.edit(handle.number)
        elif key in _DELETING:
            self.delete(handle.number)
        else:
            self.let_go()

    def paint(self, painter: QPainter) -> None:
        if not (chosen := self.chosen):
            return
        accent = QColor(self.canvas.view.style.accent)
        for handle, box in self._boxes().items():
            if handle.number == chosen.number:
                painter.setPen(QPen(accent, 2.5 if handle == chosen else 1))
                draw = painter.drawEllipse if handle.part == "tip" else painter.drawRect
                draw(self.canvas.rectangle_of(box))

    def _boxes(self) -> dict[Handle, Box]:
        boxes = {}
        for note in self.canvas.view.notes(self._bench.study):
            boxes[Handle(note.number)] = note.plate
            if note.tip is not None:
                x, y = note.tip.tolist()
                boxes[Handle(note.number, "tip")] = Box(x, x, y, y).grown(_TIP_REACH)
        return boxes

    def _open(self, number: int, note: Callout, tip: tuple[float, float]) -> None:
        def keep() -> None:
            for point in filter(None, (note.place, note.tip)):
                keep_in_figure(self._bench, point)

        self.let_go()
        self.canvas.end_gesture()
        NoteDialog(self._bench, self.canvas, number, note, tip).accepted.connect(keep)

    def _beside(self, place: Floats) -> Floats:
        beside: Floats = place + np.copysign(_OFFSET, self.canvas.view.box.centre - place)
        return beside

    def _point(self, place: Floats) -> tuple[float, float]:
        view = self.canvas.view
        left, right, bottom, top = view.box
        x, y = view.to_plane(np.clip(place, (left, bottom), (right, top))).tolist()
        return x, y


class NoteDrag(Gesture):
    """Moves a note's text or its arrow's tip. A tip that comes near a point snaps to the point."""

    def __init__(self, notes: NoteHandles, start: Floats, handle: Handle) -> None:
        super().__init__(notes.canvas.bench, start)
        self._notes, self._handle, self._grip = notes, handle, notes.where(handle) - start
        notes.choose(handle)
        self.bench.begin_gesture(tr("Move the note"))

    @property
    def is_overtaken(self) -> bool:
        return not self.bench.in_gesture

    def follow(self, place: Floats) -> None:
        place = place + self._grip
        if self._handle.part == "tip":
            place = aimed(self._notes.canvas, self._notes.canvas.position_of(place))
        self._notes.move(self._handle, place)


def aimed(canvas: ChartCanvas[OriginalView], position: QPointF) -> Floats:
    """Returns the place of the point at `position`, or else the place of that position."""
    index, place = canvas.point_at(position), canvas.place_at(position)
    near = place if index is None else canvas.view.places()[index]
    return near if math.dist(near, place) <= _TIP_REACH else place
