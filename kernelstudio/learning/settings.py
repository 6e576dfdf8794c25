"""The settings of a solve: the model, the kernel or lift, and the preparation of the points."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, Literal, Self, get_args

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.learning.kernels.kernels import KERNELS, Kernel
from kernelstudio.learning.kernels.lifts import LIFTS
from kernelstudio.learning.kernels.typed import FREE_LIMIT, TYPED, free_parameters
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.models.model import PENALTY, Model
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import exact, short

Multiclass = Literal["one-vs-one", "one-vs-rest"]
# Pairs of a class's name and its weight. A class that is not named has weight 1.
ClassWeights = Literal["balanced"] | tuple[tuple[str, float], ...]

# Kernels and lifts share one namespace, as a lift is a kernel too.
SPACES: dict[str, type[Kernel]] = {kind.name: kind for kind in (*KERNELS, *LIFTS, *TYPED.values())}
PARAMETERS: dict[str, Parameter] = {
    parameter.name: parameter
    for kinds in (MODELS, SPACES)
    for kind in kinds.values()
    for parameter in kind.parameters
}
_STANDARDISE = tr_noop(
    "Scale each feature to mean 0 and standard deviation 1 before training. Your data does not"
    " change."
)
_MULTICLASS = tr_noop(
    "How binary classifiers are combined when there are more than two classes. The default is"
    " one-vs-one."
)


def _require_known(names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(tr("There is no parameter named {name}.").format(name=name))


@dataclass(frozen=True)
class Settings:
    """The model, the kernel or lift, and their parameters.

    Every parameter always has a value, so one that does not apply now is kept for later.
    """

    model: str = "soft"
    space: str = "gaussian"
    values: Mapping[str, float] = field(default_factory=dict, hash=False)
    formula: str = ""  # of a typed lift or kernel
    # The μ that a lift uses in place of the sample means, so that it stays while the points change.
    held_mean: tuple[float, float] | None = None
    # A field with a `help` is a flag of the command line and a keyword of the API.
    standardise: bool = field(default=False, metadata={"help": _STANDARDISE})
    class_weights: ClassWeights = ()
    multiclass: Multiclass = field(default="one-vs-one", metadata={"help": _MULTICLASS})

    def __post_init__(self) -> None:
        for name, known in ((self.model, tuple(MODELS)), (self.multiclass, get_args(Multiclass))):
            if name not in known:
                message = tr("“{name}” is not one of: {names}.")
                raise InputError(message.format(name=name, names=", ".join(known)))
        if self.space not in SPACES:
            raise InputError(tr("There is no kernel or lift named {name}.").format(name=self.space))
        # The values of an earlier formula's free names are dropped.
        declared = PARAMETERS | {p.name: p for p in free_parameters(self.space, self.formula)}
        if not self.formula:
            _require_known(self.values, declared)
        if self.class_weights != "balanced" and not all(
            0 <= weight <= COORDINATE_LIMIT for _, weight in self.class_weights
        ):
            message = tr("A weight must be a number from 0 to {limit}.")
            raise InputError(message.format(limit=short(COORDINATE_LIMIT)))
        values = {
            name: parameter.checked(self.values.get(name, parameter.default))
            for name, parameter in declared.items()
        }
        object.__setattr__(self, "values", MappingProxyType(values))

    @property
    def C(self) -> float:
        return self.values[PENALTY.name]

    @property
    def model_kind(self) -> type[Model]:
        return MODELS[self.model]

    @property
    def kernel_kind(self) -> type[Kernel]:
        return SPACES[self.space]

    @property
    def task(self) -> Task:
        return self.model_kind.task

    @property
    def is_lift(self) -> bool:
        return self.kernel_kind.is_lift

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters that are in use: the kernel's, then the model's."""
        free = free_parameters(self.space, self.formula)
        return (*self.kernel_kind.parameters, *free, *self.model_kind.parameters)

    @property
    def values_in_use(self) -> dict[str, float]:
        return {parameter.name: self.values[parameter.name] for parameter in self.parameters}

    def keywords(self) -> dict[str, Any]:
        """Returns the keywords of the API and the command line for exactly these settings."""
        found: dict[str, Any] = {"model": self.model, "kernel": None}
        space = (
            "lift" if self.is_lift else "kernel_formula" if self.kernel_kind.is_typed else "kernel"
        )
        found[space] = self.formula if self.kernel_kind.is_typed else self.space
        return found | self.values_in_use | self.preparation()

    def preparation(self) -> dict[str, str | bool]:
        """Returns the keywords for standardising, and for any unusual class settings."""
        found: dict[str, str | bool] = {"standardise": self.standardise}
        if self.task.needs_classes:
            if weights := self.class_weights:
                found["class_weight"] = (
                    weights
                    if weights == "balanced"
                    else ",".join(f"{name}={exact(weight)}" for name, weight in weights)
                )
            if self.multiclass != Settings.multiclass:
                found["multiclass"] = self.multiclass
        return found

    def by_name(self) -> dict[str, Any]:
        """Returns the value of every setting and parameter that a user can choose, by name."""
        own = (name for name in self.__dataclass_fields__ if name not in ("values", "held_mean"))
        return {**self.values, **{name: getattr(self, name) for name in own}}

    def differences(self, other: "Settings") -> set[str]:
        """Returns the names in `by_name` whose values are different in `other`."""
        theirs = other.by_name()
        return {name for name, value in self.by_name().items() if theirs.get(name, value) != value}

    def with_values(self, **values: float) -> Self:
        _require_known(values, self.values)
        return replace(self, values={**self.values, **values})

    def estimator(self) -> Model:
        return self.model_kind(**{p.name: self.values[p.name] for p in self.model_kind.parameters})

    def kernel(self, points: Floats) -> Kernel:
        """Returns the kernel for these points. Raises InputError for an invalid formula."""
        arguments: dict[str, Any] = {
            p.name: self.values[p.name] for p in self.kernel_kind.parameters
        }
        if self.kernel_kind.is_typed:
            free = free_parameters(self.space, self.formula)
            if len(free) > FREE_LIMIT:
                raise InputError(
                    tr("A formula can have at most {limit} parameters.").format(limit=FREE_LIMIT)
                )
            arguments["formula"] = self.formula
            arguments["constants"] = tuple((p.name, self.values[p.name]) for p in free)
        sample = points if self.held_mean is None else np.array([self.held_mean])
        return self.kernel_kind(**arguments).fitted(sample)
