"""Guesses the variables under a smooth kernel from a factor K ≈ ΦᵀΦ, whose rows act as features.

SMO is slow where K has a low rank, many points are support vectors and C is large. Newton's method
on explicit features is quickest in just that case.
"""

from dataclasses import replace

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.definiteness import RANK_LIMIT, factor_of
from kernelstudio.learning.kernels.gram import FeatureGram, KernelGram, spread
from kernelstudio.learning.linalg.cholesky import gram_panels
from kernelstudio.learning.qp.newton import newton
from kernelstudio.learning.qp.problem import Problem

# From this roughness on, K has about full rank, and no factor is tried.
ROUGH = 0.08
# A factor may move f by about this much: the larger α can be, the closer it must match K,
FACTOR_ERROR = 1e-4
# between these shares of K's size. Closer is rounding, and looser misleads more than it saves.
CLOSEST_FACTOR, LOOSEST_FACTOR = 1e-13, 1e-5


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


def _roughness(gram: KernelGram) -> float:
    """Returns the share of a typical φ(x) that is outside the span of a few dozen other points."""
    sample = spread(len(gram), 96)
    try:
        lower = np.linalg.cholesky(gram_panels(gram, sample, 1e-9 * gram.size)(0, len(sample)))
    except np.linalg.LinAlgError:
        return 0.0
    pivots = np.sort(lower.diagonal()[len(sample) // 2 :])
    return float(pivots[len(pivots) // 2]) ** 2 / gram.size
