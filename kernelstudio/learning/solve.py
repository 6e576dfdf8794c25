"""From points and settings to a solution."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kernelstudio.learning.arrays import EPSILON, Floats
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.functions import Constant, Expansion
from kernelstudio.learning.kernels import Linear
from kernelstudio.learning.lifts import Lift
from kernelstudio.learning.perceptron import trace
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.learning.settings import Model, Settings
from kernelstudio.learning.solution import Classifier, Solution, Status


def solve(
    dataset: Dataset,
    settings: Settings,
    *,
    previous: Solution | None = None,
    start: Sequence[float] | Floats | None = None,
    progress: Progress = unwatched,
) -> Solution:
    kernel = settings.kernel(dataset.points)
    failed = Solution(dataset, settings, kernel, Status.ILL_CONDITIONED)
    if not dataset.has_two_classes:
        return replace(failed, status=Status.NEEDS_TWO_CLASSES)
    if settings.model is Model.PERCEPTRON:
        witness = solve(dataset, replace(settings, model=Model.HARD), progress=progress).witness
        run = trace(dataset, kernel, None, settings.update_limit if witness is None else 200)
        status = Status.CONVERGED if run.converged else Status.NOT_CONVERGED
        status = status if witness is None else Status.NOT_SEPARABLE
        count = len(run.corrected)
        return Solution(dataset, settings, kernel, status, run.classifier(count), witness, count)
    x, y = dataset.points, dataset.labels
    bound = settings.C if settings.model is Model.SOFT else math.inf
    low, high = np.where(y > 0, 0, -bound), np.where(y > 0, bound, 0)
    a, residual, free = np.zeros(len(y)), y.copy(), [0]
    for _ in range(50 * len(y) + 100):
        progress(None)
        gap = residual - residual[free[0]]
        violation = np.maximum(np.where(a < high, gap, 0), np.where(a > low, -gap, 0))
        violation[free] = 0
        j = int(violation.argmax())
        if violation[j] < 1e-8:
            break
        sign = np.sign(gap[j])
        while True:
            moving = [*free, j]
            rows = kernel(x[moving], x)
            system = np.ones((len(moving), len(moving)))
            system[0, 0], system[1:, 1:] = 0, rows[:-1, free]
            try:
                follow = np.linalg.solve(system, np.append(1, rows[-1, free]))[1:]
            except np.linalg.LinAlgError:
                return failed
            d = sign * np.append(-follow, 1)
            d[np.abs(d) < 1e-11] = 0
            change = d @ rows
            curvature = d @ change[moving]
            curved = curvature > 100 * EPSILON * (np.abs(d) @ np.abs(rows[:, moving]) @ np.abs(d))
            full = d @ residual[moving] / curvature if curved else math.inf
            ends = np.where(d > 0, high[moving], low[moving])
            room = np.divide(ends - a[moving], d, out=np.full(len(d), math.inf), where=d != 0)
            k = int(room.argmin())
            step = min(full, room[k])
            if math.isinf(step):
                witness = np.zeros(len(y))
                witness[moving] = 2 * np.abs(d) / np.abs(d).sum()
                return replace(failed, status=Status.NOT_SEPARABLE, witness=witness)
            a[moving] += step * d
            residual -= step * change
            if full < room[k]:
                free = moving
                break
            a[moving[k]] = ends[k]
            if k == len(free):
                break
            del free[k]
            if not free:
                free = [j]
                break
    else:
        return failed
    a = np.where(np.abs(a) < 1e-12 * np.abs(a).max(), 0, a)
    a = np.where(np.abs(a) > bound * (1 - 1e-12), y * bound, a)
    used = np.flatnonzero(a)
    sums = kernel.expansion(x[used], a[used], x)
    residual = y - sums
    ends = float(residual[a < high].max()), float(residual[a > low].min())
    b = sum(ends) / 2
    rounding = EPSILON * float(np.abs(a).sum() * np.abs(kernel.diagonal(x)).max())
    tolerance = max(1e-6, 10 * rounding)
    if tolerance > 1e-3 or ends[0] - ends[1] > tolerance:
        return failed
    flat = bool(np.ptp(sums) <= 10 * rounding)
    function = Constant(b) if flat else Expansion(kernel, x[used], a[used], b)
    w = a @ kernel.features(x) * (not flat) if isinstance(kernel, Linear | Lift) else None
    classifier = Classifier(
        function, y, np.abs(a), b, function(x), w, 0.0 if flat else float(a @ sums), bound,
        tolerance, rounding, flat, ends if ends[1] - ends[0] > tolerance else None,
    )  # fmt: skip
    status = Status.OPTIMAL if kernel.is_mercer else Status.INDEFINITE_KERNEL
    return Solution(dataset, settings, kernel, status, classifier)
