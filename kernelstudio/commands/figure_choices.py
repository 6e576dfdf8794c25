"""How the flags and keywords of `export` change a study: its view, grid, size and title."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import get_args

from kernelstudio.commands.overrides import ALIASES, BANDWIDTH, SCALE, Overrides, one_of
from kernelstudio.display import Variation
from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.export import page
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.settings import PARAMETERS
from kernelstudio.numerals import typed_number
from kernelstudio.study import VIEW_NAMES, FigureOptions, LiftedAs, Study, ViewName
from kernelstudio.variations import KERNEL, KINDS, panels_of

# "C=1,10", several such, or {"C": [1, 10]}.
Vary = str | Iterable[str] | Mapping[str, Iterable[str | float] | str]

_NAMES = {name.lower(): name for name in PARAMETERS} | {"γ": GAMMA.name, "lift": KERNEL}


def with_figure(
    study: Study,
    view: str | None = None,
    lifted_as: str | None = None,
    vary: Vary | None = None,
    size: str | tuple[float, float] | None = None,
    title: str | None = None,
) -> Study:
    """The study, set to draw this figure. Raises InputError, and needs no solve to do so."""
    if view is not None:
        study = _with_views(study, one_of(view, (*VIEW_NAMES, "all")))
    if lifted_as is not None:
        lifted = one_of(lifted_as, get_args(LiftedAs))
        study = replace(study, view=replace(study.view, lifted_as=lifted))
    if vary is not None:
        study = with_variations(study, tuple(_variation(study, *each) for each in _pairs(vary)))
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
    """A preset's size follows the grid. Raises InputError if the variations do not apply."""
    if vary:
        panels_of(study.settings, vary)
    figure = study.view.figure
    if preset := page.preset_of(figure, Grid.of(study.view.vary)):
        figure = preset.applied(figure, Grid.of(vary))
    return replace(study, view=replace(study.view, vary=vary, figure=figure))


def _with_views(study: Study, view: str) -> Study:
    """A figure's size holds for its own views only. All three take the place of a grid."""
    if view == "all" and study.view.vary:
        study = with_variations(study, ())
    views: tuple[ViewName, ...] = tuple(name for name in VIEW_NAMES if view in (name, "all"))
    figure = replace(study.view.figure, views=views)
    if views != study.view.figure.views and not study.view.vary:
        figure = page.STANDARD.applied(replace(figure, unit="cm"))
    return replace(study, view=replace(study.view, figure=figure))


def _pairs(vary: Vary) -> Iterable[tuple[str, Iterable[str | float] | str]]:
    if isinstance(vary, Mapping):
        return vary.items()
    texts = list(vary) if isinstance(vary, Iterable) and not isinstance(vary, str) else [vary]
    if not all(isinstance(text, str) and "=" in text for text in texts):
        raise InputError(tr("Say what varies, and its values, as in C=0.1,1,10."))
    return [text.partition("=")[::2] for text in texts]


def _variation(study: Study, name: str, values: Iterable[str | float] | str) -> Variation:
    name = str(name).strip()
    if name not in study.settings.values:  # a formula's free name may differ from C only in case
        name = _NAMES.get(plain := name.lower().replace("-", "_"), plain)
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = listed(str(values))
    if name in KINDS:
        words = (str(value).lower() for value in values)
        return Variation(name, tuple(ALIASES.get(word, word) for word in words))
    numbers = [number(value) for value in values]
    if name == BANDWIDTH.name or SCALE in numbers:  # both stand for a γ
        gaussian = study.with_space(Gaussian.name)
        studies = (Overrides({name: value}).applied(gaussian) for value in numbers)
        return Variation(GAMMA.name, tuple(each.settings.values[GAMMA.name] for each in studies))
    return Variation(name, tuple(numbers))


def listed(text: str) -> list[str]:
    return re.findall(r"[^\s,;，；、]+", text)


def number(value: object) -> str | float:
    """Or else the text, for the check to name."""
    found = float(value) if isinstance(value, Real) else typed_number(str(value))
    return str(value) if found is None else found


def _sized(figure: FigureOptions, size: object, grid: Grid | None) -> FigureOptions:
    text = ("x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)).lower()
    presets = {preset.name: preset for preset in page.PRESETS}
    if text in presets:
        return presets[text].applied(replace(figure, unit="cm"), grid)
    match [typed_number(side) for side in re.split("[x×]", text.removesuffix("cm"))]:
        case [float(width), float(height)]:
            return replace(figure, width=width, height=height, unit="cm")
    message = tr("A size is one of {names}, or a width and a height in cm, such as 12x9.")
    raise InputError(message.format(names=", ".join(presets)))
