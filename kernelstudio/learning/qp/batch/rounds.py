"""One round of each method, on the problems that are still unsolved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.qp.batch.grams import Grams

# Far inside the tolerance, so that a held-out point falls on the same side as under `solve_qp`.
AIM = 1e-8
# A variable within this share of its range from a bound is on it.
SNAP = 1e-11
# A ridge below this share of K's size is lost in rounding.
LEAST_RIDGE = 1e-12
# The ridge shrinks by these factors after a round that made progress, and one that was exact.
SHRINK, SHRINK_FAST = 2.2, 6.0
# A step of this share of Newton's own has nearly solved its smoothed problem.
GOOD_STEP = 0.7


@dataclass
class State:
    """f = Kα + b, with the bounds of the present C."""

    places: Indices  # among the Gram matrices
    linear: Floats
    low: Floats
    high: Floats
    alpha: Floats
    sums: Floats  # Kα
    b: Floats
    ridge: Floats  # which holds each step near the centre
    centre: Floats
    sides: Floats  # for block pivots, each free variable's sign, and 0 for the others

    def only(self, kept: Mask) -> "State":
        return State(*(values[kept] for values in vars(self).values()))

    def clipped(self, alpha: Floats) -> Floats:
        return np.minimum(np.maximum(alpha, self.low), self.high)


def slopes(
    alpha: Floats, linear: Floats, low: Floats, high: Floats, tube: float
) -> tuple[Floats, Floats]:
    """The slope of pᵀα − εΣ|α| above each variable and below it. It is infinite past a bound."""
    near, up, down = SNAP * (high - low), linear, linear
    if tube:
        up, down = up - np.copysign(tube, alpha + near), down - np.copysign(tube, alpha - near)
    return np.where(alpha < high - near, up, -np.inf), np.where(alpha > low + near, down, np.inf)


def _free_one(now: State, tube: float, alpha: Floats, offset: Floats, sides: Floats) -> None:
    """b needs a free variable, to be determined: the first that would move to mend Σα."""
    if len(rows := np.flatnonzero(~sides.any(1))):
        up, down = slopes(alpha, now.linear, now.low, now.high, tube)
        must_rise = np.add.reduce(alpha, 1, keepdims=True) < 0
        first = np.where(must_rise, offset - up, down - offset).argmin(1)[rows]
        sides[rows, first] = np.where(
            alpha[rows, first], np.sign(alpha[rows, first]), 2.0 * must_rise[rows, 0] - 1
        )


def pivot_round(grams: Grams, now: State, tube: float) -> Mask:
    """Solves for the free variables, stops those that passed a bound, and frees every violator.
    Gives which of the problems are solved."""
    _free_one(now, tube, now.alpha, now.sums, now.sides)
    is_free, targets = now.sides != 0, now.linear - tube * now.sides
    shortfall = -np.add.reduce(now.alpha, 1, keepdims=True)
    step, shift = grams.step(now.places, is_free, now.ridge, targets - now.sums - now.b, shortfall)
    now.b += shift
    now.sums += grams.times(now.places, step)
    f, unclipped = now.sums + now.b, now.alpha + step
    now.alpha = now.clipped(np.where(unclipped * now.sides < 0, 0.0, unclipped))
    overshoot = unclipped - now.alpha
    now.sums -= grams.times(now.places, overshoot)

    up, down = slopes(now.alpha, now.linear, now.low, now.high, tube)
    moves = np.subtract(up - f > AIM / 4, f - down > AIM / 4, dtype=np.float64) * ~is_free
    entering = np.where(now.alpha, np.sign(now.alpha) * np.abs(moves), moves)
    now.sides = np.where(overshoot, 0.0, now.sides + entering)
    has_changed = ((moves != 0) | (np.abs(overshoot) > SNAP * (now.high - now.low))).any(1)
    now.ridge /= np.where(has_changed, SHRINK, SHRINK_FAST**3)[:, None]
    np.maximum(now.ridge, LEAST_RIDGE * grams.largest[now.places], out=now.ridge)
    is_solved: Mask = ~has_changed & ((up - f).max(1) - (down - f).min(1) <= AIM)
    return is_solved


def newton_round(grams: Grams, now: State, tube: float) -> Mask:
    """One step on the problem that the ridge has smoothed. Gives which problems are solved."""
    gaps = now.linear - now.sums - now.b
    pulled = now.centre + gaps / now.ridge
    here = _variables(now, pulled, tube)
    sides = np.sign(here) * ((here > now.low) & (here < now.high))
    _free_one(now, tube, here, now.sums + now.ridge * (here - now.centre), sides)
    is_free = sides != 0
    change = np.where(is_free, 0.0, here - now.alpha)
    rise = grams.times(now.places, change)
    gradient = now.ridge * (pulled - now.alpha) - rise - tube * sides
    shortfall = -np.add.reduce(now.alpha + change, 1, keepdims=True)
    step, shift = grams.step(now.places, is_free, now.ridge, gradient, shortfall)
    change += step
    rise += grams.times(now.places, step)

    pace = (rise + shift) / now.ridge
    ahead = _variables(now, pulled - pace, tube)
    near = SNAP * (now.high - now.low).max(1, keepdims=True)
    # The step is exact if no variable has changed its case, but for the error in solving for it.
    error = near + 1e-13 / now.ridge + 1e-3 * np.abs(step).max(1, keepdims=True)
    is_exact = np.abs(now.alpha + change - ahead).max(1, keepdims=True) <= error
    share = np.ones(shift.shape)
    base, bend = np.vecdot(now.alpha, rise), np.vecdot(change, rise)
    down = base - now.ridge[:, 0] * np.vecdot(here, pace)
    up = base + bend - now.ridge[:, 0] * np.vecdot(ahead, pace)
    if (past := (up > 0) & (down < 0) & ~is_exact[:, 0]).any():
        line = _Line(*(each[past] for each in (pulled, pace, base, bend, down, up)))
        share[past], ahead[past] = _searched(now.only(past), tube, line)
    now.alpha += share * change
    now.sums += share * rise
    now.b += share * shift
    is_good = share >= GOOD_STEP
    now.centre = np.where(is_exact, now.clipped(now.alpha), np.where(is_good, ahead, now.centre))
    now.ridge /= np.where(is_exact, SHRINK_FAST, np.where(is_good, SHRINK, 1))
    np.maximum(now.ridge, LEAST_RIDGE * grams.largest[now.places], out=now.ridge)
    is_solved: Mask = is_exact[:, 0]
    if is_solved.any():
        up, down = slopes(now.alpha, now.linear, now.low, now.high, tube)
        is_solved &= (up - now.sums).max(1) - (down - now.sums).min(1) <= AIM
        is_solved &= (np.abs(now.alpha - now.centre) <= near).all(1)
    return is_solved


def _variables(now: State, pulled: Floats, tube: float) -> Floats:
    """What ε and the bounds leave of the places that f pulls the variables to."""
    if tube:
        pulled = pulled - np.minimum(np.maximum(pulled, -tube / now.ridge), tube / now.ridge)
    return now.clipped(pulled)


class _Line(NamedTuple):
    """The smoothed primal along steps that overshoot its least value."""

    pulled: Floats
    pace: Floats  # at which the step takes `pulled` back
    base: Floats  # the slope of ½αᵀKα at the start
    bend: Floats  # and what the whole step adds to that
    down: Floats  # the primal's slope at the start
    up: Floats  # and at the end


def _searched(now: State, tube: float, line: _Line) -> tuple[Floats, Floats]:
    """About the share of the step at which the primal stops falling, and the variables there."""
    pulled, pace, base, bend, down, up = line
    near, far = np.zeros(len(base)), np.ones(len(base))
    for _ in range(20):
        if (near >= 0.5 * far).all():
            break
        middle = np.where(near > 0, (near + far) / 2, far * np.where(far < 1, 0.3, 0.6))
        moved = _variables(now, pulled - middle[:, None] * pace, tube)
        slope = base + middle * bend - now.ridge[:, 0] * np.vecdot(moved, pace)
        is_past = slope > 0
        far, up = np.where(is_past, middle, far), np.where(is_past, slope, up)
        near, down = np.where(is_past, near, middle), np.where(is_past, down, slope)
    share = (near + (far - near) * down / (down - up))[:, None]
    return share, _variables(now, pulled - share * pace, tube)
