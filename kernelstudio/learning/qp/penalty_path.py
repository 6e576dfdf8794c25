"""Solves one problem for several rising values of C, on one Gram matrix.

Each solution starts the next. On a small table, setting up a solve and testing its answer take
longer than SMO does. So SMO first runs through all the values of C, and the answers are then
tested together. Any answer that does not pass is found again by the general method.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

import numpy as np

from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.kernels.gram import GramRows, KernelGram
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.active_set import ActiveSet
from kernelstudio.learning.qp.basis import working_set_among
from kernelstudio.learning.qp.problem import IllConditioned, Problem
from kernelstudio.learning.qp.scaling import Optimum, scaled
from kernelstudio.learning.qp.smo.block import Block
from kernelstudio.learning.qp.smo.rounds import ONE_BLOCK, TooSlow, one_block_aim, smo
from kernelstudio.learning.qp.solver import LARGEST_SIZE, solve_qp
from kernelstudio.learning.qp.starts import Start, most_steps, most_work
from kernelstudio.learning.qp.together import verified_together


def penalty_path(problem: Problem, penalties: Sequence[float]) -> Iterator[Optimum | None]:
    """Yields the optimum for each C, or None where there is no verified one.

    `problem` is the one for C = 1. It has a total of 0, and a valid kernel without explicit
    features.
    """
    optimum, last_penalty = None, 0.0
    for penalty, found in zip_longest(penalties, _found_together(problem, penalties)):
        if found or not optimum or _is_full(problem, optimum, last_penalty).any():
            optimum = found or _found_alone(problem, penalty, optimum, last_penalty)
            last_penalty = penalty
        # Otherwise no variable has reached C, so a higher C changes nothing.
        yield optimum


def _is_full(problem: Problem, optimum: Optimum, penalty: float) -> Mask:
    """Returns which variables have reached the bound that C sets. Their other bound is 0."""
    ends = penalty * (problem.low + problem.high)
    return np.asarray(np.logical_and(ends, optimum.alpha == ends))


def _found_together(problem: Problem, penalties: Sequence[float]) -> list[Optimum | None]:
    """Returns the optima for the first values of C, with None for any that was not verified."""
    gram, count = problem.gram, len(problem.gram)
    assert isinstance(gram, KernelGram)
    if count > ONE_BLOCK or not gram.size < LARGEST_SIZE:
        return []
    units = scaled(_with_penalty(problem, penalties[-1]))
    if units.problem.scale != 1:
        return []
    linear, matrix = units.problem.linear, gram.square(np.arange(count))
    low, high = problem.low / units.alpha_unit, problem.high / units.alpha_unit
    shares = _shares_by_smo(matrix, linear, low, high, penalties, gram.progress)
    column = np.array(penalties[: len(shares)])[:, None]
    alphas = column * shares
    bounds = column * low, column * high
    tested = verified_together(gram.norms, linear, *bounds, alphas, alphas @ matrix)
    return [found and units.optimum(found, 0.0) for found in tested]


def _shares_by_smo(
    matrix: Floats,
    linear: Floats,
    low: Floats,
    high: Floats,
    penalties: Sequence[float],
    progress: Progress,
) -> Floats:
    """Returns α/C for each C in turn, until SMO fails or no variable reaches C.

    In these units the bounds stay the same, and a new C only changes the linear term to p/C.
    """
    count, done, last_weight = len(linear), 0, 0.0
    shares, (gradient, share) = np.empty((len(penalties), count)), np.zeros((2, count))
    rows, aim = GramRows(matrix, np.arange(count)), one_block_aim(count)
    block = Block(rows, None, matrix.diagonal().copy(), gradient, share, low, high, progress)
    ends = low + high
    for penalty in penalties:
        gradient += (1 / penalty - last_weight) * linear
        if not block.improve(aim / penalty):
            break
        shares[done], done, last_weight = share, done + 1, 1 / penalty
        if not np.count_nonzero(share[share == ends]):
            break
    return shares[:done]


def _with_penalty(problem: Problem, penalty: float) -> Problem:
    return Problem(problem.gram, problem.linear, penalty * problem.low, penalty * problem.high)


def _found_alone(
    problem: Problem, penalty: float, last: Optimum | None, last_penalty: float
) -> Optimum | None:
    posed = _with_penalty(problem, penalty)
    alpha, sums = np.zeros((2, len(problem.gram)))
    if last:
        growth, is_full = penalty / last_penalty, _is_full(problem, last, last_penalty)
        alpha = np.where(is_full, posed.low + posed.high, posed.clipped(growth * last.alpha))
        sums = growth * last.sums
    return _from(posed, alpha, sums) or solve_qp(posed).optimum


def _from(posed: Problem, alpha: Floats, sums: Floats) -> Optimum | None:
    if not posed.gram.size < LARGEST_SIZE:
        return None
    units = scaled(posed)
    problem, alpha_unit = units.problem, units.alpha_unit
    state = ActiveSet(problem, alpha / alpha_unit, sums / alpha_unit)
    allowed = most_work(Start.GUESS, problem, is_indefinite=False)
    with suppress(IllConditioned, TooSlow, np.linalg.LinAlgError):
        if (found := smo(state, allowed, is_convex=True)) is None:
            working_set = working_set_among(problem.gram, problem.free(state.alpha))
            found = state.finish(working_set, lambda: state.steps > most_steps(len(alpha)))
        return found and units.optimum(found, state.drift)
    return None
