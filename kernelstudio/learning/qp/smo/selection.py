"""Chooses the variables that a round of SMO improves."""

from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.distances import squared_distances
from kernelstudio.learning.kernels.gram import GOLDEN, KernelGram, spread
from kernelstudio.learning.qp.problem import Problem

# A round lets in about as many variables as there are support vectors, within these limits.
FEWEST_ENTERING, MOST_ENTERING = 64, 1_200
# The square of a block this large takes 450 MB.
LARGEST_BLOCK = 7_500
# A kernel is narrow if a point's κ² with all the other points sums to less than this, on average.
# The variables then hardly affect each other, so small blocks are enough.
NARROW, NARROW_BLOCK = 0.1, 2_000
# In up to this many dimensions, thousands of variables are free only under a narrow kernel, which
# ties each point to its neighbours alone. From so many on, a round takes a patch of neighbours.
FEW_FEATURES, MANY_FREE, PATCH = 3, 7_000, 2_000


class Selection(NamedTuple):
    indices: Indices
    will_be_disturbed: bool  # by many variables outside the block that still have to move
    done: float  # an estimate of the share of the whole solve


def is_narrow(gram: KernelGram) -> bool:
    """Whether the points fill several blocks, and each point is far from nearly all the others."""
    points = gram.distinct
    if len(points) <= 2 * NARROW_BLOCK or not points.kernel.distance_power:
        return False
    rows = points.kernel.against(points.points)(points.points[spread(len(points), 32)])
    return float(np.vdot(rows, rows)) / len(rows) - 1 < NARROW


def next_block(
    problem: Problem,
    points: Floats,
    alpha: Floats,
    gaps: Floats,
    free: Indices,
    worst_pair: list[int],
    *,
    has_narrow_kernel: bool,
) -> Selection:
    """Chooses the free variables, and some that are at a bound. `gaps` is the gradient minus b."""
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
    largest = NARROW_BLOCK if has_narrow_kernel else LARGEST_BLOCK
    most = largest // 2 if support == len(free) else MOST_ENTERING
    entering = (
        max(FEWEST_ENTERING, min(support, 2 * violators, most)) + min(len(free), largest) // 16
    )
    # The sum of α is fixed, so as many enter that would rise as would fall.
    for side, urgency in zip(waiting, violations, strict=True):
        # The worst violators lie together and could replace each other, so their order is
        # partly shuffled. If they are few, the variables nearest to violating make up the number.
        urgency = np.where(urgency > 0, urgency * (side * GOLDEN % 1), urgency)
        is_chosen[_greatest(side, urgency, entering // 2)] = True
    room = largest - int(np.count_nonzero(is_chosen))
    is_chosen[free if len(free) <= room else _balanced(free, gaps[free], room)] = True
    done = 0.9 * (support / (support + violators + 1)) ** 2
    will_be_disturbed = not has_narrow_kernel and (3 * violators > entering or len(free) > room)
    return Selection(is_chosen.nonzero()[0], will_be_disturbed, done)


def _balanced(indices: Indices, gaps: Floats, count: int) -> Indices:
    """Chooses this many variables from the highest and lowest gaps, so that the gaps sum to about
    0.

    A block with another sum would reach another b than the variables outside it.
    """
    order = np.argsort(gaps)
    lowest = np.append(0, gaps[order[:count]].cumsum())
    highest = np.append(0, gaps[order[::-1][:count]].cumsum())
    below = int(np.abs(lowest + highest[::-1]).argmin())
    return indices[np.append(order[:below], order[::-1][: count - below])]


def _patch(problem: Problem, points: Floats, alpha: Floats, gaps: Floats) -> Indices:
    """Chooses the variables nearest to the worst violator, among those that may have to move."""
    violations = problem.violations(alpha, gaps)
    worst = violations.argmax()
    candidates = np.logical_or(alpha, np.abs(gaps) <= violations[worst]).nonzero()[0]
    nearness = -squared_distances(points[None, worst], points[candidates])[0]
    return _greatest(candidates, nearness, PATCH)


def _greatest(indices: Indices, scores: Floats, most: int) -> Indices:
    return indices if len(indices) <= most else indices[scores.argpartition(-most)[-most:]]
