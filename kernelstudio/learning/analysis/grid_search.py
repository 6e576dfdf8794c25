"""Computes cross-validated predictions for many values of C at once, for one or more kernels."""

from collections.abc import Callable, Sequence

import numpy as np

from kernelstudio.learning.analysis.cross_validation import refusing_as_a_whole, without_fold
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.compiled.machine_code import machine_code
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.models.svm import SoftMargin
from kernelstudio.learning.models.svr import Svr
from kernelstudio.learning.progress import Progress, part_of
from kernelstudio.learning.qp.penalty_path import penalty_path
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair, prepared, split, train

# κ between this many support vectors and the held-out points takes a few megabytes at most.
CENTRES_AT_ONCE = 256
# Binary classifiers share one matrix of κ at the held-out points, if it has at most this size.
SHARED_VALUES = 2_000_000


def grid_predictions(
    dataset: Dataset,
    folds: Indices,
    rows: Sequence[Settings],
    name: str,
    values: Sequence[float],
    progress: Progress,
) -> Floats:
    """Returns each point's cross-validated prediction for every cell of a grid. Raises InputError.

    The cells are each of the settings in `rows`, with each of the rising `values` for the parameter
    of this name. A test row gets NaN, and so does a fold with no solution.
    """
    predicted = np.full((len(rows), len(values), len(dataset)), np.nan)
    count = int(folds.max()) + 1
    with refusing_as_a_whole(dataset, rows[0], progress):
        for fold in range(count):
            others, held = without_fold(dataset, folds, fold), np.flatnonzero(folds == fold)
            training, _, preparation = prepared(others, rows[0])
            parts = list(split(training, rows[0]))
            inputs = preparation(dataset.points[held])
            for row, settings in enumerate(rows):
                watch = part_of(progress, fold * len(rows) + row, count * len(rows))
                if _suits_path(settings, training):
                    answers = _along_path(settings, training, parts, inputs, values, watch)
                    predicted[row][:, held] = answers
                    continue
                trained = None
                for column, value in enumerate(values):
                    cell, share = (
                        settings.with_values(**{name: value}),
                        part_of(watch, column, len(values)),
                    )
                    share(None)
                    trained = train(others, cell, previous=trained, progress=share)
                    if trained.fits:
                        predicted[row, column, held] = trained.predict_rows(held)
    return predicted


def _suits_path(settings: Settings, training: Dataset) -> bool:
    """Whether `penalty_path` can and should solve these settings.

    Explicit features are quicker and more accurate to solve on than their Gram matrix.
    """
    is_posed = settings.model_kind is Svr or (
        settings.model_kind is SoftMargin and training.has_two_classes
    )
    if not (is_posed and len(training)) or settings.kernel_kind.needs_plane:
        return False
    kernel = settings.kernel(training.points)
    return kernel.is_mercer and kernel.features(training.points[:1]) is None


@np.errstate(all="ignore")  # overflow is noticed by value, and gives no prediction
def _along_path(
    settings: Settings,
    training: Dataset,
    parts: Sequence[tuple[Pair, Dataset, Indices]],
    held: Floats,
    penalties: Sequence[float],
    progress: Progress,
) -> Floats:
    """Returns one fold's predictions for its held-out points, with a row for each C.

    The binary classifiers are combined as in `TrainedModel`.
    """
    machine_code.load_from_cache()
    model = settings.with_values(**{PENALTY.name: 1.0}).estimator()
    assert isinstance(model, SoftMargin | Svr)
    kernel = settings.kernel(training.points)
    at_held = _kernel_rows(kernel, training.points, held, is_shared=len(parts) > 1)
    scores, level = dict[int, Floats](), np.zeros((len(penalties), 1))
    for number, (pair, part, rows) in enumerate(parts):
        share = part_of(progress, number, len(parts))
        f, rounding = _decisions(model, part, rows, kernel, at_held, penalties, share)
        if settings.task.has_target:
            return f
        if pair.negative is None:
            scores[pair.positive], level = f, np.maximum(level, rounding)
        else:
            wins = np.where(np.isfinite(f), f > rounding, np.nan)
            for index, votes in ((pair.positive, wins), (pair.negative, 1 - wins)):
                scores[index] = scores.get(index, 0) + votes
    classes = np.array(sorted(scores))
    table = np.array([scores[index] for index in classes])
    leaders = (table >= table.max(0) - level).argmax(0)
    return np.where(np.isfinite(table).all(0), classes[leaders], np.nan)


def _kernel_rows(
    kernel: Kernel, points: Floats, held: Floats, *, is_shared: bool
) -> Callable[[Indices], Floats]:
    """Returns a function that gives κ between the points of some rows and the held-out points."""
    at_held = kernel.against(held)
    if is_shared and len(points) * len(held) <= SHARED_VALUES:
        return at_held(points).__getitem__
    return lambda rows: at_held(points[rows])


def _decisions(
    model: SoftMargin | Svr,
    training: Dataset,
    rows: Indices,
    kernel: Kernel,
    at_held: Callable[[Indices], Floats],
    penalties: Sequence[float],
    progress: Progress,
) -> tuple[Floats, Floats]:
    """Returns one machine's f at the held-out points, and the rounding error in f.

    Both have a row for each C, and f is NaN where there is no solution.
    """
    done = 0
    problem = model.problem(training, kernel, lambda _: progress(done / len(penalties)))
    alphas = np.zeros((len(penalties), len(problem.gram)))
    b, rounding = np.full((len(penalties), 1), np.nan), np.zeros((len(penalties), 1))
    for optimum in penalty_path(problem, penalties):
        if optimum:
            b[done], rounding[done] = optimum.b, optimum.rounding
            alphas[done] = 0 if optimum.is_flat else optimum.alpha
        done += 1
    coefficients = alphas.reshape(len(penalties), -1, len(training)).sum(axis=1)
    f, used = b, coefficients.any(axis=0).nonzero()[0]
    for start in range(0, len(used), CENTRES_AT_ONCE):
        progress(1.0)
        part = used[start : start + CENTRES_AT_ONCE]
        f = f + coefficients[:, part] @ at_held(rows[part])
    return f, rounding
