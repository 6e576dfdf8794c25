"""A Newton method on smoothed problems, for many points with explicit features.

It guesses the variables in a dozen or two rounds.

A ridge −½μ‖α − centre‖² on the dual rounds off the corner of the primal's hinge loss. The variables
are then α = clip(centre + (p − f)/μ), and Newton's method for f solves one linear system on those
that are not clipped. After each good step the centre moves to α and μ shrinks, so the problems
lead to the true one. This is the proximal-point method with semismooth Newton steps.

Source: Niu, Wang, Tang, Wang and Chen, "A sparse semismooth Newton based augmented Lagrangian
method for large-scale support vector machines" (2019).
"""

from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.kernels.gram import FeatureGram
from kernelstudio.learning.linalg.cholesky import panels_of, solver_of
from kernelstudio.learning.qp.problem import Guess, Problem, check_conditioning

ROUNDS = 400
# A ridge below this share of a typical κ(x, x) is lost in rounding.
LEAST_RIDGE = 1e-15
# A step of this share of Newton's own has nearly solved its smoothed problem.
GOOD_STEP = 0.7
# A sum of this many products is quicker to make afresh than to update.
FEW_TERMS = 50_000


class Function(NamedTuple):
    """The values f = Kβ + b on the points, with the β and b that give them."""

    alpha: Floats
    sums: Floats
    b: float


def newton(problem: Problem, gram: FeatureGram, start: Floats | None = None) -> Guess:
    """Returns an α near the optimum. `start` is the optimum of a similar problem."""
    linear, count = problem.linear, len(problem.linear)
    typical = gram.typical_size()
    alpha, is_free = np.zeros(count), problem.low < problem.high
    now, ridge = Function(alpha, alpha, 0.0), typical * (count / 2000) ** 0.5
    if start is not None and start.any():
        alpha, sums, free = start, gram.sums(start), problem.free(start)
        gradient = linear - sums
        # With no variable free, the points nearest to moving off their bounds stand in.
        free = free if len(free) else np.array(problem.violating_pair(alpha, gradient))
        now = Function(alpha, sums, float(gradient[free].mean()))
        violations = problem.violations(alpha, gradient - now.b)
        is_free = violations > 0
        is_free[free] = True
        # Under this ridge, the worst violation moves a variable by about its usual size.
        fitting = float(violations.max() / (np.abs(alpha[free]).mean() or problem.bound))
        ridge = min(ridge, max(fitting, LEAST_RIDGE * typical))
    centre, stalls = alpha, 0
    ideal_of = _InFeatures(gram, problem.total)
    for _ in range(ROUNDS):
        gram.progress(None)
        free, targets = is_free.nonzero()[0], linear + ridge * centre
        try:
            ideal = ideal_of(is_free, targets, alpha, ridge)
        except np.linalg.LinAlgError:
            break
        now, step, wanted = _searched(problem, now, ideal, targets, ridge)
        alpha, was_free = problem.clipped(wanted), is_free
        is_free = alpha == wanted
        changes = np.count_nonzero(was_free != is_free)
        is_free[np.abs(wanted - alpha).argmin()] = True  # b needs one, to be determined
        stalls = 0 if changes or step > 1e-3 else stalls + 1
        if stalls > 3:  # the ridge is so small that rounding hides the way
            break
        if step < GOOD_STEP:
            continue
        few = 2 + len(free) // 100
        if changes <= few and _is_settled(problem, free, alpha, centre, ridge, few):
            return Guess(alpha, True)
        check_conditioning(problem, alpha)
        centre = alpha
        ridge /= 2
        if not ridge >= LEAST_RIDGE * typical:
            break
    return Guess(problem.clipped(np.nan_to_num(alpha, posinf=0, neginf=0)), False)


def _is_settled(
    problem: Problem, free: Indices, alpha: Floats, centre: Floats, ridge: float, few: int
) -> bool:
    """Whether further rounds would take no more than a few of the free variables to a bound."""
    moves = alpha - centre
    violation = ridge * float(np.abs(moves).max())
    if violation < 1e-9:
        return True
    if isinstance(problem.gram, FeatureGram) and len(free) > len(problem.gram.features) + 1 + few:
        return False
    ahead = alpha + 2 * moves
    return violation < 0.1 and int(np.count_nonzero((problem.clipped(ahead) != ahead)[free])) <= few


class _InFeatures:
    """Finds the smoothed problem's optimum, if the variables that are not free stay as they are.

    It solves for w and b, as the Woodbury identity does. Most rounds change few points, so the
    system is updated from the last.
    """

    def __init__(self, gram: FeatureGram, total: float) -> None:
        self._total = total
        self._gram, size = gram, len(gram.features) + 1
        self._is_free, self._values = np.zeros(len(gram), dtype=np.bool_), np.zeros(len(gram))
        self._moments, self._right = np.zeros((size, size)), np.zeros(size)
        self._terms = 0  # added or taken away since the moments were fresh

    def __call__(self, is_free: Mask, targets: Floats, alpha: Floats, ridge: float) -> Function:
        self._update_moments(is_free)
        self._update_right(np.where(is_free, targets, ridge * alpha))
        self._right[-1] -= ridge * self._total
        matrix = self._moments.copy()
        matrix.ravel()[: -1 : len(matrix) + 1] += ridge
        plane = solver_of(len(matrix), panels_of(matrix), self._gram.progress)(self._right)
        sums, b = plane[:-1].dot(self._gram.features), float(plane[-1])
        return Function(np.where(is_free, (targets - sums - b) / ridge, alpha), sums, b)

    def _update_moments(self, is_free: Mask) -> None:
        gram, count = self._gram, int(np.count_nonzero(is_free))
        changed, self._is_free = (is_free != self._is_free).nonzero()[0], is_free
        self._terms += len(changed)
        if self._terms > 4 * count or len(changed) + FEW_TERMS // len(gram.features) ** 2 > count:
            self._moments, self._terms = gram.moments(is_free.nonzero()[0]), count
        else:
            self._moments += gram.moments(changed[is_free[changed]])
            self._moments -= gram.moments(changed[~is_free[changed]])

    def _update_right(self, values: Floats) -> None:
        features, change, self._values = self._gram.features, values - self._values, values
        if features.size > FEW_TERMS and 20 * len(changed := change.nonzero()[0]) < len(values):
            self._right[:-1] += features.take(changed, 1).dot(change[changed])
        else:
            self._right[:-1] = features.dot(values)
        self._right[-1] = np.add.reduce(values)


def _searched(
    problem: Problem, now: Function, ideal: Function, targets: Floats, ridge: float
) -> tuple[Function, float, Floats]:
    """Moves towards `ideal` for about as long as the smoothed primal objective falls.

    Returns the function there, the share of the way, and the variables before they are clipped.
    """
    change = ideal.sums - now.sums
    rise = change + (ideal.b - now.b)
    wanted = (targets - ideal.sums - ideal.b) / ridge
    pull = problem.total * (ideal.b - now.b)  # the primal has a term total·b
    end = float(ideal.alpha.dot(change)) + pull
    up = end - float(problem.clipped(wanted).dot(rise))
    if not up > 1e-9 * abs(end):
        return ideal, 1.0, wanted
    begin, pace = float(now.alpha.dot(change)) + pull, rise / ridge

    def slope_at(step: float) -> float:
        alpha = problem.clipped(wanted + (1 - step) * pace)
        return begin + step * (end - begin) - float(alpha.dot(rise))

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
        now.alpha + step * (ideal.alpha - now.alpha),
        now.sums + step * change,
        now.b + step * (ideal.b - now.b),
    )
    return between, step, wanted + (1 - step) * pace
