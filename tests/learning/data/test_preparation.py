from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from kernelstudio.commands.model_changes import with_model
from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.cross_validation import cross_validated, stratified_folds
from kernelstudio.learning.analysis.grid_search import grid_predictions
from kernelstudio.learning.analysis.on_slice import on_slice
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.kinds import NUMBER, ColumnType, Kind
from kernelstudio.learning.data.preparation import Preparation
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.data.training_set import with_feature_columns
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import CLASSIFICATION
from kernelstudio.learning.training import train
from kernelstudio.study import Study, ViewOptions
from tests.learning.data.mixed import as_objects, mixed, usual_preparation

pytestmark = pytest.mark.filterwarnings("ignore:Found unknown categories")

FEATURES = [0, 1, 2, 4, 5]
SETTINGS = Settings(values={"gamma": 0.3}, standardise=True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("standardise", [False, True])
def test_the_inputs_are_those_of_the_usual_pipeline_fitted_to_the_training_rows(seed, standardise):
    dataset = replace(mixed(seed, 24), is_test=np.arange(24) % 3 == 0)
    table, peer = as_objects(dataset), usual_preparation(dataset, FEATURES, standardise)
    expected = peer.fit(table[~dataset.is_test]).transform(table).astype(float)
    found = Preparation(dataset, CLASSIFICATION, standardise)(dataset.points)
    assert found == pytest.approx(expected, abs=1e-9)


def test_each_input_is_named_after_its_column_and_its_word():
    names = Preparation(mixed(), CLASSIFICATION).input_names
    assert names == ("age", "sex=male", "port=C", "port=Q", "port=S", "port=rare", "day", "fare")


def test_cross_validation_and_the_accuracy_map_prepare_each_fold_by_itself():
    dataset = mixed(count=80)
    folds = stratified_folds(dataset, CLASSIFICATION, 5)
    peer = make_pipeline(usual_preparation(dataset, FEATURES), SVC(gamma=0.3, tol=1e-9))
    expected = cross_val_predict(
        peer, as_objects(dataset), dataset.classes, cv=PredefinedSplit(folds)
    )
    assert cross_validated(dataset, SETTINGS).predicted.tolist() == expected.tolist()
    on_map = grid_predictions(dataset, folds, [SETTINGS], "C", [1.0], unwatched)
    assert on_map.ravel().tolist() == expected.tolist()


def test_a_column_with_no_value_in_any_training_row_changes_no_answer():
    points = np.array([[0, np.nan], [1, np.nan], [0.2, 50]])
    dataset = Dataset(points, [0, 1, 0], is_test=[0, 0, 1], column_types=(NUMBER, NUMBER))
    alone = Dataset(points[:, :1], [0, 1, 0], is_test=[0, 0, 1])
    assert train(dataset, SETTINGS).own_decision == pytest.approx(
        train(alone, SETTINGS).own_decision
    )


def test_a_new_row_is_answered_unless_it_has_no_feature_at_all():
    rows = np.full((2, 6), np.nan)
    rows[0, 1] = 1
    assert np.isnan(train(mixed(), SETTINGS).predict(rows)).tolist() == [False, True]


def test_a_table_of_plain_numbers_is_trained_on_as_it_stands():
    dataset = Dataset([[0, 1], [2, 3]], [0, 1], column_types=(NUMBER, NUMBER))
    assert Preparation(dataset, CLASSIFICATION).training_set() is dataset


@pytest.mark.parametrize("value", [2.0, -1.0, 0.5, np.inf])
def test_a_category_holds_only_its_own_words(value):
    with pytest.raises(InputError, match="does not match the column's type"):
        Dataset([[value]], [0], column_types=(ColumnType(Kind.CATEGORY, ("a", "b")),))


def test_cells_are_given_as_the_user_knows_them():
    types = (ColumnType(Kind.CATEGORY, ("a", "b")), ColumnType(Kind.DATE))
    dataset = Dataset([[1, -3653], [np.nan, 0.5]], [0, 1], column_types=types)
    assert dataset.cells(0) == ["b", None]
    assert dataset.cells(1) == ["1960-01-01", "1970-01-01 12:00:00"]
    assert dataset == replace(dataset, points=dataset.points.copy())


@pytest.mark.parametrize("space", ["gaussian", "linear", "polynomial", "laplacian"])
@pytest.mark.parametrize("columns", [(0, 5), (1, 0), (2, 4), (1, 2)])
def test_the_background_of_a_slice_is_the_answer_for_the_row_at_that_place(space, columns):
    dataset, settings = mixed(), replace(SETTINGS, space=space)
    study = Study(dataset, settings, ViewOptions(slice=SliceChoice(columns)))
    trained, plane = train(dataset, settings), study.slice
    xs, ys = (np.unique(values)[:5] for values in study.places.T)
    expected = trained.decision(plane.rows(grid_points(xs, ys)))[0]
    f = on_slice(plane, trained.fits[0].function)
    assert f.on_grid(xs, ys).ravel() == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("columns", [None, (0, 2), (1, 4)])
def test_a_slice_through_a_point_with_gaps_shows_that_point_s_own_answer(columns):
    dataset = mixed()
    point = int(np.isnan(dataset.points[:, FEATURES]).sum(axis=1).argmax())
    choice = SliceChoice(columns, Study(dataset, SETTINGS).slice.row_through(point))
    study, trained = Study(dataset, SETTINGS, ViewOptions(slice=choice)), train(dataset, SETTINGS)
    f = on_slice(study.slice, trained.fits[0].function)
    assert f(study.places)[point] == pytest.approx(trained.own_decision[0, point], abs=1e-8)
    assert study.slice.distances(dataset.points)[point] == pytest.approx(0, abs=1e-9)
    assert study.slice.point_at(choice.through) == point


@pytest.mark.parametrize("columns", [(0, 1), (0, 2), (1, 2), (2,), (1,)])
def test_with_two_features_every_point_stands_on_its_own_answer(columns):
    study = Study(with_feature_columns(mixed(), CLASSIFICATION, columns), SETTINGS)
    trained = train(study.dataset, SETTINGS)
    f = on_slice(study.slice, trained.fits[0].function)
    assert f(study.places) == pytest.approx(trained.own_decision[0], abs=1e-8)


@pytest.mark.parametrize(
    ("names", "kind"), [(("no", "yes", "?!"), Kind.CATEGORY), (("3", "4", "10"), Kind.NUMBER)]
)
def test_the_label_is_a_feature_of_a_regression_and_comes_back_afterwards(names, kind):
    study = Study(replace(mixed(), classes=np.arange(60) % 3, class_names=names))
    regression = with_model(study, "svr")
    dataset = regression.dataset
    assert (dataset.feature_names[-1], dataset.types[-1].kind) == ("survived", kind)
    assert regression.slice.preparation.feature_columns == [0, 1, 2, 4, 6]
    for model in ("soft", "one-class"):
        back = with_model(regression, model).dataset
        assert replace(back, roles=study.dataset.roles) == study.dataset
