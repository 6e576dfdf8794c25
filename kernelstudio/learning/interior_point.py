"""Mehrotra's interior-point method, which guesses the weights in a few dozen steps whatever C is.

On many points it works on those near the margin of an earlier guess, and holds the rest at
their bounds. The active-set method then makes the guess exact.
"""

from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.cholesky import Cholesky, gram_panels, solver
from kernelstudio.learning.dual import Dual
from kernelstudio.learning.gram import FeatureGram, Gram, KernelGram, spread

# Up to this many points are solved all at once.
FEW_POINTS = 400
# λ·κ beyond this is ill-conditioned anyway, so it stands in for the hard margin's infinite C.
LARGEST_PRODUCT = 1e12

# (v, total) ↦ (d, b) with (K + diag(ridge))·d + b = v and Σd = total.
Newton = Callable[[Floats, float], tuple[Floats, float]]


def _through_features(gram: FeatureGram) -> Callable[[Floats], Newton]:
    """Solves for w and b instead, as the Woodbury identity does."""
    features = np.concatenate((gram.features, np.ones((1, len(gram)))))
    count = len(features)
    identity = np.diag(np.append(np.ones(count - 1), 0))

    def newton(ridge: Floats) -> Newton:
        roots = 1 / np.sqrt(ridge)
        matrix = identity.copy()
        step = max(256, 200_000_000 // count**2)
        for start in range(0, len(gram), step):
            gram.progress(None)
            scaled = features[:, start : start + step] * roots[start : start + step]
            matrix += scaled @ scaled.T
        inverse = solver(count, lambda start, stop: matrix[start:stop, :stop], gram.progress)

        def solve(values: Floats, total: float) -> tuple[Floats, float]:
            right = features.dot(values / ridge)
            right[-1] -= total
            change = inverse(right)
            return (values - change.dot(features)) / ridge, float(change[-1])

        return solve

    return newton


def _through_kernel(gram: Gram) -> Callable[[Floats], Newton]:
    everything = np.arange(len(gram))
    if isinstance(gram, KernelGram):
        gram.hold(everything)

    def newton(ridge: Floats) -> Newton:
        panels = gram_panels(gram, everything, ridge + 1e-13 * gram.size)
        factor = Cholesky(len(gram), panels, gram.progress)
        ones = factor.forward(np.ones(len(gram)))

        def solve(values: Floats, total: float) -> tuple[Floats, float]:
            half = factor.forward(values)
            b = float((half.dot(ones) - total) / ones.dot(ones))
            return factor.backward(half - b * ones), b

        return solve

    return newton


def _central_path(
    gram: Gram, labels: Floats, targets: Floats, total: float, bound: float
) -> tuple[Floats, Floats, float]:
    """Maximises α·targets − ½αᵀKα with Σα = total: α, α put on its likely bounds, and b."""
    newton = _through_features(gram) if isinstance(gram, FeatureGram) else _through_kernel(gram)
    count, signs = len(gram), np.stack((labels, -labels))
    # The distances λ and C − λ to the bounds, and the prices of those bounds.
    distances = np.empty((2, count))
    distances[0] = min(bound / 2, 1e5 / gram.size)
    distances[1] = bound - distances[0]
    prices = distances[0] / distances
    b, infeasibility, stopped = 0.0, 1.0, np.zeros((2, count), dtype=np.bool_)
    for _ in range(80):
        weights = labels * distances[0]
        residuals = targets - gram.sums(weights) - b
        missing = total - float(np.add.reduce(weights))
        products, rates, ratios = distances * prices, signs / distances, prices / distances
        gap = float(np.vdot(distances, prices))
        try:
            solve = newton(ratios[0] + ratios[1])
            growth = (rates * solve(residuals, missing)[0]).ravel()
        except np.linalg.LinAlgError:
            break
        step = 1 / max(1, -growth[growth.argmin()], 1 + growth[growth.argmax()])
        if not step > 1e-9:
            break
        # A distance that the pure Newton step would halve is heading for its bound.
        before, stopped = stopped, (growth < -0.5).reshape(2, count)
        relative_gap = gap / float(np.add.reduce(distances[0]))
        if infeasibility < 1e-3 and relative_gap < 1e-2:
            changes = np.count_nonzero(before != stopped)
            if relative_gap < 1e-10 or changes <= 2 + (count - np.count_nonzero(stopped)) // 40:
                break
        second_order = products.ravel() * growth * (1 + growth)
        centring = (1 - step - step * step * float(np.add.reduce(second_order)) / gap) ** 3
        aims = (second_order + centring * gap / (2 * count)).reshape(2, count)
        pushes = aims * rates
        change, rise = solve(residuals + pushes[0] + pushes[1], missing)
        primal = rates * change
        dual = aims / products - 1 - primal
        steepest = min(primal.flat[primal.argmin()], dual.flat[dual.argmin()])
        step = 0.99 / max(0.99, -steepest)
        distances *= 1 + step * primal
        prices *= 1 + step * dual
        b += step * rise
        infeasibility *= 1 - step
    is_full = stopped[1] & (distances[1] < distances[0])
    rounded = np.where(is_full, bound, np.where(stopped[0], 0.0, distances[0]))
    return labels * distances[0], labels * rounded, b


def estimate(dual: Dual, margins: Floats | None = None, working: Mask | None = None) -> Floats:
    """Weights near the optimum. `margins` is a guess at y·f, and `working` at what matters."""
    gram, labels = dual.gram, dual.labels
    bound = min(dual.bound, LARGEST_PRODUCT / gram.size)
    rounded = _by_working_sets(gram, labels, bound, margins, working)[0]
    return dual.clipped(np.nan_to_num(rounded))


def _by_working_sets(
    gram: Gram, labels: Floats, bound: float, margins: Floats | None, working: Mask | None
) -> tuple[Floats, Floats, float]:
    count = len(gram)
    if margins is None and count > FEW_POINTS:
        margins = _margins_from_sample(gram, labels, bound)
    if margins is None or count <= FEW_POINTS:
        weights, rounded, b = _central_path(gram, labels, labels, 0.0, bound)
        return rounded, weights, b
    is_full = margins < 1
    nearest = np.argsort(np.abs(margins - 1))
    working = np.zeros(count, dtype=np.bool_) if working is None else working.copy()
    size = max(FEW_POINTS // 2, count // 16, np.count_nonzero(is_full) // 2)
    if bound * gram.size > 1e8:  # one point wrongly held at such a C would swamp the rest
        working |= is_full
    while True:
        working[nearest[:size]] = True
        weights = np.where(is_full & ~working, labels * bound, 0.0)
        chosen = working.nonzero()[0]
        total, own = -float(weights.sum()), labels[chosen]
        # The working points need room to balance the held ones.
        room = min(np.sum(own > 0) - total / bound, np.sum(own < 0) + total / bound)
        if room < 0.1 * min(len(chosen), count - abs(labels.sum())) and len(chosen) < count:
            size *= 2
            continue
        held = gram.sums(weights)
        rounded = weights.copy()
        if isinstance(gram, KernelGram) and len(chosen) > count // 2 > 1500:
            gram.forget()  # two nearly whole matrices would not fit
        inner, rounded[chosen], b = _central_path(
            gram.subset(chosen), own, own - held[chosen], total, bound
        )
        weights[chosen] = inner
        gaps = 1 - labels * (held + gram.sums(np.where(working, weights, 0.0)) + b)
        violations = np.where(working, 0.0, np.where(is_full, -gaps, gaps))
        wrong = np.count_nonzero(violations > 1e-6)
        if wrong <= 4 + len(chosen) // 100:
            return rounded, weights, b
        worst = np.argsort(-violations)[: min(wrong, len(chosen) // 2)]
        working[worst] = True
        nearest, size = np.argsort(np.abs(gaps)), len(chosen) // 2


def _margins_from_sample(gram: Gram, labels: Floats, bound: float) -> Floats | None:
    sample = spread(len(gram), max(FEW_POINTS // 2, len(gram) // 6))
    if abs(labels[sample].sum()) == len(sample):
        sample = np.append(sample, (labels != labels[sample[0]]).argmax())
    # Each sampled point pays for the slack of those that it stands for.
    scaled = bound * len(gram) / len(sample)
    weights = np.zeros(len(gram))
    _, weights[sample], b = _by_working_sets(
        gram.subset(sample), labels[sample], scaled, None, None
    )
    margins = labels * (gram.sums(weights) + b)
    return margins if np.isfinite(margins).all() else None
