"""The support vector machine, with a hard or a soft margin.

    maximise  Σλᵢ − ½ΣΣ λᵢλⱼyᵢyⱼκ(xᵢ, xⱼ)   subject to  Σλᵢyᵢ = 0  and  0 ≤ λᵢ ≤ C·weightᵢ

The solver's variables are αᵢ = λᵢyᵢ. Source: Cortes and Vapnik, "Support-vector networks" (1995).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.analysis.hulls import HullTest, verdict
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import gram_of
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.dual_fit import solve_dual
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.qp.problem import Problem
from kernelstudio.learning.qp.starts import Start
from kernelstudio.learning.qp.warm_start import WarmStart
from kernelstudio.learning.solution import Classifier, Status


class SvmFit(NamedTuple):
    status: Status
    classifier: Classifier | None = None
    witness: Floats | None = None
    route: tuple[Start, ...] = ()
    # What the next fit starts from.
    warm_start: WarmStart | None = None
    hulls: HullTest | None = None


def fit_svm(
    dataset: Dataset,
    kernel: Kernel,
    bound: float,
    *,
    weights: Floats | None = None,
    previous: SvmFit | None = None,
    saved: Sequence[float] | Floats | None = None,
    progress: Progress = unwatched,
) -> SvmFit:
    """Fits with C = `bound`, which is infinite for the hard margin.

    Point i's own bound is C × `weights[i]`, and a point of weight 0 takes no part. `previous` only
    saves time. `saved` is a λ that comes back unchanged if it is optimal.
    """
    labels, hulls = dataset.labels, previous.hulls if previous else None
    ends, witness = labels * bound, None
    if weights is not None:
        if len(np.unique(labels[weights > 0])) < 2:
            return SvmFit(Status.NEEDS_TWO_CLASSES)
        ends = np.where(weights > 0, ends, 0.0) * weights

    def hulls_meet() -> bool:
        nonlocal hulls, witness
        used = ends.nonzero()[0]
        taking_part = dataset if len(used) == len(labels) else dataset.subset(used)
        hulls = verdict(taking_part, kernel, hulls, progress)
        if hulls.witness is not None:
            witness = np.zeros(len(labels))
            witness[used] = hulls.witness
        return witness is not None

    gram = gram_of(kernel, dataset.points, progress)
    status, fit, route, warm_start = solve_dual(
        Problem(gram, labels, np.minimum(ends, 0.0), np.maximum(ends, 0.0)),
        previous.warm_start if previous else None,
        saved=labels * saved if saved is not None and np.shape(saved) == labels.shape else None,
        is_unbounded=hulls_meet if math.isinf(bound) else None,
    )
    if fit is None:
        status = status if witness is None else Status.NOT_SEPARABLE
        return SvmFit(status, None, witness, route, None, hulls)
    classifier = Classifier(
        fit.function,
        labels,
        np.abs(fit.coefficients),
        fit.b,
        fit.decision,
        fit.w,
        fit.norm_squared,
        bound,
        fit.tolerance,
        fit.rounding,
        fit.is_flat,
        fit.b_interval,
        weights,
    )
    return SvmFit(status, classifier, None, route, warm_start, hulls)
