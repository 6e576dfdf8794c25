"""Times cold Gaussian solves on standardised tables, with γ = 1/d.

Ours is the API's `Study.solve`, and the baseline is `SVC.fit`. Both are CPU time on one thread.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import kernelstudio
from benchmarks.solver_rows import load_machine_code, milliseconds
from benchmarks.table import Row, geometric_mean

WORK = "cold Gaussian solve on a table"


def tables() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for name in ("iris", "wine", "breast_cancer", "digits"):
        points, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name.replace("_", " "), points, classes
    yield "digits, under 5 or not", points, classes < 5
    points, values = datasets.load_diabetes(return_X_y=True)
    yield "diabetes, above the median or not", points, values > np.median(values)
    # The solver's thresholds were chosen on other sizes and seeds than these.
    shapes = (800, 48, 2), (1_500, 12, 2), (4_000, 6, 2), (2_400, 16, 3), (900, 18, 6)
    for count, dimension, classes in (*shapes, (300, 18, 5)):
        options = {"n_informative": max(4, dimension // 3), "flip_y": 0.03, "random_state": 7}
        points, labels = datasets.make_classification(
            count, dimension, n_classes=classes, **options
        )
        yield "synthetic", points, labels
    # Each pair of these classes is solved so quickly that the work around the solver shows.
    for classes, each, dimension in ((10, 20, 10), (6, 15, 8)):
        options = {"n_informative": 6, "n_classes": classes, "flip_y": 0, "random_state": 7}
        yield "small classes", *datasets.make_classification(classes * each, dimension, **options)
    yield "Hastie's spheres", *datasets.make_hastie_10_2(n_samples=5_000, random_state=7)


def wide_tables() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yields tables whose features are mostly noise, or mixtures of a few as in a picture."""
    random = np.random.default_rng(7)
    for count, dimension, classes in ((350, 150, 2), (1_200, 600, 2), (900, 250, 4)):
        options = {"n_informative": 8, "n_classes": classes, "random_state": 7}
        yield "mostly noise", *datasets.make_classification(count, dimension, **options)
        few, labels = datasets.make_classification(count, 12, class_sep=2, flip_y=0, **options)
        noise = random.standard_normal((count, dimension))
        yield "mixtures", few @ random.standard_normal((12, dimension)) + noise, labels


def rows(quick: bool) -> Iterator[Row]:
    load_machine_code()
    penalties = (1, 100) if quick else (1, 10, 100)
    yield from _rows(WORK, tables(), penalties)
    yield from _rows("the same on 150 to 600 features", wide_tables(), penalties)


def _rows(
    work: str, cases: Iterator[tuple[str, np.ndarray, np.ndarray]], penalties: tuple[int, ...]
) -> Iterator[Row]:
    two, several = [], []
    for (name, points, labels), penalty in product(cases, penalties):
        points, labels, gamma = scale(points), labels.astype(int), 1 / points.shape[1]
        solve = partial(
            kernelstudio.Study(points, labels).solve, kernel="rbf", C=penalty, gamma=gamma
        )
        fit = partial(SVC(C=penalty, gamma=gamma).fit, points, labels)
        result, count = solve(), len(set(labels))
        agreement = np.mean(np.array(result.predict(points), int) == fit().predict(points))
        if result.status != "optimal" or agreement < 0.995:
            raise RuntimeError(f"{name} was not solved")
        case = f"{name}, {len(points):,} × {points.shape[1]}, {count} classes, C = {penalty}"
        row = Row(work, case, milliseconds(solve), milliseconds(fit))
        (two if count == 2 else several).append(row)
        yield row
    yield geometric_mean(work, f"two classes: {len(two)} cases", two, 2, floor=1.5)
    yield geometric_mean(work, f"3 to 10 classes: {len(several)} cases", several, 1.3, floor=0.9)
