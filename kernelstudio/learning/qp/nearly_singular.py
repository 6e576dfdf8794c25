"""Guesses the variables where SMO is slow: K is nearly singular, and C is large.

A factor K ≈ ΦᵀΦ has rows that act as explicit features. If a smooth kernel has a small factor,
Newton's method on those features is quickest. The interior-point method serves any other case.
"""

from dataclasses import replace

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.definiteness import RANK_LIMIT, factor_of
from kernelstudio.learning.kernels.gram import FeatureGram, KernelGram, spread
from kernelstudio.learning.linalg.cholesky import gram_panels
from kernelstudio.learning.qp.interior_point import FEWEST_STEPS, interior_point
from kernelstudio.learning.qp.newton import newton
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.smo.block import newton_work

# From this roughness on, K has about full rank, and no factor is tried.
ROUGH = 0.08
# A factor may move f by about this much: the larger α can be, the closer it must match K,
FACTOR_ERROR = 1e-4
# between these shares of K's size. Closer is rounding, and looser misleads more than it saves.
CLOSEST_FACTOR, LOOSEST_FACTOR = 1e-13, 1e-5
# The most entries in a factor of known rank. It takes 880 MB, and is copied once.
LARGEST_FACTOR = 110_000_000


def guess_from_factor(problem: Problem, gram: KernelGram, start: Floats) -> Floats | None:
    """Returns an α near the optimum of a convex problem, or None if K has no small factor."""
    points = gram.distinct
    if _roughness(points) >= ROUGH:
        return None
    share = min(LOOSEST_FACTOR, max(CLOSEST_FACTOR, FACTOR_ERROR / (problem.bound * gram.size)))
    # Above a third of the points, a factor is no quicker to work on than K.
    factor = factor_of(points, share, min(RANK_LIMIT, len(points) // 3), gives_up=True)
    if not factor.is_complete:
        return None
    points.forget()  # the rows that SMO kept would not fit in memory beside the features
    features = FeatureGram(np.tile(factor.features, gram.copies), gram.progress)
    del factor
    return newton(replace(problem, gram=features, scale=1.0), features, start).alpha


def guess_by_interior_point(problem: Problem, gram: KernelGram) -> Floats:
    """Returns an α near the optimum of any convex problem, in a time that C does not affect."""
    points = gram.distinct
    gram.forget()  # the rows that SMO kept would only take up memory
    points.forget()
    if not (rank := _low_rank_of(points)):
        return interior_point(problem, points, gram.can_hold)
    features = FeatureGram(factor_of(points, CLOSEST_FACTOR, rank).features, gram.progress)
    return interior_point(problem, features, gram.can_hold)


def interior_point_work(gram: KernelGram) -> float:
    """Returns the least cost of `guess_by_interior_point`, in the units of `newton_work`."""
    count, rank = len(gram.distinct), _low_rank_of(gram.distinct)
    return FEWEST_STEPS * (count * rank**2 / 25 + newton_work(rank or count))


def _low_rank_of(gram: KernelGram) -> int:
    """Returns the rank of K, or 0 unless it is known to be low enough for a factor to save time."""
    rank = gram.kernel.highest_rank(gram.points.shape[1])
    return int(rank) if 2 * rank <= len(gram) and rank * len(gram) <= LARGEST_FACTOR else 0


def _roughness(gram: KernelGram) -> float:
    """Returns the share of a typical φ(x) that is outside the span of a few dozen other points."""
    sample = spread(len(gram), 96)
    try:
        lower = np.linalg.cholesky(gram_panels(gram, sample, 1e-9 * gram.size)(0, len(sample)))
    except np.linalg.LinAlgError:
        return 0.0
    pivots = np.sort(lower.diagonal()[len(sample) // 2 :])
    return float(pivots[len(pivots) // 2]) ** 2 / gram.size
