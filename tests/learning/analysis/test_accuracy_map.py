import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.accuracy_map import (
    VALIDATION_LIMIT,
    AccuracyMap,
    Grid,
    Validator,
    stratified_folds,
)
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import Cancelled
from kernelstudio.learning.settings import Settings

MOONS = PresetChoice("moons", {"count": 67, "noise": 0.3}).dataset().removed(range(9))
# LIBSVM keeps its kernel in single precision, so an f this near 0 may fall on either side.
UNDECIDED = 1e-3


def filled(dataset, settings):
    validator, filling = Validator(dataset), AccuracyMap.of(dataset, settings)
    while not filling.is_complete:
        filling = filling.extended(validator)
    return filling


@given(st.integers(2, 40), st.integers(2, 40), st.integers(0, 99))
def test_folds_share_out_each_class_evenly(positives, negatives, seed):
    dataset = Dataset.of_classes(np.zeros((positives, 2)), np.ones((negatives, 2)))
    folds = stratified_folds(dataset, seed)
    for part in (folds, folds[:positives], folds[positives:]):
        sizes = np.bincount(part, minlength=min(5, positives, negatives))
        assert len(sizes) == min(5, positives, negatives) and sizes.min() >= 1
        assert np.ptp(sizes) <= 1


def test_the_seed_decides_the_folds():
    first, again, other = (stratified_folds(MOONS, seed).tolist() for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("space", "kernel"), [("gaussian", "rbf"), ("linear", "linear"), ("polynomial", "poly")]
)
def test_the_map_agrees_with_scikit_learn_on_the_same_folds(space, kernel):
    filling = filled(MOONS, Settings(space=space, values={"degree": 3}))
    folds, pinned_down = PredefinedSplit(stratified_folds(MOONS, 0)), 0
    # LIBSVM crawls, and stops short of the optimum, where C times the kernel is large.
    cells = [
        cell
        for cell in np.ndindex(filling.grid.shape)
        if sum(cell) % 2 == 0
        and (values := filling.grid.values(cell))["C"] <= 100
        and (space != "polynomial" or values["gamma"] <= 1)
    ]
    for cell in cells:
        machine = SVC(kernel=kernel, degree=3, coef0=1, tol=1e-6, **filling.grid.values(cell))
        f = cross_val_predict(
            machine, MOONS.points, MOONS.labels, cv=folds, method="decision_function"
        )
        least, most = (np.sum(MOONS.labels * f > edge) for edge in (UNDECIDED, -UNDECIDED))
        assert least <= round(filling.accuracies[cell] * len(MOONS)) <= most, cell
        pinned_down += least == most
    assert pinned_down >= 0.8 * len(cells) > 0


@pytest.mark.parametrize("space", ["laplacian", "normal-density", "sigmoid"])
def test_warm_starts_give_the_same_accuracy_as_cold_ones(space):
    filling = filled(MOONS, Settings(space=space))
    for cell in list(np.ndindex(filling.grid.shape))[::3]:
        settings = filling.grid.base.with_values(**filling.grid.values(cell))
        assert filling.accuracies[cell] == Validator(MOONS).accuracy(settings), cell


def test_a_cell_that_was_cancelled_half_way_comes_out_the_same():
    validator, calls = Validator(MOONS), iter(range(3))

    def impatient(share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        validator.accuracy(Settings(), impatient)
    assert validator.accuracy(Settings()) == Validator(MOONS).accuracy(Settings())


def test_a_fold_with_no_solution_gives_no_accuracy():
    assert math.isnan(Validator(MOONS).accuracy(Settings("hard", "linear")))


def test_the_best_cell_is_the_smoothest_of_those_that_tie_and_never_an_unsolved_one():
    empty = AccuracyMap.of(MOONS, Settings())
    assert empty.best is None and replace(empty, filled=(math.nan,)).best is None
    row = (math.nan, 0.5, 0.9, 0.9, *[0.6] * 9)
    assert replace(empty, filled=row + row).best == (0, 2)


@pytest.mark.parametrize("scale", [1e-6, 1e4])
def test_the_rows_follow_the_size_of_the_coordinates(scale):
    plain = Grid.of(MOONS, Settings())
    scaled = Grid.of(replace(MOONS, points=scale * MOONS.points), Settings())
    assert np.multiply(scaled.gammas, scale**2) == pytest.approx(plain.gammas)


def test_settings_have_a_place_on_the_grid_only_within_it_and_under_the_soft_margin():
    grid = Grid.of(MOONS, Settings())
    assert grid.position(Settings(values=grid.values((3, 5)))) == pytest.approx((3, 5))
    assert grid.position(Settings(values={"C": math.sqrt(3)}))[1] == pytest.approx(4.5)
    assert grid.position(Settings(values={"C": 1e6})) is None
    assert grid.position(Settings("hard")) is None


@pytest.mark.parametrize(
    ("dataset", "reason"),
    [
        (Dataset(), "two points of each class"),
        (PresetChoice("li-hang-3").dataset(), "two points of each class"),
        (PresetChoice("moons", {"count": VALIDATION_LIMIT + 1}).dataset(), "up to 1,000 points"),
    ],
)
def test_points_that_do_not_suit_are_refused(dataset, reason):
    with pytest.raises(InputError, match=reason):
        AccuracyMap.of(dataset, Settings())


def test_a_refusal_numbers_the_points_as_the_study_does():
    dataset = Dataset.binary([(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (-1, 1)], [1, -1] * 3)
    with pytest.raises(InputError, match="point 6"):
        Validator(dataset).accuracy(Settings("soft", "typed-lift", formula="sqrt(x1)"))
