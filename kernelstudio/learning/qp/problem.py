"""The quadratic programme behind every support vector model, and the KKT test of a solution.

    maximise  pᵀα − ½αᵀKα   subject to  Σαᵢ = total  and  lowᵢ ≤ αᵢ ≤ highᵢ

    model            p               low          high         total
    classification   y               min(yC, 0)   max(yC, 0)   0       αᵢ = λᵢyᵢ
    one-class        0               0            1            νN
    regression       t − ε, t + ε    0, −C        C, 0         0       two variables for each point

The gradient is g = p − Kα, and the model is f = Kα + b, where b is the multiplier of the sum. The
Karush-Kuhn-Tucker (KKT) conditions are that gᵢ ≤ b for each αᵢ that can rise, and gᵢ ≥ b for each
that can fall.

Sources: Chang and Lin, "LIBSVM: a library for support vector machines" (2011), sections 2 and 4.1;
Bottou and Lin, "Support vector machine solvers" (2007), for the signed variables.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.kernels.gram import Gram

# The KKT conditions must hold to this, or to ten times the rounding in f if that is more.
TOLERANCE = 1e-6
# A looser tolerance than this would show in the picture, so the problem is ill-conditioned.
LOOSEST_TOLERANCE = 1e-3
# Σα counts as the total within this share of Σ|α|.
IMBALANCE = 1e-10
# Entries of K read at a time while the rounding in f is measured: a few milliseconds' work.
CHECKED_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Problem:
    """The problem to maximise linear·α − ½αᵀKα, with Σα = total and low ≤ α ≤ high.

    Each array has an entry for each row of K. One of a variable's bounds may be infinite, and the
    two may be equal.
    """

    gram: Gram
    linear: Floats
    low: Floats
    high: Floats
    total: float = 0.0
    # Set by the solver where it has widened tiny bounds: the true α is this many times its own.
    scale: float = field(default=1.0, kw_only=True)
    # The widest of the variables' ranges: an SVM's C.
    bound: float = field(init=False)

    def __post_init__(self) -> None:
        if self.total and self.gram.is_centred:
            raise ValueError("A centred Gram matrix poses another problem unless the total is 0.")
        if self.total and not self.low.sum() <= self.total <= self.high.sum():
            raise ValueError("The bounds do not allow the total.")
        widths = self.high - self.low
        object.__setattr__(self, "bound", widths.item(widths.argmax()))

    def clipped(self, alpha: Floats) -> Floats:
        return np.minimum(np.maximum(alpha, self.low), self.high)

    def free(self, alpha: Floats) -> Indices:
        return ((alpha > self.low) & (alpha < self.high)).nonzero()[0]

    def shortfall(self, alpha: Floats) -> float:
        """Returns the total minus Σα."""
        return self.total - float(np.add.reduce(alpha))

    def violations(self, alpha: Floats, gaps: Floats) -> Floats:
        """Returns by how much each variable breaks its KKT condition, given g − b."""
        return np.maximum(gaps * (alpha < self.high), -gaps * (alpha > self.low))

    def violating_pair(self, alpha: Floats, gradient: Floats) -> tuple[int, int]:
        """Returns the variable of greatest gradient that can rise, and that of least that can fall.

        If no variable can move in one of the directions, the other variable is returned twice.
        """
        can_rise, can_fall = alpha < self.high, alpha > self.low
        top = int(np.where(can_rise, gradient, -math.inf).argmax())
        bottom = int(np.where(can_fall, gradient, math.inf).argmin())
        if not can_rise[top]:
            return bottom, bottom
        return top, bottom if can_fall[bottom] else top


class Guess(NamedTuple):
    """An α within its bounds, and whether the method that found it converged."""

    alpha: Floats
    is_settled: bool


class Certificate(NamedTuple):
    """An α that passed the KKT test."""

    alpha: Floats
    sums: Floats  # Kα
    ends: tuple[int, int]  # the variables whose gradients are the least and the greatest b
    tolerance: float
    rounding: float  # in Kα
    is_flat: bool  # whether w = Σαᵢφ(xᵢ) is 0


class IllConditioned(Exception):
    """Raised when the rounding error in f is too large for any solution to be verified."""


def check_conditioning(problem: Problem, alpha: Floats) -> None:
    """Raises IllConditioned early, for an α that is far too large to be verified."""
    gram, most = problem.gram, 4 * LOOSEST_TOLERANCE / (10 * EPSILON * problem.scale)
    if gram.magnitude(alpha) > most:
        sizes = np.abs(alpha)
        heaviest = int((sizes * gram.norms**2).argmax())
        if np.abs(gram.row(heaviest)).dot(sizes) > most:
            raise IllConditioned


def check_kkt(problem: Problem, alpha: Floats, sums: Floats) -> Certificate | None:
    """Returns a certificate if an α within its bounds meets the KKT conditions, and otherwise None.

    `sums` is Kα on the true kernel.
    """
    gram, sizes, scale = problem.gram, np.abs(alpha), problem.scale
    excess, mass = abs(problem.shortfall(alpha)), float(np.add.reduce(sizes))
    if not excess <= IMBALANCE * mass:
        return None
    magnitude = gram.radius * float(sizes.dot(gram.norms))
    rounding = EPSILON * magnitude
    # Norms that are only estimates may be too small, so they get a stricter limit.
    safe = LOOSEST_TOLERANCE if gram.has_true_norms else TOLERANCE
    is_safe = 10 * EPSILON * scale * gram.readers_magnitude(magnitude, mass) <= safe
    # Where w = 0, so is Kα. Under Σα = 0 its level is blurred by what rounding leaves of that sum,
    # so its variation is the sharper test.
    variation = float(np.abs(sums).max()) if problem.total else span(sums)
    noise = 16 * (rounding + EPSILON)
    may_be_flat = variation <= noise and abs(sums.item(0)) <= noise + excess * gram.size
    for is_flat in (True, False) if may_be_flat else (False,):
        gradient = problem.linear if is_flat else problem.linear - sums
        top, bottom = problem.violating_pair(alpha, gradient)
        violation = (gradient.item(top) - gradient.item(bottom)) / 2
        if not violation <= LOOSEST_TOLERANCE:
            continue
        if is_flat:
            violation += variation
        tolerance = TOLERANCE
        if not (is_safe and violation <= tolerance):
            tolerance = _tolerance(gram.reader(), sizes * scale, violation if is_safe else math.inf)
        if violation <= tolerance:
            rounding = min(rounding, tolerance / 10)
            tolerance = max(tolerance, violation + gram.centring_error(alpha, excess, mass) * scale)
            if not tolerance <= LOOSEST_TOLERANCE:
                raise IllConditioned
            return Certificate(alpha, sums, (top, bottom), tolerance, rounding, is_flat)
    return None


def check_kkt_together(
    norms: Floats, linear: Floats, low: Floats, high: Floats, alphas: Floats, sums: Floats
) -> list[Certificate | None]:
    """Applies the KKT test to several α at once. Each is a row, and has a total of 0.

    The rows may have their own p, bounds and K, but |Kᵢⱼ| ≤ normᵢ·normⱼ must hold for every K.
    It passes only the plain cases of `check_kkt`: w is not 0, and rounding is far too small to
    loosen the tolerance. On small problems it takes a fraction of the time.
    """
    sizes, gradients, rows = np.abs(alphas), linear - sums, np.arange(len(alphas))
    rising = np.where(alphas < high, gradients, -math.inf)
    falling = np.where(alphas > low, gradients, math.inf)
    tops, bottoms = rising.argmax(1), falling.argmin(1)
    violations = (rising[rows, tops] - falling[rows, bottoms]) / 2
    roundings = EPSILON * norms.max() * sizes.dot(norms)
    passes = (np.abs(alphas.sum(1)) <= IMBALANCE * sizes.sum(1)) & (violations <= TOLERANCE)
    passes &= np.isfinite(violations) & (10 * roundings <= TOLERANCE)
    passes &= np.ptp(sums, axis=1) > TOLERANCE * 10
    # An f that is nearer to 0 than the violation that remains must count as a tie.
    roundings += np.maximum(violations, 0)
    ends = zip(tops.tolist(), bottoms.tolist(), strict=True)
    found = zip(passes.tolist(), alphas, sums, ends, roundings.tolist(), strict=True)
    return [
        Certificate(alpha, own_sums, pair, TOLERANCE, rounding, False) if has_passed else None
        for has_passed, alpha, own_sums, pair, rounding in found
    ]


def _tolerance(gram: Gram, sizes: Floats, enough: float) -> float:
    """Returns max(1e-6, 10ε·maxᵢ Σⱼ|αⱼKᵢⱼ|), or less once the value has reached `enough`."""
    tolerance = TOLERANCE
    support, order = sizes.nonzero()[0], np.argsort(-gram.norms)
    step = max(1, CHECKED_AT_ONCE // max(1, len(support)))
    for start in range(0, len(order), step):
        gram.progress(None)
        block = gram.block(order[start : start + step], support)
        largest = 10 * EPSILON * float((np.abs(block) @ sizes[support]).max())
        if not largest <= LOOSEST_TOLERANCE:
            raise IllConditioned
        tolerance = max(tolerance, largest)
        if enough <= tolerance:
            break
    return tolerance
