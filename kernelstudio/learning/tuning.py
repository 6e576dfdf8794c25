"""Rules of thumb for C and γ, from the points or from a solution that went wrong."""

import math

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels import GAMMA, Gaussian, Laplacian, squared_distances
from kernelstudio.learning.solution import Classifier

# The kernels whose γ sets a width: κ falls to 1/e where γ·distance^power is 1.
WIDTH_POWERS = {Gaussian.name: 2, Laplacian.name: 1}


def _some(points: Floats, most: int) -> Floats:
    return points[np.linspace(0, len(points) - 1, min(most, len(points))).astype(np.intp)]


def _neighbour_distance(points: Floats, rank: int) -> float:
    """How far a typical point is from its `rank`-th nearest neighbour, leaving out its copies."""
    distances = []
    for squares in squared_distances(_some(points, 15), points):
        others = squares[squares > 0]
        if len(others):
            place = min(rank, len(others)) - 1
            distances.append(math.sqrt(np.partition(others, place)[place]))
    return float(np.median(distances)) if distances else 1.0


def suited_gamma(points: Floats, space: str) -> float:
    """A round γ under which each point reaches a neighbourhood: more than itself, less than all."""
    rank = max(round(math.sqrt(len(points))), len(points) // 15)
    gamma = 1 / (2 * max(_neighbour_distance(points, rank), 1e-100) ** WIDTH_POWERS[space])
    return float(np.clip(float(f"{gamma:.0e}"), *GAMMA.limits))


def is_narrow(points: Floats, space: str, gamma: float) -> bool:
    """Whether the kernel has died away before it reaches a typical point's nearest few."""
    return gamma * _neighbour_distance(points, 4) ** WIDTH_POWERS[space] >= 1


def loosened_penalty(classifier: Classifier) -> float:
    """A power of ten for C, well past the value at which points of both classes reach the margin.

    Until they do, C only scales f, so that value follows from how far f spreads now.
    """
    assert classifier.bound is not None
    labels, margins = classifier.labels, classifier.functional_margin
    positive, negative = margins[labels > 0].max(), margins[labels < 0].max()
    # A larger class is at its margin from the start, so only the smaller one has to travel.
    spread = min(positive, 1) + min(negative, 1)
    if spread <= 0:
        return math.inf
    return float(10.0 ** math.ceil(math.log10(10 * classifier.bound * 2 / spread) - 1e-9))


def best_balanced_accuracy(classifier: Classifier) -> float:
    """The mean of the two classes' accuracies, had b been chosen for that alone."""
    order = np.argsort(classifier.decision)
    is_positive = classifier.labels[order] > 0
    gain = np.cumsum(np.where(is_positive, -1 / is_positive.sum(), 1 / (~is_positive).sum()))
    # A threshold cannot fall between equal values.
    can_cut = np.diff(classifier.decision[order]) > classifier.rounding
    return (1 + float(gain[:-1][can_cut].max(initial=0))) / 2
