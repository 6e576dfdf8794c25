"""Improves a block of variables on their own square of K, by SMO and Newton's method in turn.

SMO soon finds which variables are at their bounds, but it is slow where K is nearly singular. One
Newton step then solves for all the free variables at once. It is not known beforehand which method
is quicker, so each gets about the same time.
"""

import math
from dataclasses import dataclass

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.kernels.decay import DecayRows
from kernelstudio.learning.kernels.gram import GramRows
from kernelstudio.learning.linalg.cholesky import Cholesky
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.smo.steps import SMO_STEPS, Ending

# Work is counted in entries of K that SMO reads, each of which takes about a nanosecond. A clock
# would make the answer depend on the computer's load.
WORK_OF_A_STEP = 60  # besides its entries
# A round ends after this many turns of both methods, so that other variables may enter.
TURNS = 8
# A Newton step goes on past this many variables that reach a bound.
MOST_STOPPED = 100
# This share is added to K's diagonal, so that it has a factor even where it is singular.
RIDGE = 1e-11


def newton_work(free: int) -> float:
    """Returns the cost of a Newton step: Python's calls, and copying and factoring K."""
    return 500_000 + free**2 * (40 + free / 60)


@dataclass(slots=True)
class Block:
    """Some variables with their square of K. Its methods change `gradient` and `alpha` in place."""

    rows: GramRows
    decay_rows: DecayRows | None  # for the rows that are missing
    diagonal: Floats
    gradient: Floats
    alpha: Floats
    low: Floats
    high: Floats
    progress: Progress
    work: float = 0.0  # that `improve` has done, apart from its last run of SMO

    def improve(self, aim: float, most_work: float = math.inf) -> bool:
        """Improves the variables, and returns whether every violation is now at most `aim`."""
        count, ridge = len(self.alpha), RIDGE
        step_work = count + WORK_OF_A_STEP
        # Most variables need a step of their own before it is known which are free.
        work = max(count * step_work, newton_work(0))
        for _ in range(TURNS):
            spent = 0.0
            while spent < work:
                if ending := self.smo(aim, math.ceil((work - spent) / step_work)):
                    return ending is Ending.OPTIMAL
                is_free = (self.alpha > self.low) & (self.alpha < self.high)
                free = (is_free & (self.rows.slots >= 0)).nonzero()[0]
                spent, work = work, newton_work(len(free))
            self.work += spent + work
            if self.work > most_work:
                break
            if len(free) > 1 and not self._newton_step(free, ridge):
                ridge *= 100
        return False

    def smo(self, aim: float, steps: int) -> Ending:
        count, (values, slots) = len(self.alpha), self.rows
        source = self.decay_rows or DecayRows(self.diagonal, 0, count, 0, 0.0)
        variables = self.diagonal, self.gradient, self.alpha, self.low, self.high
        # Even in NumPy, this many steps leave a chance to cancel every tenth of a second.
        stride = 1 + 40_000_000 // (count * (10 + source.dimension) + 20_000)
        for done in range(0, steps, stride):
            self.progress(None)
            limits = aim, min(stride, steps - done)
            if ending := SMO_STEPS(values, slots, len(values), *variables, *limits, *source):
                return Ending(ending)
        return Ending.OUT_OF_STEPS

    def _newton_step(self, free: Indices, ridge: float) -> bool:
        """Takes a Newton step on the free variables if it raises the objective. Returns whether it
        did.
        """
        values, slots = self.rows.values, self.rows.slots[free]

        def panels(start: int, stop: int) -> Floats:
            panel: Floats = values.take(slots[start:stop], 0).take(free[:stop], 1)
            panel.ravel()[start :: stop + 1] *= 1 + ridge
            return panel

        try:
            factor = Cholesky(len(free), panels, self.progress)
        except np.linalg.LinAlgError:
            return False
        gaps, before = self.gradient[free] - self.gradient[free[0]], self.alpha[free]
        after = _levelled(factor, gaps, before, self.low[free], self.high[free], self.progress)
        change, fall = after - before, np.zeros(len(self.alpha))
        for start in range(0, len(free), 64):
            fall += change[start : start + 64] @ values.take(slots[start : start + 64], 0)
        if not change.dot(gaps - fall[free] / 2) > 0:
            return False
        self.alpha[free] = after
        self.gradient[:] -= fall
        return True


def _levelled(
    factor: Cholesky, gaps: Floats, alpha: Floats, low: Floats, high: Floats, progress: Progress
) -> Floats:
    """Returns the free variables, moved towards the place where their gradients are all equal.

    With K = LLᵀ, the best change is d = L⁻ᵀ·L⁻¹g. Each constraint n·d = 0 takes away from L⁻¹g its
    part along L⁻¹n. The first constraint keeps the sum. Each variable that reaches a bound adds
    another, which holds it there, so the factor is never updated.
    """
    size = len(alpha)
    normals = np.empty((min(size - 1, MOST_STOPPED), size))  # at right angles, and of length 1
    pull, constraint, moves = factor.forward(gaps), np.ones(size), np.ones(size)
    for held in range(len(normals)):
        progress(None)
        normal = factor.forward(constraint)
        normal -= normals[:held].dot(normal).dot(normals[:held])
        normals[held] = normal / math.sqrt(normal.dot(normal))
        pull -= normals[: held + 1].dot(pull).dot(normals[: held + 1])
        direction = factor.backward(pull)
        direction = (direction - direction.dot(moves) / (size - held)) * moves  # against rounding
        ends = np.where(direction > 0, high, low)
        rooms = np.where(direction, (ends - alpha) / direction, math.inf)
        first = int(rooms.argmin())
        step = min(1.0, rooms.item(first))
        alpha = np.minimum(np.maximum(alpha + step * direction, low), high)
        if not step < 1:
            break
        pull *= 1 - step
        constraint = np.zeros(size)
        alpha[first], moves[first], constraint[first] = ends[first], 0, 1
    return alpha
