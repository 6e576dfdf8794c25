"""f on the plane that a view shows, as a function of places in the user's own units."""

from dataclasses import dataclass, replace

import numpy as np

from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.slices import Slice
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.kernels import (
    grid_points,
)
from kernelstudio.learning.training import TrainedModel


@dataclass(frozen=True, eq=False)
class Restriction:
    """`function` at origin + u·axes[0] + v·axes[1], for each place (u, v)."""

    function: DecisionFunction
    origin: Floats
    axes: Floats

    @property
    def keeps_grids(self) -> bool:
        """Whether a grid of places is a grid in the function's own plane."""
        return len(self.origin) == 2 and not (self.axes[0, 1] or self.axes[1, 0])

    def __call__(self, points: Floats) -> Floats:
        return self.function(self.origin + points @ self.axes)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        if not self.axes[1].any():  # a number line
            return np.tile(self(grid_points(xs, np.zeros(1))), (len(ys), 1))
        if self.keeps_grids:
            (x, y), (across, up) = self.origin, self.axes.diagonal()
            return self.function.on_grid(x + xs * across, y + ys * up)
        return self(grid_points(xs, ys)).reshape(len(ys), len(xs))


def on_slice(trained: TrainedModel, plane: Slice, function: DecisionFunction) -> DecisionFunction:
    """One of the functions of `trained`, as a function of the places (u, v) on `plane`."""
    origin, axes = trained.inputs(plane.origin[None])[0], plane.axes[:, trained.feature_columns]
    if trained.scaler:
        axes = axes / trained.scaler.spread
    if isinstance(function, Constant) or (np.array_equal(axes, np.eye(2)) and not origin.any()):
        return function
    if isinstance(function, Hyperplane) and function.kernel.is_linear:
        b = float(function(origin[None])[0])
        return Hyperplane(function.kernel, axes @ function.w, np.zeros(2), b)
    if isinstance(function, Expansion) and len(origin) > 2:
        centres, weights, origin, axes = function.kernel.expansion_on_plane(
            function.centres, function.weights, origin, axes
        )
        function = replace(function, centres=centres, weights=weights)
    return Restriction(function, origin, axes)
