"""Working-set decomposition, which guesses the variables where K has full rank in many dimensions.

Each round takes the free variables and a block of KKT violators, and improves them by accelerated
projected gradient steps on their own square of K. Only a variable that has moved needs its whole
row of K, and nothing is factored.

Sources: Joachims, "Making large-scale SVM learning practical" (1999); Beck and Teboulle, "A fast
iterative shrinkage-thresholding algorithm for linear inverse problems" (2009).
"""

import math

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices, Mask, Singles, span
from kernelstudio.learning.kernels.gram import GOLDEN, KernelGram, spread
from kernelstudio.learning.qp.problem import TOLERANCE, Guess, Problem

ROUNDS = 80
# A round frees as many violators as there are support vectors, within these limits.
FEWEST_ENTERING, MOST_ENTERING = 90, 250
# Up to this many variables, one round on all of them is quicker than choosing.
ONE_BLOCK = 210
# A round ends once its violations have shrunk to a share. While many violators wait, they will
# disturb it anyway.
ROUGHLY, CLOSELY, FINALLY, TO_THE_END = 0.25, 0.04, 0.008, 0.001
# The active-set method is quicker than another round for this many violators,
FEW_VIOLATORS = 5
# and Newton's method for this share of the support vectors,
NEWTON_SHARE = 0.02
# unless so many are free that a factor costs more than several rounds.
MANY_FREE = 600
# With this many free, the rounds go on to the tolerance if they can, which spares even one factor.
UNFACTORED = 4_000
# Steps between looks at the violations, and the most looks in a round.
STRIDE, MOST_STRIDES = 8, 30

_MOMENTUM = 1 - 3 / np.arange(3, 3 + STRIDE * MOST_STRIDES, dtype=np.float32)
# For each step, the shares of the two latest iterates, which take turns in two rows.
_SHARES = np.column_stack((1 + _MOMENTUM, -_MOMENTUM))
_SHARES[1::2] = _SHARES[1::2, ::-1]


def decomposition(problem: Problem, gram: KernelGram, start: Floats | None) -> Guess:
    """For a kernel with κ(x, x) = 1. `start` is the optimum of a similar problem."""
    count, done, report = len(gram), 0.0, gram.progress
    # From here to the end of the solve, every report carries the latest estimate.
    gram.progress = gram.distinct.progress = lambda _: report(done)
    if start is None:
        alpha, gradient = np.zeros(count), problem.linear.copy()
        block = spread(count, count if count <= ONE_BLOCK else FEWEST_ENTERING)
        b, share = 0.0, FINALLY if len(block) == count else ROUGHLY
    else:
        alpha, gradient = start.copy(), problem.linear - gram.sums(start)
        b, block, _ = _next_block(problem, alpha, gradient, problem.free(alpha))
        share = CLOSELY
    for _ in range(ROUNDS):
        before = alpha[block]
        after, is_free, is_close = _improved(
            problem, gram, block, alpha, gradient[block] - b, share
        )
        moved = (after != before).nonzero()[0]
        gradient -= gram.times(block[moved], (after - before)[moved])
        alpha[block], free = after, block[is_free]
        b, block, violators = _next_block(problem, alpha, gradient, free)
        support = int(np.count_nonzero(alpha))
        done = max(done, 0.9 * (support / (support + violators + 1)) ** 2)
        is_large = len(free) > MANY_FREE
        if len(free) > UNFACTORED and is_close and violators <= FEW_VIOLATORS:
            if not violators and span(gradient[free]) < TOLERANCE / 10:
                return Guess(problem.clipped(alpha), True)
            share = TO_THE_END
            continue
        if violators <= FEW_VIOLATORS and share <= (FINALLY if is_large else CLOSELY):
            return Guess(problem.clipped(alpha), is_close)
        is_late = violators <= FEW_VIOLATORS + NEWTON_SHARE * support
        if is_late and (not is_close or (share < ROUGHLY and not is_large)):
            break
        share = FINALLY if is_late and is_large else ROUGHLY if 4 * violators > support else CLOSELY
    return Guess(problem.clipped(alpha), False)


def _next_block(
    problem: Problem, alpha: Floats, gradient: Floats, free: Indices
) -> tuple[float, Indices, int]:
    """An estimate of b, the variables to improve next, and the count of violators not yet free."""
    if not len(free):
        free = np.unique(problem.violating_pair(alpha, gradient))
    b = float(np.add.reduce(gradient[free])) / len(free)
    violations = problem.violations(alpha, gradient - b)
    violations[free] = 0
    entering = violators = (violations > TOLERANCE).nonzero()[0]
    support = int(np.count_nonzero(alpha))
    # Where all the support vectors are free and most points still wait, the kernel is narrow.
    is_narrow = MANY_FREE < len(free) == support < len(violators) / 2
    growth = 2 * len(free) if is_narrow else len(free) // 2
    most = max(FEWEST_ENTERING, min(support, MOST_ENTERING), growth)
    if len(violators) > most:
        # The worst violators lie together and would overshoot, so their order is partly shuffled.
        urgency = violations[violators] ** 2 * (violators * GOLDEN % 1)
        entering = violators[np.argpartition(-urgency, most)[:most]]
    return b, np.concatenate((free, entering)), len(violators)


def _improved(
    problem: Problem, gram: KernelGram, block: Indices, alpha: Floats, gaps: Floats, share: float
) -> tuple[Floats, Mask, bool]:
    """The block's variables near their optimum while the others stay, which of them are free, and
    whether the violations shrank to this `share`. The change d is found in single precision."""
    size, before = len(block), alpha[block]
    lowest, highest = problem.low[block], problem.high[block]
    low, high = (lowest - before).astype(np.float32), (highest - before).astype(np.float32)
    total = problem.shortfall(alpha)
    if problem.total:  # the first blocks cannot hold it all
        total = min(max(total, 0.9 * float(low.sum())), 0.9 * float(high.sum()))
    step, paces, penalty = _gradient_step(gram, block, gaps, total)
    iterates = np.zeros((2, size + 1), dtype=np.float32)
    iterates[:, size] = 1
    ahead, rows = iterates[0].copy(), (iterates[0, :size], iterates[1, :size])
    first = np.minimum(np.maximum(step[:, size], low), high) / paces
    aim, steps = share**2 * float(first.dot(first)), 0
    for _ in range(MOST_STRIDES):
        for number in range(steps, steps := steps + STRIDE):
            if size > MANY_FREE:  # a smaller block's whole round takes a few milliseconds
                gram.progress(None)
            if number:
                _SHARES[number - 1].dot(iterates, ahead)
            d = step.dot(ahead, rows[number & 1])
            np.minimum(np.maximum(d, low, out=d), high, out=d)
        left = (d - ahead[:size]) / paces
        excess = penalty * (float(np.add.reduce(d)) - total)
        violation, imbalance = float(left.dot(left)), size * excess**2
        # An error in the sum misleads the next round about b, so it counts for more.
        if is_close := violation + 8 * imbalance <= aim:
            break
        if violation < imbalance:  # moving b any sooner would feed the momentum's swings
            step[:, size] -= excess * paces
        if left.dot(d - rows[0]) < 0:  # momentum that has turned against the gradient is dropped
            steps, ahead[:size] = 0, d
    is_above, is_below = d > low, d < high
    after = np.where(is_above, np.where(is_below, before + d, highest), lowest)
    return after, is_above & is_below, is_close


def _gradient_step(
    gram: KernelGram, block: Indices, gaps: Floats, total: float
) -> tuple[Singles, Singles, float]:
    """The matrix that takes (d, 1) a step up gaps·d − ½dᵀKd − ½·penalty·(Σd − total)², each
    variable's step length, and that penalty."""
    size = len(block)
    matrix = np.zeros((size, size + 1), dtype=np.float32)
    gram.square_less_one(block, matrix[:, :size])
    # With Σd fixed, centring K changes nothing and takes away its largest eigenvalue. The penalty
    # puts a smaller one in that place.
    vector = np.full(size + 1, 1 / size, dtype=np.float32)
    means = matrix.dot(vector)
    mean = float(np.add.reduce(means)) / size
    penalty = 0.3 * min(1 + mean, -mean) - mean / size + 1e-12
    pull = gaps - (means - (mean + penalty)) * total
    means -= (mean + penalty) / 2
    vector[:size] = means
    matrix -= vector
    gram.progress(None)
    matrix -= means[:, None]
    matrix[:, size] = vector[size] = 0
    # Power iteration finds how long the steps can be, in these proportions.
    paces: Singles = 1 / np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    vector[:size] = pull + paces
    for _ in range(4):
        gram.progress(None)
        image = matrix.dot(vector) * paces
        np.divide(image, largest := math.sqrt(image.dot(image)) or 1.0, out=vector[:size])
    # It can miss the penalty's own eigenvalue, which is known.
    paces /= 1.1 * max(largest, penalty * float(np.add.reduce(paces)))
    matrix *= -paces[:, None]
    matrix.ravel()[:: size + 2] += 1
    matrix[:, size] = pull * paces
    return matrix, paces, penalty
