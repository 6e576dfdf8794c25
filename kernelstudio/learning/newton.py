"""A Newton method on smoothed problems, which guesses the weights in a dozen or two rounds.

A ridge −½μ‖α − centre‖² on the dual rounds off the corner of the primal's hinge loss. The weights
are then α = clip(centre + (y − f)/μ), and Newton's method for f solves one linear system on those
that are not clipped. After each good step the centre moves to α and μ shrinks, so the problems
lead to the true one. This is the proximal-point method with semismooth Newton steps.
"""

from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.cholesky import ridge_step, solved
from kernelstudio.learning.dual import Dual, Guess
from kernelstudio.learning.gram import FeatureGram, Gram, KernelGram

ROUNDS = 150
# A ridge below this share of a typical κ(x, x) is lost in rounding.
LEAST_RIDGE = 1e-15
# A step of this share of Newton's own has nearly solved its smoothed problem.
GOOD_STEP = 0.7


class Function(NamedTuple):
    """f = Kβ + b on the points."""

    weights: Floats
    sums: Floats
    b: float


def newton(dual: Dual, start: Floats | None = None) -> Guess:
    """For a convex problem. `start` is an earlier guess, or the optimum of a similar problem."""
    gram, labels, count = dual.gram, dual.labels, len(dual.labels)
    typical = gram.typical_size()
    weights, is_free = np.zeros(count), np.ones(count, dtype=np.bool_)
    now, ridge = Function(weights, weights, 0.0), typical * (count / 2000) ** 0.5
    if start is not None and len(free := dual.free(start)):
        weights, sums = start, gram.sums(start)
        now = Function(weights, sums, float((labels - sums)[free].mean()))
        violations = dual.violations(weights, labels - sums - now.b)
        is_free = violations > 0
        is_free[free] = True
        # Under this ridge, the worst violation moves a weight by about its usual size.
        fitting = float(violations.max() / np.abs(weights[free]).mean())
        ridge = min(ridge, max(fitting, LEAST_RIDGE * typical))
    centre = weights
    for _ in range(ROUNDS):
        gram.progress(None)
        free, targets = is_free.nonzero()[0], labels + ridge * centre
        try:
            ideal = _ideal(gram, free, targets, weights, ridge, now)
        except np.linalg.LinAlgError:
            break
        now, step, wanted = _searched(dual, now, ideal, targets, ridge)
        weights, was_free = dual.clipped(wanted), is_free
        is_free = weights == wanted
        changes = np.count_nonzero(was_free != is_free)
        is_free[np.abs(wanted - weights).argmin()] = True  # b needs one, to be determined
        if step < GOOD_STEP:
            continue
        few = 2 + len(free) // 100
        if changes <= few and _is_settled(dual, free, weights, centre, ridge, few):
            return Guess(weights, True)
        centre = weights
        ridge /= 4 if step == 1 and 20 * changes <= len(free) else 2
        if not ridge >= LEAST_RIDGE * typical:
            break
    return Guess(dual.clipped(np.nan_to_num(weights, posinf=0, neginf=0)), False)


def _is_settled(
    dual: Dual, free: Indices, weights: Floats, centre: Floats, ridge: float, few: int
) -> bool:
    """Whether further rounds would take no more than a few of the free weights to a bound."""
    moves = weights - centre
    violation = ridge * float(np.abs(moves).max())
    if violation < 1e-9:
        return True
    if isinstance(dual.gram, FeatureGram) and len(free) > len(dual.gram.features) + 1 + few:
        return False
    ahead = weights + 2 * moves
    return violation < 0.1 and int(np.count_nonzero((dual.clipped(ahead) != ahead)[free])) <= few


def _ideal(
    gram: Gram, free: Indices, targets: Floats, weights: Floats, ridge: float, now: Function
) -> Function:
    """The smoothed problem's optimum, if the weights that are not free stay as they are."""
    weights = weights.copy()
    if isinstance(gram, FeatureGram):
        # Solves for w and b instead, as the Woodbury identity does.
        weights[free] = 0
        matrix, right = gram.moments(free, targets[free])
        matrix.ravel()[: -1 : len(matrix) + 1] += ridge
        right[:-1] += ridge * gram.features.dot(weights)
        right[-1] += ridge * np.add.reduce(weights)
        plane = solved(len(matrix), lambda a, z: matrix[a:z, :z], right, gram.progress)
        sums, b = plane[:-1].dot(gram.features), float(plane[-1])
        weights[free] = ((targets - sums)[free] - b) / ridge
        return Function(weights, sums, b)
    assert isinstance(gram, KernelGram)
    weights[free] = now.weights[free]
    moved = (weights != now.weights).nonzero()[0]
    sums = now.sums + gram.times(moved, (weights - now.weights)[moved])
    residuals = (targets - sums - ridge * weights)[free]
    change, b = ridge_step(gram, free, ridge, residuals, -float(np.add.reduce(weights)))
    weights[free] += change
    return Function(weights, sums + gram.times(free, change), b)


def _searched(
    dual: Dual, now: Function, ideal: Function, targets: Floats, ridge: float
) -> tuple[Function, float, Floats]:
    """Goes towards `ideal` for about as long as the smoothed primal falls. Gives the function
    there, the share of the way, and the weights before they are clipped."""
    change = ideal.sums - now.sums
    rise = change + (ideal.b - now.b)
    wanted = (targets - ideal.sums - ideal.b) / ridge
    end = float(ideal.weights.dot(change))
    up = end - float(dual.clipped(wanted).dot(rise))
    if not up > 1e-9 * abs(end):
        return ideal, 1.0, wanted
    begin, pace = float(now.weights.dot(change)), rise / ridge

    def slope_at(step: float) -> float:
        weights = dual.clipped(wanted + (1 - step) * pace)
        return begin + step * (end - begin) - float(weights.dot(rise))

    if not (down := slope_at(0)) < 0:
        return ideal, 1.0, wanted
    near, far = 0.0, 1.0
    while near < 0.7 * far and far > 1e-6:
        middle = (near + far) / 2
        if (slope := slope_at(middle)) > 0:
            far, up = middle, slope
        else:
            near, down = middle, slope
    step = near + (far - near) * down / (down - up)
    between = Function(
        now.weights + step * (ideal.weights - now.weights),
        now.sums + step * change,
        now.b + step * (ideal.b - now.b),
    )
    return between, step, wanted + (1 - step) * pace
