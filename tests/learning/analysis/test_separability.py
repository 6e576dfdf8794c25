import numpy as np
import pytest

from kernelstudio.learning.analysis.separability import separability
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from tests.learning.oracles import (
    assert_witness,
    explicit_features,
    hard,
    is_separable_by_lp,
    soft,
)
from tests.learning.problems import distorted, edited, ordinary, preset


def answers(dataset, settings):
    return separability(solve(dataset, settings))


def monomials(points, degree):
    x1, x2 = points.T
    powers = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    return np.column_stack([x1**i * x2**j for i, j in powers])


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
def test_the_answers_do_not_depend_on_the_model(model):
    def of(name, space):
        return answers(preset(name), Settings(model, space, {"C": 1e-3, "update_limit": 1}))

    assert of("li-hang-5", "linear") == (True, True)
    assert of("xor", "linear") == (False, False)
    assert of("xor", "squared-difference") == (False, True)
    assert of("xor", "paraboloid") == (False, False)
    assert of("circles", "normal-density") == (False, True)
    assert of("spirals", "gaussian") == (False, True)
    assert of("moons", "sigmoid") == (False, None)


def test_a_feature_space_can_fail_where_a_line_succeeds():
    opposite = Dataset.of_classes([(1, 2)], [(-1, -2)])
    assert answers(opposite, soft("quadratic")) == (True, False)


@pytest.mark.parametrize("distortion", ["none", "grid", "collinear", "duplicates"])
@pytest.mark.parametrize("space", ["product", "paraboloid", "quadratic", "polynomial"])
def test_the_answers_are_a_linear_programs(space, distortion):
    settings, seen = soft(space, C=0.01, degree=3), set()
    for seed in range(15):
        random = np.random.default_rng(seed)
        dataset = distorted(ordinary(random, most=30), distortion, random)
        features = explicit_features(dataset.points, settings)
        spaces = dataset.points, monomials(dataset.points, 3) if features is None else features
        expected = tuple(is_separable_by_lp(each, dataset.labels) for each in spaces)
        assert answers(dataset, settings) == expected
        seen.update(expected)
    assert seen == {True, False}


@pytest.mark.parametrize("distortion", ["tiny", "huge", "far off"])
def test_the_answers_do_not_depend_on_scale_or_place(distortion):
    for seed in range(15):
        dataset, settings = ordinary(np.random.default_rng(seed), most=30), soft("polynomial")
        assert answers(distorted(dataset, distortion, None), settings) == answers(dataset, settings)


def test_touching_hulls_meet_and_the_least_gap_parts_them():
    def with_gap(gap):
        return Dataset.of_classes([(0, 0), (2, 0), (1, 1)], [(1, -gap), (1, -1)])

    assert_witness(solve(with_gap(0), hard("linear")))
    assert answers(with_gap(1e-12), soft("linear")) == (True, True)


def test_a_typed_kernel_is_judged_by_its_matrix():
    quadratic, rational = "(x1*z1+x2*z2+1)^2", "1/(1+(x1-z1)^2+(x2-z2)^2)"
    assert answers(preset("circles"), soft("typed-kernel", quadratic, C=1e-3)) == (False, True)
    assert_witness(solve(preset("moons"), hard("typed-kernel", quadratic)))
    overlapping = preset("blobs", count=20, noise=2)
    assert answers(overlapping, soft("typed-kernel", rational, C=1e-3)) == (False, True)


@pytest.mark.parametrize("space", ["linear", "product", "normal-density"])
def test_answers_carried_through_edits_are_those_found_afresh(space):
    random = np.random.default_rng(2)
    dataset, settings, before, seen = preset("blobs", count=8), soft(space), None, set()
    for _ in range(120):
        dataset, settings = edited(dataset, settings, random)
        solution = solve(dataset, settings, previous=before)
        found = separability(solution, previous=before)
        assert found == answers(dataset, settings)
        before = solution
        seen.add(found.in_feature_space)
    assert seen >= {True, False}


@pytest.mark.parametrize(("count", "degree"), [(200, 10), (2000, 10), (2000, 14)])
def test_a_high_degree_is_decided_too(count, degree):
    dataset = preset("spirals" if count > 200 else "moons", count=count, noise=0.3)
    solution = solve(dataset, hard("polynomial", degree=degree))
    assert separability(solution) == (False, count == 200)
    if count > 200:
        assert_witness(solution)
