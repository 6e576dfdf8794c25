"""Kernel ridge regression: c = (K + αI)⁻¹y and b = 0, as scikit-learn's `KernelRidge`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit, Regressor
from kernelstudio.learning.models.model import Hints, Model, Outcome
from kernelstudio.learning.models.plot import Plot, Stretch, Weighting
from kernelstudio.learning.models.python_source import Estimator
from kernelstudio.learning.models.smooth_loss import minimise, squared_loss
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import REGRESSION

ALPHA = Parameter(
    "alpha", "α", 1.0, (1e-6, 1e3), (1e-15, 1e15), "log",
    tr_noop("α is the penalty for a large w. A higher α makes the curve smoother and closer to 0."),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class RidgeFit(Regressor):
    alpha: float

    def plot(self) -> Plot:
        caption = tr("Each coefficient is the residual divided by α, so every point affects f.")
        weighting, reach = Weighting.of(self.dataset), float(np.abs(self.residuals).max())
        line = Stretch([(-reach, -reach / self.alpha), (reach, reach / self.alpha)])
        return Plot(
            tr("Coefficients"),
            weighting.caption(caption),
            tr("residual y − f(x)"),
            *weighting.axis(tr("coefficient c"), self.coefficients),
            self.residuals,
            tuple(weighting.curves(line)),
        )


@dataclass(frozen=True)
class Ridge(Model):
    name = "ridge"
    title = tr_noop("Kernel ridge regression")
    task = REGRESSION
    parameters = (ALPHA,)
    primal = (
        (tr_noop("minimise"), r"\alpha \Vert w \Vert^2 + \sum_i\, (y_i - w \cdot \varphi(x_i))^2"),
    )
    dual = ((tr_noop("solve"), r"\sum_j\, c_j \kappa(x_i, x_j) + \alpha\, c_i = y_i"),)
    function_tex = r"f(x) = \sum_i\, c_i \kappa(x_i, x)"

    alpha: float = 1.0

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        assert dataset.values is not None
        loss = squared_loss(dataset.values, dataset.point_weights / (2 * self.alpha))
        scale = float(np.abs(dataset.values).max()) or 1.0
        kind = partial(RidgeFit, alpha=self.alpha)
        return minimise(loss, dataset, kernel, kind, progress, has_offset=False, scale=scale)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        return Estimator("kernel_ridge.KernelRidge", f"alpha={self.alpha}", "predict", has_b=False)
