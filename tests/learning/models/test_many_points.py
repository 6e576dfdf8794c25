"""Logistic regression on many points takes its steps by conjugate gradients."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import rbf_kernel

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.linalg import cholesky
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve


@pytest.mark.parametrize(
    ("penalty", "gamma", "needs_factor"),
    [(1e-4, 0.1, False), (1, 0.1, False), (10, 30, False), (1e5, 0.1, True)],
)
def test_the_answer_meets_the_optimality_conditions(penalty, gamma, needs_factor, monkeypatch):
    factors, factor = [], cholesky.Cholesky
    monkeypatch.setattr(cholesky, "Cholesky", lambda *given: factors.append(1) or factor(*given))
    points, classes = make_classification(700, 6, flip_y=0.1, weights=[0.7], random_state=0)
    weights = np.random.default_rng(0).uniform(0.2, 3, 700)
    dataset = Dataset(points, classes, weights=weights)
    fit = solve(dataset, Settings("logistic", values={"C": penalty, "gamma": gamma})).fit

    y, c = dataset.labels, fit.coefficients
    f = rbf_kernel(points, gamma=gamma) @ c + fit.b
    assert c == pytest.approx(penalty * weights * y * expit(-y * f), abs=1e-7 * penalty)
    assert abs(c.sum()) <= 1e-12 * np.abs(c).sum()
    assert bool(factors) == needs_factor
