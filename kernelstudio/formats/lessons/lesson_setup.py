"""The study that a lesson's step sets up. What it leaves out stays as the step before set it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.opening import contents
from kernelstudio.formats.study.study_file import SUFFIX, loads
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, Dataset
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import PARAMETERS, SPACES
from kernelstudio.study import LiftedAs, Limits, Study

_PRESET_KEYS = {parameter.name for preset in PRESETS.values() for parameter in preset.parameters}
_KEYS = (
    *("file", "preset", *_PRESET_KEYS, "positive", "negative"),
    *("model", "space", "formula", *PARAMETERS, "limits", "lifted_as"),
)


def set_up(entry: Entry, before: Study, folder: Path) -> Study:
    entries = entry.members(_KEYS)
    study = _with_points(entry, entries, before, folder)
    settings = study.settings.with_values(
        **{name: entries[name].number() for name in PARAMETERS if name in entries}
    )
    view = study.view
    if model := entries.get("model"):
        settings = replace(settings, model=model.one_of(MODELS))
    if space := entries.get("space"):
        settings = replace(settings, space=space.one_of(SPACES), held_mean=None)
        view = replace(view, lifted_as=None)
    if formula := entries.get("formula"):
        settings = replace(settings, formula=formula.text())
        if not settings.kind.is_typed:
            formula.refuse(tr("{name} needs the space typed-lift or typed-kernel."))
    settings.kernel(study.dataset.points)  # refuses a formula that cannot be parsed
    if limits := entries.get("limits"):
        view = replace(view, limits=_limits(limits))
    if lifted_as := entries.get("lifted_as"):
        view = replace(view, lifted_as=lifted_as.one_of(get_args(LiftedAs)))
    return replace(study.with_settings(settings), view=view)


def _with_points(entry: Entry, entries: Mapping[str, Entry], before: Study, folder: Path) -> Study:
    values = {name: entries[name].number() for name in _PRESET_KEYS if name in entries}
    has_preset = bool(values) or "preset" in entries
    has_lists = "positive" in entries or "negative" in entries
    if has_preset + has_lists + ("file" in entries) > 1:
        entry.refuse(tr("{name} must give only one of a preset, lists of points and a file."))
    if "file" in entries:
        return _saved(entries["file"], folder)
    preset = None
    if has_lists:
        dataset = Dataset.of_classes(*(_points(entries.get(k)) for k in ("positive", "negative")))
    elif has_preset:
        if "preset" in entries or before.preset is None:
            name = entry.members(_KEYS, ["preset"])["preset"].one_of(PRESETS)
            preset = PresetChoice(name, values)
        else:
            preset = PresetChoice(before.preset.name, {**before.preset.values, **values})
        dataset = preset.dataset()
    else:
        return before
    return replace(before, dataset=dataset, preset=preset, view=replace(before.view, limits=None))


def _points(entry: Entry | None) -> list[list[float]]:
    return [point.numbers(2) for point in entry.items()] if entry else []


def _saved(entry: Entry, folder: Path) -> Study:
    """Only from the lesson's own folder, so that the two can be handed round together."""
    name = entry.text()
    if not name.endswith(SUFFIX) or set(name) & set("/\\:\0"):
        entry.refuse(tr("{name} must name a {suffix} file beside the lesson."), suffix=SUFFIX)
    return loads(contents(folder / name))


def _limits(entry: Entry) -> Limits:
    limits = Limits(*entry.numbers(4))
    is_ordered = limits.left < limits.right and limits.bottom < limits.top
    if not is_ordered or max(map(abs, limits)) > COORDINATE_LIMIT:
        entry.refuse(tr("{name} must be [left, right, bottom, top], each pair in rising order."))
    return limits
