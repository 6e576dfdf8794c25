import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_breast_cancer

from kernelstudio.errors import InputError
from kernelstudio.formats.writers.python_script import script
from kernelstudio.formats.writers.report import answers
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train
from tests.learning.data.mixed import mixed

FORMULAS = {"typed-lift": "2exp(-(x1^2 + x2^2))", "typed-kernel": "1/(1 + |x - z|^2)"}
PROBES = np.random.default_rng(0).uniform(-1, 1, (20, 2))


def points_of(name, **values):
    return PresetChoice(name, values).dataset()


def run(solution):
    names = {}
    exec(script(solution), names)
    return names


def assert_reproduced(solution, probes=PROBES, tolerance=1e-3):
    names, model = run(solution), solution.fits[0]
    assert names["X"].tobytes() == solution.dataset.points.tobytes()
    assert names["f"](names["X"]) == approx(model.decision, rel=tolerance, abs=tolerance)
    assert names["f"](probes) == approx(model.function(probes), rel=tolerance, abs=tolerance)
    assert names["b"] == approx(model.b, rel=tolerance, abs=tolerance)
    return names


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
@pytest.mark.parametrize("space", SPACES)
def test_the_script_gives_our_decision_function(space, model):
    if space == "sigmoid" and model != "perceptron":
        # On two points the dual has one variable, so its local solution is the only one.
        dataset = Dataset.of_classes([[1, 0.5]], [[-0.5, 0]])
    else:
        dataset = points_of("blobs", count=24, noise=0.3)
        dataset = replace(dataset, points=dataset.points + 0.8)
    values = {"C": 3, "gamma": 0.7, "degree": 3, "coef0": 0.5, "sigma": 1.5}
    solution = train(dataset, Settings(model, space, values, FORMULAS.get(space, "")))
    names = assert_reproduced(solution)
    if model == "perceptron":
        assert names["c"].tolist() == solution.fits[0].coefficients.tolist()


@pytest.mark.parametrize("held_mean", [None, (0.1, -0.05)])
def test_the_lifted_circles_are_reproduced_despite_their_thin_margin(held_mean):
    settings = Settings("hard", "normal-density", held_mean=held_mean)
    assert_reproduced(train(points_of("circles"), settings), tolerance=0.02)


@pytest.mark.parametrize("space", ["linear", "gaussian"])
def test_points_far_from_the_origin_are_reproduced(space):
    dataset = points_of("moons", count=40)
    dataset = replace(dataset, points=dataset.points + 1e6)
    assert_reproduced(train(dataset, Settings(space=space)), PROBES + 1e6)


def test_a_perceptron_that_cycles_stops_where_ours_did():
    solution = train(points_of("noisy-xor", count=12), Settings("perceptron", "linear"))
    assert abs(assert_reproduced(solution)["c"]).sum() == solution.fits[0].multipliers.sum() == 200


def assert_prints_our_figures(trained, capsys):
    stated = re.findall("# Kernel Studio: (.*)", script(trained))
    printed = re.split(r"(?m)^[A-Za-z][A-Za-z ]*[:=]", capsys.readouterr().out)[1:]
    assert stated
    for ours, theirs in zip(stated, printed, strict=False):
        ours, theirs = (list(map(float, text.strip(" []\n").split())) for text in (ours, theirs))
        assert theirs == approx(ours, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian", "laplacian"])
def test_every_model_is_reproduced_on_a_table(table, capsys, model, space):
    dataset = table(30 if (model, space) == ("hard", "linear") else 9, 2)
    # At a low ν, the linear one-class SVM of centred points has w = 0.
    settings = Settings(model, space, {"C": 3, "gamma": 0.2, "alpha": 0.5, "nu": 0.98})
    trained = train(dataset, replace(settings, standardise=True, class_weights=(("a", 2.0),)))
    names, rows = run(trained), dataset.points[dataset.is_test]
    ours = np.column_stack([f(trained.inputs(rows)) for f in trained.fits[0].functions])
    assert names["f"](names["X_test"]).reshape(ours.shape) == approx(ours, rel=1e-3, abs=1e-3)
    assert_prints_our_figures(trained, capsys)


@pytest.mark.parametrize("model", ["soft", "hard", "perceptron", "logistic", "least-squares"])
@pytest.mark.parametrize("multiclass", ["one-vs-one", "one-vs-rest"])
@pytest.mark.parametrize("space", ["gaussian", "laplacian"])
def test_several_classes_are_reproduced(table, capsys, model, multiclass, space):
    settings = Settings(model, space, standardise=True, class_weights="balanced")
    trained = train(table(4, 4), replace(settings, multiclass=multiclass))
    names, rows = run(trained), trained.dataset.is_test
    theirs = [f(names["X_test"]) for f in names["machines"].values()]
    assert np.array(theirs) == approx(trained.own_decision[:, rows], abs=1e-4)
    assert names["predict"](names["X_test"]).tolist() == trained.predicted[rows].tolist()
    assert_prints_our_figures(trained, capsys)


@pytest.mark.parametrize("model", ["svr", "ridge", "logistic", "perceptron"])
@pytest.mark.parametrize("space", ["parabola", "quadratic", "normal-density", *FORMULAS])
def test_a_number_line_is_reproduced(table, model, space):
    dataset = table(2 if model in ("svr", "ridge") else 1, 2)
    trained = train(dataset, Settings(model, space, {}, FORMULAS.get(space, ""), standardise=True))
    names = run(trained)
    assert names["f"](names["X_test"]) == approx(trained.own_decision[0, dataset.is_test], abs=1e-3)


def test_w_prints_without_rounding_dust(capsys):
    dataset = Dataset.of_classes([[0.7, 0.1], [0.7, 0.9]], [[0.1, 0.3], [0.1, 0.8]])
    trained = train(dataset, Settings("hard", "linear"))
    run(trained)
    assert re.search(r"w = \[3\.3333\d 0\. +\]", capsys.readouterr().out)
    assert "# Kernel Studio: [3.33333 0]" in script(trained)


def test_names_are_only_ever_strings():
    names = ("'; raise SystemExit #", '"""\nraise SystemExit\r\\')
    dataset = replace(points_of("xor"), class_names=names, feature_names=("密度\0", "{x}\u2028"))
    found = run(train(dataset, Settings()))
    assert found["classes"] == {-1: names[0], 1: names[1]}
    assert found["axes"] == dataset.feature_names


def test_the_script_runs_alone_and_prints_the_textbook_answer():
    text = script(train(points_of("li-hang-3"), Settings("hard", "linear")))
    done = subprocess.run([sys.executable, "-I", "-"], input=text.encode(), capture_output=True)
    assert done.stdout.decode().splitlines()[:3] == [
        "support vectors: 2",
        "w = [0.5 0.5]",
        "b = -2.0",
    ]
    assert "kernelstudio" not in text
    assert len(text.splitlines()) < 25


def test_the_script_warns_where_scikit_learn_may_differ():
    moons = points_of("moons", count=40)
    assert "not a valid kernel" in script(train(moons, Settings(space="sigmoid")))
    assert "inaccurate" in script(train(moons, Settings(space="linear", values={"C": 1e6})))
    assert "w = 0" in script(train(points_of("xor"), Settings(space="linear")))
    assert "inaccurate" not in script(train(moons, Settings(space="linear")))


def test_without_a_model_there_is_no_script():
    with pytest.raises(InputError, match="no hard margin"):
        script(train(points_of("xor"), Settings("hard", "linear")))


def assert_same_answers(trained):
    """Asserts that the script agrees with the model on every row, given in its original form."""
    names, dataset, task = run(trained), trained.dataset, trained.settings.task
    rows = np.array([dataset.cells(c) for c in trained.feature_columns], dtype=object).T
    for place, column in enumerate(trained.feature_columns):
        if dataset.types[column].kind != "date":
            rows[np.isnan(dataset.points[:, column]), place] = np.nan
    rows = rows.astype(names["X"].dtype)
    if "predict" not in names:
        ours = answers(trained, dataset.points)
        assert names["f"](rows) == approx(ours, abs=1e-3 * np.abs(ours).max() + 1e-9)
        return
    is_binary = task.needs_classes and len(dataset.class_names) == 2
    ours = 2 * trained.predicted - 1 if is_binary else trained.predicted
    assert names["predict"](rows).tolist() == ours.tolist()


def test_where_b_is_not_unique_the_script_takes_ours():
    dataset = Dataset(*load_breast_cancer(return_X_y=True))
    settings = Settings(values={"C": 0.1}, standardise=True, class_weights="balanced")
    trained = train(dataset, settings)
    assert trained.fits[0].b_interval and not len(trained.mistakes)
    assert_same_answers(trained)


def awkward(seed):
    """Returns a small problem on a grid, with many ties and optima that are not unique."""
    random = np.random.default_rng(seed)
    count, classes = random.integers(4, 25), random.choice([2, 2, 3, 4])
    points = random.integers(0, 4, (count, random.integers(2, 5))) * random.choice([0.1, 1, 30])
    dataset = Dataset(
        points + random.normal(size=points.shape) * random.choice([0, 0.3]),
        np.arange(count) % classes,
        tuple("abcd"[:classes]),
        weights=random.choice([0.3, 1, 2], count) if seed % 3 == 0 else None,
        is_test=np.arange(count) >= max(4, count - 3),
    )
    return dataset, Settings(
        list(MODELS)[seed % len(MODELS)],
        random.choice(["linear", "polynomial", "gaussian", "laplacian", "sigmoid"]),
        {
            "C": 10.0 ** random.integers(-4, 4),
            "nu": random.choice([0.25, 0.5, 1]),
            "update_limit": 50,
        },
        standardise=bool(random.integers(2)),
        class_weights=["balanced", ()][random.integers(2)],
        multiclass=random.choice(["one-vs-one", "one-vs-rest"]),
    )


@pytest.mark.parametrize("seed", range(135))
def test_every_model_gives_our_answers_on_awkward_points(seed):
    trained = train(*awkward(seed))
    if not trained.fits:
        with pytest.raises(InputError, match="There is no model"):
            script(trained)
        return
    assert_same_answers(trained)


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("standardise", [True, False])
def test_words_dates_and_gaps_are_prepared_as_we_prepare_them(model, standardise):
    dataset = replace(mixed(), is_test=np.arange(60) % 6 == 0)  # "rare" is in a test row only
    gamma = 0.2 if standardise else 1e-3
    trained = train(dataset, Settings(model, values={"gamma": gamma}, standardise=standardise))
    assert "'female'" in script(trained) and "'2019-" in script(trained)
    assert_same_answers(trained)
