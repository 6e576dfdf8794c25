"""Every tool, on studies other than two classes in the plane."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset, Roles
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study, ViewOptions
from kernelstudio.tools.catalogue import TOOLS
from tests.learning.data.mixed import mixed_studies

pytestmark = pytest.mark.usefixtures("synchronous")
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


# For each of STUDIES in turn: whether the tab shows results (+), or says what it needs (-).
SHOWN = {
    "perceptron": "-++-----",
    "dual problem": "++++++++",
    "dual points": "+++++++-",
    "dual f": "-++-----",
    "smo": "-+------",
    "path": "++------",
    "losses curves": "+++--+--",
    "losses boundaries": "-++-----",
    "lift": "++++++++",
    "formula": "-++-----",
    "trick": "-++-----",
    "mercer": "+++++++-",
    "cover": "-++-----",
    "bumps": "+++++++-",
    "held-out results": "++++-++-",
    "held-out map": "++++++++",
    "held-out point": "++++-++-",
    "held-out features": "++++-+--",
}


@pytest.mark.parametrize(
    ("name", "tab"), [(tool.name, tab.name) for tool in TOOLS.values() for tab in tool.tabs]
)
def test_a_tool_draws_any_study_or_says_what_it_needs(bench, open_tool, name, tab):
    outcomes = ""
    for study in STUDIES:
        bench.reset(study)
        bench.select([0] * (tab == "point"))
        page, figure = open_tool(name, tab), Figure()
        page.exported()(figure, LIGHT)
        figure.draw_without_rendering()
        words = [text.get_text() for text in figure.findobj(Text)]
        assert "Solving…" not in (page.refusal, *words)
        assert page.notice.isVisible() == bool(page.refusal) != page.body.isVisible()
        assert (
            words == [page.refusal]
            if page.refusal
            else figure.axes or figure.texts or figure.artists
        )
        outcomes += "-" if page.refusal else "+"
    assert outcomes == SHOWN.get(f"{name} {tab}", SHOWN.get(name))


def test_the_duals_table_lists_the_chosen_pair_under_the_studys_own_numbers(
    qtbot, bench, open_tool
):
    bench.reset(STUDIES[0])
    tool = open_tool("dual", "points")
    table = tool.table
    qtbot.waitUntil(lambda: len(table.cells.keys) == 20)
    assert table.cells.columns[0].values.tolist() == list(range(11, 31))
    assert not tool.remove.isEnabled()
    first = table.visualRect(table.cells.index(0, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert tool.bench.selection.tolist() == [10]


def test_mercers_test_takes_all_the_features(qtbot, bench, open_tool):
    bench.reset(STUDIES[0])
    tool = open_tool("mercer")
    qtbot.waitUntil(lambda: tool.inspection is not None)
    assert tool.inspection.report.rank == 4


def test_the_animated_lift_offers_two_columns_of_many(qtbot, bench, open_tool):
    bench.reset(STUDIES[0])
    tool = open_tool("lift")
    assert (tool.offer.isVisible(), tool.play.isEnabled()) == (True, False)
    qtbot.mouseClick(tool.offer.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(tool.play.isEnabled)
    assert not tool.offer.isVisible()


@pytest.mark.parametrize(
    ("name", "tab"), [(tool.name, tab.name) for tool in TOOLS.values() for tab in tool.tabs]
)
def test_a_tool_draws_words_dates_and_gaps_or_says_what_it_needs(bench, open_tool, name, tab):
    for study in mixed_studies(count=20):
        bench.reset(study)
        page, figure = open_tool(name, tab), Figure()
        page.exported()(figure, LIGHT)
        figure.draw_without_rendering()
        words = [text.get_text() for text in figure.findobj(Text)]
        assert not any("nan" in text.lower().split() or "Solving…" in text for text in words)
        assert page.notice.isVisible() == bool(page.refusal) != page.body.isVisible()
