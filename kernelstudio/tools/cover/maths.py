"""Cover's theorem: the more dimensions, the more labellings a hyperplane can separate."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.tools.cover.dichotomies import TOUCHING, Ladder

# Each labelling costs N³, and a thousand of them take some seconds here.
COVER_LIMIT = 100
FEWEST_POINTS = 3
# Up to this many points, every labelling is tried.
EXHAUSTIVE_UP_TO = 12
PLANE = 2
# Standard deviations in a 95% interval.
_CONFIDENCE = 1.959964


def cover_count(points: int, dimension: int) -> int:
    """Returns how many labellings a hyperplane with an offset separates in general position."""
    return 2 * sum(math.comb(points - 1, k) for k in range(dimension + 1))


def cover_share(points: int, dimension: int) -> float:
    return cover_count(points, dimension) / (1 << points)


def dimensions_for(points: int) -> range:
    """Returns the dimensions to try: from 2 to a little past N − 1, where the share is 1."""
    return range(PLANE, points + 2)


def misplaced(points: Floats) -> Indices:
    """Returns two points that coincide or three on one line, or none in general position."""
    for i, j in combinations(range(len(points)), 2):
        if points[i].tolist() == points[j].tolist():
            return np.array([i, j])
    first, second, third = np.ogrid[: len(points), : len(points), : len(points)]
    triples = np.argwhere((first < second) & (second < third))
    a, b, c = (points[corner] for corner in triples.T)
    u, v = b - a, c - a
    area = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    # Each difference is uncertain by the rounding in the coordinates that it came from.
    rounding = (4 * EPSILON * np.abs(points).max(axis=0)[::-1] * (np.abs(u) + np.abs(v))).sum(1)
    flat = area <= rounding + TOUCHING * np.abs(u[:, 0] * v[:, 1])
    found: Indices = triples[flat][:1].ravel()
    return found


@dataclass(frozen=True, eq=False)
class Experiment:
    """Labellings of some points, each with the least dimension in which it is separable."""

    ladder: Ladder
    labellings: Floats  # all that are to be tried, in random order
    needed: tuple[int, ...] = ()  # for those tried so far; past the last dimension if never
    dependent: frozenset[int] = frozenset()  # dimensions with a proof of special position

    @classmethod
    def of(cls, points: Floats, trials: int, seed: int, progress: Progress = unwatched) -> Self:
        count = len(points)
        if not FEWEST_POINTS <= count <= COVER_LIMIT:
            message = tr(
                "The experiment needs {fewest} to {limit} points, but there are {count:,}."
            )
            raise InputError(message.format(fewest=FEWEST_POINTS, limit=COVER_LIMIT, count=count))
        random = np.random.default_rng(seed)
        if count <= EXHAUSTIVE_UP_TO:
            # Swapping the classes changes nothing, so the last point's class is held.
            bits = random.permutation(1 << (count - 1))[:, None] >> np.arange(count) & 1
        else:
            bits = random.integers(2, size=(trials, count))
        ladder = Ladder.of(points, dimensions_for(count)[-1], progress)
        short = (d for d in dimensions_for(count) if ladder.ranks[d] < min(d + 1, count))
        return cls(ladder, 2.0 * bits - 1, dependent=frozenset(short))

    @property
    def count(self) -> int:
        return len(self.ladder.basis)

    @property
    def dimensions(self) -> range:
        return dimensions_for(self.count)

    @property
    def is_finished(self) -> bool:
        return len(self.needed) == len(self.labellings)

    @property
    def is_exhaustive(self) -> bool:
        return self.is_finished and self.count <= EXHAUSTIVE_UP_TO

    @property
    def tried(self) -> int:
        return len(self.needed) * (2 if self.is_exhaustive else 1)

    def separable(self, dimension: int) -> int:
        return sum(least <= dimension for least in self.needed) * (2 if self.is_exhaustive else 1)

    def interval(self, dimension: int) -> tuple[float, float]:
        """Returns Wilson's 95% interval for the separable share.

        If every labelling was tried, both ends are the exact share.
        """
        share = self.separable(dimension) / self.tried
        pull = 0.0 if self.is_exhaustive else _CONFIDENCE**2 / self.tried
        half = math.sqrt(pull * (share * (1 - share) + pull / 4))
        low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-half, half))
        return max(0.0, min(low, share)), min(1.0, max(high, share))

    @property
    def special_dimensions(self) -> list[int]:
        """The dimensions in which the lifted points were found not to be in general position.

        Cover's count is reached only in general position, so trying every labelling finds them all.
        """
        if self.is_exhaustive:
            return [d for d in self.dimensions if self.separable(d) < cover_count(self.count, d)]
        return sorted(self.dependent)

    def continued(self, more: int, progress: Progress = unwatched) -> Self:
        """Returns the experiment after trying up to `more` further labellings."""
        needed, dependent = list(self.needed), set(self.dependent)

        def report(_: float | None) -> None:
            progress(len(needed) / len(self.labellings))

        for labels in self.labellings[len(needed) : len(needed) + more]:
            least, special = self._search(labels, report)
            needed.append(least)
            dependent |= special
        return replace(self, needed=tuple(needed), dependent=frozenset(dependent))

    def least_dimension(self, labels: Floats, progress: Progress = unwatched) -> int | None:
        least, _ = self._search(labels, progress)
        return least if least in self.dimensions else None

    def _search(self, labels: Floats, progress: Progress) -> tuple[int, set[int]]:
        """Returns the least dimension that separates the labels, and any special dimensions.

        It bisects, because every higher lift separates what a lower lift does.
        """
        low, high, special = self.dimensions.start, self.dimensions.stop, set()
        while low < high:
            progress(None)
            middle = (low + high) // 2
            is_separable, blamed = self.ladder.decide(labels, middle, progress)
            # In general position, hulls in d dimensions cannot meet with fewer than d + 2 points.
            if not is_separable and blamed < middle + 2:
                special.add(middle)
            low, high = (low, middle) if is_separable else (middle + 1, high)
        return low, special
