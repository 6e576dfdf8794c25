"""An orthogonal projection of feature space onto two or three axes, of which the last is w.

The height is ⟨φ(x), w⟩/‖w‖ = (f(x) − b)/‖w‖, so the separating hyperplane stays a plane and the
margin keeps its width. Across lie the leading kernel principal components of what is left
once w is taken out. Without a w, all the axes are principal components.

Each component is a combination of the lifted landmarks, which are all the points or a sample of
them. The axes are orthonormal either way: a sample only makes them a little less than the best.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.kernels.decision_functions import DecisionFunction, Expansion, Hyperplane
from kernelstudio.learning.kernels.distances import squared_distances
from kernelstudio.learning.kernels.kernels import BLOCK_SIZE, Kernel, in_plane
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.progress import Progress, unwatched

# Their eigenvectors take some 10 ms, and 20,000 points against them some 50 ms.
LANDMARKS = 256
# Components followed from frame to frame: enough to see the next ones coming before they lead.
FOLLOWED = 8
# Components with variances within this ratio are tied, and the steadiest mix of them is taken.
TIE = 0.9
# A variance below this many roundings of K is noise, which would be magnified into a shape.
NOISE = 64
# Up to this many points, their products with the landmarks are kept for a slider's next frame.
KEPT_UP_TO = 4000


@dataclass(frozen=True, eq=False)
class Projection:
    kernel: Kernel
    points: Floats  # a coordinate on each axis, for each point
    variance_kept: float  # a share; an estimate where the landmarks are a sample
    norm: float | None  # ‖w‖, if w is the last axis
    fit: Fit | None
    components: tuple[DecisionFunction, ...]  # each is an axis, once w's part is taken out
    along_w: Floats  # that part
    centre: Floats
    space: "_Space"
    scores: Floats  # the landmarks' coordinates, to which the next frame is turned
    followed: Floats  # the leading eigenvectors, from which the next frame starts

    @property
    def landmarks(self) -> Floats:
        return self.space.landmarks

    @property
    def is_sampled(self) -> bool:
        return len(self.landmarks) < len(self.points)

    @property
    def origin(self) -> Floats:
        """The coordinates of feature space's own origin."""
        at_zero = [-f.w @ f.origin if isinstance(f, Hyperplane) else 0 for f in self.components]
        across = np.array(at_zero) - self.centre
        return across if self.norm is None else np.append(across, 0.0)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Returns the coordinates of each node of a grid, with shape (axes, len(ys), len(xs))."""
        features = self.landmarks.shape[1]
        return self._coordinates(lambda f: over_inputs(f, features, xs, ys))

    def at(self, rows: Floats) -> Floats:
        """Returns the coordinates of new rows, which were not used to choose the axes."""
        return self._coordinates(lambda f: f(rows)).T

    def _coordinates(self, values_of: Callable[[DecisionFunction], Floats]) -> Floats:
        """Returns the coordinates, with a row for each axis, wherever `values_of` evaluates a
        function.
        """
        pairs = zip(self.components, self.centre, strict=True)
        across = np.array([values_of(f) - centre for f, centre in pairs])
        if self.fit is None or self.norm is None:
            return across
        height = (values_of(self.fit.function) - self.fit.b) / self.norm
        return np.concatenate([across - np.multiply.outer(self.along_w, height), height[None]])


def over_inputs(function: DecisionFunction, features: int, xs: Floats, ys: Floats) -> Floats:
    """Evaluates a function of one or two features on a grid. A number line's grid is one row."""
    return function(xs[:, None])[None] if features == 1 else function.on_grid(xs, ys)


def project(
    kernel: Kernel,
    points: Floats,
    fit: Fit | None,
    previous: Projection | None = None,
    *,
    dimension: int = 3,
    is_draft: bool = False,
    progress: Progress = unwatched,
) -> Projection:
    """Projects one or more points, with axes that lie as near as possible to those of `previous`.

    Raises OverflowError if the kernel's values are not finite.
    """
    norm, height = None, np.zeros(len(points))
    if fit is not None and not fit.is_flat and fit.norm_squared > 0:
        norm = math.sqrt(fit.norm_squared)
        height = (fit.decision - fit.b) / norm
    count = dimension - 1 if norm else dimension
    sample = _sample(len(points))
    if previous and previous.kernel == kernel and np.array_equal(previous.space.points, points):
        space = previous.space
    else:
        space = _Space(kernel, points, points[sample])
    rises = height[sample] - height[sample].mean()
    means = space.gram.mean(axis=0)
    left = space.gram - (means - means.mean()) - means[:, None] - rises[:, None] * rises
    if not np.isfinite(left).all():
        raise OverflowError

    target, start = _guide(space.landmarks, kernel, previous, count)
    variances, vectors = _leading(left, start if is_draft else None)
    noise = NOISE * EPSILON * len(sample) * float(np.abs(space.gram.diagonal()).max())
    real = variances > noise
    roots = np.sqrt(variances[real])
    mix = _steadiest(variances[real], vectors[:, real].T @ target * roots[:, None])
    weights = vectors[:, real] / roots @ mix
    weights -= weights.mean(axis=0)

    along_w = rises @ weights
    sums, total = space.sums(weights, progress)
    across = sums - height[:, None] * along_w
    centre = across.mean(axis=0)
    across -= centre
    projected = np.column_stack([across, height]) if norm else across
    kept = min(1.0, float(projected.var(axis=0).sum()) / total) if total > 0 else 1.0
    return Projection(
        kernel,
        projected,
        kept,
        norm,
        fit,
        tuple(space.function(column) for column in weights.T),
        along_w,
        centre,
        space,
        across[sample],
        vectors[:, :FOLLOWED],
    )


class _Space:
    """Computes inner products with the landmarks. Explicit features are centred first, for
    accuracy.
    """

    def __init__(self, kernel: Kernel, points: Floats, landmarks: Floats) -> None:
        self.kernel, self.points, self.landmarks = kernel, points, landmarks
        self._products: Floats | None = None
        self.features = kernel.features(landmarks)
        if self.features is None:
            self.gram = kernel(landmarks, landmarks)
        else:
            self.origin = self.features.mean(axis=0)
            self.features = self.features - self.origin
            self.gram = self.features @ self.features.T

    def function(self, weights: Floats) -> DecisionFunction:
        if self.features is None:
            return Expansion(self.kernel, self.landmarks, weights, 0.0)
        return Hyperplane(self.kernel, weights @ self.features, self.origin, 0.0)

    def sums(self, weights: Floats, progress: Progress) -> tuple[Floats, float]:
        """Returns K·weights for all the points, and their variance in feature space."""
        points = self.points
        if len(points) == len(self.landmarks):
            return self.gram @ weights, float(self.gram.diagonal().mean() - self.gram.mean())
        if self.features is not None:
            features = self.kernel.features(points)
            assert features is not None
            centred = features - self.origin
            return centred @ (self.features.T @ weights), float(centred.var(axis=0).sum())
        columns = np.column_stack([weights, np.full(len(weights), 1 / len(weights))])
        if len(points) <= KEPT_UP_TO:
            if self._products is None:
                self._products = self.kernel(points, self.landmarks)
            sums = self._products @ columns
        else:
            sums, step = np.empty((len(points), columns.shape[1])), BLOCK_SIZE // len(weights)
            for start in range(0, len(points), step):
                progress(None)
                rows = slice(start, start + step)
                sums[rows] = self.kernel(points[rows], self.landmarks) @ columns
        return sums[:, :-1], float(self.kernel.diagonal(points).mean() - sums[:, -1].mean())


@lru_cache(maxsize=2)
def _sample(count: int) -> Indices:
    """Returns a random sample, in which adding a point changes at most one member."""
    if count <= LANDMARKS:
        return np.arange(count)
    return np.sort(np.argpartition(np.random.default_rng(0).random(count), LANDMARKS)[:LANDMARKS])


def _guide(
    landmarks: Floats, kernel: Kernel, previous: Projection | None, count: int
) -> tuple[Floats, Floats | None]:
    """Returns the coordinates that the axes should resemble, and start vectors for the search."""
    x1, x2 = in_plane((landmarks - landmarks.mean(axis=0)) / (np.ptp(landmarks) or 1.0))
    # The squares settle the axes that have nothing in common with x1 or x2.
    plain = np.column_stack([x1 + (x1**2 - x2**2) / 8, x2 + x1 * x2 / 4, -(x1**2) - x2**2])
    if landmarks.shape[1] == 1:
        plain = plain[:, [0, 2, 1]]
    if (
        previous is None
        or type(previous.kernel) is not type(kernel)
        or previous.landmarks.shape[1] != landmarks.shape[1]
    ):
        return plain[:, :count], None
    nearest = np.arange(len(landmarks))
    if len(landmarks) != len(previous.landmarks) or (
        previous.is_sampled and not np.array_equal(landmarks, previous.landmarks)
    ):
        nearest = squared_distances(landmarks, previous.landmarks).argmin(axis=1)
    scores = previous.scores[nearest, :count]
    target = 1e-6 * plain[:, :count]  # decides where the last frame had no such axis
    target[:, : scores.shape[1]] += scores / (np.abs(scores).max() or 1.0)
    return target, previous.followed[nearest]


def _leading(matrix: Floats, start: Floats | None) -> tuple[Floats, Floats]:
    """Returns eigenvalues, with the largest first, and their eigenvectors.

    If a start is given, it finds only a few, by the Rayleigh–Ritz method.
    """
    if start is None or len(matrix) <= 6 * FOLLOWED:
        values, vectors = np.linalg.eigh(matrix)
        return values[::-1], vectors[:, ::-1]
    scale = float(matrix.trace()) or 1.0
    once = matrix @ start / scale
    basis = np.linalg.qr(np.hstack([once, matrix @ once / scale]))[0]
    values, vectors = np.linalg.eigh(basis.T @ matrix @ basis)
    return values[::-1], basis @ vectors[:, ::-1]


def _steadiest(variances: Floats, likeness: Floats) -> Floats:
    """Returns the orthonormal mix of the leading components that is most like the target.

    `likeness` has the product of each component with each of the target's axes.
    """
    known, count = likeness.shape
    chosen = np.eye(known)
    if known > count:
        last = variances[count - 1]
        sure = int((variances > last / TIE).sum())
        tied = slice(sure, int((variances >= last * TIE).sum()))
        # The tied components need only supply what the sure ones do not.
        unmet = np.linalg.svd(likeness[:sure])[2][sure:] if sure else np.eye(count)
        chosen = np.eye(known, count)
        chosen[tied, sure:] = np.linalg.svd(likeness[tied] @ unmet.T, full_matrices=False)[0]
    if not known:
        return np.zeros((0, count))
    first, _, second = np.linalg.svd(chosen.T @ likeness, full_matrices=False)
    mix: Floats = chosen @ first @ second
    return mix
