import json

import pytest

from kernelstudio.cli import main

MOONS = ("--preset", "moons", "--count", "40", "--noise", "0.3")


@pytest.fixture
def printed(capsys):
    def run(*words, status=0):
        assert main(words) == status
        return capsys.readouterr()

    return run


def test_the_best_flags_give_the_best_score_when_solved_on_the_same_folds(printed):
    report = json.loads(printed("tune", *MOONS, "--folds", "4", "--json").out)
    best = report["best"]
    row, column = report["gamma"].index(best["gamma"]), report["C"].index(best["C"])
    assert report["scores"][row][column] == best["score"] == max(map(max, report["scores"]))
    assert sorted(report["folds"]) == sorted([0, 1, 2, 3] * 10)
    text = printed("tune", *MOONS, "--folds", "4", "--model", "hard").out
    flags = text.split(", with ")[1].splitlines()[0].split()
    solved = json.loads(printed("solve", *MOONS, *flags, "--folds", "4", "--json").out)
    assert solved["test"]["accuracy"] == best["score"] and flags[:2] == ["--model", "soft"]


def test_ridge_varies_alpha_and_a_kernel_without_gamma_has_one_row(printed):
    words = ("tune", *MOONS, "--model", "ridge", "--kernel", "linear", "--json")
    report = json.loads(printed(*words).out)
    assert (report["C"], report["gamma"], report["metric"]) == (None, [None], "rmse")
    (row,) = report["scores"]
    assert report["best"]["alpha"] == report["alpha"][row.index(min(row))]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("--folds", "41"), "from 2 to 40"),
        (("--model", "pca"), "only for classification or regression"),
    ],
)
def test_what_cannot_be_tuned_is_refused(printed, words, reason):
    assert reason in printed("tune", *MOONS, *words, status=2).err
