"""The kernel trick: φ(x)·φ(z) worked out feature by feature, beside κ(x, z) worked out directly."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.kernels.kernels import Gaussian, Kernel
from kernelstudio.learning.kernels.mercer import LARGEST_ENTRY
from kernelstudio.tools.cover.dichotomies import monomials

# The Gaussian's series is followed this far, which takes 1,891 features.
HIGHEST_ORDER = 60


def dimension_of(order: int) -> int:
    """Returns the number of monomials in x1 and x2 of degree `order` or less."""
    return (order + 1) * (order + 2) // 2


@dataclass(frozen=True, eq=False)
class BothWays:
    kernel: Kernel
    pair: Floats  # x and z, as rows
    direct: float  # κ(x, z)
    features: Floats | None  # φ(x) and φ(z) as rows, where φ is known; the Gaussian's is cut off
    gamma: float | None = None  # of the Gaussian, whose features are an endless series

    @property
    def terms(self) -> Floats:
        if self.features is None:
            return np.empty(0)
        with np.errstate(all="ignore"):
            products: Floats = self.features.prod(axis=0)
        return products

    @property
    def overflows(self) -> bool:
        with np.errstate(all="ignore"):
            return not abs(self.direct) + np.abs(self.terms).sum() < LARGEST_ENTRY

    def product(self, dimension: int | None = None) -> float:
        """Returns φ(x)·φ(z), over the first `dimension` features or all of them."""
        return math.fsum(self.terms[:dimension].tolist())

    def rounding(self, dimension: int | None = None) -> float:
        """Returns how far rounding can make the product differ from κ.

        Terms that cancel still contribute their rounding errors.
        """
        sizes = np.abs(self.terms[:dimension])
        degrees = np.sqrt(2 * np.arange(len(sizes))) if self.is_series else _degree(self.kernel)
        error = float(((4 + 2 * degrees) * EPSILON * sizes).sum())
        if self.gamma is not None:  # exp multiplies the error in its argument
            error += 4 * EPSILON * self.gamma * float((self.pair**2).sum()) * self.direct
        return error

    @property
    def is_series(self) -> bool:
        return self.gamma is not None

    def partial_sums(self) -> Floats:
        """Returns the Gaussian kernel's φ(x)·φ(z), summed up to each order."""
        return np.array([self.product(dimension_of(n)) for n in range(HIGHEST_ORDER + 1)])


def both_ways(kernel: Kernel, pair: Floats) -> BothWays:
    shortcut = kernel.as_polynomial() or kernel
    with np.errstate(all="ignore"):
        direct = float(shortcut(pair[:1], pair[1:])[0, 0])
        if isinstance(kernel, Gaussian):
            series = gaussian_features(kernel.gamma, pair, HIGHEST_ORDER)
            return BothWays(kernel, pair, direct, series, kernel.gamma)
        return BothWays(kernel, pair, direct, kernel.features(pair))


def gaussian_features(gamma: float, points: Floats, order: int) -> Floats:
    """Returns φₘₙ(x) = exp(−γ‖x‖²)·√((2γ)^(m+n)/(m!·n!))·x1^m·x2^n, for m + n ≤ order.

    The squares of all the features sum to κ(x, x) = 1. So built up a factor at a time, from the
    exponential, none overflows, though the powers and the factorials alone would.
    """
    steps = points[:, :, None] * np.sqrt(2 * gamma / np.arange(1, order + 1))
    factors = np.concatenate([np.exp(-gamma * points**2)[:, :, None], steps], axis=2).cumprod(2)
    first, second = np.array(list(islice(monomials(), dimension_of(order)))).T
    features: Floats = factors[:, 0, first] * factors[:, 1, second]
    return features


def direct_multiplications(kernel: Kernel) -> int | None:
    """Returns how many multiplications κ needs without φ, or None if it needs φ."""
    if polynomial := kernel.as_polynomial():  # x·z, then γ unless it is 1, then a factor at a time
        return 2 + (polynomial.gamma != 1) + (polynomial.degree - 1)
    if isinstance(kernel, Gaussian):  # ‖x − z‖², then γ unless it is 1
        return 2 + (kernel.gamma != 1)
    return None


def _degree(kernel: Kernel) -> int:
    return polynomial.degree if (polynomial := kernel.as_polynomial()) else 2
