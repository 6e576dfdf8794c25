"""Kernel logistic regression: minimise ½‖w‖² + CΣ log(1 + exp(−y·f)), with b free."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit, PointColumn, SmoothClassifier
from kernelstudio.learning.models.model import PENALTY, Hints, Model, Outcome
from kernelstudio.learning.models.plot import Plot
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.models.smooth_loss import Loss, minimise
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import CLASSIFICATION

# Newton's method divides by the curvature. A floor changes its path, but not where it ends.
LEAST_CURVATURE = 1e-30


def logistic(values: Floats) -> Floats:
    """Returns 1/(1 + e⁻ᵛ) for each value v, without overflow."""
    return np.exp(-np.logaddexp(0, -values))


class LogisticFit(SmoothClassifier):
    def probability(self, decision: Floats) -> Floats:
        return logistic(decision)

    def columns(self) -> tuple[PointColumn, ...]:
        return (*super().columns(), PointColumn("p", "P(y = +1)", logistic(self.decision)))

    def plot(self) -> Plot:
        caption = tr("λ = C/(1 + exp(y·f)) is never 0, so every point affects f.")
        return self.plot_with(caption, lambda margins: logistic(-margins))


@dataclass(frozen=True)
class Logistic(Model):
    name = "logistic"
    title = tr_noop("Logistic regression")
    task = CLASSIFICATION
    parameters = (PENALTY,)
    primal = (
        (tr_noop("minimise"), r"\frac{1}{2} \Vert w \Vert^2 + C \sum_i\, \log(1 + e^{-y_i f_i})"),
        (tr_noop("where"), r"f_i = w \cdot \varphi(x_i) + b"),
    )
    dual = (
        (tr_noop("solve"), r"c_i = C\, y_i / (1 + e^{y_i f_i}),\;\;\; \sum_i\, c_i = 0"),
        (tr_noop("where"), r"f_i = \sum_j\, c_j \kappa(x_i, x_j) + b"),
    )

    C: float = 1.0

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        y, costs = dataset.labels, self.C * dataset.point_weights

        def loss(f: Floats) -> Loss:
            margins = y * f
            odds = np.exp(-np.abs(margins))  # of the less likely class, so they cannot overflow
            likelier = 1 / (1 + odds)
            wrong = np.where(margins > 0, odds * likelier, likelier)
            curvature = np.maximum(odds * likelier * likelier, LEAST_CURVATURE)
            total = float(costs @ (np.log1p(odds) - np.minimum(margins, 0)))
            return Loss(total, -costs * y * wrong, costs * curvature)

        kind = partial(LogisticFit, C=self.C)
        return minimise(
            loss,
            dataset,
            kernel,
            kind,
            progress,
            has_offset=True,
            is_squared=False,
            warm_start=hints.warm_start,
        )

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        arguments = f'C={self.C!r}, solver="newton-cholesky", tol=1e-10'
        return Estimator("linear_model.LogisticRegression", arguments, takes_kernel=False)
