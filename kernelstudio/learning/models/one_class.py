"""The one-class SVM: the plane in feature space that separates most points from the origin.

    minimise  ½ΣΣ λᵢλⱼκ(xᵢ, xⱼ)   subject to  Σλᵢ = νN  and  0 ≤ λᵢ ≤ 1,   with b = −ρ

That is LIBSVM's scale. With weights, each bound is the point's weight and N is their sum.
Source: Schölkopf and others, "Estimating the support of a high-dimensional distribution" (2001).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.dual_fit import DualFit, solve_dual
from kernelstudio.learning.models.fit import Fact, Fit
from kernelstudio.learning.models.model import Hints, Model, Outcome
from kernelstudio.learning.models.plot import Case, Plot, Stretch, Weighting
from kernelstudio.learning.models.python_source import TO_THE_OPTIMUM, Estimator
from kernelstudio.learning.parameters import Parameter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.tasks import NOVELTY
from kernelstudio.notation import notated
from kernelstudio.numerals import short

NU = Parameter(
    "nu", "ν", 0.5, (0.01, 1), (1e-9, 1), "linear",
    tr_noop(
        "ν is the largest fraction of the training points that can be outliers. A higher ν also"
        " gives more support vectors."
    ),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class OneClassFit(DualFit):
    """The fit of a one-class SVM. A point with f = 0, within the tolerance, is an inlier."""

    nu: float

    @cached_property
    def slack(self) -> Floats:
        return np.where(self.decision < -self.tolerance, -self.decision, 0.0)

    @cached_property
    def mistakes(self) -> Indices:
        return np.flatnonzero(self.slack)

    def predict(self, decision: Floats) -> Floats:
        return np.where(decision < -self.tolerance, -1.0, 1.0)

    def facts(self) -> tuple[Fact, ...]:
        n, half = len(self.mistakes), self.norm_squared / 2
        return (
            *super().facts(),
            Fact("outliers", n),
            Fact(
                "primal", half + float(self.bounds @ self.slack + self.b * self.multipliers.sum())
            ),
            Fact("dual", -half),
        )

    def plot(self) -> Plot:
        weights = self.dataset.point_weights
        least, most = (
            short(float(weights[rows].sum() / weights.sum()))
            for rows in (self.mistakes, self.support_vectors)
        )
        caption = tr(
            "ν = {nu} lies between the fractions of outliers ({least}) and support vectors"
            " ({most})."
        )
        weighting = Weighting.of(self.dataset)
        top, one = weighting.factors[0], weighting.times("1")
        unused = tr("not support vectors"), tr("others"), notated("λ = 0")
        on = tr("on the boundary"), tr("on boundary"), notated(f"0 < λ ≤ {one}")
        outside = tr("outliers"), tr("outliers"), notated(f"λ = {one}")
        return Plot(
            tr("Support vectors"),
            caption.format(least=least, nu=short(self.nu), most=most),
            "f(x)",
            *weighting.axis(tr("multiplier λ"), self.multipliers),
            np.where(np.abs(self.decision) > self.tolerance, self.decision, 0.0),
            (
                Stretch([(0, 0), (math.inf, 0)], Case.OUTSIDE, *unused),
                Stretch([(0, 0), (0, top)], Case.ON_MARGIN, *on),
                *weighting.curves(Stretch([(0, 1), (-math.inf, 1)], Case.INSIDE, *outside)),
            ),
            bound=top,
        )


@dataclass(frozen=True)
class OneClass(Model):
    name = "one-class"
    title = tr_noop("One-class SVM")
    task = NOVELTY
    libsvm_name = "one_class"
    parameters = (NU,)
    primal = (
        (tr_noop("minimise"), r"\frac{1}{2} \Vert w \Vert^2 + \sum_i\, \xi_i - \nu N \rho"),
        (tr_noop("subject to"), r"w \cdot \varphi(x_i) \geq \rho - \xi_i,\;\; \xi_i \geq 0"),
    )
    dual = (
        (
            tr_noop("minimise"),
            r"\frac{1}{2}\, \sum_i\, \sum_j\, \lambda_i \lambda_j \kappa(x_i, x_j)",
        ),
        (tr_noop("subject to"), r"\sum_i\, \lambda_i = \nu N,\;\;\; 0 \leq \lambda_i \leq 1"),
    )
    function_tex = r"f(x) = \sum_i\, \lambda_i \kappa(x_i, x) - \rho"

    nu: float = 0.5

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        bounds, zeros = dataset.point_weights, np.zeros(len(dataset))
        gram = gram_of(kernel, dataset.points, progress, centre=False)
        problem = Problem(gram, zeros, zeros, bounds, self.nu * float(bounds.sum()))
        kind = partial(OneClassFit, bound=1.0, nu=self.nu)
        return solve_dual(problem, dataset, kind, hints.warm_start)

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        return Estimator("svm.OneClassSVM", f"nu={self.nu!r}, {TO_THE_OPTIMUM}")
