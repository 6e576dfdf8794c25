"""Which three coordinates the lifted view gives to a point, and where the plane lies among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.figures.lifted.feature_axes import feature_axes
from kernelstudio.figures.lifted.inputs import Inputs
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.projection import Projection, over_inputs, project
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import DecisionFunction, Hyperplane
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution

# A projection's axes depend on the frames before it. They are kept here, so that an export of the
# solution on screen looks just as the user sees it.
_projected: WeakKeyDictionary[Solution, Projection] = WeakKeyDictionary()

# From the nodes along each input to their three coordinates, with shape (3, len(ys), len(xs)).
GridMap = Callable[[Floats, Floats], Floats]


class EmbeddingKind(Enum):
    LIFT = auto()
    FEATURE_MAP = auto()
    PROJECTION = auto()
    COMPONENTS = auto()
    SURFACE = auto()
    FLAT = auto()  # nothing lifts the points


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane, given by the function normal·(p − anchor) + level of a position p.

    The function is f, or a regression's residual.
    """

    normal: Floats
    anchor: Floats
    level: float

    def __call__(self, positions: Floats) -> Floats:
        return (positions - self.anchor) @ self.normal + self.level


@dataclass(frozen=True, eq=False)
class Embedding:
    kind: EmbeddingKind
    inputs: Inputs
    names: tuple[str, str, str]  # empty where the space has no such axis
    points: Floats
    on_grid: GridMap | None  # None if the points do not lie on a surface or a curve
    plane: Plane | None = None
    keeps_inputs: bool = True  # whether the floor is the inputs' own line or plane
    is_planar: bool = False  # then it has no second axis, and is seen face-on
    projection: Projection | None = None
    is_indefinite: bool = False
    origin: Floats | None = None  # set only if the picture must show the origin
    # Positions that the box must hold besides the points.
    in_sight: Floats = field(default_factory=lambda: np.empty((0, 3)))
    knee: float | None = None  # the height beyond which heights are compressed

    @property
    def is_feature_space(self) -> bool:
        return self.kind not in (EmbeddingKind.SURFACE, EmbeddingKind.FLAT)


def _along(axes: Sequence[int], coordinates: ArrayLike) -> Floats:
    """Places each row of `coordinates` on one of these `axes`, and fills the other axes with 0."""
    given = np.asarray(coordinates)
    positions = np.zeros((3, *given.shape[1:]))
    positions[list(axes[: len(given)])] = given
    return positions


def _named(axes: Sequence[int], names: Sequence[str]) -> tuple[str, str, str]:
    by_axis = dict(zip(axes, names, strict=False))
    return by_axis.get(0, ""), by_axis.get(1, ""), by_axis.get(2, "")


def _over_inputs(
    kind: EmbeddingKind, inputs: Inputs, name: str, heights: Floats, height_on_grid: GridMap
) -> Embedding:
    def on_grid(xs: Floats, ys: Floats) -> Floats:
        nodes = np.empty((3, len(ys), len(xs)))
        nodes[0], nodes[1], nodes[2] = xs, ys[:, None], height_on_grid(xs, ys)
        return nodes

    names, points = (*inputs.place_names, name), np.column_stack([inputs.places, heights])
    sheet = on_grid if inputs.lie_on_a_sheet else None
    return Embedding(kind, inputs, names, points, sheet, is_planar=inputs.is_line)


def surface(inputs: Inputs, name: str, heights: Floats, function: DecisionFunction) -> Embedding:
    """Returns the embedding with the points at `heights`, and `function` as its surface."""

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return over_inputs(function, len(inputs.feature_names), xs, ys)

    return _over_inputs(EmbeddingKind.SURFACE, inputs, name, heights, on_grid)


def flat(inputs: Inputs) -> Embedding:
    heights = np.zeros(len(inputs.places))
    return _over_inputs(EmbeddingKind.FLAT, inputs, "", heights, lambda xs, ys: 0 * xs)


def against_prediction(fit: Fit, inputs: Inputs, decision: Floats, targets: Floats) -> Embedding:
    """Returns a 2-D plot of the targets against f, for when there are too many features."""
    return Embedding(
        EmbeddingKind.SURFACE,
        inputs,
        ("f(x)", "", fit.dataset.value_name),
        _along((0, 2), [decision, targets]).T,
        None,
        Plane(np.array([-1.0, 0.0, 1.0]), np.zeros(3), 0.0),
        keeps_inputs=False,
        is_planar=True,
    )


def components(fit: Fit, inputs: Inputs) -> Embedding:
    functions, columns = fit.functions[:3], fit.columns()[:3]
    axes = (0, 1, 2) if len(functions) == 3 else (0, 2)
    values = [inputs.extended(each.values, f) for each, f in zip(columns, functions, strict=False)]

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return _along(axes, [over_inputs(f, fit.dataset.dimension, xs, ys) for f in functions])

    return Embedding(
        EmbeddingKind.COMPONENTS,
        inputs,
        _named(axes, [column.label for column in columns]),
        _along(axes, values).T,
        on_grid if inputs.lie_on_a_sheet else None,
        keeps_inputs=False,
        is_planar=len(axes) == 2,
    )


def exact_space(
    solution: Solution, inputs: Inputs, axes: tuple[int, ...], *, needs_origin: bool
) -> Embedding | None:
    """Returns the embedding in the feature space itself, or None if that needs more axes."""
    kernel, points, fit = solution.kernel, solution.dataset.points, solution.fit
    own = inputs.feature_names
    shown = feature_axes(kernel, points[:1], own, len(axes), needs_origin=needs_origin)
    if shown is None:
        return None
    names, order = [axis.name for axis in shown], [axis.feature for axis in shown]

    def lifted(rows: Floats) -> Floats:
        features = kernel.features(rows)
        assert features is not None
        return _along(axes, features.T[order])

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return lifted(grid_points(xs, ys)[:, : len(own)]).reshape(3, len(ys), len(xs))

    plane, positions = None, inputs.extended(lifted(points).T, lambda rows: lifted(rows).T)
    if fit is not None and not fit.is_flat:
        f = fit.function
        assert isinstance(f, Hyperplane)
        # A constant feature that has no axis is part of the level.
        first = kernel.features(points[:1])
        assert first is not None
        level = f.b + float(np.delete(f.w * (first[0] - f.origin), order).sum())
        plane = Plane(_along(axes, f.w[order]), _along(axes, f.origin[order]), level)
    is_planar = 1 not in axes[: len(shown)] and (inputs.is_line or len(axes) == 2)
    # With one input, a regression's floor can have a second feature that is not an input.
    keeps_inputs = inputs.lie_on_a_sheet and tuple(names[: len(own)]) == own
    return Embedding(
        EmbeddingKind.LIFT if kernel.is_lift and kernel.keeps_inputs else EmbeddingKind.FEATURE_MAP,
        inputs.widened((0, 0)) if needs_origin and keeps_inputs else inputs,
        _named(axes, names),
        positions,
        on_grid if inputs.lie_on_a_sheet else None,
        plane,
        keeps_inputs and is_planar == inputs.is_line,
        is_planar,
    )


def projected_space(
    solution: Solution,
    inputs: Inputs,
    axes: tuple[int, ...],
    previous: Projection | None,
    progress: Progress,
    *,
    needs_origin: bool,
    is_draft: bool,
) -> Embedding:
    fit = solution.fit
    projection = _projected[solution] = project(
        solution.kernel,
        solution.dataset.points,
        fit,
        _projected.get(solution, previous),
        dimension=len(axes),
        is_draft=is_draft,
        progress=progress,
    )
    names = [tr("component {number}").format(number=k + 1) for k in range(len(axes))]
    plane = None
    if fit is not None and projection.norm is not None:
        if inputs.targets is not None:  # the plane then rises from left to right
            axes = axes[::-1]
        names[-1] = tr("along w")
        plane = Plane(_along(axes[-1:], [projection.norm]), np.zeros(3), fit.b)
    zero = projection.origin if needs_origin else np.zeros(len(axes))

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return _along(axes, projection.on_grid(xs, ys) - zero[:, None, None])

    points = inputs.extended(projection.points, projection.at)
    return Embedding(
        EmbeddingKind.PROJECTION,
        inputs,
        _named(axes, names),
        _along(axes, (points - zero).T).T,
        on_grid if inputs.lie_on_a_sheet else None,
        plane,
        keeps_inputs=False,
        is_planar=1 not in axes,
        projection=projection,
    )
