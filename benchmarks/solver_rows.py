"""Times the solver against `SVC.fit`: after a small move, from cold, and at full rank.

Ours is `solve`, as the window calls it, and its answers are checked here against the full
tolerance. SVC stops at its default one, or at 300,000 iterations. Times are CPU time on one BLAS
thread. Deciding separability, which SVC does not do, counts in the drag rows instead.
"""

import statistics
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from time import process_time

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.compiled.machine_code import machine_code
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution, solve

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
# Work is repeated for at least ENOUGH seconds, and three times unless that takes TOO_LONG.
ENOUGH, TOO_LONG = 0.05, 1.0
SVC_NAMES = {"linear": "linear", "polynomial": "poly", "gaussian": "rbf"}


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
        return Settings("soft", space, {**values, "C": self.C})


def milliseconds(work: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < (TOO_LONG if len(times) < 3 else ENOUGH):
        start = process_time()
        work()
        times.append(process_time() - start)
    return 1000 * statistics.median(times)


def _laplacian(x: np.ndarray, z: np.ndarray, gamma: float) -> np.ndarray:
    matrix = cdist(x, z)
    matrix *= -gamma
    return np.exp(matrix, out=matrix)


def check(solution: Solution) -> None:
    """Raises unless λ and b meet the optimality conditions, on kernel values that are not ours."""
    found, settings, points = solution.classifier, solution.settings, solution.dataset.points
    multipliers, labels, used = found.multipliers, solution.dataset.labels, found.support_vectors
    decision, sizes = [], []
    for part in np.array_split(points, 1 + len(points) // 200):
        if name := SVC_NAMES.get(settings.space):
            block = pairwise_kernels(
                part, points[used], name, filter_params=True, **settings.values
            )
        else:
            block = _laplacian(part, points[used], settings.values["gamma"])
        decision.append(block @ (multipliers * labels)[used] + found.b)
        sizes.append((np.abs(block) @ multipliers[used]).max())
    gaps = labels * np.concatenate(decision) - 1
    violation = max(gaps[used].max(), -gaps[multipliers < settings.C].min(initial=0))
    is_feasible = 0 <= multipliers.min() <= multipliers.max() <= settings.C
    is_balanced = abs(multipliers @ labels) <= 1e-10 * multipliers.sum()
    tolerance = max(1e-6, 10 * np.finfo(float).eps * max(sizes))
    if not (is_feasible and is_balanced and violation <= tolerance <= 1e-3):
        raise RuntimeError(f"a solution misses the optimality conditions by {violation:.2g}")


@cache
def baseline(case: Case) -> float:
    """Returns SVC's milliseconds. It has no warm start, so warm and cold rows share this time."""
    dataset, settings = case.dataset(), case.settings()
    points, labels = np.array(dataset.points), np.array(dataset.labels)
    values = {name: settings.values[name] for name in ("C", "gamma", "degree", "coef0")}
    name = SVC_NAMES.get(settings.space)
    machine = SVC(kernel=name or "precomputed", max_iter=SVC_ITERATIONS, **values)
    # LIBSVM has no Laplacian kernel, so its time includes making the matrix.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return milliseconds(
            lambda: machine.fit(
                points if name else _laplacian(points, points, values["gamma"]), labels
            )
        )


def cold(case: Case) -> float:
    dataset, settings = case.dataset(), case.settings()
    check(solve(dataset, settings))
    return milliseconds(lambda: solve(dataset, settings))


def warm(case: Case) -> float:
    """Returns the median milliseconds to re-solve after a random support vector moves a little."""
    dataset, settings, random = case.dataset(), case.settings(), np.random.default_rng(0)
    solution, times = solve(dataset, settings), []
    for _ in range(MOVES):
        index = random.choice(solution.classifier.support_vectors)
        angle = random.uniform(0, 2 * np.pi)
        step = MOVE * np.array([np.cos(angle), np.sin(angle)])
        dataset = dataset.moved([index], dataset.points[index] + step)
        start = process_time()
        solution = solve(dataset, settings, previous=solution)
        times.append(process_time() - start)
    check(solution)  # the last solution has any error from the earlier moves too
    return 1000 * statistics.median(times)


def _mean(
    work: str, cases: str, rows: list[Row], target: float | None, floor: float | None = None
) -> Row:
    lost = sum(row.ratio < 1 for row in rows)
    case = f"{cases}: {len(rows)} cases, {lost} slower"
    return geometric_mean(work, case, rows, target, floor)


def load_machine_code() -> None:
    """Loads the compiled loops, so that the times are those of a program that has run a while."""
    if not machine_code.wait():
        raise RuntimeError("the solver's loops could not be compiled")


def rows(quick: bool) -> Iterator[Row]:
    """Yields a row for each case, and the geometric means after each kind of work."""
    load_machine_code()
    gaussians = []
    counts = (200, 2_000)
    works = (
        ("re-solve after a small move", warm, SMOOTH, counts, 25),
        ("cold solve", cold, SMOOTH, counts if quick else (*counts, 20_000), 3),
        ("full rank, after a small move", warm, FULL_RANK, counts, 5),
        ("full rank, cold", cold, FULL_RANK, counts, 1),
    )
    baseline.cache_clear()
    for work, ours, kernels, sizes, target in works:
        measured: dict[int, list[Row]] = {count: [] for count in sizes}
        cases = list(product(sizes, SHAPES, kernels, PENALTIES))
        for count, shape, kernel, penalty in cases[:: 2 if quick else 1]:
            case = Case(shape, kernel, penalty, count)
            with threadpool_limits(1):
                row = Row(work, str(case), ours(case), baseline(case))
            measured[count].append(row)
            if ours is cold and kernel.startswith("Gaussian"):
                gaussians.append(row)
            yield row
        for count, some in measured.items():
            yield _mean(work, f"{count:,} points", some, None)
        every = [row for some in measured.values() for row in some]
        yield _mean(work, " / ".join(f"{count:,}" for count in sizes) + " points", every, target)
    yield _mean("cold solve in the plane", "Gaussian", gaussians, 1, floor=1)
