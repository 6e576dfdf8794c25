"""Newton's method for the models whose loss has a second derivative.

It minimises ½‖w‖² + Σ lossᵢ(f(xᵢ)), with f(x) = w·φ(x) + b. By the representer theorem
w = Σ cᵢφ(xᵢ), and at the optimum cᵢ = −lossᵢ′(fᵢ), with Σcᵢ = 0 if b is free. A squared loss takes
one step, and the next one verifies it.

Source: Chapelle, "Training a support vector machine in the primal" (2007).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import Constant, Expansion, Hyperplane
from kernelstudio.learning.kernels.definiteness import is_indefinite
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT, KernelGram
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.linalg.cholesky import panels_of
from kernelstudio.learning.linalg.conjugate_gradients import conjugate_gradients
from kernelstudio.learning.linalg.weighted_ridge import RidgeInCoefficients
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Outcome, Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.problem import LOOSEST_TOLERANCE, TOLERANCE

# On separable points the logistic loss adds about 1 to y·f with each step, up to log C.
MOST_STEPS = 120
# From this many points on, conjugate gradients may find a step sooner than a new factor does.
MANY_POINTS = 100
# They find it to this share of its length. A factor costs one of their steps for so many points.
STEP_ERROR, LEAST_PRODUCTS, POINTS_PER_PRODUCT = 0.03, 15, 16


class Loss(NamedTuple):
    total: float
    slope: Floats  # in f, at each point
    curvature: Floats  # above 0


class _Point(NamedTuple):
    unknowns: Floats
    b: float


class _InFeatures:
    """Newton's method with w as the unknowns. A step costs N·m² for m features."""

    is_indefinite = False

    def __init__(self, features: Floats, has_offset: bool) -> None:
        self.origin = features.mean(axis=0) if has_offset else np.zeros(features.shape[1])
        self.basis, self.has_offset = np.subtract(features, self.origin, order="F"), has_offset

    def norm_squared(self, w: Floats, sums: Floats) -> float:
        return float(w @ w)

    def step(self, w: Floats, loss: Loss) -> tuple[Floats, float]:
        # As a least-squares problem, whose condition number is the root of the Hessian's.
        # Its right side is one more column, so the QR factor's Q is never needed.
        root, count, size = np.sqrt(loss.curvature), len(loss.slope), len(w)
        design = np.zeros((count + size, size + self.has_offset + 1), order="F")
        np.multiply(self.basis, root[:, None], out=design[:count, :size])
        design[:count, size:-1], design[count:, :size] = root[:, None], np.eye(size)
        design[:count, -1], design[count:, -1] = -loss.slope / root, -w
        r = np.asarray(np.linalg.qr(design, mode="r"))[: size + self.has_offset]
        change = np.linalg.solve(r[:, :-1], r[:, -1])
        return change[:size], float(change[size:].sum())


class _InCoefficients:
    """Newton's method with the coefficients c as the unknowns. A step costs up to N³/3."""

    def __init__(
        self, kernel: Kernel, points: Floats, has_offset: bool, progress: Progress, is_squared: bool
    ) -> None:
        if len(points) > FULL_RANK_LIMIT:
            message = tr(
                "{count:,} points are too many for this model and kernel: the limit is {limit:,}."
            )
            raise InputError(message.format(count=len(points), limit=FULL_RANK_LIMIT))
        gram = KernelGram(kernel, points, progress)
        self.basis = kernel.matrix(points, progress)
        self.has_offset, self.progress = has_offset, progress
        is_sound = not kernel.is_mercer and np.isfinite(self.basis).all()
        self.is_indefinite = bool(is_sound and is_indefinite(gram))
        # Under a squared loss, one factor serves every step.
        self._iterates = has_offset and not (is_squared or self.is_indefinite)
        self._iterates &= len(points) >= MANY_POINTS
        self._system: RidgeInCoefficients | None = None

    def norm_squared(self, c: Floats, sums: Floats) -> float:
        return float(c @ sums)

    def step(self, c: Floats, loss: Loss) -> tuple[Floats, float]:
        """Solves (I + SK)·Δc + s·Δb = −slope − c, where S has the curvatures s on its diagonal."""
        right, excess = -loss.slope - c, float(c.sum())
        if self._iterates and (found := self._step_by_products(loss.curvature, right, excess)):
            return found
        self._iterates = False  # the later steps would be no easier
        if not (self._system and np.array_equal(self._system.weights, loss.curvature)):
            self._system = None  # frees its memory first
            self._system = RidgeInCoefficients(
                panels_of(self.basis),
                loss.curvature,
                self.progress,
                is_definite=not self.is_indefinite,
            )
        if self.has_offset:
            return self._system.changes(right, excess)
        return self._system.without_offset(right), 0.0

    def _step_by_products(
        self, weights: Floats, right: Floats, excess: float
    ) -> tuple[Floats, float] | None:
        """Returns the same step by conjugate gradients, or None if they are too slow.

        They solve for x = Δc/√s. The part of x along √s is known, as it must bring Σc back to 0.
        """
        root = np.sqrt(weights)
        along, wanted = root / root.dot(root), right / root

        def times(x: Floats) -> Floats:
            self.progress(None)
            return np.asarray(x + root * (self.basis @ (root * x)))

        def across(x: Floats) -> Floats:
            return np.asarray(x - root * along.dot(x))

        known, most = -excess * along, LEAST_PRODUCTS + len(root) // POINTS_PER_PRODUCT
        left = across(wanted - times(known))
        if (x := conjugate_gradients(lambda x: across(times(x)), left, STEP_ERROR, most)) is None:
            return None
        x = across(x) + known
        return root * x, float(along.dot(wanted - times(x)))


def minimise(
    loss_at: Callable[[Floats], Loss],
    dataset: Dataset,
    kernel: Kernel,
    kind: Callable[..., Fit],
    progress: Progress,
    *,
    has_offset: bool,
    is_squared: bool = True,
    scale: float = 1.0,
    warm_start: object = None,
) -> Outcome:
    """Minimises the loss, and returns the verified optimum as a fit of this `kind`.

    `scale` is the expected size of f, and `warm_start` comes from any earlier outcome.
    """
    features = kernel.features(dataset.points)
    space = (
        _InCoefficients(kernel, dataset.points, has_offset, progress, is_squared)
        if features is None
        else _InFeatures(features, has_offset)
    )
    status = Status.INDEFINITE_KERNEL if space.is_indefinite else Status.OPTIMAL
    failure = Outcome(status if space.is_indefinite else Status.ILL_CONDITIONED)
    try:
        found = None
        if start := _start_from(warm_start, loss_at, space):
            found = _newton(loss_at, space, start, scale, progress)
        zero = _Point(np.zeros(space.basis.shape[1]), 0.0)
        found = found or _newton(loss_at, space, zero, scale, progress)
    except np.linalg.LinAlgError:
        return failure
    if found is None:
        return failure
    unknowns, b, rounding = found
    end = _Point(unknowns, b)
    sums = space.basis @ unknowns
    is_flat = bool(np.abs(sums).max() <= rounding)
    if is_flat:
        sums = np.zeros(len(sums))
    norm_squared, decision = space.norm_squared(unknowns, sums), sums + b
    function: Constant | Expansion | Hyperplane
    if isinstance(space, _InFeatures):
        c, w = -loss_at(decision).slope, unknowns * (not is_flat)
        function, b = Hyperplane(kernel, w, space.origin, b), b - float(w @ space.origin)
    else:
        c, function = unknowns, Expansion(kernel, dataset.points, unknowns, b)
    if is_flat:
        function, norm_squared = Constant(b), 0.0
    fit = kind(dataset, kernel, function, c, b, decision, norm_squared, rounding)
    return Outcome(status, fit, warm_start=end)


def _start_from(
    earlier: object, loss_at: Callable[[Floats], Loss], space: _InFeatures | _InCoefficients
) -> _Point | None:
    """Returns where an earlier solve ended, if that is a better start than f = 0."""
    if not isinstance(earlier, _Point) or len(earlier.unknowns) != space.basis.shape[1]:
        return None
    sums = space.basis @ earlier.unknowns
    cost = space.norm_squared(earlier.unknowns, sums) / 2 + loss_at(sums + earlier.b).total
    return earlier if cost < loss_at(0 * sums).total and not space.is_indefinite else None


def _newton(
    loss_at: Callable[[Floats], Loss],
    space: _InFeatures | _InCoefficients,
    start: _Point,
    scale: float,
    progress: Progress,
) -> tuple[Floats, float, float] | None:
    """Runs Newton's method until a whole step no longer changes f.

    Returns the unknowns, b and the rounding error in f, or None if it fails.
    """
    (unknowns, b), sums = start, space.basis @ start.unknowns
    sizes, loss = np.maximum(space.basis.max(axis=0), -space.basis.min(axis=0)), loss_at(sums + b)
    for _ in range(MOST_STEPS):
        progress(None)
        change, offset = space.step(unknowns, loss)
        moves = space.basis @ change
        distance = float(np.abs(moves + offset).max())
        rounding = EPSILON * (float(sizes @ np.abs(unknowns + change)) + abs(b + offset))
        if not math.isfinite(distance + rounding):
            return None
        if distance <= max(TOLERANCE * scale / 100, 10 * rounding):
            is_sound = 10 * rounding <= LOOSEST_TOLERANCE * scale
            return (unknowns + change, b + offset, 10 * rounding) if is_sound else None
        cost, share = space.norm_squared(unknowns, sums) / 2 + loss.total, 1.0
        while True:
            trial, trial_sums = unknowns + share * change, sums + share * moves
            loss = loss_at(trial_sums + b + share * offset)
            trial_cost = space.norm_squared(trial, trial_sums) / 2 + loss.total
            # An indefinite kernel has no minimum, and rounding hides the gain of a short step.
            if space.is_indefinite or trial_cost <= cost or share * distance < scale / 100:
                break
            share /= 2
        unknowns, b, sums = trial, b + share * offset, space.basis @ trial
        loss = loss_at(sums + b)
    return None


def squared_loss(targets: Floats, costs: Floats) -> Callable[[Floats], Loss]:
    """Returns the loss function Σ costᵢ(yᵢ − fᵢ)²."""
    return lambda f: Loss(float(costs @ (targets - f) ** 2), 2 * costs * (f - targets), 2 * costs)
