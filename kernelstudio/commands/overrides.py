"""Applies the command line's flags and the API's keywords to a study."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from kernelstudio.commands.options import (
    KERNEL_NAMES,
    LIFT_NAMES,
    MODEL,
    NUMBER,
    SCALE,
    SETTINGS,
    among,
)
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.classes import class_named
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.tuning import scale_gamma, suited_settings
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA, gamma_of
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.perceptron import Perceptron
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.learning.settings import ClassWeights, Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import prepared
from kernelstudio.numerals import typed_number
from kernelstudio.study import Study

ALIASES = {"rbf": "gaussian", "poly": "polynomial"}  # scikit-learn's names

# For these models, giving C selects the soft margin, and giving a lift selects the hard margin.
_INTERCHANGEABLE = (SoftMargin, HardMargin, Perceptron)
_CLASS_WEIGHT = re.compile(r"(.+?)=([^,=]+)(?:,|$)")
# The settings that an option sets, where their names are not the option's.
_SETTINGS_OF = {
    "kernel": ["space"],
    "lift": ["space", "formula"],
    "kernel_formula": ["space", "formula"],
    "class_weight": ["class_weights"],
}
_NOT_NUMBERS = {option.name for option in MODEL if option.kind is not NUMBER}


class Overrides:
    """The values of the `MODEL` options that were given, and of a formula's free names."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        if len(given.keys() & {"kernel", "lift", "kernel_formula"}) > 1:
            raise InputError(tr("Choose only one of these: a kernel, a lift, or a kernel formula."))
        if BANDWIDTH.name in given and GAMMA.name in given:
            raise InputError(
                tr(
                    "Give only one of gamma and bandwidth, because they are two ways to set the"
                    " same parameter."
                )
            )
        self._given = given
        self._parameters = {name: given[name] for name in given if name not in _NOT_NUMBERS}

    @property
    def task(self) -> Task | None:
        """The task of the model that was given, or None if no model was given."""
        return MODELS[self._given["model"]].task if "model" in self._given else None

    def applied(self, study: Study, *, is_new_table: bool = False) -> Study:
        """Returns the study with these options applied.

        The other settings stay as they are or, for a new table, are chosen to suit it.
        """
        given, dataset = self._given, study.dataset
        numbers = {name: value for name, value in self._parameters.items() if value != SCALE}
        bandwidth = numbers.pop(BANDWIDTH.name, None)
        settings = self._with_space(study.settings).with_values(**numbers)
        if bandwidth is not None:
            gamma = gamma_of(BANDWIDTH.checked(bandwidth))
            if settings.kernel_kind.has_bandwidth:
                settings = settings.with_values(gamma=gamma)
                given = {**given, GAMMA.name: gamma}

        model = given.get("model")
        if model is None and settings.model_kind in _INTERCHANGEABLE:
            if PENALTY.name in numbers:
                model = SoftMargin.name
            elif "lift" in given:
                settings = replace(settings, model=HardMargin.name)
        if model is not None:
            given = {**given, "model": model}

        changes = among(SETTINGS, given) | ({"model": model} if model else {})
        if any(getattr(settings, name) != value for name, value in changes.items()):
            settings = replace(settings, **changes)
        if settings.standardise != study.settings.standardise:  # μ was in the other units
            settings = replace(settings, held_mean=None)
        if "class_weight" in given and _takes_class_weights(settings):
            weights = _class_weights(given["class_weight"], dataset.class_names)
            settings = replace(settings, class_weights=weights)
        if is_new_table:
            settings = suited_settings(dataset, settings, given)
        settings = self.fitted(dataset, settings)
        # An unchanged study keeps its multipliers, and so the support vectors that the user saw.
        study = study if settings == study.settings else study.with_suited(settings)
        chosen = (name for key in given for name in _SETTINGS_OF.get(key, [key]))
        return replace(study, chosen=study.chosen.union(settings.by_name().keys() & chosen))

    def fitted(self, dataset: Dataset, settings: Settings) -> Settings:
        """Returns the settings with γ computed from the training rows, if γ is "scale"."""
        if self._given.get(GAMMA.name) == SCALE and GAMMA in settings.parameters:
            return settings.with_values(gamma=scale_gamma(prepared(dataset, settings)[0].points))
        return settings

    def unused(self, study: Study) -> list[str]:
        """Returns the given options that have no effect on the study that `applied` returned."""
        settings = study.settings
        in_use = settings.values_in_use
        applies = {name: name in in_use for name in self._parameters} | {
            BANDWIDTH.name: settings.kernel_kind.has_bandwidth,
            "class_weight": _takes_class_weights(settings),
            "multiclass": settings.task.has_many_classes(study.dataset),
        }
        return [name for name in self._given if not applies.get(name, True)]

    def _with_space(self, settings: Settings) -> Settings:
        if (kernel := self._given.get("kernel")) is not None:
            name = ALIASES.get(kernel.lower(), kernel.lower())
            if name not in KERNEL_NAMES:
                message = tr("There is no kernel named {name}. Choose from: {names}.")
                raise InputError(message.format(name=kernel, names=", ".join(KERNEL_NAMES)))
            return replace(settings, space=name, held_mean=None)
        if (formula := self._given.get("kernel_formula")) is not None:
            return replace(settings, space="typed-kernel", formula=formula, held_mean=None)
        return _lifted(settings, self._given["lift"]) if "lift" in self._given else settings


def _takes_class_weights(settings: Settings) -> bool:
    return settings.task.needs_classes and settings.model_kind.takes_weights


def _class_weights(given: str | Mapping[str, float], names: Sequence[str]) -> ClassWeights:
    if isinstance(given, str):
        if given.lower() == "balanced":
            return "balanced"
        pairs = [(name, typed_number(text)) for name, text in _CLASS_WEIGHT.findall(given)]
        is_whole = bool(pairs) and not _CLASS_WEIGHT.sub("", given)
    else:
        is_whole = isinstance(given, Mapping)
        pairs = list(given.items()) if is_whole else []
    if not is_whole or not all(isinstance(weight, Real) for _, weight in pairs):
        raise InputError(
            tr("The class weights must be “balanced”, or a list such as cat=2,dog=0.5.")
        )
    return tuple({class_named(name, names): float(weight or 0) for name, weight in pairs}.items())


def ignored_note(name: str, spelt: Callable[[str], str] = str) -> str:
    """Returns a note that an option is ignored. `spelt` turns its name into what the user typed."""
    note = tr("{flag} does not apply here, so it is ignored.").format(flag=spelt(name))
    if name != "sigma":
        return note
    pointer = tr(
        "That option is only for the normal-density lift. To set the Gaussian kernel's σ, use"
        " {flag}."
    )
    return sentences(note, pointer.format(flag=spelt(BANDWIDTH.name)))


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
