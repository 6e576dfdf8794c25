import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.models.plot import Case
from kernelstudio.learning.solution import solve
from tests.learning.oracles import (
    assert_optimal,
    assert_witness,
    clarabel_plane,
    dual_objective,
    explicit_features,
    gram_matrix,
    hard,
    is_separable_by_lp,
    libsvm_weights,
    soft,
)
from tests.learning.problems import VALID_SPACES, any_settings, ordinary, preset

EXPLICIT_SPACES = ("linear", "squared-difference", "product", "paraboloid", "quadratic")


def optimum(dataset, settings):
    solution = solve(dataset, settings)
    assert solution.status is Status.OPTIMAL
    assert_optimal(solution)
    return solution.classifier


def test_three_points_give_the_textbooks_multipliers():
    found = optimum(Dataset.of_classes([(3, 3), (4, 3)], [(1, 1)]), hard("linear"))
    assert_allclose(found.multipliers, [1 / 4, 0, 1 / 4])
    assert_allclose([*found.w, found.b], [1 / 2, 1 / 2, -2])
    assert found.support_vectors.tolist() == [0, 2]
    assert found.margin == pytest.approx(math.sqrt(2))
    assert found.primal == pytest.approx(1 / 4) == found.dual


def test_five_points_give_the_textbooks_line():
    dataset = Dataset.of_classes([(1, 2), (2, 3), (3, 3)], [(2, 1), (3, 2)])
    found = optimum(dataset, hard("linear"))
    assert_allclose([*found.w, found.b], [-1, 2, -2])


def test_the_hulls_of_xor_meet_in_the_middle():
    solution = solve(preset("xor"), hard("linear"))
    assert (solution.status, solution.classifier) == (Status.NOT_SEPARABLE, None)
    for label in (-1, 1):
        ours = solution.dataset.labels == label
        assert_allclose(solution.witness[ours] @ solution.dataset.points[ours], [1 / 2, 1 / 2])


def test_lifted_xor_is_cut_at_half_height():
    found = optimum(preset("xor"), hard("squared-difference"))
    assert_allclose([*found.w, found.b], [0, 0, 2, -1], atol=1e-12)


def test_xor_under_the_quadratic_kernel_weighs_every_corner_an_eighth():
    dataset = Dataset.of_classes([(1, -1), (-1, 1)], [(1, 1), (-1, -1)])
    found = optimum(dataset, hard("polynomial", degree=2, gamma=1, coef0=1))
    assert_allclose(found.multipliers, 1 / 8)
    assert found.b == pytest.approx(0, abs=1e-12)
    assert_allclose(found.function(np.array([[2.0, 3.0]])), [-6])


def test_lifted_circles_have_no_mistakes_whatever_the_seed():
    for seed in range(100):
        found = optimum(preset("circles", seed=seed), hard("normal-density"))
        assert not len(found.mistakes)


def test_lifted_circles_err_under_a_small_c():
    assert 40 < len(optimum(preset("circles"), soft("normal-density", C=1)).mistakes) < 80


def test_xor_under_a_huge_c_has_no_w_and_every_multiplier_at_c():
    found = optimum(preset("xor"), soft("linear", C=1e6))
    assert found.is_flat
    assert found.margin is None
    assert_array_equal(found.w, 0)
    assert_array_equal(found.multipliers, 1e6)
    assert_array_equal(found.function.on_grid(np.arange(3.0), np.arange(2.0)), np.zeros((2, 3)))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_free_b_is_the_middle_of_its_interval_in_either_row_order(order):
    found = optimum(Dataset.of_classes([(2, 0)], [(0, 0)]).subset(order), soft("linear", C=0.1))
    assert_allclose([*found.w, found.b], [0.2, 0, -0.2])
    assert_allclose(found.b_interval, [-1, 0.6])
    assert not len(found.mistakes)


def test_a_small_c_puts_the_boundary_far_from_the_points():
    dataset = Dataset.of_classes([(2, 2)], [(0, 0), (0, 1), (1, 0)])
    found = optimum(dataset, soft("linear", C=0.01))
    assert_allclose([*found.w, found.b], [0.015, 0.015, -1.015])
    assert found.mistakes.tolist() == [0]


def test_a_very_narrow_gaussian_still_gives_each_corner_its_class():
    dataset = preset("xor")
    found = optimum(dataset, soft("gaussian", gamma=1e4))
    assert_allclose(found.function(dataset.points), dataset.labels)


@pytest.mark.parametrize(("gamma", "penalty", "right"), [(0.5, 1, 9), (10, 1000, 17)])
def test_watermelon_gives_the_known_counts(gamma, penalty, right):
    found = optimum(preset("watermelon"), soft("gaussian", gamma=gamma, C=penalty))
    assert 17 - len(found.mistakes) == right
    assert len(found.support_vectors) == 7 if right == 17 else (found.decision < 0).all()


def test_the_three_cases_and_the_slack_follow_the_multipliers():
    found = optimum(preset("blobs", noise=1), soft("linear", C=2))
    assert set(found.cases) == set(Case)
    assert_array_equal(found.multipliers[found.cases == Case.OUTSIDE], 0)
    assert_array_equal(found.multipliers[found.cases == Case.INSIDE], 2)
    assert_allclose(found.functional_margin[found.cases == Case.ON_MARGIN], 1)
    assert_allclose(found.slack, np.maximum(0, 1 - found.functional_margin), atol=1e-9)


@pytest.mark.parametrize("space", VALID_SPACES)
def test_random_problems_are_optimal_and_no_worse_than_libsvm(space):
    for seed in range(20):
        random = np.random.default_rng(seed)
        dataset = ordinary(random)
        penalty = 10.0 ** (seed % 10 - 3)
        settings = soft(space, **{**any_settings(random, [space]).values, "C": penalty})
        found, matrix = optimum(dataset, settings), gram_matrix(dataset.points, settings)
        ours = dual_objective(matrix, found.multipliers * dataset.labels)
        theirs = dual_objective(matrix, libsvm_weights(matrix, dataset.labels, penalty))
        assert ours >= theirs - 1e-6 * abs(theirs)
        assert found.dual == pytest.approx(ours, rel=1e-6)
        assert found.primal == pytest.approx(ours, rel=1e-5)


@pytest.mark.parametrize("space", EXPLICIT_SPACES)
def test_the_hard_margin_is_clarabels_or_has_a_witness(space):
    statuses = set()
    for seed in range(40):
        dataset = ordinary(np.random.default_rng(seed), most=30)
        features = explicit_features(dataset.points, hard(space)).astype(float)
        solution = solve(dataset, hard(space))
        statuses.add(solution.status)
        if not is_separable_by_lp(features, dataset.labels):
            assert_witness(solution)
            continue
        assert_optimal(solution)
        w, b = clarabel_plane(features, dataset.labels)
        found = solution.classifier
        assert_allclose([*found.w, found.b], [*w, b], atol=1e-5 * np.linalg.norm(w))
    assert statuses == {Status.OPTIMAL, Status.NOT_SEPARABLE}


@pytest.mark.parametrize("space", ["gaussian", "laplacian"])
def test_a_kernels_hard_margin_is_clarabels(space):
    dataset, settings = preset("moons", count=30, noise=0.2), hard(space, gamma=3)
    features = np.linalg.cholesky(gram_matrix(dataset.points, settings).astype(float))
    w, b = clarabel_plane(features, dataset.labels)
    found = optimum(dataset, settings)
    assert_allclose(found.decision, features @ w + b, atol=1e-5)
    assert found.margin == pytest.approx(1 / np.linalg.norm(w))


def test_the_hard_margin_is_not_a_large_c():
    dataset = Dataset.of_classes([(1e-9, 0), (1e-9, 1e-9)], [(-1e-9, 0)])
    found = optimum(dataset, hard("linear"))
    assert found.margin == pytest.approx(1e-9)
    assert found.multipliers.max() == pytest.approx(5e17)


@pytest.mark.parametrize(
    ("name", "count", "settings"),
    [
        ("moons", 250, soft("gaussian", C=100)),
        ("spirals", 250, soft("laplacian", C=100)),
        ("circles", 1600, soft("linear", C=1e4)),
        ("moons", 1600, soft("polynomial", degree=3, C=100)),
        ("spirals", 1000, soft("polynomial", degree=8, gamma=0.3)),
        ("blobs", 1000, soft("gaussian", C=1e4)),
        ("moons", 1000, hard("gaussian", gamma=200)),
        ("moons", 1000, soft("laplacian", C=100)),
        ("blobs", 1000, hard("laplacian", gamma=0.002)),
        ("blobs", 1000, soft("gaussian", gamma=100, C=1e4)),
    ],
)
def test_larger_problems_are_optimal(name, count, settings):
    found = optimum(preset(name, count=count, noise=1 if name == "blobs" else 0.2), settings)
    assert found.primal == pytest.approx(found.dual, rel=1e-5)


@pytest.mark.parametrize("count", [20, 200, 1200])
def test_the_sigmoid_gives_a_local_optimum_and_says_so(count):
    solution = solve(preset("moons", count=count), soft("sigmoid", C=10, coef0=-1))
    assert (solution.status, solution.margin) == (Status.INDEFINITE_KERNEL, None)
    assert_optimal(solution)


def test_an_indefinite_kernel_may_have_no_hard_margin_to_show():
    solution = solve(preset("circles", count=40), hard("sigmoid"))
    assert (solution.status, solution.classifier) == (Status.INDEFINITE_KERNEL, None)


def test_the_sigmoid_is_a_true_kernel_on_some_points():
    found = optimum(Dataset.of_classes([(1, 0)], [(0, 1)]), hard("sigmoid", coef0=0))
    assert_allclose(found.multipliers, 1 / math.tanh(1))


def test_a_typed_kernel_gives_the_same_f_as_the_one_it_spells():
    dataset = preset("moons", count=60)
    typed = optimum(dataset, soft("typed-kernel", "(x1*z1+x2*z2+1)^2", C=50))
    assert_allclose(typed.decision, optimum(dataset, soft("polynomial", C=50)).decision, atol=1e-6)


def test_saved_multipliers_come_back_unchanged_only_if_they_are_optimal():
    square = Dataset.of_classes([(1, 0), (1, 1)], [(-1, 0), (-1, 1)])
    for saved in ([0.5, 0, 0.5, 0], [0.125, 0.375, 0.125, 0.375]):
        assert solve(square, hard("linear"), start=saved).classifier.multipliers.tolist() == saved
    for wrong in ([1, 0, 1, 0], [0.5, 0, 0, 0], [0, 0, 0, 0], [0.5], [math.nan] * 4, [-1] * 4):
        assert_optimal(solve(square, hard("linear"), start=wrong))


def test_a_valid_typed_kernel_that_is_nearly_singular_is_not_called_indefinite():
    settings = soft("typed-kernel", "1/(1+(x1-z1)^2+(x2-z2)^2)", C=1e-3)
    assert solve(preset("spirals", count=2000, noise=0.3), settings).status is Status.OPTIMAL
