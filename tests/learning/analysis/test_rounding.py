"""Checks, in exact arithmetic, answers for points far from the origin or at different scales."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from kernelstudio.learning.analysis.separability import separability
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.solution import solve
from tests.learning.oracles import assert_witness, hard, soft
from tests.learning.problems import preset

RING = Dataset.of_classes([(0, 0)], [(1, 0), (-1, 0), (0, 1), (0, -1)])
EXACT_FEATURES = {
    "linear": lambda x1, x2: (x1, x2),
    "paraboloid": lambda x1, x2: (x1, x2, x1 * x1 + x2 * x2),
    "product": lambda x1, x2: (x1, x2, x1 * x2),
    "squared-difference": lambda x1, x2: (x1, x2, (x1 - x2) ** 2),
    "quadratic": lambda x1, x2: (x1 * x1, Decimal(2).sqrt() * x1 * x2, x2 * x2),
}


def placed(dataset, scale, offset):
    return Dataset.binary(dataset.points * scale + offset, dataset.labels)


def exact_violation(solution):
    """Returns by how much the reported λ breaks the KKT conditions, with the best b."""
    labels, multipliers = solution.dataset.labels, solution.classifier.multipliers
    with localcontext(prec=120):
        lift = EXACT_FEATURES[solution.settings.space]
        rows = np.array([lift(*map(Decimal, point)) for point in solution.dataset.points.tolist()])
        sums = rows.dot(np.array([Decimal(x) for x in multipliers * labels]).dot(rows))
        gradient = labels - (sums - sums[0]).astype(float)
    is_below, is_above = multipliers < solution.classifier.bound, multipliers > 0
    can_rise = np.where(labels > 0, is_below, is_above)
    can_fall = np.where(labels > 0, is_above, is_below)
    return (gradient[can_rise].max() - gradient[can_fall].min()) / 2


@pytest.mark.parametrize("offset", [1e3, 1e5, 1e7, 1e9, 1e12, 9e14, (1e9, 0)])
@pytest.mark.parametrize(
    "settings",
    [
        hard("paraboloid"),
        hard("squared-difference"),
        hard("polynomial"),
        hard("polynomial", degree=4),
        hard("normal-density"),
        hard("typed-lift", "x1^2+x2^2"),
        hard("typed-kernel", "(x1*z1+x2*z2+1)^2"),
    ],
)
def test_a_ring_far_from_the_origin_is_never_called_inseparable(settings, offset):
    solution = solve(placed(RING, 1, offset), settings)
    assert solution.status in (Status.OPTIMAL, Status.ILL_CONDITIONED)
    assert separability(solution) in ((False, True), (False, None))


@pytest.mark.parametrize("scale", [1e-9, 1e9, (1e9, 1), (1, 1e-9)])
@pytest.mark.parametrize(
    "settings",
    [
        hard("paraboloid"),
        hard("normal-density"),
        hard("typed-kernel", "(x1*z1+x2*z2+1)^2"),
        hard("typed-kernel", "exp(-(x1-z1)^2-(x2-z2)^2)"),
    ],
)
def test_a_ring_at_any_scale_is_never_called_inseparable(settings, scale):
    solution = solve(placed(placed(RING, 1, (1, 0)), scale, 0), settings)
    assert separability(solution) in ((False, True), (False, None))


@pytest.mark.parametrize("offset", [1e7, 1e12])
def test_polynomial_lifts_are_decided_exactly_far_from_the_origin(offset):
    assert separability(solve(placed(RING, 1, offset), soft("paraboloid"))) == (False, True)
    for dataset in (preset("xor"), preset("moons", noise=0.3)):
        solution = solve(placed(dataset, 1, offset), hard("paraboloid"))
        assert solution.status is Status.NOT_SEPARABLE
        assert_witness(solution)


@pytest.mark.parametrize("space", EXACT_FEATURES)
def test_optimal_is_true_of_the_multipliers_that_are_reported(space):
    places = [(1, 1e3), (1, 1e6), (1, 1e11), ((2e4, 3), (1.7e9, 20)), ((1e3, 1), (1e7, 0))]
    solved = 0
    for seed, name in enumerate(["blobs", "moons", "circles", "blobs"]):
        for scale, offset in places:
            dataset = placed(preset(name, count=40, noise=0.1, seed=seed), scale, offset)
            for settings in (soft(space, C=0.1), soft(space, C=100), hard(space)):
                if (solution := solve(dataset, settings)).status is Status.OPTIMAL:
                    solved += 1
                    assert exact_violation(solution) <= solution.classifier.tolerance <= 1e-3
    assert solved >= 3
