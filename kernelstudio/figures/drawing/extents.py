"""The ranges that axes and colour scales must cover. An animation shares them among its frames."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.learning.arrays import Floats

# Every axis leaves more room than this share of its range, so a smaller excess needs no new axis.
SLIGHT = 0.02


class Extents:
    """Those of a still picture, whose scales fit its own values."""

    are_shared = False

    def covering(self, name: Hashable, values: ArrayLike) -> Floats:
        """Returns values whose least and greatest, along the first axis, the scale must reach."""
        return np.asarray(values, dtype=float)


OWN_EXTENTS = Extents()


class SharedExtents(Extents):
    """Each range grows to hold the values of every frame so far."""

    are_shared = True

    def __init__(self) -> None:
        self.growths = 0
        self._ranges: dict[Hashable, Floats] = {}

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
