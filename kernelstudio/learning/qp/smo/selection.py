"""Chooses the variables that a round of SMO improves."""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.distances import squared_distances
from kernelstudio.learning.kernels.gram import GOLDEN, spread
from kernelstudio.learning.qp.problem import Problem

# A round lets in about as many variables as there are support vectors, within these limits.
FEWEST_ENTERING, MOST_ENTERING = 64, 1_200
# The square of a block this large takes 450 MB.
LARGEST_BLOCK = 7_500
# In up to this many dimensions, thousands of variables are free only under a narrow kernel, which
# ties each point to its neighbours alone. From so many on, a round takes a patch of neighbours.
FEW_FEATURES, MANY_FREE, PATCH = 3, 7_000, 2_000


class Selection(NamedTuple):
    indices: Indices
    will_be_disturbed: bool  # by many variables outside the block that still have to move
    done: float  # an estimate of the share of the whole solve


def next_block(
    problem: Problem,
    points: Floats,
    alpha: Floats,
    gaps: Floats,
    free: Indices,
    worst_pair: list[int],
) -> Selection:
    """The free variables, and some that wait at a bound. `gaps` is the gradient less b."""
    is_chosen = np.zeros(len(alpha), dtype=np.bool_)
    is_chosen[worst_pair] = True
    if len(free) > MANY_FREE and points.shape[1] <= FEW_FEATURES:
        is_chosen[_patch(problem, points, alpha, gaps)] = True
        is_chosen[free[spread(len(free), FEWEST_ENTERING)]] = True  # so that its sum can change
        return Selection(is_chosen.nonzero()[0], False, 0.0)

    can_rise, can_fall = alpha < problem.high, alpha > problem.low
    waiting = (can_rise > can_fall).nonzero()[0], (can_fall > can_rise).nonzero()[0]
    violations = gaps[waiting[0]], -gaps[waiting[1]]
    violators = sum(int(np.count_nonzero(side > 0)) for side in violations)
    support = int(np.count_nonzero(alpha))
    # Where no support vector is at its bound, the kernel may be so narrow that all will be free.
    most = LARGEST_BLOCK // 2 if support == len(free) else MOST_ENTERING
    entering = max(FEWEST_ENTERING, min(support, 2 * violators, most)) + len(free) // 16
    # The sum of α is fixed, so as many enter that would rise as would fall.
    for side, urgency in zip(waiting, violations, strict=True):
        # The worst violators lie together and could stand in for each other, so their order is
        # partly shuffled. If they are few, the variables nearest to violating make up the number.
        urgency = np.where(urgency > 0, urgency * (side * GOLDEN % 1), urgency)
        is_chosen[_greatest(side, urgency, entering // 2)] = True
    share = (LARGEST_BLOCK - int(np.count_nonzero(is_chosen))) / max(1, len(free))
    if share >= 1:
        is_chosen[free] = True
    else:
        # The same share is taken above b and below it, or the block would settle on another b.
        for side in (free[gaps[free] > 0], free[gaps[free] <= 0]):
            is_chosen[_greatest(side, np.abs(gaps[side]), math.ceil(share * len(side)))] = True
    done = 0.9 * (support / (support + violators + 1)) ** 2
    return Selection(is_chosen.nonzero()[0], 3 * violators > entering or share < 1, done)


def _patch(problem: Problem, points: Floats, alpha: Floats, gaps: Floats) -> Indices:
    """Of the variables that may have to move, those nearest to the worst violator."""
    violations = problem.violations(alpha, gaps)
    worst = violations.argmax()
    candidates = np.logical_or(alpha, np.abs(gaps) <= violations[worst]).nonzero()[0]
    nearness = -squared_distances(points[None, worst], points[candidates])[0]
    return _greatest(candidates, nearness, PATCH)


def _greatest(indices: Indices, scores: Floats, most: int) -> Indices:
    return indices if len(indices) <= most else indices[scores.argpartition(-most)[-most:]]
