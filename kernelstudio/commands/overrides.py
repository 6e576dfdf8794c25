"""How the command line's flags and the API's keywords change a study."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, get_args

from kernelstudio.display import LAYERS
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.choices import quoted
from kernelstudio.formats.tables.classes import class_named
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import target_column
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.perceptron import Perceptron
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.settings import PARAMETERS, SPACES, ClassWeights, Multiclass, Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel, prepared
from kernelstudio.numerals import exact, typed_number
from kernelstudio.study import Study

Names = Iterable[str] | str | None  # text may list several, with commas between

_NAMED = {name: kind for name, kind in SPACES.items() if not kind.is_typed}
LIFT_NAMES = tuple(name for name, kind in _NAMED.items() if issubclass(kind, Lift))
KERNEL_NAMES = tuple(name for name in _NAMED if name not in LIFT_NAMES)
ALIASES = {"rbf": "gaussian", "poly": "polynomial"}  # scikit-learn's names

BANDWIDTH = Parameter(
    "bandwidth", "σ", 0.5**0.5, (0.007, 22), (1e-15, 1e14), "log",
    tr_noop("The Gaussian kernel's σ, in place of γ = 1/(2σ²)."),
)  # fmt: skip
SCALE = "scale"  # in place of a number for γ
PARAMETER_NAMES = (*PARAMETERS, BANDWIDTH.name)


# Between these, C asks for the soft margin and a lift for the hard. Any other model stays.
_INTERCHANGEABLE = (SoftMargin, HardMargin, Perceptron)
_CLASS_WEIGHT = re.compile(r"(.+?)=([^,=]+)(?:,|$)")


@dataclass(frozen=True)
class Overrides:
    """The model's flags, or keywords. What is None stays as the study has it."""

    values: Mapping[str, float | str] = field(default_factory=dict)  # γ may be "scale"
    model: str | None = None
    kernel: str | None = None
    lift: str | None = None
    kernel_formula: str | None = None
    standardise: bool | None = None
    class_weight: str | Mapping[str, float] | None = None  # "balanced", "a=2,b=1" or its mapping
    multiclass: str | None = None

    def __post_init__(self) -> None:
        if sum(space is not None for space in (self.kernel, self.lift, self.kernel_formula)) > 1:
            raise InputError(tr("Choose only one of a kernel, a lift and a kernel formula."))
        if BANDWIDTH.name in self.values and GAMMA.name in self.values:
            raise InputError(tr("Give only one of gamma and bandwidth: each sets the other."))
        for name, value in self.values.items():
            is_scale = isinstance(value, str) and (name, value) == (GAMMA.name, SCALE)
            if not (is_scale or isinstance(value, Real)):
                message = tr("{name} must be a number, not {value}.")
                raise InputError(message.format(name=name, value=repr(value)))

    def applied(self, study: Study) -> Study:
        numbers = {name: v for name, v in self.values.items() if not isinstance(v, str)}
        bandwidth = numbers.pop(BANDWIDTH.name, None)
        settings = self._with_space(study.settings).with_values(**numbers)
        if bandwidth is not None:
            gamma = (1 / BANDWIDTH.checked(bandwidth)) ** 2 / 2
            if settings.space == Gaussian.name:
                settings = settings.with_values(gamma=gamma)

        model = self.model
        if model is None and settings.model_kind in _INTERCHANGEABLE:
            if PENALTY.name in numbers:
                model = SoftMargin.name
            elif self.lift is not None:
                settings = replace(settings, model=HardMargin.name)
        if model is not None:
            settings = replace(settings, model=model)
            study = replace(study, model_chosen=True)

        settings = self.fitted(study.dataset, self._with_preparation(settings, study.dataset))
        # An unchanged study keeps its multipliers, and so the support vectors that the user saw.
        return study if settings == study.settings else study.with_settings(settings)

    def fitted(self, dataset: Dataset, settings: Settings) -> Settings:
        """With what is worked out from the training rows: γ, if it was given as "scale"."""
        if isinstance(self.values.get(GAMMA.name), str) and GAMMA in settings.parameters:
            return settings.with_values(gamma=_scaled_gamma(dataset, settings))
        return settings

    def unused(self, study: Study) -> list[str]:
        """Those that were given, but play no part in the study that `applied` returned."""
        settings = study.settings
        in_use = parameters_in_use(settings) + [BANDWIDTH.name] * (settings.space == Gaussian.name)
        classifies = settings.task is Task.CLASSIFICATION
        applies = {
            "class_weight": classifies and settings.model_kind.takes_weights,
            "multiclass": classifies and len(study.dataset.class_names) > 2,
        }
        idle = (name for name in applies if getattr(self, name) is not None and not applies[name])
        return [*(name for name in self.values if name not in in_use), *idle]

    def _with_space(self, settings: Settings) -> Settings:
        if self.kernel is not None:
            name = ALIASES.get(self.kernel.lower(), self.kernel.lower())
            if name not in KERNEL_NAMES:
                message = tr("There is no kernel named {name}. Choose from: {names}.")
                raise InputError(message.format(name=self.kernel, names=", ".join(KERNEL_NAMES)))
            return replace(settings, space=name, held_mean=None)
        if (formula := self.kernel_formula) is not None:
            return replace(settings, space="typed-kernel", formula=formula, held_mean=None)
        return settings if self.lift is None else _lifted(settings, self.lift)

    def _with_preparation(self, settings: Settings, dataset: Dataset) -> Settings:
        if self.standardise not in (None, settings.standardise):
            settings = replace(settings, standardise=bool(self.standardise), held_mean=None)
        if self.multiclass is not None:
            settings = replace(settings, multiclass=one_of(self.multiclass, get_args(Multiclass)))
        takes_them = settings.task is Task.CLASSIFICATION and settings.model_kind.takes_weights
        if self.class_weight is not None and takes_them:
            weights = _class_weights(self.class_weight, dataset.class_names)
            settings = replace(settings, class_weights=weights)
        return settings


def _scaled_gamma(dataset: Dataset, settings: Settings) -> float:
    """1/(d·variance of all the values that the kernel sees), or 1 if they do not vary."""
    points = prepared(dataset, settings)[0].points
    variance = float(points.var()) if len(points) else 0.0
    # The last digits are rounding error, and would show 1/10 as 0.09999999999999996.
    return float(f"{1 / (points.shape[1] * variance):.14g}") if variance else 1.0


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
        raise InputError(tr("Class weights are “balanced”, or such as cat=2,dog=0.5."))
    return tuple({class_named(name, names): float(weight or 0) for name, weight in pairs}.items())


def parameters_in_use(settings: Settings) -> list[str]:
    return [p.name for p in settings.parameters]


def assumptions(before: Study, after: Study) -> list[str]:
    """What a model does with the points that its user may not expect."""
    dataset, settings, notes = after.dataset, after.settings, []
    column = target_column(dataset, settings.task)
    if column is not None and before.settings.task is not settings.task:
        message = tr("Column {column} is taken as the value to predict.")
        notes.append(message.format(column=quoted(dataset.feature_names[column])))
    if dataset.weights is not None and not settings.model_kind.takes_weights:
        notes.append(tr("This model ignores weights, except that 0 leaves a point out."))
    return notes


def ignored_note(name: str, spelt: Callable[[str], str] = str) -> str:
    """`spelt` turns a keyword into what the user typed."""
    note = tr("{flag} does not apply here, so it is ignored.").format(flag=spelt(name))
    if name != "sigma":
        return note
    pointer = tr("It is the normal-density lift's. For the Gaussian kernel's σ, give {flag}.")
    return sentences(note, pointer.format(flag=spelt(BANDWIDTH.name)))


def keywords(settings: Settings) -> dict[str, str | float | bool]:
    """The API's keywords, or the command line's flags, that ask for these settings in full."""
    space = settings.formula if settings.kind.is_typed else settings.space
    kernel = "kernel_formula" if settings.kind.is_typed else "kernel"
    values = {name: settings.values[name] for name in parameters_in_use(settings)}
    own = {"model": settings.model, "lift" if settings.is_lift else kernel: space}
    return {**own, **values, **preparation(settings)}


def preparation(settings: Settings) -> dict[str, str | bool]:
    """The keywords for scaling, class weights and several classes, where not at their defaults."""
    found: dict[str, str | bool] = {"standardise": True} if settings.standardise else {}
    if settings.task is Task.CLASSIFICATION:
        if weights := settings.class_weights:
            found["class_weight"] = (
                weights
                if weights == "balanced"
                else ",".join(f"{name}={exact(weight)}" for name, weight in weights)
            )
        if settings.multiclass != Settings.multiclass:
            found["multiclass"] = settings.multiclass
    return found


def with_layers(study: Study, show: Names, hide: Names) -> Study:
    """Each names layers, or "answer". What neither names stays as the study has it."""
    shown, hidden = _layers(show), _layers(hide)
    if both := shown & hidden:
        raise InputError(tr("“{name}” cannot be both shown and hidden.").format(name=min(both)))
    view = study.view
    layers = frozenset(each for each in LAYERS if each in (view.layers | shown) - hidden)
    hides_answer = "answer" in hidden or (view.hides_answer and "answer" not in shown)
    return replace(study, view=replace(view, layers=layers, hides_answer=hides_answer))


def _layers(names: Names) -> set[str]:
    text = names if isinstance(names, str) else ",".join(map(str, names or ()))
    return {one_of(name, (*LAYERS, "answer")) for name in text.lower().replace(",", " ").split()}


def with_multipliers(study: Study, trained: TrainedModel) -> Study:
    """The study as it is saved, so that it reopens with the same support vectors."""
    machine, *others = trained.machines
    model = machine.solution.classifier
    if others or model is None or not model.is_sparse:
        return replace(study, multipliers=None)
    return replace(study, multipliers=tuple(trained.scattered(machine, model.multipliers).tolist()))


def one_of(name: str, names: Sequence[str]) -> Any:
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
