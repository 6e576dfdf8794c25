import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from kernelstudio.errors import InputError
from kernelstudio.formats.writers.python_script import script
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train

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
        assert names["multipliers"].tolist() == solution.fits[0].multipliers.tolist()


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
    assert assert_reproduced(solution)["multipliers"].sum() == solution.machines[0].solution.fact(
        "updates"
    )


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
    assert "indefinite" in script(train(moons, Settings(space="sigmoid")))
    assert "roughly" in script(train(moons, Settings(space="linear", values={"C": 1e6})))
    assert "roughly" not in script(train(moons, Settings(space="linear")))


def test_without_a_model_there_is_no_script():
    with pytest.raises(InputError, match="no hard margin"):
        script(train(points_of("xor"), Settings("hard", "linear")))
