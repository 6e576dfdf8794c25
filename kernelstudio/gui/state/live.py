"""Keeps the answer, and each visible view's picture of it, up to date with the study."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from kernelstudio.errors import InputError
from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.figures.view import Recipe, View
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.followers import Followers, Leader
from kernelstudio.gui.state.redraw_queue import RedrawQueue
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Cancelled, Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, FigureOptions, Study

# Seconds for which an answer may trail the study before it is marked as out of date. Below this
# the mark would only flicker.
GRACE = 0.15
# Seconds for which a drag lets the solver's thread run alone. Two threads that both run Python
# slow each other down, so a small problem is solved and drawn sooner if they take turns.
_HEAD_START = 0.010


@dataclass(frozen=True)
class _Frame:
    solved: SolvedStudy
    pictures: Mapping[View[Any], object]
    serial: int
    asked_at: float
    error: Exception | None = None
    is_for_leader: bool = False  # the followers skip this answer, and have no pictures of it


def _problem(study: Study) -> Hashable:
    return study.dataset, study.settings, study.multipliers, study.view.pair


class Live(QObject):
    """Solves the study and works out the views' pictures, on a thread of its own.

    The views get their pictures in one delivery, so they show the same solution. Only the view in
    which a point is dragged may be ahead of the others.
    """

    solved_changed = Signal()  # `solved` is None until a study's first answer
    stale_changed = Signal(bool)
    progressed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.solved: SolvedStudy | None = None
        self.pictures: Mapping[View[Any], object] = {}
        self.is_stale = False
        self.redraw_queue = RedrawQueue(self)
        self.followers = Followers(self)
        self.followers.left_behind.connect(self._add_followers)
        self.leader: Leader | None = None
        self._views: list[View[Any]] = []
        self._study: Study | None = None
        self._is_draft = False
        self._asked = self._answered = 0
        self._waiting: list[Callable[[SolvedStudy], None]] = []
        self._solved: SolvedStudy | None = None  # only the worker touches it
        self._cancelled: Hashable = None  # the problem that the user would not wait for
        self._background = Background()
        self._background.finished.connect(self._deliver)
        self._background.progressed.connect(self.progressed)
        self._interim = Background()  # for views that appear in the middle of a long solve
        self._interim.finished.connect(self._add_pictures)
        self._grace = QTimer(self, singleShot=True, interval=round(1000 * GRACE))
        self._grace.setTimerType(Qt.TimerType.PreciseTimer)  # the other kinds may fire early
        self._grace.timeout.connect(self._overdue)
        self._detail = Deferred(self, self._add_detail)

    @property
    def is_current(self) -> bool:
        """Whether `solved` answers the newest request."""
        return self.solved is not None and self._answered == self._asked

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled is not None

    def cancel(self) -> None:
        """Cancels the solve. The points are shown without an answer, until an edit or `resume`."""
        if self._study is not None and not self.is_current:
            self._cancelled = _problem(self._study)
            self._background.cancel()
            self.refresh()

    def resume(self) -> None:
        self._cancelled = None
        self.refresh()

    def when_current(self, action: Callable[[SolvedStudy], None]) -> None:
        """Calls `action` with the answer to the newest study, now or as soon as it is solved."""
        if not isValid(getattr(action, "__self__", self)):  # its tool closed while it waited
            return
        if self.solved and self._study and self.is_current:
            action(replace(self.solved, study=self._study, is_draft=False))
        else:
            self._waiting.append(action)

    def watch(self, view: View[Any]) -> None:
        if view not in self._views:
            self._views.append(view)
        self.refresh()
        if self.is_stale:
            self._fill_empty_views()

    def unwatch(self, view: View[Any]) -> None:
        if view in self._views:
            self._views.remove(view)
            self.pictures = {each: it for each, it in self.pictures.items() if each is not view}

    def start_over(self, study: Study) -> None:
        """Follows an unrelated study, to which no earlier answer or waiting action applies."""
        if self._study is not None and _problem(self._study) == _problem(study):
            self.follow(study, is_draft=False)
            return
        self._background.cancel()
        self._interim.cancel()
        self._study, self.solved, self.pictures, self._waiting = None, None, {}, []
        self.follow(study, is_draft=False)
        self.solved_changed.emit()

    def follow(self, study: Study, is_draft: bool) -> None:
        def inputs(of: Study) -> Hashable:
            # Only the camera and the figure's options leave the pictures as they are.
            return (
                _problem(of),
                replace(of.view, camera=Camera(), figure=FigureOptions()),
                of.lifted_as,
                of.annotations,
                of.new_rows,
            )

        before, self._study = self._study, study
        if self.is_cancelled and self._cancelled != _problem(study):
            self._cancelled = None
        owes_detail = self._is_draft and not is_draft
        if before is None or inputs(before) != inputs(study) or owes_detail:
            self._is_draft = is_draft
            self.refresh()

    def refresh(self) -> None:
        """Asks for new pictures. The study is solved again only if it has changed."""
        if self._study is None:
            return
        was_current = self.is_current
        is_hurried = self.followers.are_waiting or not was_current
        self._asked += 1
        self._detail.cancel()
        self._submit(self._study, is_hurried=is_hurried)
        if self.leader and was_current:
            self._background.wait_briefly(_HEAD_START)
        if not self._grace.isActive():
            self._grace.start()

    def stop(self) -> None:
        self._study = None
        self._grace.stop()
        self._background.stop()
        self._interim.stop()

    def _add_detail(self) -> None:
        """Asks for detailed pictures. The draft still answers the study, so it stays current."""
        if self._study is not None:
            self._submit(self._study, is_paused=True)

    def _add_followers(self) -> None:
        """Asks for the pictures that the last answer lacks, unless a newer answer is on its way."""
        if self._study is not None and self.is_current:
            self._submit(self._study, ready=self.pictures)

    def _submit(
        self,
        study: Study,
        *,
        is_paused: bool = False,
        is_hurried: bool = False,
        ready: Mapping[View[Any], object] | None = None,
    ) -> None:
        """Starts a job that solves `study`, and works out the pictures that are not `ready`."""
        serial, now, is_draft, kept = self._asked, monotonic(), self._is_draft, ready or {}
        recipes = {view: view.recipe() for view in self._views if view not in kept}
        leading = self.leader.view if self.leader and is_draft and is_hurried else None
        is_cancelled = self.is_cancelled

        def work(progress: Progress) -> _Frame:
            def frame(solved: SolvedStudy, error: Exception | None = None) -> _Frame:
                solved = replace(solved, study=study, is_draft=is_draft, is_paused=is_paused)
                _ = solved.new_decision  # here, so that the table never works it out
                if not is_draft and not error:
                    diagnose(solved)  # here, so that the status line finds its measures ready
                is_for_all = self.followers.take_answer(may_skip=leading in recipes and not error)
                wanted = {view: it for view, it in recipes.items() if is_for_all or view is leading}
                pictures = {**kept, **_pictures(wanted, solved, progress)}
                return _Frame(solved, pictures, serial, now, error, not is_for_all)

            if is_cancelled:
                return frame(SolvedStudy(study, refusal=tr("Solving was cancelled.")))
            try:
                return frame(self._solve(study, is_draft, progress))
            except InputError as refusal:
                return frame(SolvedStudy(study, refusal=str(refusal)))
            except Cancelled:
                raise
            except Exception as error:
                # The old boundary must not stay up as if it answered the new study.
                failed = SolvedStudy(study, refusal=tr("An unexpected error stopped the solver."))
                try:
                    return frame(failed, error)
                except Cancelled:
                    raise
                except Exception:  # a view is at fault, and cannot draw even the points
                    return _Frame(failed, {}, serial, now, error)

        # A zoom or a resize asks only for other pictures, and must not restart their solve.
        solved = self.solved
        is_solved = solved and solved.trained and _problem(solved.study) == _problem(study)
        self._background.submit(work, goal=None if is_solved else _problem(study))

    def _fill_empty_views(self) -> None:
        """Gives each view that has no picture a picture of the last answer."""
        solved = self.solved
        recipes = {view: view.recipe() for view in self._views if view not in self.pictures}
        if solved and recipes:
            self._interim.submit(lambda progress: _pictures(recipes, solved, progress))

    def _add_pictures(self, pictures: Mapping[View[Any], object]) -> None:
        self.pictures = {**self.pictures, **pictures}
        self.solved_changed.emit()

    def _solve(self, study: Study, is_draft: bool, progress: Progress) -> SolvedStudy:
        """Solves the study if its problem has changed.

        The binary classifier that is in focus stays in focus until the gesture ends.
        """
        last = self._solved
        has_several = last and last.trained and len(last.trained.machines) > 1
        held = last.machine.pair if is_draft and has_several and last and last.machine else None
        if last is None or _problem(last.study) != _problem(study) or (last.held_pair and not held):
            previous = replace(last, held_pair=held) if last and last.held_pair != held else last
            last = self._solved = SolvedStudy.of(study, previous, progress)
            if last.trained and last.trained.fits:
                _ = last.trained.predicted  # here, so that the table never works it out
        return last

    def _deliver(self, frame: _Frame) -> None:
        self._interim.cancel()
        self.solved, self.pictures, self._answered = frame.solved, frame.pictures, frame.serial
        if self.is_current:
            self._grace.stop()
            if frame.solved.is_rough and not frame.error:
                self._detail.debounce()
        else:
            self._grace.start()
        self._set_stale(not self.is_current and monotonic() - frame.asked_at > GRACE)
        leader = self.leader if frame.solved.is_draft else None
        self.followers.note_answer(is_led=bool(leader), is_skipped=frame.is_for_leader)
        if leader:
            leader.lead()
        if not frame.is_for_leader:
            self.solved_changed.emit()
        waiting, self._waiting = self._waiting, []
        for action in waiting:
            self.when_current(action)
        if frame.error:
            raise frame.error

    def _overdue(self) -> None:
        self._set_stale(True)
        self._fill_empty_views()

    def _set_stale(self, stale: bool) -> None:
        if stale != self.is_stale:
            self.is_stale = stale
            self.stale_changed.emit(stale)


def _pictures(
    recipes: Mapping[View[Any], Recipe[Any]], solved: SolvedStudy, progress: Progress
) -> dict[View[Any], object]:
    return {view: recipe(solved, progress) for view, recipe in recipes.items()}
