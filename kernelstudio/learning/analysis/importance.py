"""Measures each feature's importance: how much worse the test score gets when it is shuffled."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.cross_validation import (
    FOLDS,
    fold_count,
    fold_models,
    stratified_folds,
)
from kernelstudio.learning.analysis.evaluation import Evaluation
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import Expansion
from kernelstudio.learning.kernels.kernels import block_rows
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.training import TrainedModel

SHUFFLES = 5  # of each feature, as in scikit-learn


class Importances(NamedTuple):
    names: tuple[str, ...]  # of the features
    # The fall in accuracy, or the rise in RMS error, for each feature and each shuffle.
    harm: Floats
    found: Evaluation  # with nothing shuffled

    @property
    def means(self) -> Floats:
        return np.asarray(self.harm.mean(axis=1))


def shuffles(count: int, seed: int = 0) -> list[Indices]:
    """Returns the orders in which this many rows are shuffled. All features share them."""
    random = np.random.default_rng(seed)
    return [random.permutation(count) for _ in range(SHUFFLES)]


def importances(
    trained: TrainedModel,
    test: Dataset | None = None,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Importances:
    """Measures each feature's importance on the test rows of `test`, or else by cross-validation.

    `test` may be the model's own dataset, and `folds` is the most folds to use. A category is
    shuffled as one feature. Raises InputError.
    """
    dataset, task = trained.dataset if test is None else test, trained.settings.task
    if not task.is_supervised:
        raise InputError(
            tr("Feature importance can be measured only for classification or regression.")
        )
    if not trained.fits:
        raise InputError(tr("There is no model to test."))
    models: Iterable[tuple[Indices, TrainedModel]]
    if test is None or test.is_test is None:
        assigned = stratified_folds(dataset, task, fold_count(dataset, task, folds), seed)
        rows = np.flatnonzero(assigned >= 0)
        in_folds: Indices | None = assigned[rows]
        models = fold_models(dataset, trained.settings, assigned, lambda share: progress(None))
    else:
        rows, in_folds = np.flatnonzero(test.is_test), None
        models = [(rows, trained)]

    columns, orders = trained.feature_columns, np.array(shuffles(len(rows), seed))
    plain, done = np.full(len(rows), np.nan), 0
    answers = np.full((len(columns), SHUFFLES, len(rows)), np.nan)
    for held, model in models:
        places = np.searchsorted(rows, held)
        inputs, answer = model.inputs(dataset.points[rows]), _answering(model)
        owners = np.array([each.column for each in model.preparation.inputs])
        plain[places] = answer(inputs[places])
        answers[:, :, places] = plain[places]
        for number, column in enumerate(columns):
            progress((done + len(held) * number / len(columns)) / len(rows))
            is_own = owners == column
            values = inputs[:, is_own][orders[:, places]]
            # A row that gets its own value back keeps its answer.
            shuffle, row = (values != inputs[:, is_own][places]).any(axis=2).nonzero()
            changed = inputs[places[row]]
            changed[:, is_own] = values[shuffle, row]
            answers[number, shuffle, places[row]] = answer(changed)
        done += len(held)

    def score(predicted: Floats) -> float:
        found = Evaluation(dataset, task, rows, predicted).score
        return np.nan if found is None else found

    if np.isnan(before := score(plain)):
        raise InputError(tr("Some points have no prediction, so the model cannot be evaluated."))
    change = np.array([[score(each) for each in feature] for feature in answers]) - before
    names = tuple(dataset.feature_names[column] for column in columns)
    found = Evaluation(dataset, task, rows, plain, folds=in_folds)
    return Importances(names, change if task.has_target else 0 - change, found)


def _answering(trained: TrainedModel) -> Callable[[Floats], Floats]:
    """Returns a function that gives the model's predictions for inputs of its kernel.

    Machines share most of their support vectors, so each value of κ is computed once for them all.
    """
    fits, kernel = trained.fits, trained.fits[0].kernel
    is_shared = all(isinstance(fit.function, Expansion) and fit.kernel == kernel for fit in fits)
    if len(fits) == 1 or not is_shared:
        return lambda inputs: trained.answers(trained.decision_at(inputs))
    pairs = zip(trained.machines, fits, strict=True)
    weights = np.array([trained.scattered(machine, fit.coefficients) for machine, fit in pairs])
    used = weights.any(axis=0)
    centres, weights = trained.inputs(trained.dataset.points[used]), weights[:, used]
    values_at, block = kernel.against(centres), block_rows(centres)
    offsets = np.array([[fit.b] for fit in fits])

    @np.errstate(all="ignore")  # overflow gives no answer
    def answer(inputs: Floats) -> Floats:
        sums = np.empty((len(fits), len(inputs)))
        for start in range(0, len(inputs), block):
            sums[:, start : start + block] = weights @ values_at(inputs[start : start + block]).T
        return trained.answers(np.where(np.isfinite(sums), sums + offsets, np.nan))

    return answer
