"""Seeded two-class problems of the kinds that are hard for a solver."""

import numpy as np

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve

KINDS = ("plain", "duplicates", "grid", "weighted")


def awkward(kind, space, seed, model="soft", count=14, **values):
    random = np.random.default_rng(seed)
    points, labels = random.normal(size=(count, 2)), np.resize([1, -1], count)
    weights = random.choice([0.2, 1, 3.5], count) if kind == "weighted" else None
    if kind == "duplicates":  # within a class, and across the two
        points[1], points[4], points[7] = points[0], points[2], points[5]
    if kind == "grid":
        points, labels[2:] = np.round(points), random.choice([1, -1], count - 2)
    if kind == "apart":
        points[:, 0] = labels * (0.3 + np.abs(points[:, 0]))
        points[4] = points[2]
    return solve(Dataset.binary(points, labels, weights=weights), Settings(model, space, values))


def dual_of(solution, multipliers):
    points, alpha = solution.dataset.points, multipliers * solution.dataset.labels
    return multipliers.sum() - alpha @ solution.kernel(points, points) @ alpha / 2


def violation_of(solution, multipliers, bounds):
    """Returns the KKT violation: how far the lower bound on b exceeds the upper bound."""
    points, y = solution.dataset.points, solution.dataset.labels
    wanted = y - solution.kernel(points, points) @ (multipliers * y)
    near = 1e-8 * multipliers.max()
    is_used, has_room = multipliers > near, multipliers < bounds - near
    floors, ceilings = np.where(y > 0, has_room, is_used), np.where(y > 0, is_used, has_room)
    return max(0, wanted[floors].max() - wanted[ceilings].min())
