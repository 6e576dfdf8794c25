"""Times shuffling each feature five times on test rows, against `permutation_importance`.

Both start from a fitted Gaussian SVM with γ = 1/d, and score the same 30% of the rows. Both are
CPU time on one thread.
"""

from collections.abc import Iterator
from functools import partial
from time import process_time

import numpy as np
from sklearn import datasets
from sklearn.inspection import permutation_importance
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from benchmarks.solver_rows import load_machine_code
from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.analysis.evaluation import held_out
from kernelstudio.learning.analysis.importance import SHUFFLES, importances
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train

WORK, TARGET = "Shuffling features", 2.0
# The two use different shuffles, so their mean falls in accuracy agree only this closely.
CHANCE = 0.12


def _row(name: str, points: np.ndarray, classes: np.ndarray) -> Row:
    points, gamma, names = scale(points), 1 / points.shape[1], tuple(map(str, np.unique(classes)))
    settings = Settings(values={"gamma": gamma})
    dataset = held_out(Dataset(points, classes, names), settings.task, 0.3)
    test, trained = dataset.is_test, train(dataset, settings)
    model = SVC(gamma=gamma).fit(points[~test], classes[~test])
    theirs = partial(permutation_importance, model, n_repeats=SHUFFLES, random_state=0)
    began = process_time()
    found = importances(trained, dataset).means
    between = process_time()
    expected = theirs(points[test], classes[test]).importances_mean
    ended = process_time()
    if np.abs(found - expected).max() > CHANCE:
        raise RuntimeError(f"the importances of {name} differ from scikit-learn's")
    case = f"{name}, {len(points):,} × {points.shape[1]}, {len(names)} classes"
    return Row(WORK, case, 1000 * (between - began), 1000 * (ended - between))


def rows(quick: bool) -> Iterator[Row]:
    tables = {
        "wine": datasets.load_wine(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "synthetic": datasets.make_classification(2_000, 20, n_informative=8, random_state=7),
    }
    if not quick:
        tables["digits"] = datasets.load_digits(return_X_y=True)
    load_machine_code()
    _row("wine", *tables["wine"])  # keeps the time of imports out of the results
    found = [_row(name, *table) for name, table in tables.items()]
    yield from found
    yield geometric_mean(WORK, f"{len(found)} tables", found, TARGET, floor=TARGET)
