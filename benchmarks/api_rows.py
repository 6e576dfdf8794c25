"""Times every model, prediction and cross-validation through the API, against scikit-learn."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR, OneClassSVM

from benchmarks.solver_rows import load_machine_code, milliseconds
from benchmarks.table import Row, geometric_mean
from kernelstudio import Study

SHAPES = (230, 7), (2_000, 14)
Work = Callable[[], object]


def _cases(count: int, dimension: int) -> dict[str, tuple[Work, Work]]:
    """Returns our way and scikit-learn's way to do each piece of work on one table."""
    x, y = make_classification(count, dimension, n_informative=5, flip_y=0.03, random_state=23)
    x, random = scale(x), np.random.default_rng(0)
    target = np.sin(x[:, 0]) + x[:, 1] * x[:, -1] / 2 + 0.1 * random.standard_normal(count)
    new = random.standard_normal((4 * count, dimension))
    classify, regress, explore = (
        study.solve for study in (Study(x, y), Study(x, target=target), Study(x))
    )
    rbf, linear = {"kernel": "rbf", "gamma": 1 / dimension}, {"kernel": "linear"}
    cubic = rbf | {"kernel": "poly", "degree": 3, "coef0": 1}
    sigmoid = rbf | {"kernel": "sigmoid", "coef0": 0}

    def fit(model, truth=y) -> Work:
        return partial(model.fit, x, truth)

    def kernel_logistic() -> object:
        """scikit-learn has no such model, so it gets features with the same Gram matrix."""
        gram = rbf_kernel(x, gamma=rbf["gamma"]) + 1e-9 * np.eye(count)
        return LogisticRegression(C=3).fit(np.linalg.cholesky(gram), y)

    return {
        "hard margin": (partial(classify, model="hard", **rbf), fit(SVC(C=1e9, **rbf))),
        "linear SVM": (partial(classify, C=1, **linear), fit(SVC(**linear))),
        "cubic SVM": (partial(classify, C=1, **cubic), fit(SVC(**cubic))),
        "sigmoid SVM": (partial(classify, C=1, **sigmoid), fit(SVC(**sigmoid))),
        "SVR": (partial(regress, C=3, epsilon=0.1, **rbf), fit(SVR(C=3, **rbf), target)),
        "one-class SVM": (partial(explore, nu=0.1, **rbf), fit(OneClassSVM(nu=0.1, **rbf))),
        "kernel ridge": (
            partial(regress, model="ridge", alpha=1, **rbf),
            fit(KernelRidge(**rbf), target),
        ),
        "least squares": (
            partial(classify, model="least-squares", C=1, **rbf),
            fit(KernelRidge(alpha=0.5, **rbf), 2.0 * y - 1),
        ),
        "kernel logistic": (partial(classify, model="logistic", C=3, **rbf), kernel_logistic),
        "linear logistic": (
            partial(classify, model="logistic", C=3, **linear),
            fit(LogisticRegression(C=3)),
        ),
        "perceptron": (partial(classify, model="perceptron", **linear), fit(Perceptron())),
        "kernel PCA": (partial(explore, model="pca", **rbf), fit(KernelPCA(2, **rbf))),
        "prediction": (
            partial(classify(C=3, **rbf).predict, new),
            partial(fit(SVC(C=3, **rbf))().predict, new),
        ),
        "5 folds and a fit": (
            partial(classify, C=3, folds=5, **rbf),
            lambda: (cross_val_predict(SVC(C=3, **rbf), x, y), fit(SVC(C=3, **rbf))()),
        ),
    }


def rows(quick: bool) -> Iterator[Row]:
    load_machine_code()
    measured = defaultdict(list)
    for count, dimension in SHAPES:
        for name, (ours, baseline) in _cases(count, dimension).items():
            times = milliseconds(ours), milliseconds(baseline)
            measured[name].append(Row(f"API: {name}", f"{count:,} × {dimension}", *times))
            yield measured[name][-1]
    for each in measured.values():
        yield geometric_mean(each[0].work, f"{len(each)} tables", each, 2)
