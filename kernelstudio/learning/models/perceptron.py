"""The perceptron: from zero, at rate 1, always correcting the first point with y·f ≤ 0.

An update on point i adds 1 to λᵢ and yᵢ to b.
"""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import Constant, Expansion, Hyperplane
from kernelstudio.learning.kernels.gram import KEPT_VALUES
from kernelstudio.learning.kernels.kernels import BLOCK_SIZE, Kernel, Polynomial
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import UPDATE_LIMIT
from kernelstudio.learning.solution import Classifier, DecisionFunction

# y·f counts as 0 within this share of the size of its terms, so that a point exactly on the
# boundary in decimal arithmetic is a mistake here too.
TIE = 8 * EPSILON
# Kernel values beyond this could overflow when many are added.
LARGEST_VALUE = 1e250


def _term_sizes(kernel: Kernel, norms: Floats | None, indices: Indices, rows: Floats) -> Floats:
    """How large the parts of each kernel value are, before they cancel."""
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
        """The state once it converges or has made `limit` updates in all. Raises OverflowError."""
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
    return Classifier(
        function,
        labels,
        counts,
        b,
        decision,
        None if isinstance(kernel, Polynomial) else w,
        float(weights @ sums if w is None else w @ w),
        bound=None,
        tolerance=0.0,
        rounding=float(ties.min()) if len(ties) else 0.0,
        is_flat=is_flat,
    )


@dataclass(frozen=True, eq=False)
class Trace:
    """A run that can be replayed."""

    dataset: Dataset
    kernel: Kernel
    corrected: Indices  # the point of each update
    converged: bool

    def classifier(self, updates: int) -> Classifier:
        """The state after the first `updates` updates."""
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
    """Runs the perceptron, looking for each mistake in `order`, or else in the points' own."""
    indices = np.arange(len(dataset)) if order is None else np.asarray(order, dtype=np.intp)
    record: list[int] = []
    try:
        run = Run(dataset.subset(indices), kernel).continued(limit, progress, record)
    except OverflowError:
        raise InputError(tr("The kernel's values are too large to compute with.")) from None
    return Trace(dataset, kernel, indices[np.array(record, dtype=np.intp)], run.converged)
