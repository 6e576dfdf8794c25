"""What happened, in plain words: for the status line, a caption and the command line."""

from dataclasses import dataclass, replace
from typing import Literal

from kernelstudio.explain.diagnoses import diagnose
from kernelstudio.explain.workings import noise_in_f
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.models.dual_fit import DualFit
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import Solution
from kernelstudio.numerals import short, zeroed
from kernelstudio.scene import Scene
from kernelstudio.study import Study

Tone = Literal["good", "plain", "alert"]


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: Tone = "plain"
    advice: str = ""
    figures: tuple[str, ...] = ()
    # Can a line separate the points, and can the feature space? Each in words and as a value.
    answers: tuple[tuple[str, bool | None], ...] = ()

    @property
    def text(self) -> str:
        parts = (self.headline, *self.figures, *(words for words, _ in self.answers), self.advice)
        return " · ".join(filter(None, parts))


def verdict(scene: Scene) -> Verdict:
    solution, study = scene.solution, scene.study
    if solution is None:
        return Verdict(tr("Not solved"), "alert", scene.refusal)
    if solution.status is Status.NEEDS_TWO_CLASSES:
        return Verdict(tr("Two classes are needed") if len(study.dataset) else tr("No points yet"))
    outcome = _outcome(study, solution, scene.separability.in_feature_space)
    figures = tuple(fact.words for fact in solution.facts() if fact.words)
    return replace(outcome, figures=figures, answers=_answers(study, scene.separability))


def diagnosed_verdict(scene: Scene) -> Verdict:
    """The diagnoses lead the advice, as they name the cause of what the verdict reports."""
    said = verdict(scene)
    is_told = scene.solution is not None and scene.solution.status is Status.INDEFINITE_KERNEL
    texts = (text for name, text in diagnose(scene) if not (is_told and name == "indefinite"))
    return replace(said, advice=sentences(*texts, said.advice))


def _outcome(study: Study, solution: Solution, is_separable: bool | None) -> Verdict:
    classifier = solution.classifier
    match solution.status:
        case Status.NOT_SEPARABLE:
            return _not_separable(study)
        case Status.NOT_CONVERGED:
            return _stopped_early(is_separable)
        case Status.INDEFINITE_KERNEL:
            return _indefinite(classifier)
        case Status.CONVERGED:
            return Verdict(tr("Separated: the perceptron converged"), "good")
    if classifier is None:
        return _unverified(study, is_separable)
    return _optimum(study, classifier, is_separable)


def _optimum(study: Study, classifier: Classifier, is_separable: bool | None) -> Verdict:
    if classifier.is_flat:
        advice = tr("The optimum is w = 0, so f(x) = b everywhere.")
        return Verdict(tr("No boundary"), "alert", advice)
    choice_of_b = ""
    if isinstance(classifier, DualFit) and classifier.b_interval:
        low, high = (zeroed(end, noise_in_f(classifier)) for end in classifier.b_interval)
        message = tr("Any b from {low} to {high} is optimal; the middle is shown.")
        choice_of_b = message.format(low=short(low), high=short(high))
    if not len(classifier.mistakes):
        return Verdict(tr("Separated"), "good", choice_of_b)
    headline = tr("Best soft margin")
    # A universal kernel can separate any points, noise included, which is no reason to do it.
    if not is_separable or study.settings.kind.is_universal:
        return Verdict(headline, "plain", choice_of_b)
    message = tr("The points are separable here, but C = {C} is small enough to allow mistakes.")
    advice = sentences(message.format(C=short(study.settings.C)), choice_of_b)
    return Verdict(headline, "plain", advice)


def _not_separable(study: Study) -> Verdict:
    advice = (
        tr("The same point is in both classes, which no kernel can mend.")
        if _has_contradiction(study)
        else tr("The two classes' hulls share a point, so no boundary can pass between them.")
    )
    headline = (
        tr("Not separable: the perceptron cannot converge")
        if study.settings.model == "perceptron"
        else tr("Not separable: there is no hard margin")
    )
    return Verdict(headline, "alert", advice)


def _stopped_early(is_separable: bool | None) -> Verdict:
    if is_separable:
        advice = tr("The perceptron reached its limit of updates. With more, it will converge.")
        return Verdict(tr("Separable, but stopped early"), "plain", advice)
    advice = tr("The perceptron reached its limit of updates, and may never converge.")
    return Verdict(tr("Stopped early"), "plain", advice)


def _indefinite(classifier: Classifier | None) -> Verdict:
    if classifier is None:
        advice = tr("The kernel is indefinite here, and without C the dual grows without end.")
        return Verdict(tr("No solution"), "alert", advice)
    advice = tr("The kernel is indefinite here: no feature space exists, and no unique optimum.")
    return Verdict(tr("A local solution"), "alert", advice)


def _unverified(study: Study, is_separable: bool | None) -> Verdict:
    if is_separable and study.settings.model == "hard":
        advice = tr("The margin is thinner than double precision can resolve.")
        return Verdict(tr("Separable, but badly scaled"), "alert", advice)
    advice = tr("Rounding errors are too large here for a solution to be verified.")
    return Verdict(tr("Badly scaled"), "alert", advice)


def _answers(study: Study, separability: Separability) -> tuple[tuple[str, bool | None], ...]:
    by_line, in_space = separability
    line = {
        True: tr("A line can separate them"),
        False: tr("No line can separate them"),
        None: tr("Too close to tell for a line"),
    }
    if study.settings.space == "linear":
        return ((line[by_line], by_line),)
    space = {
        True: tr("This feature space can"),
        False: tr("This feature space cannot"),
        None: tr("Undecided for this kernel"),
    }
    return (line[by_line], by_line), (space[in_space], in_space)


def _has_contradiction(study: Study) -> bool:
    points, labels = study.dataset.points, study.dataset.labels
    positive, negative = (map(tuple, points[labels == label].tolist()) for label in (1, -1))
    return not set(positive).isdisjoint(negative)
