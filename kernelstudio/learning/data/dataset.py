"""Points with any number of features, and their target: classes, values or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices, Mask, frozen
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.numerals import short

POINT_LIMIT = 20_000
FEATURE_LIMIT = 2_500  # enough for the 2,308 genes of the last table in ISLR's lab on SVMs
# Points times features: 40 MB, of which undo keeps a copy for each edit.
VALUE_LIMIT = 5_000_000
# With one-vs-one, this many classes need 325 binary classifiers.
CLASS_LIMIT = 26
# Beyond this, doubles stop resolving whole numbers and a kernel's powers soon overflow.
COORDINATE_LIMIT = 1e15
SIGNS = ("-1", "+1")  # the names of two classes that have no others
SIDES = ("negative", "positive")
_LABELS = np.array([-1.0, 1.0])
_BLOCK = 50_000  # values

# The fields with an entry for each point, and the entry of a point that is added by hand.
_PER_POINT = {"classes": 0, "values": 0.0, "weights": 1.0, "is_test": False, "row_names": ""}


def check_count(count: int, features: int = 2) -> None:
    """Raises InputError if there are too many points, features or values."""
    for size, limit, message in (
        (count, POINT_LIMIT, tr("{count:,} points are too many: the limit is {limit:,}.")),
        (features, FEATURE_LIMIT, tr("{count:,} features are too many: the limit is {limit:,}.")),
        (
            count * features,
            VALUE_LIMIT,
            tr("{count:,} values are too many: the limit is {limit:,}."),
        ),
    ):
        if size > limit:
            raise InputError(message.format(count=size, limit=limit))


def numbered_features(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def shown_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Returns class names for display, where -1 has a true minus sign. Files keep the hyphen."""
    return ("−1", *names[1:]) if names[:2] == SIGNS else names


class Roles(NamedTuple):
    """Which columns are ignored, and which is the target. All the other columns are features."""

    ignored: frozenset[int] = frozenset()
    target: int | None = None  # the column that a regression predicts; None is the last in use


_NO_ROLES = Roles()


@dataclass(frozen=True, eq=False)
class Dataset:
    """N points of d features, and their target: `classes`, `values` or neither.

    A study's dataset keeps every column of its table among its `points`, so that no change of model
    loses one. Words, dates and gaps are stored as `ColumnType` describes. `Preparation` turns them
    into the numbers that one model learns from. An edit returns a new dataset.
    """

    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    classes: Indices | None = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    class_names: tuple[str, ...] = SIGNS  # which `classes` index; of two, the negative first
    feature_names: tuple[str, ...] = ()  # x1, x2 and so on, if none are given
    values: Floats | None = None
    value_name: str = ""
    weights: Floats | None = None  # None if every point has weight 1
    is_test: Mask | None = None  # None if every point is trained on
    row_names: tuple[str, ...] | None = None  # from a column of names, or lines in the file
    roles: Roles = field(default_factory=Roles)
    column_types: tuple[ColumnType, ...] | None = None  # None if every cell is a plain number
    label_name: str = ""  # of the table's column that holds the classes, or that last held them

    def __post_init__(self) -> None:
        points = frozen(self.points)
        if points.size == 0 and points.ndim != 2:
            points = frozen(np.empty((0, len(self.feature_names) or 2)))
        if points.ndim != 2 or not points.shape[1]:
            raise InputError(
                tr("Each point must be a row of numbers, and all rows must have the same length.")
            )
        # Any table can change its task, so a label that is one of the columns is not counted.
        holds_label = self.classes is None and self.label_name in self.feature_names
        check_count(len(points), points.shape[1] - holds_label)
        weights = None if self.weights is None else frozen(self.weights)
        is_test = None if self.is_test is None else frozen(self.is_test, np.bool_)
        types = tuple(self.column_types or ())
        if set(types) == {NUMBER} and not np.isnan(points).any():
            types = ()
        # Equal datasets hold the same things, so a field with only defaults becomes None.
        for name, value in {
            "points": points,
            "classes": None if self.classes is None else frozen(self.classes, np.intp),
            "class_names": tuple(self.class_names),
            "feature_names": tuple(self.feature_names) or numbered_features(points.shape[1]),
            "values": None if self.values is None else frozen(self.values),
            "column_types": types or None,
            "weights": None if weights is None or (weights == 1).all() else weights,
            "is_test": is_test if is_test is not None and is_test.any() else None,
            "row_names": tuple(self.row_names) if any(self.row_names or ()) else None,  # type: ignore[arg-type]
        }.items():
            object.__setattr__(self, name, value)
        self._check()

    def _check(self) -> None:
        columns = (getattr(self, name) for name in _PER_POINT)
        if any(column is not None and len(column) != len(self) for column in columns):
            raise InputError(tr("Each point needs one label."))
        if len(self.feature_names) != self.dimension:
            raise InputError(tr("Each feature needs one name."))
        points = self.points if self.is_numeric else self._checked_cells()
        for numbers in (points, self.values):
            if numbers is not None and not all(
                np.abs(rows).max() <= COORDINATE_LIMIT for rows in _blocks(numbers)
            ):
                message = tr("A coordinate must be a number no larger than {limit}.")
                raise InputError(message.format(limit=short(COORDINATE_LIMIT)))
        if (count := len(self.class_names)) > CLASS_LIMIT:
            message = tr("{count:,} classes are too many: the limit is {limit:,}.")
            raise InputError(message.format(count=count, limit=CLASS_LIMIT))
        if self.classes is not None and not ((self.classes >= 0) & (self.classes < count)).all():
            raise InputError(tr("Each point's class needs a name."))
        if (weights := self.weights) is not None and not (
            (weights >= 0) & (weights <= COORDINATE_LIMIT)
        ).all():
            message = tr("A weight must be a number from 0 to {limit}.")
            raise InputError(message.format(limit=short(COORDINATE_LIMIT)))

    def _checked_cells(self) -> Floats:
        """Returns the points with 0 for each missing value.

        Raises InputError for a cell that its column cannot hold.
        """
        if len(self.types) != self.dimension:
            raise InputError(tr("Each column needs one type."))
        for name, kind, values in zip(
            self.feature_names, self.types, self.points.T.copy(), strict=True
        ):
            if kind != NUMBER and not kind.can_hold(values[~np.isnan(values)]):
                message = tr("Column {column} has a value that does not match the column's type.")
                raise InputError(message.format(column=name))
        return np.where(np.isnan(self.points), 0.0, self.points)

    @classmethod
    def binary(cls, points: ArrayLike, labels: ArrayLike, **others: Any) -> Self:
        """Makes a dataset of two classes, from points and their labels y of −1 or +1."""
        signs = np.asarray(labels, dtype=np.float64)
        if signs.ndim != 1 or not (np.abs(signs) == 1).all():
            raise InputError(tr("A label must be −1 or +1."))
        return cls(frozen(points), (signs > 0).astype(np.intp), **others)

    @classmethod
    def of_classes(cls, positive: ArrayLike, negative: ArrayLike) -> Self:
        """Makes a dataset in the plane, with the positive points first."""
        first, second = np.reshape(positive, (-1, 2)), np.reshape(negative, (-1, 2))
        return cls(np.vstack([first, second]), np.repeat([1, 0], [len(first), len(second)]))

    def __len__(self) -> int:
        return len(self.points)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Dataset):
            return self is other
        names = [*self.__dataclass_fields__]  # the points come first, as a drag changes only them
        if self.points.size > _BLOCK:
            # The window compares often. A hash of all the points saves reading them again.
            if "_hash" in vars(self) and "_hash" in vars(other):
                names[0] = "_hash"
            names.reverse()
        for name in names:
            ours, theirs = getattr(self, name), getattr(other, name)
            if not (ours is theirs or _same(ours, theirs)):
                return False
        return True

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The cached hash. All NaNs hash alike, and so do 0.0 and −0.0."""
        values = (hash((np.fmax(rows, -np.inf) + 0.0).tobytes()) for rows in _blocks(self.points))
        return hash((self.points.shape, self.class_names, self.feature_names, *values))

    def begins_with(self, other: "Dataset") -> bool:
        """Whether this dataset's first points are the points of `other`."""
        return _same(self.points[: len(other)], other.points)

    @property
    def dimension(self) -> int:
        return int(self.points.shape[1])

    @property
    def is_numeric(self) -> bool:
        """Whether every cell is a plain number, with no words, dates or missing values."""
        return self.column_types is None

    @cached_property
    def types(self) -> tuple[ColumnType, ...]:
        return self.column_types or (NUMBER,) * self.dimension

    @cached_property
    def text_columns(self) -> list[int]:
        """The columns of free text, which can never be features."""
        return [at for at, each in enumerate(self.column_types or ()) if each.kind is Kind.TEXT]

    @cached_property
    def possible_targets(self) -> list[int]:
        """The columns that a regression can predict: those with a number in every row."""
        if self.is_numeric:
            return list(range(self.dimension))
        has_gaps = np.asarray(np.isnan(self.points).any(axis=0))
        return [at for at, each in enumerate(self.types) if each == NUMBER and not has_gaps[at]]

    def cells(self, column: int) -> list[float | str | None]:
        """Returns a column as the user knows it: numbers, words or ISO dates, with None where
        missing.
        """
        return [*map(self.types[column].cell, self.points[:, column].tolist())]

    @cached_property
    def labels(self) -> Floats:
        """Each point's label y, if there are two classes: −1 for the first, +1 for the second."""
        assert self.classes is not None and len(self.class_names) == 2
        labels = _LABELS.take(self.classes)
        labels.setflags(write=False)
        return labels

    @property
    def point_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def class_counts(self) -> Indices:
        classes = np.empty(0, dtype=np.intp) if self.classes is None else self.classes
        return np.bincount(classes, minlength=len(self.class_names))

    @cached_property
    def has_two_classes(self) -> bool:
        """Whether at least two classes have a point."""
        return int(np.count_nonzero(self.class_counts)) >= 2

    @property
    def shown_class_names(self) -> tuple[str, ...]:
        return shown_names(self.class_names)

    @property
    def sides(self) -> dict[str, str]:
        """The names of the "negative" and the "positive" class, for a dataset of two classes."""
        return dict(zip(SIDES, self.class_names, strict=True))

    def class_name(self, label: float) -> str:
        """Returns the name of the class that has the sign of this y or f, for two classes."""
        return self.shown_class_names[int(label > 0)]

    def row_name(self, index: int) -> str:
        return (self.row_names and self.row_names[index]) or str(index + 1)

    def joined(self, other: "Dataset") -> Self:
        """Returns a dataset with these points followed by those of `other`.

        `other` must have the same columns and classes. Each of its columns must begin with the same
        words as here, and may have more after them.
        """

        def column(part: Dataset, name: str) -> list[Any]:
            entries = getattr(part, name)
            return [_PER_POINT[name]] * len(part) if entries is None else list(entries)

        columns: dict[str, Any] = {
            name: column(self, name) + column(other, name)
            for name in _PER_POINT
            if getattr(self, name) is not None or getattr(other, name) is not None
        }
        points, types = np.vstack([self.points, other.points]), other.column_types
        return replace(self, points=points, column_types=types or self.column_types, **columns)

    def added(self, points: ArrayLike, class_index: int, *, is_test: bool = False) -> Self:
        """Returns the dataset with these points added at the end. Their text columns are left
        empty.
        """
        new = np.array(points, dtype=np.float64).reshape(-1, self.dimension)
        new[:, self.text_columns] = np.nan
        classes = None if self.classes is None else np.full(len(new), class_index)
        marks, types = np.full(len(new), is_test), self.column_types
        return self.joined(
            Dataset(new, classes, self.class_names, is_test=marks, column_types=types)
        )

    def moved(self, indices: ArrayLike, positions: ArrayLike) -> Self:
        points = self.points.copy()
        points[np.asarray(indices, dtype=np.intp)] = positions
        points.flags.writeable = False  # so that it is not copied again
        moved = replace(self, points=points)
        # A drag solves on every frame, and these depend on the classes alone.
        for name in vars(self).keys() & {"labels", "class_counts", "has_two_classes"}:
            vars(moved)[name] = vars(self)[name]
        return moved

    def flipped(self, indices: ArrayLike) -> Self:
        """Returns the dataset with each of these points moved to the next class."""
        if self.classes is None:
            return self
        classes, chosen = self.classes.copy(), np.asarray(indices, dtype=np.intp)
        classes[chosen] = (classes[chosen] + 1) % len(self.class_names)
        return replace(self, classes=classes)

    def assigned(self, indices: ArrayLike, **entries: float) -> Self:
        """Returns the dataset with one value of `classes`, `weights` or `is_test` set for these
        points.
        """
        columns: dict[str, Any] = {}
        for name, entry in entries.items():
            now = getattr(self, name)
            columns[name] = np.full(len(self), _PER_POINT[name]) if now is None else now.copy()
            columns[name][np.asarray(indices, dtype=np.intp)] = entry
        return replace(self, **columns)

    def subset(self, indices: ArrayLike) -> Self:
        kept = np.asarray(indices, dtype=np.intp)
        columns = {
            name: _taken(column, kept)
            for name in _PER_POINT
            if (column := getattr(self, name)) is not None
        }
        return replace(self, points=self.points[kept], **columns)

    def two_classes(self, negative: int, positive: int, rows: Indices) -> "Dataset":
        """Returns these rows of a prepared training set, which are those of two of its classes.

        The rows were checked with this dataset. To check them again would slow down a small
        solve, so the new dataset is filled in directly.
        """
        assert self.classes is not None
        points = self.points.take(rows, 0)
        classes = (self.classes.take(rows) == positive).astype(np.intp)
        points.setflags(write=False)
        classes.setflags(write=False)
        weights = None if self.weights is None else frozen(self.weights[rows])
        names = self.row_names and tuple(_taken(self.row_names, rows))
        part = object.__new__(Dataset)  # any other field has its default
        vars(part).update(
            points=points,
            classes=classes,
            class_names=(self.class_names[negative], self.class_names[positive]),
            feature_names=self.feature_names,
            weights=None if weights is None or (weights == 1).all() else weights,
            row_names=names if names and any(names) else None,
            roles=_NO_ROLES,
        )
        return part

    def removed(self, indices: ArrayLike) -> Self:
        return self.subset(np.delete(np.arange(len(self)), np.asarray(indices, dtype=np.intp)))


def _blocks(values: Floats) -> Iterator[Floats]:
    """Yields the rows in blocks that are small enough to stay in the processor's cache."""
    step = _BLOCK * len(values) // (values.size or 1) + 1
    return (values[at : at + step] for at in range(0, len(values), step))


def _same(first: Any, second: Any) -> bool:
    """Whether two values or arrays are equal. Here NaN equals NaN."""
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        if first is None or second is None or first is second:
            return first is second
        return first.shape == second.shape and all(
            ours.tobytes() == theirs.tobytes()
            or ((ours == theirs) | ((ours != ours) & (theirs != theirs))).all()
            for ours, theirs in zip(_blocks(first), _blocks(second), strict=True)
        )
    return bool(first == second)


def _taken(column: Sequence[str] | Floats, indices: Indices) -> Any:
    return column[indices] if isinstance(column, np.ndarray) else [column[i] for i in indices]
