"""Decides whether the optimal λ is unique.

Every optimum has the same w, and λ is fixed at 0 or C for each point off the margin. So another
optimum is a change d among the points on the margin with Σdᵢyᵢφ(xᵢ) = 0 and Σdᵢyᵢ = 0, which
lowers no λ that is 0 and raises none that is C.
"""

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Mask
from kernelstudio.learning.kernels.kernels import Kernel, Polynomial
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.solution import Solution

# Rounding is taken to be up to this many times its estimate.
SAFETY = 16
# A quantity within this factor above rounding is neither clearly 0 nor clearly not.
DOUBT = 100
# The most points on the margin whose Gram matrix is decomposed, which takes about a second.
GRAM_LIMIT = 1_500


def on_margin(classifier: SvmFit) -> Mask:
    """Returns which points lie on a margin line, with y·f = 1, whatever their λ."""
    return np.abs(classifier.functional_margin - 1) <= _tie(classifier)


def _tie(classifier: SvmFit) -> float:
    # The free points are on the margin by definition, so they show how accurate f is.
    multipliers, excess = classifier.multipliers, classifier.functional_margin - 1
    errors = np.maximum(excess * (multipliers > 0), -excess * (multipliers < classifier.bounds))
    return SAFETY * max(classifier.rounding, EPSILON, float(errors.max()))


def is_unique(solution: Solution) -> bool | None:
    """Whether the optimal λ is unique. None if rounding hides it, or K is indefinite."""
    classifier = solution.svm
    if classifier is None or solution.status is not Status.OPTIMAL:
        return None
    bounds, tied = classifier.bounds, on_margin(classifier)
    if tied.sum() < 2:
        return True
    if not classifier.is_flat and np.ptp(classifier.decision) < DOUBT**2 * _tie(classifier):
        return None
    multipliers, labels = classifier.multipliers[tied], classifier.labels[tied]
    # The way in which λy can move: +1 only up, −1 only down, 0 either.
    ways = labels * ((multipliers == 0).astype(float) - (multipliers == bounds[tied]))
    if _twins_can_trade(solution.dataset.points[tied], ways):
        return False
    if solution.kernel.is_universal:  # distinct points have independent features
        return True
    known = _features(solution.kernel, solution.dataset.points, tied)
    return None if known is None else _is_pinned(*known, ways)


def _twins_can_trade(points: Floats, ways: Floats) -> bool:
    """Whether some of the multiplier of one point can move to another point at the same place."""
    places = np.unique(points + 0.0, axis=0, return_inverse=True)[1].ravel()
    sizes, net = np.bincount(places), np.bincount(places, ways)
    return bool(((sizes > 1) & (np.abs(net) < sizes)).any())


def _features(kernel: Kernel, points: Floats, tied: Mask) -> tuple[Floats, float] | None:
    """Returns rows of size about 1 with the same dependences as the tied points' φ, and their
    error.
    """
    if (polynomial := kernel.as_polynomial()) and kernel.is_mercer:
        # The polynomials of a degree are the same set after any scaling, and with coef0 any shift.
        centred = points - points[tied].mean(axis=0) if polynomial.coef0 else points
        scales = np.abs(centred[tied]).max(axis=0)
        sizes = np.abs(points[tied]).max(axis=0)
        scales = np.where(scales > SAFETY * EPSILON * sizes, scales, np.inf)
        plain = Polynomial(polynomial.degree, 0.5, float(polynomial.coef0 > 0))
        rows = plain.features(centred[tied] / scales)
        assert rows is not None
        largest = float(np.abs(rows).max()) or 1.0
        return rows / largest, EPSILON * max(1.0, float((sizes / scales).max()))
    if (rows := kernel.features(points)) is not None:
        sizes = np.abs(rows).max(axis=0)
        return rows[tied] / np.where(sizes > 0, sizes, 1), EPSILON
    if tied.sum() > GRAM_LIMIT:
        return None
    values, vectors = np.linalg.eigh(kernel(points[tied], points[tied]))
    values = values / (float(np.abs(values).max()) or 1.0)
    kept = values > SAFETY * EPSILON
    # Eigenvalues that dwindle into rounding may go on below it, as the Gaussian kernel's do.
    least = float(values[kept].min(initial=1.0))
    if not kept.all() and least < DOUBT**3 * EPSILON:
        return None
    return vectors[:, kept], EPSILON / (1.0 if kept.all() else least)


def _is_pinned(features: Floats, noise: float, ways: Floats) -> bool | None:
    vectors = np.column_stack([features - features.mean(axis=0), np.ones(len(features))])
    free, bounded = vectors[ways == 0], (vectors * ways[:, None])[ways != 0]
    noise *= SAFETY * np.sqrt(vectors.shape[1])
    if len(free) > vectors.shape[1]:
        return False
    if len(free):
        _, strengths, span = np.linalg.svd(free, full_matrices=False)
        is_independent = _exceeds(float(strengths[-1] / strengths[0]), noise)
        if not is_independent or not len(bounded):
            return is_independent
        # The free points make up for any change within their span.
        shares = bounded @ span.T
        noise *= 1 + float(np.abs(shares / strengths).max())
        bounded = bounded - shares @ span
    return _exceeds(_distance_to_hull(bounded), noise)


def _distance_to_hull(vectors: Floats) -> float:
    """Returns about how far the origin is from the convex hull of the rows."""
    from scipy.optimize import nnls

    system = np.vstack([vectors.T, np.ones(len(vectors))])
    target = np.append(np.zeros(vectors.shape[1]), 1.0)
    return float(np.linalg.norm(system @ nnls(system, target)[0] - target))


def _exceeds(size: float, noise: float) -> bool | None:
    if size > DOUBT * noise:
        return True
    # Where the noise is itself large, a size below it says nothing.
    return False if size <= noise < DOUBT**-4 else None
