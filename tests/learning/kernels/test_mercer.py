import math

import numpy as np
import pytest
from pytest import approx

from kernelstudio.errors import InputError
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import Gaussian, Linear, Polynomial, Sigmoid
from kernelstudio.learning.kernels.lifts import Paraboloid
from kernelstudio.learning.kernels.mercer import MERCER_LIMIT, examine
from kernelstudio.learning.kernels.typed import TypedKernel

CIRCLES = PresetChoice("circles").dataset().points


def test_tanh_on_two_points_has_a_negative_eigenvalue_and_a_witness():
    report = examine(Sigmoid(1, 0), np.array([[1.0, 0], [2, 0]]))
    gram = np.array([[math.tanh(1), math.tanh(2)], [math.tanh(2), math.tanh(4)]])
    assert report.eigenvalues[0] == approx(-0.0909, abs=5e-5)
    assert (report.symmetric, report.positive_semidefinite, report.rank) == (True, False, 2)
    assert report.witness @ gram @ report.witness == approx(report.eigenvalues[0])
    assert report.witness_value == approx(report.eigenvalues[0])


@pytest.mark.parametrize("kernel", [Gaussian(), TypedKernel("exp(-|x-z|^2)")])
def test_the_gaussian_passes_on_circles_although_rounding_gives_negative_eigenvalues(kernel):
    report = examine(kernel, CIRCLES)
    assert -1e-12 < report.eigenvalues[0] < 0
    assert report.positive_semidefinite
    assert report.witness is None


def test_a_negative_eigenvalue_a_little_beyond_rounding_fails():
    report = examine(TypedKernel("x·z - 1e-11"), CIRCLES)
    assert -1e-8 < report.witness_value < 0
    assert not report.positive_semidefinite


def test_rounding_never_disproves_a_kernel_that_theory_proves():
    random = np.random.default_rng(0)
    for _ in range(200):
        points = random.normal(size=2) + 1e-10 * random.normal(size=(2, 2))
        assert examine(Polynomial(20), points).positive_semidefinite


@pytest.mark.parametrize(
    ("kernel", "rank"),
    [(Linear(), 2), (Polynomial(2), 6), (Polynomial(3, 1, 0), 4), (Paraboloid(), 3),
     (TypedKernel("0"), 0)],
)  # fmt: skip
def test_the_rank_is_the_number_of_features(kernel, rank):
    assert examine(kernel, CIRCLES).rank == rank


def test_a_matrix_that_is_not_symmetric_fails_and_keeps_its_own_rank():
    report = examine(TypedKernel("x1 z2"), CIRCLES)
    i, j = report.asymmetry
    assert CIRCLES[i, 0] * CIRCLES[j, 1] != approx(CIRCLES[j, 0] * CIRCLES[i, 1])
    assert (report.symmetric, report.positive_semidefinite, report.rank) == (False, False, 1)


def test_asymmetry_fails_even_where_no_witness_exists():
    report = examine(TypedKernel("x·z + x1 z2 - x2 z1"), CIRCLES)
    assert report.witness is None
    assert not report.positive_semidefinite


@pytest.mark.parametrize(
    ("kernel", "points", "cause"),
    [
        (Linear(), np.empty((0, 2)), "no points"),
        (Linear(), np.zeros((MERCER_LIMIT + 1, 2)), "limit is 2,000"),
        (Polynomial(20), np.array([[0, 1], [1e15, 0]]), "no finite value at point 2"),
        (TypedKernel("1/|x-z|"), CIRCLES, "no finite value at point 1"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_the_cause(kernel, points, cause):
    with pytest.raises(InputError, match=cause):
        examine(kernel, points)
