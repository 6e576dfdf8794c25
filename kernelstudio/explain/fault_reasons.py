"""Why each fault that `diagnoses` can find happens, and what mends it."""

from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.solved_study import SolvedStudy

REASONS = {
    "one-class": tr_noop(
        "Giving every point the larger class is the simplest possible rule. The model settles for"
        " it when C is so low that mistakes cost little, or when the kernel cannot bend enough."
    ),
    "all-support": tr_noop(
        "When every point is needed, the model has stored the points and not found their pattern."
        " Usually γ is too high: the training points come out right, but a new point is a guess."
    ),
    "all-at-bound": tr_noop(
        "A multiplier reaches C when its point has slack. When most points have slack,"
        " the boundary follows the averages of the classes and not the border between them."
        " Either C is too low, or the kernel is too simple."
    ),
    "scales": tr_noop(
        "Kernels and margins measure distance, so the feature with the largest numbers outweighs"
        " the others. Standardising gives each feature a mean of 0 and a standard deviation of 1."
    ),
    "indefinite": tr_noop(
        "This kernel's Gram matrix has a negative eigenvalue, so the kernel is not a dot product in"
        " any feature space. The problem is then not convex, and the solution may not be the best."
    ),
    "narrow-kernel": tr_noop(
        "With so narrow a kernel, each point is similar only to itself. So f has a spike at each"
        " point, and says nothing about the space between them. A lower γ widens the kernel."
    ),
    "flat": tr_noop(
        "The target keeps its own units, and no coefficient may exceed C. So values in the"
        " thousands need a C in the thousands. If C is large enough, the kernel may be too simple."
    ),
    "wide-tube": tr_noop(
        "Errors smaller than ε cost nothing, so the flattest f wins and there is no support vector."
        " Lower ε, which is measured in the target's own units."
    ),
}


def explanation(solved: SolvedStudy, *, names_faults: bool) -> str:
    """With `names_faults`, each reason follows the diagnosis that it explains."""
    if found := diagnose(solved):
        return sentences(
            *(
                sentences(each.text if names_faults else "", tr(REASONS[each.name]))
                for each in found
            )
        )
    trained = solved.trained
    if trained is None or not trained.status.is_success or verdict(solved).tone == "alert":
        return tr("There is no finished solution to check for faults.")
    if solved.classifier and len(trained.mistakes):
        return tr(
            "No fault was found. Mistakes are to be expected where the classes overlap."
            " Elsewhere they mean that C is too low, or that the kernel is too simple."
        )
    return tr("No fault was found.")
