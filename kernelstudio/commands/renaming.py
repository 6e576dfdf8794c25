"""Renames several columns and classes at once, so that two can swap their names."""

from collections.abc import Mapping
from dataclasses import replace

from kernelstudio.commands.class_changes import with_class_renamed
from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.study import Study


def with_names(study: Study, features: Mapping[int, str], classes: Mapping[int, str]) -> Study:
    old, shown = study.dataset.feature_names, study.dataset.shown_class_names
    names = tuple(features.get(column, name) for column, name in enumerate(old))
    for name in (name for column, name in features.items() if name != old[column]):
        if not name:
            raise InputError(tr("Each feature needs one name."))
        if names.count(name) > 1:
            raise InputError(tr("There is already a column named “{name}”.").format(name=name))
    if names != old:
        study = study.with_dataset(replace(study.dataset, feature_names=names))
        if rows := study.new_rows:  # they are matched to the columns by name
            renamed = dict(zip(old, names, strict=True))
            own = tuple(renamed.get(name, name) for name in rows.feature_names)
            study = replace(study, new_rows=replace(rows, feature_names=own))
    changed = {index: name for index, name in classes.items() if name != shown[index]}
    for index in changed:  # first to a name that nobody can type
        study = with_class_renamed(study, index, f"\0{index}")
    for index, name in changed.items():
        study = with_class_renamed(study, index, name)
    return study
