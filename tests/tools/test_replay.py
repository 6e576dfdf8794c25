from fractions import Fraction

import numpy as np
import pytest

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import Gaussian, Linear, Polynomial
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.tools.perceptron.maths import HOPELESS_LIMIT, random_orders, replay


def first_repeat(points, labels):
    """Returns the perceptron's cycle as (start, length), in exact arithmetic, or None."""
    state, seen = (0, 0, 0), {}
    while state not in seen:
        seen[state] = len(seen)
        w1, w2, b = state
        wrong = [
            (x1, x2, y)
            for (x1, x2), y in zip(points, labels, strict=True)
            if y * (w1 * x1 + w2 * x2 + b) <= 0
        ]
        if not wrong:
            return None
        x1, x2, y = wrong[0]
        state = (w1 + y * x1, w2 + y * x2, b + y)
    return seen[state], len(seen) - seen[state]


@pytest.mark.parametrize("unit", [Fraction(1), Fraction(3, 10)])
def test_the_cycle_is_the_first_repeated_state_of_exact_arithmetic(unit):
    random, cycles = np.random.default_rng(0), 0
    for _ in range(60):
        points = [[unit * int(v) for v in row] for row in random.integers(-2, 3, (5, 2))]
        labels = random.choice([-1, 1], 5).tolist()
        expected = first_repeat(points, labels)
        dataset = Dataset.binary(np.array(points, dtype=float), labels)
        if expected is None or expected[0] + 2 * expected[1] <= HOPELESS_LIMIT:
            assert replay(dataset, Linear(), expected is None).cycle == expected
            cycles += expected is not None
    assert cycles > 10


def test_points_that_take_turns_while_w_creeps_are_no_cycle():
    dataset = Dataset.of_classes([(1.0, 0.0)], [(1.00001, 0.0)])
    run = replay(dataset, Linear(), None)
    assert not run.trace.converged and run.cycle is None


def test_random_real_points_that_overlap_neither_converge_nor_repeat():
    run = replay(PresetChoice("noisy-xor").dataset(), Linear(), False)
    assert (run.trace.converged, run.cycle, run.updates) == (False, None, HOPELESS_LIMIT)


def test_the_same_point_in_both_classes_cycles_under_any_kernel():
    dataset = Dataset.of_classes([(0.3, 0.1)], [(0.3, 0.1)])
    assert replay(dataset, Gaussian(), False).cycle == (0, 2)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), Gaussian()])
def test_every_order_separates_and_none_beats_the_widest_margin(kernel):
    dataset = PresetChoice("blobs").dataset()
    widest = solve(dataset, Settings("hard", kernel.name))
    outcomes = random_orders(dataset, kernel, 12, seed=0)
    assert widest.status is Status.OPTIMAL and len(outcomes) == 12
    assert all(0 < outcome.margin < widest.margin for outcome in outcomes)
    assert len({outcome.margin for outcome in outcomes}) > 6


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), Gaussian()])
@pytest.mark.parametrize("preset", ["xor", "li-hang-5", "watermelon"])
def test_the_count_of_mistakes_over_time_is_that_of_each_state(preset, kernel):
    run = replay(PresetChoice(preset).dataset(), kernel, False)
    states = (run.trace.classifier(position) for position in range(run.updates + 1))
    assert run.mistakes.tolist() == [len(state.unseparated) for state in states]
