"""Solves a `Problem`: tries each start in turn, finishes by the active-set method, and verifies."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.kernels.definiteness import check_size, is_indefinite
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, KernelGram, PointGram, spread
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.basis import WorkingSet, working_set_among
from kernelstudio.learning.qp.decomposition import UNFACTORED
from kernelstudio.learning.qp.problem import (
    TOLERANCE,
    Certificate,
    IllConditioned,
    Problem,
    check_conditioning,
    check_kkt,
)
from kernelstudio.learning.qp.scaling import scaled
from kernelstudio.learning.qp.starts import (
    SAMPLE_STEP,
    Start,
    cold_starts,
    guess,
    is_too_slow,
    point_limit,
    suits_warm_guess,
    suits_warm_start,
    warm_steps,
)
from kernelstudio.learning.qp.warm_start import WarmStart, fitted, matched, resumed

# Beyond this, products of kernel values overflow.
LARGEST_SIZE = 1e150


class Optimum(NamedTuple):
    """A solution that passed the KKT test: f = sums + b."""

    alpha: Floats  # exactly on a bound where it has reached one
    sums: Floats  # Kα
    b: float
    b_interval: tuple[float, float] | None  # when b is the middle of a range of optima
    tolerance: float  # to which the KKT conditions hold
    rounding: float  # the size of the rounding error in f
    is_flat: bool  # w = 0, so that f is exactly b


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
    """Solves a problem whose matrix came from `gram_of`, reporting to that matrix's `progress`.

    `warm_start` is from any earlier outcome, and only saves time. `saved` is an α that comes back
    unchanged if it is optimal. `is_unbounded` is asked before a cold solve, which it can call off.
    Raises RankTooHigh for too many points under a kernel of full rank.
    """
    solver, outcome = _Solver(problem, warm_start), None
    if solver.is_finite:
        outcome = (None if saved is None else solver.from_saved(saved)) or solver.warm()
    if outcome is None and not (is_unbounded and is_unbounded()) and solver.is_finite:
        outcome = solver.cold()
    return outcome or QpOutcome(None, solver.is_indefinite, tuple(solver.route), None)


class _Solver:
    """One problem and the ways into it. Each gives a verified outcome or None."""

    def __init__(self, posed: Problem, earlier: WarmStart | None) -> None:
        assert isinstance(posed.gram, PointGram)
        self.posed, self.gram, self.earlier = posed, posed.gram, earlier
        self.problem, self.unit, self.alpha_unit = scaled(posed)
        self.match = earlier and matched(earlier, self.problem, self.gram.points)
        self.route: list[Start] = []
        self.is_finite = self.gram.size < LARGEST_SIZE
        self.is_indefinite = False
        if isinstance(self.gram, KernelGram) and self.is_finite:
            self._examine(self.gram)

    def _examine(self, gram: KernelGram) -> None:
        """Checks K's size and definiteness, unless the warm start vouches for them."""
        earlier, changed = self.earlier, math.inf
        if earlier and self.match and earlier.kernel == gram.kernel and self.match.sources is None:
            changed = len(self.match.changed)
        if len(gram.points) > FULL_RANK_LIMIT:
            limit = point_limit(gram, self.problem.bound)
            if changed > gram.copies or (earlier and limit < point_limit(gram, earlier.bound)):
                check_size(gram.distinct, limit)
        if not gram.kernel.is_mercer:
            self.is_indefinite = (
                earlier.is_indefinite if earlier and not changed else is_indefinite(gram.distinct)
            )

    def from_saved(self, saved: Floats) -> QpOutcome | None:
        self.route.append(Start.SAVED)
        alpha = saved / self.alpha_unit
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
            if suits_warm_guess(earlier, match, problem, gram):
                return self._from(Start.GUESS, fitted(earlier, match.sources, problem)[0])
            method, working_set = resumed(earlier, match, problem, gram)
            most = warm_steps(earlier, problem, len(working_set.members))
            if self.is_indefinite:  # no guess could take over
                return self._finished(method, working_set, lambda: False)
            outcome = self._finished(method, working_set, lambda: method.steps > most)
            if outcome is None and method.steps > most and math.isfinite(problem.bound):
                return self._from(Start.GUESS, method.alpha)
        except (IllConditioned, np.linalg.LinAlgError):
            return None
        return outcome

    def cold(self) -> QpOutcome | None:
        for start in cold_starts(self.problem, is_indefinite=self.is_indefinite):
            try:
                if outcome := self._from(start):
                    return outcome
            except np.linalg.LinAlgError:
                continue
            except IllConditioned:
                break
        return None

    def _from(self, start: Start, near: Floats | None = None) -> QpOutcome | None:
        problem, gram = self.problem, self.gram
        self.route.append(start)
        if start is Start.GUESS:
            alpha = guess(problem, self.route, near)
        elif start is Start.SAMPLE:
            alpha = self._from_sample()
        else:
            alpha = problem.clipped(np.zeros(len(gram)))
        sums = gram.sums(alpha) if np.count_nonzero(alpha) else np.zeros(len(gram))
        method = ActiveSet(problem, alpha, sums)
        method.balance()
        free = problem.free(method.alpha)
        if len(free) > UNFACTORED and (found := check_kkt(problem, method.alpha, method.sums())):
            return self._outcome(found, method.drift, None)

        def gives_up() -> bool:
            members = len(method.working_set.members)
            return is_too_slow(start, problem, method.steps, method.alpha, members)

        return self._finished(method, working_set_among(gram, free), gives_up)

    def _from_sample(self) -> Floats:
        """Each variable on the bound that a sample's solution pushes it towards."""
        problem, gram = self.problem, self.gram
        assert isinstance(gram, KernelGram)
        chosen = spread(len(gram), len(gram) // SAMPLE_STEP)
        growth = len(gram) / len(chosen)
        low, high = growth * problem.low[chosen], growth * problem.high[chosen]
        total = min(max(problem.total, float(low.sum())), float(high.sum()))
        sample = Problem(gram.subset(chosen), problem.linear[chosen], low, high, total)
        alpha = np.zeros(len(gram))
        if (optimum := solve_qp(sample).optimum) is None:
            return problem.clipped(alpha)
        alpha[chosen] = optimum.alpha
        return np.where(problem.linear - gram.sums(alpha) > optimum.b, problem.high, problem.low)

    def _finished(
        self, method: ActiveSet, working_set: WorkingSet, gives_up: Callable[[], bool]
    ) -> QpOutcome | None:
        # An α that fails the KKT test gets two more runs, from a fresh gradient.
        for loosest in (math.inf, TOLERANCE, TOLERANCE):
            if not method.run(working_set, gives_up, loosest):
                return None
            if certificate := check_kkt(self.problem, method.alpha, method.sums()):
                return self._outcome(certificate, method.drift, method.working_set)
            check_conditioning(self.problem, method.alpha)
            method.refresh()
            working_set = working_set_among(self.gram, self.problem.free(method.alpha))
        return None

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
            gram.kept_rows() if isinstance(gram, KernelGram) else None,
        )
        optimum = self._unscaled(found, drift)
        return QpOutcome(optimum, self.is_indefinite, tuple(self.route), warm_start)

    def _unscaled(self, found: Certificate, drift: float) -> Optimum:
        alpha, sums, factor = found.alpha, found.sums, self.alpha_unit
        if factor != 1:
            alpha, sums = alpha * factor, sums * factor
        if found.is_flat:
            sums = np.zeros(len(sums))
        linear = self.posed.linear
        p_low, p_high = map(linear.item, found.ends)
        s_low, s_high = map(sums.item, found.ends)
        # Summed apart, tiny sums are not lost beside p.
        b = (p_low + p_high) / 2 - (s_low + s_high) / 2
        low, high = p_low - s_low, p_high - s_high
        has_interval = high - low > 2 * found.tolerance * factor + 4 * EPSILON * self.unit
        rounding = 0.0 if found.is_flat else factor * (found.rounding + drift) + EPSILON * abs(b)
        interval = (low, high) if has_interval else None
        return Optimum(
            alpha, sums, b, interval, found.tolerance * self.unit, rounding, found.is_flat
        )
