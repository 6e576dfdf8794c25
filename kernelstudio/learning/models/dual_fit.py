"""Solves a dual problem and builds its function f. All the SVMs share this code."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.gram import LiftedGram, PointGram
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Outcome, Status
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.solver import QpOutcome, solve_qp
from kernelstudio.learning.qp.warm_start import WarmStart


@dataclass(frozen=True, eq=False)
class DualFit(Fit):
    """A fit from a dual problem. A multiplier at 0 or at its bound has exactly that value."""

    is_sparse = True

    tolerance: float  # to which the KKT conditions were verified
    b_interval: tuple[float, float] | None  # when b is the middle of a range of optima
    is_indefinite: bool  # then the optimum is a local one, and there is no feature space
    bound: float  # C, for a point of weight 1; infinite for the hard margin

    @property
    def bounds(self) -> Floats:
        """The upper bound on each point's λ."""
        return self.bound * self.dataset.point_weights


def solve_dual(
    problem: Problem,
    dataset: Dataset,
    kind: Callable[..., DualFit],
    warm_start: object,
    *,
    saved: Floats | None = None,
    is_unbounded: Callable[[], bool] | None = None,
) -> Outcome:
    """Solves the dual problem, and returns its optimum as a fit of this `kind`."""
    gram = problem.gram
    assert isinstance(gram, PointGram)
    warm_start = warm_start if isinstance(warm_start, WarmStart) else None
    found = solve_qp(problem, warm_start, saved=saved, is_unbounded=is_unbounded)
    if found.optimum is None:
        # Without a bound, an indefinite kernel's dual can grow for ever and have no optimum.
        is_endless = found.is_indefinite and problem.bound == np.inf
        status = Status.INDEFINITE_KERNEL if is_endless else Status.ILL_CONDITIONED
        return Outcome(status, route=found.route)
    lifted = gram if isinstance(gram, LiftedGram) else None
    return dual_outcome(found, dataset, gram.kernel, kind, lifted)


def dual_outcome(
    found: QpOutcome,
    dataset: Dataset,
    kernel: Kernel,
    kind: Callable[..., DualFit],
    lifted: LiftedGram | None = None,
) -> Outcome:
    """Returns an optimum as a fit of this `kind`. `lifted` has the explicit features, if any."""
    optimum = found.optimum
    assert optimum is not None
    coefficients, b, interval = optimum.alpha, optimum.b, optimum.b_interval
    if len(coefficients) > len(dataset):  # each point has several variables
        coefficients = coefficients.reshape(-1, len(dataset)).sum(axis=0)
    sums = optimum.sums[: len(coefficients)]
    function: DecisionFunction
    w, shift = None if lifted is None else np.zeros(len(lifted.origin)), 0.0
    if optimum.is_flat:
        function = Constant(b)
    elif lifted is not None:
        w = lifted.features.dot(optimum.alpha)
        function, shift = Hyperplane(kernel, w, lifted.origin, b), float(w.dot(lifted.origin))
    else:
        support = coefficients.nonzero()[0]
        function = Expansion(kernel, dataset.points.take(support, 0), coefficients[support], b)
    fit = kind(
        dataset=dataset,
        kernel=kernel,
        function=function,
        coefficients=coefficients,
        b=b - shift,
        decision=sums + b,
        norm_squared=float(coefficients.dot(sums) if w is None else w.dot(w)),
        rounding=optimum.rounding,
        tolerance=optimum.tolerance,
        b_interval=interval and (interval[0] - shift, interval[1] - shift),
        is_indefinite=found.is_indefinite,
    )
    status = Status.INDEFINITE_KERNEL if found.is_indefinite else Status.OPTIMAL
    return Outcome(status, fit, None, found.warm_start, found.route)
