import numpy as np
import pytest

from kernelstudio.learning.analysis.support_vectors import core
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve

PLACES = np.random.default_rng(0).uniform(-2, 2, (30, 2))


@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "normal-density"])
def test_the_core_solved_from_nothing_gives_the_same_function(space):
    random, holders = np.random.default_rng(2), 0
    for trial in range(120):
        count = random.integers(3, 10)
        points = random.normal(size=(count, 2)) if trial % 2 else random.integers(-2, 3, (count, 2))
        dataset = Dataset.binary(points, random.choice([-1, 1], count))
        solution = solve(dataset, Settings(space=space, values={"C": 10 ** random.uniform(-2, 2)}))
        if solution.classifier is not None:
            kept, holding_b, settings = core(solution)
            after = solve(dataset.subset(kept), settings).classifier
            before = solution.classifier
            assert after.function(PLACES) == pytest.approx(before.function(PLACES), abs=1e-6)
            assert set(kept) - set(holding_b) == set(before.support_vectors)
            holders += len(holding_b)
    assert holders or space == "gaussian"


def test_a_point_that_ends_the_interval_of_b_is_kept_because_the_boundary_would_move():
    dataset = Dataset.of_classes([(2, 0), (3, 0), (30, 0)], [(0, 0)])
    settings = Settings(space="linear", values={"C": 0.1})
    solution = solve(dataset, settings)
    assert core(solution).holding_b.tolist() == [1]
    alone = solve(dataset.subset(solution.classifier.support_vectors), settings)
    assert (solution.classifier.b, alone.classifier.b) == pytest.approx((0.5, -0.2))


def test_the_mean_is_held_only_under_a_lift_that_has_one():
    dataset = PresetChoice("circles").dataset()
    held = core(solve(dataset, Settings("hard", "normal-density"))).settings.held_mean
    assert held == pytest.approx(dataset.points.mean(axis=0))
    assert core(solve(dataset, Settings("hard", "paraboloid"))).settings.held_mean is None
