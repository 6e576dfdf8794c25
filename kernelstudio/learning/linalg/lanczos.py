"""Finds the largest eigenvalues of a symmetric matrix A, from products with that matrix.

For a block X of random vectors, the vectors X, AX, A²X and so on span a space that soon holds the
leading eigenvectors. The eigenvectors of A's projection onto that space then give them.

Source: Golub and Underwood, "The block Lanczos method for computing eigenvalues" (1977).
"""

from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.progress import Progress

# The vectors in a block. The method finds at most this many copies of a repeated eigenvalue.
BLOCK = 8
# The first test comes at this many dimensions for each eigenvalue that is wanted. Each later test
# comes when the space has grown by this factor.
FIRST_TEST, GROWTH = 4, 1.2


def leading_eigenpairs(
    times: Callable[[Floats], Floats], size: int, errors: Floats, progress: Progress
) -> tuple[Floats, Floats] | None:
    """Returns the largest eigenvalues, in falling order, and their eigenvectors as rows.

    `times` multiplies rows by A. For each pair that is wanted, `errors` gives the limit on
    ‖Av − ev‖ as a share of the largest eigenvalue. The result is None if finding every eigenvalue
    is quicker, or if a copy of a repeated eigenvalue may be missing.
    """
    count, most, next_test = len(errors), size // 2, float(FIRST_TEST * len(errors))
    basis, projected = np.empty((most, size)), np.zeros((most, most))
    block = np.random.default_rng(0).standard_normal((BLOCK, size))
    start = 0
    while next_test + BLOCK <= most:
        progress(None)
        stop, block = start + BLOCK, _orthonormal(block)
        # Where the block was mostly rounding error, its new directions may overlap the basis.
        basis[start:stop] = _orthonormal(block - block @ basis[:start].T @ basis[:start])
        block = times(basis[start:stop])
        projected[start:stop, :stop] = block @ basis[:stop].T
        block -= projected[start:stop, :stop] @ basis[:stop]
        if stop >= next_test:
            values, vectors = np.linalg.eigh(projected[:stop, :stop])
            values, vectors = values[::-1][:count].astype(np.float64), vectors.T[::-1][:count]
            limits = errors * values[0]
            if (np.linalg.norm(vectors[:, start:] @ block, axis=1) <= limits).all():
                is_sure = not _fills_a_block(values, 2 * limits.max())
                return (values, vectors @ basis[:stop]) if is_sure else None
            next_test = GROWTH * stop
        start = stop
    return None


def _orthonormal(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows.T)[0].T, np.float64)


def _fills_a_block(values: Floats, error: float) -> bool:
    """Whether an eigenvalue that is not 0 appears as often as a block can find it."""
    highest, lowest = values[: 1 - BLOCK], values[BLOCK - 1 :]
    return bool(((highest - lowest <= error) & (lowest > error)).any())
