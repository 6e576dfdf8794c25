"""From points and settings to a solution."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.analysis.hulls import HullTest, verdict
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.models.perceptron import Run
from kernelstudio.learning.models.svm import SvmFit, fit_svm
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Model, Settings
from kernelstudio.learning.solution import Solution, Status

# A perceptron that cannot converge stops here, which is enough to show where it cycles.
HOPELESS_UPDATES = 200
_NO_POINTS = np.empty((0, 2))


class _WarmStart(NamedTuple):
    svm: SvmFit | None = None
    hulls: HullTest | None = None
    run: Run | None = None


def solve(
    dataset: Dataset,
    settings: Settings,
    *,
    previous: Solution | None = None,
    start: Sequence[float] | Floats | None = None,
    progress: Progress = unwatched,
) -> Solution:
    """Solves the model of `settings` on `dataset`.

    `previous` is any earlier solution, and only saves time. `start` is a saved λ, which comes
    back unchanged if it is optimal. Raises InputError for a formula that is not valid, and for
    too many points under a kernel of full rank.
    """
    kernel = settings.kernel(dataset.points)
    checked = previous.dataset.points if previous and previous.kernel == kernel else _NO_POINTS
    kernel.check(dataset.points, checked, progress)
    if not dataset.has_two_classes:
        return Solution(dataset, settings, kernel, Status.NEEDS_TWO_CLASSES)
    warm = None if previous is None else previous.warm_start
    warm = warm if isinstance(warm, _WarmStart) else _WarmStart()
    # Overflow is noticed by value and reported as a status.
    with np.errstate(all="ignore"):
        if settings.model is Model.PERCEPTRON:
            return _perceptron(dataset, settings, kernel, warm, progress)
        return _svm(dataset, settings, kernel, warm, start, progress)


def _svm(
    dataset: Dataset,
    settings: Settings,
    kernel: Kernel,
    warm: _WarmStart,
    start: Sequence[float] | Floats | None,
    progress: Progress,
) -> Solution:
    bound = math.inf if settings.model is Model.HARD else settings.C
    fit = fit_svm(dataset, kernel, bound, previous=warm.svm, saved=start, progress=progress)
    warm = _WarmStart(fit, fit.hulls)
    return Solution(dataset, settings, kernel, fit.status, fit.classifier, fit.witness, None, warm)


def _perceptron(
    dataset: Dataset, settings: Settings, kernel: Kernel, warm: _WarmStart, progress: Progress
) -> Solution:
    limit, run, hulls = settings.update_limit, warm.run, None
    if run is None or run.updates > limit or run.kernel != kernel or run.dataset != dataset:
        run = Run(dataset, kernel)
    try:
        run = run.continued(min(limit, HOPELESS_UPDATES), progress)
        if not run.converged:
            hulls = verdict(dataset, kernel, warm.hulls, progress)
            if hulls.is_separable is not False:
                run = run.continued(limit, progress)
    except OverflowError:
        return Solution(dataset, settings, kernel, Status.ILL_CONDITIONED)
    witness = None if hulls is None else hulls.witness
    stopped = Status.NOT_CONVERGED if witness is None else Status.NOT_SEPARABLE
    status = Status.CONVERGED if run.converged else stopped
    warm = _WarmStart(None, hulls, run)
    classifier = run.classifier(progress)
    return Solution(dataset, settings, kernel, status, classifier, witness, run.updates, warm)
