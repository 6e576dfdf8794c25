"""A study's settings, view and preset as JSON, for study files and lessons.

An entry has its field's name, and `plain` writes any field. So a new field takes one line here:
its reader, in the table of its class.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any, get_args

from kernelstudio.display import (
    LONGEST_NOTE,
    LONGEST_TITLE,
    MARKER_SCALES,
    MOST_NOTES,
    Annotations,
    Callout,
    Layer,
    Variation,
    drawable,
)
from kernelstudio.formats.json_entries import Entry
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import PARAMETERS, SPACES, ClassWeights, Multiclass, Settings
from kernelstudio.learning.training import Pair
from kernelstudio.numerals import short
from kernelstudio.study import (
    VIEW_NAMES,
    Camera,
    Colours,
    FigureOptions,
    LiftedAs,
    Limits,
    ViewOptions,
)

Reader = Callable[[Entry], Any]
# A view may be zoomed far out from the farthest point, but its squares must not overflow.
_VIEW_LIMIT = COORDINATE_LIMIT**2


def plain(value: Any) -> Any:
    """As JSON holds it. Defaults are left out, so only files that use a new field have it."""
    if isinstance(value, PresetChoice):
        return {"name": value.name, "parameters": dict(value.values)}
    if isinstance(value, Limits) and not is_sound(value):
        return None
    if isinstance(value, Settings):
        in_use = {parameter.name for parameter in value.parameters}
        kept = {
            name: number
            for name, number in value.values.items()
            if name in in_use or number != PARAMETERS[name].default
        }
        stated = {"model": value.model, "space": value.space, "parameters": kept}
        return stated | changed_fields(value, but="values")
    if is_dataclass(value):
        return changed_fields(value)
    if hasattr(value, "_asdict"):
        return {key: plain(item) for key, item in value._asdict().items()}
    if isinstance(value, frozenset):
        return sorted(value)
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def changed_fields(value: Any, but: str = "") -> dict[str, Any]:
    given = ((f, getattr(value, f.name)) for f in fields(value) if f.compare and f.name != but)
    return {field.name: plain(item) for field, item in given if item != _default(field)}


def _default(field: Field[Any]) -> Any:
    return field.default if field.default_factory is MISSING else field.default_factory()


def is_sound(limits: Limits) -> bool:
    """A view zoomed past all use is left out of the file, so that the points still open."""
    has_area = limits.left < limits.right and limits.bottom < limits.top
    return has_area and max(map(abs, limits)) <= _VIEW_LIMIT


def read(entry: Entry, readers: Mapping[str, Reader], *needed: str) -> dict[str, Any]:
    """The entries that are there, each through its reader. The others keep their defaults."""
    return {key: readers[key](item) for key, item in entry.members(readers, needed).items()}


def record(kind: Callable[..., Any], readers: Mapping[str, Reader], *needed: str) -> Reader:
    return lambda entry: kind(**read(entry, readers, *needed))


def each(reader: Reader, count: int | None = None) -> Reader:
    return lambda entry: tuple(map(reader, entry.items(count)))


def one_of(names: Any) -> Reader:
    """Of a collection of names, or of those in a `Literal`."""
    return lambda entry: entry.one_of(get_args(names) or names)


def _place(entry: Entry) -> float:
    if abs(entry.number()) > _VIEW_LIMIT:
        entry.refuse(tr("{name} must be no larger than {limit}."), limit=short(_VIEW_LIMIT))
    return entry.number()


def _class_weights(entry: Entry) -> ClassWeights:
    if isinstance(entry.value, str):
        entry.one_of(["balanced"])
        return "balanced"
    pairs = (pair.items(2) for pair in entry.items())
    return tuple((name.label(), weight.number()) for name, weight in pairs)


def _settings(entry: Entry) -> Settings:
    given = read(entry, SETTINGS)
    values = given.pop("parameters", Entry({}))
    settings = Settings(**given)  # its formula says which free names there are
    return settings.with_values(**read(values, dict.fromkeys(settings.values, Entry.number)))


def _preset(entry: Entry) -> PresetChoice:
    entries = entry.members(("name", "parameters"), ["name"])
    preset = PRESETS[entries["name"].one_of(PRESETS)]
    readers = {parameter.name: Entry.number for parameter in preset.parameters}
    values = entries.get("parameters")
    return PresetChoice(preset.name, read(values, readers) if values else {})


def _limits(entry: Entry) -> Limits:
    limits = Limits(**read(entry, dict.fromkeys(Limits._fields, _place), *Limits._fields))
    if not is_sound(limits):
        entry.refuse(tr("In {name}, left must be less than right, and bottom less than top."))
    return limits


def _pair(entry: Entry) -> Pair:
    sides = read(entry, dict.fromkeys(Pair._fields, Entry.index), "positive")
    return Pair(sides.get("negative"), sides["positive"])


def _choice(entry: Entry) -> str | float:
    return entry.text() if isinstance(entry.value, str) else entry.number()


def _words(entry: Entry, limit: int) -> str:
    if len(entry.text()) > limit:
        entry.refuse(tr("{name} must be no longer than {limit:,} characters."), limit=limit)
    return drawable(entry.text())


def _marker_scale(entry: Entry) -> float:
    low, high = MARKER_SCALES
    if not low <= entry.number() <= high:
        entry.refuse(tr("{name} must be from {low} to {high}."), low=low, high=high)
    return entry.number()


def _notes(entry: Entry) -> tuple[Callout, ...]:
    if len(entry.items()) > MOST_NOTES:
        entry.refuse(tr("A study can have at most {limit} notes."), limit=MOST_NOTES)
    return tuple(map(record(Callout, NOTE, "text", "place"), entry.items()))


def _views(entry: Entry) -> tuple[str, ...]:
    views = tuple(view.one_of(VIEW_NAMES) for view in entry.items())
    if not views or len(set(views)) < len(views):
        entry.refuse(tr("{name} must name at least one view, and none twice."))
    return views


SETTINGS: dict[str, Reader] = {
    "model": one_of(MODELS),
    "space": one_of(SPACES),
    "parameters": lambda entry: entry,
    "formula": Entry.text,
    "held_mean": each(_place, 2),
    "standardise": Entry.flag,
    "class_weights": _class_weights,
    "multiclass": one_of(Multiclass),
}
FIGURE: dict[str, Reader] = {
    "views": _views,
    "width": Entry.positive,
    "height": Entry.positive,
    "unit": one_of(("cm", "in")),
    "dpi": Entry.whole,
    "colours": one_of(Colours),
    "legend": Entry.flag,
    "caption": Entry.flag,
    "embed_study": Entry.flag,
}
VIEW: dict[str, Reader] = {
    "limits": _limits,
    "camera": record(Camera, {"elevation": _place, "azimuth": _place, "is_edge_on": Entry.flag}),
    "lifted_as": one_of(LiftedAs),
    "figure": record(FigureOptions, FIGURE),
    "slice": record(SliceChoice, {"columns": each(Entry.index, 2), "through": each(_place)}),
    "pair": _pair,
    "component": Entry.index,
    "equal_scales": Entry.flag,
    "layers": lambda entry: frozenset(each(one_of(Layer))(entry)),
    "hides_answer": Entry.flag,
    "vary": each(
        record(Variation, {"name": Entry.text, "values": each(_choice)}, *Variation._fields)
    ),
}
NOTE: dict[str, Reader] = {
    "text": lambda entry: _words(entry, LONGEST_NOTE),
    "place": each(_place, 2),
    "tip": each(_place, 2),
    "has_maths": Entry.flag,
    "columns": each(Entry.index),
}
ANNOTATIONS: dict[str, Reader] = {
    "title": lambda entry: _words(entry, LONGEST_TITLE).replace("\n", " "),
    "marker_scale": _marker_scale,
    "notes": _notes,
}
STUDY: dict[str, Reader] = {
    "settings": _settings,
    "view": record(ViewOptions, VIEW),
    "preset": _preset,
    "model_chosen": Entry.flag,
    "annotations": record(Annotations, ANNOTATIONS),
}
