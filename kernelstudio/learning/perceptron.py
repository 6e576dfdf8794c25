"""The perceptron: from zero, at rate 1, always correcting the first mistake."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kernelstudio.learning.arrays import EPSILON, Indices
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.functions import Expansion
from kernelstudio.learning.kernels import Kernel, Linear
from kernelstudio.learning.lifts import Lift
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Classifier


@dataclass(frozen=True, eq=False)
class Trace:
    dataset: Dataset
    kernel: Kernel
    corrected: Indices
    converged: bool

    def classifier(self, updates: int) -> Classifier:
        x, y = self.dataset.points, self.dataset.labels
        counts = np.bincount(self.corrected[:updates], minlength=len(y)).astype(float)
        used = np.flatnonzero(counts)
        weights = counts * y
        b = float(weights.sum())
        function = Expansion(self.kernel, x[used], weights[used], b)
        decision = function(x)
        w = weights @ self.kernel.features(x) if isinstance(self.kernel, Linear | Lift) else None
        return Classifier(
            function, y, counts, b, decision, w, float(weights @ (decision - b)), None, 0.0,
            EPSILON * counts.sum(), bool((decision == b).all()),
        )  # fmt: skip


def trace(
    dataset: Dataset,
    kernel: Kernel,
    order: ArrayLike | None = None,
    limit: int = 20_000,
    progress: Progress = unwatched,
) -> Trace:
    order = np.arange(len(dataset)) if order is None else np.asarray(order, dtype=np.intp)
    x, y = dataset.points[order], dataset.labels[order]
    margins, rows, corrected = np.zeros(len(y)), {}, []
    while len(corrected) < limit and (margins <= 0).any():
        i = int((margins <= 0).argmax())
        if i not in rows:
            rows[i] = y[i] * y * (kernel(x[i : i + 1], x)[0] + 1)
        margins += rows[i]
        corrected.append(i)
        progress(None)
    return Trace(dataset, kernel, order[corrected], bool((margins > 0).all()))
