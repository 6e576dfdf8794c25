"""How each task's points are lifted: into feature space, or onto the surface of f."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from kernelstudio.figures.lifted.embedding import (
    Embedding,
    Plane,
    against_prediction,
    components,
    exact_space,
    flat,
    projected_space,
    surface,
)
from kernelstudio.figures.lifted.inputs import Inputs
from kernelstudio.learning.analysis.projection import Projection
from kernelstudio.learning.kernels.definiteness import is_indefinite
from kernelstudio.learning.kernels.gram import KernelGram, gram_of
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.tasks import CLASSIFICATION, EMBEDDING, NOVELTY, REGRESSION, Task
from kernelstudio.solved_study import SolvedStudy


class Lifting:
    """Lifts the points of a classifier, whose plane is f = 0. The other tasks extend it."""

    # Whether the picture must show the origin of feature space.
    needs_origin: ClassVar[bool] = False

    def embed(
        self,
        solved: SolvedStudy,
        solution: Solution,
        previous: Projection | None,
        progress: Progress,
    ) -> Embedding:
        fit, inputs, axes = solution.fit, Inputs.of(solved), self.axes(solution)
        wants_features = solved.study.lifted_as == "features"
        indefinite = solution.status is Status.INDEFINITE_KERNEL
        if (wants_features or fit is None) and (
            exact := exact_space(solution, inputs, axes, needs_origin=self.needs_origin)
        ):
            is_finite = np.isfinite(exact.points[: len(solution.dataset)]).all()
            return self.completed(exact, solution) if is_finite else flat(inputs)
        if wants_features and len(solution.dataset):
            indefinite = indefinite or _turns_out_indefinite(solution, progress)
            if not indefinite:
                try:
                    projected = projected_space(
                        solution,
                        inputs,
                        axes,
                        previous,
                        progress,
                        needs_origin=self.needs_origin,
                        is_draft=solved.is_draft,
                    )
                except OverflowError:
                    return flat(inputs)
                return self.completed(projected, solution)
        shown = flat(inputs) if fit is None else self.surface(fit, inputs)
        return replace(shown, is_indefinite=indefinite)

    def axes(self, solution: Solution) -> tuple[int, ...]:
        """Returns which of the three axes show feature space. A number line uses only two."""
        return (0, 2) if solution.dataset.dimension == 1 else (0, 1, 2)

    def completed(self, space: Embedding, solution: Solution) -> Embedding:
        """Returns the embedding of a feature space, with whatever this task adds to it."""
        return space

    def surface(self, fit: Fit, inputs: Inputs) -> Embedding:
        heights = inputs.extended(fit.decision, fit.function)
        plane = None if fit.is_flat else Plane(np.array([0.0, 0.0, 1.0]), np.zeros(3), 0.0)
        levels = np.array([(*inputs.places[0], level) for level in (0.0, *fit.levels)])
        return replace(surface(inputs, "f(x)", heights, fit.function), plane=plane, in_sight=levels)


class RegionLifting(Lifting):
    """Lifts the points of a one-class model, whose plane separates them from the origin."""

    needs_origin = True

    def completed(self, space: Embedding, solution: Solution) -> Embedding:
        return replace(space, origin=np.zeros(3), in_sight=np.zeros((1, 3)))


class ValuesLifting(Lifting):
    """Lifts each point of a regression to the height of its target."""

    def axes(self, solution: Solution) -> tuple[int, ...]:
        return 0, 1

    def completed(self, space: Embedding, solution: Solution) -> Embedding:
        fit, floor, targets = solution.fit, space.points[:, :2], space.inputs.targets
        assert targets is not None
        space = replace(
            space,
            names=(*space.names[:2], solution.dataset.value_name),
            points=np.column_stack([floor, targets]),
            # A surface would only cover the plane, but a number line's curve is drawn.
            on_grid=space.on_grid if space.inputs.is_line and not space.is_planar else None,
        )
        if fit is None:
            return space
        f = space.plane or Plane(np.zeros(3), np.zeros(3), fit.b)
        decision = space.inputs.extended(fit.decision, fit.function)
        tube = [np.column_stack([floor, decision + level]) for level in fit.levels or (0,)]
        residual = Plane(np.array([0.0, 0.0, 1.0]) - f.normal, f.anchor, -f.level)
        return replace(space, plane=residual, in_sight=np.vstack(tube))

    def surface(self, fit: Fit, inputs: Inputs) -> Embedding:
        decision, targets = inputs.extended(fit.decision, fit.function), inputs.targets
        assert targets is not None
        if not inputs.lie_on_a_sheet:
            return against_prediction(fit, inputs, decision, targets)
        shown = surface(inputs, fit.dataset.value_name, targets, fit.function)
        return replace(shown, in_sight=np.column_stack([inputs.places, decision]))


class ComponentLifting(Lifting):
    """Lifts the points for kernel PCA, which has no plane.

    The principal components are the axes, or one of them is the height.
    """

    def embed(
        self,
        solved: SolvedStudy,
        solution: Solution,
        previous: Projection | None,
        progress: Progress,
    ) -> Embedding:
        fit, inputs = solution.fit, Inputs.of(solved)
        if fit is None:
            shown = flat(inputs)
        elif solved.study.lifted_as == "features":
            shown = components(fit, inputs)
        else:
            index = min(solved.study.view.component, len(fit.functions) - 1)
            function, (_, name, heights) = fit.functions[index], fit.columns()[index]
            shown = surface(inputs, name, inputs.extended(heights, function), function)
        return replace(shown, is_indefinite=solution.status is Status.INDEFINITE_KERNEL)


_LIFTINGS: dict[Task, Lifting] = {
    CLASSIFICATION: Lifting(),
    REGRESSION: ValuesLifting(),
    NOVELTY: RegionLifting(),
    EMBEDDING: ComponentLifting(),
}


def embed(solved: SolvedStudy, previous: Projection | None, progress: Progress) -> Embedding:
    if (solution := solved.solution) is None:
        return flat(Inputs.of(solved))
    return _LIFTINGS[solution.settings.task].embed(solved, solution, previous, progress)


def _turns_out_indefinite(solution: Solution, progress: Progress) -> bool:
    """Whether the Gram matrix is indefinite. The perceptron does not check this as it solves."""
    if solution.kernel.is_mercer or solution.status is Status.OPTIMAL:
        return False
    gram = gram_of(solution.kernel, solution.dataset.points, progress)
    return isinstance(gram, KernelGram) and math.isfinite(gram.size) and is_indefinite(gram)
