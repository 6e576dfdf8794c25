"""Varies one study's settings, to make the panels of a comparison grid."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from threading import Lock

from kernelstudio.display import PinnedValue, Variation
from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.cross_validation import cross_validated, fold_count
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.kernels.typed import TYPED, free_parameters
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import PARAMETERS, SPACES, Settings
from kernelstudio.learning.training import TrainedModel, train
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

KINDS = KERNEL, MODEL = "kernel", "model"  # anything else that varies is a parameter
MOST_PANELS = 25
# Varying this gives two panels: one with settings that were pinned, and one with the current ones.
SETTINGS, PINNED, CURRENT = "settings", "pinned", "current"
_FORMULA = "formula"
_USUAL_KERNELS = "linear", "polynomial", "gaussian", "laplacian"

# What sets one panel apart: a value for each thing that varies.
Changes = Mapping[str, str | float]


def panels_of(settings: Settings, vary: tuple[Variation, ...]) -> list[Changes]:
    """The changes for each panel, in reading order. Raises InputError if they are not valid.

    The first of two variations runs down the rows.
    """
    names = [each.name for each in vary]
    if names == [SETTINGS] and vary[0].values == (PINNED, CURRENT):
        for name, value in vary[0].pinned:
            if name != _FORMULA:
                _check(
                    Variation(name, (value,)), replace(settings, formula=_pinned_formula(vary[0]))
                )
        return [{SETTINGS: PINNED, **dict(vary[0].pinned)}, {SETTINGS: CURRENT}]
    if len(names) > 2 or len(set(names)) < len(names):
        raise InputError(tr("Choose one setting to vary, or two different settings."))
    if (count := math.prod(len(each.values) for each in vary)) > MOST_PANELS:
        message = tr("These values need {count:,} panels, but the limit is {limit}.")
        raise InputError(message.format(count=count, limit=MOST_PANELS))
    for variation in vary:
        _check(variation, settings)
    combinations = product(*(each.values for each in vary))
    panels: list[Changes] = [dict(zip(names, values, strict=True)) for values in combinations]
    in_use = {each.name for panel in panels for each in varied(settings, panel).parameters}
    if idle := [name for name in names if name not in (*KINDS, *in_use)]:
        message = tr("This model and kernel do not use {name}, so it cannot be varied.")
        raise InputError(message.format(name=label_of(idle[0])))
    return panels


def pinned(settings: Settings) -> Variation:
    """A variation that keeps this model, kernel and parameter values, to compare with later ones.

    Both panels share the other options.
    """
    kept: Changes = {
        MODEL: settings.model,
        KERNEL: settings.space,
        **({_FORMULA: settings.formula} if settings.kernel_kind.is_typed else {}),
        **{each.name: settings.values[each.name] for each in settings.parameters},
    }
    return Variation(
        SETTINGS, (PINNED, CURRENT), tuple(PinnedValue(*each) for each in kept.items())
    )


def _pinned_formula(variation: Variation) -> str:
    return str(dict(variation.pinned).get(_FORMULA, ""))


def _check(variation: Variation, settings: Settings) -> None:
    name, values, _ = variation
    free = (p.name for kind in TYPED.values() for p in free_parameters(kind.name, settings.formula))
    if name not in (names := dict.fromkeys((*KINDS, *PARAMETERS, *free))):
        message = tr("“{name}” is not one of: {names}.")
        raise InputError(message.format(name=name, names=", ".join(names)))
    if not values or len(set(values)) < len(values):
        raise InputError(
            tr("Give one or more values of {name}, and do not repeat a value.").format(name=name)
        )
    for value in values:
        if name not in KINDS:
            if isinstance(value, str):
                message = tr("{name} must be a number, not {value}.")
                raise InputError(message.format(name=name, value=repr(value)))
        elif value not in (known := choices(name, settings, values)):
            message = tr("“{name}” is not one of: {names}.")
            if name == MODEL and value in MODELS:
                message = tr("“{name}” is a model for a different task. Choose from: {names}.")
            raise InputError(message.format(name=value, names=", ".join(known)))


def label_of(name: str) -> str:
    """The label of a parameter. A typed formula's parameters are labelled by their names."""
    return tr(PARAMETERS[name].label) if name in PARAMETERS else name


def choices(name: str, settings: Settings, chosen: tuple[str | float, ...] = ()) -> list[str]:
    """The kernels and lifts, or the models, that can be compared with the present one."""
    if name == MODEL:
        return [key for key, kind in MODELS.items() if kind.task is settings.task]
    typed = (settings.space, *chosen) if settings.formula else (settings.space,)
    return [key for key, kind in SPACES.items() if not kind.is_typed or key in typed]


def varied(settings: Settings, changes: Changes) -> Settings:
    space = str(changes.get(KERNEL, settings.space))
    numbers = {
        name: float(value)
        for name, value in changes.items()
        if name not in (*KINDS, SETTINGS, _FORMULA)
    }
    return replace(
        settings,
        model=str(changes.get(MODEL, settings.model)),
        space=space,
        formula=str(changes.get(_FORMULA, settings.formula)),
        values={**settings.values, **numbers},
        held_mean=settings.held_mean if space == settings.space else None,
    )


def without_repeats(settings: Settings, panels: list[Changes]) -> dict[int, Changes]:
    """The distinct panels, by index. Each keeps only the changes that affect it."""
    distinct: dict[int, Changes] = {}
    for place, panel in enumerate(panels):
        in_use = {*KINDS, SETTINGS, _FORMULA, *(p.name for p in varied(settings, panel).parameters)}
        changes = {name: value for name, value in panel.items() if name in in_use}
        if changes not in distinct.values():
            distinct[place] = changes
    return distinct


def has_changes(settings: Settings, changes: Changes) -> bool:
    return varied(settings, changes) == settings


def names_that_vary(settings: Settings, beside: Variation | None) -> list[str]:
    """The names that can vary in a grid whose other variation is `beside`."""
    kinds = [settings]
    if beside and beside.name in KINDS:
        known = (each for each in choices(beside.name, settings) if each in beside.values)
        kinds = [varied(settings, {beside.name: each}) for each in known]
    first = KINDS if len(choices(MODEL, settings)) > 1 else (KERNEL,)
    names = dict.fromkeys((*first, *(p.name for each in kinds for p in each.parameters)))
    return [name for name in names if not (beside and name == beside.name)]


def usual_grid(settings: Settings) -> tuple[Variation, ...]:
    """The default grid, which varies the model's first parameter and the kernel's.

    If only one of them has a parameter, that varies. If neither has, the kernel varies.
    """
    kinds = settings.model_kind, settings.kernel_kind
    names = [kind.parameters[0].name for kind in kinds if kind.parameters] or [KERNEL]
    first, *second = (usual_variation(name, settings) for name in names)
    if not second:
        return (first,)
    now = settings.values[first.name]
    # Two steps from the present value, for the rows to differ plainly.
    steps = _around(PARAMETERS[first.name], float(first.values[-1]))
    other = steps[-1] if steps[-1] != now else steps[0]
    return first._replace(values=tuple(sorted((now, other)))), *second


def usual_variation(name: str, settings: Settings) -> Variation:
    """The default variation of `name`: a few values, including the present one."""
    if name == SETTINGS:
        return pinned(settings)
    if name == MODEL:
        return Variation(name, tuple(choices(name, settings)))
    if name == KERNEL:
        last = _USUAL_KERNELS[-1] if settings.space in _USUAL_KERNELS else settings.space
        return Variation(name, (*_USUAL_KERNELS[:-1], last))
    parameter = (PARAMETERS | {each.name: each for each in settings.parameters})[name]
    return Variation(name, _around(parameter, settings.values[name]))


def _around(parameter: Parameter, value: float) -> tuple[float, ...]:
    (low, high), (least, most) = parameter.slider, parameter.limits
    if parameter.scale == "log" or high > 100:
        others = [(value or parameter.default) * 10.0**power for power in (-1, 1, 2, -2)]
    else:
        step = 1 if parameter.scale == "integer" else round(max(high - low, abs(value)) / 4, 1)
        others = [value + step * count for count in (-1, 1, 2, -2)]
    rounded = (round(x) if parameter.scale == "integer" else float(f"{x:.10g}") for x in others)
    allowed = [each for each in dict.fromkeys(rounded) if least <= each <= most and each != value]
    return tuple(sorted((value, *allowed[:2])))


class PanelSolver:
    """Solves a study's points under one panel's settings, starting from its own last solution."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self._last: TrainedModel | None = None
        self._varied: tuple[Settings, Settings] | None = None  # the study's, and the panel's own
        self._scored: tuple[TrainedModel | None, Evaluation | None] = None, None
        self._lock = Lock()  # during a long solve, a second thread asks for interim pictures

    def __call__(self, solved: SolvedStudy, progress: Progress) -> SolvedStudy:
        """Solves the panel. Pinned and current settings are also cross-validated, except during a
        drag.
        """
        own = self._solve(solved, progress)
        if SETTINGS not in self.changes or not (own.trained and own.trained.fits):
            return own
        if self._scored[0] is not own.trained and not own.is_draft:
            self._scored = own.trained, _cross_validated(own.study, progress)
        trained, score = self._scored
        return replace(own, cross_validated=score if trained is own.trained else None)

    def _solve(self, solved: SolvedStudy, progress: Progress) -> SolvedStudy:
        known = self._varied
        if known is None or known[0] is not solved.study.settings:
            known = self._varied = (
                solved.study.settings,
                varied(solved.study.settings, self.changes),
            )
        settings = known[1]
        if settings == solved.study.settings:
            self._last = solved.trained or self._last
            return solved
        study = solved.study.with_settings(settings)
        unsolved = SolvedStudy(study, is_draft=solved.is_draft, is_paused=solved.is_paused)
        if solved.trained is None:  # not yet begun, cancelled or refused
            return replace(unsolved, refusal=solved.refusal)
        with self._lock:
            last = self._last
            if last is None or last.dataset is not study.dataset or last.settings != settings:
                try:
                    last = train(study.dataset, settings, previous=last, progress=progress)
                except InputError as refusal:
                    return replace(unsolved, refusal=str(refusal))
            self._last = last
        return replace(unsolved, trained=last)


def _cross_validated(study: Study, progress: Progress) -> Evaluation | None:
    """The cross-validation of the study, or None if it is impossible or a fold has no solution."""
    dataset, settings = study.dataset, study.settings
    if not settings.task.predicts:
        return None
    try:
        found = cross_validated(
            dataset, settings, fold_count(dataset, settings.task), progress=progress
        )
    except InputError:
        return None
    return None if found.unanswered else found
