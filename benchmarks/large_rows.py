"""Times large solves against `SVC.fit`.

First come 10,000 and 20,000 rows of 20 features with a Gaussian kernel. For these it also measures
the longest wait for a chance to cancel, and our peak memory. Then come other kernels on many rows,
the widest tables, and many classes.
"""

from collections.abc import Iterator
from itertools import pairwise
from time import process_time

from sklearn.datasets import make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from benchmarks.solver_rows import SVC_ITERATIONS, SVC_NAMES, load_machine_code
from benchmarks.table import Row, all_under, geometric_mean, megabytes
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train

WORK = "10,000 and 20,000 rows of 20 features"
# The share of labels drawn at random, γ and C. A quick run takes two, on 10,000 rows.
LARGE = {
    "distinct classes": (0.01, 0.05, 10),
    "overlapping classes": (0.4, 0.05, 1),
    "narrow γ": (0.1, 0.8, 10),
    "overlapping classes, C = 100": (0.4, 0.05, 100),
}
OTHERS = (
    (300, 1_000, 2, "linear"),
    (1_500, 1_000, 2, "linear"),
    (2_400, 20, 12, "gaussian"),
    (8_000, 20, 2, "polynomial"),
)


def _table(count: int, dimension: int, classes: int, noise: float) -> Dataset:
    points, labels = make_classification(
        count, dimension, n_informative=10, n_classes=classes, flip_y=noise, random_state=7
    )
    return Dataset(scale(points), labels, tuple(map(str, range(classes))))


def _ours(dataset: Dataset, settings: Settings) -> tuple[float, float]:
    """Returns the milliseconds for the solve, and the most between two chances to cancel it."""
    times = [process_time()]
    trained = train(dataset, settings, progress=lambda _: times.append(process_time()))
    times.append(process_time())
    if trained.status != "optimal":
        raise RuntimeError(f"a solve ended as {trained.status}")
    return 1000 * (times[-1] - times[0]), 1000 * max(b - a for a, b in pairwise(times))


def _baseline(dataset: Dataset, settings: Settings) -> float:
    values = {name: settings.values[name] for name in ("C", "gamma", "degree", "coef0")}
    # Only a linear kernel takes SVC so many iterations that it has to be stopped.
    most = SVC_ITERATIONS if settings.space == "linear" else -1
    machine = SVC(kernel=SVC_NAMES[settings.space], max_iter=most, **values)
    began = process_time()
    machine.fit(dataset.points, dataset.classes)
    return 1000 * (process_time() - began)


def rows(quick: bool) -> Iterator[Row]:
    load_machine_code()
    cases = {
        f"{size:,} rows, {name}": (
            _table(size, 20, 2, noise),
            Settings(values={"gamma": gamma, "C": penalty}),
        )
        for size in ((10_000,) if quick else (10_000, 20_000))
        for name, (noise, gamma, penalty) in list(LARGE.items())[: 2 if quick else None]
    }
    ours = {name: _ours(*case) for name, case in cases.items()}
    count = f"{len(cases)} cases"
    yield Row(f"{WORK}: peak memory", count, megabytes("VmHWM"), None, "MB", ceiling=1000)
    waits = [Row(WORK, name, wait, None) for name, (_, wait) in ours.items()]
    yield all_under(f"{WORK}: wait to cancel", count, waits, 250)
    times = [Row(WORK, name, ours[name][0], _baseline(*case)) for name, case in cases.items()]
    yield from times
    yield geometric_mean(f"{WORK}: time", count, times, 2.5, floor=1.8)
    for size, dimension, classes, space in OTHERS:
        settings = Settings("soft", space, {"gamma": 0.05, "degree": 3})
        case = _table(size, dimension, classes, 0.01), settings
        name = f"{size:,} × {dimension:,}, {classes} classes, {space}"
        yield Row("cold solve", name, _ours(*case)[0], _baseline(*case))
