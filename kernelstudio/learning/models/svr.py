"""Support vector regression: errors within a tube of half-width ε cost nothing.

    maximise  Σcᵢyᵢ − εΣ|cᵢ| − ½ΣΣ cᵢcⱼκ(xᵢ, xⱼ)   subject to  Σcᵢ = 0  and  |cᵢ| ≤ C·weightᵢ

The solver has two variables for each point: the positive part of cᵢ, and the negative part.
Source: Smola and Schölkopf, "A tutorial on support vector regression" (2004).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.dual_fit import DualFit, solve_dual
from kernelstudio.learning.models.fit import Fact, Fit, Regressor
from kernelstudio.learning.models.model import PENALTY, Hints, Model, Outcome
from kernelstudio.learning.models.plot import Case, Plot, Stretch, Weighting
from kernelstudio.learning.models.python_source import TO_THE_OPTIMUM, Estimator
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.tasks import REGRESSION
from kernelstudio.notation import notated

TUBE = Parameter(
    "epsilon", "ε", 0.1, (1e-3, 1e3), (0, 1e15), "log",
    tr_noop(
        "ε is half the width of the tube in which errors cost nothing. A higher ε gives fewer"
        " support vectors."
    ),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class SvrFit(Regressor, DualFit):
    epsilon: float

    @property
    def levels(self) -> tuple[float, ...]:
        return (-self.epsilon, self.epsilon)

    @cached_property
    def slack(self) -> Floats:
        excess = np.abs(self.residuals) - self.epsilon
        return np.where((excess > self.tolerance) & (self.coefficients != 0), excess, 0.0)

    def facts(self) -> tuple[Fact, ...]:
        assert self.dataset.values is not None
        gain = self.coefficients @ self.dataset.values - self.epsilon * self.multipliers.sum()
        return (
            *super().facts(),
            Fact("primal", self.norm_squared / 2 + float(self.bounds @ self.slack)),
            Fact("dual", float(gain) - self.norm_squared / 2),
        )

    def plot(self) -> Plot:
        weighting, edge, bound = Weighting.of(self.dataset), self.epsilon, self.bound
        top, C = bound * weighting.factors[0], weighting.times("C")
        unused = tr("inside the tube"), tr("in tube"), notated("λ = 0")
        on = tr("on the tube's edge"), tr("on edge"), notated(f"0 < λ ≤ {C}")
        outside = tr("outside the tube"), tr("outside"), notated(f"λ = {C}")
        return Plot(
            tr("Support vectors"),
            tr("Only the support vectors, on the tube's edge or outside it, affect f."),
            tr("residual y − f(x)"),
            *weighting.axis(tr("coefficient ±λ"), self.coefficients),
            self.residuals,
            (
                Stretch([(-edge, 0), (edge, 0)], Case.OUTSIDE, *unused),
                Stretch([(edge, 0), (edge, top)], Case.ON_MARGIN, *on),
                Stretch([(-edge, 0), (-edge, -top)]),
                *weighting.curves(
                    Stretch([(edge, bound), (math.inf, bound)], Case.INSIDE, *outside)
                ),
                *weighting.curves(Stretch([(-edge, -bound), (-math.inf, -bound)])),
            ),
            in_sight=(-1.5 * edge, 1.5 * edge),
            bound=top,
            bound_name=weighting.highest("C"),
        )


@dataclass(frozen=True)
class Svr(Model):
    name = "svr"
    title = tr_noop("Support vector regression")
    task = REGRESSION
    libsvm_name = "epsilon_svr"
    parameters = (PENALTY, TUBE)
    primal = (
        (tr_noop("minimise"), r"\frac{1}{2} \Vert w \Vert^2 + C\, \sum_i\, \xi_i"),
        (
            tr_noop("subject to"),
            r"|y_i - w \cdot \varphi(x_i) - b| \leq \varepsilon + \xi_i,\;\; \xi_i \geq 0",
        ),
    )
    dual = (
        (
            tr_noop("maximise"),
            r"\sum_i\, (c_i y_i - \varepsilon |c_i|) - \frac{1}{2}\, \sum_i\, \sum_j\, c_i c_j"
            r"\kappa(x_i, x_j)",
        ),
        (tr_noop("subject to"), r"\sum_i\, c_i = 0,\;\;\; |c_i| \leq C"),
    )

    C: float = 1.0
    epsilon: float = 0.1

    def problem(self, dataset: Dataset, kernel: Kernel, progress: Progress) -> Problem:
        y, bounds, zeros = dataset.values, self.C * dataset.point_weights, np.zeros(len(dataset))
        assert y is not None
        return Problem(
            gram_of(kernel, dataset.points, progress, copies=2),
            np.concatenate([y - self.epsilon, y + self.epsilon]),
            np.concatenate([zeros, -bounds]),
            np.concatenate([bounds, zeros]),
        )

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        kind = partial(SvrFit, bound=self.C, epsilon=self.epsilon)
        return solve_dual(self.problem(dataset, kernel, progress), dataset, kind, hints.warm_start)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        arguments = f"C={self.C!r}, epsilon={self.epsilon!r}, {TO_THE_OPTIMUM}"
        return Estimator("svm.SVR", arguments, "predict")
