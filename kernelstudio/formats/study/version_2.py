"""Version 2: any study. The dataset is one entry, so that several studies can share it."""

import base64
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.json_layout import Pace, Rows
from kernelstudio.formats.study.options import Reader, changed_fields, each, plain, read, record
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.study import Study

DATASET_KEYS = ("dataset",)

# Nobody reads more values than this. Packed, they take half the room and a fortieth of the time.
READABLE_VALUES = 100_000
_PACKED = np.dtype("<f8")


def entries(study: Study, pace: Pace) -> dict[str, object]:
    return {**changed_fields(study, but="dataset"), "dataset": _written(study.dataset, pace)}


def _written(dataset: Dataset, pace: Pace) -> dict[str, object]:
    def line(row: Floats) -> str:
        if dataset.points.size <= READABLE_VALUES:
            return repr(row.tolist())
        return f'"{base64.b64encode(row.astype(_PACKED).tobytes()).decode()}"'

    given = {f.name: getattr(dataset, f.name) for f in fields(dataset) if f.name != "points"}
    lists = {key: item.tolist() for key, item in given.items() if isinstance(item, np.ndarray)}
    others = {key: plain(item) for key, item in given.items() if key not in lists and item}
    return {**others, **lists, "points": Rows(map(line, pace(dataset.points)))}


def listed_points(document: dict[str, Any]) -> object:
    return entry.get("points") if isinstance(entry := document.get("dataset"), dict) else None


def dataset(entries: Mapping[str, Entry]) -> Dataset:
    given = read(entries["dataset"], DATASET, "points")
    found = Dataset(classes=given.pop("classes", None), **given)
    if (found.roles.target or 0) >= found.dimension:
        Entry(None, "dataset.roles.target").refuse(tr("{name} must be one of the columns."))
    return found


def _points(entry: Entry) -> Floats:
    rows: list[Floats] = []
    for row in entry.items():
        values = _unpacked(row) if isinstance(row.value, str) else np.array(row.numbers())
        if rows and len(values) != len(rows[0]):
            row.refuse(tr("{name} must be as long as the first point."))
        rows.append(values)
    return np.array(rows)


def _unpacked(row: Entry) -> Floats:
    try:
        return np.frombuffer(base64.b64decode(row.value, validate=True), _PACKED)
    except ValueError:
        row.refuse(tr("{name} must be a list of numbers, or their bytes in Base64."))


def _columns(entry: Entry) -> frozenset[int]:
    return frozenset(map(Entry.index, entry.items()))


DATASET: dict[str, Reader] = {
    "points": _points,
    "classes": each(Entry.index),
    "class_names": each(Entry.label),
    "feature_names": each(Entry.label),
    "values": Entry.numbers,
    "value_name": Entry.label,
    "weights": Entry.numbers,
    "is_test": each(Entry.flag),
    "row_names": each(Entry.label),
    "roles": record(Roles, {"ignored": _columns, "target": Entry.index}),
}
