"""The points of the machine in focus: where they stand in the study, and how they look."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Self

import numpy as np

from kernelstudio.figures.drawing.legend import SAMPLE_COUNT, Key, LegendEntry, SignKeys, sign_keys
from kernelstudio.figures.drawing.numbering import Label, numbered
from kernelstudio.figures.drawing.pen import Box, Marker
from kernelstudio.figures.theme import NUMBERED_UP_TO, UNLABELLED, Style
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import Pair
from kernelstudio.solved_study import SolvedStudy

NO_CLASS = -1  # of "the rest"


def pair_name(pair: Pair, names: tuple[str, ...]) -> str:
    positive = names[pair.positive]
    negative = tr("the rest") if pair.negative is None else names[pair.negative]
    return tr("{positive} against {negative}").format(positive=positive, negative=negative)


@lru_cache(maxsize=256)
def class_marker(style: Style, index: int, count: int, is_test: bool = False) -> Marker:
    marker = Marker.of(style.class_points(None if index == NO_CLASS else index, count))
    return hollow(marker, style) if is_test else marker


def hollow(marker: Marker, style: Style) -> Marker:
    """As a test point is drawn."""
    return Marker(marker.shape, marker.size, style.paper, marker.face, 0.2 * marker.size)


def key_of_tests(style: Style) -> Key:
    return Key(class_marker(style, NO_CLASS, SAMPLE_COUNT, True), tr("test point"), -1)


@dataclass(frozen=True, eq=False)
class FocusedPoints:
    task: Task
    rows: Indices
    total: int  # of the study's points
    classes: Indices  # for each of `rows`
    is_test: Mask
    class_names: tuple[str, ...]
    pair: tuple[int | None, int | None]  # whose colours the two sides of the boundary have
    name: str  # of the machine, if it is one of several

    @classmethod
    def of(cls, solved: SolvedStudy, rows: Indices | None = None) -> Self:
        """Without `rows`, those that the machine was trained on."""
        dataset, task = solved.study.dataset, solved.study.settings.task
        rows = solved.rows if rows is None else rows
        is_test = np.zeros(len(rows), bool) if dataset.is_test is None else dataset.is_test[rows]
        names, machine, name = dataset.shown_class_names, solved.machine, ""
        pair: tuple[int | None, int | None] = (None, None)
        classes = np.full(len(rows), UNLABELLED)
        if dataset.classes is not None and task in (Task.CLASSIFICATION, Task.EMBEDDING):
            classes = dataset.classes[rows]
        if task is Task.CLASSIFICATION and machine and solved.trained:
            pair = machine.pair
            if machine.pair.negative is None:
                classes = np.where(classes == machine.pair.positive, classes, NO_CLASS)
            if len(solved.trained.machines) > 1:
                name = pair_name(machine.pair, names)
        return cls(task, rows, len(dataset), classes, is_test, names, pair, name)

    def naming(self, caption: str) -> str:
        """The caption, after the machine's name if it has one."""
        return sentences(tr("{pair}.").format(pair=self.name), caption) if self.name else caption

    @property
    def is_numbered(self) -> bool:
        return self.total <= NUMBERED_UP_TO

    def by_marker(
        self, members: Indices, classes: Iterable[int], style: Style, count: int
    ) -> Iterator[tuple[Indices, Marker]]:
        """The `members` of each of these classes in turn, and then its test points."""
        own, is_test = self.classes[members], self.is_test[members]
        for index, is_hollow in product(classes, (False, True)[: 1 + bool(is_test.any())]):
            found = members[(own == index) & (is_test == is_hollow)]
            yield found, class_marker(style, index, count, is_hollow)

    def own(self, selection: Indices) -> Indices:
        """Where the selected rows of the study stand among these points, if they do."""
        return np.flatnonzero(np.isin(self.rows, selection)) if len(selection) else selection

    def scattered(self, places: Floats) -> Floats:
        """A place for each of the study's points: NaN for those out of focus."""
        spread = np.full((self.total, 2), np.nan)
        spread[self.rows] = places
        return spread

    def numbers(self, places: Floats, has_ring: Mask, within: Box, size: float) -> list[Label]:
        """Each point has the number that it has in the study."""
        ringed = np.zeros(self.total, dtype=bool)
        ringed[self.rows] = has_ring
        return numbered(self.scattered(places), ringed, within, size)

    def class_entries(self, places: Floats, style: Style) -> list[LegendEntry]:
        present = np.unique(self.classes).tolist()
        if present == [UNLABELLED]:
            return []
        names = (*self.class_names, tr("the rest"))
        if len(self.class_names) == 2 or NO_CLASS in present:
            present.reverse()  # the positive class comes first
        return [
            LegendEntry(
                Key(class_marker(style, index, SAMPLE_COUNT), names[index], index + 2),
                places[self.classes == index],
            )
            for index in present
        ]

    def sign_keys(self, style: Style) -> SignKeys:
        keys = sign_keys(style)
        words: tuple[str, ...] = ()
        if self.task is Task.REGRESSION:
            words = tr("support vector on tube"), tr("support vector outside tube")
        elif self.task is Task.NOVELTY:
            words = tr("support vector on boundary"), tr("support vector outside"), tr("outlier")
        named = [key._replace(text=text) for key, text in zip(keys, words, strict=False)]
        return SignKeys(*named, *keys[len(named) :])
