"""The perceptron. It starts at zero, has rate 1, and corrects the first point with y·f ≤ 0.

An update on point i adds 1 to λᵢ and yᵢ to b.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop, trn
from kernelstudio.learning.analysis.hulls import HullTest, verdict
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import (
    Constant,
    DecisionFunction,
    Expansion,
    Hyperplane,
)
from kernelstudio.learning.kernels.gram import KEPT_VALUES
from kernelstudio.learning.kernels.kernels import BLOCK_SIZE, Kernel
from kernelstudio.learning.models.fit import Classifier, Fact, Fit, PointColumn
from kernelstudio.learning.models.model import Hints, Model, Outcome, Status
from kernelstudio.learning.models.plot import Plot
from kernelstudio.learning.models.python_source import Loop
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.tasks import CLASSIFICATION

# y·f counts as 0 within this share of the size of its terms, so that a point exactly on the
# boundary in decimal arithmetic is a mistake here too.
TIE = 8 * EPSILON
# Kernel values beyond this could overflow when many are added.
LARGEST_VALUE = 1e250
# A perceptron that cannot converge stops here, which is enough to show where it cycles.
HOPELESS_UPDATES = 200
UPDATE_LIMIT = Parameter(
    "update_limit", tr_noop("Max. updates"), 20_000, (1, 1e6), (1, 1e9), "integer",
    tr_noop(
        "A higher limit lets the perceptron run longer. It stops before the limit if it separates"
        " the classes, or if they are not separable."
    ),
)  # fmt: skip


class PerceptronFit(Classifier):
    """The fit of a perceptron, in which λᵢ counts the updates on point i."""

    def facts(self) -> tuple[Fact, ...]:
        n = int(self.multipliers.sum())
        words = trn("{n:,} update", "{n:,} updates", n).format(n=n)
        return (Fact("updates", n, words), *super().facts())

    def columns(self) -> tuple[PointColumn, ...]:
        return PointColumn("λ", tr("updates"), self.multipliers), *super().columns()[1:]

    def plot(self) -> Plot:
        caption = tr("The height shows how many updates each point caused.")
        names = tr("point"), tr("updates")
        return Plot(tr("Updates per point"), caption, *names, self.multipliers, is_of_counts=True)


def _term_sizes(kernel: Kernel, norms: Floats | None, indices: Indices, rows: Floats) -> Floats:
    """Returns the size of the terms within each kernel value, before they cancel."""
    if norms is None or kernel.is_universal:
        return np.abs(rows)
    return norms[indices, None] * norms


class Run:
    """The perceptron's state after some updates."""

    def __init__(self, dataset: Dataset, kernel: Kernel) -> None:
        self.dataset, self.kernel = dataset, kernel
        self.counts = [0] * len(dataset)
        self.updates, self.b, self.converged = 0, 0, not len(dataset)
        # y·(f − b), less the allowance for ties. b stays apart, or it would swamp a small kernel.
        self._margins = np.zeros(len(dataset))

    def continued(self, limit: int, progress: Progress, record: list[int] | None = None) -> Self:
        """Returns the state once the perceptron converges, or has made `limit` updates in all.

        Raises OverflowError if the kernel's values are too large.
        """
        run = copy.copy(self)
        run.counts, run._margins = self.counts.copy(), self._margins.copy()
        if not run.converged:
            with np.errstate(all="ignore"):
                run._advance(limit, progress, record)
        return run

    def _advance(self, limit: int, progress: Progress, record: list[int] | None) -> None:
        points, labels = self.dataset.points, self.dataset.labels
        norms, signs = self.kernel.norms(points), labels.astype(int).tolist()
        margins, counts, b, updates = self._margins, self.counts, self.b, self.updates
        flags = bytearray(len(labels))  # `find` on bytes is much quicker than `argmax`
        is_mistake = np.frombuffer(flags, dtype=np.bool_)
        rows: dict[int, Floats] = {}
        thresholds: dict[int, Floats] = {}
        most_kept = KEPT_VALUES // (2 * len(labels))
        while True:
            if (threshold := thresholds.get(b)) is None:
                if len(thresholds) > most_kept:
                    thresholds.clear()
                threshold = thresholds[b] = -b * labels
            np.less_equal(margins, threshold, is_mistake)
            if (index := flags.find(1)) < 0 or updates >= limit:
                break
            if (row := rows.get(index)) is None:
                progress(updates / limit)
                if len(rows) > most_kept:
                    rows.clear()
                row = rows[index] = self._row(index, norms)
            margins += row
            b += signs[index]
            counts[index] += 1
            updates += 1
            if record is not None:
                record.append(index)
            if not updates & 255:
                progress(updates / limit)
        self.b, self.updates, self.converged = b, updates, index < 0

    def _row(self, index: int, norms: Floats | None) -> Floats:
        points, labels = self.dataset.points, self.dataset.labels
        values = self.kernel(points[index : index + 1], points)
        sizes = _term_sizes(self.kernel, norms, np.array([index]), values)[0]
        if not sizes.max() < LARGEST_VALUE:
            raise OverflowError
        row: Floats = labels[index] * labels * values[0] - 2 * TIE * sizes
        return row

    def classifier(self, progress: Progress) -> Classifier:
        counts = np.array(self.counts, dtype=np.float64)
        return _classifier(self.dataset, self.kernel, counts, progress)


def _classifier(dataset: Dataset, kernel: Kernel, counts: Floats, progress: Progress) -> Classifier:
    points, labels = dataset.points, dataset.labels
    used, weights = counts.nonzero()[0], counts * labels
    sums, ties, b = np.zeros(len(labels)), np.zeros(len(labels)), float(weights.sum())
    norms, step = kernel.norms(points), max(1, BLOCK_SIZE // max(1, len(labels)))
    for start in range(0, len(used), step):
        progress(None)
        part = used[start : start + step]
        rows = kernel(points[part], points)
        sums += weights[part] @ rows
        ties += TIE * (counts[part] @ _term_sizes(kernel, norms, part, rows))
    is_flat = bool((np.abs(sums) <= ties).all())
    function: DecisionFunction = Expansion(kernel, points[used], weights[used], b)
    w = None
    if (features := kernel.features(points[used])) is not None:
        w = weights[used] @ features
        is_flat = bool((np.abs(w) <= TIE * (counts[used] @ np.abs(features))).all())
        w = np.zeros(len(w)) if is_flat else w
        function = Hyperplane(kernel, w, np.zeros(len(w)), b)
    if is_flat:
        function, sums, ties = Constant(b), np.zeros(len(labels)), np.zeros(len(labels))
    decision = np.where(np.abs(sums + b) <= ties, 0.0, sums + b)
    norm_squared = float(weights @ sums if w is None else w @ w)
    rounding = float(ties.min()) if len(ties) else 0.0
    return PerceptronFit(dataset, kernel, function, weights, b, decision, norm_squared, rounding)


@dataclass(frozen=True, eq=False)
class Trace:
    """A record of a perceptron's updates, which can be replayed."""

    dataset: Dataset
    kernel: Kernel
    corrected: Indices  # the point of each update
    converged: bool

    def classifier(self, updates: int) -> Classifier:
        """Returns the classifier after the first `updates` updates."""
        counts = np.bincount(self.corrected[:updates], minlength=len(self.dataset))
        with np.errstate(all="ignore"):
            return _classifier(self.dataset, self.kernel, counts.astype(np.float64), unwatched)


def trace(
    dataset: Dataset,
    kernel: Kernel,
    order: ArrayLike | None = None,
    limit: int = int(UPDATE_LIMIT.default),
    progress: Progress = unwatched,
) -> Trace:
    """Runs the perceptron, and records its updates. It checks the points in `order`, if given."""
    indices = np.arange(len(dataset)) if order is None else np.asarray(order, dtype=np.intp)
    record: list[int] = []
    try:
        run = Run(dataset.subset(indices), kernel).continued(limit, progress, record)
    except OverflowError:
        raise InputError(tr("The kernel's values are too large to compute with.")) from None
    return Trace(dataset, kernel, indices[np.array(record, dtype=np.intp)], run.converged)


class _Warm(NamedTuple):
    run: Run | None = None
    hulls: HullTest | None = None


_SHIFT = r",\;\;\; b \leftarrow b + y_i"
_IN_NUMPY = f"""\
c, sums, rounding, b = *np.zeros((3, len(y))), 0
for _ in range(steps):
    mistakes = np.flatnonzero(y * (sums + b) <= rounding)
    if len(mistakes) == 0:
        break
    i = mistakes[0]
    column = kernel(inputs, inputs[[i]])[:, 0]
    c[i] += y[i]
    sums += y[i] * column
    rounding += {2 * TIE:.2g} * np.abs(column)
    b += y[i]"""


@dataclass(frozen=True)
class Perceptron(Model):
    name = "perceptron"
    title = tr_noop("Perceptron")
    task = CLASSIFICATION
    libsvm_name = "c_svc"  # which only states the form of f
    parameters = (UPDATE_LIMIT,)
    takes_weights = False
    primal = (
        (tr_noop("whenever"), r"y_i\,(w \cdot \varphi(x_i) + b) \leq 0"),
        (tr_noop("update"), r"w \leftarrow w + y_i\, \varphi(x_i)" + _SHIFT),
    )
    dual = (
        (tr_noop("whenever"), r"y_i\,(\sum_j\, \lambda_j y_j \kappa(x_i, x_j) + b) \leq 0"),
        (tr_noop("update"), r"\lambda_i \leftarrow \lambda_i + 1" + _SHIFT),
    )
    function_tex = r"f(x) = \sum_i\, \lambda_i y_i \kappa(x_i, x) + b"

    update_limit: int = 20_000

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        run, hint = hints.warm_start if isinstance(hints.warm_start, _Warm) else _Warm()
        limit, hulls = self.update_limit, None
        if run is None or run.updates > limit or run.kernel != kernel or run.dataset != dataset:
            run = Run(dataset, kernel)
        try:
            run = run.continued(min(limit, HOPELESS_UPDATES), progress)
            if not run.converged:
                hulls = verdict(dataset, kernel, hint, progress)
                if hulls.is_separable is not False:
                    run = run.continued(limit, progress)
        except OverflowError:
            return Outcome(Status.ILL_CONDITIONED)
        witness = None if hulls is None else hulls.witness
        stopped = Status.NOT_CONVERGED if witness is None else Status.NOT_SEPARABLE
        status = Status.CONVERGED if run.converged else stopped
        return Outcome(status, run.classifier(progress), witness, _Warm(run, hulls))

    def in_python(self, fits: Sequence[Fit]) -> Loop:
        # A run that cannot converge is stopped before its limit.
        steps = (
            self.update_limit
            if isinstance(fit, Classifier) and not len(fit.unseparated)
            else int(fit.multipliers.sum())
            for fit in fits
        )
        note = tr(
            "scikit-learn's perceptron visits the points in turn. This one always corrects the"
            " first misclassified point."
        )
        return Loop(_IN_NUMPY, tuple(steps), note)
