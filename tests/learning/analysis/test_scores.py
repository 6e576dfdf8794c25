"""Checks every score against scikit-learn, and the correction for a search against new rows."""

import numpy as np
import pytest
from sklearn import datasets, metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.inspection import permutation_importance
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from kernelstudio.learning.analysis.accuracy_map import AccuracyMap
from kernelstudio.learning.analysis.assessment import Standing, standing_of
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.analysis.evaluation import Evaluation, held_out, on_test_rows
from kernelstudio.learning.analysis.importance import importances, shuffles
from kernelstudio.learning.analysis.pulls import pulls_on
from kernelstudio.learning.analysis.search import Correction, Search, corrected, remembered
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.training_set import training_rows
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.tasks import CLASSIFICATION, REGRESSION
from kernelstudio.learning.training import train

SETTINGS = Settings(values={"gamma": 0.2}, standardise=True)
SVR_SETTINGS = Settings("svr", values={"gamma": 0.1, "C": 50, "epsilon": 5}, standardise=True)


def svc():
    return make_pipeline(StandardScaler(), SVC(gamma=0.2, tol=1e-9))


def classes(count=2, rows=150):
    x, y = datasets.make_classification(
        rows, 6, n_informative=4, n_classes=count, flip_y=0.1, random_state=1
    )
    return x, y, Dataset(x, y, tuple("abcd"[:count]))


@pytest.mark.parametrize("seed", range(20))
def test_rates_and_the_roc_curve_equal_scikit_learns_with_ties_and_missing_classes(seed):
    random, count = np.random.default_rng(seed), 2 + seed % 3
    truth, predicted = random.integers(count, size=(2, 9))
    f = random.integers(-2, 3, size=9).astype(float)
    dataset = Dataset(np.zeros((9, 1)), truth, tuple("abcd"[:count]))
    found = Evaluation(dataset, CLASSIFICATION, np.arange(9), predicted.astype(float), f)
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, labels=range(count), zero_division=np.nan
    )
    np.testing.assert_allclose([found.precisions, found.recalls, found.f1_scores], expected[:3])
    if count == 2 and np.ptp(truth):
        np.testing.assert_allclose(
            found.roc, metrics.roc_curve(truth, f, drop_intermediate=False)[:2]
        )
        assert found.auc == pytest.approx(metrics.roc_auc_score(truth, f))
    else:
        assert found.auc is None


def test_cross_validated_scores_of_a_classifier_equal_scikit_learns():
    x, y, dataset = classes()
    found = cross_validated(dataset, SETTINGS)
    folds = PredefinedSplit(found.folds)
    f = cross_val_predict(svc(), x, y, cv=folds, method="decision_function")
    assert found.auc == pytest.approx(metrics.roc_auc_score(y, f))
    np.testing.assert_allclose(found.fold_scores, cross_val_score(svc(), x, y, cv=folds))
    assert found.baseline == DummyClassifier().fit(x, y).score(x, y)


def test_a_regressions_scores_equal_scikit_learns_and_its_baseline_is_the_training_mean():
    x, y = datasets.load_diabetes(return_X_y=True)
    dataset = held_out(Dataset(np.c_[x, y], None), REGRESSION, 0.25)
    found, test = on_test_rows(train(dataset, SVR_SETTINGS)), dataset.is_test
    theirs = make_pipeline(StandardScaler(), SVR(gamma=0.1, C=50, epsilon=5, tol=1e-9))
    assert found.r2 == pytest.approx(theirs.fit(x[~test], y[~test]).score(x[test], y[test]), 1e-5)
    guesses = DummyRegressor().fit(x[~test], y[~test]).predict(x[test])
    assert found.baseline == pytest.approx(np.sqrt(metrics.mean_squared_error(y[test], guesses)))
    assert found.fold_scores is None and found.auc is None


def test_on_noise_the_best_cell_flatters_and_the_estimate_does_not():
    best, estimates = [], []
    for seed in range(12):
        noise = Dataset(np.random.default_rng(seed).normal(size=(40, 5)), np.arange(40) % 2)
        own = {"C": (0.1, 1, 10, 100, 1000), "gamma": (0.01, 0.03, 0.1, 0.3, 1, 3)}
        found = AccuracyMap.of(noise, Settings(), own=own).completed()
        best.append(found.scores[found.best])
        estimates.append(corrected(found.losses, CLASSIFICATION).estimate)
    assert np.mean(best) > 0.57 and abs(np.mean(estimates) - 0.5) < 0.04


def test_a_clear_winner_keeps_its_score():
    errors = np.random.default_rng(0).normal(size=400)
    losses = [(5 * errors) ** 2, errors**2, np.full(400, np.nan)]
    assert corrected(losses, REGRESSION) == (3, pytest.approx(np.sqrt(np.mean(errors**2)), 0.02))


def test_a_validation_map_equals_scikit_learn_on_the_users_own_values():
    x, y, dataset = classes()
    dataset = held_out(dataset, CLASSIFICATION, 0.4)
    own, test = {"C": (0.3, 3.0), "bandwidth": (1.0, 3.0)}, dataset.is_test
    found = AccuracyMap.of(dataset, Settings(), own=own, validation=test).completed()
    for (row, column), score in np.ndenumerate(found.scores):
        theirs = SVC(C=own["C"][column], gamma=1 / (2 * (3, 1)[row] ** 2), tol=1e-9)
        assert score == theirs.fit(x[~test], y[~test]).score(x[test], y[test])


def test_a_search_is_known_for_whichever_rows_are_scored_later():
    whole = classes()[2]
    split = held_out(whole, CLASSIFICATION, 0.3)
    with_file = whole.added(np.eye(6), 0, is_test=True)

    def standing(searched, used_test_rows, now, settings=SETTINGS):
        scored = np.flatnonzero(searched.is_test) if used_test_rows else training_rows(searched)
        search = Search.of(searched, SETTINGS, 0.9, Correction(9, 0.8), scored)
        return standing_of([search], now, settings, on_test_rows=now.is_test is not None)[0]

    assert standing(whole, False, whole) is Standing.CORRECTED
    assert standing(whole, False, with_file) is Standing.UNTOUCHED
    assert standing(split, False, split) is Standing.UNTOUCHED
    assert standing(split, True, split) is Standing.CORRECTED
    assert standing(split, True, with_file) is Standing.UNTOUCHED
    assert standing(split, True, split.added(np.eye(6), 0, is_test=True)) is Standing.FLATTERING
    assert standing(split, True, held_out(whole, CLASSIFICATION, 0.3, 1)) is Standing.FLATTERING
    assert standing(whole, False, split) is Standing.FLATTERING  # held out after the search
    assert standing(whole, False, whole.flipped([0])) is Standing.FLATTERING
    assert standing(whole, False, whole, SETTINGS.with_values(C=1.1)) is Standing.SEARCHED
    assert standing(whole, False, whole, SETTINGS.with_values(degree=5)) is Standing.CORRECTED


def test_a_smaller_search_does_not_replace_a_larger_one_or_improve_a_poor_choice():
    dataset = classes()[2]
    large, small = (
        Search.of(dataset, SETTINGS, 0.7, correction, training_rows(dataset))
        for correction in (Correction(143, 0.6), Correction(2, 0.9))
    )
    assert remembered([large], small) == (large,) and small.estimate == 0.7


@pytest.mark.parametrize("count", [2, 4])
def test_shuffling_equals_scikit_learn_on_the_same_shuffles(count):
    x, y, dataset = classes(count, 400)
    dataset = held_out(dataset, CLASSIFICATION, 0.5)
    found, test = importances(train(dataset, SETTINGS), dataset), dataset.is_test
    theirs, x, y = svc().fit(x[~test], y[~test]), x[test], y[test]
    for (column, shuffle), harm in np.ndenumerate(found.harm):
        changed = x.copy()
        changed[:, column] = x[shuffles(len(x))[shuffle], column]
        assert harm == pytest.approx(theirs.score(x, y) - theirs.score(changed, y))
    usual = permutation_importance(theirs, x, y, n_repeats=20, random_state=0).importances_mean
    np.testing.assert_allclose(found.means, usual, atol=0.035)


def test_without_test_rows_features_are_shuffled_in_the_folds_and_noise_does_not_count():
    x = np.random.default_rng(0).normal(size=(120, 3))
    dataset = Dataset(np.c_[x, 50 * x[:, 1]], None)
    found = importances(train(dataset, SVR_SETTINGS))
    assert found.found.rmse == pytest.approx(cross_validated(dataset, SVR_SETTINGS).rmse)
    assert found.means[1] > 40 and max(found.means[[0, 2]]) < 5


def test_the_pulls_are_scikit_learns_support_vectors_and_add_up_to_f():
    x, y, dataset = classes()
    pulls, theirs = pulls_on(train(dataset, SETTINGS), x[3]), svc().fit(x, y)
    kernel = metrics.pairwise.rbf_kernel(
        theirs[0].transform(x[[3]]), theirs[1].support_vectors_, 0.2
    )
    expected = dict(zip(theirs[1].support_, (theirs[1].dual_coef_ * kernel)[0], strict=True))
    assert dict(zip(pulls.rows, pulls.terms, strict=True)) == pytest.approx(expected, abs=1e-4)
    assert pulls.terms.sum() + pulls.b == pytest.approx(pulls.f)
    assert (np.diff(np.abs(pulls.terms)) <= 0).all()


def test_a_mistake_among_several_classes_is_explained_by_the_machine_that_made_it():
    x, y, dataset = classes(4)
    trained = train(dataset, SETTINGS)
    assert len(trained.mistakes)
    for row in trained.mistakes:
        pulls = pulls_on(trained, x[row], y[row])
        assert {*pulls.machine.pair} == {y[row], trained.predicted[row]}
