import io

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PySide6.QtCore import Qt

from kernelstudio.figures.theme import GREYSCALE
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.overfitting.page import OverfittingTool

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PATIENCE = 60_000


@pytest.fixture
def opened(qtbot, bench, solved):
    tools = []  # qtbot holds its widgets only weakly

    def show(settings=None, preset="moons", **values):
        values = {"count": 30, "noise": 0.3} | values if preset == "moons" else values
        bench.reset(Study.of_preset(PresetChoice(preset, values), settings))
        tools.append(tool := OverfittingTool(bench))
        qtbot.addWidget(tool)
        tool.resize(400, 600)
        tool.show()
        solved(bench)
        return tool

    yield show


def change(bench, **values):
    bench.edit("change", bench.study.with_settings(bench.study.settings.with_values(**values)))


def move(bench, place):
    bench.edit("move", bench.study.with_dataset(bench.study.dataset.moved([0], [place])))


def table(qtbot, page):
    def is_ready():
        return page.bench.live.is_current and "…" not in page.canvas.view.caption()

    qtbot.waitUntil(is_ready, timeout=PATIENCE)
    return {name: tuple(values) for name, *values in page.canvas.view.rows()}


def exported(painter):
    figure, svg = Figure((5, 5)), io.StringIO()
    painter(figure, GREYSCALE)
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return svg.getvalue()


def test_a_pinned_solution_stays_while_the_live_one_changes(qtbot, opened, bench, achieved):
    page = opened(Settings(values={"gamma": 50, "C": 100})).comparison
    qtbot.mouseClick(page.pin, LEFT)
    change(bench, gamma=0.5)
    rows = table(qtbot, page)
    assert achieved == ["solution-pinned"] and rows["γ"] == ("50", "0.5")
    scenes = page.pinned, bench.live.solved
    for column, (solved, line) in enumerate(zip(scenes, page.canvas.view.boundaries, strict=True)):
        fit = solved.classifier
        assert np.abs(fit.function(line.vertices)).max() < 0.02 and len(line.vertices) > 50
        assert rows["Support vectors"][column] == str(len(fit.support_vectors))
        assert rows["Right in training"][column] == f"{100 - len(fit.mistakes) / 0.3:.0f}%"
        accuracy = cross_validated(bench.study.dataset, solved.study.settings).accuracy
        assert rows["Cross-validated"][column] == f"{100 * accuracy:.0f}%"


def test_a_pin_survives_a_change_of_theme_and_can_be_restored_or_dropped(qtbot, opened, bench):
    page = opened().comparison
    before = bench.study
    qtbot.mouseClick(page.pin, LEFT)
    assert not page.restore.isEnabled()
    move(bench, (0, 0))
    appearance.set_theme("dark")
    assert table(qtbot, page)["C"] == ("1", "1") and "as they were then" in page.note.text()
    qtbot.mouseClick(page.restore, LEFT)
    assert bench.study == before
    qtbot.mouseClick(page.unpin, LEFT)
    assert table(qtbot, page)["C"] == ("", "1")
    assert not len(page.canvas.view.boundaries.pinned.vertices)


def test_there_is_nothing_to_pin_without_a_boundary(qtbot, opened):
    page = opened(Settings("hard", "linear"), "xor").comparison
    assert table(qtbot, page)["Right in training"] == ("", "–")
    assert not page.pin.isEnabled() and "no boundary" in page.note.text()


def test_a_pin_is_exported_and_goes_with_its_study(qtbot, opened, bench):
    tool = opened(Settings(values={"gamma": 12.5}))
    qtbot.mouseClick(tool.comparison.pin, LEFT)
    score, _ = table(qtbot, tool.comparison)["Cross-validated"]
    painter = tool.painter()
    bench.load("Load", Study.of_preset(PresetChoice("circles", {"count": 20})))
    assert ">12.5<" in exported(painter) and f">{score}<" in exported(painter)
    assert table(qtbot, tool.comparison)["C"] == ("", "1")


def test_three_scaled_classes_get_the_pairs_line_in_the_users_units(qtbot, opened, bench):
    page, dataset = opened(Settings(standardise=True)).comparison, bench.study.dataset
    classes = np.where(np.arange(30) % 5, dataset.classes, 2)
    three = Dataset(
        dataset.points * (2, 3) + 10, classes, ("a", "b", "c"), is_test=np.arange(30) == 1
    )
    bench.load("Load", Study(three, bench.study.settings))
    rows, trained = table(qtbot, page), bench.live.solved.trained
    line = page.canvas.view.boundaries.live.vertices
    assert len(line) > 20 and np.abs(trained.decision(line)[0]).max() < 0.02
    assert rows["Right in training"][1] == f"{100 - len(trained.mistakes) / 0.29:.0f}%"


def test_a_point_of_weight_zero_is_in_neither_score(qtbot, bench, opened):
    tool = opened()
    points = [[-2, 0], [-1, 0], [1, 0], [2, 0], [-3, 0]]
    dataset = Dataset.binary(points, [-1, -1, 1, 1, 1], weights=[1, 1, 1, 1, 0])
    bench.reset(Study(dataset, Settings(space="linear")))
    assert table(qtbot, tool.comparison)["Right in training"] == ("", "100%")
