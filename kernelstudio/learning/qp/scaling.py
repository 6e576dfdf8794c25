"""Puts a problem in the units that the solver's tolerances assume, where p spans about −1 to 1.

Every factor is a power of two, so nothing is rounded, and α at a bound stays exactly on it.
"""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.qp.problem import Certificate, Problem


class Optimum(NamedTuple):
    """A solution that passed the KKT test. Its decision values are f = sums + b."""

    alpha: Floats  # exactly on a bound where it has reached one
    sums: Floats  # Kα
    b: float
    b_interval: tuple[float, float] | None  # when b is the middle of a range of optima
    tolerance: float  # to which the KKT conditions hold
    rounding: float  # the size of the rounding error in f
    is_flat: bool  # w = 0, so that f is exactly b


class Scaled(NamedTuple):
    posed: Problem
    problem: Problem
    unit: float  # of f and the gradient
    alpha_unit: float

    def optimum(self, found: Certificate, drift: float) -> Optimum:
        """Returns a verified solution in the units of the original problem."""
        return optimum_of(found, self.posed.linear, drift, self.unit, self.alpha_unit)


def optimum_of(
    found: Certificate, linear: Floats, drift: float = 0.0, unit: float = 1.0, factor: float = 1.0
) -> Optimum:
    """Returns a verified solution with its b, for the problem whose p is `linear`.

    If that problem was scaled, `unit` is the unit of f in `found`, and `factor` is that of α.
    """
    alpha, sums = found.alpha, found.sums
    if factor != 1:
        alpha, sums = alpha * factor, sums * factor
    if found.is_flat:
        sums = np.zeros(len(sums))
    p_low, p_high = map(linear.item, found.ends)
    s_low, s_high = map(sums.item, found.ends)
    # Summed apart, tiny sums are not lost beside p.
    b = (p_low + p_high) / 2 - (s_low + s_high) / 2
    low, high = p_low - s_low, p_high - s_high
    has_interval = high - low > 2 * found.tolerance * factor + 4 * EPSILON * unit
    rounding = 0.0 if found.is_flat else factor * (found.rounding + drift) + EPSILON * abs(b)
    interval = (low, high) if has_interval else None
    return Optimum(alpha, sums, b, interval, found.tolerance * unit, rounding, found.is_flat)


def scaled(problem: Problem) -> Scaled:
    gram, linear = problem.gram, problem.linear
    least, greatest = linear.item(linear.argmin()), linear.item(linear.argmax())
    # With Σα fixed, a constant in p changes only b.
    middle, size = (greatest + least) / 2, (greatest - least) / 2
    if not size and problem.total:  # then the gradient is all Kα
        size = gram.typical_size() * min(problem.bound, abs(problem.total))
    unit = 2.0 ** round(math.log2(size)) if 1e-200 < size < 1e200 else 1.0
    # While the bounds are too tight for f to span the least step in p, α is simply proportional to
    # them. Solving within wider bounds and scaling back keeps w from being lost in b's rounding.
    scale, reach = 1.0, 16 * problem.bound * gram.size * len(gram)
    if 1e-200 < reach < (greatest - least) / 2:
        share = reach / float(np.diff(np.unique(linear)).min())
        scale = 2.0 ** math.ceil(math.log2(share)) if 0 < share < 1 / 2 else 1.0
    if (middle, unit, scale) == (0, 1, 1):
        return Scaled(problem, problem, 1.0, 1.0)
    factor = unit * scale
    low, high, total = problem.low / factor, problem.high / factor, problem.total / factor
    return Scaled(
        problem,
        Problem(gram, (linear - middle) / unit, low, high, total, scale=scale),
        unit,
        factor,
    )
