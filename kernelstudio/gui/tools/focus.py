"""The workbench as a tool sees it: the machine in focus, as a study of its own."""

import numpy as np
from matplotlib.figure import Figure

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.arrays import Indices
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from kernelstudio.tools.printing import machine_style, two_class


class Focus:
    """Indices count the machine's points. Most often those are the study's own."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    @property
    def _solved(self) -> SolvedStudy | None:
        """None while the study is its own machine, or has no answer yet."""
        solved = self._bench.live.solved
        return solved if solved and solved.focused is not solved else None

    @property
    def study(self) -> Study:
        """For the tools of the plane. It is empty unless it has two features and two classes."""
        return two_class(self._solved.focused.study if self._solved else self._bench.study)

    @property
    def rows(self) -> Indices:
        """Where each of its points stands in the study's dataset."""
        return self._solved.rows if self._solved else np.arange(len(self._bench.study.dataset))

    @property
    def selection(self) -> Indices:
        return np.flatnonzero(np.isin(self.rows, self._bench.selection))

    def styled(self, style: Style) -> Style:
        return machine_style(style, self._bench.study, self._bench.live.solved)

    def coloured(self, painter: Painter) -> Painter:
        def paint(figure: Figure, style: Style) -> None:
            painter(figure, self.styled(style))

        return paint
