"""Reduces an SVM's problem to the points that determine f, which are mainly its support vectors."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.analysis.uniqueness import on_margin
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution


class ReducedProblem(NamedTuple):
    """The part of an SVM's problem that gives the same f."""

    kept: Indices
    holding_b: Indices  # those of the kept points that are no support vectors
    settings: Settings  # with μ held, if the lift would otherwise move


def core(solution: Solution) -> ReducedProblem:
    classifier, settings, points = solution.classifier, solution.settings, solution.dataset.points
    assert classifier is not None
    holding_b = _holding_b(solution)
    kept = np.union1d(classifier.support_vectors, holding_b)
    if settings.kernel(points[kept]) != solution.kernel:
        first, second = points.mean(axis=0).tolist()
        settings = replace(settings, held_mean=(first, second))
    return ReducedProblem(kept, holding_b, settings)


def _holding_b(solution: Solution) -> Indices:
    """Returns the points with λ = 0 that are still needed to fix b.

    If every λ is 0 or C, b is the middle of an interval, and such a point may set one end of it.
    """
    classifier = solution.svm
    assert classifier is not None
    is_support = classifier.multipliers > 0
    if (classifier.multipliers != classifier.bounds)[is_support].any():
        return np.empty(0, dtype=np.intp)
    # How far b can move before each point reaches the margin.
    room = np.where(on_margin(classifier), 0, np.abs(classifier.functional_margin - 1))
    stops_a_rise = (classifier.labels > 0) == is_support
    holders = []
    for side in (stops_a_rise, ~stops_a_rise):
        nearest = int(np.where(side, room, np.inf).argmin())
        spare = room[side & is_support].min() - room[nearest]
        holders.append((nearest, float(spare)))
    (_, above), (_, below) = holders
    # An interval that widens equally at both ends keeps its middle.
    if abs(above - below) <= 2 * classifier.rounding:
        return np.empty(0, dtype=np.intp)
    needed = [index for index, spare in holders if spare > classifier.rounding]
    return np.sort(np.array(needed, dtype=np.intp))
