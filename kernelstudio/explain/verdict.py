"""What happened, in plain words: for the status line, a caption and the command line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kernelstudio.explain.diagnoses import diagnose, named_pair
from kernelstudio.explain.held_out import marked_if_searched
from kernelstudio.explain.workings import optimal_offsets
from kernelstudio.i18n import sentences, tr, tr_noop, trn
from kernelstudio.learning.analysis.assessment import Assessment
from kernelstudio.learning.analysis.evaluation import on_test_rows
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.fit import Fit
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import Solution
from kernelstudio.learning.tasks import CLASSIFICATION, EMBEDDING, NOVELTY, REGRESSION, Task
from kernelstudio.learning.training import TrainedModel
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

Tone = Literal["good", "plain", "alert"]

# Yes, no and undecided, for one feature, for two, and for more.
_BY_LINE = {
    1: (
        tr_noop("A threshold can separate them"),
        tr_noop("No threshold can separate them"),
        tr_noop("Too close to tell for a threshold"),
    ),
    2: (
        tr_noop("A line can separate them"),
        tr_noop("No line can separate them"),
        tr_noop("Too close to tell for a line"),
    ),
    3: (
        tr_noop("A hyperplane can separate them"),
        tr_noop("No hyperplane can separate them"),
        tr_noop("Too close to tell for a hyperplane"),
    ),
}
_HULLS_MEET = {
    1: tr_noop("The two classes' ranges overlap, so no threshold can separate them."),
    2: tr_noop("The two classes' hulls share a point, so no straight line can pass between them."),
    3: tr_noop("The two classes' hulls share a point, so no hyperplane can pass between them."),
}
_W_IS_ZERO = tr_noop("The optimum is w = 0, so f(x) = b everywhere.")
# The headline and the advice for a fit that is the same everywhere.
_FLAT: dict[Task, tuple[str, str]] = {
    CLASSIFICATION: (tr_noop("No boundary"), _W_IS_ZERO),
    REGRESSION: (tr_noop("A flat fit"), _W_IS_ZERO),
    NOVELTY: (tr_noop("No boundary"), _W_IS_ZERO),
    EMBEDDING: (tr_noop("No component"), tr_noop("The points do not vary in feature space.")),
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: Tone = "plain"
    advice: str = ""
    figures: tuple[str, ...] = ()
    # Can a line separate the points, and can the feature space? Each in words and as a value.
    answers: tuple[tuple[str, bool | None], ...] = ()
    is_diagnosed: bool = False  # whether a fault was found, which has an explanation

    @property
    def text(self) -> str:
        parts = (self.headline, *self.figures, *(words for words, _ in self.answers), self.advice)
        return " · ".join(filter(None, parts))


def verdict(solved: SolvedStudy) -> Verdict:
    trained = solved.trained
    if trained is None:
        return Verdict(tr("Not solved"), "alert", solved.refusal)
    if not len(solved.study.dataset):
        return Verdict(tr("No points yet"))
    if trained.status is Status.NEEDS_TWO_CLASSES:
        return Verdict(tr("Two classes are needed"))
    if trained.status is Status.NEEDS_POINTS:
        return Verdict(tr("No points to train on"))
    # Of several machines, the first that fell short speaks for them all.
    machine = next(each for each in trained.machines if each.solution.status is trained.status)
    is_separable = solved.separability.in_feature_space if machine is solved.machine else None
    said = _outcome(trained, machine.solution, is_separable)
    if len(trained.machines) > 1 and not trained.status.is_success:
        said = replace(said, advice=sentences(named_pair(machine.solution), said.advice))
    return replace(
        said,
        figures=(*_figures(solved.study, trained), *_held_out(solved.study, trained)),
        answers=_answers(solved),
    )


def diagnosed_verdict(solved: SolvedStudy) -> Verdict:
    """The diagnoses lead the advice, as they name the cause of what the verdict reports."""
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
        return _classified(trained, fit)
    if fit.is_flat:
        headline, advice = _FLAT[solution.settings.task]
        return Verdict(tr(headline), "alert", tr(advice))
    choice_of_b = ""
    if ends := optimal_offsets(fit, short):
        message = tr("Any b from {low} to {high} is optimal; the middle is shown.")
        choice_of_b = message.format(low=ends[0], high=ends[1])
    if solution.classifier is None:
        return Verdict(tr("Solved"), "good", choice_of_b)
    said, settings, cause = _classified(trained, fit), solution.settings, ""
    # A universal kernel can separate any points, noise included, which is no reason to do it.
    if (
        len(fit.mistakes)
        and fit.is_sparse
        and is_separable
        and not settings.kernel_kind.is_universal
    ):
        message = tr(
            "The points are separable here, but C = {C} is small enough to allow mistakes."
        )
        cause = message.format(C=short(settings.C))
    return replace(said, advice=sentences(cause, choice_of_b))


def _is_separated(trained: TrainedModel) -> bool:
    """Whether every point that the model learnt from is right, and none only by a tie."""
    if len(trained.machines) == 1:
        classifier = trained.machines[0].solution.classifier
        return classifier is not None and not len(classifier.unseparated)
    doubtful = np.concatenate([trained.mistakes, trained.ties])
    return not any(np.isin(doubtful, machine.rows).any() for machine in trained.machines)


def _classified(trained: TrainedModel, fit: Fit) -> Verdict:
    if _is_separated(trained):
        return Verdict(tr("Separated"), "good")
    return Verdict(tr("Best soft margin") if fit.levels else tr("Best fit"))


def _not_separable(solution: Solution) -> Verdict:
    if _has_contradiction(solution.dataset):
        advice = tr("The same point is in both classes, which no kernel can mend.")
    elif solution.kernel.is_linear:
        advice = tr(_HULLS_MEET[min(solution.dataset.dimension, 3)])
    else:
        advice = tr(
            "In this feature space the two classes' hulls share a point, so no hyperplane there"
            " can pass between them."
        )
    headline = (
        tr("Not separable: the perceptron cannot converge")
        if solution.fact("updates") is not None
        else tr("Not separable: there is no hard margin")
    )
    return Verdict(headline, "alert", advice)


def _stopped_early(is_separable: bool | None) -> Verdict:
    if is_separable:
        advice = tr("The perceptron reached its limit of updates. With more, it will converge.")
        return Verdict(tr("Separable, but stopped early"), "plain", advice)
    advice = tr("The perceptron reached its limit of updates, and may never converge.")
    return Verdict(tr("Stopped early"), "plain", advice)


def _is_regularised(solution: Solution) -> bool:
    """Whether the model has a parameter that bounds its coefficients."""
    return bool(solution.settings.model_kind.parameters)


def _indefinite(solution: Solution) -> Verdict:
    if solution.fit is None and not _is_regularised(solution):
        advice = tr("The kernel is indefinite here, and without C the dual grows without end.")
        return Verdict(tr("No solution"), "alert", advice)
    advice = tr(
        "The kernel is indefinite here, so it has no feature space and the problem is not convex."
    )
    if solution.fit is None:
        return Verdict(tr("No solution"), "alert", advice)
    is_local = solution.fit.is_sparse  # the others solve their equations, but minimise nothing
    return Verdict(tr("A local solution") if is_local else tr("Not an optimum"), "alert", advice)


def _unverified(solution: Solution, is_separable: bool | None) -> Verdict:
    if is_separable and not _is_regularised(solution):
        advice = tr("The margin is thinner than double precision can resolve.")
        return Verdict(tr("Separable, but badly scaled"), "alert", advice)
    advice = tr("Rounding errors are too large here for a solution to be verified.")
    return Verdict(tr("Badly scaled"), "alert", advice)


def _figures(study: Study, trained: TrainedModel) -> Iterator[str]:
    def in_training(words: str) -> str:
        """A table's held-out scores stand nearby, and so do those of any test points."""
        is_near = study.is_table or study.dataset.is_test is not None
        return tr("{score} in training").format(score=words) if is_near else words

    if (n := len(trained.machines)) == 1:
        for fact in trained.machines[0].solution.facts():
            if fact.key in ("mistakes", "outliers"):
                yield from _mistakes(trained, in_training)
            elif fact.key == "rmse":
                yield in_training(fact.words)
            elif fact.words:
                yield fact.words
    elif trained.fits:
        yield tr("{n:,} machines").format(n=n)
        if trained.fits[0].is_sparse:
            n = len(trained.support_vectors)
            yield trn("{n:,} support vector", "{n:,} support vectors", n).format(n=n)
        yield from _mistakes(trained, in_training)


def _mistakes(trained: TrainedModel, named: Callable[[str], str]) -> Iterator[str]:
    """The counts follow the predictions, which a point of weight 0 gets too."""
    n, weights = len(trained.mistakes), trained.dataset.weights
    words = named(trained.settings.task.crossed_out_words(n))
    if weights is not None and (n := int((weights[trained.mistakes] == 0).sum())):
        words = tr("{mistakes} ({n:,} of weight 0)").format(mistakes=words, n=n)
    yield words
    if n := len(trained.ties):
        yield trn("{n:,} tie", "{n:,} ties", n).format(n=n)


def tie_note(trained: TrainedModel) -> str:
    """Says what the ties are and which class they get, if there are any."""
    if not (n := len(trained.ties)):
        return ""
    if len(trained.machines) > 1:
        return trn(
            "At {n:,} point the classes tie, and the one that is first in the legend wins.",
            "At {n:,} points the classes tie, and the one that is first in the legend wins.",
            n,
        ).format(n=n)
    return trn(
        "{n:,} point has f(x) = 0. That is a tie, which goes to the class {name}.",
        "{n:,} points have f(x) = 0. That is a tie, which goes to the class {name}.",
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
        message = tr("{correct:,} of {count:,} test points right")
        words = message.format(correct=found.correct, count=len(found.rows))
    elif found.rmse is not None:
        words = tr("RMS error on test points {error}").format(error=short(found.rmse))
    else:
        return
    yield marked_if_searched(words, Assessment.of(trained, found, study.searches))


def _answers(solved: SolvedStudy) -> tuple[tuple[str, bool | None], ...]:
    solution, (by_line, in_space) = solved.solution, solved.separability
    if solved.trained is None or solution is None or not solution.settings.task.needs_classes:
        return ()
    line = _BY_LINE[min(solution.dataset.dimension, 3)]
    words = tr(line[(True, False, None).index(by_line)])
    if len(solved.trained.machines) > 1:
        words = sentences(named_pair(solution), words)
    if solution.settings.kernel_kind.is_linear:
        return ((words, by_line),)
    space = {
        True: tr("This feature space can"),
        False: tr("This feature space cannot"),
        None: tr("Undecided for this kernel"),
    }
    return (words, by_line), (space[in_space], in_space)


def _has_contradiction(dataset: Dataset) -> bool:
    points, labels = dataset.points, dataset.labels
    positive, negative = (map(tuple, points[labels == label].tolist()) for label in (1, -1))
    return not set(positive).isdisjoint(negative)
