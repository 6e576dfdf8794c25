"""Gives a tool the chosen binary classifier as a study of its own."""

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
    """The binary classifier that the views show, and its points.

    Indices count that classifier's points. Usually these are all the points of the study.
    """

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    @property
    def _solved(self) -> SolvedStudy | None:
        """The solved study, or None if there is no answer yet or it is its own `focused` study."""
        solved = self._bench.live.solved
        return solved if solved and solved.focused is not solved else None

    @property
    def study(self) -> Study:
        """The study for tools that draw in the plane.

        It is empty without two features and two classes.
        """
        return two_class(self._solved.focused.study if self._solved else self._bench.study)

    @property
    def rows(self) -> Indices:
        """The row of the study's dataset for each of the classifier's points."""
        return self._solved.rows if self._solved else np.arange(len(self._bench.study.dataset))

    @property
    def selection(self) -> Indices:
        return np.flatnonzero(np.isin(self.rows, self._bench.selection))

    def styled(self, style: Style) -> Style:
        return machine_style(style, self._bench.study, self._bench.live.solved)

    def coloured(self, painter: Painter) -> Painter:
        study, solved = self._bench.study, self._bench.live.solved  # the painter may run later

        def paint(figure: Figure, style: Style) -> None:
            painter(figure, machine_style(style, study, solved))

        return paint
