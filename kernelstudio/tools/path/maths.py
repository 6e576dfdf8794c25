"""The soft-margin SVM for every C in a range.

While no point changes its case (λ = 0, on the margin, λ at its bound), λ is linear in C. The solver
gives one optimum, and the KKT conditions say how far that line stays optimal on either side. Gaps
are filled in the same way, so ties and singular matrices need no rules of their own.

Source for the linear pieces: Hastie, Rosset, Tibshirani and Zhu, "The entire regularization path
for the support vector machine" (2004).
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.kernels.gram import LiftedGram, gram_of
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Solution, solve

POINT_LIMIT = 1_000
# A path has a few pieces for each point. Far more means that rounding has taken over.
PIECE_LIMIT = 6_000
# A piece goes on until a KKT condition is broken by this much more than at its solved C.
LEEWAY = 1e-9
# A gap is entered this share of C past its start, and one narrower than the least is left.
PROBE, LEAST_GAP = 1e-3, 1e-6


class PathPiece(NamedTuple):
    """A range of C, from `start` to `end`, over which every λ is linear in C.

    In the formulas below, δ = C − `solved_at`.
    """

    start: float
    end: float
    solved_at: float
    multipliers: Floats  # λ = multipliers + δ·rates
    rates: Floats
    is_full: Mask  # which λ are at their bounds
    norm_terms: tuple[float, float, float]  # ‖w‖², by powers of δ

    def at(self, C: float) -> Floats:
        return np.maximum(self.multipliers + (C - self.solved_at) * self.rates, 0.0)


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    solution: Solution  # for any one C
    span: tuple[float, float]  # of C, as asked for. The pieces stop short if rounding forces it.
    pieces: tuple[PathPiece, ...]

    @cached_property
    def edges(self) -> Floats:
        """The values of C at which each piece starts, and at which the last one ends."""
        return np.array([*(piece.start for piece in self.pieces), self.pieces[-1].end])

    @cached_property
    def support_counts(self) -> Indices:
        return np.array([np.count_nonzero(piece.multipliers) for piece in self.pieces])

    @cached_property
    def full_counts(self) -> Indices:
        return np.array([np.count_nonzero(piece.is_full) for piece in self.pieces])

    @property
    def hard_from(self) -> float | None:
        """The C above which no λ is at its bound, so that the solution is the hard margin's."""
        last = self.pieces[-1]
        if last.is_full.any():
            return None
        return float((last.multipliers / self.solution.dataset.point_weights).max())

    def piece_at(self, C: float) -> PathPiece:
        return self.pieces[int(np.searchsorted(self.edges[1:-1], C))]

    def margins(self, penalties: Floats) -> Floats:
        """Returns 1/‖w‖ for each C, or NaN where w = 0."""
        pieces = [self.piece_at(C) for C in penalties.tolist()]
        delta = penalties - [piece.solved_at for piece in pieces]
        constant, linear, square = np.transpose([piece.norm_terms for piece in pieces])
        norms = constant + delta * (linear + delta * square)
        return np.where(norms > 0, norms, np.nan) ** -0.5


def trace_path(
    solution: Solution, span: tuple[float, float], progress: Progress = unwatched
) -> PenaltyPath:
    """Traces the path for the points and kernel of a soft-margin SVM. Raises InputError."""
    dataset, (low, high) = solution.dataset, span
    if not dataset.has_two_classes:
        raise InputError(tr("This tool needs points of both classes. Add a point of each class."))
    if len(dataset) > POINT_LIMIT:
        message = tr(
            "This tool can vary C for up to {limit:,} points, but the dataset has {count:,}."
        )
        raise InputError(message.format(limit=POINT_LIMIT, count=len(dataset)))
    gram, every = gram_of(solution.kernel, dataset.points, progress), np.arange(len(dataset))
    features = gram.features if isinstance(gram, LiftedGram) else None
    with np.errstate(all="ignore"):  # the solver refuses a matrix that overflows
        matrix = gram.block(every, every)
    pieces: list[PathPiece] = []
    ahead: list[PathPiece] = []  # found beyond a gap, the nearest last
    reached, latest = low, None
    while reached < high and len(pieces) + len(ahead) < PIECE_LIMIT:
        goal = ahead[-1].start if ahead else high
        if goal <= reached * (1 + LEAST_GAP):
            pieces.append(ahead.pop() if ahead else pieces.pop()._replace(end=high))
            reached = pieces[-1].end
            continue
        progress(math.log(reached / low) / math.log(high / low))
        probe = min(reached * (1 + PROBE), (reached + goal) / 2)
        latest = solve(dataset, solution.settings.with_values(C=probe), previous=latest)
        if (fit := latest.svm) is None:
            break
        if fit.is_indefinite:
            raise InputError(
                tr(
                    "This is not a valid kernel, so one value of C can have several solutions."
                    " Choose another kernel."
                )
            )
        ahead.append(_piece(fit, matrix, features, reached, goal))
    if not pieces:
        raise InputError(
            tr("Rounding errors would make the chart wrong. Standardise the features.")
        )
    return PenaltyPath(solution, span, tuple(pieces))


def _piece(
    fit: SvmFit, matrix: Floats, features: Floats | None, low: float, high: float
) -> PathPiece:
    """Returns the piece that contains `fit`, limited to C from `low` to `high`."""
    C, y, multipliers, weights = fit.bound, fit.labels, fit.multipliers, fit.dataset.point_weights
    is_full = multipliers >= fit.bounds
    free = np.flatnonzero((multipliers > 0) & ~is_full)
    direction, b_rate = np.where(is_full, y * weights, 0.0), 0.0  # of α = λy, for each unit of C
    if len(free) and is_full.any():
        # The free points stay on their margins, and Σα stays 0.
        system = np.ones((len(free) + 1, len(free) + 1))
        system[:-1, :-1], system[-1, -1] = matrix[np.ix_(free, free)], 0.0
        pull = -np.append(matrix[free] @ direction, direction.sum())
        answer = _solved(system, pull)
        direction[free], b_rate = answer[:-1], answer[-1]
    rates, sums = y * direction, matrix @ direction
    gaps, gap_rates = y - fit.decision, -(sums + b_rate)
    can_rise, can_fall = (
        np.where(y > 0, ~is_full, multipliers > 0),
        np.where(y > 0, multipliers > 0, ~is_full),
    )
    # Each condition is a room that must not fall below 0, and the rate at which it changes.
    if len(free):
        rooms = np.concatenate((-gaps[can_rise], gaps[can_fall]))
        slopes = np.concatenate((-gap_rates[can_rise], gap_rates[can_fall]))
    else:  # nothing fixes b, so it is enough that some b suits every pair
        rooms = np.subtract.outer(gaps[can_fall], gaps[can_rise]).ravel()
        slopes = np.subtract.outer(gap_rates[can_fall], gap_rates[can_rise]).ravel()
    in_box = np.concatenate((multipliers[free], (fit.bounds - multipliers)[free]))
    rooms = np.concatenate(
        (np.maximum(rooms, 0) + LEEWAY + 10 * fit.rounding, in_box + LEEWAY * multipliers.max())
    )
    slopes = np.concatenate((slopes, rates[free], (weights - rates)[free]))
    back = (rooms[slopes > 0] / slopes[slopes > 0]).min(initial=math.inf)
    on = (rooms[slopes < 0] / -slopes[slopes < 0]).min(initial=math.inf)
    terms = fit.norm_squared, 2 * float(fit.coefficients @ sums), float(direction @ sums)
    if fit.is_flat:  # then w = 0 for every C
        terms = 0.0, 0.0, 0.0
    elif features is not None:  # w itself keeps digits that the sums over K lose at a high C
        w, turn = features @ fit.coefficients, features @ direction
        terms = float(w @ w), 2 * float(w @ turn), float(turn @ turn)
    return PathPiece(max(low, C - back), min(high, C + on), C, multipliers, rates, is_full, terms)


def _solved(system: Floats, pull: Floats) -> Floats:
    """Solves a linear system. If it is singular, returns the solution of least norm."""
    try:
        return np.asarray(np.linalg.solve(system, pull), np.float64)
    except np.linalg.LinAlgError:
        return np.asarray(np.linalg.lstsq(system, pull, rcond=None)[0], np.float64)
