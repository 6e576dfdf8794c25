"""Block pivots, which guess the variables quickly when K has full rank and many of them are free.

Each round solves for the free variables, stops all that passed a bound, and frees many violators
at once. That settles in about ten rounds, or else wanders, and then the caller turns to Newton's
method.

Source: Júdice and Pires, "A block principal pivoting algorithm for large-scale strictly monotone
linear complementarity problems" (1994).
"""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.gram import KernelGram, spread
from kernelstudio.learning.linalg.cholesky import ridge_step
from kernelstudio.learning.qp.problem import Guess, Problem

ROUNDS = 30


def block_pivots(
    problem: Problem, gram: KernelGram, start: Floats | None, sample: int, ridge: float
) -> Guess:
    """Starts from the variables of a similar problem, or else by freeing a sample of this size.

    A ridge, at first this share of K's size, holds each step near the last.
    """
    count = len(gram)
    alpha = problem.clipped(np.zeros(count)) if start is None else start.copy()
    is_free = np.zeros(count, dtype=np.bool_)
    is_free[spread(count, sample) if start is None else problem.free(start)] = True
    is_free &= problem.low < problem.high
    sums = gram.sums(alpha)
    ridge *= gram.size
    best, fewest, stalls = Guess(alpha, False), count + 1, 0
    for _ in range(ROUNDS):
        free = is_free.nonzero()[0]
        if not len(free):
            break
        try:
            step, b = ridge_step(
                gram, free, ridge, (problem.linear - sums)[free], problem.shortfall(alpha)
            )
        except np.linalg.LinAlgError:
            break
        decision = sums + gram.times(free, step) + b
        unclipped = alpha.copy()
        unclipped[free] += step
        gaps = problem.linear - decision
        violations = problem.violations(alpha, gaps)
        violations[free] = 0
        entering = (violations > 1e-9).nonzero()[0]
        alpha = problem.clipped(unclipped)
        leaving = (alpha != unclipped).nonzero()[0]
        changes = len(entering) + len(leaving)
        if changes <= 2 + min(3, len(free) // 40) + len(free) // 400:
            # A gradient far from b shows that only the ridge holds a free variable back.
            return Guess(alpha, count <= 400 or ridge * float(np.abs(step).max()) < 0.5)
        stalls = 0 if changes < fewest else stalls + 1
        if changes < fewest:
            fewest = changes
            best = Guess(alpha, changes < 5 + len(free) // 100)
        if stalls > 5:
            break
        sums = decision - b + gram.times(leaving, (alpha - unclipped)[leaving])
        if len(entering) > 8 and count > 400:
            # Neighbours would overshoot together, so only the worst near each free point enters.
            entering = entering[np.argsort(-violations[entering])]
            nearest = gram.nearest(free, entering) * 2 + (gaps[entering] > 0)
            entering = entering[np.unique(nearest, return_index=True)[1]]
        is_free[leaving], is_free[entering] = False, True
        ridge *= 2 if stalls else 0.3 if count <= 400 else 0.55
    return best
