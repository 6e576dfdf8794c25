"""Explicit lifts φ into three dimensions. Each is the kernel κ(x, z) = φ(x)·φ(z)."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from kernelstudio.i18n import tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel, Polynomial, in_plane, in_plane_source
from kernelstudio.learning.parameters import Parameter

SIGMA = Parameter(
    "sigma", "σ", 2.0, (0.05, 50), (1e-15, 1e15), "log",
    tr_noop(
        "In the formula, N is a bell curve (a normal density) with the centre μ and the width σ."
        " A higher σ makes the hill wider and flatter."
    ),
)  # fmt: skip
# This many σ from its mean, a normal density is below 1e-8 of its peak, and soon lost in a sum.
DENSITY_REACH = 6


@dataclass(frozen=True)
class Lift(Kernel):
    is_lift = needs_plane = True
    numpy = "lift(X) @ lift(Z).T"
    feature_names: ClassVar[tuple[str, str, str]]
    # φ's columns in X, x1 and x2, with each parameter's name in braces.
    numpy_features: ClassVar[str]

    @abstractmethod
    def features(self, x: Floats) -> Floats:
        """Returns φ(x) as rows of three numbers, or of two if a number line gains a height."""

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self.features(x) @ self.features(z).T

    def diagonal(self, x: Floats) -> Floats:
        squares: Floats = (self.features(x) ** 2).sum(axis=1)
        return squares

    def feature_terms(self, dimension: int = 2) -> list[tuple[float, str]]:
        inputs = super().feature_terms(dimension) if self.keeps_inputs else []
        return inputs + [(1.0, name) for name in self.feature_names[2 * self.keeps_inputs :]]

    def lift_source(self, dimension: int) -> list[str]:
        return [
            "def lift(X):",
            f"    {in_plane_source(dimension)}",
            f"    return np.column_stack([{self.numpy_features.format(**self.arguments)}])",
            "",
        ]

    def source(self, dimension: int) -> list[str]:
        return [*self.lift_source(dimension), *super().source(dimension)]


@dataclass(frozen=True)
class HeightLift(Lift):
    """A lift φ(x) = (x1, x2, h), in which each point keeps its coordinates and gains a height h."""

    keeps_inputs = True
    feature_names = ("x1", "x2", "h")

    @abstractmethod
    def height(self, x1: Floats, x2: Floats) -> Floats: ...

    def features(self, x: Floats) -> Floats:
        return np.column_stack([x, self.height(*in_plane(x))])


@dataclass(frozen=True)
class SquaredDifference(HeightLift):
    name = "squared-difference"
    title = "h = (x1 − x2)²"
    tex = r"\varphi(x) = (x_1,\; x_2,\; (x_1 - x_2)^2)"
    has_polynomial_features = True
    numpy_features = "X, (x1 - x2) ** 2"

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return (x1 - x2) ** 2


@dataclass(frozen=True)
class Product(HeightLift):
    name = "product"
    title = "h = x1·x2"
    tex = r"\varphi(x) = (x_1,\; x_2,\; x_1 x_2)"
    has_polynomial_features = True
    numpy_features = "X, x1 * x2"

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return x1 * x2


@dataclass(frozen=True)
class Paraboloid(HeightLift):
    name = "paraboloid"
    title = "h = x1² + x2²"
    tex = r"\varphi(x) = (x_1,\; x_2,\; x_1^2 + x_2^2)"
    has_polynomial_features = True
    numpy_features = "X, x1**2 + x2**2"

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return x1**2 + x2**2


@dataclass(frozen=True)
class Parabola(HeightLift):
    name = "parabola"
    title = "h = x1²"
    tex = r"h = x_1^2"
    has_polynomial_features = True
    numpy_features = "X, x1**2"

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return x1**2


@dataclass(frozen=True)
class NormalDensity(HeightLift):
    """A lift whose height is the sum of two normal densities about the sample means μ.

    It is not the Gaussian kernel.
    """

    name = "normal-density"
    title = tr_noop("h = sum of two bell curves")
    tex = r"h = \mathcal{N}(x_1; \mu_1, \sigma) + \mathcal{N}(x_2; \mu_2, \sigma)"
    parameters = (SIGMA,)
    numpy_features = "X, norm.pdf(x1, mean[0], {sigma}) + norm.pdf(x2, mean[1], {sigma})"

    sigma: float = 2.0
    mean: tuple[float, float] = (0.0, 0.0)

    def fitted(self, points: Floats) -> Self:
        if not len(points):
            return self
        first, second = [*points.mean(axis=0).tolist(), 0.0][:2]
        return replace(self, mean=(first, second))

    def height(self, x1: Floats, x2: Floats) -> Floats:
        return self._density(x1 - self.mean[0]) + self._density(x2 - self.mean[1])

    def rounding_scale(self, points: Floats) -> float:
        if np.abs(points - self.mean).max() > DENSITY_REACH * self.sigma:
            return math.inf
        return max(float(np.abs(points).max()), self.sigma)

    def lift_source(self, dimension: int) -> list[str]:
        return [f"mean = {self.mean!r}", "", *super().lift_source(dimension)]

    def _density(self, offset: Floats) -> Floats:
        return np.exp(-0.5 * (offset / self.sigma) ** 2) / (self.sigma * math.sqrt(2 * math.pi))


@dataclass(frozen=True)
class Quadratic(Lift):
    name = "quadratic"
    title = tr_noop("Quadratic map")
    tex = r"\varphi(x) = (x_1^2,\; \sqrt{2}\, x_1 x_2,\; x_2^2)"
    feature_names = ("x1²", "√2·x1·x2", "x2²")
    has_polynomial_features = True
    numpy_features = "x1**2, np.sqrt(2) * x1 * x2, x2**2"

    def features(self, x: Floats) -> Floats:
        x1, x2 = in_plane(x)
        return np.column_stack([x1**2, math.sqrt(2) * x1 * x2, x2**2])

    def as_polynomial(self) -> Polynomial:
        return Polynomial(degree=2, gamma=1.0, coef0=0.0)  # φ(x)·φ(z) = (x·z)²

    def feature_terms(self, dimension: int = 2) -> list[tuple[float, str]]:
        return self.as_polynomial().feature_terms()


LIFTS: tuple[type[Lift], ...] = (
    SquaredDifference,
    Product,
    Paraboloid,
    Parabola,
    NormalDensity,
    Quadratic,
)
