"""Chooses where a solve starts. This changes only the time, since every start is finished exactly.

The thresholds were measured on the benchmark's patterns, from 50 to 20,000 points.
"""

import math
from collections.abc import Iterator
from enum import StrEnum

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.gram import PANEL, FeatureGram, GramRows, KernelGram, PointGram
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.interior_point import interior_point
from kernelstudio.learning.qp.nearly_singular import interior_point_work
from kernelstudio.learning.qp.newton import newton
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.smo.block import Block
from kernelstudio.learning.qp.smo.rounds import FEW_VARIABLES
from kernelstudio.learning.qp.smo.steps import Ending
from kernelstudio.learning.qp.warm_start import Match, WarmStart

# Up to this many variables, the active-set method is done before a guess would be.
TINY_PROBLEM = 12
# Up to this many, the interior-point method's fewer steps make up for their higher cost.
INTERIOR_POINTS = 1_500
# From this many features on, and half as many as there are points, K is quicker to work on.
MANY_FEATURES = 100
# SMO then has this many steps for each variable, to bring the violation down to this.
SMO_STEPS, SMO_AIM = 20, 1e-3
# Each method may end at another local optimum of an indefinite problem. In the plane, the active-
# set method takes up to this many variables, so that a cold solve works as a drag's re-solve does.
FEW_INDEFINITE = 1_000
# Newton's ridge is the same for all points, so it suits none where their sizes differ this much.
UNEVEN = 1e5
# With more free variables than this, SMO follows a change of C or γ sooner than single steps do.
MANY_MEMBERS = 150
# With more than this, a factor takes so long that SMO follows even a small move sooner.
MOST_MEMBERS = 4_000
# SMO may always do this much work, which takes about a fifth of a second.
LEAST_WORK = 2e8


class Start(StrEnum):
    """The stages that a solve's route can have."""

    SAVED = "saved"
    WARM = "warm"
    BRIEFLY_ZERO = "briefly_zero"  # given up as soon as the support vectors prove many
    ZERO = "zero"
    GUESS = "guess"  # followed in a route by the methods that made it:
    INTERIOR_POINT = "interior_point"  # also a start of its own, where SMO is too slow
    NEWTON = "newton"
    SMO = "smo"


def suits_warm_guess(earlier: WarmStart, match: Match, gram: PointGram) -> bool:
    """Whether to go from the earlier α straight to SMO.

    That is quicker when much has changed, because each active-set step then reads hundreds of rows
    of K.
    """
    alpha = earlier.alpha
    if not isinstance(gram, KernelGram) or len(alpha) <= MANY_MEMBERS:
        return False
    if earlier.members is None:
        members = int(np.count_nonzero((alpha > earlier.low) & (alpha < earlier.high)))
    else:
        members = len(earlier.members)
    is_near = match.has_same_constraints and earlier.kernel == gram.kernel
    return members > (MOST_MEMBERS if is_near else MANY_MEMBERS)


def suits_warm_start(
    earlier: WarmStart, match: Match, problem: Problem, gram: PointGram, *, is_indefinite: bool
) -> bool:
    """Whether the earlier problem is similar enough to this one to start from."""
    before, now = earlier.kernel, gram.kernel
    if type(before) is not type(now) or getattr(before, "degree", 0) != getattr(now, "degree", 0):
        return False
    if earlier.is_indefinite != is_indefinite:
        return False
    if earlier.bound != problem.bound and (is_indefinite or math.isinf(problem.bound)):
        return False
    return 2 * len(match.changed) <= len(gram)


def cold_starts(problem: Problem, *, is_indefinite: bool) -> Iterator[Start]:
    """Yields the starts to try, in order, until one leads to a verified solution."""
    gram = problem.gram
    if is_indefinite:
        assert isinstance(gram, KernelGram)
        few = FEW_INDEFINITE if gram.points.shape[1] <= 2 else FEW_VARIABLES
        if len(gram) > few and math.isfinite(problem.bound):
            yield Start.GUESS
    elif len(gram) > TINY_PROBLEM and gram.size > 0 and problem.bound > 0:
        if _may_have_few_support_vectors(problem):
            yield Start.BRIEFLY_ZERO
        yield Start.GUESS
        if isinstance(gram, KernelGram):
            yield Start.INTERIOR_POINT
    yield Start.ZERO


def most_steps(count: int) -> int:
    """Returns a limit on the active-set method's steps that it reaches only if it cycles."""
    return 50 * count + 5000


def most_work(start: Start, problem: Problem, *, is_indefinite: bool) -> float:
    """Returns the work after which a method gives up, so that the interior-point method takes over.

    It is not known beforehand how slow SMO will be. So it gets half of that method's least cost.
    """
    if start is not Start.GUESS or is_indefinite or not isinstance(problem.gram, KernelGram):
        return math.inf
    return LEAST_WORK + interior_point_work(problem.gram) / 2


def work_of_a_step(count: int, members: int) -> float:
    """Returns the cost of a step of the active-set method, in the units of `newton_work`."""
    return 100_000 + members * (count / 2 + 2 * members)


def is_too_slow(start: Start, problem: Problem, steps: int, alpha: Floats, members: int) -> bool:
    """Whether the active-set method should give up this start, with a working set of `members`."""
    if start is not Start.BRIEFLY_ZERO or math.isinf(problem.bound):
        return steps > most_steps(len(alpha))
    # Each support vector takes about two steps, and a few at the bound mean many more.
    return steps > 25 or int(np.count_nonzero(alpha)) - members > 2


def warm_steps(earlier: WarmStart, problem: Problem, members: int) -> int:
    """Returns the number of steps from a warm start after which a new guess for all of α is
    quicker.
    """
    gram = problem.gram
    if problem.bound > 2 * earlier.bound:  # then next to nothing changes, or most of α
        return 6 + members // 20
    least = 10 if isinstance(gram, KernelGram) and gram.points.shape[1] > 2 else 30
    return least + len(gram) // 100 + members // 8


def guess_from_features(
    problem: Problem, gram: FeatureGram, route: list[Start], start: Floats | None
) -> Floats:
    """Returns an α near the optimum, and adds the methods that it used to `route`.

    `start` is the optimum of a similar problem.
    """
    if len(gram.features) >= max(MANY_FEATURES, len(gram) / 2):
        route.append(Start.SMO)
        if (alpha := _by_smo(problem, gram)) is not None:
            return alpha
    if len(gram) > INTERIOR_POINTS and gram.size < UNEVEN * gram.typical_size():
        route.append(Start.NEWTON)
        if (smoothed := newton(problem, gram, start)).is_settled:
            return smoothed.alpha
    route.append(Start.INTERIOR_POINT)
    return interior_point(problem, gram)


def _by_smo(problem: Problem, gram: FeatureGram) -> Floats | None:
    """Returns a guess by SMO on the whole of K, or None if SMO is slow, as on unevenly sized
    features.
    """
    count, features = len(gram), gram.features
    matrix = np.empty((count, count))
    for start in range(0, count, PANEL):
        gram.progress(None)
        matrix[start : start + PANEL] = features[:, start : start + PANEL].T @ features
    state = ActiveSet(problem, problem.clipped(np.zeros(count)), np.zeros(count))
    state.balance()
    variables = state.gradient, state.alpha, problem.low.copy(), problem.high.copy()
    block = Block(
        GramRows(matrix, np.arange(count)), None, gram.norms**2, *variables, gram.progress
    )
    return state.alpha if block.smo(SMO_AIM, SMO_STEPS * count) is Ending.OPTIMAL else None


def _may_have_few_support_vectors(problem: Problem) -> bool:
    """Whether a brief try from zero is likely to be quicker than a guess."""
    gram = problem.gram
    if problem.total or isinstance(gram, KernelGram):  # a total alone takes many support vectors
        return False
    return math.isinf(problem.bound) or len(gram) > INTERIOR_POINTS
