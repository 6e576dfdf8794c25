"""The numbers of a solution, written out as a student would write them in homework."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from kernelstudio.explain.notation import (
    ROUNDING,
    number,
    subscript,
    vector,
    written_sum,
)
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.kernels.decision_functions import Hyperplane
from kernelstudio.learning.models.dual_fit import DualFit
from kernelstudio.learning.models.fit import Classifier, Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.svm import HardMargin, SoftMargin, SvmFit
from kernelstudio.learning.qp.problem import IMBALANCE
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import margin_factor, margin_symbol, notated
from kernelstudio.numerals import short, zeroed
from kernelstudio.solved_study import SolvedStudy

# The dual of more points than this has too many terms to read.
WRITTEN_OUT_UP_TO = 6
# Components of w that are listed: those of a polynomial of degree 5.
LISTED_UP_TO = 21


class Working(NamedTuple):
    name: str
    text: str


def noise_in_f(fit: Fit) -> float:
    """The size below which b or f(x) is written as 0."""
    return max(4 * fit.rounding, ROUNDING * float(np.ptp(fit.decision)))


def optimal_offsets(fit: Fit, write: Callable[[float], str]) -> tuple[str, str] | None:
    """The least and the greatest optimal b, if there is a range, in enough digits to differ."""
    if not (isinstance(fit, DualFit) and fit.b_interval and np.isfinite(fit.b_interval).all()):
        return None
    low, high = (zeroed(end, noise_in_f(fit)) for end in fit.b_interval)
    longer = ((short(low, digits), short(high, digits)) for digits in range(5, 13))
    writings = chain([(write(low), write(high))], longer)
    return next((ends for ends in writings if ends[0] != ends[1]), None)


def why_no_multipliers(solved: SolvedStudy) -> str:
    if solved.solution is None:
        return solved.refusal
    if solved.solution.status is Status.NEEDS_TWO_CLASSES:
        return tr("There is nothing to solve until both classes have a point.")
    if solved.solution.status is Status.NEEDS_POINTS:
        return tr("There are no points.")
    if solved.solution.status is Status.NOT_SEPARABLE:
        return tr(
            "No w and b satisfy the constraints of the primal problem, so the dual problem has"
            " no maximum."
        )
    if solved.solution.status is Status.INDEFINITE_KERNEL:
        return tr("This κ is not a valid kernel, and no maximum of the dual problem was found.")
    return tr("Rounding errors are so large here that no multipliers λ could be verified.")


def workings_of(solved: SolvedStudy) -> list[Working]:
    lines = workings(solved.solution) if solved.solution else []
    if solved.fit is None:
        lines.insert(0, Working(tr("No solution"), why_no_multipliers(solved)))
    return lines


def workings(solution: Solution) -> list[Working]:
    fit, lines = solution.fit, []
    if fit is not None:
        lines += _objectives(solution, solution.svm) if solution.svm else _facts(solution)
        lines += _multipliers(solution, fit) if isinstance(fit, Classifier) else _coefficients(fit)
        lines += _function(solution, fit)
    is_posed = solution.status not in (Status.NEEDS_TWO_CLASSES, Status.NEEDS_POINTS)
    is_small = is_posed and len(solution.dataset) <= WRITTEN_OUT_UP_TO
    return lines + _written_out(solution) if is_small else lines


def _facts(solution: Solution) -> list[Working]:
    values = {tr("Primal"): solution.fact("primal"), tr("Dual"): solution.fact("dual")}
    return [Working(name, number(value)) for name, value in values.items() if value is not None]


def _coefficients(fit: Fit) -> list[Working]:
    c = fit.coefficients
    listed = f"c = {vector(map(number, c))},  " if len(c) <= WRITTEN_OUT_UP_TO else ""
    total = number(float(c.sum()), ROUNDING * float(np.abs(c).sum()))
    return [Working(tr("Coefficients"), f"{listed}Σc = {total}")]


def _objectives(solution: Solution, classifier: SvmFit) -> list[Working]:
    primal, dual, half = classifier.primal, classifier.dual, classifier.norm_squared / 2
    total = float(classifier.multipliers.sum())
    steps = f"{written_sum([(number(total), ''), (number(-half), '')])} = " if half else ""
    if solution.status is Status.INDEFINITE_KERNEL:
        return [Working(tr("Dual"), notated(f"Σλ − ½ΣΣλλyyκ = {steps}{number(dual)}"))]
    if classifier.bound < np.inf:
        weighted = "" if solution.dataset.weights is None else tr("weight") + "·"
        cost = f"½‖w‖² + C·Σ{weighted}ξ = {number(half)} + {number(classifier.slack_cost)}"
    else:
        cost = "½‖w‖²"
    gap = number(primal - dual, total * max(ROUNDING, 4 * classifier.rounding))
    return [
        Working(tr("Primal"), f"{cost} = {number(primal)}"),
        Working(tr("Dual"), notated(f"Σλ − ½‖w‖² = {steps}{number(dual)}")),
        Working(tr("Duality gap"), tr("primal − dual = {gap}").format(gap=gap)),
    ]


def _multipliers(solution: Solution, classifier: Classifier) -> list[Working]:
    multipliers, labels, lines = classifier.multipliers, classifier.labels, []
    if len(labels) <= WRITTEN_OUT_UP_TO:
        lines.append(Working(tr("Multipliers"), notated(f"λ = {vector(map(number, multipliers))}")))
    up, down = (float(multipliers[labels == label].sum()) for label in (1, -1))
    noise = (IMBALANCE if classifier.is_sparse else ROUNDING) * float(np.abs(multipliers).sum())
    balance = notated(f"Σλy = {number(up)} − {number(down)} = {number(up - down, noise)}")
    if solution.fact("updates") is None:
        return [*lines, Working(tr("Constraint"), balance)]
    return [
        Working(tr("Updates"), notated(f"Σλ = {number(up + down)}")),
        *lines,
        Working(tr("Offset"), f"b = {balance}"),
    ]


def weights(solution: Solution) -> Floats | None:
    """The weight vector w if φ is finite, with 0 for each component that is only rounding."""
    assert solution.fit is not None
    function, features = (
        solution.fit.function,
        solution.kernel.features(solution.dataset.points),
    )
    if features is None:
        return None
    w = function.w if isinstance(function, Hyperplane) else np.zeros(features.shape[1])
    parts = np.abs(w) * np.abs(features).max(axis=0)
    return np.where(parts > ROUNDING * parts.max(), w, 0.0)


def _function(solution: Solution, fit: Fit) -> list[Working]:
    w, noise = weights(solution), noise_in_f(fit)
    lines = [Working(tr("Weight vector"), _weights_text(solution, w))]
    if solution.fact("updates") is None:  # the perceptron's b is among its counts
        offset = f"b = {number(fit.b, noise)}"
        if ends := optimal_offsets(fit, number):
            offset = tr(
                "b = {b} (every b from {low} to {high} is optimal, and this is the middle)"
            ).format(b=number(fit.b, noise), low=ends[0], high=ends[1])
        lines.append(Working(tr("Offset"), offset))
    if solution.margin is not None:
        width = f"{margin_symbol()} = {number(margin_factor() * solution.margin, roots=True)}"
        if not solution.kernel.is_linear:
            width = tr("{width}, in feature space").format(width=width)
        lines.append(Working(tr("Margin"), width))
    if w is not None and len(w) <= LISTED_UP_TO:
        lines.append(Working(tr("Decision function"), f"f(x) = {equation(solution)}"))
    return lines


def equation(solution: Solution) -> str:
    """Writes w·φ(x) + b as a sum of terms. φ must be finite."""
    fit, w = solution.fit, weights(solution)
    assert fit is not None and w is not None
    terms = [
        (factor * weight, name)
        for weight, (factor, name) in zip(
            w, solution.kernel.feature_terms(solution.dataset.dimension), strict=True
        )
    ]
    constant = fit.b + sum(value for value, name in terms if not name)
    written = [(number(value), name) for value, name in terms if name]
    return written_sum([*written, (number(constant, noise_in_f(fit)), "")])


def _weights_text(solution: Solution, w: Floats | None) -> str:
    kernel = solution.kernel
    if solution.status is Status.INDEFINITE_KERNEL:
        return tr("This κ has no feature map φ, so there is no w and no primal problem.")
    if w is None and kernel.is_universal:
        return tr("w has infinitely many components, so f(x) is computed from κ instead.")
    if w is None:
        return tr("φ is not written out for this kernel, so f(x) is computed from κ instead.")
    listed = [number(value, roots=True) for value in w[:LISTED_UP_TO]]
    lifted = "x" if kernel.is_linear else "φ(x)"
    start = notated(f"w = Σ{'λy' if solution.classifier else 'c'}·{lifted}")
    if len(w) > LISTED_UP_TO:
        return tr("{vector}, with {count} components").format(
            vector=f"{start} = {vector([*listed, '…'])}", count=len(w)
        )
    if kernel.is_linear:
        return f"{start} = {vector(listed)}"
    names = [
        written_sum([(number(factor, roots=True), name)])
        for factor, name in kernel.feature_terms(solution.dataset.dimension)
    ]
    return f"{start} = {vector(listed)}\nφ(x) = {vector(names)}"


def _written_out(solution: Solution) -> list[Working]:
    points, model = solution.dataset.points, solution.settings.estimator()
    with np.errstate(all="ignore"):
        gram = solution.kernel(points, points)
    if not np.isfinite(gram).all():
        return []
    noise = ROUNDING * np.sqrt(np.abs(gram.diagonal()))
    gram = np.where(np.abs(gram) > noise[:, None] * noise / ROUNDING, gram, 0.0)
    if not isinstance(model, SoftMargin | HardMargin):
        rows = (vector(map(number, row)) for row in gram)
        return [Working(tr("Gram matrix"), "\n".join(rows))]
    labels = solution.dataset.labels
    names = [notated(f"λ{subscript(index)}") for index in range(len(labels))]
    squares = [(number(gram[i, i]), f"{name}²") for i, name in enumerate(names)]
    products = [
        (number(2 * labels[i] * labels[j] * gram[i, j]), names[i] + names[j])
        for i, j in zip(*np.triu_indices(len(labels), 1), strict=True)
    ]
    balance = written_sum(zip(map(number, labels), names, strict=True))
    box = (
        notated(f"0 ≤ λᵢ ≤ {number(model.C)}")
        if isinstance(model, SoftMargin)
        else notated("λᵢ ≥ 0")
    )
    if solution.dataset.weights is not None:
        box += " × " + tr("weight")
    return [
        Working(tr("Maximise"), f"{' + '.join(names)} − ½({written_sum(squares + products)})"),
        Working(tr("Subject to"), f"{balance} = 0,  {box}"),
    ]
