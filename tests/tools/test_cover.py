from itertools import islice

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import binomtest

from kernelstudio.errors import InputError
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import Cancelled
from kernelstudio.tools.cover.dichotomies import monomials
from kernelstudio.tools.cover.maths import (
    COVER_LIMIT,
    Experiment,
    cover_count,
    cover_share,
    misplaced,
)

GRID = np.mgrid[:3, :3].reshape(2, -1).T.astype(float)


def scattered(count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, 2))


def finished(points, trials=300):
    return Experiment.of(points, trials, seed=0).continued(10_000)


@pytest.mark.parametrize("seed", range(3))
def test_a_line_separates_58_of_the_256_labellings_of_8_points(seed):
    experiment = finished(scattered(8, seed))
    assert (experiment.separable(2), experiment.tried, cover_count(8, 2)) == (58, 256, 58)
    assert experiment.interval(2) == (58 / 256, 58 / 256)


@pytest.mark.parametrize(
    "points",
    [
        scattered(3),
        scattered(11),
        scattered(9) + 1e6,
        scattered(9) * (1e-6, 1e6),
        np.vstack([scattered(8), (1e6, 7e5)]),
        np.vstack([scattered(5) * 1e-5, 1 + scattered(4, 1) * 1e-5]),
    ],
    ids=["three", "eleven", "far away", "badly scaled", "an outlier", "two specks"],
)
def test_points_in_general_position_give_covers_count_in_every_dimension(points):
    experiment = finished(points)
    for dimension in experiment.dimensions:
        assert experiment.separable(dimension) == cover_count(len(points), dimension)
    assert not experiment.dependent
    assert not len(misplaced(points))


@pytest.mark.parametrize("points", [GRID, scattered(14)], ids=["grid", "scattered"])
def test_each_decision_agrees_with_linear_programming_on_the_raw_monomials(points):
    experiment = Experiment.of(points, 25, seed=1).continued(25)
    for labels, needed in zip(experiment.labellings, experiment.needed, strict=False):
        for dimension in {max(2, needed - 1), min(needed, experiment.dimensions[-1])}:
            powers = list(islice(monomials(), dimension + 1))
            signed = (points[:, None] ** np.array(powers)).prod(axis=2) * labels[:, None]
            found = linprog(
                np.zeros(len(powers)), -signed, -np.ones(len(points)), bounds=(None, None)
            )
            assert found.success == (dimension >= needed)


def test_random_labellings_follow_covers_formula_within_their_sampling_error():
    experiment = finished(PresetChoice("circles", {"count": 50}).dataset().points, 400)
    for dimension in experiment.dimensions:
        share = cover_share(50, dimension)
        assert binomtest(experiment.separable(dimension), 400, share).pvalue > 1e-3
    wilson = binomtest(experiment.separable(24), 400).proportion_ci(method="wilson")
    assert experiment.interval(24) == pytest.approx(tuple(wilson))
    assert experiment.special_dimensions == []


@pytest.mark.parametrize("points", [GRID, 7.3 + 0.1 * GRID, GRID / 3 + 1 / 7])
def test_a_grid_is_not_in_general_position_however_its_coordinates_round(points):
    experiment = finished(points)
    assert (experiment.separable(2), cover_count(9, 2)) == (58, 74)
    assert experiment.special_dimensions[0] == 2
    assert len(misplaced(points[[0, 4, 8, 5]])) == 3


def test_points_on_a_circle_are_in_general_position_only_until_the_lift():
    angles = np.random.default_rng(0).uniform(0, 6, 20)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    assert not len(misplaced(points))
    assert finished(points, 50).special_dimensions[0] == 5


def test_random_labellings_notice_rows_of_points_after_the_lift():
    points = np.vstack([scattered(12), np.column_stack([np.arange(8) / 3, np.arange(8) / 7])])
    experiment = Experiment.of(points, 100, seed=0)
    assert 9 not in experiment.special_dimensions
    assert 9 in experiment.continued(100).special_dimensions


def test_coinciding_points_are_never_told_apart():
    points = scattered(5)[[0, 1, 2, 1, 3]]
    assert misplaced(points).tolist() == [1, 3]
    assert finished(points).separable(6) == 16


def test_xor_needs_the_product_feature():
    xor = PresetChoice("xor").dataset()
    assert Experiment.of(xor.points, 1, 0).least_dimension(xor.labels) == 4


def test_a_run_stopped_early_is_a_sample_and_can_be_continued():
    part = Experiment.of(scattered(8), 1, 0).continued(40)
    low, high = part.interval(3)
    assert (part.is_exhaustive, part.tried) == (False, 40)
    assert low < 0.5 < high
    assert part.continued(1000).separable(3) == 128


def test_progress_can_cancel_a_run():
    def progress(share):
        if share >= 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        Experiment.of(scattered(20), 100, 0).continued(100, progress)


@pytest.mark.parametrize("count", [2, COVER_LIMIT + 1])
def test_too_few_or_too_many_points_are_refused(count):
    with pytest.raises(InputError, match="needs 3 to 100 points"):
        Experiment.of(scattered(count), 10, 0)
