"""What every teaching tool has in common."""

from functools import partial
from typing import ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.tools.needs import Need, NeedNotice
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy

# A tool catches up with a drag at this pace, in ms, so that the main views keep their speed.
CATCH_UP_INTERVAL = 120


class Tool(QWidget):
    """Opens beside the main views, about 400 by 600 pixels. It is built when first opened."""

    # What the learner has done here, as names that a lesson can wait for.
    achievements: ClassVar[tuple[str, ...]] = ()
    needs: ClassVar[Need] = Need.NOTHING
    keeps_sliders: ClassVar[bool] = False  # in a presentation, even while it fills the screen

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench, self.focus = bench, Focus(bench)
        self.notice = NeedNotice(self, bench, self.needs) if self.needs else None
        self._catch_up = Deferred(self, self._show_latest)
        bench.live.solved_changed.connect(self._schedule)
        bench.live.stale_changed.connect(self._show_unsolved)
        bench.study_replaced.connect(self.forget_study)
        bench.study_replaced.connect(
            self._schedule
        )  # the same problem again brings no new solved study

    @property
    def is_catching_up(self) -> bool:
        return self._catch_up.is_pending

    def show_solved(self, solved: SolvedStudy) -> None:
        """Called with each new answer, but only while the tool is in sight and its needs are met.

        While a study's first answer is overdue, `solved` has no solution and its refusal says so.
        """

    def forget_study(self) -> None:
        """Drops whatever belongs to the study that has just been replaced."""

    def show_tab(self, index: int) -> None:
        raise NotImplementedError

    def painter(self) -> Painter:
        """Draws the tool's figure as it stands now, for export."""
        raise NotImplementedError

    def exported(self) -> Painter:
        """`painter`, unless the study does not suit the tool."""
        if self.notice and self.needs.unmet(self.bench.study):
            return partial(paint_words, words=self.notice.text.text())
        return self.focus.coloured(self.painter())

    def achieve(self, name: str) -> None:
        assert name in self.achievements
        self.bench.achieved.emit(name)

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    def _schedule(self) -> None:
        if self.isVisible():
            self._catch_up.throttle(CATCH_UP_INTERVAL if self.bench.in_gesture else 0)

    def _show_unsolved(self) -> None:
        if self.bench.live.solved is None:
            self._schedule()

    def _show_latest(self) -> None:
        live = self.bench.live
        solved = live.solved or SolvedStudy(self.bench.study, refusal=tr("Solving…"))
        if (
            self.isVisible()
            and (live.solved or live.is_stale)
            and not self.needs.unmet(solved.study)
        ):
            self.show_solved(solved)
