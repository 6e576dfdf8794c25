from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

from kernelstudio.learning.models.catalogue import MODELS

POINTS = np.random.default_rng(0).normal(size=(30, 3)) * [1, 10, 100]
POINTS[:, 0] += np.arange(30) % 3


@pytest.fixture(autouse=True)
def flowers(run):
    rows = (f"n{n},{a},{b},{c},{'uvw'[n % 3]}\n" for n, (a, b, c) in enumerate(POINTS))
    Path("flowers.csv").write_text("name,a,b,c,kind\n" + "".join(rows))


@pytest.mark.parametrize("model", MODELS)
def test_every_model_answers_the_same_for_its_own_rows_and_from_its_saved_study(run, report, model):
    flags = f"--model {model} --standardise --predict flowers.csv --test flowers.csv"
    result = report(f"solve flowers.csv {flags} --save saved.kstudio")
    if result["embedding"]:
        assert np.array(result["predictions"]) == approx(np.array(result["embedding"]))
    else:
        assert result["test"]["predicted"] == approx(result["predicted"])
        assert result["predictions"] == approx(result["decision"] or result["predicted"], abs=1e-9)
    again = report("solve saved.kstudio")
    assert (again["features"], again["predicted"]) == (result["features"], result["predicted"])
    code, out, _ = run(f"solve flowers.csv {flags}")
    assert (code, "standardised" in out, "n29" in out) == (0, True, True)


def test_the_text_has_the_confusion_matrix_and_the_mistakes_by_name(run, report):
    flags = "solve flowers.csv --features a --kernel linear --folds 3"
    test, lines = report(flags)["test"], [line.split() for line in run(flags).out.splitlines()]
    wrong = [n for n, name in enumerate(test["predicted"]) if name != "uvw"[n % 3]]
    assert test["correct"] == np.trace(test["confusion"]) == 30 - len(wrong)
    assert ["v", *map(str, test["confusion"][1])] in [line[:4] for line in lines]
    assert [line[0] for line in lines[-len(wrong) :]] == [f"n{n}" for n in wrong]


@pytest.mark.parametrize(
    ("flags", "gamma"), [("", 1 / (3 * POINTS.var())), ("--standardise", 1 / 3)]
)
def test_gamma_scale_is_of_the_values_that_the_kernel_sees(run, flags, gamma):
    words = run(f"solve flowers.csv --gamma scale {flags}").out.split()
    assert float(words[words.index("gamma") + 2]) == approx(gamma)


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("--features a,b --target c", "--C 2"),
        ("--features a,b --target c", "--lift product"),
        ("--features a,b --no-label", "--C 2"),
        ("--features a,b --model logistic", "--lift product"),
        ("--features a,b --model least-squares", "--C 2"),
    ],
)
def test_c_and_a_lift_keep_a_model_that_was_asked_for(run, source, flags):
    title = run(f"solve flowers.csv {source} --save saved.kstudio").out.split(" · ")[0]
    for words in (f"flowers.csv {source}", "saved.kstudio"):
        assert run(f"solve {words} {flags}").out.split(" · ")[0] == title


@pytest.mark.parametrize(
    "flags",
    [
        "--epsilon 1",
        "--nu 0.1 --model ridge",
        "--gamma scale --kernel linear",
        "--multiclass one-vs-rest --positive u",
        "--class-weight balanced --target c",
        "--folds 3 --model pca",
    ],
)
def test_a_flag_that_does_not_apply_gets_a_note(run, flags):
    code, _, err = run(f"solve flowers.csv --json {flags}")
    assert (code, f"{flags.split()[0]} does not apply" in err) == (0, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--class-weight z=2", "no class “z”"),
        ("--class-weight u", "cat=2"),
        ("--class-weight u=-1", "weight must be"),
        ("--features a --x b", "either"),
        ("--label kind --no-label", "only one"),
        ("--label a", "--target"),
        ("--target c --model soft", "no classes"),
        ("--folds 1", "folds"),
        ("--folds 2 --test flowers.csv", "not both"),
        ("--test flowers.csv --save flowers.csv", "already used"),
    ],
)
def test_flags_that_cannot_hold_are_refused_with_the_cause(run, flags, cause):
    code, out, err = run(f"solve flowers.csv {flags}")
    assert (code, out, cause in err) == (2, "", True)


def test_the_flags_of_a_suggestion_to_standardise_can_be_pasted(run, report):
    Path("wide.csv").write_text("".join(f"{n % 2 + n / 99},{n * 700},{n % 2}\n" for n in range(30)))
    flags = next(
        line for line in run("solve wide.csv --gamma 1").out.splitlines() if "--stand" in line
    )
    assert "scales" not in report(f"solve wide.csv {flags}")["diagnoses"]


def test_a_file_s_own_test_rows_show_which_labels_are_outliers(run):
    square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    np.savez("own.npz", X=square, Xval=[[0.5, 0.5], [0.4, 0.5], [9, 9]], yval=[0, 0, 1])
    lines = run("solve own.npz --no-label --test own.npz").out.splitlines()
    assert [line.split() for line in lines[-2:]] == [["0", "2", "0"], ["1", "0", "1"]]


@pytest.fixture
def weighted(run):
    """Writes a table in which every fourth row has weight 0, and returns its solve command."""
    rows = (f"{a},{b},{c},{n % 4},{'uvw'[n % 3]}\n" for n, (a, b, c) in enumerate(POINTS))
    Path("weighted.csv").write_text("a,b,c,mass,kind\n" + "".join(rows))
    return "solve weighted.csv --weight mass"


@pytest.mark.parametrize("scaling", ["", "--standardise"])
def test_gamma_scale_leaves_out_the_rows_of_weight_zero(report, weighted, scaling):
    gamma = 1 / 3 if scaling else 1 / (3 * np.delete(POINTS, np.s_[::4], axis=0).var())
    flags = f"{weighted} {scaling} --positive u --gamma"
    assert report(flags, "scale")["decision"] == approx(report(flags, gamma)["decision"])


@pytest.mark.parametrize("sides", ["", "--positive u", "--class-weight u=0"])
def test_mistakes_counts_the_wrong_predictions_of_any_weight(report, weighted, sides):
    result = report(f"{weighted} {sides}")
    wrong = sum("uvw"[n % 3] not in name for n, name in enumerate(result["predicted"]))
    assert result["mistakes"] == wrong > 0


def test_a_point_of_weight_zero_does_not_spoil_a_hard_margin_among_several(run, weighted):
    assert "Separated" in run(f"{weighted} --model hard").out


def test_a_saved_pair_of_classes_leaves_the_others_out_of_a_test_file(run, report):
    direct = report(
        "solve flowers.csv --positive u --negative w --test flowers.csv --save s.kstudio"
    )
    assert report("solve s.kstudio --test flowers.csv")["test"] == direct["test"]
    assert "are left out: “v”" in run("solve s.kstudio --test flowers.csv").err
    Path("other.csv").write_text("a,b,c,kind\n1,2,3,u\n4,5,6,x\n")
    assert run("solve s.kstudio --test other.csv").code == 2


def test_a_stray_full_stop_is_noted_in_a_source_and_overlooked_in_a_test_file(run, report):
    Path("slip.csv").write_text("a,b,label\n1,5,cat\n2,3,cat.\n7,1,dog\n8,2,dog\n")
    assert "“cat” and “cat.” differ only in punctuation" in run("solve slip.csv").err
    Path("stops.csv").write_text("a,b,c,kind\n1,2,3,u.\n4,5,6,w.\n")
    confusion = report("solve flowers.csv --test stops.csv")["test"]["confusion"]
    assert np.sum(confusion, axis=1).tolist() == [1, 0, 1]


def test_a_regression_on_one_column_of_numbers_is_told_that_it_needs_two(run):
    Path("sizes.csv").write_text("size,name\n1.5,Ann\n2.5,Bo\n7,Cy\n")
    code, _, err = run("solve sizes.csv --model svr")
    assert (code, "Regression needs two columns" in err) == (2, True)


def test_a_study_to_predict_is_matched_by_its_columns_names(run, report):
    run("solve flowers.csv --features a,b --save other.kstudio")
    result = report("solve flowers.csv --features b,a --positive u --predict other.kstudio")
    assert result["predictions"] == approx(result["decision"])


def test_gamma_scale_is_worked_out_inside_each_fold(report):
    source = "flowers.csv --features a,b --target c --folds 3"
    folds = PredefinedSplit(report(f"tune {source}")["folds"])
    expected = cross_val_predict(SVR(tol=1e-9), POINTS[:, :2], POINTS[:, 2], cv=folds)
    found = report(f"solve {source} --gamma scale --C 1 --epsilon 0.1")["test"]["predicted"]
    assert found == approx(expected, abs=1e-5)


def test_the_summary_names_the_pairs_that_no_hyperplane_separates(run):
    lines = run("solve --preset iris").out.splitlines()
    assert "Linearly separable pairs: 2 of 3" in lines
    assert "Not linearly separable: virginica vs versicolor" in lines
