"""The choice of a start. The active-set method finishes from each, so it changes only the time.

The thresholds were measured on the benchmark's patterns, from 50 to 20,000 points.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.definiteness import RANK_LIMIT, factor_of
from kernelstudio.learning.kernels.gram import (
    DECOMPOSITION_LIMIT,
    FULL_RANK_LIMIT,
    FeatureGram,
    KernelGram,
    PointGram,
    spread,
)
from kernelstudio.learning.linalg.cholesky import LowRank, gram_panels
from kernelstudio.learning.qp.block_pivots import block_pivots
from kernelstudio.learning.qp.decomposition import decomposition
from kernelstudio.learning.qp.interior_point import interior_point
from kernelstudio.learning.qp.newton import newton
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.warm_start import Match, WarmStart

# Up to this many variables, the active-set method is done before a guess would be.
TINY_PROBLEM = 12
# Up to this many, a kernel's own matrix is quicker to work on than a factor of it.
FEW_POINTS = 300
# Up to this many, the interior-point method's fewer steps make up for their higher cost.
INTERIOR_POINTS = 1_500
# The guesses need a convex problem. Above this many, an indefinite one first solves a sample,
SAMPLED_POINTS = 1_000
# of one variable in this many, which costs little beside the steps that it saves.
SAMPLE_STEP = 5
# Newton's ridge is the same for all points, so it suits none where their sizes differ this much.
UNEVEN = 1e5
# From this roughness on, K has about full rank and many variables will be free.
ROUGH = 0.08
# From this on, the kernel is so narrow that most points are support vectors.
NARROW = 0.6
# From this many features on, no small factor matches K, and decomposition is the quickest guess,
MANY_FEATURES = 3
# while C is at most this. Its gradient steps take about √C to reach a bound.
MODERATE = 1e4
# With more free variables than this, it also follows a change of C or γ sooner than single steps.
MANY_MEMBERS = 150
# Beyond this C·κ, variables at the bound would make a problem look ill-conditioned.
NEARLY_HARD = 1e8
# A factor may move f by about this much: the larger α can be, the closer it must match K,
FACTOR_ERROR = 1e-4
# between these shares of K's size. Closer is rounding, and looser misleads more than it saves.
CLOSEST_FACTOR, LOOSEST_FACTOR = 1e-13, 1e-5
# Block pivots' first ridge, as a share of K's size. A start from a similar problem needs little.
COLD_RIDGE, NARROW_RIDGE, WARM_RIDGE = 0.03, 0.1, 0.001


class Start(StrEnum):
    """The stages that a solve's route can have."""

    SAVED = "saved"
    WARM = "warm"
    BRIEFLY_ZERO = "briefly_zero"  # given up as soon as the support vectors prove many
    ZERO = "zero"
    SAMPLE = "sample"
    GUESS = "guess"  # followed in a route by the methods that made it:
    INTERIOR_POINT = "interior_point"
    NEWTON = "newton"
    LOW_RANK_NEWTON = "low_rank_newton"
    BLOCK_PIVOTS = "block_pivots"
    DECOMPOSITION = "decomposition"


def point_limit(gram: KernelGram, bound: float) -> int:
    """The most points that can be solved if K has full rank."""
    has_many = gram.kernel.is_universal and gram.points.shape[1] >= MANY_FEATURES
    return DECOMPOSITION_LIMIT if has_many and bound <= MODERATE else FULL_RANK_LIMIT


def suits_warm_guess(earlier: WarmStart, match: Match, problem: Problem, gram: PointGram) -> bool:
    """Whether to go from the earlier α straight to a guess, as too much has changed for steps that
    each read hundreds of rows of K."""
    if len(earlier.alpha if earlier.members is None else earlier.members) <= MANY_MEMBERS:
        return False
    is_near = earlier.core and match.has_same_constraints and earlier.kernel == gram.kernel
    return not is_near and isinstance(gram, KernelGram) and _suits_decomposition(problem, gram)


def suits_warm_start(
    earlier: WarmStart, match: Match, problem: Problem, gram: PointGram, *, is_indefinite: bool
) -> bool:
    """Whether the earlier problem is like enough to this one to start from."""
    before, now = earlier.kernel, gram.kernel
    if type(before) is not type(now) or getattr(before, "degree", 0) != getattr(now, "degree", 0):
        return False
    if earlier.is_indefinite != is_indefinite:
        return False
    if earlier.bound != problem.bound and (is_indefinite or math.isinf(problem.bound)):
        return False
    return 2 * len(match.changed) <= len(gram)


def cold_starts(problem: Problem, *, is_indefinite: bool) -> Iterator[Start]:
    """What to try, in order, until one leads to a verified solution."""
    gram = problem.gram
    if is_indefinite:
        if len(gram) > SAMPLED_POINTS and math.isfinite(problem.bound):
            yield Start.SAMPLE
    elif len(gram) > TINY_PROBLEM and gram.size > 0 and problem.bound > 0:
        if _may_have_few_support_vectors(problem):
            yield Start.BRIEFLY_ZERO
        yield Start.GUESS
    yield Start.ZERO


def is_too_slow(start: Start, problem: Problem, steps: int, alpha: Floats, members: int) -> bool:
    """Whether the active-set method should give up this start, with a working set of `members`."""
    count = len(alpha)
    has_cheap_steps = isinstance(problem.gram, FeatureGram)
    if start is not Start.BRIEFLY_ZERO or (has_cheap_steps and math.isinf(problem.bound)):
        return steps > 50 * count + 5000  # many times what any solve takes, unless it cycles
    # Each support vector takes about two steps, and a few at the bound foretell many more.
    most_full, most_steps = (2, 25) if has_cheap_steps else (16 + count // 400, 100 + count // 100)
    return steps > most_steps or int(np.count_nonzero(alpha)) - members > most_full


def warm_steps(earlier: WarmStart, problem: Problem, members: int) -> int:
    """Beyond this many steps from a warm start, a guess that moves all of α at once is quicker."""
    gram = problem.gram
    if problem.bound > 2 * earlier.bound:  # then next to nothing changes, or most of α
        return 6 + members // 20
    least = 10 if isinstance(gram, KernelGram) and _suits_decomposition(problem, gram) else 30
    return least + len(gram) // 100 + members // 8


def guess(problem: Problem, route: list[Start], start: Floats | None = None) -> Floats:
    """An α near the optimum of a convex problem. `start` is that of a similar one. The methods
    used are added to `route`."""
    gram, count = problem.gram, len(problem.gram)
    if isinstance(gram, KernelGram) and _suits_decomposition(problem, gram):
        route.append(Start.DECOMPOSITION)
        if (guessed := decomposition(problem, gram, start)).is_settled:
            return guessed.alpha
        route.append(Start.NEWTON)
        return newton(problem, guessed.alpha).alpha
    if isinstance(gram, KernelGram):
        return _guess_from_kernel(problem, gram, route, start)
    assert isinstance(gram, FeatureGram)
    if count > INTERIOR_POINTS and gram.size < UNEVEN * gram.typical_size():
        route.append(Start.NEWTON)
        if (smoothed := newton(problem, start)).is_settled:
            return smoothed.alpha
    route.append(Start.INTERIOR_POINT)
    return interior_point(problem, gram)


def _guess_from_kernel(
    problem: Problem, gram: KernelGram, route: list[Start], start: Floats | None
) -> Floats:
    count = len(gram.distinct)
    is_small = len(gram) <= FEW_POINTS
    if is_small:
        gram.hold(np.arange(count))
    # On few distinct points, even a narrow kernel has a small factor.
    needs_factor = count > FULL_RANK_LIMIT or (
        not is_small and gram.distinct.has_few_distinct_points(min(RANK_LIMIT, count // 2))
    )
    rough = 0.0 if needs_factor else roughness(gram.distinct)
    if rough < ROUGH and is_small:
        route.append(Start.NEWTON)
        return newton(problem, start).alpha
    nearly = None
    if rough < ROUGH:
        share = FACTOR_ERROR / (problem.bound * gram.size)
        share = min(LOOSEST_FACTOR, max(CLOSEST_FACTOR, share))
        # Above a third of the points, a factor is no quicker to work on than K.
        most = RANK_LIMIT if needs_factor else min(RANK_LIMIT, max(200, count // 3))
        factor = factor_of(gram.distinct, share, most, gives_up=not needs_factor)
        nearly = _on_factor(problem, factor)
        if factor.is_complete or needs_factor:
            route.append(Start.LOW_RANK_NEWTON)
            return newton(nearly, start).alpha
    # Each point tried costs a row of K, unless the whole of it is held already.
    sample, ridge = (
        (400, NARROW_RIDGE) if rough >= NARROW else (100 if is_small else 24, COLD_RIDGE)
    )
    route.append(Start.BLOCK_PIVOTS)
    guessed = block_pivots(problem, gram, start, sample, ridge if start is None else WARM_RIDGE)
    if guessed.is_settled:
        return guessed.alpha
    if nearly is not None:  # even a factor that falls short leads nearer than pivots that wander
        route.append(Start.LOW_RANK_NEWTON)
        guessed = newton(nearly, start)
    route.append(Start.NEWTON)
    return newton(problem, guessed.alpha).alpha


def roughness(gram: KernelGram) -> float:
    """The share of a typical φ(x) that a few dozen other points cannot account for."""
    sample = spread(len(gram), 48 if len(gram) <= FEW_POINTS else 96)
    try:
        lower = np.linalg.cholesky(gram_panels(gram, sample, 1e-9 * gram.size)(0, len(sample)))
    except np.linalg.LinAlgError:
        return 0.0
    pivots = np.sort(lower.diagonal()[len(sample) // 2 :])
    return float(pivots[len(pivots) // 2]) ** 2 / gram.size


def _may_have_few_support_vectors(problem: Problem) -> bool:
    """Whether a brief try from zero is worth its cost, beside that of a guess."""
    gram = problem.gram
    if problem.total:  # the total alone takes many
        return False
    if isinstance(gram, KernelGram):
        if len(gram) <= FEW_POINTS or _suits_decomposition(problem, gram):
            return False
        return roughness(gram.distinct) < ROUGH
    return math.isinf(problem.bound) or len(gram) > INTERIOR_POINTS


def _suits_decomposition(problem: Problem, gram: KernelGram) -> bool:
    return len(gram.distinct) <= point_limit(gram, problem.bound) == DECOMPOSITION_LIMIT


def _on_factor(problem: Problem, factor: LowRank) -> Problem:
    copies = problem.gram.copies
    features = factor.features if copies == 1 else np.tile(factor.features, copies)
    gram = FeatureGram(features, problem.gram.progress)
    low, high = problem.low, problem.high
    if not factor.is_complete and problem.bound * gram.size > NEARLY_HARD and not problem.total:
        # The features that are missing may be just what keeps α finite.
        missing = float((problem.gram.norms**2 - gram.norms**2).mean())
        most = 1 / max(missing, CLOSEST_FACTOR * gram.size)
        low, high = low.clip(-most, most), high.clip(-most, most)
    return replace(problem, gram=gram, low=low, high=high, scale=1.0)
