"""The manual's examples of a new model and a new kernel work, and imports go one way."""

import importlib
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import grimp
import numpy as np
import pytest
from matplotlib.figure import Figure

import kernelstudio
from kernelstudio import tools
from kernelstudio.figures.theme import LIGHT
from kernelstudio.formats.writers.python_script import script
from kernelstudio.formats.writers.report import Report, solution_report
from kernelstudio.gui.stage.tool_dock import ToolDock
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.gui.state.scheduler import Scheduler
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.analysis.separability import Separability
from kernelstudio.learning.analysis.tuning import suited_settings
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels import distances, kernels
from kernelstudio.learning.models import fit, perceptron, python_source, ridge
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.learning.training import train
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import TOOLS

MANUAL = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")


@pytest.fixture
def extended(monkeypatch):
    modules = (distances, kernels, fit, python_source, perceptron, ridge)
    names = {name: value for module in modules for name, value in vars(module).items()}
    for code in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        if not code.startswith("# tools/"):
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
        return solution_report(Report(trained), Separability(), (), None)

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


def test_the_manuals_tool_draws_refuses_exports_and_keeps_its_state(qtbot, tmp_path, monkeypatch):
    for path, code in re.findall(r"```python\n# tools/(\S+)\n(.*?)```", MANUAL, re.DOTALL):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(code, encoding="utf-8")
    monkeypatch.setattr(tools, "__path__", [*tools.__path__, str(tmp_path)])
    monkeypatch.setattr(Scheduler, "is_synchronous", True)
    monkeypatch.setitem(TOOLS, "means", importlib.import_module("kernelstudio.tools.means").TOOL)
    bench = Workbench(Study(Dataset.of_classes([(1, 1), (3, 5)], [(0, 0)])))
    views = ViewArea(bench)
    dock = ToolDock(bench, views)
    for widget in (views, dock):
        qtbot.addWidget(widget)
    views.show()

    dock.open("means")
    page = dock.page
    qtbot.waitUntil(page.join.isVisible)
    with qtbot.waitSignal(bench.achieved):
        page.join.click()
    qtbot.waitUntil(lambda: bool(page.answer.strokes))
    assert views.original.view.sketch.marks[0].points.tolist() == [[2, 3], [0, 0]]
    page.exported()(figure := Figure(), LIGHT)
    assert figure.texts[0].get_text() == "The mean of each class."

    dock.open_afresh("means", "", dock.state, fills=False)
    assert dock.page is not page and dock.page.join.isChecked()
    bench.reset(Study())
    qtbot.waitUntil(lambda: dock.page.notice.text.text() == "Place points of both classes.")
    bench.live.stop()


def test_launch_imports_only_the_declarations_of_the_tools():
    code = "import sys, kernelstudio.gui.window.main_window; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    found = {
        name
        for name in loaded
        if name.startswith(("kernelstudio.tools.", "kernelstudio.gui.tools."))
    }
    declared = ("catalogue", "declaration", *(name.replace("-", "_") for name in TOOLS))
    assert found == {f"kernelstudio.tools.{name}" for name in declared}
