"""Which quick, inexact method suits a problem. The active-set method finishes from its guess."""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.block_pivots import block_pivots
from kernelstudio.learning.definiteness import RANK_LIMIT, factor_of
from kernelstudio.learning.dual import Dual
from kernelstudio.learning.gram import FULL_RANK_LIMIT, FeatureGram, KernelGram, spread
from kernelstudio.learning.interior_point import FEW_POINTS, estimate


def is_rough(gram: KernelGram) -> bool:
    """Whether a few dozen points are all far from dependent, so that many weights will be free."""
    sample = spread(len(gram), 40)
    block = gram.block(sample, sample) + 1e-9 * gram.size * np.eye(len(sample))
    try:
        pivots = np.linalg.cholesky(block).diagonal()[len(sample) // 2 :] ** 2
    except np.linalg.LinAlgError:
        return False
    return bool(np.sort(pivots)[len(pivots) // 2] > 0.03 * gram.size)


def guess(dual: Dual, margins: Floats | None = None, weights: Floats | None = None) -> Floats:
    """Weights near the optimum of a convex problem, given any earlier y·f and weights."""
    gram = dual.gram
    if not isinstance(gram, KernelGram):
        return estimate(dual, margins)
    count = len(gram)
    if count > FEW_POINTS or not is_rough(gram):
        # The larger the weights can be, the more an error in K matters.
        share = min(1e-6, max(1e-13, 1e-5 / (dual.bound * gram.size)))
        must_fit = count > FULL_RANK_LIMIT
        most = RANK_LIMIT if must_fit else min(RANK_LIMIT, max(150, count // 4))
        factor = factor_of(gram, share, most, gives_up=not must_fit)
        if factor.is_complete or must_fit:
            nearly = FeatureGram(factor.features, gram.progress)
            return estimate(Dual(nearly, dual.labels, dual.bound), margins)
    pivoted = block_pivots(dual, gram, weights)
    if pivoted.is_settled:
        return pivoted.weights
    return estimate(dual, pivoted.margins, pivoted.recently_free)
