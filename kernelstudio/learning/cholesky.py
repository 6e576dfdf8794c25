"""Cholesky factors, built a block at a time so that they can be cancelled and use little memory.

NumPy has no triangular solve, and SciPy's routines hold the GIL, so each diagonal block is
inverted once and a solve is then a few matrix products.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.gram import Gram
from kernelstudio.learning.progress import Progress

PANEL = 128
# Up to this size, one call to a general solver is quicker than building a factor.
DIRECT_SIZE = 220
# A pivot may be this share of the largest left. Smaller ones would magnify rounding.
PIVOT_SHARE = 0.03
CANDIDATES = 48

# Rows start:stop and columns :stop of a symmetric matrix, as a new array.
Panels = Callable[[int, int], Floats]


def _inverse(lower: Floats) -> Floats:
    if len(lower) <= 40:
        return np.linalg.inv(lower.T).T  # an upper triangle needs no row swaps
    half = len(lower) // 2
    inverse = np.zeros(lower.shape)
    first = inverse[:half, :half] = _inverse(lower[:half, :half])
    second = inverse[half:, half:] = _inverse(lower[half:, half:])
    inverse[half:, :half] = -second @ lower[half:, :half] @ first
    return inverse


class Cholesky:
    """L with LLᵀ = A. Raises LinAlgError unless A is positive definite."""

    def __init__(self, size: int, panels: Panels, progress: Progress) -> None:
        self.least_pivot = math.inf
        self._panels: list[tuple[int, int, Floats, Floats]] = []
        width = math.ceil(size / math.ceil(size / PANEL)) if size else 1
        for start in range(0, size, width):
            progress(None)
            stop = min(size, start + width)
            panel = panels(start, stop)
            left = self.forward(panel[:, :start])
            corner = np.linalg.cholesky(panel[:, start:] - left @ left.T)
            self.least_pivot = min(self.least_pivot, float(corner.diagonal().min()) ** 2)
            self._panels.append((start, stop, left, _inverse(corner)))

    def forward(self, values: Floats) -> Floats:
        """L⁻¹v, for one vector or for each row."""
        result = np.empty(values.shape)
        for start, stop, left, inverse in self._panels:
            part = values[..., start:stop]
            if start:
                part = part - result[..., :start] @ left.T
            result[..., start:stop] = part @ inverse.T
        return result

    def backward(self, values: Floats) -> Floats:
        """L⁻ᵀv, for one vector or for each row."""
        result = values.copy()
        for start, stop, left, inverse in reversed(self._panels):
            part = result[..., start:stop] = result[..., start:stop] @ inverse
            if start:
                result[..., :start] -= part @ left
        return result


def gram_panels(gram: Gram, indices: Indices, ridge: Floats | float = 0.0) -> Panels:
    """K[indices, indices] + diag(ridge)."""

    def panels(start: int, stop: int) -> Floats:
        panel = np.ascontiguousarray(gram.block(indices[start:stop], indices[:stop]))
        panel.ravel()[start :: stop + 1] += ridge if isinstance(ridge, float) else ridge[start:stop]
        return panel

    return panels


def solver(size: int, panels: Panels, progress: Progress) -> Callable[[Floats], Floats]:
    """v ↦ A⁻¹v, for one vector or for each row."""
    if size <= DIRECT_SIZE:
        matrix = panels(0, size)
        return lambda values: np.linalg.solve(matrix, values.T).T
    factor = Cholesky(size, panels, progress)
    return lambda values: factor.backward(factor.forward(values))


def pivots_above(matrix: Floats, least: float) -> tuple[Indices, Floats]:
    """Pivoted Cholesky of a small matrix while pivots exceed `least`: their order, and L."""
    left = matrix.diagonal().copy()
    rows, order = np.empty(matrix.shape), list[int]()
    for rank in range(len(matrix)):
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
    """K ≈ ΦᵀΦ, and the points whose columns of K it matches exactly."""

    features: Floats
    pivots: Indices
    is_complete: bool  # whether the tolerance was reached within the rank allowed


def low_rank(
    gram: Gram, diagonal: Floats, tolerance: float, most: int, *, gives_up: bool = False
) -> LowRank:
    """Pivoted Cholesky until no diagonal entry of K − ΦᵀΦ exceeds `tolerance`.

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
        rows -= known[:, order].T @ features[:rank]
        new = np.matmul(_inverse(lower), rows, out=features[rank : rank + len(order)])
        left -= np.einsum("ij,ij->j", new, new)
        pivots = np.append(pivots, candidates[order])
        left[pivots] = 0
    return LowRank(features[: len(pivots)], pivots, not largest > tolerance)
