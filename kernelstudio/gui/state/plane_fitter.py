"""Fits the plane of the original space to the model, in the background and between gestures."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench, ready
from kernelstudio.learning.progress import Cancelled, Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study


def _question(study: Study) -> object:
    """Returns everything that the fitted plane depends on."""
    view, model = study.view, (study.dataset, study.settings)
    return model, view.slice.wants_a_fit, view.fitted_plane, view.pair, study.annotations.notes


class PlaneFitter(QObject):
    """Fits the view's plane after each answer.

    The answer never waits for its plane. It is shown in the plane that the view has, and that plane
    turns afterwards if it no longer shows the model well.
    """

    finished = Signal()  # just before the plane turns, so connect to it with a queue

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.is_busy = False
        self._bench = bench
        self._asked: object = None
        self._background = Background()
        self._background.finished.connect(self._turn)
        bench.study_changed.connect(self._follow)
        bench.live.solved_changed.connect(self._follow)
        self._follow()

    @classmethod
    def of(cls, bench: Workbench) -> "PlaneFitter":
        """Returns the workbench's only fitter, which is made on first use."""
        return bench.findChild(cls) or cls(bench)

    def _follow(self) -> None:
        bench, solved = self._bench, self._bench.live.solved
        if self._asked is not None and self._asked != _question(bench.study):
            self._background.cancel()
            self._asked, self.is_busy = None, False
        if self._asked is not None or bench.in_gesture or not (solved and bench.live.is_current):
            return
        if solved.trained and not solved.study.slice.shows_all_features:
            self._asked, self.is_busy = _question(bench.study), True
            self._background.submit(lambda progress: _turned(solved, progress))

    def _turn(self, turned: Study | Exception | None) -> None:
        bench, self.is_busy = self._bench, False
        self.finished.emit()
        if isinstance(turned, Exception):
            raise turned
        if turned and bench.in_gesture:  # the plane holds still, and is fitted again afterwards
            self._asked = None
        elif turned:
            self._asked = _question(turned)
            plane, limits = turned.view.fitted_plane, turned.view.limits
            bench.set_view(replace(bench.study.view, fitted_plane=plane, limits=limits))


def _turned(solved: SolvedStudy, progress: Progress) -> Study | Exception | None:
    """Returns the study with a newly fitted plane, or None if the plane stays.

    An error is returned too, and not raised, so that no export waits for ever.
    """
    try:
        shown = solved.with_plane(progress)
    except Cancelled:
        raise
    except Exception as error:
        return error
    return None if shown is solved else ready(shown.study)
