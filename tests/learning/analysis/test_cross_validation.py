from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes, load_wine
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM

from kernelstudio.errors import InputError
from kernelstudio.learning.analysis.cross_validation import cross_validated, stratified_folds
from kernelstudio.learning.analysis.evaluation import held_out
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import CLASSIFICATION

MOONS = PresetChoice("moons", {"count": 60, "noise": 0.3}).dataset()
WINE = Dataset(*load_wine(return_X_y=True), ("a", "b", "c"))
DIABETES = Dataset(np.column_stack(load_diabetes(return_X_y=True))[:120], None)


def scikit_learns(estimator, points, target, folds):
    pipeline = make_pipeline(StandardScaler(), estimator)
    return cross_val_predict(pipeline, points, target, cv=PredefinedSplit(folds))


@given(st.lists(st.integers(3, 30), min_size=2, max_size=5), st.integers(2, 6), st.integers(0, 99))
def test_folds_share_out_each_class_evenly(sizes, count, seed):
    classes = np.repeat(range(len(sizes)), sizes)
    dataset = Dataset(np.zeros((len(classes), 1)), classes, tuple("abcde"))
    folds = stratified_folds(dataset, CLASSIFICATION, count, seed)
    for part in (folds, *(folds[classes == index] for index in range(len(sizes)))):
        assert np.ptp(np.bincount(part, minlength=count)) <= 1


def test_the_seed_decides_the_folds():
    first, again, other = (
        stratified_folds(MOONS, CLASSIFICATION, 5, seed).tolist() for seed in (0, 0, 1)
    )
    assert first == again != other


def test_scaling_and_balanced_weights_are_fitted_inside_each_fold():
    settings = Settings(values={"gamma": 0.6, "C": 0.5}, standardise=True, class_weights="balanced")
    found = cross_validated(WINE, settings, 4)
    machine = SVC(gamma=0.6, C=0.5, class_weight="balanced", tol=1e-8)
    folds = stratified_folds(WINE, settings.task, 4)
    expected = scikit_learns(machine, WINE.points, WINE.classes, folds)
    assert found.predicted.tolist() == expected.tolist() and found.accuracy < 0.95
    assert (found.confusion == confusion_matrix(WINE.classes, expected)).all()
    assert found.recalls == pytest.approx(recall_score(WINE.classes, expected, average=None))


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("svr", SVR(gamma=0.1, tol=1e-8)),
        ("ridge", KernelRidge(kernel="rbf", gamma=0.1)),
        ("one-class", OneClassSVM(gamma=0.1, tol=1e-8)),
    ],
)
def test_other_tasks_agree_with_scikit_learn(model, peer):
    settings = Settings(model, values={"gamma": 0.1}, standardise=True)
    points = DIABETES.points if model == "one-class" else DIABETES.points[:, :-1]
    folds = stratified_folds(DIABETES, settings.task, 5)
    expected = scikit_learns(peer, points, DIABETES.points[:, -1], folds)
    assert cross_validated(DIABETES, settings).predicted == pytest.approx(expected, abs=1e-4)


def test_test_rows_play_no_part():
    split = held_out(MOONS, CLASSIFICATION, 0.25)
    moved = replace(split, points=np.where(split.is_test[:, None], 9.0, split.points))
    first, second = (cross_validated(each, Settings(standardise=True)) for each in (split, moved))
    assert first.rows.tolist() == np.flatnonzero(~split.is_test).tolist()
    assert first.predicted.tolist() == second.predicted.tolist()


def test_a_fold_with_no_solution_predicts_nothing():
    assert cross_validated(MOONS, Settings("hard", "linear")).unanswered == len(MOONS)


def test_each_row_can_be_a_fold_of_its_own():
    assert cross_validated(MOONS, Settings(), len(MOONS)).unanswered == 0


@pytest.mark.parametrize(
    ("dataset", "model", "folds", "reason"),
    [
        (Dataset(), "soft", 5, "two points of each class"),
        (PresetChoice("li-hang-3").dataset(), "soft", 2, "two points of each class"),
        (Dataset([(1, 2)], None), "svr", 2, "two points"),
        (DIABETES, "soft", 5, "no classes"),
        (MOONS, "soft", 61, "from 2 to 60"),
        (MOONS, "soft", 1, "from 2 to 60"),
        (MOONS, "pca", 5, "makes no predictions"),
    ],
)
def test_what_cannot_be_cross_validated_is_refused(dataset, model, folds, reason):
    with pytest.raises(InputError, match=reason):
        cross_validated(dataset, Settings(model), folds)


def test_a_refusal_numbers_the_points_as_the_study_does():
    dataset = Dataset.binary([(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (-1, 1)], [1, -1] * 3)
    with pytest.raises(InputError, match="point 6"):
        cross_validated(dataset, Settings("soft", "typed-lift", formula="sqrt(x1)"))
