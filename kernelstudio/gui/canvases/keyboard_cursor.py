"""Places and moves points with the keyboard."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from kernelstudio.figures.original.view import OriginalView
from kernelstudio.gui.canvases.gestures import look_at, rounded
from kernelstudio.gui.canvases.point_edits import (
    PointKind,
    add_points,
    move_name,
    moved,
    why_not_add,
    why_not_move,
)
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats

# An arrow key moves by this share of the grid's step; with Shift or with snapping, by all of it.
FINE_STEP = 0.2
# What the keyboard reaches is kept this far inside the box, in typographic points.
EDGE_ROOM = 10.0

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_PLACING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def reveal(bench: Workbench, view: OriginalView, point: Floats) -> None:
    """If `point` is out of sight, pans just far enough to show it."""
    place, inner = view.to_places(point), view.box.grown(-EDGE_ROOM)
    if not view.box.holds(place[None])[0]:
        beyond = place - np.clip(place, (inner.left, inner.bottom), (inner.right, inner.top))
        look_at(bench, view.to_plane(view.box.centre + beyond), view, view.units)


class KeyboardCursor:
    """The cursor at which Enter places a point. The arrow keys move it, or the selected points."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._is_wanted = False
        self.point: Floats = np.zeros(2)

    @property
    def is_shown(self) -> bool:
        return self._is_wanted and not len(self._bench.selection)

    def show(self, view: OriginalView) -> None:
        """Shows the cursor where it last was, or in the middle if that place is out of sight."""
        self._is_wanted = True
        if not view.box.holds(view.to_places(self.point[None]))[0]:
            self.point = rounded(view.to_plane(np.array(view.box.centre)), view.grid_steps)
        if view.study.slice.is_line:
            self.point[1] = 0.0

    def hide(self) -> None:
        self._is_wanted = False

    def press(self, event: QKeyEvent, view: OriginalView, kind: PointKind) -> bool:
        """Acts on a key, and returns whether the cursor uses that key."""
        bench, has_shift = self._bench, event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in ARROWS:
            step = view.grid_steps * (1 if has_shift or view.has_grid else FINE_STEP)
            across, up = ARROWS[event.key()]
            self._move(view, np.array([across, 0 if bench.study.slice.is_line else up]), step)
        elif event.key() not in _PLACING:
            return False
        elif reason := why_not_add(bench.study):
            bench.noticed.emit(reason)
        elif not self.is_shown:
            bench.select([])
            self.show(view)
        elif not event.isAutoRepeat():
            self.show(view)
            self.point = rounded(self.point, view.grid_steps) if view.has_grid else self.point
            add_points(bench, tr("Add point"), self.point[None], kind)
        return True

    def _move(self, view: OriginalView, direction: Floats, step: Floats) -> None:
        bench, selection = self._bench, self._bench.selection
        if not len(selection):
            self.show(view)
            self.point = rounded(self.point + step * direction, np.minimum(step, _finest(view)))
            reveal(bench, view, self.point)
            return
        if reason := why_not_move(bench.study):
            bench.noticed.emit(reason)
            return
        anchor = int(selection[0])
        start = bench.study.places[anchor]
        target = start + step * direction
        # A sum of round numbers should be round: 0.3, not 0.30000000000000004.
        is_round = view.has_grid | (rounded(start, _finest(view)) == start)
        target = np.where(is_round, rounded(target, _finest(view)), target)
        bench.edit(
            move_name(len(selection)),
            lambda study: study.with_dataset(moved(study, selection, anchor, target)),
            repeats=True,
        )


def _finest(view: OriginalView) -> Floats:
    return view.grid_steps * (1 if view.has_grid else FINE_STEP)
