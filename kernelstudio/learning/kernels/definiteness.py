"""Tests whether the Gram matrix K is indefinite, which a solver must know before it starts."""

import numpy as np

from kernelstudio.learning.arrays import EPSILON
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, KernelGram, spread
from kernelstudio.learning.kernels.kernels import BLOCK_SIZE
from kernelstudio.learning.linalg.cholesky import (
    LowRank,
    gram_panels,
    is_positive_definite,
    low_rank,
)

# The highest rank of a factor for all the points: 190 MB at the limit on points.
RANK_LIMIT = 1_200
# Up to this many points, all the eigenvalues take a few milliseconds.
SMALL_SPECTRUM = 300


def factor_of(gram: KernelGram, share: float, most: int, *, gives_up: bool = False) -> LowRank:
    """Returns a low-rank factor that matches K to this share of its size."""
    diagonal = gram.kernel.diagonal(gram.points)
    return low_rank(gram, diagonal, share * gram.size, most, gives_up=gives_up)


def is_indefinite(gram: KernelGram) -> bool:
    """Whether K has an eigenvalue that is negative by more than N·ε times the largest in size."""
    count = len(gram)
    for size in (24, SMALL_SPECTRUM):
        sample = spread(count, size)
        eigenvalues = np.linalg.eigvalsh(gram.block(sample, sample))
        largest = float(np.abs(eigenvalues).max())
        if len(sample) == count:
            return bool(eigenvalues[0] < -count * EPSILON * largest)
        # K's least eigenvalue is no more than a sample's, and its largest is at most N·size.
        if eigenvalues[0] < -count * EPSILON * count * gram.size:
            return True
    zero = count * EPSILON * largest * count / len(sample)
    is_large = count > FULL_RANK_LIMIT
    factor = factor_of(gram, 1e-14, RANK_LIMIT if is_large else count // 8, gives_up=not is_large)
    if is_large:  # too large to factor whole, so only a clear misfit counts
        unmatched = gram.kernel.diagonal(gram.points) - (factor.features**2).sum(axis=0)
        return not _fits(gram, factor, zero + float(np.maximum(unmatched, 0).sum()))
    if factor.is_complete and _fits(gram, factor, zero):
        return False
    panels = gram_panels(gram, np.arange(count), zero)
    return zero > 0 and not is_positive_definite(count, panels, gram.progress)


def _fits(gram: KernelGram, factor: LowRank, allowed: float) -> bool:
    """Whether K − ΦᵀΦ is within `allowed` in Frobenius norm, which bounds its eigenvalues."""
    squares, step = 0.0, max(8, 4 * BLOCK_SIZE // len(gram))
    for start in range(0, len(gram), step):
        gram.progress(start / len(gram))
        stop = start + step
        left = gram.kernel(gram.points[start:stop], gram.points[:stop])
        left -= factor.features[:, start:stop].T @ factor.features[:, :stop]
        squares += float(np.vdot(left, left) + np.vdot(left[:, :start], left[:, :start]))
        if not squares <= allowed * allowed:
            return False
    return True
