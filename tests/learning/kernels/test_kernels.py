import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.metrics import pairwise

from kernelstudio.errors import InputError
from kernelstudio.learning.kernels.kernels import Gaussian, Laplacian, Linear, Polynomial, Sigmoid
from kernelstudio.learning.kernels.lifts import (
    LIFTS,
    NormalDensity,
    Paraboloid,
    Product,
    Quadratic,
    SquaredDifference,
)
from kernelstudio.learning.settings import Settings

X, Z = np.split(np.random.default_rng(0).normal(size=(16, 2)), [9])
KNOWN = {
    Linear(): pairwise.linear_kernel(X, Z),
    Polynomial(3, 0.5, 2): pairwise.polynomial_kernel(X, Z, degree=3, gamma=0.5, coef0=2),
    Polynomial(4, 2, 0): pairwise.polynomial_kernel(X, Z, degree=4, gamma=2, coef0=0),
    Polynomial(3, 1, -1): (X @ Z.T - 1) ** 3,
    Gaussian(0.7): pairwise.rbf_kernel(X, Z, gamma=0.7),
    Gaussian(1e4): pairwise.rbf_kernel(X, Z, gamma=1e4),
    Laplacian(0.7): np.exp(-0.7 * cdist(X, Z)),
    Sigmoid(0.5, -1): pairwise.sigmoid_kernel(X, Z, gamma=0.5, coef0=-1),
    Sigmoid(1e3, 0): pairwise.sigmoid_kernel(X, Z, gamma=1e3, coef0=0),
    Quadratic(): (X @ Z.T) ** 2,
}


@pytest.mark.parametrize("kernel", KNOWN, ids=repr)
def test_a_kernel_has_its_known_values(kernel):
    assert_allclose(kernel(X, Z), KNOWN[kernel], atol=1e-12)


@pytest.mark.parametrize("kernel", [*KNOWN, *(lift() for lift in LIFTS[:-1])], ids=repr)
def test_a_kernels_shortcuts_agree_with_its_matrix(kernel):
    matrix, norms = kernel(X, X), kernel.norms(X)
    assert_allclose(kernel.diagonal(X), matrix.diagonal())
    assert (np.abs(matrix) <= np.outer(norms, norms) * (1 + 1e-12)).all()
    if (features := kernel.features(X)) is not None:
        assert (np.abs(features @ features.T - matrix) <= 1e-12 * np.outer(norms, norms)).all()
    weights, xs, ys = np.arange(9.0) - 4, np.linspace(-2, 2, 5), np.linspace(-1, 3, 4)
    expected = [[(kernel(np.array([[x, y]]), X) @ weights)[0] for x in xs] for y in ys]
    assert_allclose(kernel.expansion_on_grid(X, weights, xs, ys), expected, atol=1e-9)


@pytest.mark.parametrize("kernel", [Gaussian(3), Laplacian(3)], ids=repr)
def test_a_kernel_falls_to_the_given_value_at_its_reach(kernel):
    assert_allclose(kernel(np.zeros((1, 2)), np.array([[0, kernel.reach(1e-9)]])), 1e-9)


def test_the_gaussian_keeps_its_digits_far_from_the_origin():
    far = np.array([[1e12, 1e12]])
    assert Gaussian()(far, far + 1).item() == pytest.approx(math.exp(-2), rel=1e-15)


@pytest.mark.parametrize(
    ("lift", "expected"),
    [
        (SquaredDifference(), (2, -3, 25)),
        (Product(), (2, -3, -6)),
        (Paraboloid(), (2, -3, 13)),
        (Quadratic(), (4, -6 * math.sqrt(2), 9)),
    ],
)
def test_a_lift_sends_a_point_where_its_formula_says(lift, expected):
    assert_allclose(lift.features(np.array([[2.0, -3.0]])), [expected])


def test_the_normal_densities_are_centred_on_the_sample_means():
    expected = norm.pdf(Z, X.mean(axis=0), 2).sum(axis=1)
    assert_allclose(NormalDensity().fitted(X).features(Z), np.column_stack([Z, expected]))


def test_a_held_mean_stays_when_the_points_change():
    assert Settings(space="normal-density", held_mean=(1, 2)).kernel(X).mean == (1, 2)


def test_settings_keep_a_value_that_does_not_apply_yet():
    settings = Settings(space="linear").with_values(gamma=3)
    assert Settings(space="gaussian", values=settings.values).kernel(X) == Gaussian(3)


@pytest.mark.parametrize(
    "values", [{"C": 0}, {"C": math.nan}, {"gamma": -1}, {"degree": 2.5}, {"width": 1}]
)
def test_a_bad_parameter_is_refused_by_name(values):
    with pytest.raises(InputError, match=next(iter(values))):
        Settings(values=values)


@pytest.mark.parametrize("kind", [Gaussian, Laplacian])
@pytest.mark.parametrize("gamma", [1e-9, 1e-3, 0.1, 10, 1e4])
@pytest.mark.parametrize("shift", [0, 1e8])
def test_rows_keep_their_digits_whatever_the_width_and_the_origin(kind, gamma, shift):
    points = np.random.default_rng(0).normal(size=(200, 6)) + shift
    rows, columns = np.arange(0, 200, 2), np.arange(0, 200, 3)
    distances = cdist(points[rows], points[columns])
    true = np.exp(-gamma * (distances**2 if kind is Gaussian else distances))
    block = kind(gamma).against(points[columns])(points[rows])
    assert_allclose(block, true, rtol=0, atol=1e-15)
