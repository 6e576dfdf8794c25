"""The command line and the API choose the same settings for a table, where none are given."""

import shlex

import numpy as np
import pytest
from sklearn.datasets import load_wine

import kernelstudio as ks

X, Y = load_wine(return_X_y=True)


@pytest.fixture(autouse=True)
def wine(run):
    np.savetxt("wine.csv", np.column_stack([X, Y]), "%g", ",")


def test_wine_gets_one_good_model_from_a_file_and_from_an_array(report):
    found = report("solve wine.csv --folds 5")
    assert found["settings"]["standardise"] and found["test"]["accuracy"] > 0.97
    for study in (ks.load("wine.csv"), ks.Study(X, Y)):
        result = study.solve(folds=5)
        assert result.settings == found["settings"]
        assert result.test["accuracy"] == found["test"]["accuracy"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--gamma 1", {"standardise": False, "gamma": 1, "C": 1}),
        ("--bandwidth 0.5", {"standardise": False, "gamma": 2}),
        ("--gamma scale", {"standardise": False}),
        ("--kernel linear --C 0.001", {"standardise": False}),
        ("--kernel poly --standardise", {"standardise": True, "gamma": 1}),
        ("--kernel laplacian", {"standardise": True}),
        ("--no-standardise", {"standardise": False}),
        ("--target 1", {"model": "svr", "standardise": True, "C": 4, "epsilon": 0.08}),
        ("--target 1 --C 1 --gamma 1", {"standardise": False, "C": 1, "epsilon": 0.08}),
        ("--no-label", {"nu": 0.1}),
        ("--no-label --nu 0.5", {"nu": 0.5}),
    ],
)
def test_only_what_is_not_given_is_chosen(report, flags, expected):
    assert report(f"solve wine.csv {flags}")["settings"].items() >= expected.items()


def test_a_preset_and_a_saved_study_bring_their_own_settings(report):
    assert report("solve --preset iris")["settings"]["gamma"] == 1
    saved = report("solve wine.csv --gamma 1 --save wine.kstudio")["settings"]
    assert report("solve wine.kstudio")["settings"] == saved


@pytest.mark.parametrize("keywords", [{}, {"lift": "a*x1*x2", "a": 2, "C": 1}])
def test_the_reported_settings_give_the_same_model_again(keywords):
    study = ks.Study(X[:, :2], Y)
    result = study.solve(class_weight={0: 2}, multiclass="one-vs-rest", **keywords)
    again = study.solve(**result.settings)
    assert (again.decision_function(X[:, :2]) == result.decision_function(X[:, :2])).all()


def test_the_flags_of_the_best_cell_give_its_score(run, report):
    source = "wine.csv --features 1,13 --positive 0 --folds 2"
    best = next(line for line in run(f"tune {source}").out.splitlines() if "Best" in line)
    found = report(f"solve {source}", *shlex.split(best.partition("with ")[2]))
    assert f"{found['test']['accuracy']:.1%}" in best
