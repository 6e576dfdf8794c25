"""Writes LIBSVM's model file, for `svm-predict`. Its numbers are in the model's units."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.writers.libsvm_data import SMALLEST, LibsvmInputs, class_numbers, written
from kernelstudio.formats.writers.ties import tie_threshold
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.training import Machine, TrainedModel

# Rounding in a sum of kernel values stays well within this share of the size of its terms.
_ROUNDING = 1000 * EPSILON
# Within this many times f's own rounding, a point is on the boundary and may get either class.
_TIE = 100
# An error in a predicted value that is worth a refusal, as a share of the values' range.
_NOTICEABLE = 1e-4


class _Term(NamedTuple):
    """One term of f."""

    key: Hashable  # the same in each binary classifier that shares the centre
    centre: Floats
    weight: float


def model_text(trained: TrainedModel) -> str:
    """Returns a LIBSVM model file that predicts as our model does.

    Raises InputError if LIBSVM cannot represent the model.
    """
    kind = trained.settings.model_kind
    if not kind.libsvm_name:
        raise InputError(
            tr(
                "LIBSVM has no such model: {name}. Choose the hard-margin, soft-margin or"
                " one-class SVM, or support vector regression."
            ).format(name=tr(kind.title))
        )
    if any(machine.pair.negative is None for machine in trained.machines):
        raise InputError(
            tr(
                "With more than two classes, LIBSVM supports only one-vs-one. Choose one-vs-one"
                " instead of one-vs-rest."
            )
        )
    kernel = _kernel(trained.machines[0].solution.kernel)
    require_fits(trained)
    body = _classes if kind.task.needs_classes else _function
    lines = [
        f"svm_type {kind.libsvm_name}",
        f"kernel_type {kernel.libsvm_name}",
        *(f"{name} {value}" for name, value in kernel.arguments.items()),
        *body(trained, kernel, LibsvmInputs(trained)),
    ]
    return "\n".join(lines) + "\n"


def require_fits(trained: TrainedModel) -> None:
    """Raises InputError, with the reason, if there is no model to write out."""
    if trained.fits:
        return
    reasons = {
        Status.NEEDS_TWO_CLASSES: tr("There is no model yet. Add points of both classes."),
        Status.NEEDS_POINTS: tr("There is no model yet. Add some points."),
        Status.NOT_SEPARABLE: tr(
            "There is no model, because no hard margin separates these points. Choose the soft"
            " margin."
        ),
    }
    otherwise = tr(
        "There is no model, because the solver found no solution that it could verify. Try"
        " standardising the features, or other settings."
    )
    status = next(m.solution.status for m in trained.machines if m.solution.fit is None)
    raise InputError(reasons.get(status, otherwise))


def _function(trained: TrainedModel, kernel: Kernel, inputs: LibsvmInputs) -> list[str]:
    (machine,), (fit,) = trained.machines, trained.fits
    terms = _terms(machine, fit, kernel)
    # To LIBSVM a point with f = 0 is an outlier. To us it is an inlier, to the tolerance.
    shift = 0.0 if trained.settings.task.has_target else _tie(trained, inputs, _tolerance(fit))
    return [
        "nr_class 2",
        f"total_sv {len(terms)}",
        f"rho {written(-fit.b - shift)}",
        "SV",
        *(f"{written(term.weight)} {inputs.line(term.centre)}" for term in terms),
    ]


def _classes(trained: TrainedModel, kernel: Kernel, inputs: LibsvmInputs) -> list[str]:
    """Returns the lines of a classifier's model file.

    Each support vector has a weight against every other class. In each pair of classes, f > 0 is a
    vote for the earlier class.
    """
    numbers = class_numbers(trained.dataset)
    order = sorted({side for m in trained.machines for side in m.pair if side is not None})
    sign = -1
    if len(numbers) == 2:  # the positive class comes first, so that LIBSVM's f is ours
        order, sign = order[::-1], 1
    vectors: dict[tuple[int, Hashable], tuple[Floats, Floats]] = {}  # by class: weights, centre
    offsets, tie = [], _tie(trained, inputs, 0.0)
    pairs = combinations(range(len(order)), 2)
    for (first, second), machine, fit in zip(pairs, trained.machines, trained.fits, strict=True):
        # At f = 0 LIBSVM votes for the later class, and we for the one that is first by name.
        offsets.append(sign * (max(tie, fit.rounding) - fit.b))
        for key, centre, weight in _terms(machine, fit, kernel):
            own, column = (first, second - 1) if sign * weight > 0 else (second, first)
            weights, _ = vectors.setdefault((own, key), (np.zeros(len(order) - 1), centre))
            weights[column] = sign * weight
    counts = Counter(own for own, _ in vectors)
    listed = (vectors[key] for key in sorted(vectors, key=lambda key: key[0]))
    return [
        f"nr_class {len(order)}",
        f"total_sv {len(vectors)}",
        " ".join(["rho", *map(written, offsets)]),
        " ".join(["label", *(str(numbers[index]) for index in order)]),
        " ".join(["nr_sv", *(str(counts[own]) for own in range(len(order)))]),
        "SV",
        *(" ".join([*map(written, weights), inputs.line(centre)]) for weights, centre in listed),
    ]


def _tie(trained: TrainedModel, inputs: LibsvmInputs, least: float) -> float:
    """Returns how far to shift f so that LIBSVM gives a point on the boundary our answer.

    The shift is larger for rows that pass through `svm-scale`, which writes only six digits.
    """
    return max(least, SMALLEST, tie_threshold(trained) if inputs.needs_scaling else 0.0)


def _terms(machine: Machine, fit: Fit, kernel: Kernel) -> list[_Term]:
    used = np.flatnonzero(fit.coefficients)
    centres, weights = fit.dataset.points[used], fit.coefficients[used]
    if fit.is_flat:  # the terms cancel, so only their rounding errors would remain
        return [_Term(machine.pair, fit.dataset.points[0], 0.0)]
    if _keeps_answers(fit, kernel, centres, weights):
        return list(map(_Term, machine.rows[used].tolist(), centres, weights.tolist()))
    if kernel.libsvm_name == "linear" and fit.w is not None:
        return [_Term(machine.pair, fit.w, 1.0)]  # f = w·x + b, in one term
    message = tr(
        "LIBSVM would predict some of these points wrongly, because of rounding errors."
        " Standardise the features, or lower C."
    )
    raise InputError(message)


def _kernel(kernel: Kernel) -> Kernel:
    if held := kernel.as_libsvm():
        return held
    if kernel.is_lift:
        cause = tr("LIBSVM does not support this lift.")
    elif kernel.is_typed:
        cause = tr("LIBSVM does not support a kernel that is typed as a formula.")
    else:
        cause = tr("LIBSVM has no {name} kernel.").format(name=tr(kernel.title))
    advice = tr("Choose the linear, polynomial, Gaussian or sigmoid kernel.")
    raise InputError(sentences(cause, advice))


def _tolerance(fit: Fit) -> float:
    return float(getattr(fit, "tolerance", 0.0))


def _keeps_answers(fit: Fit, kernel: Kernel, centres: Floats, weights: Floats) -> bool:
    """Whether LIBSVM's plain sum over the support vectors gives each point our class or value."""
    points, values = fit.dataset.points, fit.dataset.values
    norms, sizes = kernel.norms(points), kernel.norms(centres)
    assert norms is not None and sizes is not None
    room = np.abs(fit.decision)
    if values is not None:
        room = np.full(len(values), _NOTICEABLE * np.ptp(values))
    matters = room > max(fit.rounding, min(_tolerance(fit), _TIE * fit.rounding))
    at_risk = matters & (room < _ROUNDING * norms * (sizes @ np.abs(weights)))
    plain = kernel.expansion(centres, weights, points[at_risk]) + fit.b
    # LIBSVM adds in another order, so a sum that is only just right here may be wrong there.
    return bool((np.abs(plain - fit.decision[at_risk]) < room[at_risk] / 10).all())
