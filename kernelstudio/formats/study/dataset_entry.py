"""Reads and writes a dataset as one JSON entry, which a study and its scenes can share."""

import base64
import math
from dataclasses import fields
from weakref import WeakKeyDictionary

import numpy as np

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.entries import Reader, built, each, plain, read, readers_of
from kernelstudio.formats.study.json_layout import Pace, Rows, laid_out
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset

# More values than this are packed in Base64, which takes half the space and 1/40 of the time.
READABLE_VALUES = 100_000
_PACKED = np.dtype("<f8")
LONGEST_NUMBER = len("-2.2250738585072014e-308, ")
_AROUND_A_ROW = 16  # bytes of indentation, brackets and padding
_sizes: WeakKeyDictionary[Dataset, int] = WeakKeyDictionary()


def dataset_entry(dataset: Dataset, pace: Pace) -> dict[str, object]:
    def line(row: Floats) -> str:
        if dataset.points.size <= READABLE_VALUES:
            return repr(row.tolist()).replace("nan", "null")  # a missing value
        return f'"{base64.b64encode(row.astype(_PACKED).tobytes()).decode()}"'

    given = {f.name: getattr(dataset, f.name) for f in fields(dataset) if f.name != "points"}
    lists = {key: item.tolist() for key, item in given.items() if isinstance(item, np.ndarray)}
    others = {key: plain(item) for key, item in given.items() if key not in lists and item}
    return {**others, **lists, "points": Rows(map(line, pace(dataset.points)))}


def dataset_size(dataset: Dataset) -> int:
    """Returns an upper bound on the bytes that the dataset's entry takes.

    The points are slow to write, so their size is worked out from their count.
    """
    if dataset not in _sizes:
        values = dataset.points.size
        per_value = LONGEST_NUMBER if values <= READABLE_VALUES else _PACKED.itemsize * 4 / 3
        others = laid_out({"datasets": {"1": dataset_entry(dataset, lambda rows: ())}})
        _sizes[dataset] = len(others) + math.ceil(per_value * values) + _AROUND_A_ROW * len(dataset)
    return _sizes[dataset]


def read_dataset(entry: Entry) -> Dataset:
    given = read(entry, DATASET, "points")
    found: Dataset = built(entry, Dataset, classes=given.pop("classes", None), **given)
    if (found.roles.target or 0) >= found.dimension:
        Entry(None, f"{entry.place}.roles.target").refuse(tr("{name} must be one of the columns."))
    return found


def _points(entry: Entry) -> Floats:
    rows: list[Floats] = []
    for row in entry.items():
        values = _unpacked(row) if isinstance(row.value, str) else _listed(row)
        if rows and len(values) != len(rows[0]):
            row.refuse(tr("{name} must have as many values as the first point."))
        rows.append(values)
    return np.stack(rows) if rows else np.array([])  # np.array(rows) would hold up other threads


def _listed(row: Entry) -> Floats:
    if isinstance(row.value, list) and None in row.value:
        return np.array([np.nan if cell.value is None else cell.number() for cell in row.items()])
    return np.array(row.numbers())


def _unpacked(row: Entry) -> Floats:
    try:
        return np.frombuffer(base64.b64decode(row.value, validate=True), _PACKED)
    except ValueError:
        row.refuse(tr("{name} must be a list of numbers, or their bytes in Base64."))


def _class_names(entry: Entry) -> tuple[str, ...]:
    if len(entry.items()) < 2:
        entry.refuse(tr("{name} must name at least two classes."))
    return tuple(map(Entry.label, entry.items()))


# A field that holds an array needs a reader of its own. Any other is read by its type.
DATASET: dict[str, Reader] = readers_of(
    Dataset,
    points=_points,
    classes=each(Entry.index),
    class_names=_class_names,
    feature_names=each(Entry.label),
    values=Entry.numbers,
    value_name=Entry.label,
    weights=Entry.numbers,
    is_test=each(Entry.flag),
    row_names=each(Entry.label),
)
