"""What has gone wrong with a result, in a sentence."""

import math
from typing import NamedTuple

import numpy as np

from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.tuning import WIDTH_POWERS, is_narrow, suited_gamma
from kernelstudio.learning.kernels.kernels import GAMMA
from kernelstudio.learning.kernels.mercer import examine
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.svm import SvmFit
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short
from kernelstudio.scene import Scene
from kernelstudio.study import Study

# In a smaller set, such as a textbook's XOR, every point may rightly be a support vector.
CROWD = 10
# The share of the points that counts as nearly all of them.
NEARLY_ALL = 0.9
# With one spread this many times the other, the narrow coordinate makes 1% of a squared distance.
WIDE_RATIO = 10
# A spread below this share of the coordinate's size is rounding: the coordinate is constant.
CONSTANT = 1e-12
# The eigenvalues for this many points take a fraction of a millisecond.
SPECTRUM_SAMPLE = 32


class Diagnosis(NamedTuple):
    name: str  # "scales", "indefinite", "one-class", "all-at-bound" or "all-support"
    text: str


def diagnose(scene: Scene) -> list[Diagnosis]:
    """Nothing when the result is fine. It solves nothing, so it is cheap enough for each frame."""
    return [found for found in (_scales(scene.study), _fit(scene)) if found]


def _scales(study: Study) -> Diagnosis | None:
    dataset = study.dataset
    if len(dataset) < 4:
        return None
    spreads = dataset.points.std(axis=0)
    varying = np.flatnonzero(spreads > CONSTANT * np.abs(dataset.points[0]))
    if len(varying) < 2:
        return None
    narrow, wide = varying[np.argsort(spreads[varying])[[0, -1]]]
    ratio = float(spreads[wide] / spreads[narrow])
    # A few points fall near a level line by chance, so they need a stronger case.
    if ratio < (WIDE_RATIO if len(dataset) >= CROWD else WIDE_RATIO**2):
        return None
    text = tr("The scales differ widely: {wide} spreads {ratio} times as far as {narrow}.").format(
        wide=dataset.feature_names[wide],
        narrow=dataset.feature_names[narrow],
        ratio=short(ratio, 2),
    )
    return Diagnosis("scales", text)


def _fit(scene: Scene) -> Diagnosis | None:
    """These faults come together, so only the one that explains the others is named."""
    if scene.solution and _is_indefinite(scene.solution):
        text = tr("The kernel is indefinite on these points.")
        return Diagnosis("indefinite", text)
    classifier = scene.solution.svm if scene.solution else None
    if classifier is None:
        return None
    return (
        _one_class(scene, classifier)
        or _memorised(scene, classifier)
        or _all_at_bound(classifier)
        or _all_support(classifier)
    )


def _is_indefinite(solution: Solution) -> bool:
    is_unexamined = solution.settings.model == "perceptron" and not solution.kernel.is_mercer
    if is_unexamined and solution.classifier:
        # The perceptron never looks, but a negative eigenvalue on a few points is proof enough.
        sample = solution.dataset.points[:: math.ceil(len(solution.dataset) / SPECTRUM_SAMPLE)]
        return not examine(solution.kernel, sample).positive_semidefinite
    return solution.status is Status.INDEFINITE_KERNEL


def sole_class(classifier: Classifier) -> int | None:
    """The label that every point gets, if they all get the same."""
    sides = (
        label for label in (-1, 1) if (label * classifier.decision > classifier.rounding).all()
    )
    return next(sides, None)


def _one_class(scene: Scene, classifier: SvmFit) -> Diagnosis | None:
    if (label := sole_class(classifier)) is None:
        return None
    name = scene.study.dataset.class_name(label)
    return Diagnosis("one-class", tr("Every point gets one class, “{name}”.").format(name=name))


def _memorised(scene: Scene, classifier: SvmFit) -> Diagnosis | None:
    """Every point is a support vector because the kernel is too narrow to reach the next one."""
    study, text = scene.study, _support_text(classifier)
    space, points = study.settings.space, study.dataset.points
    is_learnt = len(classifier.mistakes) <= (1 - NEARLY_ALL) * len(points)
    if text is None or space not in WIDTH_POWERS or not is_learnt:
        return None
    gamma = study.settings.values[GAMMA.name]
    if _share_at_bound(classifier) > 1 / 2 and not is_narrow(points, space, gamma):
        return None  # C is the cause
    if gamma <= suited_gamma(points, space):
        return None
    return Diagnosis("all-support", text)


def _all_at_bound(classifier: SvmFit) -> Diagnosis | None:
    multipliers, labels = classifier.multipliers, classifier.labels
    has_mistakes = len(classifier.mistakes) > 0
    if len(labels) < CROWD and not has_mistakes:
        return None
    share = _share_at_bound(classifier)
    smaller = -np.sign(labels.sum())
    if share == 1:
        text = tr("All multipliers are at C.")
    elif share >= NEARLY_ALL:
        text = tr("Nearly all multipliers are at C.")
    # Σλy = 0 keeps a larger class from ever being at C as a whole.
    elif has_mistakes and smaller and (multipliers == classifier.bounds)[labels == smaller].all():
        text = tr("All multipliers of the smaller class are at C.")
    else:
        return None
    return Diagnosis("all-at-bound", text)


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
        return tr("Every point is a support vector.")
    return tr("Nearly every point is a support vector.")


def _share_at_bound(classifier: SvmFit) -> float:
    return float(np.mean(classifier.multipliers == classifier.bounds))
