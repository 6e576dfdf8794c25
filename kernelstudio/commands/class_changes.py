"""Adds, renames and removes classes, and keeps their custom weights in step."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import shown_names
from kernelstudio.study import Study


def with_class_added(study: Study) -> Study:
    """Adds a class that is named by a letter. The third class is C, if that name is free."""
    names = study.dataset.class_names
    letters = ascii_uppercase[len(names) :] + ascii_uppercase
    name = next((letter for letter in letters if letter not in names), "")
    return study.with_dataset(replace(study.dataset, class_names=(*names, name)))


def with_class_renamed(study: Study, index: int, name: str) -> Study:
    names, name = list(study.dataset.class_names), name.strip()
    shown = shown_names(study.dataset.class_names)
    if name in (names[index], shown[index]):
        return study
    if not name:
        raise InputError(tr("A class needs a name."))
    if name in names or name in shown:
        raise InputError(tr("There is already a class named “{name}”.").format(name=name))
    old, names[index] = names[index], name
    renamed = study.with_dataset(replace(study.dataset, class_names=tuple(names)))
    return _with_weight_moved(renamed, old, name)


def with_class_removed(study: Study, index: int) -> Study:
    """Removes a class and its points."""
    dataset, names = study.dataset, list(study.dataset.class_names)
    kept = dataset.subset(np.flatnonzero(dataset.classes != index))
    assert kept.classes is not None
    name = names.pop(index)
    kept = replace(kept, classes=kept.classes - (kept.classes > index), class_names=tuple(names))
    return _with_weight_moved(study.with_dataset(kept), name, None)


def _with_weight_moved(study: Study, old: str, new: str | None) -> Study:
    if (weights := study.settings.class_weights) == "balanced":
        return study
    moved = tuple(
        (now, weight)
        for name, weight in weights
        if name != new and (now := new if name == old else name) is not None
    )
    return study.with_settings(replace(study.settings, class_weights=moved))
