"""Evaluates f on the plane that a view shows, at places that are given in the user's own units."""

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


@dataclass(frozen=True, eq=False)
class Restriction:
    """A function of the place (u, v), which is `function` at origin + u·axes[0] + v·axes[1]."""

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


@dataclass(frozen=True, eq=False)
class InBands:
    """A function on a slice with a category as an axis. It is constant in each word's band."""

    function: DecisionFunction
    plane: Slice

    def __call__(self, points: Floats) -> Floats:
        return self.function(self.plane.inputs(points))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        types = self.plane.preparation.dataset.types
        (across, columns), (up, rows) = (
            np.unique(0 * at if column is None else types[column].nearest(at), return_inverse=True)
            for column, at in zip(self.plane.columns, (xs, ys), strict=True)
        )
        return self(grid_points(across, up)).reshape(len(up), len(across))[np.ix_(rows, columns)]


def on_slice(plane: Slice, function: DecisionFunction) -> DecisionFunction:
    """Turns a function of the kernel's inputs into a function of the places (u, v) on `plane`."""
    origin, axes = plane.origin, plane.axes
    if not (plane.is_flat or isinstance(function, Constant)):
        return InBands(function, plane)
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
