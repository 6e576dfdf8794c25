"""Solves several small problems by SMO, and then applies the KKT test to all the answers at once.

On a small problem, setting up a solve and testing its answer take longer than SMO does. So the
problems share their arrays and one test. The caller gives any problem that is left without a
verified answer to the general method.
"""

from collections.abc import Sequence

import numpy as np

from kernelstudio.learning.arrays import Floats, span
from kernelstudio.learning.kernels.gram import GramRows
from kernelstudio.learning.kernels.kernels import DecayKernel
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.problem import Certificate, check_kkt_together
from kernelstudio.learning.qp.scaling import optimum_of
from kernelstudio.learning.qp.smo.block import Block
from kernelstudio.learning.qp.smo.rounds import LEAST_VARIATION, one_block_aim
from kernelstudio.learning.qp.solver import QpOutcome
from kernelstudio.learning.qp.starts import Start
from kernelstudio.learning.qp.warm_start import WarmStart

# A variable this near to a bound, as a share of C, may be kept off it only by rounding.
NEARLY_AT_BOUND = 1e-11
# With more variables than this, little is saved, and much is lost if an answer fails the test.
MOST_VARIABLES = 300
_ROUTE = (Start.GUESS, Start.SMO)


def verified_together(
    norms: Floats, linear: Floats, low: Floats, high: Floats, alphas: Floats, sums: Floats
) -> list[Certificate | None]:
    """Returns a certificate for each of SMO's answers that is final, and None for the others.

    An answer is final if it passes the KKT test, and the general method would not refine it.
    """
    rooms, bounds = np.minimum(alphas - low, high - alphas), (high - low).max(axis=1, keepdims=True)
    is_plain = np.ptp(sums, axis=1) >= LEAST_VARIATION
    is_plain &= ~np.logical_and(rooms, rooms <= NEARLY_AT_BOUND * bounds).any(axis=1)
    tested = check_kkt_together(norms, linear, low, high, alphas, sums)
    return [
        found if plain else None for found, plain in zip(tested, is_plain.tolist(), strict=True)
    ]


def solve_small_problems(
    kernel: DecayKernel,
    point_sets: Sequence[Floats],
    linear: Floats,
    low: Floats,
    high: Floats,
    progress: Progress,
) -> list[QpOutcome | None]:
    """Returns the outcome of a problem on each set of points, or None where none was verified.

    `linear`, `low` and `high` hold the entries of each problem in turn. Each problem has a total
    of 0 and finite bounds, and its p is ±1, so it needs no scaling.
    """
    counts = [len(points) for points in point_sets]
    outcomes: list[QpOutcome | None] = [None] * len(counts)
    if (width := max(counts)) > MOST_VARIABLES:
        return outcomes
    # Each problem gets a row. A short row is filled up with variables that are fixed at 0.
    is_used = np.arange(width) < np.array(counts)[:, None]
    linears, lows, highs, alphas, sums = np.zeros((5, *is_used.shape))
    linears[is_used], lows[is_used], highs[is_used] = linear, low, high
    gradients, slots, space = linears.copy(), np.full(is_used.shape, -1), np.empty(width**2)
    ones = np.ones(width)  # κ(x, x), and so also the norms
    # The closer aim for few variables is meant for patterns that are placed by hand, in the plane.
    # With more features it is used only if all the problems together are small.
    aim = one_block_aim(width if point_sets[0].shape[1] <= 2 else sum(counts))
    blocks: list[Block] = []
    for row, (points, count) in enumerate(zip(point_sets, counts, strict=True)):
        own = row, slice(count)
        rows = GramRows(space[: count**2].reshape(count, count), slots[own])
        variables = ones[:count], gradients[own], alphas[own], lows[own], highs[own]
        block = Block(rows, kernel.decay_rows(points), *variables, progress)
        if not (block.decay_rows and block.improve(aim)):
            break  # SMO is unlikely to suit the remaining problems either
        sums[own] = rows.sums(block.alpha)
        if not blocks and span(sums[own]) < LEAST_VARIATION:
            break  # C or γ is so small that few answers would be final
        blocks.append(block)

    sums = np.where(is_used, sums, sums[:, :1])  # so that the filling adds no variation to f
    tested = verified_together(ones, linears, lows, highs, alphas, sums)
    bounds = (highs - lows).max(axis=1).tolist()
    for row, block in enumerate(blocks):
        if found := tested[row]:
            found = Certificate(block.alpha, found.sums[: counts[row]], *found[2:])
            problem = point_sets[row], block.low, block.high, 0.0, bounds[row]
            warm_start = WarmStart(kernel, *problem, found.alpha, found.sums)
            outcomes[row] = QpOutcome(optimum_of(found, linears[row]), False, _ROUTE, warm_start)
    return outcomes
