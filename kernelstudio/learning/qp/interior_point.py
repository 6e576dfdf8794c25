"""Mehrotra's interior-point method.

It finds a good guess in 12 to 30 steps, whatever C is and however the features are scaled. Each
step solves a linear system with an unknown for each explicit feature, or else for each point.

Sources: Mehrotra, "On the implementation of a primal-dual interior point method" (1992); Ferris and
Munson, "Interior-point methods for massive support vector machines" (2002).
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.gram import FeatureGram, Gram
from kernelstudio.learning.linalg.cholesky import gram_panels
from kernelstudio.learning.linalg.weighted_ridge import RidgeInCoefficients, RidgeInFeatures
from kernelstudio.learning.qp.problem import Problem

FEWEST_STEPS, ROUNDS = 12, 80
# |α|·κ beyond this is ill-conditioned anyway, so it stands in for an infinite bound.
LARGEST_PRODUCT = 1e12
# This keeps the weight above 0 at a point whose variables cannot move.
LEAST_WEIGHT = 1e-200


def interior_point(
    problem: Problem, gram: Gram, is_cheap: Callable[[int], bool] = lambda free: True
) -> Floats:
    """Returns an α near the optimum of a convex problem.

    `gram` may have one row for each point, where the problem has several variables for each.
    `is_cheap` says whether the active-set method's steps are cheap with this many free variables.
    If they are, this method stops early and leaves the last few variables to them.
    """
    # Each variable is measured from its bound nearer to 0, as α = anchor + sign·λ.
    is_upward = problem.high >= -problem.low
    alpha = np.where(is_upward, problem.low, problem.high)
    widths = problem.high - problem.low
    movable = widths.nonzero()[0]  # a variable with equal bounds has no interior
    linear, (points, by_point) = problem.linear[movable], _owners(movable, len(widths), len(gram))
    anchored, system_for = alpha.reshape(-1, len(gram)).sum(axis=0), _systems(gram)
    sign, count = np.where(is_upward[movable], 1.0, -1.0), len(linear)
    # Under a high degree the outermost points are far larger than the rest, and weigh less.
    sizes = np.maximum(gram.norms[points] ** 2, gram.typical_size())
    bound = np.minimum(widths[movable], LARGEST_PRODUCT / sizes)
    signs = np.array((sign, -sign))
    # The distances to the two bounds, and the prices of those bounds.
    distances = np.empty((2, count))
    distances[0] = np.minimum(bound / 2, 1e5 / sizes)
    distances[1] = bound - distances[0]
    prices = distances[0] / distances
    b, infeasibility, stopped = 0.0, 1.0, np.zeros((2, count), dtype=np.bool_)
    for _ in range(ROUNDS):
        gram.progress(None)
        coefficients = anchored + by_point(sign * distances[0])
        excess = -problem.shortfall(coefficients)
        gradient = linear - gram.sums(coefficients)[points] - b
        products, rates, ratios = distances * prices, signs / distances, prices / distances
        ease, gap = 1 / (ratios[0] + ratios[1]), float(np.vdot(distances, prices))
        try:
            system = system_for(by_point(ease) + LEAST_WEIGHT)
            rise, _ = system.rise(by_point(ease * gradient), excess)
        except np.linalg.LinAlgError:
            break
        growth = rates * ((gradient - rise[points]) * ease)
        step = 1 / max(1, -growth.item(growth.argmin()), 1 + growth.item(growth.argmax()))
        if not step > 1e-9:
            break
        # A distance that the pure Newton step would halve is heading for its bound.
        before, stopped = stopped, growth < -0.5
        if infeasibility < 1e-3 and gap < 1e-2 * (total := float(np.add.reduce(distances[0]))):
            free = count - int(np.count_nonzero(stopped))
            few = 2 + free // 40 if is_cheap(free) else 0
            if gap < 1e-10 * total or np.count_nonzero(before != stopped) <= few:
                break
        second_order = growth * (1 + growth)
        centring = (1 - step - step * step * float(np.vdot(second_order, products)) / gap) ** 3
        aims = second_order + centring * gap / (2 * count) / products
        pushes = aims * prices
        gradient += sign * (pushes[0] - pushes[1])
        rise, offset = system.rise(by_point(ease * gradient), excess)
        del system  # two factors may not fit in memory together
        growth = rates * ((gradient - rise[points]) * ease)
        inflation = aims - 1 - growth
        steepest = min(growth.item(growth.argmin()), inflation.item(inflation.argmin()))
        step = 0.99 / max(0.99, -steepest)
        distances *= 1 + step * growth
        prices *= 1 + step * inflation
        b += step * offset
        infeasibility *= 1 - step
    is_full = stopped[1] & (distances[1] < distances[0])
    rounded = np.where(is_full, bound, np.where(stopped[0], 0.0, distances[0]))
    alpha[movable] += sign * np.where(np.isfinite(rounded), rounded, 0.0)
    return problem.clipped(alpha)


def _owners(
    movable: Indices, variables: int, count: int
) -> tuple[Indices | slice, Callable[[Floats], Any]]:
    """Returns each movable variable's point, and a function that adds up values by their points."""
    if len(movable) == variables == count:
        return slice(None), np.asarray
    points = movable % count
    return points, partial(np.bincount, points, minlength=count)


def _systems(gram: Gram) -> Callable[[Floats], RidgeInFeatures | RidgeInCoefficients]:
    """Returns a function that sets up a step's linear system, given each point's weight."""
    if isinstance(gram, FeatureGram):
        return partial(RidgeInFeatures, gram.above_ones(), progress=gram.progress)
    panels = gram_panels(gram, np.arange(len(gram)))
    return partial(RidgeInCoefficients, panels, progress=gram.progress)
