"""The open study, its undo history and the selection. Every edit comes through here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand

from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.suggestion import Suggestion
from kernelstudio.gui.state.history import History, Step
from kernelstudio.gui.state.live import Live
from kernelstudio.gui.state.own_work import ReplacedWork, replaced_work
from kernelstudio.gui.state.view_upkeep import with_view_of
from kernelstudio.gui.state.waiting import afterwards, is_waiting, rest_afterwards, wait_for
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.kinds import alphabetical
from kernelstudio.learning.progress import Cancelled
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Scene, Study, ViewOptions

Change = Callable[[Study], Study]

# Seconds within which repeats of a small edit, such as a held arrow key, make one undo step.
REPEAT_INTERVAL = 0.6
# With no more values than this, any edit takes a few milliseconds, and needs no other thread.
IMMEDIATE_UP_TO = 50_000
_REPEATING = 2**30  # Qt merges commands with the same id. A scene's edits use the scene's number


class _Edit(Step):
    def __init__(
        self, bench: "Workbench", name: str, before: Study, after: Study, repeats: bool = False
    ) -> None:
        super().__init__(name, [before])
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

    def go(self, is_forward: bool) -> None:
        study = self._after if is_forward else self._before
        self._bench._restore(self.text(), study, moves_view=False)


class _Load(Step):
    """Brings in a study with its own view, and records any work that the study replaces."""

    def __init__(
        self,
        bench: "Workbench",
        name: str,
        study: Study,
        replaced: tuple[ReplacedWork, ...],
        also: Callable[[bool], None] | None,
    ) -> None:
        super().__init__(name, [bench.study])
        self._bench, self._also = bench, also
        self._before = bench.study, bench.replaced_work
        self._after = study, bench.replaced_work + replaced

    def go(self, is_forward: bool) -> None:
        study, self._bench.replaced_work = self._after if is_forward else self._before
        self._bench._restore(self.text(), study, moves_view=True)
        if self._also:
            self._also(is_forward)


class _ScenesEdit(Step):
    def __init__(
        self, bench: "Workbench", name: str, after: tuple[Scene, ...], repeats_on: int | None
    ) -> None:
        kept = {id(scene.study) for scene in after}
        super().__init__(name, (old.study for old in bench.scenes if id(old.study) not in kept))
        self._bench, self._before, self._after = bench, bench.scenes, after
        self._repeats_on = repeats_on

    def id(self) -> int:
        return -1 if self._repeats_on is None else self._repeats_on

    def mergeWith(self, other: QUndoCommand) -> bool:
        self._after = self._bench.scenes
        return True

    def go(self, is_forward: bool) -> None:
        self._bench._show_scenes(self._after if is_forward else self._before)


class Workbench(QObject):
    """Holds the open study, and makes every change to it.

    Panels and canvases never call each other. Each shows `study`, and asks here for a change.
    """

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
        self.study, self.scenes = _loaded(tr("Open"), study), study.scenes
        self.replaced_work: tuple[ReplacedWork, ...] = ()  # which now only Undo brings back
        self.selection: Indices = np.empty(0, dtype=np.intp)
        self.history = History(self)
        self.live = Live(self)
        self._gesture: tuple[str, Study] | None = None
        self.live.follow(self.study, is_draft=False)

    def edit(self, name: str, change: Study | Change, *, repeats: bool = False) -> bool:
        """Changes points or settings as one undo step, or as part of the gesture under way.

        `change` is the new study, or a function that makes it from the open one. Give a function
        if it copies or scans the points: for a large table it runs on another thread. Returns
        whether the edit is done, as the user may cancel that.
        """
        if is_waiting():  # a timer has fired in the middle of another edit
            afterwards(partial(self.edit, name, change, repeats=repeats))
            return False
        before = self.study

        def make() -> Study:
            return with_view_of(before, change if isinstance(change, Study) else change(before))

        try:
            study = _made(name, make, change if isinstance(change, Study) else before)
        except Cancelled:
            return False
        if study != before and self._gesture:
            self._show(study)
        elif study != before:
            self.history.record(_Edit(self, name, before, study, repeats))
        return True

    def load(
        self,
        name: str,
        study: Study,
        *,
        is_derived: bool = False,
        also: Callable[[bool], None] | None = None,
    ) -> None:
        """Brings in a study with its own view, as one undo step.

        A view with no limits is fitted to the points. `is_derived` says that the study was made
        from the open one, so that no work is replaced. `also` is called with True whenever the step
        is done, and with False when it is undone.
        """
        self.end_gesture()
        study = _loaded(name, study)
        if study != self.study or also:
            replaced = () if is_derived else replaced_work(self.study, study, self.scenes)
            self.history.record(_Load(self, name, study, replaced, also))

    def edit_scenes(
        self, name: str, scenes: tuple[Scene, ...], *, repeats_on: int | None = None
    ) -> None:
        """Changes the scenes as one undo step.

        Edits in a row that repeat on one scene, as typing does, share a step. Raises InputError,
        and changes nothing, if a study file has no room for the scenes.
        """
        from kernelstudio.formats.study.study_file import check_room

        self.end_gesture()
        if {id(scene.study) for scene in scenes} - {id(scene.study) for scene in self.scenes}:
            check_room(scenes)
        if scenes != self.scenes:
            self.history.record(_ScenesEdit(self, name, scenes, repeats_on))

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
        """Opens a study, and clears the undo history."""
        loaded = _loaded(tr("Open"), study)
        self._gesture, self.replaced_work = None, ()
        self.history.clear()
        self._replace(loaded)
        self._show_scenes(study.scenes)

    def set_view(self, view: ViewOptions) -> None:
        """Changes the view options, with no undo step.

        If the plane changes and the limits do not, the limits are fitted to the points.
        """
        now = self.study.view
        if view != now:
            study = replace(self.study, view=view)
            is_turned = view.slice.columns != now.slice.columns and view.limits == now.limits
            make = study.fitted if is_turned else lambda: study
            with suppress(Cancelled):
                self._show(_made(tr("Change the plane"), make, study))

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin_gesture(self, name: str) -> None:
        """Begins a gesture. Until `end_gesture`, answers are drafts and all edits are one step."""
        self.end_gesture()
        self._gesture = (name, self.study)

    def end_gesture(self) -> None:
        if self._gesture is None:
            return
        (name, before), self._gesture = self._gesture, None
        if replace(before, view=self.study.view) != self.study:
            self.history.record(_Edit(self, name, before, self.study))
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

    def _restore(self, name: str, study: Study, moves_view: bool) -> None:
        self._gesture, shown = None, self.study
        make = (lambda: study) if moves_view else partial(with_view_of, shown, study)
        restored = _made(name, make, study, may_cancel=False)
        if moves_view and restored.dataset != shown.dataset:
            self._replace(restored)
        else:
            self._show(restored)

    def _show_scenes(self, scenes: tuple[Scene, ...]) -> None:
        self.scenes = scenes
        self.scenes_changed.emit()

    def _replace(self, study: Study) -> None:
        rest_afterwards()
        self.select([])
        self.study = study
        self.live.start_over(study)
        self.study_replaced.emit()
        self.study_changed.emit()

    def _show(self, study: Study) -> None:
        before, after = self.study.dataset, study.dataset
        old, new = self.study.settings, study.settings
        if (old.model, old.space) != (new.model, new.space):  # every panel and legend changes
            rest_afterwards()
        self.study = study
        # Indices survive a move or an addition, but name other points once any are taken out.
        if len(self.selection) and len(after) != len(before) and not after.begins_with(before):
            self.select([])
        self.live.follow(study, is_draft=self.in_gesture)
        self.study_changed.emit()


def ready(study: Study) -> Study:
    """Returns the study, after working out everything that panels and canvases will ask of it."""
    dataset, preparation = study.dataset, study.slice.preparation
    _ = study.places, study.has_equal_scales, preparation.input_names, dataset.possible_targets
    if not dataset.is_numeric:
        _ = preparation.fills, [alphabetical(kind.words) for kind in dataset.types]
    if not study.slice.shows_all_features:
        _ = study.slice.own_distances
    diagnose(SolvedStudy(study))
    return study


def _made(name: str, make: Callable[[], Study], like: Study, *, may_cancel: bool = True) -> Study:
    """Returns what `make` returns, using another thread if the study `like` is large.

    Raises Cancelled if the user cancels.
    """
    if like.dataset.points.size <= IMMEDIATE_UP_TO:
        return make()
    return wait_for(name, lambda progress: ready(make()), may_cancel=may_cancel)


def _loaded(name: str, study: Study) -> Study:
    """Returns the study with limits, and without its scenes."""
    bare = replace(study, scenes=()) if study.scenes else study
    return _made(name, (lambda: bare) if bare.view.limits else bare.fitted, bare, may_cancel=False)
