"""Describes a result in plain words, for the status line, a caption and the command line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kernelstudio.explain.diagnoses import diagnose, named_pair
from kernelstudio.explain.held_out import marked_if_searched, percentage
from kernelstudio.explain.workings import optimal_offsets
from kernelstudio.i18n import sentences, tr, tr_noop, trn
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import non_test_rows
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.tasks import CLASSIFICATION, EMBEDDING, NOVELTY, REGRESSION, Task
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

Tone = Literal["good", "plain", "alert"]

# For each kind of separability, the words for yes, no and undecided.
_LINEARLY = {
    True: tr_noop("Linearly separable"),
    False: tr_noop("Not linearly separable"),
    None: tr_noop("Maybe linearly separable"),
}
_AFTER_THE_LIFT = {
    True: tr_noop("Separable after the lift"),
    False: tr_noop("Not separable after the lift"),
    None: tr_noop("Maybe separable after the lift"),
}
_WITH_THE_KERNEL = {
    True: tr_noop("Separable with this kernel"),
    False: tr_noop("Not separable with this kernel"),
    None: tr_noop("Maybe separable with this kernel"),
}
# By the number of features: one, two, or more.
_HULLS_MEET = {
    1: tr_noop("The ranges of the two classes overlap, so no threshold can separate the classes."),
    2: tr_noop(
        "The convex hulls of the two classes overlap, so no straight line can separate the classes."
    ),
    3: tr_noop(
        "The convex hulls of the two classes overlap, so no hyperplane can separate the classes."
    ),
}
_W_IS_ZERO = tr_noop("The best solution has w = 0, so f(x) = b everywhere.")
# The headline and the advice for a fit that is the same everywhere.
_FLAT: dict[Task, tuple[str, str]] = {
    CLASSIFICATION: (tr_noop("No boundary"), _W_IS_ZERO),
    REGRESSION: (tr_noop("The fit is flat"), _W_IS_ZERO),
    NOVELTY: (tr_noop("No boundary"), _W_IS_ZERO),
    EMBEDDING: (
        tr_noop("No principal component"),
        tr_noop("The points do not vary in feature space."),
    ),
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: Tone = "plain"
    advice: str = ""
    figures: tuple[str, ...] = ()
    # Whether the points are separable linearly, and in feature space: in words and as a value.
    answers: tuple[tuple[str, bool | None], ...] = ()
    is_diagnosed: bool = False  # whether a fault was found, which has an explanation
    pair: str = ""  # with several classes, the pair that the answers are about, and a colon

    @property
    def answers_text(self) -> str:
        return sentences(self.pair, " · ".join(words for words, _ in self.answers))

    @property
    def text(self) -> str:
        parts = (self.headline, *self.figures, self.answers_text, self.advice)
        return " · ".join(filter(None, parts))


def verdict(solved: SolvedStudy, *, is_brief: bool = False) -> Verdict:
    """The result of a study in words. `is_brief` shortens the counts, for a panel of a grid."""
    trained = solved.trained
    if trained is None:
        return Verdict(tr("Not solved"), "alert", solved.refusal)
    if not len(solved.study.dataset):
        return Verdict(tr("No points yet"))
    if trained.status is Status.NEEDS_TWO_CLASSES:
        return Verdict(tr("Two classes are needed"))
    if trained.status is Status.NEEDS_POINTS:
        return Verdict(tr("No training points"))
    # Of several machines, the first one that failed decides the verdict.
    machine = next(each for each in trained.machines if each.solution.status is trained.status)
    is_separable = solved.separability.in_feature_space if machine is solved.machine else None
    said = _outcome(trained, machine.solution, is_separable)
    if len(trained.machines) > 1 and not trained.status.is_success:
        said = replace(said, advice=sentences(named_pair(machine.solution), said.advice))
    return replace(
        said,
        figures=(*_figures(solved.study, trained, is_brief), *_held_out(solved.study, trained)),
        answers=_answers(solved),
        pair=named_pair(solved.solution) if solved.solution and len(trained.machines) > 1 else "",
    )


def diagnosed_verdict(solved: SolvedStudy) -> Verdict:
    """The verdict, with any diagnoses placed before its advice, because they name the cause."""
    said = verdict(solved)
    is_told = solved.trained is not None and solved.trained.status is Status.INDEFINITE_KERNEL
    found = diagnose(solved)
    texts = (text for name, text in found if not (is_told and name == "indefinite"))
    return replace(said, advice=sentences(*texts, said.advice), is_diagnosed=bool(found))


def _outcome(trained: TrainedModel, solution: Solution, is_separable: bool | None) -> Verdict:
    fit = solution.fit
    match solution.status:
        case Status.NOT_SEPARABLE:
            return _not_separable(solution)
        case Status.NOT_CONVERGED:
            return _stopped_early(is_separable)
        case Status.INDEFINITE_KERNEL:
            return _indefinite(solution)
        case Status.CONVERGED if _is_separated(trained):
            return Verdict(tr("Separated: the perceptron converged"), "good")
    if fit is None:
        return _unverified(solution, is_separable)
    if len(trained.machines) > 1:
        return _classified(trained)
    if fit.is_flat:
        headline, advice = _FLAT[solution.settings.task]
        return Verdict(tr(headline), "alert", tr(advice))
    choice_of_b = ""
    if ends := optimal_offsets(fit, short):
        message = tr("Every b from {low} to {high} is equally good, so the middle value is used.")
        choice_of_b = message.format(low=ends[0], high=ends[1])
    if solution.classifier is None:
        return Verdict(tr("Trained"), advice=choice_of_b)
    said, settings, cause = _classified(trained), solution.settings, ""
    if len(fit.mistakes) and fit.is_sparse and is_separable:
        # A universal kernel can separate any points, noise included, so a low C is no fault.
        if settings.kernel_kind.is_universal:
            message = tr(
                "This kernel could separate the classes. With C = {C}, the model accepts some"
                " misclassified points to get a wider margin."
            )
        else:
            message = tr(
                "The classes can be separated, but C = {C} is so low that the model accepts"
                " misclassified points."
            )
        cause = message.format(C=short(settings.C))
    return replace(said, advice=sentences(cause, choice_of_b))


def _is_separated(trained: TrainedModel) -> bool:
    """Whether every training point is classified correctly, and none of them only by a tie."""
    if len(trained.machines) == 1:
        classifier = trained.machines[0].solution.classifier
        return classifier is not None and not len(classifier.unseparated)
    doubtful = np.concatenate([trained.mistakes, trained.ties])
    return not any(np.isin(doubtful, machine.rows).any() for machine in trained.machines)


def _classified(trained: TrainedModel) -> Verdict:
    return Verdict(tr("Separated"), "good") if _is_separated(trained) else Verdict(tr("Trained"))


def _not_separable(solution: Solution) -> Verdict:
    if _has_contradiction(solution.dataset):
        advice = tr(
            "Two points of different classes are at the same place, so no kernel can separate them."
        )
    elif solution.kernel.is_linear:
        advice = tr(_HULLS_MEET[min(solution.dataset.dimension, 3)])
    else:
        advice = tr(
            "The convex hulls of the two classes overlap in feature space, so no hyperplane there"
            " can separate the classes."
        )
    if (updates := solution.fact("updates")) is None:
        return Verdict(tr("Not separable: a hard margin is impossible"), "alert", advice)
    if updates < solution.settings.values_in_use["update_limit"]:
        note = tr("More updates cannot help, so the perceptron stopped after {n:,} updates.")
        advice = sentences(advice, note.format(n=updates))
    return Verdict(tr("Not separable: the perceptron cannot converge"), "alert", advice)


def _stopped_early(is_separable: bool | None) -> Verdict:
    if is_separable:
        advice = tr(
            "The perceptron reached its limit of updates. It will converge if you allow more"
            " updates."
        )
        return Verdict(tr("Separable, but stopped early"), "plain", advice)
    advice = tr("The perceptron reached its limit of updates, and may never converge.")
    return Verdict(tr("Stopped early"), "plain", advice)


def _is_regularised(solution: Solution) -> bool:
    """Whether the model has a parameter that bounds its coefficients."""
    return bool(solution.settings.model_kind.parameters)


def _indefinite(solution: Solution) -> Verdict:
    if solution.fit is None and not _is_regularised(solution):
        advice = tr(
            "This is not a valid kernel for these points. Without C to limit the multipliers,"
            " the dual problem has no maximum."
        )
        return Verdict(tr("No solution"), "alert", advice)
    advice = tr(
        "This is not a valid kernel for these points, so it has no feature space and the problem"
        " is not convex."
    )
    if solution.fit is None:
        return Verdict(tr("No solution"), "alert", advice)
    is_local = solution.fit.is_sparse  # the others solve their equations, but minimise nothing
    return Verdict(
        tr("Only a local optimum") if is_local else tr("Not an optimum"), "alert", advice
    )


def _unverified(solution: Solution, is_separable: bool | None) -> Verdict:
    if is_separable and not _is_regularised(solution):
        advice = tr("The margin is too narrow for the computer's precision.")
        return Verdict(tr("Separable, but rounding errors are too large"), "alert", advice)
    advice = tr("The computer's precision is too low to verify any solution here.")
    return Verdict(tr("Rounding errors are too large"), "alert", advice)


def _figures(study: Study, trained: TrainedModel, is_brief: bool) -> Iterator[str]:
    if (n := len(trained.machines)) == 1:
        for fact in trained.machines[0].solution.facts():
            if fact.key in ("mistakes", "outliers"):
                yield from _mistakes(trained, is_brief)
            elif fact.key == "rmse":
                # For a table or with test points, another RMS error is shown nearby.
                is_plain = not study.is_table and study.dataset.is_test is None
                yield fact.words if is_plain else tr("training {score}").format(score=fact.words)
            elif fact.words:
                yield fact.words
    elif trained.fits:
        yield tr("{n:,} binary classifiers").format(n=n)
        if trained.fits[0].is_sparse:
            n = len(trained.support_vectors)
            yield trn("{n:,} support vector", "{n:,} support vectors", n).format(n=n)
        yield from _mistakes(trained, is_brief)


def _mistakes(trained: TrainedModel, is_brief: bool) -> Iterator[str]:
    """The counts of misclassified points or outliers, and of ties. Points of weight 0 count too."""
    n, weights = len(trained.mistakes), trained.dataset.weights
    task, total = trained.settings.task, len(non_test_rows(trained.dataset))
    words = task.crossed_out_words(n) if is_brief else task.crossed_out_sentence(n, total)
    if weights is not None and (n := int((weights[trained.mistakes] == 0).sum())):
        words = tr("{mistakes} ({n:,} with weight 0)").format(mistakes=words, n=n)
    yield words
    if n := len(trained.ties):
        yield trn("{n:,} tied point", "{n:,} tied points", n).format(n=n)


def tie_note(trained: TrainedModel) -> str:
    """Says what the ties are and which class they get, if there are any."""
    if not (n := len(trained.ties)):
        return ""
    if len(trained.machines) > 1:
        return trn(
            "At {n:,} point the classes are tied, so the first of them is predicted.",
            "At {n:,} points the classes are tied, so the first of them is predicted.",
            n,
        ).format(n=n)
    return trn(
        "{n:,} point has f(x) = 0, which is a tie. It is predicted as class {name}.",
        "{n:,} points have f(x) = 0, which is a tie. They are predicted as class {name}.",
        n,
    ).format(n=n, name=trained.fits[0].dataset.class_name(-1))


def predicted_class(dataset: Dataset, answer: float, is_tie: bool) -> str:
    """The name of a predicted class, marked if it won only a tie. A dash if there is no answer."""
    if np.isnan(answer):
        return "–"
    name = dataset.shown_class_names[int(answer)]
    return tr("{name} (tie)").format(name=name) if is_tie else name


def _held_out(study: Study, trained: TrainedModel) -> Iterator[str]:
    if (found := on_test_rows(trained)) is None:
        return
    if found.correct is not None:
        message = tr("test accuracy {share}% ({correct:,} of {count:,})")
        correct, count = found.correct, len(found.rows)
        words = message.format(share=percentage(correct / count), correct=correct, count=count)
    elif found.rmse is not None:
        words = tr("test RMS error {error}").format(error=short(found.rmse))
    else:
        return
    yield marked_if_searched(words, Assessment.of(trained, found, study.searches))


def _answers(solved: SolvedStudy) -> tuple[tuple[str, bool | None], ...]:
    solution, (by_line, in_space) = solved.solution, solved.separability
    if solution is None or not solution.settings.task.needs_classes:
        return ()
    words, settings = tr(_LINEARLY[by_line]), solution.settings
    if settings.kernel_kind.is_linear:
        return ((words, by_line),)
    space = _AFTER_THE_LIFT if settings.is_lift else _WITH_THE_KERNEL
    return (words, by_line), (tr(space[in_space]), in_space)


def _has_contradiction(dataset: Dataset) -> bool:
    points, labels = dataset.points, dataset.labels
    positive, negative = (map(tuple, points[labels == label].tolist()) for label in (1, -1))
    return not set(positive).isdisjoint(negative)
