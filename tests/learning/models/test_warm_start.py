import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import solve
from tests.learning.oracles import assert_optimal, assert_true, hard, soft
from tests.learning.problems import VALID_SPACES, any_settings, edited, ordinary, preset


def assert_same_as_cold(warm):
    cold = solve(warm.dataset, warm.settings)
    assert warm.status is cold.status
    assert_true(warm)
    if warm.status is Status.OPTIMAL:
        ours, theirs = warm.classifier, cold.classifier
        allowed = 10 * max(ours.tolerance, theirs.tolerance)
        assert_allclose(ours.decision, theirs.decision, atol=allowed, rtol=allowed)
        assert ours.dual == pytest.approx(theirs.dual, rel=allowed)


@pytest.mark.parametrize("space", VALID_SPACES)
def test_warm_and_cold_solves_agree_over_a_long_run_of_edits(space):
    random = np.random.default_rng(VALID_SPACES.index(space))
    dataset, settings, solution = ordinary(random), any_settings(random, [space]), None
    for _ in range(150):
        dataset, settings = edited(dataset, settings, random)
        solution = solve(dataset, settings, previous=solution)
        assert_same_as_cold(solution)


@pytest.mark.parametrize(
    "settings", [soft("laplacian", C=10), soft("gaussian", gamma=100), soft("gaussian", C=100)]
)
def test_they_agree_with_hundreds_of_support_vectors(settings):
    random = np.random.default_rng(1)
    dataset, solution = preset("moons", count=400, noise=0.3), None
    for _ in range(25):
        dataset, settings = edited(dataset, settings, random)
        solution = solve(dataset, settings, previous=solution)
        assert_same_as_cold(solution)


@pytest.mark.parametrize("space", ["gaussian", "laplacian"])
def test_rounding_does_not_gather_over_a_long_drag(space):
    settings = soft(space, C=1e4, gamma=2)
    solution = solve(preset("moons", noise=0.3), settings)
    for angle in np.linspace(0, 4 * np.pi, 400):
        dataset = solution.dataset.moved([0], (0.5 + np.cos(angle), np.sin(angle)))
        solution = solve(dataset, settings, previous=solution)
    assert_same_as_cold(solution)


def test_an_indefinite_kernel_stays_at_a_local_optimum_through_edits():
    random = np.random.default_rng(0)
    dataset, settings, solution = preset("moons", count=60), soft("sigmoid"), None
    for _ in range(60):
        dataset, settings = edited(dataset, settings, random)
        solution = solve(dataset, settings, previous=solution)
        assert_true(solution)


def test_any_earlier_solution_may_be_given():
    random, solution = np.random.default_rng(0), None
    for _ in range(60):
        solution = solve(ordinary(random, most=12), any_settings(random), previous=solution)
        assert_same_as_cold(solution)


def test_an_earlier_solution_can_be_started_from_again_and_again():
    settings = soft("laplacian", C=10)
    first = solve(preset("moons", count=300, noise=0.3), settings)
    multipliers = first.classifier.multipliers.copy()
    for index in first.classifier.support_vectors[:10]:
        assert_optimal(solve(first.dataset.moved([index], (0, 0)), settings, previous=first))
    assert_array_equal(first.classifier.multipliers, multipliers)


def test_moving_a_non_support_vector_leaves_the_boundary():
    before = solve(preset("li-hang-3"), hard("linear"))
    after = solve(before.dataset.moved([1], (9, 5)), hard("linear"), previous=before)
    assert_allclose(after.classifier.multipliers, before.classifier.multipliers, rtol=1e-14)
    assert after.classifier.b == pytest.approx(before.classifier.b, rel=1e-14)
