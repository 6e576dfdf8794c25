"""The map of scores as a figure."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.commands.options import listed
from kernelstudio.commands.tuning import own_values
from kernelstudio.errors import InputError
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.cross_validation import fold_count
from kernelstudio.learning.analysis.parameter_grid import OwnValues, varied_penalty
from kernelstudio.learning.kernels.kernels import (
    BANDWIDTH,
    GAMMA,
    Gaussian,
    Laplacian,
    Linear,
    Polynomial,
)
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.held_out import asked_folds
from kernelstudio.tools.held_out.map.figure import AccuracyMapView
from kernelstudio.tools.printing import SavedTool

# The kernels that are compared with the study's own. Of equally good ones, the first is best.
RIVALS = tuple(kind.name for kind in (Linear, Gaussian, Laplacian, Polynomial))


def in_space(settings: Settings, space: str) -> Settings:
    return settings if space == settings.space else replace(settings, space=space, held_mean=None)


def typed_values(state: Mapping[str, Any], penalty: Parameter) -> OwnValues:
    """Returns the values that the user typed. Raises InputError if they cannot be read."""
    width = BANDWIDTH if state["sigma"] else GAMMA
    typed = {penalty.name: state["penalties"], width.name: state["widths"]}
    return own_values({name: text for name, text in typed.items() if listed(text)})


def empty_map(
    study: Study, space: str, state: Mapping[str, Any], own: OwnValues
) -> AccuracyMap | str:
    """Returns an unfilled map for this kernel or lift, or the reason why there is none."""
    dataset, settings, (most, seed) = study.dataset, study.settings, asked_folds(state)
    validation = dataset.is_test if state["validate"] else None
    try:
        folds = fold_count(dataset, settings.task, most) if validation is None else None
        return AccuracyMap.of(
            dataset, in_space(settings, space), folds, seed, own=own, validation=validation
        )
    except InputError as refusal:
        return str(refusal)


def winner_of(maps: Iterable[AccuracyMap | str]) -> AccuracyMap | None:
    scored = [each for each in maps if isinstance(each, AccuracyMap) and each.best]
    return max(scored, key=lambda each: np.nanmax(each.merits), default=None)


def map_painter(filling: AccuracyMap | None, refusal: str, study: Study) -> Painter:
    def paint(figure: Figure, style: Style) -> None:
        view = AccuracyMapView(figure, style, for_print=True)
        view.set_map(filling, refusal)
        view.place(Bbox.unit())
        view.follow(study)

    return paint


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    """Returns a painter of the map. If kernels are compared, it is the best kernel's map."""
    study, state, maps = saved.solved.study, saved.state, {}
    penalty = varied_penalty(study.settings.model) or PENALTY
    own = typed_values(state, penalty) if state["own"] else {}
    for space in dict.fromkeys([*(RIVALS if state["compare"] else ()), study.settings.space]):
        filling = empty_map(study, space, state, own)
        try:
            while isinstance(filling, AccuracyMap) and not filling.is_complete:
                filling = filling.extended(progress)
        except InputError as refusal:
            filling = str(refusal)
        maps[space] = filling
    if isinstance(shown := winner_of(maps.values()) or maps[study.settings.space], str):
        raise InputError(shown)
    return map_painter(shown, "", study)
