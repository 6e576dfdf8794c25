import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis import grid_search
from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.analysis.evaluation import held_out
from kernelstudio.learning.analysis.parameter_grid import ParameterGrid
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.progress import Cancelled
from kernelstudio.learning.qp import penalty_path
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import CLASSIFICATION

MOONS = PresetChoice("moons", {"count": 67, "noise": 0.3}).dataset().removed(range(9))
WINE = Dataset(*load_wine(return_X_y=True), ("a", "b", "c"))
DIABETES = Dataset(np.column_stack(load_diabetes(return_X_y=True))[:70], None)
WEIGHTED = replace(MOONS, weights=np.arange(len(MOONS)) % 7 / 2.3)
# LIBSVM keeps its kernel in single precision, so an f this near 0 may fall on either side.
UNDECIDED = 1e-3


def cells_of(found, step):
    grid = found.grid
    for cell in list(np.ndindex(grid.shape))[::step]:
        yield cell, grid.base.with_values(**grid.values(cell))


@pytest.mark.parametrize(
    ("space", "kernel"), [("gaussian", "rbf"), ("linear", "linear"), ("polynomial", "poly")]
)
def test_the_map_agrees_with_scikit_learn_on_the_same_folds(space, kernel):
    filling = AccuracyMap.of(MOONS, Settings(space=space, values={"degree": 3})).completed()
    folds, pinned_down = PredefinedSplit(filling.folds), 0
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
        assert least <= round(filling.scores[cell] * len(MOONS)) <= most, cell
        pinned_down += least == most
    assert pinned_down >= 0.8 * len(cells) > 0


def test_several_classes_scaled_inside_each_fold_score_as_in_scikit_learn():
    found = AccuracyMap.of(WINE, Settings(standardise=True), 3).completed()
    for cell, _ in cells_of(found, 4):
        machine = make_pipeline(StandardScaler(), SVC(tol=1e-8, **found.grid.values(cell)))
        theirs = cross_val_predict(
            machine, WINE.points, WINE.classes, cv=PredefinedSplit(found.folds)
        )
        assert found.scores[cell] == pytest.approx(np.mean(theirs == WINE.classes)), cell


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        (MOONS, Settings(space="laplacian")),
        (MOONS, Settings(space="normal-density")),
        (MOONS, Settings(space="sigmoid")),
        (MOONS, Settings("logistic", "linear")),
        (MOONS.joined(MOONS.subset(range(20)).flipped(range(3))), Settings()),
        (held_out(WEIGHTED, CLASSIFICATION, 0.2), Settings(standardise=True)),
        (WINE.subset(range(0, 178, 2)), Settings(standardise=True, multiclass="one-vs-rest")),
        (
            WINE.subset(range(30, 131)),
            Settings(space="polynomial", values={"degree": 3}, standardise=True),
        ),
        (DIABETES, Settings("svr", values={"epsilon": 20}, standardise=True)),
        (WEIGHTED, Settings("svr", values={"epsilon": 0})),
        (DIABETES, Settings("ridge")),
    ],
)
def test_each_cell_is_what_cross_validating_its_settings_gives(dataset, settings):
    found = AccuracyMap.of(dataset, settings, 3).completed()
    assert found.grid.base.model == settings.model
    for cell, own in cells_of(found, 5):
        assert found.scores[cell] == pytest.approx(cross_validated(dataset, own, 3).score), cell


@pytest.mark.parametrize(("dataset", "model"), [(MOONS, "soft"), (WINE, "soft"), (MOONS, "svr")])
def test_ordinary_points_need_no_solve_beside_the_path(dataset, model, monkeypatch):
    monkeypatch.delattr(penalty_path, "solve_qp")
    monkeypatch.delattr(grid_search, "train")
    found = AccuracyMap.of(dataset, Settings(model, standardise=True), 2).completed()
    assert not np.isnan(found.scores).any()


def test_what_the_path_fails_to_solve_is_solved_alone(monkeypatch):
    empty = AccuracyMap.of(MOONS, Settings(), 2)
    usual = empty.completed()
    monkeypatch.setattr(penalty_path, "_found_together", lambda *path: [])
    assert empty.completed().filled == usual.filled
    monkeypatch.setattr(penalty_path, "_from", lambda *start: None)
    assert empty.completed().filled == usual.filled


def test_a_large_map_reports_rising_progress_and_can_be_cancelled():
    empty = AccuracyMap.of(PresetChoice("moons", {"count": 1200}).dataset(), Settings())
    shares = []

    def impatient(share):
        shares.extend([share] if share else [])
        if share and share > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        empty.completed(impatient)
    assert shares == sorted(shares) and shares[0] < 0.02 and shares[-1] < 0.1


def test_the_best_cell_is_the_smoothest_of_those_that_tie_and_never_an_unsolved_one():
    empty = AccuracyMap.of(MOONS, Settings())
    assert empty.best is None and replace(empty, filled=(math.nan,)).best is None
    row = (math.nan, 0.5, 0.9, 0.9, *[0.6] * 9)
    assert replace(empty, filled=row + row).best == (0, 2)
    assert replace(AccuracyMap.of(MOONS, Settings("svr")), filled=row + row).best == (0, 1)


@pytest.mark.parametrize("scale", [1e-6, 1e4])
def test_the_grid_follows_the_size_of_the_coordinates_and_of_the_target(scale):
    plain = ParameterGrid.of(MOONS, Settings("svr"))
    scaled = ParameterGrid.of(replace(MOONS, points=scale * MOONS.points), Settings("svr"))
    assert np.multiply(scaled.gammas, scale**2) == pytest.approx(plain.gammas)
    assert np.divide(scaled.penalties, scale) == pytest.approx(plain.penalties)


def test_settings_have_a_place_on_the_grid_only_within_it_and_under_its_model():
    grid = ParameterGrid.of(MOONS, Settings())
    assert grid.position(Settings(values=grid.values((3, 5)))) == pytest.approx((3, 5))
    assert grid.position(Settings(values={"C": math.sqrt(3)}))[1] == pytest.approx(4.5)
    assert grid.position(Settings(values={"C": 1e6})) is None
    assert grid.position(Settings("hard")) is None


@pytest.mark.parametrize(
    ("dataset", "model", "reason"),
    [
        (Dataset(), "soft", "two points of each class"),
        (PresetChoice("li-hang-3").dataset(), "hard", "two points of each class"),
        (MOONS, "one-class", "only for classification or regression"),
        (MOONS, "pca", "only for classification or regression"),
    ],
)
def test_studies_that_do_not_suit_are_refused(dataset, model, reason):
    with pytest.raises(InputError, match=reason):
        AccuracyMap.of(dataset, Settings(model))


def test_too_many_points_are_refused_before_any_cell_is_solved():
    points = np.random.default_rng(0).normal(size=(12_000, 8))
    empty, shares = AccuracyMap.of(Dataset(points, points[:, 0] > 0), Settings("logistic")), []
    with pytest.raises(InputError, match="12,000 points are too many"):
        empty.completed(shares.append)
    assert not any(shares)
