import math
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from kernelstudio.learning.kernels.kernels import Gaussian, Laplacian, Polynomial, Sigmoid
from kernelstudio.learning.kernels.lifts import Quadratic
from kernelstudio.tools.trick.maths import (
    HIGHEST_ORDER,
    both_ways,
    dimension_of,
    direct_multiplications,
)


def test_polynomial_features_give_the_kernel_to_twelve_digits_of_its_scale():
    random = np.random.default_rng(0)
    for degree in range(1, 21):
        for coef0 in (0.0, 1.0, 7.5):
            gamma = 10 ** random.uniform(-2, 2)
            x, z = pair = random.normal(size=(2, 2)) * 10 ** random.uniform(-3, 3, (2, 1))
            ways = both_ways(Polynomial(degree, gamma, coef0), pair)
            scale = math.prod((gamma * (p @ p) + coef0) ** (degree / 2) for p in pair)
            dot = sum(Fraction(a) * Fraction(b) for a, b in zip(x, z, strict=True))
            truth = float((Fraction(gamma) * dot + Fraction(coef0)) ** degree)
            gap = abs(ways.product() - ways.direct)
            assert max(gap, abs(ways.product() - truth)) <= 1e-12 * scale
            assert gap <= ways.rounding()
            assert len(ways.terms) == (dimension_of(degree) if coef0 else degree + 1)


def test_the_quadratic_map_gives_the_square_of_the_dot_product():
    ways = both_ways(Quadratic(), np.array([[1.0, 2], [3, 4]]))
    assert ways.terms == approx([9, 48, 64])
    assert ways.direct == 121


def test_the_gaussians_features_give_the_exponential_series_at_every_order():
    x, z = pair = np.array([[0.7, -0.4], [0.9, 1.1]])
    series = np.cumsum([(3 * (x @ z)) ** n / math.factorial(n) for n in range(HIGHEST_ORDER + 1)])
    ways = both_ways(Gaussian(1.5), pair)
    assert ways.partial_sums() == approx(series * math.exp(-1.5 * (x @ x + z @ z)), rel=1e-12)
    assert ways.product() == approx(math.exp(-1.5 * ((x - z) ** 2).sum()), rel=1e-13)


def test_the_stated_rounding_covers_what_is_left_of_a_converged_series():
    random = np.random.default_rng(1)
    for _ in range(200):
        ways = both_ways(Gaussian(random.uniform(0.1, 2)), random.uniform(-1.2, 1.2, (2, 2)))
        assert abs(ways.product() - ways.direct) <= ways.rounding() < 1e-14


def test_terms_that_cancel_leave_a_rounding_far_above_the_last_digit_of_kappa():
    ways = both_ways(Gaussian(1), np.array([[2.4, 0], [-2.4, 0]]))
    gap = abs(ways.product() - ways.direct)
    assert 1e-10 * ways.direct < gap <= ways.rounding()


@pytest.mark.parametrize("gamma", [1e-30, 1, 1e4, 1e30])
def test_the_gaussians_features_never_overflow(gamma):
    features = both_ways(Gaussian(gamma), np.array([[1e15, -3], [0, 25.0]])).features
    assert ((features**2).sum(axis=1) <= 1 + 1e-12).all()


def test_a_polynomial_that_overflows_says_so():
    assert both_ways(Polynomial(20), np.array([[1e15, 1e15], [1e15, -2e14]])).overflows


@pytest.mark.parametrize("kernel", [Laplacian(), Sigmoid(), Polynomial(2, 1, -1)])
def test_a_kernel_without_a_finite_map_has_no_features(kernel):
    assert both_ways(kernel, np.eye(2)).features is None


@pytest.mark.parametrize(
    ("kernel", "count"),
    [
        (Quadratic(), 3),
        (Polynomial(2, 1.0, 0.0), 3),
        (Polynomial(2, 1.0, 5.0), 3),
        (Polynomial(2, 0.5, 1.0), 4),
        (Polynomial(1, 1.0, 1.0), 2),
        (Polynomial(5, 2.0, 0.0), 7),
        (Gaussian(1.0), 2),
        (Gaussian(3.0), 3),
    ],
)
def test_a_kernel_is_charged_for_no_factor_of_one_and_no_addition(kernel, count):
    assert direct_multiplications(kernel) == count
