"""Which three coordinates the lifted view gives to a point, and where the plane lies among them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.figures.lifted.feature_axes import feature_axes
from kernelstudio.figures.lifted.inputs import Inputs
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.projection import Projection, over_inputs, project
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import Hyperplane
from kernelstudio.learning.kernels.definiteness import is_indefinite
from kernelstudio.learning.kernels.gram import KernelGram, gram_of
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.tasks import Task
from kernelstudio.solved_study import SolvedStudy

# A projection's axes depend on the frames before it. An export of a solution that is on screen
# finds them here, and so comes out as the user sees it.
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
    """Its value at a position p is normal·(p − anchor) + level: f, or a regression's residual."""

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
    on_grid: GridMap | None  # None where no sheet or curve would hold the points
    plane: Plane | None = None
    keeps_inputs: bool = True  # whether the floor is the inputs' own line or plane
    is_planar: bool = False  # then it has no second axis, and is seen face-on
    projection: Projection | None = None
    is_indefinite: bool = False
    origin: Floats | None = None  # where it matters
    # Positions that the box must hold besides the points.
    in_sight: Floats = field(default_factory=lambda: np.empty((0, 3)))
    knee: float | None = None  # the height beyond which heights are compressed

    @property
    def is_feature_space(self) -> bool:
        return self.kind not in (EmbeddingKind.SURFACE, EmbeddingKind.FLAT)


def embed(solved: SolvedStudy, previous: Projection | None, progress: Progress) -> Embedding:
    solution, fit, inputs = solved.solution, solved.fit, Inputs.of(solved)
    if solution is None:
        return _flat(inputs)
    task, wants_features = solution.settings.task, solved.study.lifted_as == "features"
    indefinite = solution.status is Status.INDEFINITE_KERNEL
    if task is Task.EMBEDDING:
        if fit and wants_features:
            return replace(_components(fit, inputs), is_indefinite=indefinite)
    elif (wants_features or fit is None) and (exact := _exact(solution, inputs)):
        is_finite = np.isfinite(exact.points[: len(solution.dataset)]).all()
        return _completed(exact, solution) if is_finite else _flat(inputs)
    elif wants_features and len(solution.dataset):
        indefinite = indefinite or _turns_out_indefinite(solution, progress)
        if not indefinite:
            try:
                projected = _projection(solution, inputs, previous, solved.is_draft, progress)
            except OverflowError:
                return _flat(inputs)
            return _completed(projected, solution)
    shown = (
        _flat(inputs) if fit is None else _surface(fit, inputs, task, solved.study.view.component)
    )
    return replace(shown, is_indefinite=indefinite)


def _turns_out_indefinite(solution: Solution, progress: Progress) -> bool:
    """The perceptron does not examine the kernel as it solves."""
    if solution.kernel.is_mercer or solution.status is Status.OPTIMAL:
        return False
    gram = gram_of(solution.kernel, solution.dataset.points, progress)
    return isinstance(gram, KernelGram) and math.isfinite(gram.size) and is_indefinite(gram)


def _along(axes: Sequence[int], coordinates: ArrayLike) -> Floats:
    """Coordinates, which run along the first dimension, set on these of the three axes."""
    given = np.asarray(coordinates)
    positions = np.zeros((3, *given.shape[1:]))
    positions[list(axes[: len(given)])] = given
    return positions


def _named(axes: Sequence[int], names: Sequence[str]) -> tuple[str, str, str]:
    by_axis = dict(zip(axes, names, strict=False))
    return by_axis.get(0, ""), by_axis.get(1, ""), by_axis.get(2, "")


def _axes_for(solution: Solution) -> tuple[int, ...]:
    """Those left to feature space. A target takes the height, and a number line stays planar."""
    if solution.settings.task is Task.REGRESSION:
        return 0, 1
    return (0, 2) if solution.dataset.dimension == 1 else (0, 1, 2)


def _over_inputs(
    kind: EmbeddingKind, inputs: Inputs, name: str, heights: Floats, height_on_grid: GridMap
) -> Embedding:
    def on_grid(xs: Floats, ys: Floats) -> Floats:
        nodes = np.empty((3, len(ys), len(xs)))
        nodes[0], nodes[1], nodes[2] = xs, ys[:, None], height_on_grid(xs, ys)
        return nodes

    names, points = (*inputs.place_names, name), np.column_stack([inputs.places, heights])
    sheet = on_grid if inputs.is_whole else None
    return Embedding(kind, inputs, names, points, sheet, is_planar=inputs.is_line)


def _flat(inputs: Inputs) -> Embedding:
    heights = np.zeros(len(inputs.places))
    return _over_inputs(EmbeddingKind.FLAT, inputs, "", heights, lambda xs, ys: 0 * xs)


def _surface(fit: Fit, inputs: Inputs, task: Task, component: int) -> Embedding:
    function, name, targets = fit.function, "f(x)", inputs.targets
    heights = decision = inputs.extended(fit.decision, function)
    if task is Task.EMBEDDING:
        component = min(component, len(fit.functions) - 1)
        function, (_, name, heights) = fit.functions[component], fit.columns()[component]
        heights = inputs.extended(heights, function)
    elif task is Task.REGRESSION and targets is not None:
        name, heights = fit.dataset.value_name, targets
        if not inputs.is_whole:
            return _against_prediction(fit, inputs, decision, targets)

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return over_inputs(function, fit.dataset.dimension, xs, ys)

    surface = _over_inputs(EmbeddingKind.SURFACE, inputs, name, heights, on_grid)
    if task is Task.REGRESSION:
        return replace(surface, in_sight=np.column_stack([inputs.places, decision]))
    if task is Task.EMBEDDING:
        return surface
    plane = None if fit.is_flat else Plane(np.array([0.0, 0.0, 1.0]), np.zeros(3), 0.0)
    levels = np.array([(*inputs.places[0], level) for level in (0.0, *fit.levels)])
    return replace(surface, plane=plane, in_sight=levels)


def _against_prediction(fit: Fit, inputs: Inputs, decision: Floats, targets: Floats) -> Embedding:
    """With too many features for a surface, f itself is the floor."""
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


def _components(fit: Fit, inputs: Inputs) -> Embedding:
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
        on_grid if inputs.is_whole else None,
        keeps_inputs=False,
        is_planar=len(axes) == 2,
    )


def _exact(solution: Solution, inputs: Inputs) -> Embedding | None:
    """The feature space itself, if the axes can hold it."""
    kernel, points, fit = solution.kernel, solution.dataset.points, solution.fit
    axes, own = _axes_for(solution), inputs.feature_names
    needs_origin = solution.settings.task is Task.NOVELTY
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
    # Beside a number line, a regression's floor has a feature that is no input.
    keeps_inputs = inputs.is_whole and tuple(names[: len(own)]) == own
    return Embedding(
        EmbeddingKind.LIFT if kernel.is_lift and kernel.keeps_inputs else EmbeddingKind.FEATURE_MAP,
        inputs.widened((0, 0)) if needs_origin and keeps_inputs else inputs,
        _named(axes, names),
        positions,
        on_grid if inputs.is_whole else None,
        plane,
        keeps_inputs and is_planar == inputs.is_line,
        is_planar,
    )


def _projection(
    solution: Solution,
    inputs: Inputs,
    previous: Projection | None,
    is_draft: bool,
    progress: Progress,
) -> Embedding:
    fit, task, axes = solution.fit, solution.settings.task, _axes_for(solution)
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
        if task is Task.REGRESSION:  # the plane then rises from left to right
            axes = axes[::-1]
        names[-1] = tr("along w")
        plane = Plane(_along(axes[-1:], [projection.norm]), np.zeros(3), fit.b)
    zero = projection.origin if task is Task.NOVELTY else np.zeros(len(axes))

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return _along(axes, projection.on_grid(xs, ys) - zero[:, None, None])

    points = inputs.extended(projection.points, projection.at)
    return Embedding(
        EmbeddingKind.PROJECTION,
        inputs,
        _named(axes, names),
        _along(axes, (points - zero).T).T,
        on_grid if inputs.is_whole else None,
        plane,
        keeps_inputs=False,
        is_planar=1 not in axes,
        projection=projection,
    )


def _completed(space: Embedding, solution: Solution) -> Embedding:
    """A feature space, with what the task adds to it: the origin, or the target as the height."""
    fit, targets = solution.fit, space.inputs.targets
    if solution.settings.task is Task.NOVELTY:
        return replace(space, origin=np.zeros(3), in_sight=np.zeros((1, 3)))
    if solution.settings.task is not Task.REGRESSION or targets is None:
        return space
    floor = space.points[:, :2]
    space = replace(
        space,
        names=(*space.names[:2], solution.dataset.value_name),
        points=np.column_stack([floor, targets]),
        # A sheet would only cover the plane, but a number line draws its curve on it.
        on_grid=space.on_grid if space.inputs.is_line and not space.is_planar else None,
    )
    if fit is None:
        return space
    f = space.plane or Plane(np.zeros(3), np.zeros(3), fit.b)
    decision = space.inputs.extended(fit.decision, fit.function)
    tube = [np.column_stack([floor, decision + level]) for level in fit.levels or (0,)]
    residual = Plane(np.array([0.0, 0.0, 1.0]) - f.normal, f.anchor, -f.level)
    return replace(space, plane=residual, in_sight=np.vstack(tube))
