"""A tool with tabs, of which only the one in sight does any work."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QTabWidget, QVBoxLayout, QWidget

from kernelstudio.figures.original.sketch import WIDE
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.scheduler import Job
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.tools.needs import Need, NeedNotice
from kernelstudio.gui.tools.picture_column import PICTURE_SHARE, column_share
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES
from kernelstudio.solved_study import SolvedStudy


class Page(QWidget):
    """Its slow work goes through `ask`, and comes back to `receive` or `refuse`."""

    achieved = Signal(str)
    needs: ClassVar[Need] = Need.NOTHING
    is_busy = False  # whether the last question is still open

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench, self.focus = bench, Focus(bench)
        self.notice = NeedNotice(self, bench, self.needs) if self.needs else None
        self.solved: SolvedStudy | None = None  # of the machine in focus, as a study of its own
        self.rows = NO_INDICES  # where its points stand in the study
        self._question: Hashable = None
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedHeight(4)
        policy = self._bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._bar.setSizePolicy(policy)
        self.column, self._halves = QVBoxLayout(), QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._halves.addLayout(self.column)
        self._column_share = 0
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(self._bar)
        whole.addLayout(self._halves)
        self._bar.hide()
        self._background = Background()
        self._background.finished.connect(self._finish)
        self._background.refused.connect(self._fail)
        self._background.progressed.connect(self._show_progress)

    def set_picture(self, picture: QWidget, *, takes_half: bool = False) -> None:
        """It stands above the finished `column`, or beside it on a wide page."""
        self._halves.insertWidget(0, picture, PICTURE_SHARE)
        self._column_share = PICTURE_SHARE * takes_half
        self.column.addStretch()

    def minimumSizeHint(self) -> QSize:
        """As when narrow, or a wide page could never become so."""
        return QSize(self.column.minimumSize().width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide, direction = self.width() > WIDE * self.height(), QBoxLayout.Direction
        self._halves.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        share = column_share() if is_wide else self._column_share
        self._halves.setStretchFactor(self.column, share)

    def catch_up(self) -> None:
        """Brings the page in line with `solved`."""
        raise NotImplementedError

    def receive(self, answer: Any) -> None:
        raise NotImplementedError

    def refuse(self, reason: str) -> None:
        """Takes down what is shown, and says why."""
        raise NotImplementedError

    def painter(self) -> Painter:
        raise NotImplementedError

    def ask(self, question: Hashable, job: Job[Any]) -> None:
        """Runs `job`, unless the last question was the same."""
        if question != self._question:
            self._question, self.is_busy = question, True
            self._background.submit(lambda progress: (question, job(progress)))

    def drop(self) -> None:
        """Gives up the last question, so that no late answer arrives."""
        self._background.cancel()
        self._question, self.is_busy = None, False
        self._bar.hide()

    def forget_study(self) -> None:
        self.solved = None
        self.drop()
        self.refuse(tr("Solving…"))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.is_busy:
            self.drop()

    def _finish(self, result: tuple[Hashable, object]) -> None:
        question, answer = result
        self.is_busy = question != self._question
        self._bar.hide()
        self.receive(answer)

    def _fail(self, reason: str) -> None:
        self.is_busy = False
        self._bar.hide()
        self.refuse(reason)

    def _show_progress(self, share: float | None) -> None:
        self._bar.setMaximum(0 if share is None else 100)
        self._bar.setValue(round(100 * (share or 0)))
        self._bar.setVisible(self.is_busy)


class TabbedTool(Tool):
    def __init__(self, bench: Workbench, pages: Mapping[str, Page]) -> None:
        super().__init__(bench)
        self._pages = list(pages.values())
        self.tabs = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.tabBar().setAccessibleName(tr("Pages"))
        for title, page in pages.items():
            self.tabs.addTab(page, title)
            page.achieved.connect(self.achieve)
        self.tabs.currentChanged.connect(self._show_latest)
        QVBoxLayout(self).addWidget(self.tabs)

    @property
    def page(self) -> Page:
        return self._pages[self.tabs.currentIndex()]

    def show_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)

    def show_solved(self, solved: SolvedStudy) -> None:
        if self.page.needs.unmet(solved.study):
            self.page.forget_study()
            return
        self.page.solved, self.page.rows = solved.focused, solved.rows
        if solved.trained is None:  # there is no machine to stand for a study of another shape
            self.page.solved = replace(solved, study=self.focus.study)
        self.page.catch_up()

    def forget_study(self) -> None:
        for page in self._pages:
            page.forget_study()

    def painter(self) -> Painter:
        return self.page.painter()
