"""A fitted function, with the numbers and the plot that describe it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.plot import Case, Plot, Stretch, Weighting
from kernelstudio.notation import notated
from kernelstudio.numerals import short


class Fact(NamedTuple):
    """One result of a fit, with the key that JSON and lessons use for it."""

    key: str
    value: float | Floats | Callable[[], Floats] | None  # a function, if it is slow to work out
    words: str = ""  # for the status line and the caption, if it belongs there


class PointColumn(NamedTuple):
    """A number for each point, for the table, the tooltips and CSV."""

    key: str  # the same in every language
    label: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """A fitted function f(x) = Σ cᵢκ(x, xᵢ) + b, with the dataset that it was fitted to."""

    # Whether most coefficients are 0 by design, so that the other points are support vectors.
    is_sparse: ClassVar[bool] = False

    dataset: Dataset
    kernel: Kernel
    function: DecisionFunction
    coefficients: Floats  # c
    b: float
    decision: Floats  # f at each point
    norm_squared: float  # ‖w‖² = ΣΣ cᵢcⱼκᵢⱼ, which an indefinite kernel can make negative
    rounding: float  # the size of the rounding error in f

    @property
    def is_flat(self) -> bool:
        """Whether w = 0, so that f is exactly b everywhere."""
        return isinstance(self.function, Constant)

    @cached_property
    def w(self) -> Floats | None:
        """The weight vector, for a lift or the linear kernel. None for other kernels."""
        features = self.kernel.features(self.dataset.points[:1])
        if features is None or not self.kernel.reports_w:
            return None
        f = self.function
        return f.w if isinstance(f, Hyperplane) else np.zeros(features.shape[1])

    @property
    def functions(self) -> tuple[DecisionFunction, ...]:
        """The fitted functions: f alone, or one function for each component."""
        return (self.function,)

    def expansion(self, index: int = 0) -> Expansion:
        """Returns one of `functions` as a sum over the points, as in the representer theorem."""
        return Expansion(self.kernel, self.dataset.points, self.coefficients, self.b)

    @property
    def levels(self) -> tuple[float, ...]:
        """Where the dashed curves lie: the values of f on the margin lines, or the tube's ±ε."""
        return ()

    @cached_property
    def multipliers(self) -> Floats:
        """The Lagrange multiplier of each point, λ = |c|."""
        return np.abs(self.coefficients)

    @cached_property
    def support_vectors(self) -> Indices:
        return np.flatnonzero(self.coefficients) if self.is_sparse else NO_INDICES

    @cached_property
    def slack(self) -> Floats:
        """The slack ξ: how far each support vector misses its level, ignoring rounding."""
        return np.zeros(len(self.decision))

    @cached_property
    def cases(self) -> NDArray[np.int8]:
        cases = np.zeros(len(self.decision), dtype=np.int8)
        support = self.support_vectors
        cases[support] = np.where(self.slack[support] > 0, Case.INSIDE, Case.ON_MARGIN)
        return cases

    @cached_property
    def mistakes(self) -> Indices:
        """The points to cross out: the misclassified points, or the outliers."""
        return NO_INDICES

    def predict(self, decision: Floats) -> Floats:
        """Returns the prediction for each value of f: a label of ±1, or a value."""
        return decision

    def probability(self, decision: Floats) -> Floats | None:
        """Returns the probability of the positive class for each value of f, if the model gives
        one.
        """
        return None

    def facts(self) -> tuple[Fact, ...]:
        if not self.is_sparse:
            return ()
        n = len(self.support_vectors)
        words = trn("{n:,} support vector", "{n:,} support vectors", n).format(n=n)
        return (Fact("support_vectors", n, words),)

    def columns(self) -> tuple[PointColumn, ...]:
        f = PointColumn("f(x)", "f(x)", self.clean(self.decision))
        if not self.is_sparse:
            return PointColumn("c", "c", self.coefficients), f
        return (
            PointColumn("λ", notated("λ"), self.multipliers),
            f,
            PointColumn("slack", "ξ", self.slack),
        )

    def clean(self, values: Floats) -> Floats:
        """Returns these values, in the units of f, with 0 for mere rounding errors."""
        return np.where(np.abs(values) > self.rounding, values, 0.0)

    @abstractmethod
    def plot(self) -> Plot: ...


@dataclass(frozen=True, eq=False)
class Classifier(Fit):
    """A fit to two classes, with cᵢ = λᵢyᵢ. Its boundary is where f = 0."""

    @property
    def labels(self) -> Floats:
        return self.dataset.labels

    @cached_property
    def functional_margin(self) -> Floats:
        return self.labels * self.decision

    @cached_property
    def mistakes(self) -> Indices:
        """The indices of the misclassified points."""
        return np.flatnonzero((self.decision > self.rounding) != (self.labels > 0))

    @cached_property
    def unseparated(self) -> Indices:
        """The points with y·f ≤ 0: the misclassified points, and any others on the boundary."""
        return (self.functional_margin <= self.rounding).nonzero()[0]

    def predict(self, decision: Floats) -> Floats:
        """Returns −1 or +1 for each value of f. A point on the boundary gets −1."""
        return np.where(decision > self.rounding, 1.0, -1.0)

    def facts(self) -> tuple[Fact, ...]:
        return (*super().facts(), Fact("mistakes", len(self.mistakes)))


@dataclass(frozen=True, eq=False)
class SmoothClassifier(Classifier):
    """A classifier whose loss has no flat part, so that λ is a smooth function of y·f."""

    C: float

    @cached_property
    def multipliers(self) -> Floats:
        return self.coefficients * self.labels

    def plot_with(self, caption: str, pull: Callable[[Floats], Floats]) -> Plot:
        """Returns the plot of λ against y·f, with the curve on which the points must lie.

        `pull` is −loss′ as a function of y·f, which equals λ/C at the optimum.
        """
        margins = self.functional_margin
        weighting, in_sight = Weighting.of(self.dataset), (-0.5, 1.5)
        low, high = np.arcsinh([min(margins.min(), in_sight[0]), max(margins.max(), in_sight[1])])
        along = np.sinh(np.linspace(low, high, 120))  # closest where the curve bends
        curve = Stretch(np.column_stack([along, self.C * pull(along)]))
        return Plot(
            tr("Coefficients"),
            weighting.caption(caption),
            tr("functional margin y·f(x)"),
            *weighting.axis(tr("multiplier λ"), self.multipliers),
            margins,
            tuple(weighting.curves(curve)),
            in_sight,
            is_of_margins=True,
        )


@dataclass(frozen=True, eq=False)
class Regressor(Fit):
    """A fit to target values y."""

    @cached_property
    def residuals(self) -> Floats:
        """Each target minus its prediction, y − f(x)."""
        assert self.dataset.values is not None
        return self.clean(self.dataset.values - self.decision)

    def facts(self) -> tuple[Fact, ...]:
        error = float(np.sqrt(np.mean(self.residuals**2)))
        words = tr("RMS error {error}").format(error=short(error))
        return (*super().facts(), Fact("rmse", error, words))

    def columns(self) -> tuple[PointColumn, ...]:
        return (*super().columns(), PointColumn("residual", tr("residual"), self.residuals))
