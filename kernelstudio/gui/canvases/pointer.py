"""Passes drags and keys in the original view to a tool, and not to the points."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from kernelstudio.gui.canvases.gestures import Gesture
from kernelstudio.gui.canvases.keyboard_cursor import ARROWS
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.arrays import Floats

if TYPE_CHECKING:
    from kernelstudio.figures.original.sketch import PlotArea

# An arrow key moves by this share of the view's shorter side.
KEY_STEP = 0.02


class Pointer(Protocol):
    """A tool's page that takes drags and keys. Places are the view's, in typographic points."""

    def holds(self, place: Floats) -> bool:
        """Whether the tool has something to drag at this place, even in front of a point."""

    def grip(self, start: Floats) -> Callable[[Floats], None]:
        """Begins a drag, and returns the function that follows it."""

    def press(self, event: QKeyEvent) -> bool:
        """Acts on a key, and returns whether the key was one of the tool's."""


class ToolDrag(Gesture):
    """A drag that goes to the tool. A click that does not move selects the point under it."""

    def __init__(
        self, bench: Workbench, start: Floats, pointer: Pointer, index: int | None
    ) -> None:
        super().__init__(bench, start)
        self._follow, self._index = pointer.grip(start), index

    def follow(self, place: Floats) -> None:
        self._follow(place)

    def finish(self) -> None:
        if not self.has_moved:
            self.bench.select([] if self._index is None else [self._index])

    def cancel(self) -> None:
        self._follow(self.start)


def key_strength(event: QKeyEvent) -> float:
    """Returns the share of a full step that a key moves: a tenth with Shift, or else 1."""
    return 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0


def arrow_step(event: QKeyEvent, area: "PlotArea") -> complex:
    """Returns how far the key asks to move, as x1 + i·x2. That is 0 unless it is an arrow."""
    across, up = np.multiply(ARROWS.get(event.key(), (0, 0)), area.units).tolist()
    return complex(across, up) * KEY_STEP * key_strength(event) * min(area.size)
