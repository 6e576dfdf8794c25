import numpy as np
import pytest
from scipy.optimize import linprog

from kernelstudio.learning.analysis.uniqueness import is_unique
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve

HARD_LINE = Settings("hard", "linear")


def widest_range(solution):
    """Returns how far λ can move within its bounds, keeping the same w, Σλy and Σλ."""
    points, labels = solution.dataset.points, solution.dataset.labels
    classifier = solution.classifier
    equations = np.vstack([solution.kernel(points, points) * labels, labels, np.ones(len(labels))])
    bounds = (0, None if np.isinf(classifier.bound) else classifier.bound)
    direction = np.random.default_rng(0).standard_normal(len(labels))
    ends = [
        linprog(
            sign * direction, A_eq=equations, b_eq=equations @ classifier.multipliers, bounds=bounds
        ).x
        for sign in (1, -1)
    ]
    return np.abs(ends[0] - ends[1]).max() / classifier.multipliers.max()


@pytest.mark.parametrize(
    "space", ["linear", "polynomial", "product", "quadratic", "laplacian", "typed-kernel"]
)
def test_uniqueness_agrees_with_a_linear_program_on_grid_points(space):
    random, answers = np.random.default_rng(1), []
    for _ in range(70):
        count = random.integers(3, 12)
        dataset = Dataset.binary(random.integers(-2, 3, (count, 2)), random.choice([-1, 1], count))
        model = random.choice(["hard", "soft"])
        settings = Settings(
            model, space, {"C": random.choice([0.1, 1, 10])}, "(x1*z1 + x2*z2 + 1)^2"
        )
        solution = solve(dataset, settings)
        if solution.status is Status.OPTIMAL:
            answers.append(is_unique(solution))
            assert answers[-1] == (widest_range(solution) < 1e-5), (dataset, settings)
    assert set(answers) == {True, False}


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (0.1, 0.7), (1e5, 3e6)])
def test_a_point_on_the_margin_with_no_weight_can_take_some_only_where_the_bounds_allow(
    scale, shift
):
    def answer(positive, negative):
        clean = Dataset.of_classes(positive, negative)
        return is_unique(
            solve(Dataset.binary(clean.points * scale + shift, clean.labels), HARD_LINE)
        )

    assert answer([(1, 0), (1, 1), (1, -1)], [(-1, 0)]) is False
    # The same dependence among four points, but it would need a negative λ.
    assert answer([(1, 0), (1, 1), (1, 2)], [(-1, 0)]) is True


def test_a_point_just_off_the_margin_leaves_the_multipliers_unique():
    dataset = Dataset.of_classes([(1, 0), (1 + 1e-8, 1), (1 + 1e-8, -1)], [(-1, 0)])
    assert is_unique(solve(dataset, HARD_LINE)) is True


@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "normal-density"])
def test_points_in_general_position_have_unique_multipliers_until_one_is_doubled(space):
    dataset = PresetChoice("moons").dataset()
    solution = solve(dataset, Settings(space=space))
    assert is_unique(solution) is True
    multipliers = solution.classifier.multipliers
    free = np.flatnonzero((multipliers > 0) & (multipliers < 1))[0]
    doubled = dataset.added(dataset.points[free], dataset.classes[free])
    assert is_unique(solve(doubled, Settings(space=space, held_mean=(0.5, 0.25)))) is False


def test_there_is_no_answer_without_a_convex_optimum():
    xor = PresetChoice("xor").dataset()
    assert is_unique(solve(xor, HARD_LINE)) is None
    assert is_unique(solve(xor, Settings("perceptron"))) is None
