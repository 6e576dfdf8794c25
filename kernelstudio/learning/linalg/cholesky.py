"""Cholesky factors, built a block at a time so that they can be cancelled and use little memory.

NumPy has no triangular solve, and SciPy's routines hold the GIL, so each diagonal block is
inverted once and a solve is then a few matrix products.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.gram import Gram
from kernelstudio.learning.progress import Progress, unwatched

# Short panels are the quickest to factor, up to a matrix of this size. Tall ones are quicker to
# solve with.
SHORT_PANEL, PANEL, TALL_FROM = 64, 200, 1_500
# Up to this size, one call to a general solver is quicker than building a factor.
DIRECT_SIZE = 220
# A pivot may be this share of the largest left. Smaller ones would magnify rounding.
PIVOT_SHARE = 0.03
CANDIDATES = 48

# Rows start:stop and columns :stop of a symmetric matrix, less any leading columns of zeros.
Panels = Callable[[int, int], Floats]


def _inverse(lower: Floats) -> Floats:
    if len(lower) <= 40:
        return np.asarray(np.linalg.inv(lower.T).T)  # an upper triangle needs no row swaps
    half = len(lower) // 2
    inverse = np.zeros(lower.shape)
    first = inverse[:half, :half] = _inverse(lower[:half, :half])
    second = inverse[half:, half:] = _inverse(lower[half:, half:])
    inverse[half:, :half] = -second @ lower[half:, :half] @ first
    return inverse


class _Panel(NamedTuple):
    """The rows start:stop of the factor L, which are 0 before column `first`."""

    first: int
    start: int
    stop: int
    left: Floats
    inverse: Floats  # of the block on the diagonal


class Cholesky:
    """The Cholesky factor L, with LLᵀ = A. Raises LinAlgError unless A is positive definite."""

    def __init__(self, size: int, panels: Panels, progress: Progress, rows: int = PANEL) -> None:
        self.pivots = np.empty(size)
        self._panels: list[_Panel] = []
        width = math.ceil(size / math.ceil(size / rows)) if size else 1
        for start in range(0, size, width):
            progress(None)
            stop = min(size, start + width)
            panel = panels(start, stop)
            left = self.forward(panel[:, : start - stop], first := stop - panel.shape[1], progress)
            corner = panel[:, start - stop :]
            corner = np.asarray(np.linalg.cholesky(corner - left.dot(left.T) if start else corner))
            self.pivots[start:stop] = corner.diagonal() ** 2
            self._panels.append(_Panel(first, start, stop, left, _inverse(corner)))

    def forward(self, values: Floats, zeros: int = 0, progress: Progress = unwatched) -> Floats:
        """Returns L⁻¹v, for one vector or for each row.

        Both v and the result leave out their first `zeros` entries.
        """
        if len(self._panels) == 1 and not zeros:
            return values @ self._panels[0].inverse.T
        result = np.empty(values.shape)
        for first, start, stop, left, inverse in self._panels:
            if stop <= zeros:
                continue
            progress(None)
            first, begin = max(first, zeros), max(start, zeros)
            part = values[..., begin - zeros : stop - zeros]
            if first < start:
                known = result[..., first - zeros : start - zeros]
                part = part - known @ left[:, first - start :].T
            skipped = begin - start
            result[..., begin - zeros : stop - zeros] = part @ inverse[skipped:, skipped:].T
        return result

    def backward(self, values: Floats) -> Floats:
        """Returns L⁻ᵀv, for one vector or for each row."""
        result = values.copy()
        for first, start, stop, left, inverse in reversed(self._panels):
            part = result[..., start:stop] = result[..., start:stop] @ inverse
            if first < start:
                result[..., first:start] -= part @ left
        return result


def is_positive_definite(size: int, panels: Panels, progress: Progress) -> bool:
    """Whether the matrix has a Cholesky factor.

    An inverse loses digits where the matrix is nearly singular, and a positive definite matrix
    could then fail. So each product with an inverse is refined.
    """
    done: list[tuple[Floats, Floats, Floats]] = []
    for start in range(0, size, 128):
        progress(start / size)
        panel = panels(start, min(size, start + 128))
        for left, corner, inverse in done:
            first = left.shape[1]
            part = panel[:, first : first + len(corner)]
            wanted = part - panel[:, :first] @ left.T
            part[:] = wanted @ inverse.T
            part += (wanted - part @ corner.T) @ inverse.T
        left = panel[:, :start]
        try:
            corner = np.asarray(np.linalg.cholesky(panel[:, start:] - left @ left.T))
        except np.linalg.LinAlgError:
            return False
        done.append((left, corner, _inverse(corner)))
    return True


def panels_of(matrix: Floats) -> Panels:
    return lambda start, stop: matrix[start:stop, :stop]


def gram_panels(
    gram: Gram, indices: Indices, ridge: float = 0.0, firsts: Indices | None = None
) -> Panels:
    """Returns the panels of K[indices, indices] + ridge·I.

    Each row counts as 0 before its place in `firsts`.
    """

    def panels(start: int, stop: int) -> Floats:
        first = 0 if firsts is None else int(firsts[start])
        panel = np.ascontiguousarray(gram.block(indices[start:stop], indices[first:stop]))
        panel.ravel()[start - first :: stop - first + 1] += ridge
        return panel

    return panels


def solver_of(
    size: int, panels: Panels, progress: Progress, *, is_definite: bool = True
) -> Callable[[Floats], Floats]:
    """Returns a function that gives A⁻¹v. It, or this, raises LinAlgError if A is singular."""
    if size <= DIRECT_SIZE or not is_definite:
        return partial(np.linalg.solve, panels(0, size).T)
    factor = Cholesky(size, panels, progress, SHORT_PANEL if size < TALL_FROM else PANEL)
    return lambda values: factor.backward(factor.forward(values))


def pivots_above(
    matrix: Floats, least: float, progress: Progress = unwatched
) -> tuple[Indices, Floats]:
    """Runs pivoted Cholesky on a small matrix while pivots exceed `least`. Returns their order and
    L.
    """
    left = matrix.diagonal().copy()
    rows, order = np.empty(matrix.shape), list[int]()
    for rank in range(len(matrix)):
        progress(None)
        pivot = int(left.argmax())
        if not left[pivot] > least:
            break
        row = (matrix[pivot] - rows[:rank, pivot].dot(rows[:rank])) / math.sqrt(left[pivot])
        rows[rank] = row
        left -= row * row
        left[pivot] = -math.inf
        order.append(pivot)
    return np.array(order, dtype=np.intp), np.tril(rows[: len(order), order].T)


class LowRank(NamedTuple):
    """A factor with K ≈ ΦᵀΦ, and the points whose columns of K it matches exactly."""

    features: Floats
    pivots: Indices
    is_complete: bool  # whether the tolerance was reached within the rank allowed


def low_rank(
    gram: Gram, diagonal: Floats, tolerance: float, most: int, *, gives_up: bool = False
) -> LowRank:
    """Runs pivoted Cholesky until no diagonal entry of K − ΦᵀΦ exceeds `tolerance`.

    Pivots are drawn in blocks, in proportion to what is left of the diagonal (Epperly, Tropp and
    Webber's randomly pivoted Cholesky). With `gives_up`, it stops once it falls far behind the
    pace that would reach the tolerance at rank `most`.
    """
    random = np.random.default_rng(0)
    everything, left = np.arange(len(gram)), diagonal.copy()
    features = np.empty((most + CANDIDATES, len(gram)))
    pivots, first = np.empty(0, dtype=np.intp), float(left.max())
    while (largest := float(left.max())) > tolerance:
        gram.progress(None)
        rank = len(pivots)
        pace = (tolerance / first) ** (rank / most - 0.25)
        if rank >= most or (gives_up and left.mean() > first * pace):
            break
        keys = left / random.standard_exponential(len(left))
        keys[left.argmax()] = math.inf
        candidates = np.argpartition(-keys, min(CANDIDATES, len(keys) - 1))[:CANDIDATES]
        known = features[:rank, candidates]
        corner = gram.block(candidates, candidates) - known.T @ known
        order, lower = pivots_above(corner, max(tolerance / 2, PIVOT_SHARE * largest))
        if not len(order):  # what was left was rounding
            left[candidates] = 0
            continue
        rows = gram.block(candidates[order], everything)
        for start in range(0, rank, PANEL):
            gram.progress(None)
            part = slice(start, min(rank, start + PANEL))
            rows -= known[part, order].T @ features[part]
        new = np.matmul(_inverse(lower), rows, out=features[rank : rank + len(order)])
        left -= np.einsum("ij,ij->j", new, new)
        pivots = np.append(pivots, candidates[order])
        left[pivots] = 0
    return LowRank(features[: len(pivots)], pivots, not largest > tolerance)
