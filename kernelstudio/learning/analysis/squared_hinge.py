"""Decides separability in many dimensions, by Newton's method on Σ max(0, 1 − w·ψᵢ)².

The least value is 0 if some w separates the points. If no w does, the shortfalls at the optimum are
weights under which the ψᵢ sum to 0. An answer is given only if rounding cannot have caused it.

Source: Mangasarian, "A finite Newton method for classification" (2002).
"""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.linalg.cholesky import is_positive_definite, panels_of, solver_of
from kernelstudio.learning.progress import Progress

ROUNDS = 60
# Keeps a step finite while the points in play span too few dimensions. Each ψᵢ has length 1.
RIDGE = 1e-9
# Products summed between two chances to cancel.
PRODUCTS_AT_ONCE = 200_000_000


def by_squared_hinge(
    vectors: Floats, blur: Floats, progress: Progress
) -> tuple[bool, Floats | None]:
    """Returns whether the points are proved separable, and any weights that prove that they are
    not.

    The points are the columns ψᵢ, each known to within its `blur`.
    """
    size = len(vectors)
    w, gaps, calm = np.zeros(size), np.ones(len(blur)), 0
    for _ in range(ROUNDS):
        is_short = gaps > 0
        part = vectors[:, is_short]
        hessian = _moments(part, RIDGE, progress)
        try:
            step = solver_of(size, panels_of(hessian), progress)(part @ gaps[is_short])
        except np.linalg.LinAlgError:
            break
        w += _best_share(gaps, step @ vectors) * step
        gaps = 1 - w @ vectors
        if (1 - gaps > np.linalg.norm(w) * blur).all():
            return True, None
        calm = calm + 1 if (is_short == (gaps > 0)).all() else 0
        if calm == 2:  # the second step on the same points undoes the ridge
            break
    weights = np.maximum(gaps, 0)
    # Scaling each weight by 1 − ψᵢᵀM⁻¹e, with M = Σ weightᵢψᵢψᵢᵀ, removes an error e in their sum.
    # They stay positive if M's least eigenvalue is above ‖e‖.
    error = float(np.linalg.norm(vectors @ weights) + blur @ weights)
    moments = _moments(vectors * np.sqrt(weights), -4 * error, progress)
    is_proof = error <= 1e-11 * weights.sum() and is_positive_definite(
        size, lambda a, z: moments[a:z, :z].copy(), progress
    )
    return False, weights if is_proof else None


def _moments(columns: Floats, ridge: float, progress: Progress) -> Floats:
    matrix, step = ridge * np.eye(len(columns)), max(128, PRODUCTS_AT_ONCE // len(columns) ** 2)
    for start in range(0, columns.shape[1], step):
        progress(None)
        part = np.ascontiguousarray(columns[:, start : start + step])
        matrix += part @ part.T
    return matrix


def _best_share(gaps: Floats, rises: Floats) -> float:
    """Returns the share of a step that lowers the loss most, found by Newton's method."""
    share = 1.0
    for _ in range(20):
        is_short = gaps > share * rises
        if not (curvature := float(rises[is_short] @ rises[is_short])):
            break
        before, share = share, float(gaps[is_short] @ rises[is_short]) / curvature
        if share == before:
            break
    return share
