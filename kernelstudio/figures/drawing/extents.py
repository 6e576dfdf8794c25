"""The ranges that axes and colour scales must cover. An animation shares them among its frames."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.figures.drawing.markers import BOLD_RINGS_UP_TO, FINE_RINGS_UP_TO
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.models.plot import Case
from kernelstudio.solved_study import SolvedStudy

# Every axis leaves more room than this share of its range, so a smaller excess needs no new axis.
SLIGHT = 0.02


class Extents:
    """The ranges of a still picture, whose scales fit its own values."""

    are_shared = False
    most_rings = 0  # rings and margins are styled as if a picture had at least this many rings

    def covering(self, name: Hashable, values: ArrayLike) -> Floats:
        """Returns values whose least and greatest, along the first axis, the scale must reach."""
        return np.asarray(values, dtype=float)


OWN_EXTENTS = Extents()


class SharedExtents(Extents):
    """The ranges of an animation, which grow to hold the values of every frame so far."""

    are_shared = True

    def __init__(self) -> None:
        self.growths = 0
        self._ranges: dict[Hashable, Floats] = {}

    def count_rings(self, solved: SolvedStudy) -> None:
        """Counts a frame's rings. More rings are drawn finer, and all frames use the finest."""
        fits = solved.trained.fits if solved.trained else ()
        count = sum(np.count_nonzero(fit.cases != Case.OUTSIDE) for fit in fits)
        for limit in (BOLD_RINGS_UP_TO, FINE_RINGS_UP_TO):
            if self.most_rings <= limit < min(count, len(solved.study.dataset)):
                self.most_rings = limit + 1
                self.growths += 1

    def covering(self, name: Hashable, values: ArrayLike) -> Floats:
        finite = np.where(np.isfinite(values), values, np.nan)
        known = self._ranges.get(name, np.full((2, *finite.shape[1:]), np.nan))
        both = np.concatenate([known, finite])
        wider = np.array([np.fmin.reduce(both), np.fmax.reduce(both)])
        is_new = np.isnan(known) & ~np.isnan(wider)
        if (is_new | (abs(wider - known) > SLIGHT * (known[1] - known[0]))).any():
            self._ranges[name] = known = wider
            self.growths += 1
        return known
