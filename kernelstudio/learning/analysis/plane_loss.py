"""The loss that a fitted plane minimises, with its gradient, for any model and kernel."""

import numpy as np

from kernelstudio.learning.analysis.agreement import rows_of_pair, tolerance
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.slices import principal_axes
from kernelstudio.learning.kernels.kernels import Kernel, block_rows
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import Machine, TrainedModel

# A step takes fewer rows where it would need more kernel values than this.
KERNEL_VALUES, FEWEST_ROWS = 1_500_000, 100
# The step of a finite difference, as a share of the rows' squared distance from their mean.
NUDGE = 1e-7
# A row is skipped if it pulls on the plane less than this share of the strongest pull.
LEAST_PULL = 1e-6
# The steepest plane is found from at most this many gradients, over all the machines.
GRADIENTS = 2400


class _Terms:
    """The terms weight·κ(x, centre) of each binary classifier's f."""

    def __init__(self, kernel: Kernel, centres: Floats, weights: Floats, nudge: float) -> None:
        self._weights, self._nudge, self.block = weights, nudge, block_rows(centres)
        extra = 0 if kernel.distance_power else np.sqrt(nudge)
        self._values_at = kernel.against(centres)
        self._nudged_at = kernel.against(_with(centres, extra))

    def sums(self, x: Floats) -> Floats:
        """Returns f − b at each point, with a column for each binary classifier."""
        blocks = (x[at : at + self.block] for at in range(0, len(x), self.block))
        return np.vstack([self._values_at(part) @ self._weights.T for part in blocks])

    def slopes(self, x: Floats, slopes_in_f: Floats) -> Floats:
        """Returns a loss's slope in the argument of κ, for each point and each centre.

        That argument is either ‖x − z‖² or x·z. One more coordinate adds a little to that number
        alone, which gives the slope of any such kernel from the kernel itself.
        """
        slopes = self._nudged_at(_with(x, np.sqrt(self._nudge))) - self._values_at(x)
        slopes *= (slopes_in_f / self._nudge).dot(self._weights)
        return slopes


class PlaneLoss:
    """A smooth approximation of the share of disagreeing points, as a function of the two axes."""

    def __init__(
        self, trained: TrainedModel, focus: Machine | None, mean: Floats, progress: Progress
    ) -> None:
        used = [at for at, each in enumerate(trained.machines) if focus in (None, each)]
        machines, fits = [trained.machines[at] for at in used], [trained.fits[at] for at in used]
        inputs = trained.inputs(trained.dataset.points)
        weights = np.array(
            [trained.scattered(m, fit.coefficients) for m, fit in zip(machines, fits, strict=True)]
        )
        self._kernel, self._mean, self._progress = fits[0].kernel, mean, progress
        self.is_linear = self._kernel.is_linear
        if self.is_linear:  # each machine's w is then its only centre
            self._centres, self._weights = weights @ inputs, np.eye(len(used))
        else:
            is_centre = weights.any(axis=0)
            self._centres, self._weights = inputs[is_centre], weights[:, is_centre]
        self._b = np.array([fit.b for fit in fits])

        rows = rows_of_pair(trained, focus) if focus else np.arange(len(inputs))
        most = max(FEWEST_ROWS, KERNEL_VALUES // max(len(self._centres), 1))
        rows = np.random.default_rng(0).permutation(rows)[:most]
        self._offsets, self._own = inputs[rows] - mean, trained.own_decision[used][:, rows].T
        self._nudge = NUDGE * float(np.square(self._offsets).sum(axis=1).mean())
        self._tolerance = tolerance(trained)
        # The size of each machine's f, which differs widely between models.
        self._sizes = np.array([np.median(np.abs(fit.decision)) or 1.0 for fit in fits])
        # The side of each machine on which a row must stay, or 0 if that machine does not matter.
        self._sides = fits[0].predict(self._own)
        self._is_against_the_rest = len(used) > 1 and machines[0].pair.negative is None
        if len(used) > 1:
            negative, positive = np.array([each.pair for each in machines], dtype=np.float64).T
            predicted = trained.predicted[rows, None]
            self._sides = 1.0 * (predicted == positive) - (predicted == negative)

    def __call__(self, flat: Floats, sharpness: float, rows: int) -> tuple[float, Floats]:
        """Returns the loss and its gradient. The axes need not have length 1, or be at right
        angles.
        """
        self._progress(None)
        axes, offsets = flat.reshape(2, -1), self._offsets[:rows]
        dual = np.linalg.pinv(axes @ axes.T) @ axes  # so that dual.T @ axes projects on the plane
        places = offsets @ dual.T
        feet = self._mean + places @ axes
        # On the plane, the kernel needs at most three coordinates for each point.
        basis = np.linalg.qr(axes.T).Q.T
        plane = self._kernel.expansion_on_plane(self._centres, self._weights, self._mean, basis)
        terms = _Terms(self._kernel, plane.centres, plane.weights, self._nudge)
        seen = plane.origin + offsets @ basis.T @ plane.axes
        losses, slopes = self._of_f(terms.sums(seen) + self._b, sharpness)
        pulls = self._pulls(terms, seen, feet, slopes)
        gradient = places.T @ pulls + (pulls @ dual.T).T @ offsets
        gradient -= gradient @ dual.T @ axes  # a turn within the plane changes nothing
        loss = float(losses.sum()) / len(offsets)
        if not (np.isfinite(loss) and np.isfinite(gradient).all()):
            return np.inf, np.zeros_like(flat)
        return loss, gradient.ravel() / len(offsets)

    def steepest_plane(self, rows: int) -> list[Floats]:
        """Returns the plane along which f changes most on average, in a list that is empty on
        overflow.
        """
        offsets = self._offsets[:rows]
        machines = np.diag(1 / self._sizes)
        inputs = self._mean + offsets[: max(1, GRADIENTS // len(machines))]
        terms = _Terms(self._kernel, self._centres, self._weights, self._nudge)
        pulls = (
            self._pulls(terms, inputs, inputs, np.tile(each, (len(inputs), 1))) for each in machines
        )
        slopes = np.array([each.mean(axis=0) for each in pulls])
        if not (np.isfinite(slopes).all() and slopes.any()):
            return []
        axes = np.linalg.svd(slopes, full_matrices=False).Vh[:2]
        if len(axes) == 1:  # the other axis is then the one that spreads the points most
            axes = np.vstack([axes, principal_axes(offsets - offsets @ axes.T @ axes)[0]])
        return [axes]

    def upright(self, axes: Floats, like: Floats | None) -> Floats:
        """Returns unit axes at right angles for the same plane, as near as possible to `like`.

        Without `like`, the points spread most along the first axis.
        """
        basis = np.linalg.qr(axes.T).Q.T
        if like is not None:
            left, _, right = np.linalg.svd(like @ basis.T)
            return np.asarray(left @ right @ basis)
        places = self._offsets @ basis.T
        axes = principal_axes(places - places.mean(axis=0)) @ basis
        return np.asarray(axes * np.sign(axes[(0, 1), np.abs(axes).argmax(axis=1)])[:, None])

    def _pulls(self, terms: _Terms, seen: Floats, inputs: Floats, slopes: Floats) -> Floats:
        """Turns a loss's slopes in each f into its slopes in the inputs.

        `seen` holds the same points as `inputs`, in the coordinates of the `terms`.
        """
        pulls, sizes = np.zeros_like(inputs), np.abs(slopes).sum(axis=1)
        pulling = np.flatnonzero(sizes > LEAST_PULL * sizes.max())
        for at in range(0, len(pulling), terms.block):
            rows = pulling[at : at + terms.block]
            shares = terms.slopes(seen[rows], slopes[rows])
            pulls[rows] = shares @ self._centres
            if self._kernel.distance_power:
                pulls[rows] = 2 * (shares.sum(axis=1)[:, None] * inputs[rows] - pulls[rows])
        return pulls

    def _of_f(self, f: Floats, sharpness: float) -> tuple[Floats, Floats]:
        """Returns the losses and their slopes in f.

        The losses grow slowly, so a point that cannot agree has little effect on the plane.
        """
        if self._tolerance:
            errors = (f - self._own[: len(f)]) / self._tolerance
            return np.log1p(errors**4), 4 * errors**3 / (1 + errors**4) / self._tolerance
        sides = self._sides[: len(f)]
        if not self._is_against_the_rest:
            scales = sharpness * sides / self._sizes
            losses, slopes = _of_margins(scales * f)
            return losses, slopes * scales
        # The predicted class's f must stay above every other.
        scale = sharpness / self._sizes.mean()
        losses, slopes = _of_margins(scale * ((sides * f).sum(axis=1)[:, None] - f))
        return losses, scale * (sides * slopes.sum(axis=1)[:, None] - slopes)


def _of_margins(margins: Floats) -> tuple[Floats, Floats]:
    """Returns log(1 + log(1 + exp(−m))) for each margin m, and its slope."""
    logistic = np.logaddexp(0, -margins)
    return np.log1p(logistic), np.expm1(-logistic) / (1 + logistic)


def _with(points: Floats, coordinate: float) -> Floats:
    return np.column_stack([points, np.full(len(points), coordinate)])
