"""LIBSVM's data and model files, for `svm-train` and `svm-predict`, in the model's units."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import number
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import (
    non_test_rows,
    target_column,
)
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.lifts import Lift
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import Machine, TrainedModel
from kernelstudio.numerals import exact

# Rounding in a sum of kernel values stays well within this share of the size of its terms.
_ROUNDING = 1000 * EPSILON
# Within this many times f's own rounding, a point is on the boundary and may get either class.
_TIE = 100
# An error in a predicted value that is worth a refusal, as a share of the values' range.
_NOTICEABLE = 1e-4
# `svm-predict` takes a subnormal number for a format error, so one is written as 0.
_SMALLEST = float(np.finfo(np.float64).smallest_normal)
_C_INT = re.compile(r"[+-]?\d{1,9}", re.ASCII)


class _Term(NamedTuple):
    """One term of f."""

    key: Hashable  # the same in each machine that shares the centre
    centre: Floats
    weight: float


def class_numbers(dataset: Dataset) -> list[int]:
    """−1 and +1 for two classes. More count from 1, unless their names are whole numbers."""
    names = dataset.class_names
    if len(names) == 2:
        return [-1, 1]
    own = [int(name) for name in names if _C_INT.fullmatch(name)]
    return own if len(set(own)) == len(names) else list(range(1, len(names) + 1))


def translation_note(trained: TrainedModel) -> str:
    """How the files' numbers differ from the user's own, if they do."""
    names, notes = trained.dataset.class_names, []
    if trained.settings.task is Task.CLASSIFICATION:
        pairs = list(zip(names, class_numbers(trained.dataset), strict=True))
        if any(number(name) != own for name, own in pairs):
            classes = ", ".join(f"{own} = {name}" for name, own in pairs)
            notes.append(tr("The classes are numbered: {classes}.").format(classes=classes))
    if trained.scaler:
        notes.append(tr("The features are in standardised units."))
    return sentences(*notes)


def data_text(trained: TrainedModel, *, test: bool = False) -> str:
    """A line for each training row, or each test row. Without a target, each is labelled +1."""
    dataset, task = trained.dataset, trained.settings.task
    rows = non_test_rows(dataset)
    if test:
        rows = np.delete(np.arange(len(dataset)), rows)
    labels = ["+1"] * len(rows)
    if (target := target_column(dataset, task)) is not None:
        labels = [_number(value) for value in dataset.points[rows, target].tolist()]
    elif task is Task.CLASSIFICATION and dataset.classes is not None:
        numbers = class_numbers(dataset)
        names = ["-1", "+1"] if len(numbers) == 2 else list(map(str, numbers))
        labels = [names[index] for index in dataset.classes[rows]]
    pairs = zip(labels, trained.inputs(dataset.points[rows]), strict=True)
    return "".join(f"{label} {_features(point)}\n" for label, point in pairs)


def model_text(trained: TrainedModel) -> str:
    """A model that predicts as ours does. Raises InputError if LIBSVM cannot hold it."""
    kind = trained.settings.model_kind
    if not kind.libsvm_name:
        raise InputError(tr("LIBSVM has no such model: {name}.").format(name=tr(kind.title)))
    if any(machine.pair.negative is None for machine in trained.machines):
        raise InputError(tr("LIBSVM holds several classes only as one against one. Choose that."))
    kernel = _kernel(trained.machines[0].solution.kernel)
    require_fits(trained)
    body = _classes if kind.task is Task.CLASSIFICATION else _function
    lines = [
        f"svm_type {kind.libsvm_name}",
        f"kernel_type {kernel.libsvm_name}",
        *(f"{name} {value}" for name, value in kernel.arguments.items()),
        *body(trained, kernel),
    ]
    return "\n".join(lines) + "\n"


def require_fits(trained: TrainedModel) -> None:
    """Raises InputError, with the reason, if there is no model to write out."""
    if trained.fits:
        return
    reasons = {
        Status.NEEDS_TWO_CLASSES: tr("There is no model yet: it needs points of both classes."),
        Status.NEEDS_POINTS: tr("There is no model yet: it needs points."),
        Status.NOT_SEPARABLE: tr(
            "There is no model, as no hard margin separates these points. Choose the soft margin."
        ),
    }
    otherwise = tr("There is no model, as the solver found no solution that it could verify.")
    status = next(m.solution.status for m in trained.machines if m.solution.fit is None)
    raise InputError(reasons.get(status, otherwise))


def _function(trained: TrainedModel, kernel: Kernel) -> list[str]:
    (machine,), (fit,) = trained.machines, trained.fits
    terms = _terms(machine, fit, kernel)
    # To LIBSVM a point with f = 0 is an outlier. To us it is an inlier, to the tolerance.
    shift = _tolerance(fit) or _SMALLEST if trained.settings.task is Task.NOVELTY else 0.0
    return [
        "nr_class 2",
        f"total_sv {len(terms)}",
        f"rho {_number(-fit.b - shift)}",
        "SV",
        *(f"{_number(term.weight)} {_features(term.centre)}" for term in terms),
    ]


def _classes(trained: TrainedModel, kernel: Kernel) -> list[str]:
    """Each support vector has a weight against every other class. f > 0 votes for the earlier."""
    numbers = class_numbers(trained.dataset)
    order = sorted({side for m in trained.machines for side in m.pair if side is not None})
    sign = -1
    if len(numbers) == 2:  # LIBSVM lists +1 before −1, so that its f is ours
        order, sign = order[::-1], 1
    vectors: dict[tuple[int, Hashable], tuple[Floats, Floats]] = {}  # by class: weights, centre
    offsets = []
    pairs = combinations(range(len(order)), 2)
    for (first, second), machine, fit in zip(pairs, trained.machines, trained.fits, strict=True):
        # At f = 0 LIBSVM votes for the later class, and we for the one that is first by name.
        offsets.append(-fit.b if sign > 0 else fit.b - (fit.rounding or _SMALLEST))
        for key, centre, weight in _terms(machine, fit, kernel):
            own, column = (first, second - 1) if sign * weight > 0 else (second, first)
            weights, _ = vectors.setdefault((own, key), (np.zeros(len(order) - 1), centre))
            weights[column] = sign * weight
    counts = Counter(own for own, _ in vectors)
    listed = (vectors[key] for key in sorted(vectors, key=lambda key: key[0]))
    return [
        f"nr_class {len(order)}",
        f"total_sv {len(vectors)}",
        " ".join(["rho", *map(_number, offsets)]),
        " ".join(["label", *(str(numbers[index]) for index in order)]),
        " ".join(["nr_sv", *(str(counts[own]) for own in range(len(order)))]),
        "SV",
        *(" ".join([*map(_number, weights), _features(centre)]) for weights, centre in listed),
    ]


def _terms(machine: Machine, fit: Fit, kernel: Kernel) -> list[_Term]:
    used = np.flatnonzero(fit.coefficients)
    centres, weights = fit.dataset.points[used], fit.coefficients[used]
    if fit.is_flat:  # the terms cancel, and their rounding must not decide
        return [_Term(machine.pair, fit.dataset.points[0], 0.0)]
    if _keeps_answers(fit, kernel, centres, weights):
        return list(map(_Term, machine.rows[used].tolist(), centres, weights.tolist()))
    if kernel.libsvm_name == "linear" and fit.w is not None:
        return [_Term(machine.pair, fit.w, 1.0)]  # f = w·x + b, in one term
    message = tr(
        "LIBSVM's sum over the support vectors would round to the wrong answer at some "
        "of these points. Standardise the points, or lower C."
    )
    raise InputError(message)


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


def _tolerance(fit: Fit) -> float:
    return float(getattr(fit, "tolerance", 0.0))


def _keeps_answers(fit: Fit, kernel: Kernel, centres: Floats, weights: Floats) -> bool:
    """Whether the plain sum, as LIBSVM forms it, gives each point its side or its value."""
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


def _number(value: float) -> str:
    return exact(value if abs(value) >= _SMALLEST else 0.0)


def _features(point: Floats) -> str:
    return " ".join(f"{n}:{_number(value)}" for n, value in enumerate(point.tolist(), 1))
