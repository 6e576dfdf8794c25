"""Converts Python's arrays to the cells of a table, and class names back to Python's values."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import NumberCells, number, tidy
from kernelstudio.formats.tables.classes import class_named
from kernelstudio.i18n import tr
from kernelstudio.numerals import exact

_TRUTHS = {"false": False, "true": True}


class Points(NamedTuple):
    """The columns of an array, a list of rows, a dict of columns or a data frame."""

    columns: list[Any]  # each is one-dimensional, and has a `dtype`
    names: list[str] | None

    @classmethod
    def of(cls, points: Any, *, is_one_row: bool) -> Self:
        """Splits the points into columns.

        A flat list is one row if `is_one_row`, and otherwise the values of one feature.
        """
        if getattr(getattr(points, "dtype", None), "names", None):  # NumPy's structured array
            points = {name: points[name] for name in points.dtype.names}
        if hasattr(points, "items") and getattr(points, "ndim", 2) == 2:
            names, given = [name for name, _ in points.items()], (own for _, own in points.items())
            columns = [own if hasattr(own, "cat") else np.atleast_1d(_array(own)) for own in given]
        else:
            names, array = list(getattr(points, "columns", ())), _array(points)
            if array.ndim < 2:
                array = array.reshape((1, -1) if is_one_row else (-1, 1))
            columns = list(array.T) if array.ndim == 2 else []
        is_nested = (c.dtype == object and any(map(np.ndim, c)) for c in columns)
        if {c.shape for c in columns} != {(len(columns[0]) if columns else 0,)} or any(is_nested):
            raise InputError(
                tr(
                    "The points must be rows of numbers or words, and every row must have the same"
                    " length."
                )
            )
        is_named = any(isinstance(name, str) for name in names)
        return cls(columns, [tidy(str(name)) for name in names] if is_named else None)

    @property
    def is_numeric(self) -> bool:
        return all(column.dtype.kind in "biuf" for column in self.columns)

    @property
    def categories(self) -> list[int]:
        """The indices of the columns that a data frame declares to be categories."""
        return [place for place, column in enumerate(self.columns) if hasattr(column, "cat")]


def _array(values: Any) -> NDArray[Any]:
    """Converts values to an array in which numbers stay numbers.

    NumPy's own conversion would turn the numbers in a list into text if the list also has words.
    """
    if hasattr(values, "dtype"):
        return np.asarray(values)
    with suppress(ValueError, TypeError):
        if (array := np.asarray(values)).dtype.kind in "biuf":
            return array
    try:
        return np.asarray(values, dtype=object)
    except ValueError:
        return np.empty((0, 0))


def cells(values: Any, *, truths_are_words: bool = True) -> Sequence[str]:
    """Converts one column's values to a table's cells. None, NaN and NaT are missing values."""
    entries = _array(values).ravel()
    if entries.dtype.kind in "iuf" or (entries.dtype.kind == "b" and not truths_are_words):
        return NumberCells(entries)
    if entries.dtype.kind == "M":
        entries = np.datetime_as_string(entries, "s")
    return [
        as_text(entry if truths_are_words or not isinstance(entry, bool) else int(entry)) or ""
        for entry in entries.tolist()
    ]


def entries_for_points(role: str, values: ArrayLike, count: int) -> Sequence[str]:
    """Converts the labels, the target, the weights or the row names to one cell for each point."""
    entries = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if entries.shape not in ((count,), (count, 1)):
        message = tr(
            "Each point needs one {entry}. There are {count:,} points, but the array has shape"
            " {shape}."
        )
        raise InputError(message.format(entry=role, count=count, shape=entries.shape))
    if role in ("target", "weight"):
        return cells(values, truths_are_words=False)
    if entries.dtype == object:
        return [as_text(entry) or "" for entry in entries.ravel()]
    distinct, places = np.unique(entries.ravel(), return_inverse=True)  # each is written out once
    texts = [as_text(entry) or "" for entry in distinct.tolist()]
    return [texts[place] for place in places.tolist()]


def as_text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else exact(float(value))
    return tidy(str(value))


def labels_as_given(names: Sequence[str], given: ArrayLike) -> NDArray[Any]:
    """Returns the user's own label for each class. A class that joins several labels keeps its
    name.
    """
    entries = np.asarray(given, dtype=None if hasattr(given, "dtype") else object).ravel()
    own: dict[str, Any] = {}
    for label in dict.fromkeys(entries.tolist()):
        with suppress(InputError):  # a gap, or a label that was left out
            own.setdefault(class_named(as_text(label) or "", names), label)
    labels = [own.get(name, name) for name in names]
    if entries.dtype != object and len(own) == len(names):
        return np.array(labels, dtype=entries.dtype)
    return np.array(labels, dtype=None if len({*map(type, labels)}) == 1 else object)


def labels_as_written(names: Sequence[str]) -> NDArray[Any]:
    """Returns labels for the classes of a file or a preset: numbers or booleans if all are, or
    text.
    """
    if all(name.lower() in _TRUTHS for name in names):
        return np.array([_TRUTHS[name.lower()] for name in names])
    numbers = np.array([number(name) for name in names])
    if not np.isfinite(numbers).all() or len(set(numbers)) < len(names):
        return np.array(names)
    are_whole = (numbers == numbers.round()).all() and np.abs(numbers).max() < 2**53
    return numbers.astype(int) if are_whole else numbers
