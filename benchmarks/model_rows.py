"""Times a re-solve of SVR and the one-class SVM after a small move, against scikit-learn."""

import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from time import process_time

import numpy as np
from sklearn.svm import SVR, OneClassSVM

from benchmarks.solver_rows import MOVE, MOVES, load_machine_code, milliseconds
from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve


def _re_solve(dataset: Dataset, settings: Settings, peer) -> tuple[float, float]:
    """Returns our milliseconds and the peer's, and checks that both give the same f at the end."""
    random, solution, times = np.random.default_rng(0), solve(dataset, settings), []
    for _ in range(MOVES):
        index, angle = random.choice(solution.fit.support_vectors), random.uniform(0, 2 * np.pi)
        step = MOVE * np.array([np.cos(angle), np.sin(angle)])
        dataset = dataset.moved([index], dataset.points[index] + step[: dataset.dimension])
        if dataset.values is not None:
            values = dataset.values + step[1] * (np.arange(len(dataset)) == index)
            dataset = replace(dataset, values=values)
        began = process_time()
        solution = solve(dataset, settings, previous=solution)
        times.append(process_time() - began)
    points = np.array(dataset.points)
    baseline = milliseconds(partial(peer.fit, points, dataset.values))
    theirs = getattr(peer, "decision_function", peer.predict)(points)
    if not np.allclose(solution.fit.decision, theirs, atol=0.02):
        raise RuntimeError("a re-solve disagrees with scikit-learn")
    return 1000 * statistics.median(times), baseline


def _svr(count: int, gamma: float, penalty: float) -> tuple[float, float]:
    random = np.random.default_rng(7)
    x = random.uniform(-3, 3, count)
    dataset = Dataset(x[:, None], None, values=np.sinc(x) + 0.2 * random.standard_normal(count))
    values = {"gamma": gamma, "C": penalty}
    return _re_solve(dataset, Settings("svr", values=values), SVR(**values))


def _one_class(count: int, gamma: float, nu: float) -> tuple[float, float]:
    dataset, values = PresetChoice("moons", {"count": count}).dataset(), {"gamma": gamma, "nu": nu}
    return _re_solve(dataset, Settings("one-class", values=values), OneClassSVM(**values))


def rows(quick: bool) -> Iterator[Row]:
    load_machine_code()
    for work, times, name, choices in (
        ("re-solve SVR", _svr, "C", (1, 100)),
        ("re-solve one-class", _one_class, "ν", (0.1, 0.5)),
    ):
        measured = []
        for count, gamma, value in product((200, 2_000), (0.5, 5), choices):
            case = f"{count:,} points, γ = {gamma}, {name} = {value}"
            measured.append(Row(work, case, *times(count, gamma, value)))
            yield measured[-1]
        yield geometric_mean(work, f"200 / 2,000 points: {len(measured)} cases", measured, 5)
