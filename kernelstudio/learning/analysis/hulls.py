"""Decides whether the convex hulls of the two classes meet in feature space.

With ψ = y·(φ, 1), they meet exactly when the origin lies in the hull of the ψᵢ. Otherwise the
point of that hull nearest the origin is a separating direction. Neither answer depends on the
scale of a feature or of a ψᵢ, so both are evened out first, and this decides cases whose margin
is far too thin for the SVM itself to resolve.

"They meet" is a proof, so it must not come from rounding. It stands if the hulls overlap by more
than the rounding, or touch at points spaced widely enough for φ to tell them apart. Any other
case is worked out in long decimals, or left undecided.
"""

from typing import NamedTuple

import numpy as np

from kernelstudio.learning.analysis.exact_hulls import exact_witness
from kernelstudio.learning.analysis.squared_hinge import by_squared_hinge
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.definiteness import factor_of, is_indefinite
from kernelstudio.learning.kernels.gram import KernelGram, spread
from kernelstudio.learning.kernels.kernels import Kernel, Polynomial
from kernelstudio.learning.linalg.updated_qr import UpdatedQR
from kernelstudio.learning.progress import Progress

# The most features recovered from a typed kernel: as many as the highest polynomial has.
FEATURE_LIMIT = 240
# A typed kernel has finitely many features if its pivots fall from above this straight to
# rounding. Pivots that dwindle belong to a kernel such as the Gaussian.
CLEAR_PIVOT = 1e-8
# A feature is scaled down until its rounding is no more than this, or it would blur the others.
MOST_BLUR = 1e-13
# φ bends by about (step/size)² between two points. From this step on, that is far above rounding.
LEAST_STEP = 1e-5
# A typed kernel shows all its features on points whose size and spread are within this of 1.
PLAIN_SCALE = 30
# Above this many dimensions, Newton's method is tried before a search that adds a point at a time,
MANY_DIMENSIONS = 48
# and above this many that search would take a minute, so it is not made.
MOST_DIMENSIONS = 400
# Long decimals take about a second for a witness of this many points,
EXACT_WITNESS_LIMIT = 130
# or for a whole search where points × (points in a witness)³ is this.
EXACT_SEARCH_LIMIT = 1_000_000


class HullTest(NamedTuple):
    is_separable: bool | None
    witness: Floats | None = None
    # The points that decided it, from which the next search starts.
    deciding: Indices = np.empty(0, dtype=np.intp)
    # Whether the hulls may only touch, as they meet by no more than the rounding in φ.
    is_touching: bool = False


def verdict(
    dataset: Dataset, kernel: Kernel, hint: HullTest | None, progress: Progress
) -> HullTest:
    if (pair := _contradiction(dataset)) is not None:
        witness = np.zeros(len(dataset))
        witness[pair] = 1
        return HullTest(False, witness)
    if kernel.is_universal:
        return HullTest(True)
    start = np.empty(0, dtype=np.intp) if hint is None else hint.deciding
    start = start[start < len(dataset)]
    if (known := _known_features(kernel, dataset.points)) is not None:
        found = _search(*known, dataset.labels, start, progress, is_exact=kernel.is_linear)
        return _confirmed(found, dataset, kernel, progress)
    gram = KernelGram(kernel, dataset.points, progress)
    if not gram.size < np.inf or is_indefinite(gram):
        return HullTest(None)
    factor = factor_of(gram, 1e-13, FEATURE_LIMIT)
    if len(factor.pivots) == len(np.unique(dataset.points + 0.0, axis=0)):
        return HullTest(True)
    pivots = factor.features[np.arange(len(factor.pivots)), factor.pivots]
    noise = 16 * EPSILON * gram.size / pivots
    # Features that are mostly rounding are left out: what the rest separate, all do.
    clear = pivots**2 > CLEAR_PIVOT * gram.size
    found = _search(factor.features[clear], noise[clear], dataset.labels, start, progress)
    # Only rounding can make endless features look few.
    has_all = factor.is_complete and clear.all() and not kernel.has_endless_features
    if found.witness is None:
        return found
    has_all = has_all and not _hides_features(gram, len(pivots))
    if has_all and _is_witness(gram, found.witness * dataset.labels):
        return _confirmed(found, dataset, kernel, progress)
    return HullTest(None, None, found.deciding)


def _confirmed(found: HullTest, dataset: Dataset, kernel: Kernel, progress: Progress) -> HullTest:
    """Checks a finding that the convex hulls only touch, since rounding alone could cause that."""
    if found.witness is None or not found.is_touching:
        return found
    points, labels, blamed = dataset.points, dataset.labels, found.deciding
    if _resolves(kernel, points[found.witness > 0]):
        return found
    is_exact = kernel.has_polynomial_features and kernel.is_mercer
    if not is_exact or max(len(blamed), dataset.dimension) > EXACT_WITNESS_LIMIT:
        return HullTest(None, None, blamed)
    own = exact_witness(kernel, points[blamed], labels[blamed], np.arange(len(blamed)), progress)
    if own is not None:
        witness = np.zeros(len(points))
        witness[blamed] = own
        return HullTest(False, witness, blamed)
    if len(points) * len(blamed) ** 3 > EXACT_SEARCH_LIMIT:
        return HullTest(None, None, blamed)
    whole = exact_witness(kernel, points, labels, blamed, progress)
    return HullTest(whole is None, whole, blamed)


def _resolves(kernel: Kernel, points: Floats) -> bool:
    """Whether φ in double precision keeps the differences between these points."""
    sizes = kernel.rounding_scale(points)
    steps = np.diff(np.sort(points, axis=0), axis=0)
    return bool(((steps == 0) | (steps >= LEAST_STEP * sizes)).all())


def _hides_features(gram: KernelGram, rank: int) -> bool:
    """Whether the position or scale of the points may be the reason for the low rank of K."""
    size, spreads = float(np.abs(gram.points).max()), np.ptp(gram.points, axis=0)
    if size <= PLAIN_SCALE and (PLAIN_SCALE * spreads[spreads > 0] >= max(size, 1)).all():
        return False
    plain = np.random.default_rng(0).uniform(0.1, 2, (2 * rank + 8, gram.points.shape[1]))
    matrix = gram.kernel(plain, plain)
    return not np.isfinite(matrix).all() or bool(np.linalg.matrix_rank(matrix) > rank)


def _is_witness(gram: KernelGram, weights: Floats) -> bool:
    """Whether these weights give both classes the same φ, to within rounding."""
    used = weights.nonzero()[0]
    terms = weights[used] * gram.block(used, used) * weights[used, None]
    return bool(abs(terms.sum()) <= 8 * EPSILON * np.abs(terms).sum())


def _contradiction(dataset: Dataset) -> Indices | None:
    """Returns two rows that are the same point in different classes, or None if there are none."""
    across = np.sort(dataset.points[:, 0])
    if (across[1:] != across[:-1]).all():
        return None
    order = np.lexsort(dataset.points.T[::-1])
    points, labels = dataset.points[order], dataset.labels[order]
    clashes = ((points[1:] == points[:-1]).all(axis=1) & (labels[1:] != labels[:-1])).nonzero()[0]
    return order[clashes[0] : clashes[0] + 2] if len(clashes) else None


def _middle_and_scale(rows: Floats) -> tuple[Floats, Floats]:
    """Returns each row's middle and its typical distance from it. A few outliers change neither."""
    sample = np.sort(rows[:, spread(rows.shape[1], 64)], axis=1)
    count = sample.shape[1]
    middle = sample[:, count // 2]
    widest = np.abs(rows - middle[:, None]).max(axis=1)
    typical = sample[:, -1 - count // 8] - sample[:, count // 8]
    return middle, np.where(typical > 1e-6 * widest, typical, np.where(widest > 0, widest, 1))


def _known_features(kernel: Kernel, points: Floats) -> tuple[Floats, Floats] | None:
    """Returns rows that span the same functions as φ, and the rounding error in each row."""
    if (polynomial := kernel.as_polynomial()) is None or not kernel.is_mercer:
        features = kernel.features(points)
        if features is None:
            return None
        rows = np.ascontiguousarray(features.T)
        return rows, 4 * EPSILON * np.abs(_middle_and_scale(rows)[0])
    # The polynomials of a degree are the same set after any scaling, and with coef0 any shift.
    middle, scale = _middle_and_scale(np.ascontiguousarray(points.T))
    shifted = (points - middle) / scale if polynomial.coef0 else points / (np.abs(middle) + scale)
    features = Polynomial(polynomial.degree, 1.0, float(polynomial.coef0 > 0)).features(shifted)
    if features is None:
        return None
    if polynomial.coef0:  # the search adds a constant of its own
        features = features[:, (features != 1).any(axis=0)]
    typical, spreads = _middle_and_scale(features.T)
    offset = float(np.max(np.abs(middle) / scale))
    return features.T, 4 * EPSILON * (offset * spreads if polynomial.coef0 else np.abs(typical))


def _search(
    features: Floats,
    noise: Floats,
    labels: Floats,
    start: Indices,
    progress: Progress,
    *,
    is_exact: bool = False,
) -> HullTest:
    if not np.isfinite(features).all():
        return HullTest(None)
    middle, scale = _middle_and_scale(features)
    centred = features - middle[:, None]
    varies = np.abs(centred).max(axis=1) > 2 * noise
    scale = np.maximum(scale, noise / MOST_BLUR)[varies]
    vectors = np.concatenate((centred[varies] / scale[:, None], np.ones((2, len(labels)))))
    lengths = np.sqrt(np.einsum("ij,ij->j", vectors[:-1], vectors[:-1]))
    vectors[:-1] *= labels / lengths
    blur = 4 * EPSILON * len(vectors) ** 0.5 + np.linalg.norm(noise[varies] / scale) / lengths
    # A constant feature hides nothing, unless rounding may have made it so.
    has_all = bool((varies | (is_exact & ~centred.any(axis=1))).all())
    if len(vectors) > MANY_DIMENSIONS and not len(start):
        is_proved, weights = by_squared_hinge(vectors[:-1], blur, progress)
        if is_proved:
            return HullTest(True)
        if weights is not None and has_all:
            weights /= lengths
            return HullTest(False, weights / _class_totals(weights, labels))
        if len(vectors) > MOST_DIMENSIONS:
            return HullTest(None)
    is_separable, chosen, shares = _nearest_to_origin(vectors, blur, start, progress)
    if is_separable is not False:
        return HullTest(is_separable, None, chosen)
    witness = np.zeros(len(labels))
    witness[chosen] = np.where(shares > 64 * EPSILON, shares, 0) / lengths[chosen]
    totals = _class_totals(witness, labels)
    if not totals.all():
        return HullTest(None)
    overlaps = has_all and _surrounds_origin(vectors[:, chosen], blur[chosen])
    return HullTest(False, witness / totals, chosen, not overlaps)


def _class_totals(weights: Floats, labels: Floats) -> Floats:
    totals: Floats = np.where(labels > 0, weights[labels > 0].sum(), weights[labels < 0].sum())
    return totals


def _surrounds_origin(simplex: Floats, blur: Floats) -> bool:
    """Whether the origin stays in the convex hull if each (ψᵢ, 1) moves by up to its `blur`."""
    try:
        inverse = np.linalg.inv(simplex)
    except np.linalg.LinAlgError:  # too few corners, or a flat simplex
        return False
    shares, leverage = inverse[:, -1], np.linalg.norm(inverse, axis=1)
    return bool((shares > 2 * leverage * blur.dot(np.abs(shares))).all())


def _nearest_to_origin(
    vectors: Floats, blur: Floats, chosen: Indices, progress: Progress
) -> tuple[bool | None, Indices, Floats]:
    """Solves min ‖Au − e‖ with u ≥ 0, by Lawson and Hanson's method.

    The columns of A are the (ψᵢ, 1), each known to within its `blur`, and e is the last unit
    vector.
    """
    chosen = chosen if 0 < len(chosen) <= len(vectors) else np.zeros(1, dtype=np.intp)
    shares, best = np.full(len(chosen), 1 / len(chosen)), np.inf
    qr, is_fresh = UpdatedQR(vectors[:, chosen]), True
    for _ in range(100 * len(vectors)):
        progress(None)
        if (dependent := np.abs(qr.r.diagonal()) < 2 * EPSILON).any():
            first = dependent.argmax()
            chosen, shares = np.delete(chosen, first), np.delete(shares, first)
            qr = UpdatedQR(vectors[:, chosen])
            continue
        ideal = qr.solve(qr.q[-1])
        if (ideal <= 0).any():
            steps = np.where(ideal <= 0, shares / (shares - ideal + 1e-300), np.inf)
            shares = shares + steps.min() * (ideal - shares)
            stays = np.arange(len(chosen)) != steps.argmin()
            chosen, shares = chosen[stays], np.maximum(shares[stays], 0)
            qr.remove(int(steps.argmin()))
            continue
        shares = ideal
        if np.linalg.norm(vectors[:-1, chosen].dot(shares)) <= blur[chosen].dot(shares):
            return False, chosen, shares / shares.sum()
        # Projecting twice leaves even a tiny residual square to the chosen columns.
        residual = qr.q.dot(qr.q[-1])
        residual[-1] -= 1
        residual -= qr.q.dot(residual.dot(qr.q))
        length = float(np.linalg.norm(residual[:-1]))
        heights = residual[:-1].dot(vectors[:-1]) - length * blur
        lowest = int(heights.argmin())
        if heights[lowest] > 0:
            return True, chosen, shares
        if lowest in chosen or len(chosen) == len(vectors) or not length < best * (1 + 1e-6):
            if is_fresh:
                break
            # The updates' own rounding may be all that is in the way.
            qr, is_fresh = UpdatedQR(vectors[:, chosen]), True
            continue
        qr.append(vectors[:, lowest])
        chosen, shares, best = np.append(chosen, lowest), np.append(shares, 0), length
        is_fresh = False
    return None, chosen, shares
