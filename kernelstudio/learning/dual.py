"""The SVM's dual problem, and the test that a solution has to pass.

In terms of the weights αᵢ = λᵢyᵢ: maximise Σαᵢyᵢ − ½αᵀKα, with Σαᵢ = 0 and each αᵢ between 0 and
yᵢC. The gradient is the residual y − Kα. At an optimum some b is at least the residual of every
weight that can rise, and at most that of every weight that can fall.
"""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.gram import FeatureGram, Gram, KernelGram
from kernelstudio.learning.kernels import BLOCK_SIZE, Kernel, Polynomial

# The optimality conditions must hold to this, or to ten times the rounding in f if that is more.
TOLERANCE = 1e-6
# A looser tolerance than this would show in the picture, so the problem is ill-conditioned.
LOOSEST_TOLERANCE = 1e-3
# Σα counts as 0 within this share of Σλ.
IMBALANCE = 1e-10


class Dual:
    """`scale` times its weights are those of the user's own problem."""

    def __init__(self, gram: Gram, labels: Floats, bound: float, scale: float = 1.0) -> None:
        self.gram, self.labels, self.bound, self.scale = gram, labels, bound, scale
        ends = labels * bound
        self.low, self.high = np.minimum(ends, 0.0), np.maximum(ends, 0.0)

    def clipped(self, weights: Floats) -> Floats:
        return np.minimum(np.maximum(weights, self.low), self.high)

    def free(self, weights: Floats) -> Indices:
        return ((weights > self.low) & (weights < self.high)).nonzero()[0]

    def violations(self, weights: Floats, gaps: Floats) -> Floats:
        """By how much each point breaks its condition, given y − f."""
        return np.maximum(gaps * (weights < self.high), -gaps * (weights > self.low))


class Guess(NamedTuple):
    """Weights within their bounds, and whether the method that found them came to rest."""

    weights: Floats
    is_settled: bool


class Optimum(NamedTuple):
    weights: Floats
    sums: Floats  # Kα
    ends: tuple[int, int]  # the points whose residuals are the least and the greatest possible b
    tolerance: float
    rounding: float  # in Kα
    is_flat: bool


class IllConditioned(Exception):
    """Rounding in f is too large for any solution to be verified."""


def check_conditioning(dual: Dual, weights: Floats) -> None:
    """Gives up early on weights that are well past any that could be verified."""
    gram, most = dual.gram, 4 * LOOSEST_TOLERANCE / (10 * EPSILON * dual.scale)
    if gram.magnitude(weights) > most:
        multipliers = np.abs(weights)
        heaviest = int((multipliers * gram.norms**2).argmax())
        if np.abs(gram.row(heaviest)).dot(multipliers) > most:
            raise IllConditioned


def verified(
    dual: Dual, kernel: Kernel, points: Floats, weights: Floats, sums: Floats
) -> Optimum | None:
    """The optimum, if these weights meet the optimality conditions. `sums` is Kα on the true
    kernel, and the weights lie within their bounds."""
    gram, multipliers = dual.gram, np.abs(weights)
    if not abs(multipliers.dot(dual.labels)) <= IMBALANCE * weights.dot(dual.labels):
        return None
    rounding = EPSILON * gram.radius * float(multipliers.dot(gram.norms))
    # w lies in the span of the points' differences, so it is 0 exactly when f is level on them.
    is_level = span(sums) <= 16 * (rounding + EPSILON)
    for is_flat in (True, False) if is_level else (False,):
        residuals = dual.labels if is_flat else dual.labels - sums
        top = int(np.where(weights < dual.high, residuals, -math.inf).argmax())
        bottom = int(np.where(weights > dual.low, residuals, math.inf).argmin())
        violation = (residuals.item(top) - residuals.item(bottom)) / 2
        if not violation <= LOOSEST_TOLERANCE:
            continue
        if is_flat:
            violation += span(sums)
        true = multipliers if dual.scale == 1 else multipliers * dual.scale
        tolerance = _tolerance(gram, kernel, points, true, rounding * dual.scale, violation)
        if violation <= tolerance:
            rounding = min(rounding, tolerance / 10)
            if isinstance(gram, FeatureGram):
                tolerance = max(tolerance, violation + gram.centring_error(weights) * dual.scale)
                if not tolerance <= LOOSEST_TOLERANCE:
                    raise IllConditioned
            return Optimum(weights, sums, (top, bottom), tolerance, rounding, is_flat)
    return None


def _tolerance(
    gram: Gram, kernel: Kernel, points: Floats, multipliers: Floats, rounding: float, needed: float
) -> float:
    """max(1e-6, 10ε·maxᵢ Σⱼλⱼ|κᵢⱼ|), or something smaller that is at least `needed`.

    The exact value costs a pass over K, which a bound on it nearly always saves.
    """
    norms = gram.norms
    # Its points cannot be centred, and a reader of λ has only the kernel itself to compute f with.
    is_uncentred = isinstance(gram, FeatureGram) and isinstance(kernel, Polynomial)
    if is_uncentred:
        assert isinstance(gram, FeatureGram)
        norms = norms + math.sqrt(gram.origin.dot(gram.origin))
        rounding = EPSILON * float(norms[norms.argmax()] * multipliers.dot(norms))
    is_safe = 10 * rounding <= LOOSEST_TOLERANCE
    if isinstance(gram, KernelGram) and not gram.has_true_norms:
        is_safe = 10 * rounding <= TOLERANCE  # leaves room for the norms being estimates
    tolerance = TOLERANCE
    if is_safe and needed <= tolerance:
        return tolerance
    support, order = multipliers.nonzero()[0], np.argsort(-norms)
    centres, step = points[support], max(1, 8 * BLOCK_SIZE // len(support))
    for start in range(0, len(order), step):
        gram.progress(None)
        rows = order[start : start + step]
        block = kernel(points[rows], centres) if is_uncentred else gram.block(rows, support)
        largest = 10 * EPSILON * float((np.abs(block) @ multipliers[support]).max())
        if not largest <= LOOSEST_TOLERANCE:
            raise IllConditioned
        tolerance = max(tolerance, largest)
        if is_safe and needed <= tolerance:
            break
    return tolerance
