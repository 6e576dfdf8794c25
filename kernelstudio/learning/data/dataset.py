"""Labelled points in the plane."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, frozen, span
from kernelstudio.numerals import short

POINT_LIMIT = 20_000
# Beyond this, doubles stop resolving whole numbers and a kernel's powers soon overflow.
COORDINATE_LIMIT = 1e15


class ClassNames(NamedTuple):
    negative: str = "-1"
    positive: str = "+1"

    def shown(self) -> "ClassNames":
        """On screen, the unnamed classes get a true minus sign. Files keep the hyphen."""
        return self._replace(negative="−1") if self == ClassNames() else self


def check_count(count: int) -> None:
    if count > POINT_LIMIT:
        raise InputError(
            tr("{count:,} points are too many: the limit is {limit:,}.").format(
                count=count, limit=POINT_LIMIT
            )
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    """N points (x1, x2), each with a label of −1 or +1. An edit returns a new dataset."""

    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    labels: Floats = field(default_factory=lambda: np.empty(0))
    class_names: ClassNames = field(default_factory=ClassNames)
    axis_names: tuple[str, str] = ("x1", "x2")

    def __post_init__(self) -> None:
        points, labels = frozen(self.points), frozen(self.labels)
        if points.size == 0:
            points = frozen(np.empty((0, 2)))
        if labels.ndim != 1 or points.shape != (len(labels), 2):
            raise InputError(tr("Each point needs two coordinates and one label."))
        check_count(len(labels))
        if not (np.abs(points) <= COORDINATE_LIMIT).all():
            raise InputError(
                tr("A coordinate must be a number no larger than {limit}.").format(
                    limit=short(COORDINATE_LIMIT)
                )
            )
        if not (np.abs(labels) == 1).all():
            raise InputError(tr("A label must be −1 or +1."))
        object.__setattr__(self, "points", points)
        object.__setattr__(self, "labels", labels)

    @classmethod
    def of_classes(cls, positive: ArrayLike, negative: ArrayLike) -> Self:
        """The positive points, followed by the negative ones."""
        first, second = np.reshape(positive, (-1, 2)), np.reshape(negative, (-1, 2))
        return cls(np.vstack([first, second]), np.repeat([1.0, -1.0], [len(first), len(second)]))

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and (self.class_names, self.axis_names) == (other.class_names, other.axis_names)
            and np.array_equal(self.points, other.points)
            and np.array_equal(self.labels, other.labels)
        )

    def __hash__(self) -> int:
        return hash((self.labels.tobytes(), self.class_names, self.axis_names))

    @property
    def has_two_classes(self) -> bool:
        return len(self) > 0 and span(self.labels) > 0

    def class_name(self, label: float) -> str:
        return self.class_names.shown()[int(label > 0)]

    def added(self, points: ArrayLike, label: float) -> Self:
        new = np.reshape(points, (-1, 2))
        return replace(
            self,
            points=np.vstack([self.points, new]),
            labels=np.append(self.labels, np.full(len(new), label)),
        )

    def moved(self, indices: ArrayLike, positions: ArrayLike) -> Self:
        points = self.points.copy()
        points[np.asarray(indices, dtype=np.intp)] = positions
        return replace(self, points=points)

    def flipped(self, indices: ArrayLike) -> Self:
        labels = self.labels.copy()
        labels[np.asarray(indices, dtype=np.intp)] *= -1
        return replace(self, labels=labels)

    def subset(self, indices: ArrayLike) -> Self:
        kept = np.asarray(indices, dtype=np.intp)
        return replace(self, points=self.points[kept], labels=self.labels[kept])

    def removed(self, indices: ArrayLike) -> Self:
        return self.subset(np.delete(np.arange(len(self)), np.asarray(indices, dtype=np.intp)))

    def standardised(self) -> Self:
        """Each coordinate with mean 0 and standard deviation 1; a constant one is only centred."""
        if not len(self):
            return self
        varies = np.ptp(self.points, axis=0) > 0
        centre = np.where(varies, self.points.mean(axis=0), self.points[0])
        spread = np.where(varies, self.points.std(axis=0), 1.0)
        # A name such as "mass in grams" would no longer be true of the numbers along its axis.
        mark = tr("{name} (standardised)").format
        first, second = (
            name if name in ("x1", "x2") or name.endswith(mark(name="")) else mark(name=name)
            for name in self.axis_names
        )
        return replace(self, points=(self.points - centre) / spread, axis_names=(first, second))
