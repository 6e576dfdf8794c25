"""Reads a step's `setup` into a study. What it leaves out stays as the step before set it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.opening import contents
from kernelstudio.formats.study.entries import SETTINGS, VIEW, Reader, each
from kernelstudio.formats.study.study_file import SUFFIX, loads
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.evaluation import held_out
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT, Dataset
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.study import Limits, Source, Study, ViewOptions

_PRESET_KEYS = {parameter.name for preset in PRESETS.values() for parameter in preset.parameters}
_KEYS = (
    *("file", "preset", *_PRESET_KEYS, "positive", "negative", "features", "target", "hold_out"),
    *(*SETTINGS, *PARAMETERS, *VIEW),
)


def set_up(entry: Entry, before: Study, folder: Path) -> Study:
    entries = entry.members(_KEYS)

    def given(readers: Mapping[str, Reader]) -> dict[str, Any]:
        return {key: read(entries[key]) for key, read in readers.items() if key in entries}

    study = _with_points(entry, entries, before, folder)
    settings, view = study.settings, study.view
    if "space" in entries:
        settings, view = replace(settings, held_mean=None), replace(view, lifted_as=None)
    settings = replace(settings, **given(SETTINGS))
    settings = settings.with_values(**given(dict.fromkeys(PARAMETERS, Entry.number)))
    if "formula" in entries and not settings.kernel_kind.is_typed:
        entries["formula"].refuse(tr("{name} is only for the spaces typed-lift and typed-kernel."))
    settings.kernel(study.dataset.points)  # refuses a formula that cannot be parsed
    dataset = _with_roles(study.dataset, entries)
    if share := entries.get("hold_out"):
        if not 0 <= share.number() < 1:
            share.refuse(tr("{name} must be a share from 0 to less than 1, such as 0.3."))
        dataset = held_out(dataset, settings.task, share.number())
    view = replace(view, **given({**VIEW, "limits": _limits}))
    return replace(study.with_suited(settings), dataset=dataset, view=view)


def _with_roles(dataset: Dataset, entries: Mapping[str, Entry]) -> Dataset:
    def column(entry: Entry) -> int:
        if entry.index() >= dataset.dimension:
            entry.refuse(tr("{name} must be the number of one of the columns, counted from 0."))
        return entry.index()

    roles = dataset.roles
    if target := entries.get("target"):
        roles = roles._replace(target=column(target))
    if features := entries.get("features"):
        ticked = {*each(column)(features), roles.target}
        roles = roles._replace(ignored=frozenset(range(dataset.dimension)) - ticked)
    return dataset if roles == dataset.roles else replace(dataset, roles=roles)


def _with_points(entry: Entry, entries: Mapping[str, Entry], before: Study, folder: Path) -> Study:
    values = {name: entries[name].number() for name in _PRESET_KEYS if name in entries}
    has_preset = bool(values) or "preset" in entries
    has_lists = "positive" in entries or "negative" in entries
    if has_preset + has_lists + ("file" in entries) > 1:
        entry.refuse(tr("{name} may have only one of these: a preset, lists of points, a file."))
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
    # View options that refer to the old points' columns, classes or positions are reset.
    view = replace(
        before.view, limits=None, slice=ViewOptions().slice, fitted_plane=None, pair=None
    )
    return replace(before, dataset=dataset, preset=preset, view=view, source=Source())


def _points(entry: Entry | None) -> list[list[float]]:
    return [point.numbers(2) for point in entry.items()] if entry else []


def _saved(entry: Entry, folder: Path) -> Study:
    """Reads a study file. It must be in the lesson's folder, so that the two stay together."""
    name = entry.text()
    if not name.endswith(SUFFIX) or set(name) & set("/\\:\0"):
        entry.refuse(tr("{name} must name a {suffix} file in the lesson's folder."), suffix=SUFFIX)
    return loads(contents(folder / name))


def _limits(entry: Entry) -> Limits:
    limits = Limits(*entry.numbers(4))
    is_ordered = limits.left < limits.right and limits.bottom < limits.top
    if not is_ordered or max(map(abs, limits)) > COORDINATE_LIMIT:
        entry.refuse(
            tr("{name} must be [left, right, bottom, top], with left < right and bottom < top.")
        )
    return limits
