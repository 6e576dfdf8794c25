"""Changes that are known to help, because each has been solved and cross-validated.

A suggestion either gives a solution where there is none, or keeps one and raises the
cross-validated accuracy on fixed folds. So no chain of suggestions leads back to its start.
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
from kernelstudio.learning.analysis.tuning import loosened_penalty, suited_gamma
from kernelstudio.learning.data.scaling import standardised
from kernelstudio.learning.kernels.kernels import GAMMA, Gaussian, Linear
from kernelstudio.learning.models.model import PENALTY, Status
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.solution import Solution, solve
from kernelstudio.learning.training import train
from kernelstudio.scene import Scene
from kernelstudio.study import Study

# With a suited γ, the first suits classes that overlap, and the second classes that do not.
PENALTIES = (1.0, 100.0)
# A change is judged on a sample of this many points, so that advice comes soon.
TRIAL_POINTS = 1_000
# A stopped perceptron is run on for up to this many updates, which takes a second or two.
LONGEST_RUN = 500_000
# To fit more points than this with no slack under a Gaussian is slow, and seldom helps.
MOST_WITHOUT_SLACK = 200


def suggest(scene: Scene, progress: Progress = unwatched) -> tuple[Suggestion, ...]:
    """Nothing for a sound result. It takes dozens of solves, so keep it off the window's thread."""
    study, trial = scene.study, _Trial(scene, progress)
    names = [diagnosis.name for diagnosis in diagnose(scene)]
    fixes = []
    if "scales" in names and (best := trial.best(_standardised(study))):
        fixes.append(Suggestion(study, best, "scales"))
    cause = next((name for name in names if name != "scales"), "")
    if longer := _run_to_convergence(scene, progress):
        return (*fixes, Suggestion(study, longer, cause))
    for candidates in _remedies(scene, is_diagnosed=bool(cause)):
        if best := trial.best(candidates):
            fixes.append(Suggestion(study, best, cause))
    return tuple(fixes)


def _remedies(scene: Scene, is_diagnosed: bool) -> Iterator[Iterator[Study]]:
    """Each kind of remedy as its candidates, with the smallest change first."""
    study, solution = scene.study, scene.solution
    if solution is None or solution.status is Status.NEEDS_TWO_CLASSES:
        return
    if is_diagnosed or not _has_boundary(solution):
        yield _same_kernel(scene)
        yield _other_kernels(scene)
    elif _may_harden(scene):
        yield iter([study.with_model("hard")])


def _may_harden(scene: Scene) -> bool:
    """A universal kernel separates any points, noise and all, so that is no reason to."""
    settings, classifier = scene.study.settings, scene.classifier
    has_mistakes = classifier is not None and len(classifier.mistakes) > 0
    is_separable = bool(scene.separability.in_feature_space) and not settings.kind.is_universal
    return settings.model == "soft" and has_mistakes and is_separable


def _same_kernel(scene: Scene) -> Iterator[Study]:
    study = scene.study
    if _may_harden(scene):
        yield study.with_model("hard")
    if study.settings.model != "soft" and not _has_boundary(scene.solution):
        yield study.with_model("soft")
        study = study.with_model("soft")
    yield from _retuned(study)
    if scene.solution and scene.solution.svm and study.settings.model == "soft":
        penalty = loosened_penalty(scene.solution.svm)
        if penalty <= PENALTY.slider[1]:
            yield study.with_settings(study.settings.with_values(C=penalty))


def _other_kernels(scene: Scene) -> Iterator[Study]:
    study = scene.study
    if study.settings.kind.is_universal:
        return
    gaussian = _with_kernel(study, Gaussian.name)
    if study.settings.model == "soft" or len(study.dataset) <= MOST_WITHOUT_SLACK:
        yield from _retuned(gaussian)
    if study.settings.model != "soft":
        yield from _retuned(gaussian.with_model("soft"))
    if scene.classifier is None and study.settings.model == "soft":
        yield _with_kernel(study, Linear.name)


def _with_kernel(study: Study, name: str) -> Study:
    return study.with_settings(replace(study.settings, space=name, held_mean=None))


def _retuned(study: Study) -> Iterator[Study]:
    """With a suited γ where there is a γ, and each of a few values of C where there is a C."""
    settings = study.settings
    if GAMMA in settings.kind.parameters:
        settings = settings.with_values(gamma=suited_gamma(study.dataset.points, settings.space))
    yield study.with_settings(settings)
    if settings.model == "soft":
        for penalty in PENALTIES:
            yield study.with_settings(settings.with_values(C=penalty))


def _standardised(study: Study) -> Iterator[Study]:
    scaled = replace(
        study.with_dataset(standardised(study.dataset)),
        settings=replace(study.settings, held_mean=None),
        view=replace(study.view, limits=None),
    )
    yield scaled
    yield from _retuned(scaled)


def _run_to_convergence(scene: Scene, progress: Progress) -> Study | None:
    stopped, settings = scene.solution, scene.study.settings
    if stopped is None or stopped.status is not Status.NOT_CONVERGED:
        return None
    longest = settings.with_values(
        update_limit=max(LONGEST_RUN, settings.values[UPDATE_LIMIT.name])
    )
    ended = solve(stopped.dataset, longest, previous=stopped, progress=progress)
    if ended.status is not Status.CONVERGED or ended.fact("updates") is None:
        return None
    limit = min(10 ** len(str(ended.fact("updates"))), UPDATE_LIMIT.limits[1])
    return scene.study.with_settings(settings.with_values(update_limit=limit))


def _is_solved(solution: Solution | None) -> bool:
    return solution is not None and solution.status in (Status.OPTIMAL, Status.CONVERGED)


def _has_boundary(solution: Solution | None) -> bool:
    classifier = solution.classifier if solution and _is_solved(solution) else None
    return classifier is not None and not classifier.is_flat and sole_class(classifier) is None


class _Trial:
    """Judges changes to one scene, all on the same folds."""

    def __init__(self, scene: Scene, progress: Progress) -> None:
        self._scene, self._progress = scene, progress
        count = len(scene.study.dataset)
        self._sample = np.sort(np.random.default_rng(0).permutation(count)[:TRIAL_POINTS])
        labels = scene.study.dataset.labels[self._sample]
        self._smaller_class = int(min(np.sum(labels > 0), np.sum(labels < 0)))

    def best(self, candidates: Iterable[Study]) -> Study | None:
        """The one that helps most. A later one must be clearly better than an earlier one."""
        distinct = {study.settings: study for study in candidates if not self._is_current(study)}
        if len(self._sample) < CROWD or self._smaller_class < 2:
            # Too few to hold any out, so only the lack of a boundary is known to be a fault.
            if _has_boundary(self._scene.solution):
                return None
            return next(filter(self._solved, distinct.values()), None)
        best, fallback, least = None, None, self._least_accuracy if distinct else math.inf
        for study in distinct.values():
            if least > 1:
                break
            accuracy = self._accuracy(study)
            if accuracy < least or (scene := self._solved(study)) is None:
                continue
            if any(diagnosis.name != "scales" for diagnosis in diagnose(scene)):
                fallback = fallback or study  # it helps, but leaves a fault of its own
            else:
                best, least = study, self._clearly_above(accuracy)
        return best or fallback

    @cached_property
    def _least_accuracy(self) -> float:
        """To beat: giving every point the larger class, and the present model if there is one."""
        scene, guessing = self._scene, 1 - self._smaller_class / len(self._sample)
        present = self._accuracy(scene.study) if scene.classifier else 0.0
        if _is_solved(scene.solution):
            return self._clearly_above(max(guessing, present))
        return max(self._clearly_above(guessing), present)

    def _clearly_above(self, accuracy: float) -> float:
        """Higher by a standard error, and by more than one point."""
        count = len(self._sample)
        return accuracy + max(math.sqrt(accuracy * (1 - accuracy) / count), 1.5 / count)

    def _is_current(self, study: Study) -> bool:
        current = self._scene.study
        return study.settings == current.settings and study.dataset == current.dataset

    def _accuracy(self, study: Study) -> float:
        """0 if a fold has no solution."""
        try:
            sample = study.dataset.subset(self._sample)
            folds = fold_count(sample, study.settings.task)
            found = cross_validated(sample, study.settings, folds, progress=self._progress)
        except InputError:
            return 0.0
        return 0.0 if found.unanswered else found.accuracy or 0.0

    def _solved(self, study: Study) -> Scene | None:
        """None unless it has a boundary on all the points."""
        try:
            scene = Scene(study, train(study.dataset, study.settings, progress=self._progress))
        except InputError:
            return None
        return scene if _has_boundary(scene.solution) else None
