"""Mehrotra's interior-point method, for a kernel with explicit features.

It finds a good guess in 12 to 24 steps, whatever C is and however the features are scaled.

Sources: Mehrotra, "On the implementation of a primal-dual interior point method" (1992); Ferris and
Munson, "Interior-point methods for massive support vector machines" (2002).
"""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.gram import FeatureGram
from kernelstudio.learning.qp.problem import Problem

ROUNDS = 80
# |α|·κ beyond this is ill-conditioned anyway, so it stands in for an infinite bound.
LARGEST_PRODUCT = 1e12


def interior_point(problem: Problem, gram: FeatureGram) -> Floats:
    # Each variable is measured from its bound nearer to 0, as α = anchor + sign·λ.
    is_upward = problem.high >= -problem.low
    alpha = np.where(is_upward, problem.low, problem.high)
    widths = problem.high - problem.low
    features = np.concatenate((gram.features, np.ones((1, len(gram)))))
    anchored = features.dot(alpha)
    anchored[-1] -= problem.total
    # A variable with equal bounds has no interior.
    movable = slice(None) if widths.all() else widths.nonzero()[0]
    features, linear = features[:, movable], problem.linear[movable]
    sign, count = np.where(is_upward[movable], 1.0, -1.0), len(linear)
    # Under a high degree the outermost points are far larger than the rest, and weigh less.
    sizes = np.maximum(gram.norms[movable] ** 2, gram.typical_size())
    bound = np.minimum(widths[movable], LARGEST_PRODUCT / sizes)
    signs, identity = np.array((sign, -sign)), np.eye(len(features))
    identity[-1, -1] = 0
    # The distances to the two bounds, and the prices of those bounds.
    distances = np.empty((2, count))
    distances[0] = np.minimum(bound / 2, 1e5 / sizes)
    distances[1] = bound - distances[0]
    prices = distances[0] / distances
    b, infeasibility, stopped = 0.0, 1.0, np.zeros((2, count), dtype=np.bool_)
    for _ in range(ROUNDS):
        plane = anchored + features.dot(sign * distances[0])
        excess, plane[-1] = plane.item(-1), b
        gradient = linear - plane.dot(features)
        products, rates, ratios = distances * prices, signs / distances, prices / distances
        ease, gap = 1 / (ratios[0] + ratios[1]), float(np.vdot(distances, prices))
        # Each step solves for w and b instead, as the Woodbury identity does.
        scaled = features * ease
        matrix, right = identity, scaled.dot(gradient)
        for start in range(0, count, gram.chunk):
            gram.progress(None)
            part = slice(start, start + gram.chunk)
            matrix = matrix + scaled[:, part] @ features[:, part].T
        right[-1] += excess
        try:
            turn = np.linalg.solve(matrix, right)
        except np.linalg.LinAlgError:
            break
        growth = rates * ((gradient - turn.dot(features)) * ease)
        step = 1 / max(1, -growth.item(growth.argmin()), 1 + growth.item(growth.argmax()))
        if not step > 1e-9:
            break
        # A distance that the pure Newton step would halve is heading for its bound.
        before, stopped = stopped, growth < -0.5
        if infeasibility < 1e-3 and gap < 1e-2 * (total := float(np.add.reduce(distances[0]))):
            few = 2 + (count - np.count_nonzero(stopped)) // 40
            if gap < 1e-10 * total or np.count_nonzero(before != stopped) <= few:
                break
        second_order = growth * (1 + growth)
        centring = (1 - step - step * step * float(np.vdot(second_order, products)) / gap) ** 3
        aims = second_order + centring * gap / (2 * count) / products
        pushes = aims * prices
        pushed = sign * (pushes[0] - pushes[1])
        turn = np.linalg.solve(matrix, right + scaled.dot(pushed))
        growth = rates * ((gradient + pushed - turn.dot(features)) * ease)
        inflation = aims - 1 - growth
        steepest = min(growth.item(growth.argmin()), inflation.item(inflation.argmin()))
        step = 0.99 / max(0.99, -steepest)
        distances *= 1 + step * growth
        prices *= 1 + step * inflation
        b += step * turn.item(-1)
        infeasibility *= 1 - step
    is_full = stopped[1] & (distances[1] < distances[0])
    rounded = np.where(is_full, bound, np.where(stopped[0], 0.0, distances[0]))
    alpha[movable] += sign * np.where(np.isfinite(rounded), rounded, 0.0)
    return problem.clipped(alpha)
