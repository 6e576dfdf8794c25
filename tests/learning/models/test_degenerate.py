import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernelstudio.learning.analysis.separability import separability
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from tests.learning.oracles import assert_optimal, assert_true, assert_witness, hard, soft
from tests.learning.problems import (
    DISTORTIONS,
    EVERY_SPACE,
    VALID_SPACES,
    any_settings,
    distorted,
    ordinary,
    preset,
    standardised,
)


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
def test_no_points_and_one_class_need_two_classes(model):
    for dataset in (Dataset(), Dataset.of_classes([(0, 0)], []), preset("xor").subset([0, 3])):
        for space in (*VALID_SPACES, "sigmoid"):
            solution = solve(dataset, Settings(model, space))
            assert (solution.status, solution.classifier) == (Status.NEEDS_TWO_CLASSES, None)
            assert separability(solution) == (None, None)


def test_deleting_the_last_point_of_a_class_leaves_no_boundary():
    before = solve(preset("li-hang-3"), hard("linear"))
    assert solve(before.dataset.removed([2]), hard("linear"), previous=before).classifier is None


@pytest.mark.parametrize("space", VALID_SPACES)
def test_a_point_in_both_classes_is_the_witness_in_every_space(space):
    dataset = Dataset.of_classes([(1, 2), (3, 1)], [(0, 0), (3, 1)])
    assert solve(dataset, hard(space)).witness.tolist() == [0, 1, 0, 1]
    assert_optimal(solve(dataset, soft(space, C=100)))


@pytest.mark.parametrize("space", VALID_SPACES)
def test_points_all_in_one_place_get_the_larger_class(space):
    solution = solve(Dataset.of_classes([(2, 1)] * 30, [(2, 1)] * 20), soft(space))
    assert_optimal(solution)
    assert solution.classifier.is_flat
    assert solution.classifier.b == 1


@pytest.mark.parametrize("space", VALID_SPACES)
def test_doubling_every_point_is_doubling_c(space):
    dataset = preset("moons", count=80, noise=0.3)
    doubled = solve(dataset.subset(np.tile(np.arange(80), 2)), soft(space, C=5))
    assert_optimal(doubled)
    once = solve(dataset, soft(space, C=10)).classifier.decision
    assert_allclose(doubled.classifier.decision[:80], once, atol=1e-5)


def test_collinear_points_are_cut_square_to_their_line():
    line = Dataset.of_classes([(3, 6), (4, 8)], [(0, 0), (1, 2)])
    found = solve(line, hard("linear")).classifier
    assert_allclose([*found.w, found.b], [0.2, 0.4, -2])
    assert_witness(solve(line.flipped([0, 1, 3]).flipped([0]), hard("linear")))


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_hard_margin_scales_with_the_points(scale):
    five = preset("li-hang-5")
    found = solve(Dataset.binary(scale * five.points, five.labels), hard("linear")).classifier
    assert_allclose([*scale * found.w, found.b], [-1, 2, -2])


@pytest.mark.parametrize("space", ["linear", "gaussian", "laplacian"])
def test_moving_all_the_points_far_off_leaves_f(space):
    near = preset("moons", count=60)
    far = solve(Dataset.binary(near.points + 1e6, near.labels), soft(space, C=10))
    assert_optimal(far)
    expected = solve(near, soft(space, C=10)).classifier.decision
    assert_allclose(far.classifier.decision, expected, atol=1e-6)


def test_tiny_points_keep_their_boundary_under_an_ordinary_c():
    blobs = preset("blobs")
    found = solve(Dataset.binary(1e-6 * blobs.points, blobs.labels), soft("linear")).classifier
    assert_allclose(found.w, 1e-6 * blobs.labels @ blobs.points)
    assert not len(found.mistakes)


@pytest.mark.parametrize("degree", [1, 2, 3, 10])
def test_ages_against_salaries_are_verified_or_called_ill_conditioned(degree):
    dataset = distorted(preset("moons", noise=0.3), "ages and salaries", None)
    solution = solve(dataset, soft("polynomial", degree=degree))
    assert solution.status in (Status.OPTIMAL, Status.ILL_CONDITIONED)
    assert_true(solution)
    scaled = solve(standardised(dataset), soft("polynomial", degree=degree, gamma=0.3))
    assert_optimal(scaled)


def test_a_gaussian_margin_too_thin_to_resolve_is_not_called_inseparable():
    solution = solve(preset("blobs", noise=2, count=200), hard("gaussian", gamma=0.01))
    assert solution.status is Status.ILL_CONDITIONED
    assert separability(solution) == (False, True)


def test_kernel_values_that_overflow_are_ill_conditioned():
    dataset = Dataset.binary(1e15 * preset("xor").points, preset("xor").labels)
    for model in ("soft", "perceptron"):
        solution = solve(dataset, Settings(model, "polynomial", {"degree": 20}))
        assert (solution.status, solution.classifier) == (Status.ILL_CONDITIONED, None)


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_awkward_points_and_extreme_settings_never_get_a_wrong_answer(distortion):
    for seed in range(30):
        random = np.random.default_rng(seed)
        dataset = distorted(ordinary(random), distortion, random)
        assert_true(solve(dataset, any_settings(random, EVERY_SPACE, extreme=seed % 2 == 1)))


def test_crowded_points_on_a_line_reach_the_optimum_under_a_large_c():
    crowd = preset("blobs", count=1000, noise=1)
    solution = solve(
        Dataset.binary(crowd.points * [1, 0], crowd.labels), soft("gaussian", C=1e5, gamma=26)
    )
    assert solution.status is Status.OPTIMAL
    assert_optimal(solution)


def test_many_repeats_of_few_points_are_solved_under_a_narrow_kernel():
    grid = distorted(preset("moons", count=1000, noise=0.3), "grid", None)
    assert_optimal(solve(grid, soft("gaussian", C=1e5, gamma=30)))


def test_a_saturated_sigmoid_is_badly_scaled_and_not_called_inseparable():
    solution = solve(distorted(preset("blobs"), "ages and salaries", None), hard("sigmoid"))
    assert solution.status is Status.ILL_CONDITIONED
    assert separability(solution) == (True, None)
