"""Solves a problem a block of variables at a time, so that the whole of K is never needed.

SMO first runs on all the variables, which is enough for a small or an easy problem. After that,
each round takes the free variables and some that break their KKT conditions, and improves them on
their own square of K while the others stay. Only a variable that has moved needs its whole row.

Source: Joachims, "Making large-scale SVM learning practical" (1999).
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, MOST_VALUES, GramRows, KernelGram
from kernelstudio.learning.qp.active_set import AIM, ActiveSet
from kernelstudio.learning.qp.nearly_singular import guess_from_factor
from kernelstudio.learning.qp.problem import (
    TOLERANCE,
    Certificate,
    IllConditioned,
    check_conditioning,
    check_kkt,
)
from kernelstudio.learning.qp.smo.block import Block
from kernelstudio.learning.qp.smo.selection import LARGEST_BLOCK, is_narrow, next_block
from kernelstudio.learning.qp.smo.steps import Ending

# Up to this many variables, one block of them all is quicker than rounds.
ONE_BLOCK = 1_000
# With more, a start from zero still runs on them all until it has read this many entries of K.
FIRST_WORK = 5_000_000
# With more features than this, a matrix product finds many rows of K several times sooner than
# SMO's loop does. If many are needed, it computes the whole of K, up to this many variables.
MOST_FEATURES, WHOLE_MATRIX = 80, 5_000
# This share of the rows counts as many. It takes at least this many steps to estimate the share.
MANY_ROWS, FEWEST_TRIALS = 0.33, 8
# A round ends once its violations have shrunk to a share. While many violators or free variables
# wait outside the block, they will disturb it anyway.
ROUGHLY, CLOSELY = 0.1, 0.003
# Up to this many variables it costs little to go on until only rounding is left. A symmetric
# pattern that was placed by hand then gets a symmetric answer.
FEW_VARIABLES, EXACT = 64, 1e-14
# If f varies by less than this, the aim shrinks in proportion.
LEAST_VARIATION = 0.01
# With more free variables than this, a round is so costly that the tolerance itself is the aim.
MANY_FREE = 300
# With this many support vectors, and terms of f that add up to this, SMO may be very slow.
MANY_SUPPORT_VECTORS, LARGE_TERMS = 400, 1e5
# The active-set method takes over after this many rounds, or after rounds in a row that fell short
# of their aim: one for each so many variables, because its steps take longer with more.
ROUNDS, VARIABLES_FOR_A_SHORT_ROUND = 300, 5_000
# If its factor would not fit in memory, SMO gives up once the KKT test has failed this often.
MOST_FAILURES = 3
# The optimum needs about as many free variables as the rank of K, or fewer. If SMO has freed this
# many times the rank, it will take very long to bring the others to their bounds.
FREE_PER_RANK = 1.2


class TooSlow(Exception):
    """Raised when SMO has done the most work that it was allowed, or is sure to need more."""


def smo(state: ActiveSet, most_work: float, *, is_convex: bool) -> Certificate | None:
    """Moves the state's α, which must be feasible, to the optimum, and applies the KKT test.

    If this returns None, the active-set method can go on from the state. Raises IllConditioned
    and TooSlow.
    """
    gram = state.gram
    assert isinstance(gram, KernelGram)
    rounds = _Rounds(state, gram, most_work)
    is_one_block = len(gram) <= ONE_BLOCK
    suits_loop = bool(gram.decay_rows) and not state.alpha.any()
    if gram.points.shape[1] > MOST_FEATURES and gram.decay_rows and rounds.needs_many_rows():
        suits_loop, is_one_block = False, len(gram) <= WHOLE_MATRIX
        if is_one_block:
            gram.hold_all()
    if is_one_block or suits_loop:
        aim = one_block_aim(len(gram))
        is_optimal, sums = rounds.on_all_variables(aim, is_one_block), state.refresh()
        if is_optimal and (span(sums) >= LEAST_VARIATION or aim <= rounds.aim(AIM, sums)):
            return rounds.verified(sums)
        if not is_optimal and is_one_block:
            return None
    # From here on, every report of progress carries the latest estimate of the share done.
    report = gram.progress
    gram.progress = gram.distinct.progress = lambda _: report(rounds.done)
    try:
        return rounds.to_the_end(may_factor=is_convex)
    finally:
        gram.progress = gram.distinct.progress = report


def one_block_aim(count: int) -> float:
    """Returns the violation at which SMO stops, when it runs on all of this many variables."""
    return EXACT if count <= FEW_VARIABLES else AIM


class _Rounds:
    def __init__(self, state: ActiveSet, gram: KernelGram, most_work: float) -> None:
        self.state, self.problem, self.gram = state, state.problem, gram
        self.diagonal = gram.kernel.diagonal(gram.points)
        self.done, self.work_left = 0.0, most_work
        # Each round writes its square of K here. So many values have been written.
        self._space, self._written = np.empty(0), 0

    @cached_property
    def is_narrow(self) -> bool:
        return is_narrow(self.gram)

    def needs_many_rows(self) -> bool:
        """Whether SMO is likely to need so many rows that the whole of K is quicker.

        For a classifier that starts from α = 0, a few steps show how fast f separates the classes.
        """
        state, count = self.state, len(self.gram.distinct)
        if state.alpha.any():
            return int(np.count_nonzero(state.alpha)) > MANY_ROWS * count
        if self.gram.copies > 1:  # the loop would compute each value of κ four times
            return True
        with self._all_variables() as block:
            block.smo(AIM, FEWEST_TRIALS + count // 100)
        is_unused, is_positive = state.alpha == 0, self.problem.high > 0
        sums = self.problem.linear - state.gradient
        positive, negative = sums[is_unused & is_positive], sums[is_unused & ~is_positive]
        if not (len(positive) and len(negative)):
            return True
        # At the optimum, the mean values of f on the two classes are about 2 apart.
        done = float(positive.mean() - negative.mean()) / 2
        return int(np.count_nonzero(state.alpha)) > MANY_ROWS * done * count

    @contextmanager
    def _all_variables(self) -> Iterator[Block]:
        state, gram = self.state, self.gram
        variables = state.gradient, state.alpha, self.problem.low.copy(), self.problem.high.copy()
        with gram.lent_rows() as rows:
            yield Block(rows, gram.decay_rows, self.diagonal, *variables, gram.progress)

    def on_all_variables(self, aim: float, is_one_block: bool) -> bool:
        """Runs SMO on all the variables, and returns whether it reached the aim."""
        count = len(self.gram)
        with self._all_variables() as block:
            if is_one_block:
                return block.improve(aim, self.work_left)
            return block.smo(aim, min(count + 400, FIRST_WORK // count)) is Ending.OPTIMAL

    def to_the_end(self, *, may_factor: bool) -> Certificate | None:
        state, problem, alpha = self.state, self.problem, self.state.alpha
        rounds = short_rounds = failed_tests = 0
        rank = self.gram.kernel.highest_rank(self.gram.points.shape[1])
        most_free = FREE_PER_RANK * rank if math.isfinite(self.work_left) else math.inf
        has_risen = True  # once the objective does not rise, only rounding is left to chase
        while True:
            gradient, free = state.gradient, problem.free(alpha)
            top, bottom = problem.violating_pair(alpha, gradient)
            violation = gradient.item(top) - gradient.item(bottom)
            aim = self.aim(TOLERANCE if len(free) > MANY_FREE else AIM, problem.linear - gradient)
            can_hand_over = len(free) <= FULL_RANK_LIMIT
            if violation <= aim or (not has_risen and not can_hand_over):
                if (found := self.verified(state.sums())) or can_hand_over:
                    return found
                if (failed_tests := failed_tests + 1) == MOST_FAILURES:
                    raise IllConditioned
                state.restart(alpha)
                alpha, has_risen = state.alpha, True
                continue
            check_conditioning(problem, alpha)
            if self.work_left < 0 or len(free) > most_free:
                raise TooSlow
            is_slow = rounds >= ROUNDS or short_rounds > len(alpha) // VARIABLES_FOR_A_SHORT_ROUND
            if not has_risen or (is_slow and self.gram.can_hold(len(free))):
                return None
            if may_factor and _crawls(self.gram, alpha):
                may_factor = False
                self._give_up_space()
                if (guess := guess_from_factor(problem, self.gram, alpha)) is not None:
                    state.restart(guess)
                    return None
            level = free if len(free) else [top, bottom]
            gaps = gradient - float(np.add.reduce(gradient[level])) / len(level)
            block = next_block(
                problem,
                self.gram.points,
                alpha,
                gaps,
                free,
                [top, bottom],
                has_narrow_kernel=self.is_narrow,
            )
            self.done, before = max(self.done, block.done), alpha.copy()
            aim = max(aim / 2, (ROUGHLY if block.will_be_disturbed else CLOSELY) * violation)
            has_reached_aim, fall = self._round(block.indices, gaps, aim)
            rounds, short_rounds = rounds + 1, 0 if has_reached_aim else short_rounds + 1
            has_risen = (alpha - before).dot(gaps - fall / 2) > 0

    def _round(self, chosen: Indices, gaps: Floats, aim: float) -> tuple[bool, Floats]:
        """Improves the chosen variables, given g − b.

        Returns whether they reached the aim, and by how much the gradient fell.
        """
        problem, gram, alpha = self.problem, self.gram, self.state.alpha
        square = self._square(chosen)
        has_reached_aim, after = self._improved(chosen, square, gaps, aim)
        change = np.zeros(len(alpha))
        change[chosen], alpha[chosen] = after - alpha[chosen], after
        self.work_left -= len(chosen) * len(gram.distinct)
        if self.is_narrow or not gram.can_hold(len(free := problem.free(alpha))):
            fall = gram.sums_around(change, chosen, square)
        else:
            del square
            fall = self._sums_holding(change, free)
        self.state.gradient -= fall
        self.state.drift += EPSILON * (gram.magnitude(change) + 4)
        return has_reached_aim, fall

    def _square(self, chosen: Indices) -> Floats:
        count = len(chosen)
        if len(self._space) < count**2:
            # Memory that is never written costs nothing, so the block gets room to grow.
            self._space = np.empty(max(count, min(3 * count, LARGEST_BLOCK)) ** 2)
        self._written = max(self._written, count**2)
        return self.gram.square(chosen, self._space)

    def _give_up_space(self) -> None:
        self._space, self._written = np.empty(0), 0

    def _improved(
        self, chosen: Indices, square: Floats, gaps: Floats, aim: float
    ) -> tuple[bool, Floats]:
        """Returns whether the chosen variables reached the aim, and their new values."""
        arrays = self.diagonal, gaps, self.state.alpha, self.problem.low, self.problem.high
        diagonal, gaps, alpha, low, high = (each[chosen] for each in arrays)
        rows = GramRows(square, np.arange(len(chosen)))
        block = Block(rows, None, diagonal, gaps, alpha, low, high, self.gram.progress)
        has_reached_aim = block.improve(aim, self.work_left)
        self.work_left -= block.work
        # If most variables move anyway, one more step for each costs less than another round.
        if aim > TOLERANCE and 2 * np.count_nonzero((alpha > low) & (alpha < high)) > len(alpha):
            block.smo(max(aim * CLOSELY / ROUGHLY, TOLERANCE / 2), len(alpha))
        return has_reached_aim, alpha

    def _sums_holding(self, change: Floats, free: Indices) -> Floats:
        """Returns K times the change. It keeps the free variables' rows for later rounds."""
        if self._written > MOST_VALUES - FULL_RANK_LIMIT**2:  # then the rows need its memory
            self._give_up_space()
        of_free = np.zeros(len(change))
        of_free[free] = change[free]
        sums = self.gram.sums(change - of_free)  # before their rows are written over
        self.gram.hold_only(free)
        return sums + self.gram.sums(of_free)

    def aim(self, usual: float, sums: Floats) -> float:
        """Returns the violation that is small enough. It is smaller where f hardly varies."""
        rounding = EPSILON * (self.gram.magnitude(self.state.alpha) + 4)
        return max(
            usual * min(1.0, span(sums) / LEAST_VARIATION or 1.0), min(4 * rounding, TOLERANCE)
        )

    def verified(self, sums: Floats) -> Certificate | None:
        if self.state.snap():
            sums = self.state.sums()
        if (found := check_kkt(self.problem, self.state.alpha, sums)) is None:
            return None
        # An f that is nearer to 0 than the violation that remains must count as a tie.
        top, bottom = map(self.state.gradient.item, found.ends)
        return found._replace(rounding=found.rounding + max(0.0, top - bottom) / 2)


def _crawls(gram: KernelGram, alpha: Floats) -> bool:
    support = int(np.count_nonzero(alpha))
    return support > MANY_SUPPORT_VECTORS and gram.magnitude(alpha) > LARGE_TERMS
