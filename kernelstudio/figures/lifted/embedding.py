"""Which three coordinates the lifted view gives to a point, and where the plane lies among them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.projection import Projection, project
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import Hyperplane
from kernelstudio.learning.kernels.definiteness import is_indefinite
from kernelstudio.learning.kernels.gram import KernelGram, gram_of
from kernelstudio.learning.kernels.kernels import Kernel, Polynomial, grid_points
from kernelstudio.learning.kernels.lifts import HeightLift, Lift, Quadratic
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.scene import Scene

# A projection's axes depend on the frames before it. An export of a solution that is on screen
# finds them here, and so comes out as the user sees it.
_projected: WeakKeyDictionary[Solution, Projection] = WeakKeyDictionary()


class EmbeddingKind(Enum):
    LIFT = auto()
    FEATURE_MAP = auto()
    PROJECTION = auto()
    SURFACE = auto()
    FLAT = auto()  # nothing lifts the points


@dataclass(frozen=True, eq=False)
class Plane:
    """f at a position p is normal·(p − anchor) + level."""

    normal: Floats
    anchor: Floats
    level: float

    def __call__(self, positions: Floats) -> Floats:
        return (positions - self.anchor) @ self.normal + self.level


@dataclass(frozen=True, eq=False)
class Embedding:
    kind: EmbeddingKind
    names: tuple[str, str, str]  # the height's is empty where the space has no third axis
    points: Floats
    on_grid: Callable[[Floats, Floats], Floats]  # with shape (3, len(ys), len(xs))
    plane: Plane | None = None
    keeps_inputs: bool = True  # whether the first two axes are x1 and x2
    projection: Projection | None = None
    is_indefinite: bool = False

    @property
    def is_feature_space(self) -> bool:
        return self.kind not in (EmbeddingKind.SURFACE, EmbeddingKind.FLAT)


def embed(scene: Scene, previous: Projection | None, progress: Progress) -> Embedding:
    solution, classifier = scene.solution, scene.classifier
    if solution is None:
        return _flat(scene)
    wants_features = scene.study.lifted_as == "features"
    if (wants_features or classifier is None) and (exact := _exact(solution)):
        return exact if np.isfinite(exact.points).all() else _flat(scene)
    indefinite = solution.status is Status.INDEFINITE_KERNEL
    if wants_features and len(solution.dataset):
        indefinite = indefinite or _turns_out_indefinite(solution, progress)
        if not indefinite:
            try:
                return _projection(scene, solution, previous, progress)
            except OverflowError:
                return _flat(scene)
    shown = _flat(scene) if classifier is None else _surface(solution, classifier)
    return replace(shown, is_indefinite=indefinite)


def _turns_out_indefinite(solution: Solution, progress: Progress) -> bool:
    """Only the SVM examines the kernel as it solves."""
    if solution.kernel.is_mercer or solution.status is Status.OPTIMAL:
        return False
    gram = gram_of(solution.kernel, solution.dataset.points, progress)
    return isinstance(gram, KernelGram) and math.isfinite(gram.size) and is_indefinite(gram)


def _over_grid(xs: Floats, ys: Floats, heights: Floats | float) -> Floats:
    nodes = np.empty((3, len(ys), len(xs)))
    nodes[0], nodes[1], nodes[2] = xs, ys[:, None], heights
    return nodes


def _flat(scene: Scene) -> Embedding:
    dataset = scene.study.dataset
    points = np.column_stack([dataset.points, np.zeros(len(dataset))])
    names = (*scene.study.slice.names, "")
    return Embedding(EmbeddingKind.FLAT, names, points, lambda xs, ys: _over_grid(xs, ys, 0.0))


def _surface(solution: Solution, classifier: Classifier) -> Embedding:
    return Embedding(
        EmbeddingKind.SURFACE,
        (solution.dataset.feature_names[0], solution.dataset.feature_names[1], "f(x)"),
        np.column_stack([solution.dataset.points, classifier.decision]),
        lambda xs, ys: _over_grid(xs, ys, classifier.function.on_grid(xs, ys)),
        None if classifier.is_flat else Plane(np.array([0.0, 0.0, 1.0]), np.zeros(3), 0.0),
    )


def _exact(solution: Solution) -> Embedding | None:
    """The feature space itself, if it has three dimensions or fewer."""
    kernel, dataset, classifier = solution.kernel, solution.dataset, solution.classifier
    probe = kernel.features(dataset.points[:1])
    if probe is None or probe.shape[1] > 3:
        return None
    names, order = _feature_axes(kernel, (dataset.feature_names[0], dataset.feature_names[1]))

    def arranged(features: Floats | None) -> Floats:
        assert features is not None
        padded = np.zeros((len(features), 3))
        padded[:, : len(order)] = features[:, order]
        return padded

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        return arranged(kernel.features(grid_points(xs, ys))).T.reshape(3, len(ys), len(xs))

    plane = None
    if classifier is not None and not classifier.is_flat:
        f = classifier.function
        assert isinstance(f, Hyperplane)
        normal, anchor = arranged(np.array([f.w, f.origin]))
        plane = Plane(normal, anchor, f.b)
    kind = EmbeddingKind.LIFT if isinstance(kernel, HeightLift) else EmbeddingKind.FEATURE_MAP
    points = arranged(kernel.features(dataset.points))
    return Embedding(kind, names, points, on_grid, plane, names[:2] == dataset.feature_names)


def _feature_axes(
    kernel: Kernel, inputs: tuple[str, str]
) -> tuple[tuple[str, str, str], list[int]]:
    """The axes' names, and which feature lies along each."""
    if isinstance(kernel, HeightLift):
        return (*inputs, kernel.feature_names[2]), [0, 1, 2]
    if isinstance(kernel, Quadratic):
        # With the product upright, the planes of circles and of XOR are both seen nearly edge-on.
        square, product, other = kernel.feature_names
        return (square, other, product), [0, 2, 1]
    if isinstance(kernel, Lift):
        return kernel.feature_names, [0, 1, 2]
    if not isinstance(kernel, Polynomial):
        return (*inputs, ""), [0, 1]
    terms = [(first, second, factor) for (first, second), factor in kernel.monomials()]
    # The height is the product, as above, or else the constant, so that the sheet lies level.
    order = sorted(range(len(terms)), key=lambda k: terms[k][0] == terms[k][1])
    first, second, third = [*(_monomial(*terms[k]) for k in order), ""][:3]
    return (first, second, third), order


def _monomial(first: int, second: int, factor: float) -> str:
    if not first + second:
        return tr("constant")
    root = "√2" if factor == 2 else short(math.sqrt(factor))
    powers = [("", name, f"{name}²")[power] for name, power in (("x1", first), ("x2", second))]
    return "·".join(filter(None, ["" if factor == 1 else root, *powers]))


def _projection(
    scene: Scene, solution: Solution, previous: Projection | None, progress: Progress
) -> Embedding:
    classifier = solution.classifier
    projection = _projected[solution] = project(
        solution.kernel,
        solution.dataset.points,
        classifier,
        _projected.get(solution, previous),
        is_draft=scene.is_draft,
        progress=progress,
    )
    first, second, third = (tr("component {number}").format(number=k) for k in (1, 2, 3))
    plane = None
    if classifier is not None and projection.norm is not None:
        third = tr("along w")
        plane = Plane(np.array([0.0, 0.0, projection.norm]), np.zeros(3), classifier.b)
    names = (first, second, third)
    return Embedding(
        EmbeddingKind.PROJECTION,
        names,
        projection.points,
        projection.on_grid,
        plane,
        False,
        projection,
    )
