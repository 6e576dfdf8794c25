"""Times the `tune` command with its start-up, against `GridSearchCV` on the same folds and grid.

Both are timed by the CPU. The baseline's time leaves out its own start-up and the final refit.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.solver_rows import load_machine_code
from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.arrays import Floats

WORK, TARGET, FLOOR = "Accuracy map", 6.0, 3.0


def _cases(quick: bool) -> Iterator[tuple[str, tuple[Floats, Floats]]]:
    yield "wine", datasets.load_wine(return_X_y=True)
    yield "circles", datasets.make_circles(300, noise=0.2, factor=0.5, random_state=1)
    yield "clusters", datasets.make_classification(700, 10, n_informative=5, random_state=1)
    digits, classes = datasets.load_digits(return_X_y=True)
    yield "digits", (digits[:500], classes[:500])
    if not quick:
        yield "breast cancer", datasets.load_breast_cancer(return_X_y=True)
        yield "blobs", datasets.make_blobs(1200, 4, centers=3, cluster_std=4, random_state=1)
        yield "moons", datasets.make_moons(1500, noise=0.25, random_state=1)


def _children_time() -> float:
    """Returns the CPU time of child processes. Windows lacks it, so there it is the clock time."""
    times = os.times()
    return times.elapsed if os.name == "nt" else times.children_user + times.children_system


def _row(name: str, points: Floats, classes: Floats) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        header = ",".join([*(f"f{n}" for n in range(points.shape[1])), "class"])
        table = np.column_stack([points, classes])
        np.savetxt(path, table, "%.17g", ",", header=header, comments="")
        words = ["tune", str(path), "--label", "class", "--standardise", "--json"]
        began = _children_time()
        printed = subprocess.check_output([sys.executable, "-m", "kernelstudio", *words])
        ours, report = _children_time() - began, json.loads(printed)
    grid = {"svc__C": report["C"], "svc__gamma": report["gamma"]}
    folds = PredefinedSplit(report["folds"])
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=folds, refit=False)
    began = process_time()
    results = search.fit(points, classes).cv_results_
    baseline = process_time() - began
    sizes = enumerate(np.bincount(report["folds"]))
    right = sum(size * results[f"split{fold}_test_score"] for fold, size in sizes)
    gaps = np.abs(right - len(points) * np.ravel(report["scores"], order="F"))
    case = (
        f"{name}, {len(points):,} × {points.shape[1]}, {len(set(classes))} classes;"
        f" {np.sum(gaps > 0.5)} of {len(gaps)} scores differ, by at most {gaps.max():.0f} points"
    )
    return Row(WORK, case, ours, baseline, "s")


def rows(quick: bool) -> Iterator[Row]:
    load_machine_code()  # so that the command finds it in the cache
    # An install compiles the modules to bytecode. Here one run that is not timed does so.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.check_output([sys.executable, "-m", "kernelstudio", "tune", "--preset", "moons"])
    measured = []
    for name, (points, classes) in _cases(quick):
        measured.append(_row(name, points, classes))
        yield measured[-1]
    yield geometric_mean(WORK, "geometric mean", measured, TARGET, FLOOR)
