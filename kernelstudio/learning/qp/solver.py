"""Solves a `Problem`: tries each start in turn, finishes by the active-set method, and verifies."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.kernels.definiteness import is_indefinite
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, KernelGram, LiftedGram, PointGram
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.basis import WorkingSet, working_set_among
from kernelstudio.learning.qp.nearly_singular import guess_by_interior_point
from kernelstudio.learning.qp.problem import (
    Certificate,
    IllConditioned,
    Problem,
    check_kkt,
)
from kernelstudio.learning.qp.scaling import Optimum, scaled
from kernelstudio.learning.qp.smo.rounds import TooSlow, smo
from kernelstudio.learning.qp.starts import (
    Start,
    cold_starts,
    guess_from_features,
    is_too_slow,
    most_work,
    suits_warm_guess,
    suits_warm_start,
    warm_steps,
    work_of_a_step,
)
from kernelstudio.learning.qp.warm_start import WarmStart, fitted, matched, resumed

# Beyond this, products of kernel values overflow.
LARGEST_SIZE = 1e150


class QpOutcome(NamedTuple):
    optimum: Optimum | None  # None if the problem is unbounded, or too ill-conditioned to verify
    is_indefinite: bool  # then an optimum is only a local one
    route: tuple[Start, ...]  # all that was tried, in order
    warm_start: WarmStart | None


@np.errstate(all="ignore")  # overflow is noticed by value, and gives no optimum
def solve_qp(
    problem: Problem,
    warm_start: WarmStart | None = None,
    *,
    saved: Floats | None = None,
    is_unbounded: Callable[[], bool] | None = None,
) -> QpOutcome:
    """Solves a problem whose matrix came from `gram_of`, and reports to that matrix's `progress`.

    `warm_start` is from any earlier outcome, and only saves time. `saved` is an α that is returned
    unchanged if it is optimal. `is_unbounded` is called before a cold solve, and prevents that
    solve if it returns True.
    """
    solver, outcome = _Solver(problem, warm_start), None
    if solver.is_finite:
        outcome = (None if saved is None else solver.from_saved(saved)) or solver.warm()
    if outcome is None and not (is_unbounded and is_unbounded()) and solver.is_finite:
        outcome = solver.cold()
    return outcome or QpOutcome(None, solver.is_indefinite, tuple(solver.route), None)


class _Solver:
    """Solves one problem from each kind of start. Each gives a verified outcome or None."""

    def __init__(self, posed: Problem, earlier: WarmStart | None) -> None:
        assert isinstance(posed.gram, PointGram)
        self.gram, self.earlier, self.units = posed.gram, earlier, scaled(posed)
        self.problem = self.units.problem
        self.match = earlier and matched(earlier, self.problem, self.gram.points)
        self.route: list[Start] = []
        self.is_finite = self.gram.size < LARGEST_SIZE
        self.is_indefinite = self.is_smo_too_slow = False
        if isinstance(self.gram, KernelGram) and self.is_finite and not self.gram.kernel.is_mercer:
            self.is_indefinite = self._is_indefinite(self.gram)

    def _is_indefinite(self, gram: KernelGram) -> bool:
        """Whether K is indefinite. A warm start with the same kernel and points knows that."""
        earlier, match = self.earlier, self.match
        has_same_points = match and match.sources is None and not len(match.changed)
        if earlier and has_same_points and earlier.kernel == gram.kernel:
            return earlier.is_indefinite
        return is_indefinite(gram.distinct)

    def from_saved(self, saved: Floats) -> QpOutcome | None:
        self.route.append(Start.SAVED)
        alpha = saved / self.units.alpha_unit
        if alpha.shape != (len(self.gram),) or (self.problem.clipped(alpha) != alpha).any():
            return None
        if not EPSILON * self.gram.magnitude(alpha) < 1:
            return None
        try:
            certificate = check_kkt(self.problem, alpha, self.gram.sums(alpha))
        except IllConditioned:
            return None
        return certificate and self._outcome(certificate, 0.0, None)

    def warm(self) -> QpOutcome | None:
        earlier, match, problem, gram = self.earlier, self.match, self.problem, self.gram
        if earlier is None or match is None:
            return None
        if not suits_warm_start(earlier, match, problem, gram, is_indefinite=self.is_indefinite):
            return None
        self.route.append(Start.WARM)
        try:
            if not self.is_indefinite and suits_warm_guess(earlier, match, gram):
                return self._from(Start.GUESS, fitted(earlier, match.sources, problem)[0])
            method, working_set = resumed(earlier, match, problem, gram)
            most = warm_steps(earlier, problem, len(working_set.members))
            if self.is_indefinite:  # no guess could take over
                return self._finished(method, working_set, lambda: False)
            outcome = self._finished(method, working_set, lambda: method.steps > most)
            if outcome is None and method.steps > most and math.isfinite(problem.bound):
                return self._from(Start.GUESS, method.alpha)
        except TooSlow:
            self.is_smo_too_slow = True
            return None
        except (IllConditioned, np.linalg.LinAlgError):
            return None
        return outcome

    def cold(self) -> QpOutcome | None:
        for start in cold_starts(self.problem, is_indefinite=self.is_indefinite):
            if start is Start.GUESS and self.is_smo_too_slow:
                continue
            try:
                if outcome := self._from(start):
                    return outcome
            except (np.linalg.LinAlgError, TooSlow):
                continue
            except IllConditioned:
                break
        return None

    def _from(self, start: Start, near: Floats | None = None) -> QpOutcome | None:
        problem, gram = self.problem, self.gram
        self.route.append(start)
        if start is Start.GUESS and isinstance(gram, LiftedGram):
            near = guess_from_features(problem, gram, self.route, near)
        if start is Start.INTERIOR_POINT and isinstance(gram, KernelGram):
            near = guess_by_interior_point(problem, gram)
        alpha = problem.clipped(np.zeros(len(gram))) if near is None else near
        is_zero = not np.count_nonzero(alpha)
        method = ActiveSet(problem, alpha, np.zeros(len(gram)) if is_zero else gram.sums(alpha))
        if problem.total or not is_zero:
            method.balance()
        allowed = most_work(start, problem, is_indefinite=self.is_indefinite)
        if isinstance(gram, KernelGram) and (
            start is Start.GUESS or len(problem.free(method.alpha)) > FULL_RANK_LIMIT
        ):
            self.route.append(Start.SMO)
            if found := smo(method, allowed, is_convex=not self.is_indefinite):
                return self._outcome(found, method.drift, None)

        def gives_up() -> bool:
            members = len(method.working_set.members)
            if method.steps * work_of_a_step(len(gram), members) > allowed:
                raise TooSlow
            return is_too_slow(start, problem, method.steps, method.alpha, members)

        return self._finished(method, working_set_among(gram, problem.free(method.alpha)), gives_up)

    def _finished(
        self, method: ActiveSet, working_set: WorkingSet, gives_up: Callable[[], bool]
    ) -> QpOutcome | None:
        found = method.finish(working_set, gives_up)
        return found and self._outcome(found, method.drift, method.working_set)

    def _outcome(
        self, found: Certificate, drift: float, working_set: WorkingSet | None
    ) -> QpOutcome:
        problem, gram = self.problem, self.gram
        warm_start = WarmStart(
            gram.kernel,
            gram.points,
            problem.low,
            problem.high,
            problem.total,
            problem.bound,
            found.alpha,
            found.sums,
            drift,
            self.is_indefinite,
            None if working_set is None else working_set.members,
            # Two larger factors, this one and the next solve's, would not fit in memory together.
            working_set.core
            if working_set and len(working_set.members) <= FULL_RANK_LIMIT
            else None,
            gram.kept_rows() if working_set and isinstance(gram, KernelGram) else None,
        )
        optimum = self.units.optimum(found, drift)
        return QpOutcome(optimum, self.is_indefinite, tuple(self.route), warm_start)
