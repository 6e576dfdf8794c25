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
    Gaussian,
    Laplacian,
    Linear,
    Polynomial,
    Sigmoid,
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
    if isinstance(function, Hyperplane) and isinstance(function.kernel, Linear):
        b = float(function(origin[None])[0])
        return Hyperplane(function.kernel, axes @ function.w, np.zeros(2), b)
    if isinstance(function, Expansion) and len(origin) > 2:
        return _in_few_dimensions(function, origin, axes)
    return Restriction(function, origin, axes)


def _in_few_dimensions(f: Expansion, origin: Floats, axes: Floats) -> Restriction:
    """The same values, at a cost that does not grow with the number of features."""
    if isinstance(f.kernel, Polynomial | Sigmoid):
        # x·c = (u, v, 1)·(axes[0]·c, axes[1]·c, origin·c)
        centres = f.centres @ np.vstack([axes, origin]).T
        return Restriction(replace(f, centres=centres), np.array([0.0, 0, 1]), np.eye(2, 3))
    if not isinstance(f.kernel, Gaussian | Laplacian):
        return Restriction(f, origin, axes)
    # The axes are at right angles, so a distance has a part in the plane and a part off it.
    lengths, offsets = np.linalg.norm(axes, axis=1), f.centres - origin
    directions = axes / lengths[:, None]
    feet = offsets @ directions.T
    heights = np.linalg.norm(offsets - feet @ directions, axis=1)[:, None]
    if isinstance(f.kernel, Gaussian):  # the part off the plane only scales a centre's weight
        weights = f.weights * f.kernel(heights, np.zeros((1, 1)))[:, 0]
        return Restriction(replace(f, centres=feet, weights=weights), np.zeros(2), np.diag(lengths))
    raised = replace(f, centres=np.hstack([feet, heights]))
    return Restriction(raised, np.zeros(3), lengths[:, None] * np.eye(2, 3))
