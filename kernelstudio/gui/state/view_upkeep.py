"""Keeps a view's choices meaningful when the classes, the columns or the model change."""

from dataclasses import replace

from kernelstudio.learning.data.training_set import feature_columns
from kernelstudio.learning.models.pca import COMPONENTS
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study


def with_view_of(shown: Study, study: Study) -> Study:
    """Returns `study` with the view options of `shown`, as far as they still apply."""
    settings, view = study.settings, shown.view
    functions = int(settings.values[COMPONENTS.name]) if COMPONENTS in settings.parameters else 1
    view = replace(view, pair=_pair(shown, study), component=min(view.component, functions - 1))
    if _inputs(shown) == _inputs(study):
        return replace(study, view=view)
    columns, through, _ = view.slice
    if columns and not {*columns} <= {*feature_columns(study.dataset, settings.task)}:
        columns = None
    if through and len(through) != study.dataset.dimension:
        through = None
    choice = view.slice._replace(columns=columns, through=through)
    study = replace(study, view=replace(view, slice=choice, fitted_plane=None))
    return study if study.slice.has_axes_of(shown.slice) else study.fitted()


def _inputs(study: Study) -> object:
    """Returns what decides the plane, besides the points themselves."""
    dataset, settings = study.dataset, study.settings
    return dataset.dimension, dataset.roles, settings.task, settings.standardise


def _pair(shown: Study, study: Study) -> Pair | None:
    pair, old, new = shown.view.pair, shown.dataset.class_names, study.dataset.class_names
    if pair is None or study.settings.multiclass != shown.settings.multiclass:
        return None
    if len(old) == len(new):  # at most, a class has another name
        return pair
    places = {index: new.index(name) for index, name in enumerate(old) if name in new}
    negative, positive = pair
    if len(new) == 2 or not {negative, positive} <= {None, *places}:
        return None
    return Pair(None if negative is None else places[negative], places[positive])
