"""Cross-validation: each fold of the training rows is predicted by a model of the other folds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.evaluation import Evaluation, guess, shuffled_strata
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.progress import Progress, part_of, unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import Task
from kernelstudio.learning.training import TrainedModel, train

FOLDS = 5

# Works out again, from one fold's training rows, any setting that depends on the rows.
Refit = Callable[[Dataset, Settings], Settings]


def fold_count(dataset: Dataset, task: Task, most: int = FOLDS) -> int:
    """Returns the number of folds, which is `most` unless the points are few.

    Raises InputError if the points are too few for two folds.
    """
    if not task.predicts:
        raise InputError(tr("This model makes no predictions, so it cannot be cross-validated."))
    sizes = sorted(map(len, shuffled_strata(dataset, task, training_rows(dataset), 0)))
    if not task.needs_classes:
        if sum(sizes) < 2:
            raise InputError(tr("Cross-validation needs at least two points."))
        return min(most, sum(sizes))
    task.check(dataset)
    # Every fold must leave two classes to train on.
    if len(sizes) < 2 or sizes[-2] < 2:
        raise InputError(tr("Cross-validation needs at least two points of each class."))
    return min(most, sizes[-2])


def stratified_folds(dataset: Dataset, task: Task, count: int, seed: int = 0) -> Indices:
    """Returns each row's fold, or −1 for a test row or a row of weight 0.

    The folds differ by at most one point, in size and in each class. Raises InputError if the rows
    are too few for this many folds.
    """
    fold_count(dataset, task)
    rows = training_rows(dataset)
    if not 2 <= count <= len(rows):
        message = tr(
            "There are {rows:,} training points, so the number of folds must be from 2 to {rows:,}."
        )
        raise InputError(message.format(rows=len(rows)))
    folds = np.full(len(dataset), -1)
    folds[np.concatenate(shuffled_strata(dataset, task, rows, seed))] = np.arange(len(rows)) % count
    return folds


def without_fold(dataset: Dataset, folds: Indices, fold: int) -> Dataset:
    """Returns the dataset with this fold among its test rows, so that nothing is fitted to the
    fold.
    """
    is_test = folds == fold
    return replace(
        dataset, is_test=is_test if dataset.is_test is None else is_test | dataset.is_test
    )


@contextmanager
def refusing_as_a_whole(dataset: Dataset, settings: Settings, progress: Progress) -> Iterator[None]:
    """Replaces an InputError from a fold with the error that the whole dataset gives.

    A fold numbers and counts its points differently, so its own message could mislead.
    """
    try:
        yield
    except InputError:
        train(dataset, settings, progress=lambda share: progress(None))
        raise


def fold_models(
    dataset: Dataset,
    settings: Settings,
    folds: Indices,
    progress: Progress = unwatched,
    refit: Refit | None = None,
) -> Iterator[tuple[Indices, TrainedModel]]:
    """Yields each fold's rows with the model trained on the other folds, if that has a solution."""
    count = int(folds.max()) + 1
    for fold in range(count):
        watch = part_of(progress, fold, count)
        watch(None)
        rest = without_fold(dataset, folds, fold)
        with refusing_as_a_whole(dataset, settings, progress):
            trained = train(rest, refit(rest, settings) if refit else settings, progress=watch)
        if trained.fits:
            yield np.flatnonzero(folds == fold), trained


def cross_validated(
    dataset: Dataset,
    settings: Settings,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = unwatched,
    refit: Refit | None = None,
) -> Evaluation:
    """Evaluates the model on its training rows by cross-validation. Raises InputError.

    The rows of a fold that has no solution get NaN. The preparation, balanced weights and a lift's
    μ are fitted inside each fold, and so is whatever `refit` works out from the training rows.
    """
    assigned = stratified_folds(dataset, settings.task, folds, seed)
    predicted, f = np.full((2, len(dataset)), np.nan)
    for held, trained in fold_models(dataset, settings, assigned, progress, refit):
        decision = trained.decision_at(trained.inputs(dataset.points[held]))
        predicted[held], f[held] = trained.answers(decision), decision[0]
    rows, task = training_rows(dataset), settings.task
    own_f = None if task.has_many_classes(dataset) else f[rows]
    usual = guess(dataset, task)
    return Evaluation(dataset, task, rows, predicted[rows], own_f, assigned[rows], usual)
