"""Honest scores on the command line and in the API, and the one-page report."""

from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import kernelstudio as ks

FEW = "--vary C=0.1,1,100 --vary gamma=0.1,1,3"


@pytest.fixture
def table(run):
    """Writes rows of noise, each with a name, and returns the file's name."""

    def write(name="secret-file.csv", count=40, seed=0):
        x = np.random.default_rng(seed).normal(size=(count, 3))
        rows = (f"Person{n},{a},{b},{c},{'ny'[n % 2]}" for n, (a, b, c) in enumerate(x))
        Path(name).write_text("\n".join(["name,u,v,w,ill", *rows]))
        return name

    return write


def page_text(path):
    (page,) = PdfReader(path).pages
    return " ".join(page.extract_text().split())


def test_the_guides_test_rows_get_scikit_learns_scores(report, public_data):
    words = "solve --label 1 --standardise --gamma 0.25"
    test = report(words, public_data / "svmguide1", "--test", public_data / "svmguide1.t")["test"]
    assert (test["correct"], test["baseline"], test["fold_scores"]) == (3872, 0.5, None)
    assert test["auc"] == pytest.approx(0.99545, abs=1e-5)
    assert test["precision"] == pytest.approx([0.97177, 0.96429], abs=1e-5)
    assert test["recall"] == pytest.approx([0.964, 0.972])


def test_a_search_stays_known_in_the_saved_study_and_its_report(run, report, table):
    tuned = report(f"tune {table()} {FEW} --save best.kstudio")
    assert tuned["estimate"] < tuned["best"]["score"]
    test = report("solve best.kstudio --folds 5")["test"]
    assert test["accuracy"] == tuned["best"]["score"]
    assert test["won_search"] and test["estimate"] == tuned["estimate"]
    assert run("report best.kstudio -o r.pdf").code == 0
    text = page_text("r.pdf")
    assert "corrected for choosing the best of 9 settings" in text and "Cross-validated" not in text
    fresh = report(f"solve best.kstudio --test {table('new.csv', seed=1)}")["test"]
    assert not fresh["won_search"] and fresh["estimate"] is None


def test_test_rows_that_choose_are_no_longer_held_out(run, report, table):
    words = f"tune {table()} --test {table('val.csv', seed=1)} --vary C=1,9 --vary bandwidth=2,0.5"
    assert "no longer give a fair test" in run(words).err
    tuned = report(f"{words} --save best.kstudio")
    assert (tuned["bandwidth"], tuned["gamma"]) == ([2, 0.5], [0.125, 2])
    assert tuned["folds"] is None and tuned["test"] is None
    for again in ("", "--test val.csv"):
        test = report(f"solve best.kstudio {again}")["test"]
        assert test["won_search"] and test["accuracy"] == tuned["best"]["score"]
    assert "(best in a search)" in run("solve best.kstudio").out
    assert not report(f"solve best.kstudio --test {table('new.csv', seed=2)}")["test"]["won_search"]


def test_a_studys_own_test_rows_judge_the_winner_of_a_cross_validated_search(report, table):
    report(f"tune {table()} --test {table('val.csv', 30, 1)} {FEW} --save split.kstudio")
    tuned = report(f"tune split.kstudio {FEW}")
    assert tuned["test"]["count"] == 30 and tuned["folds"][40:] == [None] * 30


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("tune --vary degree=1,2", "cannot vary degree"),
        ("tune --vary C=1,x", "must be a number"),
        ("tune --vary C=0,1", "C"),
        ("tune --vary C=", "from 1 to 25 values"),
        ("tune --vary gamma=1 --vary bandwidth=1", "only one of"),
        ("tune --kernel linear --vary gamma=1", "no gamma to vary"),
        ("report -o r.png", "must end in .pdf"),
        ("report --model pca -o r.pdf", "makes no predictions"),
    ],
)
def test_bad_input_is_refused_with_its_reason(run, words, reason):
    code, _, err = run(f"{words} --preset moons")
    assert code == 2 and reason in err and not list(Path().iterdir())


def test_a_report_gives_away_no_row_and_no_file_name_unless_asked(run, report, table):
    source = table(count=16)
    test = report(f"solve {source} --folds 5")["test"]
    assert run(f"report {source} -o r.pdf").code == 0
    text = page_text("r.pdf")
    assert f"{test['correct']} of 16" in text and "Predicting ill" in text
    assert "Person" not in text and "secret" not in text and run("solve r.pdf").code == 2
    assert run(f"report {source} -o r.pdf --name-rows --embed-study").code == 0
    wrong = next(n for n, answer in enumerate(test["predicted"]) if answer != "ny"[n % 2])
    assert f"Person{wrong}" in page_text("r.pdf") and run("solve r.pdf").code == 0


@pytest.mark.parametrize("model", ["soft", "svr", "one-class", "perceptron"])
def test_a_presets_report_is_one_page_that_carries_its_study(run, model):
    assert run(f"report --preset moons --count 30 --model {model} -o r.pdf").code == 0
    assert "30 rows" in page_text("r.pdf") and run("solve r.pdf").code == 0


def test_the_api_tunes_explains_and_reports_as_the_command_line_does(report, table):
    expected = report(f"tune {table()} {FEW}")
    study = ks.load(table())
    tuning = study.tune(vary={"C": [0.1, 1, 100], "gamma": [0.1, 1, 3]})
    assert (tuning.best, tuning.estimate) == (expected["best"], expected["estimate"])
    result = tuning.result
    assert result.test["estimate"] == tuning.estimate and result.settings == tuning.settings
    pulls = result.pulls(study.points[0])
    assert pulls["terms"].sum() + pulls["b"] == pytest.approx(result.decision[0])
    assert sorted(pulls["support"]) == result.support.tolist()
    assert list(result.importances()) == ["u", "v", "w"]
    result.report("r.pdf")
    assert "corrected for choosing the best" in page_text("r.pdf")
