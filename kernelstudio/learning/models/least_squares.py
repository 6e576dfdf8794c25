"""The least-squares classifier: minimise ½‖w‖² + CΣ(y − f)², with b free."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit, SmoothClassifier
from kernelstudio.learning.models.model import PENALTY, Hints, Model, Outcome
from kernelstudio.learning.models.plot import Plot
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.models.smooth_loss import minimise, squared_loss
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import CLASSIFICATION


class LeastSquaresFit(SmoothClassifier):
    def plot(self) -> Plot:
        caption = tr("λ = 2C(1 − y·f), so every point affects f. Beyond y·f = 1, λ is negative.")
        return self.plot_with(caption, lambda margins: 2 * (1 - margins))


@dataclass(frozen=True)
class LeastSquares(Model):
    name = "least-squares"
    title = tr_noop("Least squares")
    task = CLASSIFICATION
    parameters = (PENALTY,)
    primal = (
        (
            tr_noop("minimise"),
            r"\frac{1}{2} \Vert w \Vert^2 + C \sum_i\, (y_i - w \cdot \varphi(x_i) - b)^2",
        ),
    )
    dual = (
        (tr_noop("solve"), r"\sum_j\, c_j \kappa(x_i, x_j) + b + c_i / (2C) = y_i"),
        (tr_noop("subject to"), r"\sum_i\, c_i = 0"),
    )

    C: float = 1.0

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        loss = squared_loss(dataset.labels, self.C * dataset.point_weights)
        kind = partial(LeastSquaresFit, C=self.C)
        return minimise(loss, dataset, kernel, kind, progress, has_offset=True)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        arguments = f"alpha=1 / (2 * {self.C!r})"
        return Estimator("linear_model.Ridge", arguments, "predict", takes_kernel=False)
