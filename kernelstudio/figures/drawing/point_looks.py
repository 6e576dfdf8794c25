"""The markers of the points in every picture, and their keys in the legend.

A point's class gives its shape and colour, and a test point is hollow. A picture may also vary the
points by their weights, by their distance from a slice, or by a value in place of the class.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

import numpy as np
from matplotlib.colors import to_rgba

from kernelstudio.figures.drawing.legend import SAMPLE_COUNT, Key, LegendEntry, MarkerRow, Ramp
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import Marker, Pen
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, UNLABELLED, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset

THE_REST = -1  # stands for a class's index, where a machine takes all the other classes as one
# From the points farthest from a slice to the nearest.
OPACITIES = (0.35, 0.55, 0.78, 1.0)
NEAREST = len(OPACITIES) - 1
# A marker's area follows its weight, in steps of √2 from 2.8 times the median to a quarter of it.
SIZES = tuple(2 ** (step / 4) for step in range(3, -5, -1))
# In a crowd, the classes take this many turns at being drawn, so that neither hides the other.
TURNS = 4
TURNS_FOR_UP_TO = 6  # kinds of marker, or one for each 100 points; more take too many calls
# The key to the test points shows at most this many of their markers.
TEST_MARKERS_SHOWN = 3
# Among more points than the first number, up to the second number of selected ones get a spotlight.
LOST_AMONG, MOST_SPOTLIGHTS = 100, 12


class PointLooks:
    """The marker of each point in one picture.

    Points that look alike form a group. The groups are numbered in the order of drawing.
    """

    def __init__(
        self,
        style: Style,
        classes: Indices,
        names: Mapping[int, str] | None = None,
        *,
        is_test: Mask | None = None,
        count: int | None = None,
        weights: Floats | None = None,
        nearness: Indices | int = NEAREST,
        scale: Key | None = None,
    ) -> None:
        """Groups the points by their looks.

        `classes` has each point's class, `THE_REST` or `UNLABELLED`, and `names` has the classes
        that the legend lists. With the key of a colour `scale`, `classes` has each point's band
        instead. The markers suit a dataset of `count` points. `nearness` is an index into
        `OPACITIES`.
        """
        self.style, self.count = style, len(classes) if count is None else count
        self._classes, self._names, self._scale = classes, names or {}, scale
        self._is_test = is_test if is_test is not None and is_test.any() else None
        # The first class is drawn last, and so on top. Of a scale, the highest band is.
        kinds = range(UNLABELLED, int(classes.max(initial=0)) + 1)[:: 1 if scale else -1]
        hollow = 0 if self._is_test is None else self._is_test
        way = (nearness * len(SIZES) + _sizes(weights)) * 2 + hollow
        self.groups: Indices = np.asarray(way * len(kinds) + np.abs(classes - kinds[0]), np.intp)
        self.markers: dict[int, Marker] = {}
        self._groups_of_class: dict[int, list[int]] = {}
        for group in np.bincount(self.groups).nonzero()[0].tolist():
            rest, kind = divmod(group, len(kinds))
            rest, is_hollow = divmod(rest, 2)
            near, size = divmod(rest, len(SIZES))
            marker = self._marker(kinds[kind], self.count, bool(is_hollow), OPACITIES[near])
            self.markers[group] = marker._replace(size=SIZES[size] * marker.size)
            self._groups_of_class.setdefault(kinds[kind], []).append(group)

    @classmethod
    def of_sides(cls, dataset: Dataset, style: Style) -> Self:
        """Makes the looks for a binary classifier's training set, with the classes `style.pair`."""
        if dataset.classes is None:
            return cls(style, np.full(len(dataset), UNLABELLED))
        sides = [THE_REST if index is None else index for index in style.pair]
        names = dict(zip(sides[::-1], dataset.shown_class_names[::-1], strict=True))
        return cls(style, np.take(sides, dataset.classes), names)

    def keys(self) -> list[Key]:
        """Returns a key for each named class, even an empty one, and a key for the test points."""
        keys = [class_key(self.style, index, name) for index, name in self._names.items()]
        if self._is_test is None:
            return keys
        tested = np.unique(self._classes[self._is_test]).tolist()
        shown = [index for index in self._names if index in tested] or [tested[len(tested) // 2]]
        hollow = (self._marker(index, SAMPLE_COUNT, True) for index in shown[:TEST_MARKERS_SHOWN])
        return [*keys, Key(MarkerRow(tuple(hollow)), tr("test point"))]

    def entries(self, places: Floats) -> list[LegendEntry]:
        """Returns the legend's entries, for points at these places."""
        entries = [LegendEntry(self._scale, places)] if self._scale else []
        for key in self.keys():
            is_meant = (
                self._is_test if key.class_index is None else self._classes == key.class_index
            )
            entries.append(LegendEntry(key, places[is_meant]))
        return entries

    def by_marker(
        self, members: Indices, classes: Iterable[int]
    ) -> Iterator[tuple[Indices, Marker]]:
        """Yields each group of `members` with its marker, for each of these classes in turn."""
        own = self.groups[members]
        for index in classes:
            for group in self._groups_of_class[index]:
                yield members[own == group], self.markers[group]

    def paint(
        self,
        pen: Pen,
        places: Floats,
        selection: Indices = NO_INDICES,
        *,
        piles_up: bool = False,
        repeats: bool = False,
    ) -> None:
        """Draws the points, with the selected points in front.

        `piles_up` says that the points cover one another even when they are few. `repeats` says
        that more frames will follow, in which the points that are not selected may not move.
        """
        style, count, chosen = self.style, self.count, selection[selection < len(places)]
        selected, others = places[chosen], places.copy()
        others[chosen] = np.nan
        if count <= CROWD:
            pen.marks(selected, markers(style, count).halo, is_crowd=True)
        paint = partial(self._paint_groups, places=others, groups=self.groups, piles_up=piles_up)
        if repeats:
            looks = self.groups.tobytes(), *self.markers.items()
            pen.repeat((others.tobytes(), count, piles_up, looks), paint)
        elif len(chosen) < len(places):
            paint(pen)
        if count > CROWD:  # a crowd would hide a halo, so the selected points get solid discs
            disc = Marker("o", 1.9 * style.point_size(count), style.accent)
            pen.marks(selected, disc, is_crowd=True)
        if len(chosen):
            self._paint_groups(pen, selected, self.groups[chosen], piles_up)

    def spotlights(self, selection: Indices) -> Iterator[tuple[Indices, Marker]]:
        """Yields the marks that go over everything, to show a few selected points among many."""
        chosen = selection[selection < len(self.groups)]
        if self.count > LOST_AMONG and 0 < len(chosen) <= MOST_SPOTLIGHTS:
            yield from ((chosen, ring) for ring in markers(self.style, self.count).spotlight)
            for at in chosen.tolist():
                is_test = self._is_test is not None and bool(self._is_test[at])
                yield np.array([at]), self._marker(int(self._classes[at]), CROWD, is_test)

    def paint_spotlights(self, pen: Pen, places: Floats, selection: Indices) -> None:
        for members, marker in self.spotlights(selection):
            pen.marks(places[members], marker)

    def _paint_groups(self, pen: Pen, places: Floats, groups: Indices, piles_up: bool) -> None:
        is_crowd = self.count > CROWD
        if len(places) == 1:
            pen.marks(places, self.markers[int(groups[0])])
            return
        if is_crowd and piles_up:
            on_top = _thinned(places, 0.6 * self.style.point_size(self.count))
            places, groups = places[on_top], groups[on_top]
        turns = TURNS if is_crowd or (piles_up and len(places) > NUMBERED_UP_TO) else 1
        turns = turns if len(self.markers) <= max(TURNS_FOR_UP_TO, len(places) / 100) else 1
        # Every other turn goes backwards, so that one call ends a turn and starts the next.
        order = [*self.markers]
        calls = [
            (group, turn) for turn in range(turns) for group in order[:: -1 if turn % 2 else 1]
        ]
        for group, run in groupby(calls, key=itemgetter(0)):
            some = np.concatenate(
                [
                    places[turn::turns].compress(groups[turn::turns] == group, axis=0)
                    for _, turn in run
                ]
            )
            pen.marks(some, self.markers[group], is_crowd=is_crowd)

    def _marker(self, kind: int, count: int, is_hollow: bool, opacity: float = 1.0) -> Marker:
        style, ramp = self.style, self._scale and self._scale.symbol
        marker = class_marker(style, UNLABELLED if ramp else kind, count)
        if isinstance(ramp, Ramp):
            marker = Marker("o", marker.size, ramp.colours[kind], style.ink, 0.1 * marker.size)
        if is_hollow:
            marker = Marker(marker.shape, marker.size, style.paper, marker.face, 0.2 * marker.size)
        if opacity == 1:
            return marker
        # A faded colour of a scale would read as another value, so that part of a marker stays.
        parts = ("face", "edge") if not ramp else ("face",) if is_hollow else ("edge",)
        faded: dict[str, Any] = {part: to_rgba(getattr(marker, part), opacity) for part in parts}
        return marker._replace(**faded)


@lru_cache(maxsize=256)
def class_marker(style: Style, index: int, count: int) -> Marker:
    return Marker.of(style.class_points(None if index == THE_REST else index, count))


def class_key(style: Style, index: int, name: str) -> Key:
    return Key(class_marker(style, index, SAMPLE_COUNT), name, index)


def legend_names(dataset: Dataset) -> dict[int, str]:
    """Returns each class's name in the legend's order. Of two classes, the positive is first."""
    names = list(enumerate(dataset.shown_class_names))
    return dict(names[::-1] if len(names) == 2 else names)


def _sizes(weights: Floats | None) -> Indices | int:
    """Returns each point's index into `SIZES`."""
    if weights is None or not weights.any():
        return SIZES.index(1)
    sizes = np.sqrt(weights / np.median(weights[weights > 0]))
    return np.asarray(np.abs(sizes[:, None] - SIZES).argmin(axis=1))


@lru_cache(maxsize=2)
def _shuffled(count: int) -> Indices:
    """Returns a fixed random order. Adding a point leaves the others in the order that they had."""
    return np.random.default_rng(0).random(count).argsort()


def _thinned(places: Floats, spacing: float) -> Indices:
    """Returns one point for each cell of a lattice, picked with no regard to its class."""
    order = _shuffled(len(places))
    order = order[np.isfinite(places[order, 0])]
    columns, rows = (places.take(order, axis=0) / spacing).astype(np.intp).T
    cells = np.full((columns.max(initial=0) + 1, rows.max(initial=0) + 1), -1)
    cells[columns, rows] = order
    return cells[cells >= 0]
