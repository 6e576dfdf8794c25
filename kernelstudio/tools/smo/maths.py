"""Sequential minimal optimisation (SMO) of the SVM's dual, with every step kept to be shown.

Each step maximises the dual over two multipliers. The solver proper is in `qp/`.

Sources: Platt, "Sequential minimal optimization" (1998), for the step; Keerthi, Shevade,
Bhattacharyya and Murthy, "Improvements to Platt's SMO algorithm" (2001), for the pair and for b.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeVar

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, span
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.gram import LiftedGram, gram_of
from kernelstudio.learning.models.model import PENALTY, Status
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.solution import Solution

POINT_LIMIT = 2_000
STEP_LIMIT = 5_000
# Where the dual has no maximum, this many steps show that it keeps rising.
ENDLESS_STEP_LIMIT = 300
# SMO stops at this KKT violation, as LIBSVM does.
STOPPING_VIOLATION = 1e-3
# A violation this small is only rounding, so SMO has reached the optimum itself.
EXACT_VIOLATION = 1e-10
# A dual that grows without end is left well before it overflows.
LARGEST_DUAL = 1e100

Amount = TypeVar("Amount", float, Floats)


class Ending(Enum):
    EXACT = auto()  # the KKT conditions hold
    NEAR = auto()  # they hold to the stopping violation
    UNFINISHED = auto()  # the steps ran out
    UNBOUNDED = auto()  # the dual rises for ever along one pair's segment


class SmoStep(NamedTuple):
    """One step of SMO, which changes the multipliers of two points.

    Each tuple has a value for the first point and for the second. L and H bound the second point's
    λ.
    """

    pair: tuple[int, int]
    before: tuple[float, float]
    after: tuple[float, float]
    errors: tuple[float, float]  # E = f(x) − y
    eta: float  # η = κ₁₁ + κ₂₂ − 2κ₁₂
    low: float  # L
    high: float  # H
    unclipped: float | None  # the second λ at the top of the parabola, if η > 0

    @property
    def is_clipped(self) -> bool:
        return self.unclipped is not None and not math.isclose(self.unclipped, self.after[1])


@dataclass(frozen=True, eq=False)
class SmoRun:
    """All the steps of one run of SMO.

    Position p is the state after p steps. One more position may follow, at the main solver's
    optimum.
    """

    solution: Solution
    bound: float  # C, for a point of weight 1
    steps: tuple[SmoStep, ...]
    duals: Floats  # at each position that SMO reaches
    violations: Floats
    ending: Ending

    @property
    def optimum(self) -> SvmFit | None:
        """The main solver's optimum, or None if it has none that SMO must approach.

        With an indefinite kernel that optimum is only local, and SMO may approach another.
        """
        fit = self.solution.svm
        return None if fit is None or fit.is_indefinite else fit

    @property
    def last(self) -> int:
        return len(self.steps) + (self.optimum is not None and self.ending is not Ending.EXACT)

    def dual_along(self, position: int, seconds: Floats) -> Floats:
        """The dual objective if the step from `position` set its second λ to each of `seconds`."""
        step = self.steps[position]
        moved = self.solution.dataset.labels[step.pair[1]] * (step.before[1] - seconds)
        violation = step.errors[1] - step.errors[0]
        return np.asarray(self.duals[position] + _gain(moved, violation, step.eta))

    def fit(self, position: int, progress: Progress = unwatched) -> SvmFit:
        if position > len(self.steps) and self.optimum:
            return self.optimum
        dataset, kernel = self.solution.dataset, self.solution.kernel
        multipliers = np.zeros(len(dataset))
        for step in self.steps[:position]:
            multipliers[step.pair[0]], multipliers[step.pair[1]] = step.after
        alpha, problem = multipliers * dataset.labels, _problem(self.solution, self.bound, progress)
        gram, support = problem.gram, np.flatnonzero(alpha)
        sums = gram.sums(alpha) if len(support) else np.zeros(len(alpha))
        gradient, rounding = problem.linear - sums, 16 * EPSILON * gram.magnitude(alpha)
        b = float(gradient[list(problem.violating_pair(alpha, gradient))].mean())
        function: DecisionFunction = Expansion(kernel, dataset.points[support], alpha[support], b)
        shift = 0.0
        if span(sums) <= rounding:
            function = Constant(b + float(sums[0]))
        elif isinstance(gram, LiftedGram):
            w = gram.features @ alpha
            function, shift = Hyperplane(kernel, w, gram.origin, b), float(w @ gram.origin)
        return SvmFit(
            dataset=dataset,
            kernel=kernel,
            function=function,
            coefficients=alpha,
            b=b - shift,
            decision=sums + b,
            norm_squared=float(alpha @ sums),
            rounding=rounding,
            tolerance=float(self.violations[position]),
            b_interval=None,
            is_indefinite=self.solution.status is Status.INDEFINITE_KERNEL,
            bound=self.bound,
        )


def _problem(solution: Solution, bound: float, progress: Progress) -> Problem:
    dataset = solution.dataset
    ends = dataset.labels * bound * dataset.point_weights
    gram = gram_of(solution.kernel, dataset.points, progress)
    return Problem(gram, dataset.labels, np.minimum(ends, 0.0), np.maximum(ends, 0.0))


def run_smo(solution: Solution, progress: Progress = unwatched) -> SmoRun:
    """Runs SMO from λ = 0 on the problem that an SVM's `solution` solves. Raises InputError."""
    dataset, settings = solution.dataset, solution.settings
    if not dataset.has_two_classes:
        raise InputError(tr("SMO needs points of both classes. Add a point of each class."))
    if len(dataset) > POINT_LIMIT:
        message = tr(
            "This tool can show SMO for up to {limit:,} points, but the dataset has {count:,}."
        )
        raise InputError(message.format(limit=POINT_LIMIT, count=len(dataset)))
    if solution.status is Status.ILL_CONDITIONED:
        raise InputError(
            tr("Rounding errors would make the steps wrong. Standardise the features, or lower C.")
        )
    bound = settings.C if PENALTY in settings.parameters else math.inf
    problem = _problem(solution, bound, progress)
    y, bounds = dataset.labels.tolist(), (problem.high - problem.low).tolist()
    alpha, gradient = np.zeros(len(y)), dataset.labels.astype(np.float64)
    steps: list[SmoStep] = []
    duals, violations = [0.0], []
    while True:
        progress(None)
        i, j = problem.violating_pair(alpha, gradient)
        violations.append(violation := max(0.0, gradient.item(i) - gradient.item(j)))
        if violation <= STOPPING_VIOLATION:
            ending = Ending.EXACT if violation <= EXACT_VIOLATION else Ending.NEAR
            break
        most = STEP_LIMIT if solution.fit else ENDLESS_STEP_LIMIT
        if len(steps) == most or duals[-1] > LARGEST_DUAL:
            ending = Ending.UNFINISHED
            break
        first, second = problem.gram.row(i), problem.gram.row(j)
        terms = first.item(i), second.item(j), -2 * first.item(j)
        eta = sum(terms) if abs(sum(terms)) > 4 * EPSILON * sum(map(abs, terms)) else 0.0
        before = abs(alpha.item(i)), abs(alpha.item(j))
        step = _step((i, j), before, (y[i], y[j]), (bounds[i], bounds[j]), violation, eta)
        if step is None:
            ending = Ending.UNBOUNDED
            break
        moved = y[i] * (step.after[0] - before[0])
        alpha[i], alpha[j] = y[i] * step.after[0], y[j] * step.after[1]
        gradient -= moved * (first - second)
        steps.append(step)
        duals.append(duals[-1] + _gain(moved, violation, eta))
    return SmoRun(solution, bound, tuple(steps), np.array(duals), np.array(violations), ending)


def _gain(moved: Amount, violation: float, eta: float) -> Amount:
    """Returns the rise in the dual when the first λy rises by `moved` and the second falls by as
    much.
    """
    return moved * (violation - eta * moved / 2)


def _step(
    pair: tuple[int, int],
    before: tuple[float, float],
    labels: tuple[float, float],
    bounds: tuple[float, float],
    violation: float,
    eta: float,
) -> SmoStep | None:
    """Returns the best step for a pair, or None if the dual has no maximum on the pair's segment.

    The offset b is chosen so that the two errors are equal and opposite.
    """
    (old1, old2), (y1, y2), (C1, C2) = before, labels, bounds
    if y1 == y2:
        low, high = max(0.0, old1 + old2 - C1), min(C2, old1 + old2)
    else:
        low, high = max(0.0, old2 - old1), min(C2, C1 + old2 - old1)
    unclipped = None
    if eta > 0:
        unclipped = old2 - y2 * violation / eta
        new2 = min(max(unclipped, low), high)
    elif math.isinf(high) and (eta < 0 or y2 < 0):
        return None
    else:
        ends = (end for end in (low, high) if math.isfinite(end))
        new2 = max(ends, key=lambda end: _gain(y2 * (old2 - end), violation, eta))
    new1 = old1 + y1 * y2 * (old2 - new2)
    # A λ left a rounding error short of its bound would count as free, and be chosen again.
    near = 8 * EPSILON * max(old1, old2, new1, new2)
    after1, after2 = (
        0.0 if new <= near else C if new >= C - near else new for new, C in ((new1, C1), (new2, C2))
    )
    errors = -violation / 2, violation / 2
    return SmoStep(pair, before, (after1, after2), errors, eta, low, high, unclipped)
