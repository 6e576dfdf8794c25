"""Study files: versioned JSON that a person can read, and that loses no bit of a point."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.json_entries import Entry, parse
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, SIDES, SIGNS, Dataset, check_count
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.numerals import short
from kernelstudio.study import (
    VIEW_NAMES,
    Camera,
    Colours,
    FigureOptions,
    LiftedAs,
    Limits,
    Study,
    ViewOptions,
)

Pace = Callable[[Iterable[Any]], Iterable[Any]]

SUFFIX = ".kstudio"
FORMAT = "kernelstudio-study"
VERSION = 1
SIZE_LIMIT = 10_000_000  # bytes; the most points take a fifth of this, or half when indented
# A view may be zoomed far out from the farthest point, but its squares must not overflow.
_VIEW_LIMIT = COORDINATE_LIMIT**2
_PARAMETERS_OF_VERSION_1 = ("C", "update_limit", "degree", "gamma", "coef0", "sigma")
_KEYS = (
    *("format", "version", "settings", "model_chosen", "preset", "view"),
    *("classes", "axes", "points", "multipliers"),
)


def is_study(data: bytes) -> bool:
    """Whether these bytes are meant as a study, even a damaged one."""
    text = data[:SIZE_LIMIT].decode(json.detect_encoding(data), errors="replace")
    # A comment or a chat's fence above it is a fault to name, and no reason to read a table.
    return text.lstrip().startswith(("{", "/", "```")) and f'"{FORMAT}"' in text


def save(study: Study, path: Path, pace: Pace = iter) -> None:
    write_atomically(path, dumps(study, pace))


def dumps(study: Study, pace: Pace = iter) -> bytes:
    """The long lists pass through `pace`, which may pause between their rows."""
    dataset, settings, view, preset = study.dataset, study.settings, study.view, study.preset
    head = {
        "format": FORMAT,
        "version": VERSION,
        "settings": {
            "model": settings.model,
            "space": settings.space,
            "parameters": {name: settings.values[name] for name in _PARAMETERS_OF_VERSION_1},
            "formula": settings.formula,
            "held_mean": settings.held_mean,
        },
        "model_chosen": study.model_chosen,
        "preset": preset and {"name": preset.name, "parameters": dict(preset.values)},
        "view": {
            "limits": view.limits._asdict() if view.limits and _is_sound(view.limits) else None,
            "camera": view.camera._asdict(),
            "lifted_as": view.lifted_as,
            "figure": asdict(view.figure),
        },
        "classes": dataset.sides,
        "axes": dataset.feature_names,
    }
    entries = {key: _indented(value) for key, value in head.items()}
    rows = zip(*dataset.points.T.tolist(), dataset.labels.tolist(), strict=True)
    entries["points"] = _block("[]", [f"[{x1!r}, {x2!r}, {y:.0f}]" for x1, x2, y in pace(rows)])
    if study.multipliers is not None and len(study.multipliers) == len(dataset):
        entries["multipliers"] = _block(
            "[]", [repr(float(each)) for each in pace(study.multipliers)]
        )
    text = _block("{}", [f'"{key}": {value}' for key, value in entries.items()], depth=0)
    return f"{text}\n".encode(errors="replace")


def _is_sound(limits: Limits) -> bool:
    """A view zoomed past all use is left out of the file, so that the points still open."""
    has_area = limits.left < limits.right and limits.bottom < limits.top
    return has_area and max(map(abs, limits)) <= _VIEW_LIMIT


def _indented(value: object) -> str:
    def compact(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=np.generic.item)

    if not isinstance(value, dict):
        return compact(value)
    return _block("{}", [f'"{key}": {compact(item)}' for key, item in value.items()])


def _block(brackets: str, lines: list[str], depth: int = 1) -> str:
    outer, inner = "\n" + "  " * depth, "\n" + "  " * (depth + 1)
    return (
        brackets[0] + inner + f",{inner}".join(lines) + outer + brackets[1] if lines else brackets
    )


def loads(data: bytes) -> Study:
    """Raises InputError, naming the cause, for anything but a whole and valid study."""
    if len(data) > SIZE_LIMIT:
        message = tr("The study is larger than the limit of {limit} MB.")
        raise InputError(message.format(limit=SIZE_LIMIT // 10**6))
    if not data.strip(b"\0 \t\r\n"):
        raise InputError(tr("The study file is empty."))
    root = _or_damaged(lambda: parse(data))
    if not isinstance(root.value, dict) or root.value.get("format") != FORMAT:
        raise InputError(tr("The file is JSON, but not a Kernel Studio study."))
    # The version comes first, as a newer one may change everything else.
    version = _or_damaged(Entry(root.value.get("version"), "version").whole)
    if version > VERSION:
        message = tr(
            "The study was saved by a newer Kernel Studio, in version {found} of the format. "
            "This one reads up to version {known}: update it to open the study."
        )
        raise InputError(message.format(found=short(version), known=VERSION))
    if isinstance(points := root.value.get("points"), list):
        check_count(len(points))
    study: Study = _or_damaged(lambda: _study(root))
    return study


def _or_damaged(read: Callable[[], Any]) -> Any:
    try:
        return read()
    except InputError as cause:
        raise InputError(tr("The study is damaged. {cause}").format(cause=cause)) from None


def _read(entry: Entry, readers: Mapping[str, Callable[[Entry], Any]], *needed: str) -> Any:
    """The entries that are there, each through its reader. The others keep their defaults."""
    return {key: readers[key](item) for key, item in entry.members(readers, needed).items()}


def _study(root: Entry) -> Study:
    entries = root.members(_KEYS, ["points"])
    dataset = _dataset(entries)
    readers: dict[str, Callable[[Entry], Any]] = {
        "settings": _settings,
        "view": _view,
        "preset": _preset,
        "model_chosen": Entry.flag,
        "multipliers": lambda entry: tuple(entry.numbers(len(dataset))),
    }
    parts = {key: read(entries[key]) for key, read in readers.items() if key in entries}
    return Study(dataset, **parts)


def _dataset(entries: Mapping[str, Entry]) -> Dataset:
    rows = entries["points"].items()
    table = np.array([row.numbers(3) for row in rows]).reshape(-1, 3)
    for index in np.flatnonzero(np.abs(table[:, 2]) != 1):
        rows[index].refuse(tr("The label in {name} must be −1 or 1."))
    names: dict[str, Any] = {}
    if classes := entries.get("classes"):
        given = _read(classes, dict.fromkeys(SIDES, _name))
        names["class_names"] = tuple(map(given.get, SIDES, SIGNS))
    if axes := entries.get("axes"):
        names["feature_names"] = tuple(map(_name, axes.items(2)))
    return Dataset.binary(table[:, :2], table[:, 2], **names)


def _name(entry: Entry) -> str:
    """Control characters cannot be drawn, and would make an exported SVG invalid."""
    return entry.text().translate(dict.fromkeys(range(ord(" ")), " "))


def _settings(entry: Entry) -> Settings:
    fields = _read(
        entry,
        {
            "model": lambda model: model.one_of(MODELS),
            "space": lambda space: space.one_of(SPACES),
            "parameters": lambda values: _read(values, dict.fromkeys(PARAMETERS, Entry.number)),
            "formula": Entry.text,
            "held_mean": lambda mean: tuple(map(_place, mean.items(2))),
        },
    )
    return Settings(values=fields.pop("parameters", {}), **fields)


def _preset(entry: Entry) -> PresetChoice:
    entries = entry.members(("name", "parameters"), ["name"])
    preset = PRESETS[entries["name"].one_of(PRESETS)]
    readers = {parameter.name: Entry.number for parameter in preset.parameters}
    values = entries.get("parameters")
    return PresetChoice(preset.name, _read(values, readers) if values else {})


def _view(entry: Entry) -> ViewOptions:
    readers: dict[str, Callable[[Entry], Any]] = {
        "limits": _limits,
        "camera": lambda camera: Camera(**_read(camera, dict.fromkeys(Camera._fields, _place))),
        "lifted_as": lambda kind: kind.one_of(get_args(LiftedAs)),
        "figure": _figure,
    }
    return ViewOptions(**_read(entry, readers))


def _place(entry: Entry) -> float:
    if abs(entry.number()) > _VIEW_LIMIT:
        entry.refuse(tr("{name} must be no larger than {limit}."), limit=short(_VIEW_LIMIT))
    return entry.number()


def _limits(entry: Entry) -> Limits:
    limits = Limits(**_read(entry, dict.fromkeys(Limits._fields, _place), *Limits._fields))
    if not _is_sound(limits):
        entry.refuse(tr("In {name}, left must be less than right, and bottom less than top."))
    return limits


def _figure(entry: Entry) -> FigureOptions:
    readers: dict[str, Callable[[Entry], Any]] = {
        "views": _views,
        "width": Entry.positive,
        "height": Entry.positive,
        "unit": lambda unit: unit.one_of(("cm", "in")),
        "dpi": Entry.whole,
        "colours": lambda colours: colours.one_of(get_args(Colours)),
        **dict.fromkeys(("legend", "caption", "embed_study"), Entry.flag),
    }
    return FigureOptions(**_read(entry, readers))


def _views(entry: Entry) -> tuple[str, ...]:
    views = tuple(view.one_of(VIEW_NAMES) for view in entry.items())
    if not views or len(set(views)) < len(views):
        entry.refuse(tr("{name} must name at least one view, and none twice."))
    return views
