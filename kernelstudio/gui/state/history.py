"""The undo history, which forgets its oldest steps when they take too much memory."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtGui import QUndoCommand, QUndoStack

from kernelstudio.study import Study

UNDO_STEPS = 500
# Bytes of earlier points that undo may keep. The largest table takes 40 MB for each step.
UNDO_MEMORY = 250_000_000


class Step(QUndoCommand):
    """One undo step. It keeps the state before and after, so no edit needs an inverse."""

    def __init__(self, name: str, earlier: Iterable[Study]) -> None:
        """Makes a step. `earlier` are the studies that undoing it brings back."""
        super().__init__(name)
        # By identity, as an edit that changes no point shares their array.
        self.sizes = {id(each.dataset.points): each.dataset.points.nbytes for each in earlier}
        self.is_muted = False

    def go(self, is_forward: bool) -> None:
        raise NotImplementedError

    def undo(self) -> None:
        if not self.is_muted:
            self.go(False)

    def redo(self) -> None:
        if not self.is_muted:
            self.go(True)


class History(QUndoStack):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(UNDO_STEPS)

    def record(self, step: Step) -> None:
        """Does the step and adds it to the history. It can be undone, however large it is."""
        is_large = sum(step.sizes.values()) * UNDO_STEPS > UNDO_MEMORY
        self.push(step)
        if is_large:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        steps = [step for at in range(self.count()) if isinstance(step := self.command(at), Step)]
        sizes, kept = dict[int, int](), list[Step]()
        for step in reversed(steps):
            sizes |= step.sizes
            if kept and sum(sizes.values()) > UNDO_MEMORY:
                step.setObsolete(True)
            else:
                kept.append(step)
        if len(kept) == len(steps):
            return
        # Qt deletes an obsolete step only as it passes it, so go back and forth with no effect.
        with QSignalBlocker(self):
            for step in steps:
                step.is_muted = True
            self.setIndex(0)
            self.setIndex(self.count())
            for step in kept:
                step.is_muted = False
