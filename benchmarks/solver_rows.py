"""The solver beside scikit-learn's `SVC.fit`: after a small move, from cold, and at full rank.

Ours always solves to the full tolerance. SVC stops at its default one, or at 300,000 iterations.
Times are CPU time on one BLAS thread.
"""

import statistics
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from time import process_time

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.presets import PresetChoice
from kernelstudio.learning.settings import Model, Settings
from kernelstudio.learning.solution import Solution, Status
from kernelstudio.learning.solve import solve

SHAPES = {
    "circles": ("circles", {}),
    "moons": ("moons", {}),
    "spirals": ("spirals", {}),
    "overlapping blobs": ("blobs", {"noise": 1.0}),
}
SMOOTH = {
    "linear": ("linear", {}),
    "cubic": ("polynomial", {"degree": 3}),
    "Gaussian": ("gaussian", {}),
}
FULL_RANK = {"Laplacian": ("laplacian", {}), "Gaussian γ = 100": ("gaussian", {"gamma": 100})}
PENALTIES = (1, 100, 10_000)
SVC_ITERATIONS = 300_000
MOVE, MOVES = 0.01, 15
# Work is repeated until it has taken this many seconds, so slow work is timed once.
ENOUGH = 0.05


@dataclass(frozen=True)
class Case:
    shape: str
    kernel: str
    C: float
    count: int

    def __str__(self) -> str:
        return f"{self.count:,} points, {self.shape}, {self.kernel}, C = {self.C:,}"

    def dataset(self) -> Dataset:
        name, values = SHAPES[self.shape]
        return PresetChoice(name, {**values, "count": self.count}).dataset()

    def settings(self) -> Settings:
        space, values = (SMOOTH | FULL_RANK)[self.kernel]
        return Settings(Model.SOFT, space, {**values, "C": self.C})


def _milliseconds(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < ENOUGH:
        start = process_time()
        work()
        times.append(process_time() - start)
    return 1000 * statistics.median(times)


def _optimum(dataset: Dataset, settings: Settings, previous: Solution | None = None) -> Solution:
    solution = solve(dataset, settings, previous=previous)
    if solution.status is not Status.OPTIMAL:
        raise RuntimeError(f"a benchmark case ended as {solution.status}")
    return solution


@cache
def baseline(case: Case) -> float:
    """SVC has no warm start, so one time serves a case's warm row and its cold one."""
    dataset, settings = case.dataset(), case.settings()
    points, labels = np.array(dataset.points), np.array(dataset.labels)
    values = {name: settings.values[name] for name in ("C", "gamma", "degree", "coef0")}
    name = {"linear": "linear", "polynomial": "poly", "gaussian": "rbf"}.get(settings.space)
    machine = SVC(kernel=name or "precomputed", max_iter=SVC_ITERATIONS, **values)
    kernel = settings.kernel(points)
    # LIBSVM has no Laplacian kernel, so its time includes making the matrix.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return _milliseconds(
            lambda: machine.fit(points if name else kernel(points, points), labels)
        )


def cold(case: Case) -> float:
    dataset, settings = case.dataset(), case.settings()
    return _milliseconds(lambda: _optimum(dataset, settings))


def warm(case: Case) -> float:
    """The median of a run of moves, each of a random support vector in a random direction."""
    dataset, settings, random = case.dataset(), case.settings(), np.random.default_rng(0)
    solution, times = _optimum(dataset, settings), []
    for _ in range(MOVES):
        index = random.choice(solution.classifier.support_vectors)
        angle = random.uniform(0, 2 * np.pi)
        step = MOVE * np.array([np.cos(angle), np.sin(angle)])
        dataset = dataset.moved([index], dataset.points[index] + step)
        start = process_time()
        solution = _optimum(dataset, settings, solution)
        times.append(process_time() - start)
    return 1000 * statistics.median(times)


def rows(quick: bool) -> Iterator[Row]:
    """A row for each case, and after each kind of work its geometric means."""
    counts = (200,) if quick else (200, 2_000)
    works = (
        ("re-solve after a small move", warm, SMOOTH, counts, 25),
        ("cold solve", cold, SMOOTH, counts if quick else (*counts, 20_000), 3),
        ("full rank, after a small move", warm, FULL_RANK, counts, 5),
        ("full rank, cold", cold, FULL_RANK, counts, 1),
    )
    baseline.cache_clear()
    for work, ours, kernels, sizes, target in works:
        measured: dict[int, list[Row]] = {count: [] for count in sizes}
        for count, shape, kernel, penalty in product(sizes, SHAPES, kernels, PENALTIES):
            case = Case(shape, kernel, penalty, count)
            with threadpool_limits(1):
                row = Row(work, str(case), ours(case), baseline(case))
            measured[count].append(row)
            yield row
        for count, some in measured.items():
            yield geometric_mean(work, f"geometric mean, {count:,} points", some, None)
        every = [row for some in measured.values() for row in some]
        yield geometric_mean(work, f"geometric mean of all {len(every)} cases", every, target)
