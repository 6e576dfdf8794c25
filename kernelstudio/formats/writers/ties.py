"""Thresholds that let another program, with larger rounding errors, break ties as we do."""

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.training import TrainedModel

# The most that another program makes of an f of 0, as a share of b, or of 1 if b is smaller.
_ON_THE_BOUNDARY = 1e-4


def tie_threshold(trained: TrainedModel) -> float:
    """Returns how near to 0 an f must be to count as 0. It is 0 unless a row lies on a boundary."""
    room, has_ties = clearances(trained)
    largest = _ON_THE_BOUNDARY * max(1.0, *(abs(fit.b) for fit in trained.fits))
    return float(f"{min(largest, room.min(initial=np.inf) / 2):.0e}") if has_ties else 0.0


def clearances(trained: TrainedModel) -> tuple[Floats, bool]:
    """Returns how far f is from changing each answer, and whether any row is on a boundary.

    The distances are only for the rows that are not on a boundary.
    """
    values = trained.own_decision
    level = max(fit.rounding for fit in trained.fits)
    if trained.machines[0].pair.negative is None:
        values = values.max(axis=0) - np.sort(values, axis=0)[:-1]
    elif len(trained.fits) > 1:  # if a class wins all its pairs, the other pairs do not matter
        scores, pairs = trained.scores(values), np.array([m.pair for m in trained.machines])
        wins_all = scores.max(axis=0) == len(np.unique(pairs)) - 1
        values = values[(pairs[:, :, None] == scores.argmax(axis=0)).any(axis=1) | ~wins_all]
    elif not trained.settings.task.needs_classes:
        level = getattr(trained.fits[0], "tolerance", level)
    sizes = np.abs(values)
    return sizes[sizes > level], bool((sizes <= level).any())
