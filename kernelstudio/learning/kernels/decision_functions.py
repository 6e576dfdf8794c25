"""The decision function f, in the forms that evaluate it quickly and accurately."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import Kernel


class DecisionFunction(Protocol):
    """The decision function f, as a function of the coordinates that the kernel sees."""

    def __call__(self, points: Floats) -> Floats: ...

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Returns f at every node of a grid in two features, with shape (len(ys), len(xs))."""


@dataclass(frozen=True, eq=False)
class Constant:
    """The decision function f(x) = b, for a model with w = 0."""

    b: float

    def __call__(self, points: Floats) -> Floats:
        return np.full(len(points), self.b)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.full((len(ys), len(xs)), self.b)


@dataclass(frozen=True, eq=False)
class Expansion:
    """The decision function f(x) = Σ weightⱼ κ(x, centreⱼ) + b."""

    kernel: Kernel
    centres: Floats
    weights: Floats
    b: float

    def __call__(self, points: Floats) -> Floats:
        return self.kernel.expansion(self.centres, self.weights, points) + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.kernel.expansion_on_grid(self.centres, self.weights, xs, ys) + self.b


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """The decision function f(x) = w·(φ(x) − origin) + b.

    An origin among the points prevents a loss of digits when the points are far from 0.
    """

    kernel: Kernel
    w: Floats
    origin: Floats
    b: float

    def __call__(self, points: Floats) -> Floats:
        features = self.kernel.features(points)
        assert features is not None
        return (features - self.origin) @ self.w + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.kernel.hyperplane_on_grid(self.w, self.origin, self.b, xs, ys)
