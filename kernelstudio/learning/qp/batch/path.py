"""The solutions for each C in turn, each starting from the one before, and their KKT test."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Mask
from kernelstudio.learning.kernels.gram import spread
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.batch.grams import Grams
from kernelstudio.learning.qp.batch.rounds import SNAP, State, newton_round, pivot_round, slopes
from kernelstudio.learning.qp.problem import TOLERANCE

# Each method's first ridge, times the largest α, and the rounds after which it is given up.
PIVOT_RIDGE, PIVOT_ROUNDS = 0.2, 20
NEWTON_RIDGE, NEWTON_ROUNDS = 0.3, 200
# Block pivots settle where a sample of points leaves this share of a typical φ(x) unexplained.
ROUGH = 0.02


class Batch(NamedTuple):
    """Problems padded to one size, by at least one variable whose K, p and bounds are 0."""

    grams: Floats
    linear: Floats  # p, which spans about −1 to 1
    low: Floats
    high: Floats
    tube: float = 0.0  # ε


class Path(NamedTuple):
    """With a row for each problem, and in it an entry for each C."""

    alpha: Floats
    b: Floats
    rounding: Floats  # in f
    is_verified: Mask  # by the KKT test, on a fresh Kα


def is_rough(gram: Floats) -> bool:
    """Whether the kernel is so narrow that many variables will be free."""
    sample = spread(len(gram), min(len(gram) // 2 + 1, 64 + len(gram) // 8))
    block = gram[np.ix_(sample, sample)]
    size = block.diagonal().max()
    try:
        pivots = np.linalg.cholesky(block + 1e-9 * size * np.eye(len(block))).diagonal()
    except np.linalg.LinAlgError:
        return False
    later = np.sort(pivots[len(pivots) // 2 :])
    return bool(later[len(later) // 2] ** 2 > ROUGH * size)


def penalty_path(
    batch: Batch, penalties: Sequence[float], progress: Progress, *, pivots: bool
) -> Path:
    """`penalties` rise. With `pivots`, which suit rough matrices, Newton's method comes second."""
    grams, (count, size) = Grams(batch.grams, progress), batch.linear.shape
    alphas, zeros = np.empty((count, len(penalties), size)), np.zeros((count, size))
    b, places = zeros[:, :1].copy(), np.arange(count)
    last = State(places, batch.linear, zeros, zeros, zeros.copy(), zeros.copy(), b, b, zeros, zeros)
    is_solved = np.zeros(count, dtype=np.bool_)
    with np.errstate(all="ignore"):  # what overflows fails the KKT test
        for column, penalty in enumerate(penalties):
            near = SNAP * (last.high - last.low)
            last.alpha[np.abs(last.alpha) <= near] = 0
            is_full = (last.alpha != 0) & (
                (last.alpha >= last.high - near) | (last.alpha <= last.low + near)
            )
            # Once C holds no variable back, a higher C changes nothing.
            is_solved &= ~is_full.any(1)
            last.low, last.high = penalty * batch.low, penalty * batch.high
            last.centre = _foreseen(last, is_full, penalty / penalties[max(0, column - 1)])
            last.sides = np.sign(last.alpha) * ~is_full
            last.ridge = 1 / (last.high - last.low).max(1, keepdims=True)
            if pivots and not is_solved.all():
                now = _pivot_start(grams, last.only(~is_solved), batch.tube, is_first=not column)
                _run(pivot_round, PIVOT_ROUNDS, grams, now, batch.tube, last, is_solved)
                pivots = 2 * np.count_nonzero(is_solved) > count or not column
            now = last.only(~is_solved)
            now.ridge *= NEWTON_RIDGE
            _run(newton_round, NEWTON_ROUNDS, grams, now, batch.tube, last, is_solved)
            alphas[:, column] = last.clipped(last.alpha)
        return _verified(batch, grams, alphas, np.reshape(penalties, (-1, 1)))


def _foreseen(last: State, is_full: Mask, growth: float) -> Floats:
    """α once C has grown by this factor. Where half the support vectors are at their bounds, the
    free ones grow with C too; where none is, they stay."""
    share = is_full.sum(1, keepdims=True) / np.maximum((last.alpha != 0).sum(1, keepdims=True), 1)
    free = last.alpha * growth ** np.minimum(2 * share, 1)
    return np.where(is_full, np.where(last.alpha > 0, last.high, last.low), free)


def _pivot_start(grams: Grams, now: State, tube: float, *, is_first: bool) -> State:
    alpha, sides = now.centre, now.sides
    if is_first:
        # Under a small C, nearly every variable of the lighter side is at its bound.
        ends = np.where(now.linear > tube, now.high, np.where(now.linear < -tube, now.low, 0))
        up, down = (np.maximum(sign * ends, 0).sum(1, keepdims=True) for sign in (1, -1))
        alpha = ends * np.nan_to_num(np.minimum(np.where(ends > 0, down / up, up / down), 1))
        sides = np.sign(alpha) * (alpha != ends)
    sums = now.sums + grams.times(now.places, alpha - now.alpha)
    return replace(now, alpha=alpha, sums=sums, sides=sides, ridge=PIVOT_RIDGE * now.ridge)


def _run(
    method: Callable[[Grams, State, float], Mask],
    rounds: int,
    grams: Grams,
    now: State,
    tube: float,
    solutions: State,
    is_solved: Mask,
) -> None:
    """Writes each problem that it solves into `solutions` and `is_solved`."""
    for _ in range(rounds):
        if not len(now.places):
            return
        grams.progress(None)
        try:
            is_done = method(grams, now, tube)
        except np.linalg.LinAlgError:
            return
        if len(done := now.places[is_done]):
            solutions.alpha[done], solutions.sums[done] = now.alpha[is_done], now.sums[is_done]
            solutions.b[done], is_solved[done] = now.b[is_done], True
            now = now.only(~is_done)


def _verified(batch: Batch, grams: Grams, alphas: Floats, penalties: Floats) -> Path:
    sums, mass = alphas @ batch.grams, np.abs(alphas).sum(-1)
    low, high = penalties * batch.low[:, None], penalties * batch.high[:, None]
    up, down = slopes(alphas, batch.linear[:, None], low, high, batch.tube)
    top, bottom = (up - sums).argmax(-1, keepdims=True), (down - sums).argmin(-1, keepdims=True)
    p_top, s_top, p_bottom, s_bottom = (
        np.take_along_axis(values, end, -1)[..., 0]
        for values, end in ((up, top), (sums, top), (down, bottom), (sums, bottom))
    )
    # Summed apart, tiny sums are not lost beside p.
    b = (p_top + p_bottom) / 2 - (s_top + s_bottom) / 2
    rounding = EPSILON * (grams.largest * mass + np.abs(b))
    is_verified = (
        ((p_top - s_top) - (p_bottom - s_bottom) <= TOLERANCE)
        & (np.abs(alphas.sum(-1)) <= 100 * SNAP * mass)
        & (rounding <= TOLERANCE)
    )
    return Path(alphas, b, rounding, is_verified)
