"""The parts of a study that the user made: their own points, their notes and their title."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from kernelstudio.learning.data.dataset import Roles
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Study

preset_points = lru_cache(maxsize=2)(PresetChoice.dataset)


def has_own_points(study: Study) -> bool:
    """Whether drawing the points again from a preset would lose any work."""
    dataset = study.dataset
    if study.preset is None:
        return len(dataset) > 0
    if dataset.roles != Roles():  # a choice of columns changes no point
        dataset = replace(dataset, roles=Roles())
    return len(dataset) > 0 and dataset != preset_points(study.preset)


def parts_of(study: Study, scenes: Iterable[Scene] = ()) -> set[Hashable]:
    """Returns the dataset, new rows, title and notes of the study and of each scene."""
    studies = (study, *(scene.study for scene in scenes))
    return {
        part
        for each in studies
        for part in (each.dataset, each.new_rows, each.annotations.title, *each.annotations.notes)
        if part not in (None, "")
    }


@dataclass(frozen=True, eq=False)
class ReplacedWork:
    """A study that another study replaced, and the user's own parts that were lost with it."""

    study: Study
    parts: frozenset[Hashable]


def replaced_work(before: Study, after: Study, scenes: Iterable[Scene]) -> tuple[ReplacedWork, ...]:
    """Returns one entry if `before` has work that neither `after` nor a scene holds."""
    parts = parts_of(before) - parts_of(after, scenes)
    if not has_own_points(before):
        parts.discard(before.dataset)
    return (ReplacedWork(before, frozenset(parts)),) if parts else ()
