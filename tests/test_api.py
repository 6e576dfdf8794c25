import doctest
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

import kernelstudio as ks
from kernelstudio import api
from kernelstudio.cli import main

DOCS = Path(__file__).parents[1] / "docs"
THREE = [[3, 3], [4, 3], [1, 1]]


def examples(language):
    pages = (DOCS / name for name in ("data-files.md", "command-line.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_manual_s_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (pets,) = examples("csv")
    Path("pets.csv").write_text(pets)
    commands = [line for block in examples("sh") for line in block.splitlines()]
    for line in commands:
        assert main(shlex.split(line, comments=True)[1:]) == 0, line
    names = {}
    for block in examples("python"):
        exec(block, names)
    assert commands
    assert names["result"].status == "optimal"
    assert capsys.readouterr().err == ""


def test_importing_is_light_and_solving_needs_neither_qt_nor_matplotlib():
    script = (
        "import sys, kernelstudio\n"
        "print('numpy' in sys.modules)\n"
        "str(kernelstudio.preset('xor').solve())\n"
        "print({'PySide6', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "set()"], done.stderr


@pytest.mark.parametrize(
    "labels", [[1, 1, -1], np.array([10.0, 10, 2]), [True, True, False], ["是", "是", "否"]]
)
def test_arrays_with_any_two_labels_give_the_textbook_answer(labels):
    result = ks.Study(THREE, labels).solve(kernel="linear", model="hard")
    assert (*result.w, result.b) == approx((0.5, 0.5, -2))
    assert result.support.tolist() == [0, 2]


def test_the_decision_function_is_scikit_learn_s():
    study, new = ks.preset("moons", count=40), np.random.default_rng(0).normal(size=(9, 2))
    theirs = SVC(C=10, gamma=2, tol=1e-9).fit(study.points, study.labels).decision_function(new)
    assert study.solve(C=10, gamma=2).decision_function(new) == approx(theirs, abs=1e-4)


def test_a_saved_result_loads_with_its_settings(tmp_path):
    result = ks.preset("circles", count=20).solve(lift="paraboloid")
    result.save(tmp_path / "s.kstudio")
    assert ks.load(tmp_path / "s.kstudio").solve().w == approx(result.w)


def test_a_result_draws_itself_in_a_notebook():
    assert ks.preset("xor").solve()._repr_png_().startswith(b"\x89PNG")


def test_what_is_left_out_gives_a_warning():
    with pytest.warns(UserWarning, match="Skipped 1 row with a missing value in column"):
        study = ks.Study([*THREE, [np.nan, 0], [5, 5]], ["b", "b", "a", "a", None])
    assert study.points.tolist() == THREE
    with pytest.warns(UserWarning, match="gamma does not apply"):
        study.solve(kernel="linear", gamma=2)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: ks.Study([[1, 2, 3], [4]], [1, 2]), "rows of numbers"),
        (lambda: ks.Study(THREE, [1, 2]), "one label"),
        (lambda: ks.Study(THREE, [0.1, 0.7, 0.2]), "measurements.*target="),
        (lambda: ks.Study(THREE, [1, 2, 1], target=[1, 2, 3]), "only one"),
        (lambda: ks.Study(THREE, [1, 2, 1], weight=[1, -2, 3]), "below 0"),
        (lambda: ks.Study(THREE, [1, 2, 1]).solve(class_weight={3: 2}), "no class “3”"),
        (lambda: ks.Study(THREE, [1, 2, 1]).solve().predict([[1, 2, 3]]), "2 in all"),
        (lambda: ks.preset("xor").solve(gama=1), "gama"),
        (lambda: ks.preset("xor").solve(model="best"), "perceptron"),
        (lambda: ks.preset("xor").solve(kernel="linear", lift="product"), "only one"),
        (lambda: ks.preset("xor").solve().draw("left"), "original"),
        (lambda: ks.preset("empty").solve().decision_function(THREE), "no model to predict"),
    ],
)
def test_bad_input_raises_the_one_error(attempt, cause):
    with pytest.raises(ks.InputError, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [({"gamma": "auto"}, "gamma must be a number"), ({"kernel": np.dot}, "as text")],
)
def test_scikit_learn_s_other_ways_to_give_a_kernel_are_refused(keywords, cause):
    with pytest.raises(ks.InputError, match=cause):
        ks.preset("xor").solve(**keywords)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    ks.preset("xor").solve().save("~/xor.kstudio")
    assert len(ks.load("~/xor.kstudio").points) == 4


def test_a_result_names_its_diagnoses_and_gives_keywords_that_mend_them():
    moons = ks.preset("moons", count=60)
    narrow = moons.solve(gamma=1e4)
    assert narrow.diagnoses == ["all-support"]
    assert "Every training point is a support vector" in str(narrow)
    mended = eval(re.search(r"solve\(.*\)", str(narrow))[0], {"solve": moons.solve})
    assert mended.diagnoses == [] and "solve(" not in str(mended)


def test_bandwidth_is_the_gaussian_s_sigma():
    moons = ks.preset("moons", count=30)
    assert moons.solve(bandwidth=0.5).decision == approx(moons.solve(gamma=2).decision)
    with pytest.warns(UserWarning, match="use bandwidth"):
        moons.solve(sigma=0.5)


def test_any_features_and_classes_are_predicted_as_scikit_learn_does():
    from sklearn.datasets import load_wine
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    points, labels = load_wine(return_X_y=True)
    weights = 1 + np.arange(89) % 3
    study = ks.Study(points[::2], labels[::2], weight=weights)
    test = ks.Study(points[1::2], labels[1::2])
    result = study.solve(standardise=True, gamma="scale", C=0.1, class_weight={0: 3}, test=test)
    peer = make_pipeline(StandardScaler(), SVC(C=0.1, class_weight={0: 3}, tol=1e-9))
    expected = peer.fit(points[::2], labels[::2], svc__sample_weight=weights).predict(points[1::2])
    assert result.predict(points[1::2]).tolist() == expected.tolist()
    assert result.test["correct"] == (expected == labels[1::2]).sum()
    assert result.decision_function(points).shape == (178, 3)
    assert (study.class_names, study.labels, result.b) == (["0", "1", "2"], None, None)


def test_a_target_means_regression_and_neither_means_one_class():
    line = ks.Study([0, 1, 2, 3], target=[0, 1, 2, 3]).solve(kernel="linear", epsilon=0.5, C=100)
    assert line.predict([0, 3]) == pytest.approx([0.5, 2.5])
    square = ks.Study([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert square.solve().predict([[0.5, 0.5], [9, 9]]).tolist() == [1, -1]
    components = square.solve(model="pca")
    assert components.predict(square.points) == pytest.approx(components.embedding)


def test_a_regression_on_labelled_points_says_which_column_it_predicts():
    with pytest.warns(UserWarning, match="“x2” is used as the value to predict"):
        assert ks.Study(THREE, [1, 2, 1]).solve(model="ridge").features == ["x1"]


def test_separability_is_decided_only_when_it_is_read(monkeypatch):
    asked, decide = [], api.result.separability
    monkeypatch.setattr(api.result, "separability", lambda each: asked.append(each) or decide(each))
    result = ks.preset("xor").solve()
    assert (result.status, asked) == ("optimal", [])
    assert result.separable == {"by_line": False, "in_feature_space": True}


@pytest.mark.parametrize(
    "documented",
    [
        ks.Study,
        ks.Study.solve,
        ks.Study.tune,
        ks.preset,
        ks.Tuning,
        ks.Result,
        ks.Result.predict,
        ks.Result.decision_function,
        ks.Result.pulls,
        ks.Result.importances,
        ks.Result.draw,
    ],
)
def test_the_examples_in_the_docstrings_are_true(documented):
    example = doctest.DocTestParser().get_doctest(documented.__doc__, dict(vars(api)), "", "", 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert failed == 0 < tried


def test_the_decision_function_of_kernel_pca_has_every_component():
    study = ks.preset("iris")
    result = study.solve(model="pca", components=3)
    np.testing.assert_allclose(result.decision_function(study.points), result.embedding, atol=1e-9)


@pytest.mark.parametrize("weights", [2, [1, 2, 3]])
def test_class_weights_without_names_are_refused(weights):
    with pytest.raises(ks.InputError, match="class weights must be"):
        ks.preset("iris").solve(class_weight=weights)


def test_measurements_given_as_labels_point_only_to_a_keyword_that_a_study_has():
    with pytest.raises(ks.InputError, match=r"values\. [^=]*, use target=\.$"):
        ks.Study([1, 2, 3], [0.5, 1.5, 2.7])


@pytest.mark.parametrize(
    "labels",
    [
        [0, 0, 1, 1],
        np.array([7, 7, -1, 3], dtype=np.int8),
        np.array([2.0, 2, 1, 1]),
        [True, True, False, False],
        np.array([True, True, False, False]),
        ["0", "0", "1", "1"],
        [" a ", " a ", "b", "b"],
    ],
)
def test_predictions_are_labels_of_the_type_that_was_given(labels):
    points = [[0, 0], [0, 1], [5, 5], [9, 0]]
    study = ks.Study(points, labels)
    result = study.solve(model="hard", test=study)
    for predicted in (result.predict(points), result.predicted, result.test["predicted"]):
        assert predicted.dtype == np.asarray(labels).dtype
        assert (predicted == labels).all()


def test_a_class_that_stands_against_the_rest_keeps_its_label():
    result = ks.Study([0, 1, 5, 9], [3, 3, 4, 5], positive=3).solve(model="hard")
    assert result.predict([0, 9]).tolist() == [3, "4 / 5"]


@pytest.mark.parametrize(
    ("cells", "labels"), [("0 1", [0, 1]), ("FALSE TRUE", [False, True]), ("1 b", ["1", "b"])]
)
def test_a_file_s_classes_are_numbers_if_they_are_written_as_numbers(tmp_path, cells, labels):
    (tmp_path / "t.csv").write_text("a,b,class\n0,0,{}\n1,1,{}\n".format(*cells.split()))
    predicted = ks.load(tmp_path / "t.csv").solve().predicted
    assert (predicted.tolist(), predicted.dtype) == (labels, np.array(labels).dtype)


def test_help_lists_the_keywords_and_a_wrong_one_is_refused():
    assert "standardise" in inspect.signature(ks.Study.solve).parameters
    assert "The sheet to read" in ks.load.__doc__
    with pytest.raises(ks.InputError, match="no keyword named lable"):
        ks.load("any.csv", lable="kind")
    with pytest.raises(ks.InputError, match="standardise must be True or False"):
        ks.preset("xor").solve(standardise="no")


@pytest.mark.parametrize(
    ("name", "model"), [("curve", "svr"), ("clouds", "one-class"), ("moons", "soft")]
)
def test_a_preset_starts_with_a_model_for_its_task(name, model):
    result = ks.preset(name).solve()
    assert (result.status, result.settings["model"]) == ("optimal", model)
