"""Version 2: any study. The dataset is one entry, so that several studies can share it."""

import base64
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.json_layout import Pace, Rows, one_line
from kernelstudio.formats.study.options import (
    STUDY,
    Reader,
    changed_fields,
    each,
    one_of,
    plain,
    read,
    record,
)
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.lessons.lesson import TOOL_ACHIEVEMENTS
from kernelstudio.study import VIEW_NAMES, Scene, Study

DATASET_KEYS = ("dataset", "datasets", "scenes")

# Nobody reads more values than this. Packed, they take half the room and a fortieth of the time.
READABLE_VALUES = 100_000
_PACKED = np.dtype("<f8")


def entries(study: Study, pace: Pace) -> dict[str, object]:
    written = changed_fields(replace(study, scenes=()), but="dataset")
    if study.scenes:
        distinct = dict.fromkeys([study.dataset, *(scene.study.dataset for scene in study.scenes)])
        numbers = {dataset: number for number, dataset in enumerate(distinct)}
        written["scenes"] = Rows(_scene(s, numbers[s.study.dataset]) for s in pace(study.scenes))
        written["datasets"] = {str(n): _written(each, pace) for each, n in numbers.items() if n}
    return {**written, "dataset": _written(study.dataset, pace)}


def _scene(scene: Scene, dataset: int) -> str:
    """Its points are the study's own, unless it names one of `datasets`."""
    study = scene.study
    own = {"text": scene.text, "tool": scene.tool, "tab": scene.tab, "maximised": scene.view}
    own |= {"tool_fills": scene.tool_fills, "dataset": str(dataset) if dataset else None}
    given = {key: item for key, item in own.items() if item} | changed_fields(study, but="dataset")
    if study.multipliers and len(study.multipliers) == len(study.dataset):
        given["multipliers"] = study.multipliers
    return one_line(given)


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
    return _dataset(entries["dataset"])


def scenes(entries: Mapping[str, Entry], own: Dataset) -> tuple[Scene, ...]:
    table = entries.get("datasets", Entry({}))
    datasets = {name: _dataset(entry) for name, entry in table.members(table.value).items()}
    readers = {**STUDY, **SCENE, "dataset": one_of(datasets), "multipliers": lambda entry: entry}

    def scene(entry: Entry) -> Scene:
        given = read(entry, readers)
        points = datasets.get(given.pop("dataset", ""), own)
        shown = {key: given.pop(key) for key in SCENE if key in given}
        if saved := given.get("multipliers"):
            given["multipliers"] = tuple(saved.numbers(len(points)))
        return Scene(Study(points, **given), view=shown.pop("maximised", None), **shown)

    return tuple(map(scene, entries.get("scenes", Entry([])).items()))


def _dataset(entry: Entry) -> Dataset:
    given = read(entry, DATASET, "points")
    found = Dataset(classes=given.pop("classes", None), **given)
    if (found.roles.target or 0) >= found.dimension:
        Entry(None, f"{entry.place}.roles.target").refuse(tr("{name} must be one of the columns."))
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


SCENE: dict[str, Reader] = {
    "text": Entry.label,
    "tool": one_of(TOOL_ACHIEVEMENTS),
    "tab": Entry.index,
    "tool_fills": Entry.flag,
    "maximised": one_of(VIEW_NAMES),
}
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
