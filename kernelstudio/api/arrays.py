"""Python's arrays and values as the cells of a table, and classes as Python's values again."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import NumberCells, number, tidy
from kernelstudio.formats.tables.classes import class_named
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.numerals import exact

_TRUTHS = {"false": False, "true": True}


def floats(values: ArrayLike) -> Floats:
    try:
        return np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(tr("The points must be rows of numbers, all of one length.")) from None


def cells(role: str, values: ArrayLike, count: int) -> Sequence[str]:
    entries = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if entries.shape not in ((count,), (count, 1)):
        raise InputError(tr("Each point needs one {entry}.").format(entry=role))
    if entries.dtype.kind not in "biufU":
        return [as_text(entry) or "" for entry in entries.astype(object).ravel()]
    if role in ("target", "weight") and entries.dtype.kind != "U":
        return NumberCells(entries.ravel())
    kinds, places = np.unique(entries.ravel(), return_inverse=True)
    names = [as_text(kind) or "" for kind in kinds.tolist()]
    return [names[place] for place in places.tolist()]


def as_text(value: object) -> str | None:
    if value is None:
        return None
    return exact(float(value)) if isinstance(value, float | np.floating) else tidy(str(value))


def labels_as_given(names: Sequence[str], given: ArrayLike) -> NDArray[Any]:
    """For each class, the user's own label. A class that joins several labels keeps its name."""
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
    """For the classes of a file or a preset: numbers or truth values if all are, or else text."""
    if all(name.lower() in _TRUTHS for name in names):
        return np.array([_TRUTHS[name.lower()] for name in names])
    numbers = np.array([number(name) for name in names])
    if not np.isfinite(numbers).all() or len(set(numbers)) < len(names):
        return np.array(names)
    are_whole = (numbers == numbers.round()).all() and np.abs(numbers).max() < 2**53
    return numbers.astype(int) if are_whole else numbers
