"""The manual's examples of a new model and a new kernel are all that either takes, and its
imports point one way."""

import re
from dataclasses import replace
from pathlib import Path

import grimp
import numpy as np
import pytest

import kernelstudio
from kernelstudio.formats.writers.python_script import script
from kernelstudio.formats.writers.report import solution_report
from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels import distances, kernels
from kernelstudio.learning.models import fit, perceptron, python_source, ridge
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train

MANUAL = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


@pytest.fixture
def extended(monkeypatch):
    modules = (distances, kernels, fit, python_source, perceptron, ridge)
    names = {name: value for module in modules for name, value in vars(module).items()}
    for code in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(code, names)
    monkeypatch.setitem(MODELS, "nearest-mean", names["NearestMean"])
    monkeypatch.setitem(SPACES, "cauchy", names["Cauchy"])


def test_the_manuals_model_solves_draws_saves_and_reopens(extended, tmp_path):
    study = kernelstudio.preset("iris")
    result = study.solve(model="nearest-mean", kernel="linear")
    means = study.points.reshape(3, 50, 4).mean(axis=1)
    nearest = np.linalg.norm(study.points[:, None] - means, axis=2).argmin(axis=1)
    assert list(result.predicted) == [study.class_names[index] for index in nearest]
    result.export(tmp_path / "figure.svg")
    again = kernelstudio.load(tmp_path / "figure.svg").solve()
    assert list(again.predicted) == list(result.predicted)


def test_the_manuals_models_own_fact_reaches_the_json(extended):
    def reported(dataset):
        trained = train(dataset, Settings("nearest-mean", "linear"))
        return solution_report(trained, Separability(), ())

    iris = kernelstudio.preset("iris")._study.dataset
    first, second, _ = iris.points.reshape(3, 50, 4).mean(axis=1)
    distance = pytest.approx(np.linalg.norm(first - second))
    assert reported(iris)["machines"][0]["distance_of_means"] == distance
    pair = Dataset(iris.points[:100], iris.classes[:100])
    assert reported(pair)["distance_of_means"] == distance


def test_the_manuals_model_and_kernel_are_copied_as_python(extended):
    dataset = kernelstudio.preset("moons", count=30)._study.dataset
    trained, names = train(dataset, Settings("nearest-mean", "cauchy")), {}
    exec(script(trained), names)
    assert names["f"](dataset.points) == pytest.approx(trained.fits[0].decision)


@pytest.mark.parametrize("shift", [0, 1000])
def test_the_manuals_kernel_gets_a_gamma_from_the_distances_between_points(extended, shift):
    moons = kernelstudio.preset("moons")._study.dataset
    dataset = replace(moons, points=50 * moons.points + shift)
    cauchy, gaussian = (
        suited_settings(dataset, Settings(space=name)) for name in ("cauchy", "gaussian")
    )
    assert cauchy.values["gamma"] == gaussian.values["gamma"]
    assert len(train(dataset, cauchy).mistakes) <= 2


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("kernelstudio", cache_dir=None)
    cycles = [
        (module, imported)
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if graph.chain_exists(imported, module)
    ]
    assert len(graph.modules) > 100 and not cycles
