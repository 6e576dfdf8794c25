"""The support vector machine, with a hard or a soft margin.

    maximise  Σλᵢ − ½ΣΣ λᵢλⱼyᵢyⱼκ(xᵢ, xⱼ)   subject to  Σλᵢyᵢ = 0  and  0 ≤ λᵢ ≤ C·weightᵢ

The solver's variables are αᵢ = λᵢyᵢ. Source: Cortes and Vapnik, "Support-vector networks" (1995).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.analysis.hulls import HullTest, verdict
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import DecayKernel, Kernel
from kernelstudio.learning.models.dual_fit import DualFit, dual_outcome, solve_dual
from kernelstudio.learning.models.fit import Classifier, Fact, Fit
from kernelstudio.learning.models.model import PENALTY, Hints, Model, Outcome, Status
from kernelstudio.learning.models.plot import Case, Plot, Stretch, Weighting
from kernelstudio.learning.models.python_source import TO_THE_OPTIMUM, Estimator
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.together import solve_small_problems
from kernelstudio.learning.tasks import CLASSIFICATION
from kernelstudio.notation import margin_factor, notated
from kernelstudio.numerals import short

_MARGIN = r"y_i\,(w \cdot \varphi(x_i) + b)"
_GAIN = (
    tr_noop("maximise"),
    r"\sum_i\, \lambda_i - \frac{1}{2}\, \sum_i\, \sum_j\, \lambda_i \lambda_j y_i y_j"
    r"\kappa(x_i, x_j)",
)
_BALANCE = r"\sum_i\, \lambda_i y_i = 0,\;\;\; "


@dataclass(frozen=True, eq=False)
class SvmFit(Classifier, DualFit):
    @property
    def levels(self) -> tuple[float, ...]:
        return (-1.0, 1.0)

    @cached_property
    def slack(self) -> Floats:
        shortfall = 1 - self.functional_margin
        return np.where((shortfall > self.tolerance) & (self.coefficients != 0), shortfall, 0.0)

    @property
    def margin(self) -> float | None:
        """The margin 1/‖w‖ on each side of the boundary. None if w = 0 or there is no feature
        space.
        """
        if self.is_flat or self.is_indefinite or self.norm_squared <= 0:
            return None
        return 1 / math.sqrt(self.norm_squared)

    @property
    def slack_cost(self) -> float:
        """The cost of the slack, C·Σξ, which is the second term of the primal objective."""
        return 0.0 if math.isinf(self.bound) else float(self.bounds @ self.slack)

    @property
    def primal(self) -> float:
        return self.norm_squared / 2 + self.slack_cost

    @property
    def dual(self) -> float:
        return float(self.multipliers.sum()) - self.norm_squared / 2

    def facts(self) -> tuple[Fact, ...]:
        is_linear = self.kernel.is_linear
        words = tr("margin {width}") if is_linear else tr("margin {width} in feature space")
        margin = self.margin
        text = words.format(width=short(margin_factor() * margin)) if margin else ""
        return (
            Fact("margin", margin, text),
            *super().facts(),
            Fact("primal", self.primal),
            Fact("dual", self.dual),
        )

    def plot(self) -> Plot:
        weighting, is_hard = Weighting.of(self.dataset), math.isinf(self.bound)
        top, C = self.bound * weighting.factors[0], weighting.times("C")
        unused = tr("not support vectors"), tr("others"), notated("λ = 0")
        on = (
            tr("on the margin"),
            tr("on margin"),
            notated("λ > 0") if is_hard else notated(f"0 < λ ≤ {C}"),
        )
        inside = tr("between margin lines"), tr("in margin"), notated(f"λ = {C}")
        ceiling = Stretch([(1, self.bound), (-math.inf, self.bound)], Case.INSIDE, *inside)
        return Plot(
            tr("Support vectors"),
            tr("Only the support vectors, which have λ > 0, affect the boundary."),
            tr("functional margin y·f(x)"),
            *weighting.axis(tr("multiplier λ"), self.multipliers),
            self.functional_margin,
            (
                Stretch([(1, 0), (math.inf, 0)], Case.OUTSIDE, *unused),
                Stretch([(1, 0), (1, top)], Case.ON_MARGIN, *on),
                *([] if is_hard else weighting.curves(ceiling)),
            ),
            in_sight=(-0.15, 1.5),
            is_of_margins=True,
            bound=top,
            bound_name=weighting.highest("C"),
        )


def _limits(y: Floats, bounds: Floats | float) -> tuple[Floats, Floats]:
    """Returns the least and the greatest α for each point, given the upper bound on its λ."""
    ends = y * bounds
    return np.minimum(ends, 0.0), np.maximum(ends, 0.0)


def _problem(dataset: Dataset, kernel: Kernel, bound: float, progress: Progress) -> Problem:
    y, gram = dataset.labels, gram_of(kernel, dataset.points, progress)
    bounds = bound if dataset.weights is None else bound * dataset.weights
    return Problem(gram, y, *_limits(y, bounds))


class _Warm(NamedTuple):
    """The hard margin's warm start, with its last test of separability, which most drags reuse."""

    solver: object = None
    hulls: HullTest | None = None


@dataclass(frozen=True)
class _Svm(Model):
    task = CLASSIFICATION
    libsvm_name = "c_svc"
    function_tex = r"f(x) = \sum_i\, \lambda_i y_i \kappa(x_i, x) + b"

    def _fit(
        self,
        dataset: Dataset,
        kernel: Kernel,
        bound: float,
        hints: Hints,
        progress: Progress,
        is_unbounded: Callable[[], bool] | None = None,
    ) -> Outcome:
        y, saved, warm = dataset.labels, hints.multipliers, hints.warm_start
        return solve_dual(
            _problem(dataset, kernel, bound, progress),
            dataset,
            partial(SvmFit, bound=bound),
            warm.solver if isinstance(warm, _Warm) else warm,
            saved=y * saved if saved is not None and saved.shape == y.shape else None,
            is_unbounded=is_unbounded,
        )


@dataclass(frozen=True)
class SoftMargin(_Svm):
    name = "soft"
    title = tr_noop("Soft-margin SVM")
    parameters = (PENALTY,)
    primal = (
        (tr_noop("minimise"), r"\frac{1}{2} \Vert w \Vert^2 + C\, \sum_i\, \xi_i"),
        (tr_noop("subject to"), _MARGIN + r" \geq 1 - \xi_i,\;\; \xi_i \geq 0"),
    )
    dual = (_GAIN, (tr_noop("subject to"), _BALANCE + r"0 \leq \lambda_i \leq C"))

    C: float = 1.0

    def problem(self, dataset: Dataset, kernel: Kernel, progress: Progress) -> Problem:
        return _problem(dataset, kernel, self.C, progress)

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        return self._fit(dataset, kernel, self.C, hints, progress)

    def fit_together(
        self, datasets: Sequence[Dataset], kernel: Kernel, progress: Progress
    ) -> Sequence[Outcome | None]:
        if not isinstance(kernel, DecayKernel):
            return super().fit_together(datasets, kernel, progress)
        y = np.concatenate([each.labels for each in datasets])
        bounds: Floats | float = self.C
        if any(each.weights is not None for each in datasets):
            bounds = self.C * np.concatenate([each.point_weights for each in datasets])
        point_sets, kind = [each.points for each in datasets], partial(SvmFit, bound=self.C)
        outcomes = solve_small_problems(kernel, point_sets, y, *_limits(y, bounds), progress)
        return [
            found and dual_outcome(found, dataset, kernel, kind)
            for found, dataset in zip(outcomes, datasets, strict=True)
        ]

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        return Estimator("svm.SVC", f"C={self.C!r}, {TO_THE_OPTIMUM}")


@dataclass(frozen=True)
class HardMargin(_Svm):
    name = "hard"
    title = tr_noop("Hard-margin SVM")
    takes_weights = False
    primal = (
        (tr_noop("minimise"), r"\frac{1}{2} \Vert w \Vert^2"),
        (tr_noop("subject to"), _MARGIN + r" \geq 1"),
    )
    dual = (_GAIN, (tr_noop("subject to"), _BALANCE + r"\lambda_i \geq 0"))

    def fit(self, dataset: Dataset, kernel: Kernel, hints: Hints, progress: Progress) -> Outcome:
        hulls = hints.warm_start.hulls if isinstance(hints.warm_start, _Warm) else None
        witness = None

        def hulls_meet() -> bool:
            nonlocal hulls, witness
            hulls = verdict(dataset, kernel, hulls, progress)
            witness = hulls.witness
            return witness is not None

        outcome = self._fit(dataset, kernel, math.inf, hints, progress, hulls_meet)
        if witness is not None:
            outcome = Outcome(Status.NOT_SEPARABLE, witness=witness, route=outcome.route)
        return outcome._replace(warm_start=_Warm(outcome.warm_start, hulls))

    def in_python(self, fits: Sequence[Fit]) -> Estimator:
        C = 10.0 ** math.ceil(math.log10(2 * max(fit.multipliers.max() for fit in fits)))
        note = tr("Any C that is larger than every multiplier gives the hard margin.")
        return Estimator("svm.SVC", f"C={C!r}, {TO_THE_OPTIMUM}", note=note)
