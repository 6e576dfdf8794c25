"""The points of the binary classifier in focus, with their rows in the study and their classes."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from kernelstudio.explain.pairs import pair_name
from kernelstudio.figures.drawing.numbering import Label, numbered
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.drawing.point_looks import THE_REST, PointLooks, legend_names
from kernelstudio.figures.theme import NUMBERED_UP_TO, UNLABELLED, Style
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.tasks import Task
from kernelstudio.solved_study import SolvedStudy


@dataclass(frozen=True, eq=False)
class FocusedPoints:
    task: Task
    rows: Indices
    total: int  # of the study's points
    classes: Indices  # for each of `rows`
    is_test: Mask
    names: dict[int, str]  # of the classes, for the legend
    pair: tuple[int | None, int | None]  # whose colours the two sides of the boundary have
    name: str  # of the machine, if it is one of several
    _looks: dict[tuple[Style, int | None], PointLooks] = field(default_factory=dict)

    @classmethod
    def of(cls, solved: SolvedStudy, rows: Indices | None = None) -> Self:
        """Collects the points in `rows`, or by default the classifier's training points."""
        dataset, task = solved.study.dataset, solved.study.settings.task
        rows = solved.rows if rows is None else rows
        is_test = np.zeros(len(rows), bool) if dataset.is_test is None else dataset.is_test[rows]
        shown, machine, name = task.shown_classes(dataset), solved.machine, ""
        pair: tuple[int | None, int | None] = (None, None)
        classes = np.full(len(rows), UNLABELLED) if shown is None else shown[rows]
        names = {} if shown is None else legend_names(dataset)
        if task.needs_classes and machine and solved.trained:
            pair = negative, positive = machine.pair
            if negative is None:
                classes = np.where(classes == positive, classes, THE_REST)
                names = {positive: names[positive], THE_REST: tr("the rest")}
            if len(solved.trained.machines) > 1:
                name = pair_name(machine.pair, dataset.shown_class_names)
        return cls(task, rows, len(dataset), classes, is_test, names, pair, name)

    def naming(self, caption: str) -> str:
        """Returns the caption, after the binary classifier's name if it has one."""
        return (
            sentences(tr("This view shows {pair}.").format(pair=self.name), caption)
            if self.name
            else caption
        )

    @property
    def is_numbered(self) -> bool:
        return self.total <= NUMBERED_UP_TO

    def looks(self, style: Style, count: int | None = None) -> PointLooks:
        """Returns the points' looks. They are cached, as each frame of a rotation needs them."""
        if (style, count) not in self._looks:
            looks = PointLooks(style, self.classes, self.names, is_test=self.is_test, count=count)
            self._looks[style, count] = looks
        return self._looks[style, count]

    def own(self, selection: Indices) -> Indices:
        """Returns the indices, among these points, of the study's selected rows."""
        is_selected = np.zeros(self.total, dtype=bool)
        is_selected[selection[selection < self.total]] = True
        return is_selected[self.rows].nonzero()[0]

    def scattered(self, places: Floats) -> Floats:
        """Returns a place for each of the study's points, with NaN for the points out of focus."""
        spread = np.full((self.total, 2), np.nan)
        spread[self.rows] = places
        return spread

    def numbers(self, places: Floats, has_ring: Mask, within: Box, size: float) -> list[Label]:
        """Returns the labels that give each point the number that it has in the study."""
        ringed = np.zeros(self.total, dtype=bool)
        ringed[self.rows] = has_ring
        return numbered(self.scattered(places), ringed, within, size)
