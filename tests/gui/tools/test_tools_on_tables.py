"""Every tool, on studies that are more than two classes in the plane."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.tools.catalogue import tool_class
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study, ViewOptions

TABLE = load_iris()
IRIS = Dataset(TABLE.data[::5], TABLE.target[::5], ("a", "b", "c"))
PETALS = replace(IRIS, roles=Roles(frozenset({0, 1})))
LAST_PAIR = ViewOptions(pair=Pair(1, 2))
STUDIES = [
    Study(IRIS, Settings(space="linear"), LAST_PAIR),
    Study(PETALS, Settings(standardise=True, multiclass="one-vs-rest")),
    Study(replace(PETALS, is_test=np.arange(30) % 4 == 0), Settings("logistic", "polynomial")),
    Study(Dataset(IRIS.points[:, :2], None), Settings("svr", "parabola")),
    Study(Dataset(IRIS.points[:4], None), Settings("pca", "polynomial")),
    Study(Dataset(IRIS.points[:, :1], IRIS.classes % 2), Settings("least-squares", "product")),
    Study(Dataset(IRIS.points, None), Settings("one-class")),
    Study(IRIS, Settings(space="product")),
]


@pytest.fixture
def opened(qtbot, bench, synchronous):
    def open_tool(name):
        tool = tool_class(name)(bench)
        qtbot.addWidget(tool)
        tool.resize(400, 620)
        tool.show()
        return tool

    return open_tool


def show(qtbot, tool, study):
    tool.bench.load("", study)
    qtbot.waitUntil(lambda: tool.bench.live.is_current and not tool.is_catching_up)


@pytest.mark.parametrize(
    "name",
    [
        *("perceptron", "dual", "formula", "trick", "mercer", "cover"),
        *("smo", "path", "losses", "bumps"),
    ],
)
def test_a_tool_draws_any_study_or_says_what_it_needs(qtbot, opened, name):
    tool = opened(name)
    for study in STUDIES:
        show(qtbot, tool, study)
        for tab in range(tool.tabs.count()) if name in ("perceptron", "dual", "losses") else ():
            tool.show_tab(tab)
        figure = Figure()
        tool.exported()(figure, LIGHT)
        assert figure.axes or figure.texts or figure.artists
        assert bool(tool.notice and tool.notice.isVisible()) == bool(tool.needs.unmet(study))


def test_the_duals_table_lists_the_chosen_pair_under_the_studys_own_numbers(qtbot, opened):
    tool = opened("dual")
    tool.show_tab(1)
    show(qtbot, tool, STUDIES[0])
    table = tool.points_page.table
    qtbot.waitUntil(lambda: len(table.cells.keys) == 20)
    assert table.cells.columns[0].values.tolist() == list(range(11, 31))
    assert not tool.remove.isEnabled()
    first = table.visualRect(table.cells.index(0, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert tool.bench.selection.tolist() == [10]


def test_mercers_test_takes_all_the_features(qtbot, opened):
    tool = opened("mercer")
    show(qtbot, tool, STUDIES[0])
    qtbot.waitUntil(lambda: tool.inspection is not None)
    assert tool.inspection.report.rank == 4


def test_the_animated_lift_offers_two_columns_of_many(qtbot, opened):
    tool = opened("lift")
    show(qtbot, tool, STUDIES[0])
    assert (tool.offer.isVisible(), tool.play.isEnabled()) == (True, False)
    qtbot.mouseClick(tool.offer.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(tool.play.isEnabled)
    assert not tool.offer.isVisible()
