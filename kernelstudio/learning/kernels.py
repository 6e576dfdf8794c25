"""Kernels κ(x, z), with scikit-learn's parameter names."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kernelstudio.i18n import later
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.parameters import Parameter

GAMMA = Parameter(
    "gamma", "γ", 1.0, (1e-3, 1e4), (1e-30, 1e30), "log",
    later("A higher γ makes κ change faster with position, so the boundary can bend more tightly."),
)  # fmt: skip
DEGREE = Parameter(
    "degree", later("Degree"), 2, (1, 10), (1, 20), "integer",
    later("A higher degree adds higher powers of x1 and x2, so the boundary can have more bends."),
)  # fmt: skip
COEF0 = Parameter(
    "coef0", "coef0", 1.0, (-5, 5), (-1e15, 1e15), "linear",
    later("A higher coef0 gives the low powers more weight. Below 0, κ may stop being a kernel."),
)  # fmt: skip

# Kernel values computed at a time: few enough to stay in the processor's cache.
BLOCK_SIZE = 1 << 16


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """The nodes of a grid as rows (x1, x2), ordered as an array of shape (len(ys), len(xs))."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def squared_distances(x: Floats, z: Floats) -> Floats:
    # Differences keep their digits far from the origin, where ‖x‖² − 2x·z + ‖z‖² loses them.
    across: Floats = x[:, :1] - z[:, 0]
    up = x[:, 1:] - z[:, 1]
    across *= across
    up *= up
    across += up
    return across


@dataclass(frozen=True)
class Kernel(ABC):
    """A subclass declares its `parameters` and has a field of the same name for each."""

    name: ClassVar[str]
    title: ClassVar[str]
    tex: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    # A kernel that the user types is built with a `formula` field as well.
    is_typed: ClassVar[bool] = False
    # Whether it separates any labelling of distinct points.
    is_universal: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, x: Floats, z: Floats) -> Floats:
        """The matrix of κ(xᵢ, zⱼ)."""

    @abstractmethod
    def diagonal(self, x: Floats) -> Floats:
        """κ(xᵢ, xᵢ) for each point."""

    @property
    def is_mercer(self) -> bool:
        """Whether theory guarantees a feature space. If not, only the Gram matrix can tell."""
        return True

    def features(self, x: Floats) -> Floats | None:
        """φ(x) as rows, where φ is known and has finitely many components."""
        return None

    def fitted(self, points: Floats) -> Self:
        """This kernel, with whatever it takes from the points filled in."""
        return self

    def expansion(self, centres: Floats, weights: Floats, x: Floats) -> Floats:
        """Σⱼ weightⱼ κ(x, centreⱼ) for each row of x, in bounded memory."""
        total = np.empty(len(x))
        rows = max(1, BLOCK_SIZE // max(1, len(centres)))
        for start in range(0, len(x), rows):
            total[start : start + rows] = self(x[start : start + rows], centres) @ weights
        return total

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """The same sum on a grid, with shape (len(ys), len(xs))."""
        return self.expansion(centres, weights, grid_points(xs, ys)).reshape(len(ys), len(xs))


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"
    title = later("Linear")
    tex = r"\kappa(x, z) = x \cdot z"

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return x @ z.T

    def diagonal(self, x: Floats) -> Floats:
        return x[:, 0] ** 2 + x[:, 1] ** 2

    def features(self, x: Floats) -> Floats:
        return x


@dataclass(frozen=True)
class Polynomial(Kernel):
    name = "polynomial"
    title = later("Polynomial")
    tex = r"\kappa(x, z) = (\gamma\, x \cdot z + \mathrm{coef0})^{\mathrm{degree}}"
    parameters = (DEGREE, GAMMA, COEF0)

    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self._of_product(x @ z.T)

    def diagonal(self, x: Floats) -> Floats:
        return self._of_product(Linear().diagonal(x))

    def _of_product(self, product: Floats) -> Floats:
        base = self.gamma * product + self.coef0
        power = base.copy()
        for _ in range(self.degree - 1):  # several times faster than `**`
            power *= base
        return power

    @property
    def is_mercer(self) -> bool:
        return self.coef0 >= 0

    def monomials(self) -> list[tuple[int, int, float]]:
        """(i, j, c) for each term c·(x1·z1)^i·(x2·z2)^j of the multinomial expansion of κ."""
        return [
            (
                total - j,
                j,
                math.comb(self.degree, total)
                * math.comb(total, j)
                # A product overflows to infinity, where `**` would raise.
                * math.prod([self.gamma] * total + [self.coef0] * (self.degree - total)),
            )
            for total in range(0 if self.coef0 else self.degree, self.degree + 1)
            for j in range(total + 1)
        ]

    def features(self, x: Floats) -> Floats | None:
        if not self.is_mercer:
            return None
        first, second, weights = zip(*self.monomials(), strict=True)
        across, up = (np.vander(column, self.degree + 1, increasing=True) for column in x.T)
        features: Floats = np.sqrt(weights) * across[:, first] * up[:, second]
        return features


@dataclass(frozen=True)
class _OfDistance(Kernel):
    parameters = (GAMMA,)
    is_universal = True

    gamma: float = 1.0

    def diagonal(self, x: Floats) -> Floats:
        return np.ones(len(x))

    def _decay(self, distances: Floats) -> Floats:
        distances *= -self.gamma
        return np.exp(distances, out=distances)


@dataclass(frozen=True)
class Gaussian(_OfDistance):
    name = "gaussian"
    title = later("Gaussian")
    tex = r"\kappa(x, z) = \exp(-\gamma\,\Vert x - z\Vert^2),\;\; \gamma = 1/(2\sigma^2)"

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self._decay(squared_distances(x, z))

    def expansion_on_grid(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        # The Gaussian factorises by axis, so two small tables give the whole grid exactly.
        across = self._decay((xs[:, None] - centres[:, 0]) ** 2)
        up = self._decay((ys[:, None] - centres[:, 1]) ** 2)
        return (up * weights) @ across.T


@dataclass(frozen=True)
class Laplacian(_OfDistance):
    name = "laplacian"
    title = later("Laplacian")
    tex = r"\kappa(x, z) = \exp(-\gamma\,\Vert x - z\Vert)"

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return self._decay(np.sqrt(squared_distances(x, z)))


@dataclass(frozen=True)
class Sigmoid(Kernel):
    name = "sigmoid"
    title = later("Sigmoid")
    tex = r"\kappa(x, z) = \tanh(\gamma\, x \cdot z + \mathrm{coef0})"
    parameters = (GAMMA, COEF0)

    gamma: float = 1.0
    coef0: float = 1.0

    def __call__(self, x: Floats, z: Floats) -> Floats:
        return np.tanh(self.gamma * (x @ z.T) + self.coef0)

    def diagonal(self, x: Floats) -> Floats:
        return np.tanh(self.gamma * Linear().diagonal(x) + self.coef0)

    @property
    def is_mercer(self) -> bool:
        return False


KERNELS: tuple[type[Kernel], ...] = (Linear, Polynomial, Gaussian, Laplacian, Sigmoid)
