"""How the command line's flags and the API's keywords change a study."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from kernelstudio.errors import InputError
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.learning.solution import Solution
from kernelstudio.study import VIEW_NAMES, LiftedAs, Study

_NAMED = {name: kind for name, kind in SPACES.items() if not kind.is_typed}
LIFT_NAMES = tuple(name for name, kind in _NAMED.items() if issubclass(kind, Lift))
KERNEL_NAMES = tuple(name for name in _NAMED if name not in LIFT_NAMES)
_ALIASES = {"rbf": "gaussian", "poly": "polynomial"}  # scikit-learn's names

BANDWIDTH = Parameter(
    "bandwidth", "σ", 0.5**0.5, (0.007, 22), (1e-15, 1e14), "log",
    tr_noop("The Gaussian kernel's σ, in place of γ = 1/(2σ²)."),
)  # fmt: skip
PARAMETER_NAMES = (*PARAMETERS, BANDWIDTH.name)


def overridden(
    study: Study,
    values: Mapping[str, float],
    model: str | None = None,
    kernel: str | None = None,
    lift: str | None = None,
    kernel_formula: str | None = None,
) -> Study:
    """What is not given stays as the study has it, but C asks for a soft margin, a lift a hard."""
    if sum(space is not None for space in (kernel, lift, kernel_formula)) > 1:
        raise InputError(tr("Choose only one of a kernel, a lift and a kernel formula."))
    values = dict(values)
    bandwidth = values.pop(BANDWIDTH.name, None)
    if bandwidth is not None and GAMMA.name in values:
        raise InputError(tr("Give only one of gamma and bandwidth: each sets the other."))
    settings = study.settings.with_values(**values)
    if kernel is not None:
        name = _ALIASES.get(kernel.lower(), kernel.lower())
        if name not in KERNEL_NAMES:
            message = tr("There is no kernel named {name}. Choose from: {names}.")
            raise InputError(message.format(name=kernel, names=", ".join(KERNEL_NAMES)))
        settings = replace(settings, space=name, held_mean=None)
    elif kernel_formula is not None:
        settings = replace(settings, space="typed-kernel", formula=kernel_formula, held_mean=None)
    elif lift is not None:
        settings = replace(_lifted(settings, lift), model="hard")

    if bandwidth is not None:
        gamma = (1 / BANDWIDTH.checked(bandwidth)) ** 2 / 2
        if settings.space == Gaussian.name:
            settings = settings.with_values(gamma=gamma)
    if model is None and PENALTY.name in values:
        model = "soft"
    if model is not None:
        settings = replace(settings, model=model)
        study = replace(study, model_chosen=True)
    # An unchanged study keeps its multipliers, and so the support vectors that the user saw.
    return study if settings == study.settings else study.with_settings(settings)


def parameters_in_use(settings: Settings) -> list[str]:
    return [p.name for p in settings.parameters]


def unused(settings: Settings, values: Mapping[str, float]) -> list[str]:
    """The given parameters that play no part under these settings."""
    in_use = parameters_in_use(settings) + [BANDWIDTH.name] * (settings.space == Gaussian.name)
    return [name for name in values if name not in in_use]


def ignored_note(name: str, spelt: Callable[[str], str] = str) -> str:
    """`spelt` turns a keyword into what the user typed."""
    note = tr("{flag} does not apply here, so it is ignored.").format(flag=spelt(name))
    if name != "sigma":
        return note
    pointer = tr("It is the normal-density lift's. For the Gaussian kernel's σ, give {flag}.")
    return sentences(note, pointer.format(flag=spelt(BANDWIDTH.name)))


def keywords(settings: Settings) -> dict[str, str | float]:
    """The API's keywords, or the command line's flags, that ask for these settings in full."""
    space = settings.formula if settings.kind.is_typed else settings.space
    kernel = "kernel_formula" if settings.kind.is_typed else "kernel"
    values = {name: settings.values[name] for name in parameters_in_use(settings)}
    return {"model": settings.model, "lift" if settings.is_lift else kernel: space, **values}


def with_view(study: Study, view: str | None, lifted_as: str | None) -> Study:
    """The study, set to draw this view. Its own figure's size holds for its own views only."""
    from kernelstudio.commands.publish import options_for

    options = study.view
    if view is not None:
        views = VIEW_NAMES if view == "all" else (_one_of(view, (*VIEW_NAMES, "all")),)
        if views != options.figure.views:
            fit = options_for(views)
            figure = replace(
                options.figure, views=views, width=fit.width, height=fit.height, unit=fit.unit
            )
            options = replace(options, figure=figure)
    if lifted_as is not None:
        options = replace(options, lifted_as=_one_of(lifted_as, get_args(LiftedAs)))
    return replace(study, view=options)


def with_multipliers(study: Study, solution: Solution) -> Study:
    """The study as it is saved, so that it reopens with the same support vectors."""
    model = solution.classifier
    seen = tuple(model.multipliers.tolist()) if model and model.is_sparse else None
    return replace(study, multipliers=seen)


def _one_of(name: str, names: Sequence[str]) -> Any:
    if name not in names:
        message = tr("“{name}” is not one of: {names}.")
        raise InputError(message.format(name=name, names=", ".join(names)))
    return name


def _lifted(settings: Settings, lift: str) -> Settings:
    if (name := lift.lower()) in LIFT_NAMES:
        held_mean = settings.held_mean if name == settings.space else None
        return replace(settings, space=name, held_mean=held_mean)
    if re.fullmatch(r"[a-z][a-z_-]{3,}", name):  # a formula has x1 or x2 in it
        message = tr(
            "There is no lift named {name}. Give a formula in x1 and x2, or one of: {names}."
        )
        raise InputError(message.format(name=lift, names=", ".join(LIFT_NAMES)))
    return replace(settings, space="typed-lift", formula=lift, held_mean=None)
