"""LIBSVM's data and model files, for `svm-train` and `svm-predict`."""

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel, Linear
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import exact

# Rounding in a sum of kernel values stays well within this share of the size of its terms.
_ROUNDING = 1000 * EPSILON
# Within this many times f's own rounding, a point is on the boundary and may get either class.
_TIE = 100
# `svm-predict` takes a subnormal number for a format error, so one is written as 0.
_SMALLEST = float(np.finfo(np.float64).smallest_normal)


def data_text(trained: TrainedModel) -> str:
    """A line for each point, labelled +1 or -1."""
    dataset = trained.dataset
    pairs = zip(dataset.labels.tolist(), _features(dataset.points), strict=True)
    return "".join(f"{label:+.0f} {features}\n" for label, features in pairs)


def model_text(trained: TrainedModel) -> str:
    """A model that predicts 1 where f > 0. Raises InputError if LIBSVM cannot hold it."""
    solution = trained.machines[0].solution
    kernel, model = _kernel(solution.kernel), classifier_of(solution)
    used = np.flatnonzero(model.multipliers)
    used = used[np.argsort(-model.labels[used], kind="stable")]  # the first label's come first
    centres, weights = solution.dataset.points[used], (model.multipliers * model.labels)[used]
    positives = int((weights > 0).sum())
    if model.is_flat:
        weights = np.zeros(len(used))  # the terms cancel, and their rounding must not decide
    elif not _keeps_signs(solution.dataset, model, kernel, centres, weights):
        if not isinstance(kernel, Linear) or model.w is None:
            message = tr(
                "LIBSVM's sum over the support vectors would round to the wrong class at some "
                "of these points. Standardise the points, or lower C."
            )
            raise InputError(message)
        centres, weights, positives = model.w[None], np.ones(1), 1  # f = w·x + b, in one term
    pairs = zip(weights.tolist(), _features(centres), strict=True)
    lines = [
        "svm_type c_svc",
        f"kernel_type {kernel.libsvm_name}",
        *(f"{name} {value}" for name, value in kernel.arguments.items()),
        "nr_class 2",
        f"total_sv {len(weights)}",
        f"rho {exact(-model.b)}",
        "label 1 -1",
        f"nr_sv {positives} {len(weights) - positives}",
        "SV",
        *(f"{exact(weight)} {features}" for weight, features in pairs),
    ]
    return "\n".join(lines) + "\n"


def classifier_of(solution: Solution) -> Classifier:
    """Raises InputError, with the reason, if there is no model to write out."""
    if solution.classifier is not None:
        return solution.classifier
    reasons = {
        Status.NEEDS_TWO_CLASSES: tr("There is no model yet: it needs points of both classes."),
        Status.NOT_SEPARABLE: tr(
            "There is no model, as no hard margin separates these points. Choose the soft margin."
        ),
    }
    otherwise = tr("There is no model, as the solver found no solution that it could verify.")
    raise InputError(reasons.get(solution.status, otherwise))


def _kernel(kernel: Kernel) -> Kernel:
    if held := kernel.as_libsvm():
        return held
    if isinstance(kernel, Lift):
        cause = tr("A LIBSVM model cannot hold this lift.")
    elif kernel.is_typed:
        cause = tr("A LIBSVM model cannot hold a typed kernel.")
    else:
        cause = tr("LIBSVM has no {name} kernel.").format(name=tr(kernel.title))
    advice = tr("It holds the linear, polynomial, Gaussian and sigmoid kernels.")
    raise InputError(sentences(cause, advice))


def _keeps_signs(
    dataset: Dataset, model: Classifier, kernel: Kernel, centres: Floats, weights: Floats
) -> bool:
    """Whether the plain sum, as LIBSVM forms it, puts each point off the boundary on its side."""
    norms, sizes = kernel.norms(dataset.points), kernel.norms(centres)
    assert norms is not None and sizes is not None
    distance = np.abs(model.decision)
    is_off_boundary = distance > max(
        model.rounding, min(getattr(model, "tolerance", 0), _TIE * model.rounding)
    )
    at_risk = is_off_boundary & (distance < _ROUNDING * norms * (sizes @ np.abs(weights)))
    plain = kernel.expansion(centres, weights, dataset.points[at_risk]) + model.b
    # LIBSVM adds in another order, so a sum that is only just right here may be wrong there.
    return bool((np.abs(plain - model.decision[at_risk]) < distance[at_risk] / 10).all())


def _features(points: Floats) -> list[str]:
    rows = np.where(np.abs(points) < _SMALLEST, 0.0, points).tolist()
    return [f"1:{exact(x1)} 2:{exact(x2)}" for x1, x2 in rows]
