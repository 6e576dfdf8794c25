"""Reads and writes a whole study, with its scenes, as the entries of a JSON document."""

import math
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from kernelstudio.formats.json_entries import Entry
from kernelstudio.formats.study.dataset_entry import (
    LONGEST_NUMBER,
    dataset_entry,
    dataset_size,
    read_dataset,
)
from kernelstudio.formats.study.entries import (
    STORED_APART,
    STUDY,
    changed_fields,
    one_of,
    plain,
    read,
    readers_of,
)
from kernelstudio.formats.study.json_layout import Pace, Rows, one_line
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.study import UNKNOWN_SOURCE, Scene, Study
from kernelstudio.tools.catalogue import ACHIEVEMENTS

_AROUND_A_SCENE = 100  # bytes, for its indentation and the names of its dataset and multipliers
# A scene's entries stand beside those of its study, which has a `view` of its own.
SCENE = readers_of(Scene, "study", text=Entry.label, tool=one_of(ACHIEVEMENTS))
SCENE["maximised"] = SCENE.pop("view")
_scene_sizes: dict[int, int] = {}  # by identity, as equal scenes may differ in their multipliers


def study_entries(study: Study, pace: Pace) -> dict[str, object]:
    held = _datasets_of([study, *(scene.study for scene in study.scenes)])
    numbers = {dataset: number for number, dataset in enumerate(dict.fromkeys(held))}
    written = _options(study, numbers)
    if study.scenes:
        written["scenes"] = Rows(_scene(scene, numbers) for scene in pace(study.scenes))
    if len(numbers) > 1:
        written["datasets"] = {str(n): dataset_entry(d, pace) for d, n in numbers.items() if n}
    written["dataset"] = dataset_entry(study.dataset, pace)
    if multipliers := _multipliers(study):
        written["multipliers"] = Rows(repr(float(each)) for each in pace(multipliers))
    return written


def _options(study: Study, numbers: dict[Dataset, int]) -> dict[str, object]:
    """Returns the entries of a study, apart from its dataset, scenes and multipliers.

    The source is always written, because a file that does not give it counts as imported.
    """
    new_rows = {} if study.new_rows is None else {"new_rows": str(numbers[study.new_rows])}
    return {"source": plain(study.source), **new_rows, **changed_fields(study, *STORED_APART)}


def _multipliers(study: Study) -> tuple[float, ...]:
    """Returns the multipliers to save, or none if they could not be read back.

    Leaving them out loses nothing, because they are only the solver's starting point.
    """
    known = study.multipliers or ()
    return known if len(known) == len(study.dataset) and all(map(math.isfinite, known)) else ()


def _scene(scene: Scene, numbers: dict[Dataset, int]) -> str:
    """Returns a scene as one line of JSON.

    The scene uses the study's own points, unless it names one of the entries in `datasets`.
    """
    dataset = numbers[scene.study.dataset]
    own = changed_fields(scene, "study", "view") | {
        "maximised": scene.view,
        "dataset": str(dataset) if dataset else None,
    }
    given = (
        own | _options(scene.study, numbers) | {"multipliers": _multipliers(scene.study) or None}
    )
    return one_line({key: item for key, item in given.items() if item is not None})


def _datasets_of(studies: Iterable[Study]) -> list[Dataset]:
    return [each for one in studies for each in (one.dataset, one.new_rows) if each is not None]


def scenes_size(scenes: Sequence[Scene]) -> int:
    """Returns an upper bound on the bytes that these scenes and their points take in a file."""
    datasets = {*_datasets_of(scene.study for scene in scenes)}
    return sum(map(dataset_size, datasets)) + sum(map(_scene_size, scenes))


def _scene_size(scene: Scene) -> int:
    """Returns an upper bound on the bytes that a scene takes, without its points.

    The size is cached while the scene exists, because each capture adds up all the scenes.
    """
    if id(scene) not in _scene_sizes:
        bare = replace(scene, study=replace(scene.study, multipliers=None))
        text = _scene(bare, dict.fromkeys(_datasets_of([scene.study]), 1))
        multipliers = scene.study.multipliers or ()
        zeros = multipliers.count(0)
        numbers = len("-0.0, ") * zeros + LONGEST_NUMBER * (len(multipliers) - zeros)
        _scene_sizes[id(scene)] = len(text.encode(errors="replace")) + numbers + _AROUND_A_SCENE
        weakref.finalize(scene, _scene_sizes.pop, id(scene))
    return _scene_sizes[id(scene)]


def read_study(root: Entry) -> Study:
    unread = dict.fromkeys(("format", "version", "datasets", *STORED_APART), _unread)
    given = read(root, STUDY | unread, "dataset")
    own = read_dataset(given["dataset"])
    table = given.get("datasets", Entry({}))
    datasets = {name: read_dataset(entry) for name, entry in table.members(table.value).items()}
    datasets = {"0": own, **datasets}
    readers = STUDY | SCENE | dict.fromkeys(("new_rows", "multipliers"), _unread)
    readers["dataset"] = one_of(datasets)

    def scene(entry: Entry) -> Scene:
        parts = read(entry, readers)
        study = _study(entry, parts, datasets[parts.get("dataset", "0")], datasets)
        shown = {key: item for key, item in parts.items() if key in SCENE}
        return Scene(study, view=shown.pop("maximised", None), **shown)

    scenes = tuple(map(scene, given.get("scenes", Entry([])).items()))
    return replace(_study(root, given, own, datasets), scenes=scenes)


def _unread(entry: Entry) -> Entry:
    return entry


def _study(
    entry: Entry, given: dict[str, Any], dataset: Dataset, datasets: dict[str, Dataset]
) -> Study:
    parts = {key: item for key, item in given.items() if key in STUDY}
    parts.setdefault("source", UNKNOWN_SOURCE)
    if named := given.get("new_rows"):
        parts["new_rows"] = datasets[one_of(datasets)(named)]
    if saved := given.get("multipliers"):
        parts["multipliers"] = tuple(saved.numbers(len(dataset)))
    study = Study(dataset, **parts)
    if study.view.slice != given.get("view", study.view).slice:
        place = f"{entry.place}.view.slice.columns".lstrip(".")
        Entry(None, place).refuse(tr("{name} must be two of the columns, counted from 0."))
    return study
