"""The model and the feature space to solve with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from types import MappingProxyType
from typing import Self

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import KERNELS, Kernel
from kernelstudio.learning.kernels.lifts import LIFTS, Lift
from kernelstudio.learning.kernels.typed import TYPED
from kernelstudio.learning.parameters import Parameter


class Model(StrEnum):
    PERCEPTRON = "perceptron"
    HARD = "hard"
    SOFT = "soft"


MODEL_TITLES = {
    Model.PERCEPTRON: tr_noop("Perceptron"),
    Model.HARD: tr_noop("Hard-margin SVM"),
    Model.SOFT: tr_noop("Soft-margin SVM"),
}

PENALTY = Parameter(
    "C", "C", 1.0, (1e-3, 1e6), (1e-15, 1e15), "log",
    tr_noop("A higher C makes slack cost more: fewer mistakes, but a narrower margin."),
)  # fmt: skip
UPDATE_LIMIT = Parameter(
    "update_limit", tr_noop("Updates"), 20_000, (1, 1e6), (1, 1e9), "integer",
    tr_noop("A higher limit lets the perceptron run for longer before it is stopped."),
)  # fmt: skip

# Kernels and lifts share one namespace, as a lift is a kernel too.
SPACES: dict[str, type[Kernel]] = {kind.name: kind for kind in (*KERNELS, *LIFTS, *TYPED.values())}
PARAMETERS: dict[str, Parameter] = {
    parameter.name: parameter
    for declared in ((PENALTY, UPDATE_LIMIT), *(kind.parameters for kind in SPACES.values()))
    for parameter in declared
}


@dataclass(frozen=True)
class Settings:
    """Every parameter always has a value, so one that does not apply now is kept for later."""

    model: Model = Model.SOFT
    space: str = "gaussian"
    values: Mapping[str, float] = field(default_factory=dict, hash=False)
    formula: str = ""  # of a typed lift or kernel
    # The μ that a lift uses in place of the sample means, so that it stays while the points change.
    held_mean: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.space not in SPACES:
            raise InputError(tr("There is no kernel or lift named {name}.").format(name=self.space))
        if unknown := sorted(self.values.keys() - PARAMETERS.keys()):
            raise InputError(tr("There is no parameter named {name}.").format(name=unknown[0]))
        values = {
            name: parameter.checked(self.values.get(name, parameter.default))
            for name, parameter in PARAMETERS.items()
        }
        object.__setattr__(self, "model", Model(self.model))
        object.__setattr__(self, "values", MappingProxyType(values))

    @property
    def C(self) -> float:
        return self.values[PENALTY.name]

    @property
    def update_limit(self) -> int:
        return int(self.values[UPDATE_LIMIT.name])

    @property
    def kind(self) -> type[Kernel]:
        return SPACES[self.space]

    @property
    def is_lift(self) -> bool:
        return issubclass(self.kind, Lift)

    def with_values(self, **values: float) -> Self:
        return replace(self, values={**self.values, **values})

    def kernel(self, points: Floats) -> Kernel:
        """The kernel for these points. Raises InputError if a typed formula is not valid."""
        fields: dict[str, float | str] = {p.name: self.values[p.name] for p in self.kind.parameters}
        if self.kind.is_typed:
            fields["formula"] = self.formula
        sample = points if self.held_mean is None else np.array([self.held_mean])
        return self.kind(**fields).fitted(sample)
