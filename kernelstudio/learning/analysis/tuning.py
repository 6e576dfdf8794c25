"""Rules of thumb for C and γ, from the points or from a solution that went wrong."""

import math

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian, Laplacian
from kernelstudio.learning.models.svm import SvmFit

# The kernels whose γ sets a width: κ falls to 1/e where γ·distance^power is 1.
WIDTH_POWERS = {Gaussian.name: 2, Laplacian.name: 1}


def _some(points: Floats, most: int) -> Floats:
    return points[np.linspace(0, len(points) - 1, min(most, len(points))).astype(np.intp)]


def _neighbour_distance(points: Floats, rank: int) -> float:
    """How far a typical point is from its `rank`-th nearest neighbour, leaving out its copies."""
    distances = []
    for point in _some(points, 15):
        squares = ((points - point) ** 2).sum(axis=1)
        others = squares[squares > 0]
        if len(others):
            place = min(rank, len(others)) - 1
            distances.append(math.sqrt(np.partition(others, place)[place]))
    return float(np.median(distances)) if distances else 1.0


def suited_gamma(points: Floats, space: str) -> float:
    """A round γ for points of shape (N, d), at which the kernel's argument is about 1.

    Under a kernel of distance, each point then reaches a neighbourhood: more than itself, and
    less than all. Under any other, γ·x·x is 1 for a typical point.
    """
    if power := WIDTH_POWERS.get(space):
        rank = max(round(math.sqrt(len(points))), len(points) // 15)
        size = 2 * _neighbour_distance(points, rank) ** power
    else:
        size = float((points**2).sum(axis=1).mean()) or 1.0
    gamma = 1 / max(size, 1e-100)
    return float(np.clip(float(f"{gamma:.0e}"), *GAMMA.limits))


def is_narrow(points: Floats, space: str, gamma: float) -> bool:
    """Whether the kernel has died away before it reaches a typical point's nearest few."""
    return gamma * _neighbour_distance(points, 4) ** WIDTH_POWERS[space] >= 1


def loosened_penalty(classifier: SvmFit) -> float:
    """A power of ten for C, well past the value at which points of both classes reach the margin.

    Until they do, C only scales f, so that value follows from how far f spreads now.
    """
    labels, margins = classifier.labels, classifier.functional_margin
    positive, negative = margins[labels > 0].max(), margins[labels < 0].max()
    # A larger class is at its margin from the start, so only the smaller one has to travel.
    spread = min(positive, 1) + min(negative, 1)
    if spread <= 0:
        return math.inf
    return float(10.0 ** math.ceil(math.log10(10 * classifier.bound * 2 / spread) - 1e-9))
