"""Which quick, inexact method suits a problem. The active-set method finishes from its guess."""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.block_pivots import block_pivots
from kernelstudio.learning.cholesky import LowRank, gram_panels
from kernelstudio.learning.definiteness import RANK_LIMIT, factor_of
from kernelstudio.learning.dual import Dual
from kernelstudio.learning.gram import FULL_RANK_LIMIT, FeatureGram, KernelGram, spread
from kernelstudio.learning.interior_point import interior_point
from kernelstudio.learning.newton import newton

# Up to this many points, a kernel's own matrix is quicker to work on than a factor of it.
FEW_POINTS = 300
# Up to this many, the interior-point method's fewer steps make up for their higher cost.
INTERIOR_POINTS = 1_500
# Newton's ridge is the same for all points, so it suits none where their sizes differ this much.
UNEVEN = 1e5
# From this roughness on, K has about full rank and many weights will be free.
ROUGH = 0.08
# From this on, the kernel is so narrow that most points are support vectors.
NARROW = 0.6
# Beyond this C·κ, weights at the bound would make a problem look ill-conditioned.
NEARLY_HARD = 1e8


def roughness(gram: KernelGram) -> float:
    """The share of a typical φ(x) that a few dozen other points cannot account for."""
    sample = spread(len(gram), 48 if len(gram) <= FEW_POINTS else 96)
    try:
        lower = np.linalg.cholesky(gram_panels(gram, sample, 1e-9 * gram.size)(0, len(sample)))
    except np.linalg.LinAlgError:
        return 0.0
    pivots = np.sort(lower.diagonal()[len(sample) // 2 :])
    return float(pivots[len(pivots) // 2]) ** 2 / gram.size


def _mostly_repeats(points: Floats) -> bool:
    """Whether the distinct points are so few that even a narrow kernel has a small factor."""
    most = min(RANK_LIMIT, len(points) // 2)
    return len(np.unique(points[:, 0])) <= most and len(np.unique(points, axis=0)) <= most


def _on_factor(dual: Dual, factor: LowRank) -> Dual:
    gram, bound = FeatureGram(factor.features, dual.gram.progress), dual.bound
    if not factor.is_complete and bound * gram.size > NEARLY_HARD:
        # The features that are missing may be just what keeps the weights finite.
        missing = float((dual.gram.norms**2 - gram.norms**2).mean())
        bound = min(bound, 1 / max(missing, 1e-13 * gram.size))
    return Dual(gram, dual.labels, bound)


def guess(dual: Dual, start: Floats | None = None) -> Floats:
    """Weights near the optimum of a convex problem. `start` is that of a similar one."""
    gram, count = dual.gram, len(dual.gram)
    if isinstance(gram, FeatureGram):
        suits_newton = count > INTERIOR_POINTS and gram.size < UNEVEN * gram.typical_size()
        if suits_newton and (smoothed := newton(dual, start)).is_settled:
            return smoothed.weights
        return interior_point(dual, gram)
    assert isinstance(gram, KernelGram)
    if count <= FEW_POINTS:
        gram.hold(np.arange(count))
    must_fit = count > FULL_RANK_LIMIT or (count > FEW_POINTS and _mostly_repeats(gram.points))
    is_smooth = (rough := 0.0 if must_fit else roughness(gram)) < ROUGH
    if is_smooth and count <= FEW_POINTS:
        return newton(dual, start).weights
    nearly = None
    if is_smooth:
        # The larger the weights can be, the more an error in K matters.
        share = min(1e-5, max(1e-13, 1e-4 / (dual.bound * gram.size)))
        most = RANK_LIMIT if must_fit else min(RANK_LIMIT, max(200, count // 3))
        factor = factor_of(gram, share, most, gives_up=not must_fit)
        nearly = _on_factor(dual, factor)
        if factor.is_complete or must_fit:
            return newton(nearly, start).weights
    # Each point tried costs a row of K, unless the whole of it is held already.
    few = 100 if count <= FEW_POINTS else 24
    sample, ridge = (few, 0.03) if rough < NARROW else (400, 0.1)
    pivoted = block_pivots(dual, gram, start, sample, ridge if start is None else 0.001)
    if pivoted.is_settled:
        return pivoted.weights
    # Even a factor that falls short leads nearer than pivots that have wandered.
    return newton(dual, (pivoted if nearly is None else newton(nearly, start)).weights).weights
