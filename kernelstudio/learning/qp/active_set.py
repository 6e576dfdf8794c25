"""An active-set method, which is exact and can start anywhere within the bounds.

The members of the working set share one gradient, b. In an SVM, they lie on the margin lines. The
worst violator of the KKT conditions moves, and the members move with it so that their gradients
stay equal. This goes on until the violator has that gradient too, or some variable reaches a bound.
A variable joins only along a direction of positive curvature. So the KKT system never becomes
singular, and on an indefinite kernel the method ends at a local optimum.

Source: Scheinberg, "An efficient implementation of an active set method for SVMs" (2006).
"""

import math
from collections.abc import Callable

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices, span
from kernelstudio.learning.kernels.gram import FeatureGram
from kernelstudio.learning.qp.basis import WorkingSet, working_set_among
from kernelstudio.learning.qp.problem import (
    TOLERANCE,
    Certificate,
    IllConditioned,
    Problem,
    check_conditioning,
    check_kkt,
)

# Far inside the tolerance, so that solves from different starts give the same f.
AIM = 1e-9
# Kα is computed afresh once its updates may have gathered this much rounding.
DRIFT = 1e-8
# Members that differ in gradient by more than this could not be verified to be level.
SLIP = 5e-7
# Keeps a ratio finite where a variable does not move.
TINY = 1e-300


class ActiveSet:
    def __init__(self, problem: Problem, alpha: Floats, sums: Floats, drift: float = 0.0) -> None:
        self.problem, self.gram = problem, problem.gram
        self.alpha, self.gradient, self.drift = alpha, problem.linear - sums, drift
        self.steps = self._slips = 0
        self.working_set: WorkingSet
        # Added to the gradient, these hide the variables that cannot rise, and cannot fall.
        self._rise = self._fall = self.gradient

    def sums(self) -> Floats:
        """Returns Kα on the true kernel."""
        if isinstance(self.gram, FeatureGram) or (
            self.drift > DRIFT and self.drift > EPSILON * self.gram.magnitude(self.alpha)
        ):
            return self.refresh()
        return self.problem.linear - self.gradient

    def refresh(self) -> Floats:
        sums = self.gram.sums(self.alpha)
        self.gradient, self.drift = self.problem.linear - sums, 0.0
        return sums

    def restart(self, alpha: Floats) -> None:
        """Starts again from another α within the bounds."""
        self.alpha = alpha
        self.refresh()
        self.balance()

    def finish(self, working_set: WorkingSet, gives_up: Callable[[], bool]) -> Certificate | None:
        """Runs to the optimum, and applies the KKT test.

        An α that fails the test gets two more runs, each from a newly computed gradient.
        """
        for loosest in (math.inf, TOLERANCE, TOLERANCE):
            if not self._run(working_set, gives_up, loosest):
                return None
            if certificate := check_kkt(self.problem, self.alpha, self.sums()):
                return certificate
            check_conditioning(self.problem, self.alpha)
            self.refresh()
            working_set = working_set_among(self.gram, self.problem.free(self.alpha))
        return None

    def balance(self) -> None:
        """Brings Σα to the total, disturbing the variables at their bounds as little as it can."""
        alpha, problem = self.alpha, self.problem
        excess = -problem.shortfall(alpha)
        if abs(excess) <= 1e-13 * np.add.reduce(np.abs(alpha)):
            return
        ends = problem.low if excess > 0 else problem.high
        room = np.minimum(np.abs(ends - alpha), abs(excess))
        moving = problem.free(alpha)
        if (total := room[moving].sum()) > abs(excess):
            amounts = room[moving] * (abs(excess) / total)
        else:
            order = np.argsort(self.gradient * excess)
            order = order[room[order] > 0]
            moving = order[: np.searchsorted(room[order].cumsum(), abs(excess)) + 1]
            amounts = room[moving]
            amounts[-1] = min(amounts[-1], abs(excess) - amounts[:-1].sum())
        direction = -math.copysign(1, excess) * amounts
        reach = float(amounts.dot(self.gram.norms[moving]))
        self._move(moving, direction, self.gram.times(moving, direction), 1.0, reach)
        self.alpha = problem.clipped(alpha)

    def _run(self, working_set: WorkingSet, gives_up: Callable[[], bool], loosest: float) -> bool:
        """Takes steps until no violation is above the aim, and returns False if it gives up.

        A violation that is only rounding is accepted too, up to `loosest`.
        """
        self.working_set, alpha = working_set, self.alpha
        self._rise = np.where(alpha < self.problem.high, 0.0, -math.inf)
        self._fall = np.where(alpha > self.problem.low, 0.0, math.inf)
        self._settle()
        refinements, objective, next_review = 0, -math.inf, self.steps + 200
        while True:
            self.gram.progress(None)
            gradient = self.gradient
            rising, falling = gradient + self._rise, gradient + self._fall
            top, bottom = int(rising.argmax()), int(falling.argmin())
            highest, lowest = rising.item(top), falling.item(bottom)
            if self._is_close(highest - lowest, loosest):
                break
            if gives_up():
                return False
            if self.steps >= next_review:
                check_conditioning(self.problem, alpha)
                before, objective = objective, float(alpha.dot(self.problem.linear + gradient))
                if not objective > before:  # only rounding is left to chase
                    break
                next_review = self.steps + 200
            members = self.working_set.members
            b = float(gradient[members[0]]) if len(members) else (highest + lowest) / 2
            index, sign = (top, 1.0) if highest - b > b - lowest else (bottom, -1.0)
            if index not in members.tolist():
                self._enter(index, sign)
                self._steady()
            elif (refinements := refinements + 1) <= 3 + self.steps // 50:
                self._settle()
            else:
                break
        self.snap()
        return True

    def _steady(self) -> None:
        """Makes the members' gradients equal again if they have moved apart.

        This happens when the factor of nearly dependent members is updated.
        """
        working_set = self.working_set
        if working_set.core is None or len(working_set.members) < 2:
            return
        if span(self.gradient[working_set.members]) > SLIP:
            self._slips += 1
            if self._slips > 2:
                self.working_set = working_set.steadier()
            self._settle()

    def _is_close(self, violation: float, loosest: float) -> bool:
        if violation <= 16 * EPSILON:
            return True
        rounding = EPSILON * (self.gram.magnitude(self.alpha) + 1)
        if not rounding < 1:
            raise IllConditioned
        if violation <= min(4 * rounding, loosest):
            return True
        # Where f hardly varies, the aim shrinks with it.
        return violation <= AIM and violation <= 100 * AIM * span(
            self.problem.linear - self.gradient
        )

    def _settle(self) -> None:
        """Makes the members' gradients equal, and drops any member that reaches a bound."""
        while len(members := self.working_set.members):
            self.gram.progress(None)
            gaps = self.gradient[members]
            direction = self.working_set.solve(gaps - gaps[0], self.problem.shortfall(self.alpha))
            speeds = np.abs(direction)
            place, room, end = self._first_bound(members, direction, speeds)
            reach = float(speeds.dot(self.gram.norms[members]))
            change = self.gram.times(members, direction)
            self._move(members, direction, change, min(room, 1.0), reach)
            if room > 1:
                return
            self._stop(int(members[place]), end)
            self.working_set.remove(place)

    def _enter(self, index: int, sign: float) -> None:
        self._rise[index] = self._fall[index] = 0
        row = self.gram.row(index)
        while len(members := self.working_set.members):
            self.steps += 1
            moving = np.concatenate((members, (index,)))
            direction = np.concatenate((self.working_set.solve(row[members], 1.0), (-1.0,)))
            direction *= -sign
            change, speeds = self.gram.times(moving, direction), np.abs(direction)
            reach = float(speeds.dot(self.gram.norms[moving]))
            curvature = float(direction.dot(change[moving]))
            slope = max(0.0, sign * float(self.gradient[index] - self.gradient[members[0]]))
            # Curvature within the rounding of its own sum is none.
            best = slope / curvature if curvature > 2 * EPSILON * reach * reach else math.inf
            place, room, end = self._first_bound(moving, direction, speeds)
            self._move(moving, direction, change, min(best, room), reach)
            if best < room:
                break
            self._stop(int(moving[place]), end)
            if place == len(members):
                return
            self.working_set.remove(place)
        self.working_set = self.working_set.added(index)

    def _first_bound(
        self, moving: Indices, direction: Floats, speeds: Floats
    ) -> tuple[int, float, float]:
        """Returns the moving variable that reaches a bound first, the length of step, and the
        bound.
        """
        ends = np.where(direction > 0, self.problem.high[moving], self.problem.low[moving])
        rooms = np.abs(ends - self.alpha[moving]) / (speeds + TINY)
        place = int(rooms.argmin())
        return place, float(rooms[place]), float(ends[place])

    def _move(
        self, moving: Indices, direction: Floats, change: Floats, step: float, reach: float
    ) -> None:
        if not (rounding := EPSILON * (self.gram.radius * reach * step + 4)) < 1:
            raise IllConditioned
        self.alpha[moving] += step * direction
        self.gradient -= step * change
        self.drift += rounding

    def _stop(self, index: int, end: float) -> None:
        self.alpha[index] = end
        is_high = end == self.problem.high[index]
        self._rise[index], self._fall[index] = (-math.inf, 0) if is_high else (0, math.inf)

    def snap(self) -> bool:
        """Puts each variable exactly on its bound if only rounding keeps it away.

        Returns whether there was any such variable.
        """
        alpha, low, high = self.alpha, self.problem.low, self.problem.high
        rooms = np.minimum(alpha - low, high - alpha)
        if np.count_nonzero(rooms) == np.count_nonzero(rooms > 1e-11 * self.problem.bound):
            return False
        largest = min(self.problem.bound, float(np.add.reduce(np.abs(alpha))))
        least = min(1e-11 * largest, max(AIM / (self.gram.size + TINY), 16 * EPSILON * largest))
        near = np.logical_and(rooms, rooms <= least).nonzero()[0]
        if not len(near):
            return False
        ends = np.where((high - alpha)[near] < (alpha - low)[near], high[near], low[near])
        self.gradient -= self.gram.times(near, ends - alpha[near])
        alpha[near] = ends
        return True
