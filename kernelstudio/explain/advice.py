"""Finds changes of settings that help, by solving and cross-validating each change.

A suggestion either gives a solution where there is none, or raises the cross-validated score on
fixed folds. Where no points can be held out, it removes a diagnosed fault. So a chain of
suggestions never leads back to its start.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.diagnoses import CROWD, diagnose, sole_class
from kernelstudio.explain.suggestion import Suggestion
from kernelstudio.learning.analysis.cross_validation import cross_validated, fold_count
from kernelstudio.learning.analysis.tuning import loosened_penalty, suited_values
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.kernels.kernels import Gaussian, Linear
from kernelstudio.learning.models.model import PENALTY, Status
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.models.ridge import ALPHA
from kernelstudio.learning.models.svm import HardMargin, SoftMargin
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.training import TrainedModel, train
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

# With a suited γ, the first suits classes that overlap, and the second classes that do not.
PENALTIES = (1.0, 100.0)
# A change is judged on a sample of this many points, so that advice comes soon.
TRIAL_POINTS = 1_000
# A stopped perceptron is run on for up to this many updates, which takes a second or two.
LONGEST_RUN = 500_000
# To fit more points than this with no slack under a Gaussian is slow, and seldom helps.
MOST_WITHOUT_SLACK = 200


def suggest(solved: SolvedStudy, progress: Progress = unwatched) -> tuple[Suggestion, ...]:
    """The changes of settings that improve this result. A good result gets none.

    It takes dozens of solves, so do not call it on the window's thread.
    """
    study, trial = solved.study, _Trial(solved, progress)
    names = [diagnosis.name for diagnosis in diagnose(solved)]
    found = []
    if "scales" in names and (best := trial.best(_standardised(study))):
        found.append(Suggestion(study, best, "scales"))
    cause = next((name for name in names if name != "scales"), "")
    if longer := _run_to_convergence(solved, progress):
        return (*found, Suggestion(study, longer, cause))
    for candidates in _remedies(solved, is_diagnosed=bool(cause)):
        if best := trial.best(candidates, cures=bool(cause)):
            found.append(Suggestion(study, best, cause))
    return tuple(found)


def _remedies(solved: SolvedStudy, is_diagnosed: bool) -> Iterator[Iterator[Study]]:
    """The candidate studies for each kind of remedy, with the smallest change first."""
    study, trained = solved.study, solved.trained
    if trained is None or trained.status in (Status.NEEDS_TWO_CLASSES, Status.NEEDS_POINTS):
        return
    if is_diagnosed or not _is_sound(trained):
        yield _same_kernel(solved)
        yield _other_kernels(solved)
    elif _may_harden(solved):
        yield iter([study.with_model(HardMargin.name)])


def _may_harden(solved: SolvedStudy) -> bool:
    """Whether a hard margin would correct the points that the soft margin misclassifies.

    Universal kernels are excluded, because they separate any points, including noise.
    """
    settings, classifier = solved.study.settings, solved.classifier
    has_mistakes = classifier is not None and len(classifier.mistakes) > 0
    is_separable = (
        bool(solved.separability.in_feature_space) and not settings.kernel_kind.is_universal
    )
    return settings.model_kind is SoftMargin and has_mistakes and is_separable


def _allows_mistakes(study: Study) -> bool:
    return not study.settings.task.needs_classes or PENALTY in study.settings.parameters


def _same_kernel(solved: SolvedStudy) -> Iterator[Study]:
    study, solution = solved.study, solved.solution
    if _may_harden(solved):
        yield study.with_model(HardMargin.name)
    if not _allows_mistakes(study) and not _is_sound(solved.trained):
        study = study.with_model(SoftMargin.name)
        yield study
    yield from _retuned(study)
    if solution and solution.svm and _allows_mistakes(study):
        penalty = loosened_penalty(solution.svm)
        if penalty <= PENALTY.slider[1]:
            yield study.with_settings(study.settings.with_values(C=penalty))


def _other_kernels(solved: SolvedStudy) -> Iterator[Study]:
    study = solved.study
    if study.settings.kernel_kind.is_universal:
        return
    gaussian = _with_kernel(study, Gaussian.name)
    if _allows_mistakes(study) or len(study.dataset) <= MOST_WITHOUT_SLACK:
        yield from _retuned(gaussian)
    if not _allows_mistakes(study):
        yield from _retuned(gaussian.with_model(SoftMargin.name))
    elif solved.fit is None:
        yield _with_kernel(study, Linear.name)


def _with_kernel(study: Study, name: str) -> Study:
    return study.with_settings(replace(study.settings, space=name, held_mean=None))


def _retuned(study: Study) -> Iterator[Study]:
    """The study with settings that suit its points, then with a few strengths of regularisation."""
    settings = study.settings.with_values(**suited_values(study.dataset, study.settings))
    yield study.with_settings(settings)
    if settings.task.needs_classes and PENALTY in settings.parameters:
        yield from (study.with_settings(settings.with_values(C=each)) for each in PENALTIES)
    if ALPHA in settings.parameters:
        yield from (study.with_settings(settings.with_values(alpha=1 / each)) for each in PENALTIES)


def _standardised(study: Study) -> Iterator[Study]:
    scaled = study.with_settings(replace(study.settings, standardise=True, held_mean=None))
    yield scaled
    yield from _retuned(scaled)


def _run_to_convergence(solved: SolvedStudy, progress: Progress) -> Study | None:
    stopped, study = solved.trained, solved.study
    if stopped is None or stopped.status is not Status.NOT_CONVERGED:
        return None
    most = max(LONGEST_RUN, study.settings.values[UPDATE_LIMIT.name])
    longest = study.settings.with_values(update_limit=most)
    ended = train(study.dataset, longest, previous=stopped, progress=progress)
    if ended.status is not Status.CONVERGED:
        return None
    updates = max(int(machine.solution.fact("updates") or 0) for machine in ended.machines)
    limit = min(10 ** len(str(updates)), UPDATE_LIMIT.limits[1])
    return study.with_settings(study.settings.with_values(update_limit=limit))


def _is_solved(trained: TrainedModel | None) -> bool:
    return trained is not None and trained.status.is_success


def _is_sound(trained: TrainedModel | None) -> bool:
    """Whether the model is solved, and has a decision boundary or a curve that is not flat."""
    if trained is None or not _is_solved(trained):
        return False
    return not all(fit.is_flat for fit in trained.fits) and sole_class(trained) is None


def _is_cured(solved: SolvedStudy) -> bool:
    return all(diagnosis.name == "scales" for diagnosis in diagnose(solved))


class _Trial:
    """Compares changes to one solved study, all on the same folds.

    The score is the accuracy, or for a regression the share of the variance that it explains.
    """

    def __init__(self, solved: SolvedStudy, progress: Progress) -> None:
        self._solved_study, self._progress = solved, progress
        dataset, task = solved.study.dataset, solved.study.settings.task
        rows = np.random.default_rng(0).permutation(training_rows(dataset))[:TRIAL_POINTS]
        self._sample = dataset.subset(np.sort(rows))
        # With too few points or no right answers, a change is judged only by the faults it removes.
        self._can_score = len(rows) >= CROWD and task.is_supervised
        self._guessing = 0.0  # the score of giving every point the commonest class, or the mean
        if task.needs_classes and self._can_score:
            *_, second, first = np.sort(self._sample.class_counts).tolist()
            self._can_score, self._guessing = second >= 2, first / len(rows)

    def best(self, candidates: Iterable[Study], *, cures: bool = False) -> Study | None:
        """The candidate that helps most. A later candidate must be clearly better than an earlier
        one.

        `cures` says that the candidates answer a diagnosis, so removing that fault also counts as
        help.
        """
        present = self._solved_study.study.settings
        distinct = {study.settings: study for study in candidates if study.settings != present}
        if not self._can_score:
            sound = filter(None, map(self._solved, distinct.values()))
            if not _is_sound(self._solved_study.trained):
                return next((each.study for each in sound), None)
            is_judged = cures and not present.task.needs_classes
            return next((s.study for s in sound if _is_cured(s)), None) if is_judged else None
        best, fallback, least = None, None, self._least_score if distinct else math.inf
        for study in distinct.values():
            if least > 1:
                break
            score = self._score(study)
            if score < least or (solved := self._solved(study)) is None:
                continue
            if _is_cured(solved):
                best, least = study, self._clearly_above(score)
            else:
                fallback = fallback or study  # it helps, but leaves a fault of its own
        return best or fallback

    @cached_property
    def _least_score(self) -> float:
        """The score that a change needs in order to beat both guessing and the present model."""
        trained = self._solved_study.trained
        present = self._score(self._solved_study.study) if trained and trained.fits else 0.0
        if _is_solved(trained):
            return self._clearly_above(max(self._guessing, present))
        return max(self._clearly_above(self._guessing), present)

    def _clearly_above(self, score: float) -> float:
        """The score that is higher by a standard error, and by more than one correct point."""
        count = len(self._sample)
        return score + max(math.sqrt(score * (1 - score) / count), 1.5 / count)

    def _score(self, study: Study) -> float:
        """The study's cross-validated score, or 0 if a fold has no solution."""
        try:
            folds = fold_count(self._sample, study.settings.task)
            found = cross_validated(self._sample, study.settings, folds, progress=self._progress)
        except InputError:
            return 0.0
        if found.unanswered or found.truth is None:
            return 0.0
        if found.rmse is None:
            return found.accuracy or 0.0
        variance = float(found.truth.var())
        return max(0.0, 1 - found.rmse**2 / variance) if variance else 0.0

    def _solved(self, study: Study) -> SolvedStudy | None:
        """The study solved on all its points, or None if that gives no boundary or a flat curve."""
        try:
            trained = train(study.dataset, study.settings, progress=self._progress)
        except InputError:
            return None
        return SolvedStudy(study, trained) if _is_sound(trained) else None
