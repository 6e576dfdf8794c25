"""Says where each point lies, whether λ is unique, and which points can be removed."""

from typing import NamedTuple

import numpy as np

from kernelstudio.explain.notation import decimal, vector
from kernelstudio.explain.workings import noise_in_f
from kernelstudio.i18n import sentences, tr, tr_noop, trn
from kernelstudio.learning.analysis.support_vectors import ReducedProblem, core
from kernelstudio.learning.analysis.uniqueness import is_unique, on_margin
from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.models.fit import Fit, PointColumn
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import notated
from kernelstudio.numerals import zeroed
from kernelstudio.solved_study import SolvedStudy

# In the order of rising λ, which is how the table sorts them.
CASE_NAMES = (
    tr_noop("correct"),
    tr_noop("outside margin"),
    tr_noop("on margin"),
    tr_noop("inside margin"),
    tr_noop("misclassified"),
)


class PointCases(NamedTuple):
    fit: Fit
    columns: tuple[PointColumn, ...]
    cases: Floats | None  # a classifier's, as places in CASE_NAMES
    uniqueness: str
    removal: str
    can_remove: bool = False


def can_lose_points(solved: SolvedStudy) -> bool:
    """Returns whether training on the support vectors alone would give the same f."""
    solution, settings = solved.solution, solved.study.settings
    is_adaptive = settings.standardise or settings.class_weights == "balanced"
    has_all = len(solved.rows) == len(solved.study.dataset)
    is_alone = solved.trained is not None and len(solved.trained.machines) == 1
    return bool(solution and solution.svm and has_all and is_alone and not is_adaptive)


def point_cases(solution: Solution, *, may_remove: bool = True) -> PointCases:
    """Returns the table's values and notes. `may_remove` is the result of `can_lose_points`."""
    fit, classifier, svm = solution.fit, solution.classifier, solution.svm
    assert fit is not None
    removal = tr("To use this button, choose the hard-margin or the soft-margin SVM.")
    if classifier is None:
        return PointCases(fit, fit.columns(), None, fit.plot().caption, removal)
    margins = classifier.functional_margin
    margins = np.where(np.abs(margins) > noise_in_f(classifier), margins, 0.0)
    cases = np.zeros(len(margins))
    cases[classifier.mistakes] = len(CASE_NAMES) - 1
    multipliers = PointColumn("λ", notated("λ"), classifier.multipliers)
    if svm is None:
        columns: tuple[PointColumn, ...] = multipliers, PointColumn("y·f(x)", "y·f(x)", margins)
        removal = sentences(tr("This model has no support vectors."), removal)
        return PointCases(fit, columns, cases, fit.plot().caption, removal)
    tied, is_zero, is_full = on_margin(svm), svm.multipliers == 0, svm.multipliers == svm.bounds
    cases = np.select([cases > 0, is_zero & ~tied, tied | ~is_full], [cases, 1, 2], 3)
    left = core(solution)
    can_remove = may_remove and len(left.kept) < len(margins)
    removal = _removal(solution, left, can_remove)
    if not may_remove:
        removal = tr(
            "The other points cannot be removed here. They are needed for standardising, for class"
            " weights, for testing or for another pair of classes."
        )
    exact = PointColumn("y·f(x)", "y·f(x)", np.where(tied, 1.0, margins))
    columns = multipliers, exact, PointColumn("slack", "ξ", svm.slack)
    return PointCases(fit, columns, cases, _uniqueness(solution), removal, can_remove)


def _uniqueness(solution: Solution) -> str:
    if solution.status is Status.INDEFINITE_KERNEL:
        return tr(
            "This is not a valid kernel, so these multipliers are only a local optimum. There"
            " may be other solutions."
        )
    match is_unique(solution):
        case True:
            return tr("The solution is unique: no other values of λ are optimal.")
        case False:
            return tr(
                "These multipliers λ are not unique: other values give the same f(x). A different"
                " answer of yours may also be correct."
            )
    return tr(
        "Because of rounding errors, the app cannot tell whether these multipliers λ are unique."
    )


def _removal(solution: Solution, left: ReducedProblem, can_remove: bool) -> str:
    assert solution.classifier is not None
    count = len(solution.dataset) - len(left.kept)
    said = []
    if can_remove:
        said.append(
            trn(
                "This button removes {count:,} point with λ = 0. The boundary will not move.",
                "This button removes {count:,} points with λ = 0. The boundary will not move.",
                count,
            ).format(count=count)
        )
    elif not len(left.holding_b):
        said.append(tr("Every point is a support vector."))
    if len(left.holding_b):
        said.append(
            trn(
                "Point {numbers} has λ = 0 but is kept, because the support vectors alone do not"
                " determine b.",
                "Points {numbers} have λ = 0 but are kept, because the support vectors alone do"
                " not determine b.",
                len(left.holding_b),
            ).format(numbers=", ".join(str(index + 1) for index in left.holding_b))
        )
    if left.settings.held_mean is not None:
        if solution.settings.held_mean is None:
            text = tr(
                "The lift's mean μ will be fixed at {mean}, so that removing points does not"
                " change the lift."
            )
        else:
            text = tr("The lift's mean μ is fixed at {mean}.")
        noise = EPSILON * np.abs(solution.dataset.points).sum(axis=0)  # that a sum can gather
        mean = map(zeroed, left.settings.held_mean, noise / np.sqrt(len(solution.dataset)))
        said.append(text.format(mean=vector(map(decimal, mean))))
    return sentences(*said)


def removal_text(count: int) -> str:
    return trn(
        "Removed {count:,} point. The boundary has not moved.",
        "Removed {count:,} points. The boundary has not moved.",
        count,
    ).format(count=count)
