"""The base class of every tool's page. It handles background work, progress and error messages."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.original.sketch import WIDE, PlotArea
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.live import GRACE
from kernelstudio.gui.state.scheduler import Job
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.tools.notice import Notice
from kernelstudio.gui.tools.painted_canvas import PaintedCanvas
from kernelstudio.gui.tools.sketchpad import Sketchpad
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.labels import plain_label, stack
from kernelstudio.gui.widgets.veil import Veil
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.declaration import REASONS, Tab, Tool
from kernelstudio.tools.printing import printed_reason

# During a drag, a page catches up at this pace, in ms. One that draws on a view must keep up with
# the points. Any other leaves the time to the view.
DRAWING_INTERVAL, CATCH_UP_INTERVAL = 16, 120
# Slow work starts after the study has been still for this many ms, so it cannot slow a drag.
REST = 200


class Context(NamedTuple):
    """What the pages of one open tool share."""

    tool: Tool
    state: dict[str, Any]  # with the names that the tool declares
    bench: Workbench
    original: OriginalCanvas
    lifted: LiftedCanvas
    load_test_file: Callable[[], None]
    write_report: Callable[[], None]
    export_animation: Callable[[], None]
    is_guided: bool  # a lesson says what to do, so the tool's own introduction is left out


class Page(QWidget):
    """One tab of a tool, which works only while it is visible and the study meets its needs.

    A subclass fills `column` with its widgets, and writes `catch_up`, `receive` and `painter`.
    To refuse a study, `catch_up` or a job raises InputError, and the message replaces `column`.
    Widgets in `controls` stay even then. Widgets in `top` keep the page's whole width when the
    picture moves beside `column`.
    """

    stale_changed = Signal(bool)

    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__()
        self.context, self.tab, self.state = context, tab, context.state
        self.bench = bench = context.bench
        self.focus = Focus(bench)
        self.solved = SolvedStudy(bench.study)
        self.answer: Any = None  # that of the last job, until the page refuses or forgets it
        self.is_busy = self.is_stale = False
        self.sketchpad = Sketchpad(context.original, self.focus, self)
        self._question: Hashable = None
        self._slow_job: Job[Any] | None = None  # kept until it ends, as it may have to start again
        self._is_extra = False
        self._refusal = tr("Solving…")
        self._picture: tuple[QWidget, int] | None = None  # and its place in `column`
        self._picture_stretch = 1  # in `column`, kept while the picture is beside it
        self._lay_out_frame()

        self._catching_up = Deferred(self, self.refresh)
        self._resting = Deferred(self, self._start_slow_job)
        self._grace = Deferred(self, self._mark_stale)
        self._background = Background()
        self._background.finished.connect(self._finish)
        self._background.refused.connect(self._fail)
        self._background.progressed.connect(self.show_progress)
        bench.live.solved_changed.connect(self._schedule)
        bench.live.stale_changed.connect(self._schedule)
        bench.study_replaced.connect(self._start_over)
        bench.study_changed.connect(self._follow_study)
        bench.selection_changed.connect(self._follow_selection)

    def catch_up(self) -> None:
        """Updates the page to match `solved`. Slow work must go through `ask`."""
        raise NotImplementedError

    def receive(self, answer: Any) -> None:
        """Shows the result of a background job."""
        raise NotImplementedError

    def painter(self) -> Painter:
        """Returns a painter for the page's current figure. It is not called during a refusal."""
        raise NotImplementedError

    def show_selection(self) -> None:
        """Updates the page after the selection of points has changed."""
        self.refresh()

    def forget_study(self) -> None:
        """Discards anything else that the page keeps about a study that has been replaced."""

    @property
    def focused(self) -> SolvedStudy:
        """The chosen binary classifier as a study of its own, in the model's units."""
        solved = self.solved
        return solved.focused if solved.trained else replace(solved, study=self.focus.study)

    @property
    def area(self) -> PlotArea:
        """The part of the plane that the original view shows, in the units of `focused`."""
        trained = self.solved.trained
        return self.sketchpad.area(trained.preparation.scaler if trained else None)

    @property
    def is_wide(self) -> bool:
        """Whether the page's parts fit better side by side than one above the other."""
        return self.width() > WIDE * self.height()

    @property
    def is_settled(self) -> bool:
        """Whether the page has caught up with the last solve, and has no work left."""
        is_drawing = any(canvas.is_drawing for canvas in self.findChildren(PaintedCanvas))
        return not (self.is_busy or self._catching_up.is_pending or is_drawing)

    @property
    def refusal(self) -> str:
        """Why the page shows nothing. It is empty while the page shows its results."""
        unmet = self.tab.needs.unmet(self.bench.study)
        return tr(REASONS[unmet]) if unmet else self._refusal

    def refresh(self) -> None:
        """Calls `catch_up` with the newest answer, if the page can work now."""
        live, needs = self.bench.live, self.tab.needs
        if not self.isVisible():
            return
        # If a study's first answer is overdue, a page that needs only the points can go ahead.
        solved = live.solved or SolvedStudy(self.bench.study, refusal=tr("Solving…"))
        try:
            is_too_soon = live.solved is None and not live.is_stale
            if is_too_soon or needs.unmet(solved.study) or needs.unmet(self.bench.study):
                raise InputError(tr("Solving…"))
            self.solved = solved
            self.catch_up()
            if self._question is None or self._is_extra:
                self._refusal = ""
        except InputError as refusal:
            self.drop()
            self._refuse(str(refusal))
        self._present()

    def ask(
        self, question: Hashable, job: Job[Any], *, is_slow: bool = False, is_extra: bool = False
    ) -> None:
        """Runs `job` in the background, unless the last question was the same.

        A job that `is_slow` waits until the study is still. A job that `is_extra` only adds to
        what the page shows, so nothing is out of date meanwhile.
        """
        if question == self._question:
            return
        if is_slow or self._slow_job:
            self._background.cancel()
        self._question, self._is_extra, self.is_busy = question, is_extra, True
        if self.answer is None and not is_extra:
            self._refusal = tr("Solving…")

        def work(progress: Progress) -> tuple[Hashable, object]:
            return question, job(progress)

        self._slow_job = work if is_slow else None
        if not is_slow:
            self._background.submit(work)
        elif not self._resting.is_pending:
            self._start_slow_job()

    def drop(self) -> None:
        """Cancels the last job, so that its result cannot arrive late."""
        self._background.cancel()
        self._question, self._slow_job, self.is_busy = None, None, False

    def achieve(self, name: str) -> None:
        """Tells a lesson what the learner has done."""
        assert name in self.context.tool.achievements
        self.bench.achieved.emit(name)

    def exported(self) -> Painter:
        """Returns the page's figure or, during a refusal, a figure with the refusal's message."""
        if unmet := self.tab.needs.unmet(self.bench.study):
            return partial(paint_words, words=printed_reason(unmet))
        if self.refusal:
            return partial(paint_words, words=self.refusal)
        return self.focus.coloured(self.painter())

    def add_picture(self, picture: QWidget) -> None:
        """Adds the page's own chart to `column`. On a wide page it moves beside the rest."""
        self._picture = picture, self.column.count()
        self.column.addWidget(picture, 1)

    def show_progress(self, share: float | None) -> None:
        if share is not None or self.progress.isHidden():
            self.progress.setMaximum(0 if share is None else 1000)
            self.progress.setValue(round(1000 * (share or 0)))
        self.progress.setVisible(self.is_busy)

    def use_view(self, is_used: bool) -> None:
        """Takes over the view that the page draws on, or gives it back."""
        self.sketchpad.take_view(is_used)

    def heightForWidth(self, width: int) -> int:
        """Returns the least height, so that the charts shrink before the page has to scroll."""
        return self._whole.minimumHeightForWidth(width)

    def showEvent(self, event: QShowEvent) -> None:
        self._present()
        self._schedule()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.is_busy and not self.isVisible():  # a minimised window still counts as visible
            self.drop()
        self._present()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._picture is None:
            return
        picture, place = self._picture
        is_wide, was_wide = self.is_wide, self._halves.count() > 1
        if is_wide and not was_wide:
            self._picture_stretch = self.column.stretch(place)
            self.column.removeWidget(picture)
            self.column.addStretch()
            self._halves.insertWidget(0, picture, 3)
        elif was_wide and not is_wide:
            self.column.takeAt(self.column.count() - 1)
            self._halves.removeWidget(picture)
            self.column.insertWidget(place, picture, self._picture_stretch)

    def _lay_out_frame(self) -> None:
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setFixedHeight(4)
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.notice, self.body, self._controls = Notice(self.bench), QWidget(), QWidget()
        self.controls, self.column = stack(self._controls), QVBoxLayout()
        self.top, self._halves, parts = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self.body)
        parts.setContentsMargins(0, 0, 0, 0)
        parts.addLayout(self.top)
        parts.addLayout(self._halves, 1)
        self._halves.addLayout(self.column, 2)
        self._veil = Veil(self.body)
        self.introduction = plain_label(tr(self.tab.introduction))
        self.introduction.setContentsMargins(0, 3, 0, 0)
        self._whole = whole = stack(self, self.introduction, self.progress, self._controls)
        whole.addWidget(self.notice, 1)
        whole.addWidget(self.body, 1)
        appearance.changed.connect(self._show_introduction)
        self._show_introduction()

    def _show_introduction(self) -> None:
        """Hides the introduction in a presentation, whose large type leaves no room for it."""
        self.introduction.setVisible(not (appearance.is_large or self.context.is_guided))

    def _schedule(self) -> None:
        if self.isVisible():
            interval = DRAWING_INTERVAL if self.tab.draws_on else CATCH_UP_INTERVAL
            self._catching_up.throttle(interval if self.bench.in_gesture else 0)

    def _start_over(self) -> None:
        self.drop()
        self._refuse(tr("Solving…"))
        self.forget_study()
        self._schedule()  # because the same problem again brings no new answer

    def _follow_study(self) -> None:
        if self.isVisible():
            self._resting.debounce(REST)
            if self._slow_job:
                self._background.cancel()
            self._present()

    def _follow_selection(self) -> None:
        if self.isVisible() and not self.refusal:
            self.show_selection()

    def _start_slow_job(self) -> None:
        # The end of a gesture is a change of the study too, and starts the wait again.
        if self._slow_job and not self.bench.in_gesture:
            self._background.submit(self._slow_job)

    def _finish(self, result: tuple[Hashable, object]) -> None:
        question, self.answer = result
        self.is_busy, self._refusal = question != self._question, ""
        if not self.is_busy:
            self._slow_job = None
        self._grace.cancel()
        self.receive(self.answer)
        self._present()

    def _fail(self, reason: str) -> None:
        self.is_busy, self._slow_job, self._is_extra = False, None, False
        self._refuse(reason)
        self._present()

    def _refuse(self, reason: str) -> None:
        self.answer, self._refusal = None, reason
        self.sketchpad.clear()

    def _present(self) -> None:
        """Shows the results or the refusal, and fades results that are long out of date."""
        unmet, refusal = self.tab.needs.unmet(self.bench.study), self.refusal
        if self.tab.draws_on:
            self.use_view(self.isVisible() and not unmet)
        self.notice.say(refusal, unmet)
        self.body.setVisible(not refusal)
        self._controls.setVisible(not unmet and self.controls.count() > 0)
        if not self.is_busy:
            self.progress.hide()
        if self.is_busy and not self._is_extra and not self._slow_job:
            self._grace.throttle(round(1000 * GRACE))
        else:
            self._grace.cancel()
            is_waiting = self.bench.live.is_stale and self.bench.live.solved is not None
            self._mark_stale(is_waiting or (self.is_busy and not self._is_extra))

    def _mark_stale(self, is_stale: bool = True) -> None:
        if is_stale != self.is_stale:
            self.is_stale = is_stale
            self._veil.setVisible(is_stale)
            self.stale_changed.emit(is_stale)
        self.sketchpad.veil(is_stale)
