"""Explains why each fault that `diagnoses` can find happens, and how to correct it."""

from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.models.model import Status
from kernelstudio.solved_study import SolvedStudy

REASONS = {
    "one-class": tr_noop(
        "The simplest possible rule predicts the larger class for every point. The model chooses"
        " that rule when C is so low that misclassified points cost little, or when the kernel is"
        " too simple."
    ),
    "all-support": tr_noop(
        "When every point is a support vector, the model has memorised the points instead of"
        " learning their pattern. Usually γ is too high. The training points are classified"
        " correctly, but new points may not be."
    ),
    "all-at-bound": tr_noop(
        "A point with slack has the multiplier C. When most points have slack, the boundary"
        " depends on the averages of the classes, and not on where the classes meet. Either C is"
        " too low, or the kernel is too simple."
    ),
    "scales": tr_noop(
        "Kernels and margins depend on distances, so the feature that varies most hides the other"
        " features. Standardising gives each feature a mean of 0 and a standard deviation of 1."
    ),
    "indefinite": tr_noop(
        "This kernel's Gram matrix has a negative eigenvalue, so the kernel is not a dot product in"
        " any feature space. The problem is then not convex, and the solution may not be the best."
    ),
    "narrow-kernel": tr_noop(
        "With such a narrow kernel, each point is similar only to itself. So f(x) has a sharp peak"
        " at each point, and is nearly flat between the points. A lower γ makes the kernel wider."
    ),
    "flat": tr_noop(
        "The target is not standardised, and no coefficient can be larger than C. So a target with"
        " values in the thousands needs a C in the thousands. If C is already large, the kernel"
        " may be too simple."
    ),
    "wide-tube": tr_noop(
        "Errors smaller than ε cost nothing, so a flat f(x) is optimal and there are no support"
        " vectors. Choose a lower ε. It has the same units as the target."
    ),
}


def explanation(solved: SolvedStudy, *, names_faults: bool) -> str:
    """The reasons for a result's faults. With `names_faults`, each follows its diagnosis."""
    if found := diagnose(solved):
        return sentences(
            *(
                sentences(each.text if names_faults else "", tr(REASONS[each.name]))
                for each in found
            )
        )
    trained = solved.trained
    if trained and trained.status is Status.NOT_SEPARABLE:
        is_linear = trained.settings.kernel_kind.is_linear
        return sentences(
            "" if is_linear else tr("In feature space, the boundary is flat."),
            tr(
                "If all the points of a class are on one side of a flat boundary, then everything"
                " between them (their convex hull) is on that side too. Here the two convex hulls"
                " share a point, and that point cannot be on both sides."
            ),
        )
    if trained is None or not trained.status.is_success or verdict(solved).tone == "alert":
        return tr("There is no further explanation for this result.")
    if solved.classifier and len(trained.mistakes):
        return tr(
            "No problem was found. Some points are always misclassified where the classes overlap."
            " Misclassified points in other places mean that C is too low, or that the kernel is"
            " too simple."
        )
    return tr("No problem was found.")
