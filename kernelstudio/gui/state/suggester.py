"""Tries out suggestions for the study in the background, while nothing is being dragged."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from kernelstudio.explain.advice import suggest
from kernelstudio.explain.suggestion import Suggestion
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench


class Suggester(QObject):
    """Holds the suggestions for the open study.

    A suggestion holds a whole study, so all are dropped as soon as one would undo an edit.
    """

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.suggestions: tuple[Suggestion, ...] = ()
        self.is_settled = False  # whether `suggestions` answers the study
        self._bench = bench
        self._tried: object = None
        self._background = Background()
        self._background.finished.connect(self._receive)
        bench.study_changed.connect(self._drop_if_outdated)
        bench.live.solved_changed.connect(self._start)
        self._start()

    @classmethod
    def of(cls, bench: Workbench) -> "Suggester":
        """Returns the workbench's only suggester, which the status line and the tools share."""
        return bench.findChild(cls) or cls(bench)

    def _problem(self) -> object:
        return self._bench.study.dataset, self._bench.study.settings

    def _drop_if_outdated(self) -> None:
        if self._tried is not None and self._tried != self._problem():
            self._background.cancel()
            self._tried, self.suggestions, self.is_settled = None, (), False
            self.changed.emit()

    def _start(self) -> None:
        live = self._bench.live
        if self._tried is None and live.solved and live.is_current and not self._bench.in_gesture:
            self._tried = self._problem()
            self._background.submit(partial(suggest, live.solved))

    def _receive(self, suggestions: tuple[Suggestion, ...]) -> None:
        self.suggestions, self.is_settled = suggestions, True
        self.changed.emit()
