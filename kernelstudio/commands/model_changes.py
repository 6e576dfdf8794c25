"""Changes a study's model, features or target, and updates the settings that depend on them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.tuning import suited_settings, suited_values
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data import training_set
from kernelstudio.learning.data.dataset import SIGNS, Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.models.svm import SoftMargin
from kernelstudio.learning.models.svr import Svr
from kernelstudio.learning.settings import PARAMETERS, Settings
from kernelstudio.learning.tasks import REGRESSION
from kernelstudio.learning.training import prepared
from kernelstudio.study import Source, Study


def with_model(study: Study, model: str) -> Study:
    """Returns the study with another model, and with all its points.

    If the model needs classes and the points have none, they all start in the first class.
    """
    changed = study.with_model(model)
    if changed.settings.task is study.settings.task:
        return changed
    dataset = training_set.arranged_for(study.dataset, changed.settings.task)
    if changed.settings.task.needs_classes:
        if dataset.classes is None:
            dataset = replace(dataset, classes=np.zeros(len(dataset), np.intp), class_names=SIGNS)
    elif dataset.class_names == SIGNS and dataset.class_counts[0] == len(dataset) > 0:
        dataset = replace(dataset, classes=None)  # the user never set a class
    return _resuited(study, changed.with_dataset(dataset))


def with_features(study: Study, columns: Iterable[int]) -> Study:
    dataset = training_set.with_feature_columns(study.dataset, study.settings.task, columns)
    return _resuited(study, study.with_dataset(dataset))


def with_target(study: Study, column: int) -> Study:
    """Returns the study set to predict a column: by regression for numbers, or as classes for
    words.
    """
    dataset, task, changed = study.dataset, study.settings.task, study
    if dataset.types[column].has_words:
        dataset = training_set.with_label(dataset, column)
        changed = study if task.needs_classes else study.with_model(SoftMargin.name)
        if study.settings.class_weights != "balanced":  # they were typed for other classes
            changed = changed.with_suited(replace(changed.settings, class_weights=()))
    else:
        dataset = training_set.with_target_column(
            training_set.arranged_for(dataset, REGRESSION), column
        )
        changed = study if task.has_target else study.with_model(Svr.name)
    return _resuited(study, changed.with_dataset(dataset))


def with_standardising(study: Study, is_on: bool) -> Study:
    return _resuited(study, study.with_settings(replace(study.settings, standardise=is_on)))


def with_preset(study: Study, choice: PresetChoice, dataset: Dataset) -> Study:
    """Returns the study with a preset's points, and those of its settings that work for them."""
    settings = replace(study.settings, held_mean=None)
    is_new = study.preset is None or study.preset.name != choice.name
    if is_new and settings.class_weights != "balanced":
        settings = replace(settings, class_weights=())  # they were typed for other classes
    if not is_new and dataset.dimension == study.dataset.dimension:
        dataset = replace(dataset, roles=study.dataset.roles)
    study = replace(study, new_rows=None, searches=study.searches_of(dataset)) if is_new else study
    changed = replace(
        study.with_dataset(dataset), preset=choice, settings=settings, source=Source()
    )
    try:
        points = prepared(dataset, settings)[0].points
    except InputError:
        suited = suited_settings(dataset, Settings(default_model(choice.preset.task)))
        return replace(changed, settings=suited, chosen=frozenset())
    if is_new and not _takes(settings, points):
        return changed.with_space(Gaussian.name)
    return changed


def with_table(study: Study, table: Study, *, is_saved: bool) -> Study:
    """Returns `table` with the settings that the user chose or saved in `study`.

    Settings that do not work for the table's points, and all the others, are chosen to suit it.
    """
    before, dataset, start = study.settings, table.dataset, table.settings
    values = before.by_name()
    kept = set(values if is_saved else study.chosen & values.keys())
    if GAMMA.name in kept:  # it is in the units that standardising gives, or does not give
        kept.add("standardise")
    if kept & {"space", "formula"}:
        kept |= {"space", "formula", *["model"] * before.is_lift}
    if before.task is not start.task:
        kept.discard("model")
    if before.class_weights != "balanced" and study.dataset.class_names != dataset.class_names:
        kept.discard("class_weights")

    def settings_with(names: set[str]) -> Settings:
        own = replace(start, **{name: values[name] for name in names - before.values.keys()})
        own = own.with_values(**{name: values[name] for name in names & own.values.keys()})
        return suited_settings(dataset, own, names)

    settings = settings_with(kept)
    if not _takes(settings, prepared(dataset, settings)[0].points):
        kept -= {"space", "formula", "model", GAMMA.name, "standardise"}
        settings = settings_with(kept)
    searches = study.searches_of(dataset)
    return replace(table, settings=settings, chosen=frozenset(kept), searches=searches)


def _takes(settings: Settings, points: Floats) -> bool:
    """Whether the kernel or lift has a value at each of these points."""
    if settings.kernel_kind.needs_plane and points.shape[1] > 2:
        return False
    try:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(settings.kernel(points).diagonal(points)).all())
    except InputError:
        return False


def _suited(study: Study) -> dict[str, float]:
    """Returns the parameter values that the rules of thumb give for this study, or else the
    defaults.
    """
    settings = replace(study.settings, values={})
    try:
        return {**settings.values, **suited_values(study.dataset, settings)}
    except InputError:  # the status line gives the reason
        return dict(settings.values)


def _resuited(before: Study, after: Study) -> Study:
    """Applies the rules of thumb again after a change.

    A value is updated if it followed its rule or was the default, and the user did not set it. A
    default γ stays, because it shapes the picture that the user was looking at.
    """
    if after == before:
        return before
    old, new = _suited(before), _suited(after)
    values = {
        name: new[name]
        for name, value in before.settings.values.items()
        if name in PARAMETERS  # a free name in a typed formula has no rule of thumb
        and name not in after.chosen
        and (value == old[name] or (value == PARAMETERS[name].default and name != GAMMA.name))
    }
    return after.with_suited(replace(after.settings.with_values(**values), held_mean=None))
