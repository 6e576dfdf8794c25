"""An active-set method for the dual. It is exact, and can start anywhere within the bounds.

The members of the basis sit on the margin. The worst violator moves, and the members move with
it so as to stay there, until it reaches the margin too or some weight reaches a bound. A point
joins only along a direction of positive curvature, so the basis never becomes singular, and on
an indefinite kernel the method ends at a local optimum.
"""

import math
from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.basis import Basis
from kernelstudio.learning.dual import Dual, IllConditioned, check_conditioning
from kernelstudio.learning.gram import FeatureGram

# Far inside the tolerance, so that solves from different starts give the same f.
AIM = 1e-9
# Kα is computed afresh once its updates may have gathered this much rounding.
DRIFT = 1e-8
# Members that differ in y − f by more than this could not be verified to lie on the margin.
SLIP = 5e-7
# Keeps a ratio finite where a weight does not move.
TINY = 1e-300


class ActiveSet:
    def __init__(self, dual: Dual, weights: Floats, sums: Floats, drift: float = 0.0) -> None:
        self.dual, self.gram = dual, dual.gram
        self.weights, self.residuals, self.drift = weights, dual.labels - sums, drift
        self.steps = self._slips = 0
        self.basis: Basis
        # Added to the residuals, these hide the weights that cannot rise, and cannot fall.
        self._rise = self._fall = self.residuals

    def sums(self) -> Floats:
        """Kα on the true kernel."""
        if isinstance(self.gram, FeatureGram) or (
            self.drift > DRIFT and self.drift > EPSILON * self.gram.magnitude(self.weights)
        ):
            return self.refresh()
        return self.dual.labels - self.residuals

    def refresh(self) -> Floats:
        sums = self.gram.sums(self.weights)
        self.residuals, self.drift = self.dual.labels - sums, 0.0
        return sums

    def balance(self) -> None:
        """Restores Σα = 0, disturbing the weights at their bounds as little as it can."""
        weights, dual = self.weights, self.dual
        excess = float(np.add.reduce(weights))
        if abs(excess) <= 1e-13 * weights.dot(dual.labels):
            return
        ends = dual.low if excess > 0 else dual.high
        room = np.minimum(np.abs(ends - weights), abs(excess))
        moving = dual.free(weights)
        if (total := room[moving].sum()) > abs(excess):
            amounts = room[moving] * (abs(excess) / total)
        else:
            order = np.argsort(self.residuals * excess)
            order = order[room[order] > 0]
            moving = order[: np.searchsorted(room[order].cumsum(), abs(excess)) + 1]
            amounts = room[moving]
            amounts[-1] = min(amounts[-1], abs(excess) - amounts[:-1].sum())
        direction = -math.copysign(1, excess) * amounts
        reach = float(amounts.dot(self.gram.norms[moving]))
        self._move(moving, direction, self.gram.times(moving, direction), 1.0, reach)
        self.weights = dual.clipped(weights)

    def run(self, basis: Basis, gives_up: Callable[[], bool], loosest: float = math.inf) -> bool:
        """Goes on until no violation is above the aim, or above rounding up to `loosest`."""
        self.basis, weights = basis, self.weights
        self._rise = np.where(weights < self.dual.high, 0.0, -math.inf)
        self._fall = np.where(weights > self.dual.low, 0.0, math.inf)
        self._settle()
        refinements, objective, next_review = 0, -math.inf, self.steps + 200
        while True:
            self.gram.progress(None)
            residuals = self.residuals
            top = int((residuals + self._rise).argmax())
            bottom = int((residuals + self._fall).argmin())
            highest, lowest = residuals.item(top), residuals.item(bottom)
            if self._is_close(highest - lowest, loosest):
                break
            if gives_up():
                return False
            if self.steps >= next_review:
                check_conditioning(self.dual, weights)
                before, objective = objective, float(weights.dot(self.dual.labels + residuals))
                if not objective > before:  # only rounding is left to chase
                    break
                next_review = self.steps + 200
            members = self.basis.members
            b = float(residuals[members[0]]) if len(members) else (highest + lowest) / 2
            index, sign = (top, 1.0) if highest - b > b - lowest else (bottom, -1.0)
            if index not in members.tolist():
                self._enter(index, sign)
                self._steady()
            elif (refinements := refinements + 1) <= 3 + self.steps // 50:
                self._settle()
            else:
                break
        self._snap()
        return True

    def _steady(self) -> None:
        """An updated factor of nearly dependent members lets them slip off the margin."""
        basis = self.basis
        if basis.core is None or len(basis.members) < 2:
            return
        if span(self.residuals[basis.members]) > SLIP:
            self._slips += 1
            if self._slips > 2:
                self.basis = basis.steadier()
            self._settle()

    def _is_close(self, violation: float, loosest: float) -> bool:
        if violation <= 16 * EPSILON:
            return True
        rounding = EPSILON * (self.gram.magnitude(self.weights) + 1)
        if not rounding < 1:
            raise IllConditioned
        if violation <= min(4 * rounding, loosest):
            return True
        # Where f hardly varies, the aim shrinks with it.
        return violation <= AIM and violation <= 100 * AIM * span(self.dual.labels - self.residuals)

    def _settle(self) -> None:
        """Brings the members on to the margin, dropping those that reach a bound on the way."""
        while len(members := self.basis.members):
            self.gram.progress(None)
            gaps = self.residuals[members]
            direction = self.basis.solve(gaps - gaps[0], -float(np.add.reduce(self.weights)))
            speeds = np.abs(direction)
            place, room, end = self._first_bound(members, direction, speeds)
            reach = float(speeds.dot(self.gram.norms[members]))
            change = self.gram.times(members, direction)
            self._move(members, direction, change, min(room, 1.0), reach)
            if room > 1:
                return
            self._stop(int(members[place]), end)
            self.basis.remove(place)

    def _enter(self, index: int, sign: float) -> None:
        self._rise[index] = self._fall[index] = 0
        row = self.gram.row(index)
        while len(members := self.basis.members):
            self.steps += 1
            moving = np.concatenate((members, (index,)))
            direction = np.concatenate((self.basis.solve(row[members], 1.0), (-1.0,)))
            direction *= -sign
            change, speeds = self.gram.times(moving, direction), np.abs(direction)
            reach = float(speeds.dot(self.gram.norms[moving]))
            curvature = float(direction.dot(change[moving]))
            slope = max(0.0, sign * float(self.residuals[index] - self.residuals[members[0]]))
            # Curvature within the rounding of its own sum is none.
            best = slope / curvature if curvature > 2 * EPSILON * reach * reach else math.inf
            place, room, end = self._first_bound(moving, direction, speeds)
            self._move(moving, direction, change, min(best, room), reach)
            if best < room:
                break
            self._stop(int(moving[place]), end)
            if place == len(members):
                return
            self.basis.remove(place)
        self.basis = self.basis.added(index)

    def _first_bound(
        self, moving: Indices, direction: Floats, speeds: Floats
    ) -> tuple[int, float, float]:
        """Which of the moving weights is stopped first, after how long a step, and where."""
        ends = np.where(direction > 0, self.dual.high[moving], self.dual.low[moving])
        rooms = np.abs(ends - self.weights[moving]) / (speeds + TINY)
        place = int(rooms.argmin())
        return place, float(rooms[place]), float(ends[place])

    def _move(
        self, moving: Indices, direction: Floats, change: Floats, step: float, reach: float
    ) -> None:
        if not (rounding := EPSILON * (self.gram.radius * reach * step + 4)) < 1:
            raise IllConditioned
        self.weights[moving] += step * direction
        self.residuals -= step * change
        self.drift += rounding

    def _stop(self, index: int, end: float) -> None:
        self.weights[index] = end
        is_high = end == self.dual.high[index]
        self._rise[index], self._fall[index] = (-math.inf, 0) if is_high else (0, math.inf)

    def _snap(self) -> None:
        """Puts exactly on its bound each weight that only rounding keeps from it."""
        weights, bound = self.weights, self.dual.bound
        multipliers = weights * self.dual.labels
        rooms = np.minimum(multipliers, bound - multipliers)
        largest = min(bound, float(weights.dot(self.dual.labels)))
        least = min(1e-11 * largest, max(AIM / (self.gram.size + TINY), 16 * EPSILON * largest))
        near = np.logical_and(rooms, rooms <= least).nonzero()[0]
        if not len(near):
            return
        is_full = multipliers[near] > bound / 2
        ends = np.where(is_full, self.dual.labels[near] * bound, 0.0)
        self.residuals -= self.gram.times(near, ends - weights[near])
        weights[near] = ends
