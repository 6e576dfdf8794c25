"""The linear system behind a step of Newton's method or of the interior-point method.

Each point has a weight s > 0 and a number r. The system asks for the changes Δc and Δb with

    Δc = r − s·Δf  at every point,   where  Δf = KΔc + Δb  and  ΣΔc = −excess.

This is a ridge regression with weights. It can be solved for c, which has an entry for each point,
or for w = Φc, which has an entry for each explicit feature.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.linalg.cholesky import Panels, solver_of
from kernelstudio.learning.progress import Progress

# A product of matrices with this many multiplications takes a few milliseconds.
AT_ONCE = 100_000_000


class RidgeInCoefficients:
    """Solves the system through a factor of I + √S·K·√S, which costs N³/3 for N points."""

    def __init__(
        self, panels: Panels, weights: Floats, progress: Progress, *, is_definite: bool = True
    ) -> None:
        """Takes the `panels` of K. Without `is_definite`, K may have negative eigenvalues."""
        self.weights, root = weights, np.sqrt(weights)

        def scaled(start: int, stop: int) -> Floats:
            rows = root[start:stop, None] * panels(start, stop)
            rows *= root[:stop]
            rows.ravel()[start :: stop + 1] += 1
            return rows

        solved = solver_of(len(root), scaled, progress, is_definite=is_definite)
        self.without_offset: Callable[[Floats], Floats] = lambda r: root * solved(r / root)

    @cached_property
    def _per_offset(self) -> Floats:
        return self.without_offset(self.weights)

    def changes(self, right: Floats, excess: float) -> tuple[Floats, float]:
        """Returns Δc and Δb, where `right` is r."""
        change = self.without_offset(right)
        offset = float((excess + change.sum()) / self._per_offset.sum())
        return change - offset * self._per_offset, offset

    def rise(self, right: Floats, excess: float) -> tuple[Floats, float]:
        """Returns Δf and Δb."""
        change, offset = self.changes(right, excess)
        return (right - change) / self.weights, offset


class RidgeInFeatures:
    """Solves the system for w and b, which costs N·m² for N points and m features."""

    def __init__(self, features: Floats, weights: Floats, progress: Progress) -> None:
        """Takes the `features` with a column for each point. Their last row is all ones, for b."""
        self._features, size = features, len(features)

        def moments(start: int, stop: int) -> Floats:
            weighted = features[start:stop] * weights
            step = 256 + AT_ONCE // ((stop - start) * stop)
            rows: Floats = weighted[:, :step] @ features[:stop, :step].T
            for first in range(step, len(weights), step):
                progress(None)
                rows += weighted[:, first : first + step] @ features[:stop, first : first + step].T
            rows.ravel()[start : -1 if stop == size else None : stop + 1] += 1  # b has no ridge
            return rows

        self._solved = solver_of(size, moments, progress)

    def rise(self, right: Floats, excess: float) -> tuple[Floats, float]:
        """Returns Δf and Δb, where `right` is r."""
        pull = self._features.dot(right)
        pull[-1] += excess
        plane = self._solved(pull)
        return plane.dot(self._features), plane.item(-1)
