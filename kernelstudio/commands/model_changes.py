"""Changes to what a model learns from, and the settings that follow them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.tuning import OUTLIER_SHARE, suited_settings, suited_values
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data import training_set
from kernelstudio.learning.data.dataset import SIGNS, Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.models.catalogue import default_model
from kernelstudio.learning.models.one_class import NU
from kernelstudio.learning.models.svm import SoftMargin
from kernelstudio.learning.models.svr import Svr
from kernelstudio.learning.settings import PARAMETERS, Settings
from kernelstudio.learning.tasks import REGRESSION, Task
from kernelstudio.learning.training import prepared
from kernelstudio.study import Source, Study


def with_model(study: Study, model: str) -> Study:
    """No point is lost. Points with no classes all start in the first, if they need one."""
    changed = study.with_model(model)
    if changed.settings.task is study.settings.task:
        return changed
    dataset = training_set.arranged_for(study.dataset, changed.settings.task)
    if changed.settings.task is Task.CLASSIFICATION:
        if dataset.classes is None:
            dataset = replace(dataset, classes=np.zeros(len(dataset), np.intp), class_names=SIGNS)
    elif dataset.class_names == SIGNS and dataset.class_counts[0] == len(dataset) > 0:
        dataset = replace(dataset, classes=None)  # none was painted, so the classes say nothing
    return _resuited(study, changed.with_dataset(dataset))


def with_features(study: Study, columns: Iterable[int]) -> Study:
    dataset = training_set.with_features(study.dataset, study.settings.task, columns)
    return _resuited(study, study.with_dataset(dataset))


def with_target(study: Study, column: int) -> Study:
    """Predicts a column: by regression if it holds numbers, and as classes if it holds words."""
    dataset, task, changed = study.dataset, study.settings.task, study
    if dataset.types[column].has_words:
        dataset = training_set.with_label(dataset, column)
        changed = study if task.needs_classes else study.with_model(SoftMargin.name)
        if study.settings.class_weights != "balanced":  # they were typed for other classes
            changed = changed.with_settings(replace(changed.settings, class_weights=()))
    else:
        dataset = training_set.with_target(training_set.arranged_for(dataset, REGRESSION), column)
        changed = study if task.has_target else study.with_model(Svr.name)
    return _resuited(study, changed.with_dataset(dataset))


def with_standardising(study: Study, is_on: bool) -> Study:
    return _resuited(study, study.with_settings(replace(study.settings, standardise=is_on)))


def with_preset(study: Study, choice: PresetChoice, dataset: Dataset) -> Study:
    """The points of a preset, under the same settings, as far as those can take them."""
    settings = replace(study.settings, held_mean=None)
    is_new = study.preset is None or study.preset.name != choice.name
    if is_new and settings.class_weights != "balanced":
        settings = replace(settings, class_weights=())  # they were typed for other classes
    if not is_new and dataset.dimension == study.dataset.dimension:
        dataset = replace(dataset, roles=study.dataset.roles)
    changed = replace(
        study.with_dataset(dataset), preset=choice, settings=settings, source=Source()
    )
    try:
        points = prepared(dataset, settings)[0].points
    except InputError:
        suited = suited_settings(dataset, Settings(default_model(choice.preset.task)))
        return replace(changed, settings=suited, model_chosen=False)
    if is_new and not _takes(settings, points):
        return changed.with_space(Gaussian.name)
    return changed


def _takes(settings: Settings, points: Floats) -> bool:
    """Whether the kernel or lift has a value at each of these points."""
    if settings.kind.needs_plane and points.shape[1] > 2:
        return False
    try:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(settings.kernel(points).diagonal(points)).all())
    except InputError:
        return False


def _suited(study: Study) -> dict[str, float]:
    """What the rules of thumb give for this study; elsewhere, the defaults."""
    start = {NU.name: OUTLIER_SHARE} if study.settings.task is Task.NOVELTY else {}
    settings = replace(study.settings, values=start)
    try:
        return {**settings.values, **suited_values(study.dataset, settings)}
    except InputError:  # the status line gives the reason
        return dict(settings.values)


def _resuited(before: Study, after: Study) -> Study:
    """A value that the user has not set follows the rule of thumb. γ does only if it did so far,
    as it shapes the picture that the user was looking at."""
    if after == before:
        return before
    old, new = _suited(before), _suited(after)
    values = {
        name: new[name]
        for name, value in before.settings.values.items()
        if name in PARAMETERS  # a free name in a typed formula has no rule of thumb
        and (value == old[name] or (value == PARAMETERS[name].default and name != GAMMA.name))
    }
    return after.with_settings(replace(after.settings.with_values(**values), held_mean=None))
