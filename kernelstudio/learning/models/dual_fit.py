"""From a posed dual problem to the function f that it gives: what all its models share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import Constant, Expansion, Hyperplane
from kernelstudio.learning.kernels.definiteness import RankTooHigh
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, LiftedGram, PointGram
from kernelstudio.learning.kernels.kernels import Polynomial
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.solver import Optimum, solve_qp
from kernelstudio.learning.qp.starts import Start
from kernelstudio.learning.qp.warm_start import WarmStart
from kernelstudio.learning.solution import DecisionFunction, Status


class DualFit(NamedTuple):
    """f(x) = Σ cᵢκ(x, xᵢ) + b. Each array has an entry for each point."""

    function: DecisionFunction
    coefficients: Floats  # cᵢ: the sum of point i's variables
    b: float
    decision: Floats  # f at each point
    w: Floats | None  # in a lift's or the points' own coordinates; None for other kernels
    norm_squared: float  # ‖w‖²
    tolerance: float  # to which the KKT conditions hold
    rounding: float  # the size of the rounding error in f
    is_flat: bool  # w = 0
    b_interval: tuple[float, float] | None  # when b is the middle of a range of optima


class DualSolution(NamedTuple):
    status: Status  # optimal, indefinite_kernel or ill_conditioned
    fit: DualFit | None
    route: tuple[Start, ...]
    warm_start: WarmStart | None


def solve_dual(
    problem: Problem,
    warm_start: WarmStart | None = None,
    *,
    saved: Floats | None = None,
    is_unbounded: Callable[[], bool] | None = None,
) -> DualSolution:
    """`solve_qp`, in a model's terms. Raises InputError for too many points under a full rank."""
    gram = problem.gram
    assert isinstance(gram, PointGram)
    try:
        outcome = solve_qp(problem, warm_start, saved=saved, is_unbounded=is_unbounded)
    except RankTooHigh:
        raise InputError(
            tr(
                "{count:,} points are too many for a kernel of full rank: the limit is {limit:,}."
                " Use fewer points or a smoother kernel, such as a Gaussian with a lower γ."
            ).format(count=len(gram) // gram.copies, limit=FULL_RANK_LIMIT)
        ) from None
    fit = outcome.optimum and _fit(gram, outcome.optimum)
    # Without a bound, an indefinite kernel's dual can grow for ever and have no optimum.
    if outcome.is_indefinite and (fit or problem.bound == np.inf):
        status = Status.INDEFINITE_KERNEL
    else:
        status = Status.OPTIMAL if fit else Status.ILL_CONDITIONED
    return DualSolution(status, fit, outcome.route, outcome.warm_start)


def _fit(gram: PointGram, optimum: Optimum) -> DualFit:
    coefficients, b, interval = optimum.alpha, optimum.b, optimum.b_interval
    if gram.copies > 1:
        coefficients = coefficients.reshape(gram.copies, -1).sum(axis=0)
    sums = optimum.sums[: len(coefficients)]
    function: DecisionFunction = Constant(b)
    w, shift = None, 0.0
    if isinstance(gram, LiftedGram):
        w = np.zeros(len(gram.origin))
        if not optimum.is_flat:
            w = gram.features.dot(optimum.alpha)
            function, shift = Hyperplane(gram.kernel, w, gram.origin, b), float(w.dot(gram.origin))
    elif not optimum.is_flat:
        support = coefficients.nonzero()[0]
        function = Expansion(gram.kernel, gram.points[support], coefficients[support], b)
    return DualFit(
        function,
        coefficients,
        b - shift,
        sums + b,
        None if isinstance(gram.kernel, Polynomial) else w,
        float(coefficients.dot(sums) if w is None else w.dot(w)),
        optimum.tolerance,
        optimum.rounding,
        optimum.is_flat,
        interval and (interval[0] - shift, interval[1] - shift),
    )
