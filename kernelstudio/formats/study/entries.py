"""Turns the parts of a study into JSON entries and back, for study files and lessons.

An entry has the name of its field, and the field's type says how it is read and written. So a new
field needs no line here. Which values a field may have is checked by the class that holds it.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import StrEnum
from inspect import signature
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from kernelstudio.display import FARTHEST_PLACE
from kernelstudio.errors import InputError
from kernelstudio.formats.json_entries import Entry
from kernelstudio.i18n import tr
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import PARAMETERS, SPACES, ClassWeights, Settings
from kernelstudio.learning.training import Pair
from kernelstudio.numerals import short
from kernelstudio.study import Limits, Study, ViewOptions

Reader = Callable[[Entry], Any]


def plain(value: Any) -> Any:
    """Converts a value to JSON's types. A field that has its default value is left out."""
    if isinstance(value, PresetChoice):
        return {"name": value.name, "parameters": dict(value.values)}
    if isinstance(value, Limits) and not value.is_usable:
        return None  # so that the study still opens, with its view around the points
    if isinstance(value, Settings):
        in_use = {parameter.name for parameter in value.parameters}
        kept = {
            name: number
            for name, number in value.values.items()
            if name in in_use or number != PARAMETERS[name].default
        }
        stated = {"model": value.model, "space": value.space, "parameters": kept}
        return stated | changed_fields(value, "values")
    if is_dataclass(value):
        return changed_fields(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def changed_fields(value: Any, *left_out: str) -> dict[str, Any]:
    given = ((f, getattr(value, f.name)) for f in fields(value) if f.name not in left_out)
    return {field.name: plain(item) for field, item in given if item != _default(field)}


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


def readers_of(kind: type, *left_out: str, **own: Reader) -> dict[str, Reader]:
    """Returns a reader for each field of a dataclass or named tuple. `own` replaces or adds
    readers.
    """
    hints = {name: hint for name, hint in get_type_hints(kind).items() if name not in left_out}
    return {name: _reader(hint) for name, hint in hints.items() if name not in own} | own


def read(entry: Entry, readers: Mapping[str, Reader], *needed: str) -> dict[str, Any]:
    """Reads each entry that is present with its reader, and returns the values by name."""
    return {key: readers[key](item) for key, item in entry.members(readers, needed).items()}


def built(entry: Entry, make: Callable[..., Any], /, **given: Any) -> Any:
    """Calls `make`. If it refuses a value, the error also names the entry."""
    try:
        return make(**given)
    except InputError as cause:
        entry.refuse(tr("The entry {name} cannot be used. {cause}"), cause=cause)


def each(reader: Reader, count: int | None = None) -> Reader:
    return lambda entry: tuple(map(reader, entry.items(count)))


def one_of(names: Any) -> Reader:
    return lambda entry: entry.one_of(names)


def _reader(hint: Any) -> Reader:
    origin, parts = get_origin(hint), get_args(hint)
    if hint in _BY_TYPE:
        return _BY_TYPE[hint]
    if origin is Literal:
        return one_of(parts)
    if origin in (Union, UnionType):  # None needs no reader, as a null entry counts as left out
        return _either([part for part in parts if part is not NoneType])
    if origin is tuple:
        return each(_reader(parts[0]), None if parts[-1] is ... else len(parts))
    if origin is frozenset:
        items = each(_reader(parts[0]))
        return lambda entry: frozenset(items(entry))
    if origin in (Mapping, dict):
        item = _reader(parts[1])
        return lambda entry: {key: item(e) for key, e in entry.members(entry.value).items()}
    if issubclass(hint, StrEnum):
        return lambda entry: hint(entry.one_of(list(hint)))
    readers = readers_of(hint)
    needed = [name for name, p in signature(hint).parameters.items() if p.default is p.empty]
    return lambda entry: built(entry, hint, **read(entry, readers, *needed))


def _either(hints: list[Any]) -> Reader:
    """Returns a reader for a union of types, which chooses a type by what the entry holds."""
    json_types = {int: float, tuple: list}
    kinds = (get_origin(hint) or hint for hint in hints)
    readers = {json_types.get(k, k): _reader(hint) for k, hint in zip(kinds, hints, strict=True)}
    first = next(iter(readers.values()))
    return lambda entry: readers.get(type(entry.value), first)(entry)


def _place(entry: Entry) -> float:
    if abs(entry.number()) > FARTHEST_PLACE:
        entry.refuse(tr("{name} must be no larger than {limit}."), limit=short(FARTHEST_PLACE))
    return entry.number()


def _class_weights(entry: Entry) -> ClassWeights:
    if isinstance(entry.value, str):
        entry.one_of(["balanced"])
        return "balanced"
    pairs = (pair.items(2) for pair in entry.items())
    return tuple((name.label(), weight.number()) for name, weight in pairs)


def _settings(entry: Entry) -> Settings:
    given = read(entry, {**SETTINGS, "parameters": lambda values: values})
    values = given.pop("parameters", Entry({}))
    settings = built(entry, Settings, **given)  # its formula says which free names there are
    numbers = read(values, dict.fromkeys(settings.values, Entry.number))
    with_values: Settings = built(values, settings.with_values, **numbers)
    return with_values


def _preset(entry: Entry) -> PresetChoice:
    entries = entry.members(("name", "parameters"), ["name"])
    preset = PRESETS[entries["name"].one_of(PRESETS)]
    readers = {parameter.name: Entry.number for parameter in preset.parameters}
    values = entries.get("parameters")
    return PresetChoice(preset.name, read(values, readers) if values else {})


def _limits(entry: Entry) -> Limits:
    limits = Limits(**read(entry, readers_of(Limits), *Limits._fields))
    if not limits.is_usable:
        entry.refuse(tr("In {name}, left must be less than right, and bottom less than top."))
    return limits


def _pair(entry: Entry) -> Pair:
    sides = read(entry, readers_of(Pair), "positive")
    return Pair(sides.get("negative"), sides["positive"])


_BY_TYPE: dict[Any, Reader] = {
    bool: Entry.flag,
    int: Entry.index,
    float: _place,
    str: Entry.text,
    Settings: _settings,
    ClassWeights: _class_weights,
    PresetChoice: _preset,
    Limits: _limits,
    Pair: _pair,
}
SETTINGS = readers_of(Settings, "values", model=one_of(MODELS), space=one_of(SPACES))
VIEW = readers_of(ViewOptions)
# These are stored apart, as they are large or depend on each other.
STORED_APART = ("dataset", "new_rows", "scenes", "multipliers")
STUDY = readers_of(Study, *STORED_APART)
