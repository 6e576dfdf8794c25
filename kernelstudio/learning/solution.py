"""What a solver returns, and everything that follows from it."""

import math
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.settings import Settings


class Status(StrEnum):
    OPTIMAL = "optimal"
    CONVERGED = "converged"
    NOT_SEPARABLE = "not_separable"
    NOT_CONVERGED = "not_converged"
    INDEFINITE_KERNEL = "indefinite_kernel"
    ILL_CONDITIONED = "ill_conditioned"
    NEEDS_TWO_CLASSES = "needs_two_classes"


class Case(IntEnum):
    """Where the optimality conditions place a point."""

    OUTSIDE = 0  # λ = 0 and y·f ≥ 1
    ON_MARGIN = 1  # λ > 0 and y·f = 1
    INSIDE = 2  # λ = C and y·f < 1


class DecisionFunction(Protocol):
    """f, in the user's own coordinates."""

    def __call__(self, points: Floats) -> Floats: ...

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f at every node, with shape (len(ys), len(xs))."""


class Separability(NamedTuple):
    """The user's main question. None where double precision or the kernel cannot tell."""

    by_line: bool | None
    in_feature_space: bool | None


@dataclass(frozen=True, eq=False)
class Classifier:
    """f(x) = Σ λᵢyᵢκ(x, xᵢ) + b. For the perceptron, λᵢ counts the updates on point i."""

    function: DecisionFunction
    labels: Floats
    multipliers: Floats  # exactly 0 or exactly C at a bound
    b: float
    decision: Floats  # f at each point
    w: Floats | None  # in the lift's or the plane's own coordinates; None for other kernels
    norm_squared: float  # ‖w‖² = ΣΣ λᵢλⱼyᵢyⱼκᵢⱼ, which an indefinite kernel can make negative
    bound: float | None  # C; infinite for the hard margin; None for the perceptron
    tolerance: float  # to which the optimality conditions were verified
    rounding: float  # the size of the rounding error in f
    is_flat: bool = False  # w = 0: f is exactly b everywhere and there is no boundary
    b_interval: tuple[float, float] | None = None  # when b is the middle of a range of optima
    weights: Floats | None = None  # point i's bound is C × weightᵢ

    @cached_property
    def functional_margin(self) -> Floats:
        return self.labels * self.decision

    @cached_property
    def slack(self) -> Floats:
        """ξ, with the rounding on the margin itself taken out."""
        return np.where(self.cases == Case.INSIDE, 1 - self.functional_margin, 0.0)

    @cached_property
    def support_vectors(self) -> Indices:
        return np.flatnonzero(self.multipliers if self.is_svm else [])

    @cached_property
    def mistakes(self) -> Indices:
        """The points with y·f ≤ 0: one on the boundary is not classified, so it counts."""
        return (self.functional_margin <= self.rounding).nonzero()[0]

    @cached_property
    def cases(self) -> NDArray[np.int8]:
        """A `Case` for each point. The perceptron has no margin, so all of its are OUTSIDE."""
        cases = np.zeros(len(self.labels), dtype=np.int8)
        support = self.support_vectors
        inside = self.functional_margin[support] < 1 - self.tolerance
        cases[support] = np.where(inside, Case.INSIDE, Case.ON_MARGIN)
        return cases

    @property
    def is_svm(self) -> bool:
        return self.bound is not None

    @property
    def margin(self) -> float | None:
        """1/‖w‖, on each side of the boundary."""
        if not self.is_svm or self.is_flat or self.norm_squared <= 0:
            return None
        return 1 / math.sqrt(self.norm_squared)

    @property
    def slack_cost(self) -> float:
        """C·Σξ, the primal's second term."""
        if self.bound is None or math.isinf(self.bound):
            return 0.0
        slack = self.slack if self.weights is None else self.slack * self.weights
        return self.bound * float(slack.sum())

    @property
    def primal(self) -> float | None:
        return self.norm_squared / 2 + self.slack_cost if self.is_svm else None

    @property
    def dual(self) -> float | None:
        return float(self.multipliers.sum()) - self.norm_squared / 2 if self.is_svm else None


@dataclass(frozen=True, eq=False)
class Solution:
    """The outcome of solving `dataset` under `settings`.

    `classifier` is None when there is nothing true to draw: fewer than two classes, no hard
    margin, or a problem too ill-conditioned to verify. A perceptron that did not converge keeps
    its last state.
    """

    dataset: Dataset
    settings: Settings
    kernel: Kernel
    status: Status
    classifier: Classifier | None = None
    # When not separable, a weight per point: each class's sum to 1 and give the same point.
    witness: Floats | None = None
    updates: int | None = None  # the perceptron's
    # Whatever lets the next solve start from this one. Only the solver looks inside.
    warm_start: object = field(default=None, repr=False)

    @property
    def margin(self) -> float | None:
        """The margin, where a feature space exists to measure it in."""
        if self.classifier is None or self.status is not Status.OPTIMAL:
            return None
        return self.classifier.margin
