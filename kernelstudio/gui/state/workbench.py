"""The open study, its undo history and the selection. Every edit comes through here."""

from dataclasses import replace
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from kernelstudio.explain.suggestion import Suggestion
from kernelstudio.gui.state.live import Live
from kernelstudio.gui.state.own_work import ReplacedWork, replaced_work
from kernelstudio.gui.state.view_upkeep import with_view_of
from kernelstudio.learning.arrays import Indices
from kernelstudio.study import Scene, Study, ViewOptions

UNDO_STEPS = 500
# Seconds within which repeats of a small edit, such as a held arrow key, make one undo step.
REPEAT_INTERVAL = 0.6
_REPEATING = 2**30  # Qt merges commands with the same id. A scene's edits use the scene's number


class _Edit(QUndoCommand):
    """Keeps the study before and after, so no edit needs an inverse."""

    def __init__(
        self, bench: "Workbench", name: str, before: Study, after: Study, repeats: bool = False
    ) -> None:
        super().__init__(name)
        self._bench, self._before, self._after = bench, before, after
        self._repeats, self._made_at = repeats, monotonic()

    def id(self) -> int:
        return _REPEATING if self._repeats else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        if other.text() != self.text() or other._made_at - self._made_at >= REPEAT_INTERVAL:
            return False
        self._after, self._made_at = other._after, other._made_at
        return True

    def undo(self) -> None:
        self._bench._restore(self._before, moves_view=False)

    def redo(self) -> None:
        self._bench._restore(self._after, moves_view=False)


class _Load(QUndoCommand):
    """Brings in a study with its own view, and records any work that the study replaces."""

    def __init__(
        self, bench: "Workbench", name: str, study: Study, replaced: tuple[ReplacedWork, ...]
    ) -> None:
        super().__init__(name)
        self._bench = bench
        self._before = bench.study, bench.replaced_work
        self._after = study, bench.replaced_work + replaced

    def undo(self) -> None:
        self._show(*self._before)

    def redo(self) -> None:
        self._show(*self._after)

    def _show(self, study: Study, replaced: tuple[ReplacedWork, ...]) -> None:
        self._bench.replaced_work = replaced
        self._bench._restore(study, moves_view=True)


class _ScenesEdit(QUndoCommand):
    def __init__(
        self, bench: "Workbench", name: str, after: tuple[Scene, ...], repeats_on: int | None
    ) -> None:
        super().__init__(name)
        self._bench, self._before, self._after = bench, bench.scenes, after
        self._repeats_on = repeats_on

    def id(self) -> int:
        return -1 if self._repeats_on is None else self._repeats_on

    def mergeWith(self, other: QUndoCommand) -> bool:
        self._after = self._bench.scenes
        return True

    def undo(self) -> None:
        self._bench._show_scenes(self._before)

    def redo(self) -> None:
        self._bench._show_scenes(self._after)


class Workbench(QObject):
    """Panels and canvases never talk to each other: each shows `study` and asks for another."""

    study_changed = Signal()
    study_replaced = Signal()  # by one with unrelated points; `study_changed` follows
    scenes_changed = Signal()
    selection_changed = Signal()
    pointer_moved = Signal(object)  # (x1, x2) under the mouse in the original space, or None
    noticed = Signal(str)  # a passing message for the user, in plain text
    achieved = Signal(str)  # the learner did something that a lesson may be waiting for

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # Apart, so that no edit or import can lose the scenes, and no figure carries them.
        self.study, self.scenes = _on_bench(study), study.scenes
        self.replaced_work: tuple[ReplacedWork, ...] = ()  # which now only Undo brings back
        self.selection: Indices = np.empty(0, dtype=np.intp)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_STEPS)
        self.live = Live(self)
        self._gesture: tuple[str, Study] | None = None
        self.live.follow(self.study, is_draft=False)

    def edit(self, name: str, study: Study, *, repeats: bool = False) -> None:
        """Changes points or settings as one undo step, or as part of the gesture under way."""
        study = with_view_of(self.study, study)
        if study == self.study:
            return
        if self._gesture:
            self._show(study)
        else:
            self.history.push(_Edit(self, name, self.study, study, repeats))

    def load(self, name: str, study: Study, *, is_derived: bool = False) -> None:
        """Like `edit`, but the view comes too: fitted to the points, if it has no limits.

        `is_derived` says that the study was made from the open one, so that no work is replaced.
        """
        self.end_gesture()
        study = _on_bench(study)
        if study != self.study:
            replaced = () if is_derived else replaced_work(self.study, study, self.scenes)
            self.history.push(_Load(self, name, study, replaced))

    def edit_scenes(
        self, name: str, scenes: tuple[Scene, ...], *, repeats_on: int | None = None
    ) -> None:
        """Edits in a row that repeat on one scene, as typing does, make one undo step.

        Raises InputError, and changes nothing, if a study file has no room for the scenes.
        """
        from kernelstudio.formats.study.study_file import check_room

        self.end_gesture()
        if {id(scene.study) for scene in scenes} - {id(scene.study) for scene in self.scenes}:
            check_room(scenes)
        if scenes != self.scenes:
            self.history.push(_ScenesEdit(self, name, scenes, repeats_on))

    def apply(self, suggestion: Suggestion) -> None:
        if suggestion.study.view.limits is None:
            self.load(
                suggestion.label,
                replace(suggestion.study, view=replace(self.study.view, limits=None)),
                is_derived=True,
            )
        else:
            self.edit(suggestion.label, suggestion.study)

    def reset(self, study: Study) -> None:
        """Starts afresh, with no history."""
        self._gesture, self.replaced_work = None, ()
        self.history.clear()
        self._replace(_on_bench(study))
        self._show_scenes(study.scenes)

    def set_view(self, view: ViewOptions) -> None:
        """Another plane under the same limits is fitted to its points."""
        now = self.study.view
        if view != now:
            study = replace(self.study, view=view)
            is_turned = view.slice.columns != now.slice.columns and view.limits == now.limits
            self._show(study.fitted() if is_turned else study)

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin_gesture(self, name: str) -> None:
        """Until `end_gesture`, solved studies are drafts and all edits make one undo step."""
        self.end_gesture()
        self._gesture = (name, self.study)

    def end_gesture(self) -> None:
        if self._gesture is None:
            return
        (name, before), self._gesture = self._gesture, None
        if replace(before, view=self.study.view) != self.study:
            self.history.push(_Edit(self, name, before, self.study))
        else:
            self._show(self.study)

    def cancel_gesture(self) -> None:
        if self._gesture:
            (_, before), self._gesture = self._gesture, None
            self._show(before)

    def select(self, indices: ArrayLike) -> None:
        selection = np.unique(np.asarray(indices, dtype=np.intp))
        selection = selection[selection < len(self.study.dataset)]
        if not np.array_equal(selection, self.selection):
            self.selection = selection
            self.selection_changed.emit()

    def _restore(self, study: Study, moves_view: bool) -> None:
        self._gesture = None
        if moves_view and study.dataset != self.study.dataset:
            self._replace(study)
        else:
            self._show(study if moves_view else with_view_of(self.study, study))

    def _show_scenes(self, scenes: tuple[Scene, ...]) -> None:
        self.scenes = scenes
        self.scenes_changed.emit()

    def _replace(self, study: Study) -> None:
        self.select([])
        self.study = study
        self.live.start_over(study)
        self.study_replaced.emit()
        self.study_changed.emit()

    def _show(self, study: Study) -> None:
        before, after = self.study.dataset.points, study.dataset.points
        self.study = study
        # Indices survive a move or an addition, but name other points once any are taken out.
        if len(after) != len(before) and not np.array_equal(after[: len(before)], before, True):
            self.select([])
        self.live.follow(study, is_draft=self.in_gesture)
        self.study_changed.emit()


def _on_bench(study: Study) -> Study:
    """With limits, and without scenes."""
    study = replace(study, scenes=()) if study.scenes else study
    return study if study.view.limits else study.fitted()
