"""One problem for each of several rising values of C, on one Gram matrix.

Each solution starts the next. This spares what `solve_qp` does for a problem that it knows nothing
about, which on a small table takes longer than the solve itself.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.basis import working_set_among
from kernelstudio.learning.qp.problem import IllConditioned, Problem
from kernelstudio.learning.qp.scaling import Optimum, scaled
from kernelstudio.learning.qp.smo.rounds import smo
from kernelstudio.learning.qp.solver import LARGEST_SIZE, solve_qp
from kernelstudio.learning.qp.starts import most_steps


def penalty_path(problem: Problem, penalties: Sequence[float]) -> Iterator[Optimum | None]:
    """The optimum for each C, or None where there is no verified one. `problem` is the one for
    C = 1. It has a total of 0, and a valid kernel without explicit features."""
    gram, linear = problem.gram, problem.linear
    optimum, last_penalty, full = None, 0.0, np.empty(0, dtype=np.intp)
    for penalty in penalties:
        if optimum and not len(full):  # C holds no variable back, so a higher C changes nothing
            yield optimum
            continue
        posed = Problem(gram, linear, penalty * problem.low, penalty * problem.high)
        alpha, sums = np.zeros(len(gram)), np.zeros(len(gram))
        if optimum:
            growth = penalty / last_penalty
            alpha, sums = posed.clipped(growth * optimum.alpha), growth * optimum.sums
            alpha[full] = (posed.low + posed.high)[full]  # one of the two bounds is 0
        optimum = _from(posed, alpha, sums) or solve_qp(posed).optimum
        if optimum:
            alpha, last_penalty = optimum.alpha, penalty
            full = np.logical_and(alpha, alpha == posed.low + posed.high).nonzero()[0]
        yield optimum


def _from(posed: Problem, alpha: Floats, sums: Floats) -> Optimum | None:
    if not posed.gram.size < LARGEST_SIZE:
        return None
    units = scaled(posed)
    problem, alpha_unit = units.problem, units.alpha_unit
    state = ActiveSet(problem, alpha / alpha_unit, sums / alpha_unit)
    with suppress(IllConditioned, np.linalg.LinAlgError):
        if (found := smo(state, is_convex=True)) is None:
            working_set = working_set_among(problem.gram, problem.free(state.alpha))
            found = state.finish(working_set, lambda: state.steps > most_steps(len(alpha)))
        return found and units.optimum(found, state.drift)
    return None
