"""Finds what is wrong with a result, and says it in a sentence."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.tuning import neighbour_distance, scale_ratio, suited_gamma
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.kernels.gram import spread
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.kernels.mercer import examine
from kernelstudio.learning.models.fit import Classifier, Regressor
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.plot import Weighting
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

Measure = TypeVar("Measure", bound=Callable[..., object])

# In a smaller set, such as a textbook's XOR, every point may rightly be a support vector.
CROWD = 10
# The share of the points that counts as nearly all of them.
NEARLY_ALL = 0.9
# With one spread this many times the other, the narrow coordinate makes 1% of a squared distance.
WIDE_RATIO = 10
# The eigenvalues for this many points take a fraction of a millisecond.
SPECTRUM_SAMPLE = 32
# The features' spreads are measured on this many points.
SCALE_SAMPLE = 500
# A regression whose f spans less than this share of its values has learnt almost nothing.
FLAT = 0.1
# Where κ between a typical point and its nearest neighbour is below this, f is a spike at each.
DIED_AWAY = 0.2
# A fit with one of these statuses is not an optimum, so its faults are not diagnosed.
_OF_A_RUN = (Status.CONVERGED, Status.NOT_CONVERGED, Status.NOT_SEPARABLE)


class Diagnosis(NamedTuple):
    # "scales", "indefinite", "one-class", "all-at-bound", "all-support", "narrow-kernel",
    # "flat" or "wide-tube"
    name: str
    text: str


def diagnose(solved: SolvedStudy) -> list[Diagnosis]:
    """The faults of a result, if it has any. It solves nothing, and a second call is quick."""
    found = _scales(solved.study), _fault(solved.trained) if solved.trained else None
    return [each for each in found if each]


def _scales(study: Study) -> Diagnosis | None:
    dataset, preparation = study.dataset, study.slice.preparation
    if len(dataset) < 4 or len(preparation.feature_columns) < 2 or study.settings.standardise:
        return None
    ratio, wide, narrow = _sampled_scale_ratio(preparation)
    # A few points fall near a level line by chance, so they need a stronger case.
    if ratio < (WIDE_RATIO if len(dataset) >= CROWD else WIDE_RATIO**2):
        return None
    if not preparation.is_number[wide]:  # standardising leaves a category as it is
        return None
    wider, narrower = (preparation.input_names[place] for place in (wide, narrow))
    message = tr(
        "The features have very different scales: {wide} varies {ratio} times as much as {narrow}."
    )
    return Diagnosis("scales", message.format(wide=wider, narrow=narrower, ratio=short(ratio, 2)))


@lru_cache(maxsize=1)  # the status line asks several times after each edit
def _sampled_scale_ratio(preparation: Preparation) -> tuple[float, int, int]:
    points = preparation.dataset.points
    return scale_ratio(preparation(points[spread(len(points), SCALE_SAMPLE)]))


def _fault(trained: TrainedModel) -> Diagnosis | None:
    """The main fault of a trained model. Faults come together, so only their cause is named."""
    solutions = [machine.solution for machine in trained.machines]
    if trained.status is Status.INDEFINITE_KERNEL or _turns_out_indefinite(solutions[0]):
        return Diagnosis("indefinite", tr("This is not a valid kernel for these points."))
    if not trained.fits or trained.status in _OF_A_RUN:
        return None
    if (index := sole_class(trained)) is not None:
        name = trained.dataset.shown_class_names[index]
        return Diagnosis(
            "one-class",
            tr("The model predicts the same class, “{name}”, for every training point.").format(
                name=name
            ),
        )
    # Of several machines, a fault counts if most have it.
    faults = {solution: found for solution in solutions if (found := _machine_fault(solution))}
    names = [found.name for found in faults.values()]
    for solution, (name, text) in faults.items():
        if 2 * names.count(name) > len(solutions):
            return Diagnosis(name, sentences(named_pair(solution) if solutions[1:] else "", text))
    return None


def named_pair(solution: Solution) -> str:
    """The words, such as "b vs a:", that begin a sentence about one machine of several."""
    negative, positive = solution.dataset.shown_class_names
    return tr("{positive} vs {negative}:").format(positive=positive, negative=negative)


def _machine_fault(solution: Solution) -> Diagnosis | None:
    if svm := solution.svm:
        return _memorised(solution, svm) or _all_at_bound(svm) or _all_support(svm)
    fit = solution.fit
    return (_unreached(fit) if isinstance(fit, Regressor) else None) or _narrow_kernel(solution)


def _turns_out_indefinite(solution: Solution) -> bool:
    if solution.fit is None or solution.status not in _OF_A_RUN or solution.kernel.is_mercer:
        return False
    # The perceptron does not check its kernel. A negative eigenvalue on a few points is proof.
    sample = solution.dataset.points[:: math.ceil(len(solution.dataset) / SPECTRUM_SAMPLE)]
    return not examine(solution.kernel, sample).positive_semidefinite


def sole_class(trained: TrainedModel) -> int | None:
    """The class that every training point gets, if a classifier gives them all the same."""
    if not trained.settings.task.needs_classes or not trained.fits:
        return None
    (fit, *others) = trained.fits
    if not others and not (np.abs(fit.decision) > fit.rounding).all():
        return None  # a point on the boundary gets its class only by a tie
    answers = trained.predicted[training_rows(trained.dataset)]
    return int(answers[0]) if (answers == answers[0]).all() else None


def _remembered(measure: Measure) -> Measure:
    """Keeps a measure of a solution, which scans all its points, for as long as the solution."""
    known = WeakKeyDictionary[Solution, dict[tuple[int, ...], object]]()

    def remembered(solution: Solution, *arguments: int) -> object:
        values = known.setdefault(solution, {})
        if arguments not in values:
            values[arguments] = measure(solution, *arguments)
        return values[arguments]

    return cast(Measure, remembered)


@_remembered
def _is_too_narrow(solution: Solution) -> bool:
    space, points = solution.settings.space, solution.dataset.points
    return solution.kernel.distance_power > 0 and solution.settings.values[
        GAMMA.name
    ] > suited_gamma(points, space)


@_remembered
def _likeness_to_neighbour(solution: Solution, rank: int) -> float:
    """κ between a typical point and its `rank`-th nearest neighbour, for a distance kernel."""
    distance = neighbour_distance(solution.dataset.points, rank)
    return solution.kernel(np.zeros((1, 1)), np.array([[distance]])).item()


def _narrow_kernel(solution: Solution) -> Diagnosis | None:
    if len(solution.dataset) < CROWD or not solution.kernel.distance_power:
        return None
    if _likeness_to_neighbour(solution, 1) > DIED_AWAY or not _is_too_narrow(solution):
        return None
    text = tr("The kernel is too narrow: κ is small even between neighbouring points.")
    return Diagnosis("narrow-kernel", text)


def _unreached(fit: Regressor) -> Diagnosis | None:
    values = fit.dataset.values
    assert values is not None
    if not (wanted := float(np.ptp(values))):
        return None
    if fit.is_sparse and not len(fit.support_vectors):
        return Diagnosis(
            "wide-tube", tr("The ε-tube is so wide that every training point is inside it.")
        )
    if (reached := float(np.ptp(fit.decision))) > FLAT * wanted:
        return None
    message = tr(
        "The fit is nearly flat: f(x) varies by only {reached}, but the target varies by {wanted}."
    )
    return Diagnosis("flat", message.format(reached=short(reached), wanted=short(wanted)))


def _memorised(solution: Solution, svm: SvmFit) -> Diagnosis | None:
    """The diagnosis for an SVM whose kernel is so narrow that nearly all points are support
    vectors.
    """
    text, points = _support_text(svm), solution.dataset.points
    is_learnt = len(svm.mistakes) <= (1 - NEARLY_ALL) * len(points)
    if text is None or not is_learnt or not _is_too_narrow(solution):
        return None
    if _share_at_bound(svm) > 1 / 2 and _likeness_to_neighbour(solution, 4) > 1 / math.e:
        return None  # C is the cause
    warning = tr("The model is probably overfitting, and may do badly on new points.")
    return Diagnosis("all-support", sentences(text, warning))


def _all_at_bound(classifier: SvmFit) -> Diagnosis | None:
    multipliers, labels = classifier.multipliers, classifier.labels
    has_mistakes = len(classifier.mistakes) > 0
    if len(labels) < CROWD and not has_mistakes:
        return None
    share = _share_at_bound(classifier)
    smaller, bound = -np.sign(labels.sum()), Weighting.of(classifier.dataset).times("C")
    if share == 1:
        text = tr("All multipliers have reached their upper limit, {bound}.")
    elif share >= NEARLY_ALL:
        text = tr("Nearly all multipliers have reached their upper limit, {bound}.")
    # Σλy = 0 keeps a larger class from ever being at C as a whole.
    elif has_mistakes and smaller and (multipliers == classifier.bounds)[labels == smaller].all():
        text = tr("All multipliers of the smaller class have reached their upper limit, {bound}.")
    else:
        return None
    return Diagnosis("all-at-bound", text.format(bound=bound))


def _all_support(classifier: Classifier) -> Diagnosis | None:
    text = _support_text(classifier)
    if text is None or not len(classifier.mistakes):
        return None
    return Diagnosis("all-support", text)


def _support_text(classifier: Classifier) -> str | None:
    count, total = len(classifier.support_vectors), len(classifier.labels)
    if total < CROWD or count < NEARLY_ALL * total:
        return None
    if count == total:
        return tr("Every training point is a support vector.")
    return tr("Nearly every training point is a support vector.")


def _share_at_bound(classifier: SvmFit) -> float:
    return float(np.mean(classifier.multipliers == classifier.bounds))
