"""Decides with long decimals whether convex hulls meet, where double precision cannot decide it."""

import math
from decimal import Decimal, localcontext
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.progress import Progress

Decimals = NDArray[np.object_]

# One far outlier can leave a true margin of 1e-40, whose square must still have digits.
WORKING_DIGITS = 160
_LONG_ZERO, _LONG_PIVOT = Decimal("1e-120"), Decimal("1e-140")


def exact_witness(
    kernel: Kernel, points: Floats, labels: Floats, start: Indices, progress: Progress
) -> Floats | None:
    """Returns weights under which both classes give the same φ, or None if they are separable.

    The points are read as the decimals that they print as, so 0.1, 0.2 and 0.3 are evenly spaced.
    """
    with localcontext(prec=WORKING_DIGITS):
        decimals = np.array([[Decimal(repr(x)) for x in point] for point in points.tolist()])
        features = _evened(_features(kernel, decimals))
        rows = np.column_stack([features, np.full(len(points), Decimal(1))])
        found = origin_in_hull(rows * labels.astype(int)[:, None], start.tolist(), progress)
    if found is None:
        return None
    witness = np.zeros(len(points))
    witness[found[0]] = 2 * found[1].astype(np.float64)
    return witness


def _features(kernel: Kernel, points: Decimals) -> Decimals:
    """Returns columns that, together with a constant, span the same functions as φ."""
    if (polynomial := kernel.as_polynomial()) is None:
        return np.asarray(kernel.features(points))  # type: ignore[arg-type]
    points = _evened(points) if polynomial.coef0 else points
    degrees = range(1 if polynomial.coef0 else polynomial.degree, polynomial.degree + 1)
    terms = (term for n in degrees for term in combinations_with_replacement(points.T, n))
    return np.column_stack([math.prod(term) for term in terms])


def _evened(columns: Decimals) -> Decimals:
    shifted = columns - columns[0]
    evened: Decimals = shifted / np.array([size or 1 for size in np.abs(shifted).max(axis=0)])
    return evened


def origin_in_hull(
    rows: Decimals, chosen: list[int], progress: Progress
) -> tuple[list[int], Decimals] | None:
    """Returns rows and convex weights under which they sum to 0, or None if there are none.

    This is Wolfe's method for the point of a convex hull nearest the origin. It starts from the
    rows in `chosen`.
    """
    products = {i: rows.dot(rows[i]) for i in chosen}
    weights = np.full(len(chosen), 1 / Decimal(len(chosen)))
    while True:  # every row that enters brings the point nearer, so this ends
        progress(None)
        ideal = _affine_nearest(np.array([products[i][chosen] + 1 for i in chosen]))
        if isinstance(ideal, int):  # that row lies in the span of those before it
            leaving = ideal
        elif (negative := np.flatnonzero(ideal < _LONG_ZERO)).size:
            steps = weights[negative] / (weights[negative] - ideal[negative] + _LONG_ZERO)
            weights, leaving = weights + steps.min() * (ideal - weights), negative[steps.argmin()]
        else:
            heights = ideal.dot(np.array([products[i] for i in chosen]))
            if ideal.dot(heights[chosen]) < _LONG_ZERO:
                return chosen, ideal
            if heights[lowest := int(heights.argmin())] > _LONG_ZERO / 2:
                return None
            products[lowest] = rows.dot(rows[lowest])
            chosen, weights = [*chosen, lowest], np.append(ideal, np.array([Decimal(0)]))
            continue
        del chosen[leaving]
        weights = np.delete(weights, leaving)


def _affine_nearest(gram: Decimals) -> Decimals | int:
    """Solves G·u = 1 and scales u to sum to 1, or returns the row of a zero pivot."""
    size = len(gram)
    system = np.column_stack([gram, np.full(size, Decimal(1))])
    for k in range(size):
        if system[k, k] < _LONG_PIVOT:
            return k
        system[k, k:] /= system[k, k]
        system[k + 1 :, k:] -= np.outer(system[k + 1 :, k], system[k, k:])
    solution = system[:, -1]
    for k in reversed(range(1, size)):
        solution[:k] -= system[:k, k] * solution[k]
    scaled: Decimals = solution / solution.sum()
    return scaled
