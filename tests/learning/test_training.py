from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import confusion_matrix
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.evaluation import held_out, on_test_rows
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import CLASSIFICATION
from kernelstudio.learning.training import Pair, train

NAMES = ("a", "b", "c")
LINE = Dataset([[x] for x in range(6)], [0] * 5 + [1])


def table(load):
    return Dataset(*load(return_X_y=True), NAMES)


def linear(C, **others):
    return Settings("soft", "linear", {"C": C}, **others)


@pytest.mark.parametrize("load", [load_iris, load_wine])
@pytest.mark.parametrize("multiclass", ["one-vs-one", "one-vs-rest"])
def test_held_out_rows_get_scikit_learns_classes_under_the_training_rows_scaling(load, multiclass):
    dataset = held_out(table(load), CLASSIFICATION, 0.5)
    settings = Settings(values={"gamma": 0.25}, standardise=True, multiclass=multiclass)
    found = on_test_rows(train(dataset, settings))
    X, y, test, svc = dataset.points, dataset.classes, dataset.is_test, SVC(gamma=0.25, tol=1e-8)
    peer = make_pipeline(
        StandardScaler(), svc if multiclass == "one-vs-one" else OneVsRestClassifier(svc)
    )
    expected = peer.fit(X[~test], y[~test]).predict(X[test])
    assert found.predicted.tolist() == expected.tolist()
    assert found.confusion.tolist() == confusion_matrix(y[test], expected).tolist()


def test_standardised_iris_has_the_published_four_mistakes():
    trained = train(table(load_iris), Settings(values={"gamma": 0.25}, standardise=True))
    assert len(trained.mistakes) == 4


def test_a_tie_of_votes_goes_to_the_first_class():
    points = [(0, 0), (0, 3), (4, 0), (6, 1), (3, 5), (5, 6)]
    trained = train(Dataset(points, [0, 0, 1, 1, 2, 2], NAMES), linear(1000))
    place = np.array([[2.3, 2.3]])
    assert trained.scores(trained.decision(place)).ravel().tolist() == [1, 1, 1]
    assert trained.predict(place).tolist() == [0]


def test_one_against_the_rest_cannot_cut_out_a_middle_class():
    dataset = Dataset([[0], [1], [3], [4], [6], [7]], [0, 0, 1, 1, 2, 2], NAMES)
    assert not len(train(dataset, linear(10)).mistakes)
    middle = train(dataset, linear(10, multiclass="one-vs-rest")).machine(Pair(None, 1))
    assert middle.solution.fit.is_flat
    assert middle.solution.fit.b == pytest.approx(-1)


@pytest.mark.parametrize(
    ("dataset", "weights", "expected"),
    [
        (replace(LINE, weights=[1] * 5 + [5]), (), (0.6, -2)),
        (LINE.added([[5]] * 4, 1), (), (0.6, -2)),
        (LINE, (("+1", 5),), (0.6, -2)),
        (LINE, "balanced", (0.5, -1.5)),
        (replace(LINE.added([9], 0), weights=[1] * 5 + [5, 0]), (), (0.6, -2)),
    ],
)
def test_a_weight_equals_repeated_points(dataset, weights, expected):
    (fit,) = train(dataset, linear(0.1, class_weights=weights)).fits
    assert (*fit.w, fit.b) == pytest.approx(expected)


def test_only_the_ticked_features_are_trained_on():
    iris = table(load_iris)
    trained = train(replace(iris, roles=Roles(frozenset({0, 1}))), Settings())
    alone = train(Dataset(iris.points[:, 2:], iris.classes, NAMES), Settings())
    assert trained.decision(iris.points) == pytest.approx(alone.own_decision, abs=1e-9)


def test_a_class_with_no_points_gets_no_machine_and_no_vote():
    trained = train(replace(LINE, classes=LINE.classes + 1, class_names=NAMES), linear(100))
    assert [machine.pair for machine in trained.machines] == [Pair(1, 2)]
    assert trained.predicted.tolist() == [1] * 5 + [2]


def test_a_moved_point_is_solved_again_in_each_machine_of_its_class():
    iris = table(load_iris)
    moved = iris.moved([0], [(6, 3, 5, 2)])
    warm = train(moved, Settings(), previous=train(iris, Settings()))
    assert warm.own_decision == pytest.approx(train(moved, Settings()).own_decision, abs=1e-5)


def test_a_lift_says_that_it_needs_the_plane():
    with pytest.raises(InputError, match="needs two features, but there are 4"):
        train(table(load_iris), Settings("hard", "product"))
