"""Applies the flags and keywords of `export` to a study: its view, layers, grid, size and title."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import cast, get_args

from kernelstudio.commands.options import NUMBER, SCALE, Option, column_names, number, varied
from kernelstudio.commands.overrides import ALIASES, Overrides
from kernelstudio.display import LAYERS, Variation
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.i18n import tr
from kernelstudio.learning.data.slices import MixedPlane, SliceChoice
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA, Gaussian
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.numerals import typed_number
from kernelstudio.study import VIEW_NAMES, FigureOptions, LiftedAs, Study, ViewName
from kernelstudio.variations import KERNEL, KINDS, panels_of

Names = Iterable[str] | str | None  # text may list several, with commas between
# "C=1,10", several such, or {"C": [1, 10]}.
Vary = str | Iterable[str] | Mapping[str, Iterable[str | float] | str]

_NAMES = {name.lower(): name for name in PARAMETERS} | {"γ": GAMMA.name, "lift": KERNEL}
_NAMES_LISTED = 30


def with_figure(
    study: Study,
    *,
    view: str | None = None,
    lifted_as: LiftedAs | None = None,
    plane: Names = None,
    show: Names = None,
    hide: Names = None,
    vary: Vary | None = None,
    size: str | tuple[float, float] | None = None,
    title: str | None = None,
) -> Study:
    """Returns the study, set to draw this figure. Raises InputError for a bad choice."""
    study = _with_layers(study, show, hide)
    if view is not None:
        study = _with_views(study, view)
    if lifted_as is not None:
        study = replace(study, view=replace(study.view, lifted_as=lifted_as))
    if plane is not None:
        study = _with_plane(study, plane)
    if vary is not None:
        study = with_variations(study, tuple(variation_of(study, *each) for each in varied(vary)))
    if title is not None:
        study = replace(study, annotations=replace(study.annotations, title=str(title)))
    figure, grid = study.view.figure, Grid.of(study.view.vary)
    if grid:
        panels_of(study.settings, study.view.vary)
    if size is not None:
        figure = _sized(figure, size, grid)
    page.check_size(figure, grid)
    return replace(study, view=replace(study.view, figure=figure))


def with_variations(study: Study, vary: tuple[Variation, ...]) -> Study:
    """Returns the study with this grid of settings. A preset figure size adapts to the grid.

    Raises InputError if the variations do not apply.
    """
    if vary:
        panels_of(study.settings, vary)
    figure = study.view.figure
    if preset := page.preset_of(figure, Grid.of(study.view.vary)):
        figure = preset.applied(figure, Grid.of(vary))
    return replace(study, view=replace(study.view, vary=vary, figure=figure))


def _with_plane(study: Study, plane: Iterable[str] | str) -> Study:
    """Returns the study with this plane: "fitted", "principal", or two features.

    A study that already has the plane keeps its zoom.
    """
    is_list = isinstance(plane, Iterable) and not isinstance(plane, str)
    names = [*map(str, plane)] if is_list else column_names(str(plane))
    features = study.slice.preparation.feature_columns
    if len(names) == 1 and (word := names[0].lower()) in get_args(MixedPlane):
        choice = SliceChoice(plane=cast("MixedPlane", word))
    elif len(names) == 2:
        across, up = (_feature(study, name) for name in names)
        if across == up:
            raise InputError(
                tr("A plane needs two different features. Name two features that are not the same.")
            )
        if len(features) == 2 and [across, up] != features:
            raise InputError(
                tr(
                    "With only two features, the first is always on the horizontal axis. To swap"
                    " the axes, choose the features in the other order."
                )
            )
        choice = SliceChoice((across, up))
    else:
        raise InputError(
            tr(
                "The plane must be “fitted”, “principal”, or two features with a comma between"
                " them."
            )
        )
    if len(features) <= 2 or choice == study.view.slice:
        return study
    return replace(study, view=replace(study.view, slice=choice, limits=None, equal_scales=None))


def _feature(study: Study, name: str) -> int:
    """Returns the column of the feature with this name, or with this number among the features."""
    features = study.slice.preparation.feature_columns
    names = [study.dataset.feature_names[column] for column in features]
    numbers = [str(number) for number in range(1, len(names) + 1)]
    for known in (names, [each.casefold() for each in names], numbers):
        for wanted in (name, name.casefold()):
            if wanted in known:
                return features[known.index(wanted)]
    message = tr("“{name}” is not one of: {names}.")
    listed = ", ".join(names[:_NAMES_LISTED]) + ", …" * (len(names) > _NAMES_LISTED)
    raise InputError(message.format(name=name, names=listed))


def _with_layers(study: Study, show: Names, hide: Names) -> Study:
    """Shows and hides the named layers, or the "answer". The other layers do not change."""
    shown, hidden = _layers(show), _layers(hide)
    if both := shown & hidden:
        raise InputError(tr("“{name}” cannot be both shown and hidden.").format(name=min(both)))
    view = study.view
    layers = frozenset(each for each in LAYERS if each in (view.layers | shown) - hidden)
    hides_answer = "answer" in hidden or (view.hides_answer and "answer" not in shown)
    return replace(study, view=replace(view, layers=layers, hides_answer=hides_answer))


def _layers(names: Names) -> set[str]:
    text = names if isinstance(names, str) else ",".join(map(str, names or ()))
    found, known = set(text.lower().replace(",", " ").split()), (*LAYERS, "answer")
    if unknown := found.difference(known):
        message = tr("“{name}” is not one of: {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(known)))
    return found


def _with_views(study: Study, view: str) -> Study:
    """Returns the study with a figure of this view, or of "all" three.

    Other views reset the figure's size, and "all" replaces a grid of settings.
    """
    if view == "all" and study.view.vary:
        study = with_variations(study, ())
    views: tuple[ViewName, ...] = tuple(name for name in VIEW_NAMES if view in (name, "all"))
    figure = replace(study.view.figure, views=views)
    if views != study.view.figure.views and not study.view.vary:
        figure = page.STANDARD.applied(replace(figure, unit="cm"))
    return replace(study, view=replace(study.view, figure=figure))


def variation_of(study: Study, name: str, values: list[str | float]) -> Variation:
    if name not in study.settings.values:  # a formula's free name may differ from C only in case
        name = _NAMES.get(plain := name.lower().replace("-", "_"), plain)
    if name in KINDS:
        words = (str(value).lower() for value in values)
        return Variation(name, tuple(ALIASES.get(word, word) for word in words))
    numbers = [number(value) for value in values]
    if name == BANDWIDTH.name or SCALE in numbers:  # both stand for a γ
        gaussian = study.with_space(Gaussian.name)
        given = ({name: Option(name, "", NUMBER).checked(value, name)} for value in numbers)
        studies = (Overrides(each).applied(gaussian) for each in given)
        return Variation(GAMMA.name, tuple(each.settings.values[GAMMA.name] for each in studies))
    return Variation(name, tuple(numbers))


def _sized(figure: FigureOptions, size: object, grid: Grid | None) -> FigureOptions:
    text = ("x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)).lower()
    presets = {preset.name: preset for preset in page.PRESETS}
    if text in presets:
        return presets[text].applied(replace(figure, unit="cm"), grid)
    match [typed_number(side) for side in re.split("[x×]", text.removesuffix("cm"))]:
        case [float(width), float(height)]:
            return replace(figure, width=width, height=height, unit="cm")
    message = tr("The size must be one of {names}, or a width and a height in cm, such as 12x9.")
    raise InputError(message.format(names=", ".join(presets)))
