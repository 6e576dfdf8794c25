"""Puts a problem in the units that the solver's tolerances assume, where p spans about −1 to 1.

Every factor is a power of two, so nothing is rounded, and α at a bound stays exactly on it.
"""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.qp.problem import Problem


class Scaled(NamedTuple):
    problem: Problem
    unit: float  # of f and the gradient
    alpha_unit: float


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
        return Scaled(problem, 1.0, 1.0)
    factor = unit * scale
    low, high, total = problem.low / factor, problem.high / factor, problem.total / factor
    return Scaled(
        Problem(gram, (linear - middle) / unit, low, high, total, scale=scale), unit, factor
    )
