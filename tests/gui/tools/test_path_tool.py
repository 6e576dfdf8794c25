from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, Qt

from kernelstudio import notation
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.study import Study

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton
MOONS = Study.of_preset(PresetChoice("moons", {"count": 16}), Settings())


@pytest.fixture
def tool(qtbot, bench, open_tool):
    bench.reset(MOONS)
    tool = open_tool("path")
    qtbot.waitUntil(lambda: len(tool.chart.figure.axes) == 3)
    return tool


def test_scrubbing_sets_c_as_one_undo_step_and_keeps_the_path(qtbot, bench, tool, settle):
    chart, curves = tool.chart, tool.answer

    def at(C):
        return QPoint(round(chart.figure.axes[0].transData.transform((C, 1))[0]), 60)

    qtbot.mousePress(chart, LEFT, pos=at(0.1))
    assert pytest.approx(0.1, rel=0.06) == bench.study.settings.C
    qtbot.mouseMove(chart, QPoint(1, 60))
    assert bench.study.settings.C == 1e-3
    qtbot.mouseMove(chart, at(300))
    qtbot.mouseRelease(chart, LEFT, pos=at(300))
    assert pytest.approx(300, rel=0.06) == bench.study.settings.C
    assert settle(tool).answer is curves and bench.history.count() == 1
    bench.history.undo()
    assert bench.study.settings.C == 1


def test_the_drawn_chords_agree_with_the_solver_between_their_nodes(tool, monkeypatch):
    monkeypatch.setattr(notation, "_current", notation.Notation(margin_factor=2))
    figure, curves = Figure(), tool.answer
    tool.exported()(figure, LIGHT)
    margin, count = figure.axes[1].lines[-1], figure.axes[2].lines[1]

    def chord(nodes, C):
        x, y = np.log(nodes.T)
        (found,) = np.nonzero((x[:-1] <= np.log(C)) & (np.log(C) < x[1:]))
        return (
            np.exp(np.interp(np.log(C), x[found[0] :][:2], y[found[0] :][:2])) if len(found) else 0
        )

    for C in 10 ** np.random.default_rng(0).uniform(-3, 3, 60):
        fit = solve(MOONS.dataset, MOONS.settings.with_values(C=C)).svm
        drawn = [chord(line, C) for line in curves.multipliers]
        assert drawn == pytest.approx(fit.multipliers, rel=0.006, abs=curves.floor)
        assert chord(margin.get_xydata(), C) == pytest.approx(2 * fit.margin, rel=0.003)
        assert count.get_ydata()[np.searchsorted(count.get_xdata(), C) - 1] == len(
            fit.support_vectors
        )


def test_a_dragged_point_veils_the_path_until_it_is_let_go(qtbot, bench, tool, settle):
    moved = MOONS.dataset.moved([0], [(0.4, 0.2)])
    bench.begin_gesture("")
    bench.edit("", MOONS.with_dataset(moved))
    qtbot.waitUntil(lambda: tool.is_stale)
    bench.end_gesture()
    assert not settle(tool).is_stale
    assert tool.answer.path.solution.dataset == moved


def test_it_says_so_when_the_views_show_another_optimum(bench, tool, settle):
    twins = Dataset.of_classes([(1, 1), (1, 1)], [(0, 0)])
    study, notes = Study(twins, Settings("soft", "linear", {"C": 5})), []
    for multipliers in ((1.0, 0.0, 1.0), (0.0, 1.0, 1.0)):
        bench.reset(replace(study, multipliers=multipliers))
        notes.append(settle(tool).note.text())
    assert any("not unique" in note for note in notes)
    bench.reset(MOONS)
    assert "not unique" not in settle(tool).note.text()


def test_a_c_beyond_the_slider_widens_the_path(bench, tool, settle):
    bench.edit("", MOONS.with_settings(Settings(values={"C": 1e-6})))
    assert settle(tool).answer.path.edges[0] == 1e-6


def test_the_hulls_are_switched_on_in_the_original_space(qtbot, bench, tool, settle):
    assert not tool.hulls.isEnabled() and "linear kernel" in tool.hulls.text()
    bench.edit("", MOONS.with_space("linear"))
    settle(tool)
    qtbot.mouseClick(tool.hulls, LEFT, pos=QPoint(8, tool.hulls.height() // 2))
    assert bench.study.shows("hulls")


def test_it_says_where_there_is_no_path(qtbot, bench, tool, settle):
    bench.edit("", MOONS.with_space("sigmoid"))
    assert "not a valid kernel" in settle(tool).notice.text.text() and not tool.answer
    bench.edit("", MOONS.with_model("hard"))
    assert "Choose the soft-margin SVM" in tool.notice.text.text()
    qtbot.mouseClick(tool.notice.classify, LEFT)
    assert settle(tool).answer and tool.notice.isHidden()


def test_taking_the_soft_margin_for_points_without_classes_leads_somewhere(qtbot, bench, tool):
    curve = Dataset([[0, 0], [1, 1], [2, 0]], classes=None)
    bench.edit("", Study(curve, Settings("svr")))
    qtbot.mouseClick(tool.notice.classify, LEFT)
    assert not tool.notice.classify.isVisible() and bench.study.dataset.classes.tolist() == [
        0,
        0,
        0,
    ]
