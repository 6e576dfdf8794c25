"""What has gone wrong with a result, in a sentence, with something to try."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelstudio.figures.fix import Fix
from kernelstudio.figures.scene import Scene
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels import GAMMA, Gaussian
from kernelstudio.learning.mercer import examine
from kernelstudio.learning.settings import PENALTY, Model
from kernelstudio.learning.solution import Classifier, Solution, Status
from kernelstudio.learning.tuning import (
    WIDTH_POWERS,
    best_balanced_accuracy,
    is_narrow,
    loosened_penalty,
    suited_gamma,
)
from kernelstudio.numerals import short
from kernelstudio.study import Study

# In a smaller set, such as a textbook's XOR, every point may rightly be a support vector.
CROWD = 10
# The share of the points that counts as nearly all of them.
NEARLY_ALL = 0.9
# With one spread this many times the other, the narrow coordinate makes 1% of a squared distance.
WIDE_RATIO = 10
# A spread below this share of the coordinate's size is rounding: the coordinate is constant.
CONSTANT = 1e-12
# Above this balanced accuracy f has the right shape, and lacks only the room that C gives.
RIGHT_SHAPE = 0.8
# With a suited γ, this C lets the boundary follow the classes.
ROOMY_PENALTY = 100.0
# The eigenvalues for this many points take a fraction of a millisecond.
SPECTRUM_SAMPLE = 32


class Diagnosis(NamedTuple):
    name: str  # "scales", "indefinite", "one-class", "all-at-bound" or "all-support"
    text: str
    fixes: tuple[Fix, ...]


def diagnose(scene: Scene) -> list[Diagnosis]:
    """Nothing when the result is fine. It solves nothing, so it is cheap enough for each frame."""
    return [found for found in (_scales(scene.study), _fit(scene)) if found]


def _scales(study: Study) -> Diagnosis | None:
    dataset = study.dataset
    if len(dataset) < 4:
        return None
    spreads = np.array([column.std() for column in dataset.points.T])
    if (spreads <= CONSTANT * np.abs(dataset.points[0])).any():
        return None
    ratio, wide = float(spreads.max() / spreads.min()), int(spreads.argmax())
    # A few points fall near a level line by chance, so they need a stronger case.
    if ratio < (WIDE_RATIO if len(dataset) >= CROWD else WIDE_RATIO**2):
        return None
    text = tr("The scales differ widely: {wide} spreads {ratio} times as far as {narrow}.").format(
        wide=dataset.axis_names[wide], narrow=dataset.axis_names[1 - wide], ratio=short(ratio, 2)
    )
    standardised = replace(
        study.with_dataset(dataset.standardised()),
        settings=replace(study.settings, held_mean=None),
        view=replace(study.view, limits=None),
    )
    return Diagnosis("scales", text, (Fix(tr("Standardise"), standardised),))


def _fit(scene: Scene) -> Diagnosis | None:
    """These faults come together, so only the one that explains the others is named."""
    if scene.solution and _is_indefinite(scene.solution):
        text = tr("The kernel is indefinite on these points.")
        return Diagnosis("indefinite", text, (_gaussian(scene.study),))
    classifier = scene.classifier
    if classifier is None or not classifier.is_svm:
        return None
    return (
        _one_class(scene, classifier)
        or _memorised(scene, classifier)
        or _all_at_bound(scene, classifier)
        or _all_support(scene, classifier)
    )


def _is_indefinite(solution: Solution) -> bool:
    is_unexamined = solution.settings.model is Model.PERCEPTRON and not solution.kernel.is_mercer
    if is_unexamined and solution.classifier:
        # The perceptron never looks, but a negative eigenvalue on a few points is proof enough.
        sample = solution.dataset.points[:: math.ceil(len(solution.dataset) / SPECTRUM_SAMPLE)]
        return not examine(solution.kernel, sample).positive_semidefinite
    return solution.status is Status.INDEFINITE_KERNEL


def _one_class(scene: Scene, classifier: Classifier) -> Diagnosis | None:
    for label in (-1, 1):
        if (label * classifier.decision > classifier.rounding).all():
            name = scene.study.dataset.class_name(label)
            text = tr("Every point gets one class, “{name}”.").format(name=name)
            return Diagnosis("one-class", text, _loosening(scene, classifier))
    return None


def _memorised(scene: Scene, classifier: Classifier) -> Diagnosis | None:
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
    return Diagnosis("all-support", text, (_retuned(study),))


def _all_at_bound(scene: Scene, classifier: Classifier) -> Diagnosis | None:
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
    elif has_mistakes and smaller and (multipliers[labels == smaller] == classifier.bound).all():
        text = tr("All multipliers of the smaller class are at C.")
    else:
        return None
    return Diagnosis("all-at-bound", text, _loosening(scene, classifier))


def _all_support(scene: Scene, classifier: Classifier) -> Diagnosis | None:
    text = _support_text(classifier)
    if text is None or not len(classifier.mistakes):
        return None
    return Diagnosis("all-support", text, _loosening(scene, classifier))


def _support_text(classifier: Classifier) -> str | None:
    count, total = len(classifier.support_vectors), len(classifier.labels)
    if total < CROWD or count < NEARLY_ALL * total:
        return None
    if count == total:
        return tr("Every point is a support vector.")
    return tr("Nearly every point is a support vector.")


def _share_at_bound(classifier: Classifier) -> float:
    return float(np.mean(classifier.multipliers == classifier.bound))


def _loosening(scene: Scene, classifier: Classifier) -> tuple[Fix, ...]:
    """For a model that cannot follow the classes: more room, or another shape."""
    study, settings = scene.study, scene.study.settings
    has_right_shape = best_balanced_accuracy(classifier) >= RIGHT_SHAPE
    fixes = []
    if settings.space in WIDTH_POWERS:
        if classifier.is_flat and scene.separability.in_feature_space is False:
            return ()  # the same points are in both classes, which no setting mends
        gamma, points = settings.values[GAMMA.name], study.dataset.points
        suited = suited_gamma(points, settings.space)
        if gamma > suited and is_narrow(points, settings.space, gamma):
            return (_retuned(study),)
        if 2 * gamma < suited:
            fixes.append(_retuned(study))
    elif not has_right_shape:
        return (_other_shape(scene),)
    if settings.model is Model.SOFT and (has_right_shape or not fixes):
        penalty = loosened_penalty(classifier)
        if penalty <= PENALTY.slider[1]:
            label = tr("Raise C to {C}").format(C=short(penalty))
            fixes.append(Fix(label, study.with_settings(settings.with_values(C=penalty))))
    if not fixes and settings.space not in WIDTH_POWERS:
        return (_other_shape(scene),)
    return tuple(fixes)


def _other_shape(scene: Scene) -> Fix:
    if scene.separability.in_feature_space and scene.study.settings.model is Model.SOFT:
        return Fix(tr("Use the hard margin"), scene.study.with_model(Model.HARD))
    return _gaussian(scene.study)


def _gaussian(study: Study) -> Fix:
    return Fix(tr("Use the Gaussian kernel"), _retuned(study.with_space(Gaussian.name)).study)


def _retuned(study: Study) -> Fix:
    settings = study.settings
    gamma = suited_gamma(study.dataset.points, settings.space)
    if settings.model is not Model.SOFT or settings.C >= ROOMY_PENALTY:
        label, settings = tr("Try γ = {gamma}"), settings.with_values(gamma=gamma)
    else:
        label = tr("Try γ = {gamma}, C = {C}")
        settings = settings.with_values(gamma=gamma, C=ROOMY_PENALTY)
    label = label.format(gamma=short(gamma), C=short(settings.C))
    return Fix(label, study.with_settings(settings))
