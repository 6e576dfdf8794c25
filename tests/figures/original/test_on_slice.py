from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from kernelstudio.learning.analysis.on_slice import on_slice
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import train
from kernelstudio.study import Study, ViewOptions
from tests.learning.problems import rows_on


def table(features):
    random = np.random.default_rng(features)
    points = random.normal(size=(40, features))
    labels = np.sign(points[:, 0] + 0.5 * random.normal(size=40))
    return Dataset.binary(points * np.linspace(0.5, 2, features) + 0.3, labels)


@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "laplacian", "sigmoid"])
@pytest.mark.parametrize("features", [1, 2, 4, 30])
@pytest.mark.parametrize("standardise", [False, True])
def test_f_on_a_slice_is_the_models_f_at_the_rows_of_that_slice(space, features, standardise):
    dataset = table(features)
    settings = Settings("soft", space, {"gamma": 0.3 / features}, standardise=standardise)
    trained, row = train(dataset, settings), tuple(dataset.points[3])
    xs, ys = np.linspace(-2, 2, 7), np.linspace(-1, 3, 5)
    for choice in (SliceChoice(), SliceChoice(None, row), SliceChoice((2, 0), row)):
        plane = Study(dataset, settings, ViewOptions(slice=choice)).slice
        f = on_slice(plane, trained.fits[0].function)
        truth = trained.decision(rows_on(plane, grid_points(xs, ys)))[0]
        assert f.on_grid(xs, ys).ravel() == pytest.approx(truth, abs=1e-9)
        assert f(grid_points(xs, ys)) == pytest.approx(truth, abs=1e-9)


def test_a_slice_through_a_point_holds_it_and_moves_no_point_on_the_screen():
    dataset = table(5)
    choice = SliceChoice(through=tuple(dataset.points[3]))
    through, plain = Study(dataset, view=ViewOptions(slice=choice)), Study(dataset)
    assert through.slice.distances(dataset.points)[3] == pytest.approx(0, abs=1e-12)
    assert through.places == pytest.approx(plain.places)


@pytest.mark.parametrize("features", [5, 200])
def test_the_principal_plane_is_scikit_learns(features):
    dataset = table(features)
    assert Study(dataset).places == pytest.approx(PCA(2).fit_transform(dataset.points))


def test_test_rows_do_not_turn_the_principal_plane():
    dataset, settings = table(5), Settings(standardise=True)
    with_test = Study(dataset.added(np.full(5, 90.0), 0, is_test=True), settings)
    assert with_test.places[:-1] == pytest.approx(Study(dataset, settings).places)


def test_scales_are_equal_unless_measured_units_differ_or_the_user_says_otherwise():
    by_hand = Dataset.of_classes([[0, 0], [1, 20]], [[1, 0]])
    measured = replace(by_hand, feature_names=("age", "salary"))
    assert Study(by_hand).has_equal_scales
    assert not Study(measured).has_equal_scales
    assert Study(measured, view=ViewOptions(equal_scales=True)).has_equal_scales
    assert not Study(by_hand, view=ViewOptions(equal_scales=False)).has_equal_scales
