import pytest
from PySide6.QtCore import Qt

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study
from tests.gui.tools.hand import marked


def moons(count):
    return PresetChoice("moons", {"count": count}).dataset()


@pytest.fixture
def opened(qtbot, bench, open_tool):
    def open_on(dataset):
        bench.reset(Study(dataset))
        tool = open_tool("cover")
        qtbot.waitUntil(lambda: bool(tool.finding.verdict.headline), timeout=60_000)
        return tool

    return open_on


def run(qtbot, tool):
    qtbot.mouseClick(tool.run, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not tool.is_running, timeout=60_000)


def test_eight_points_give_covers_count(qtbot, opened, achieved):
    tool = opened(moons(8))
    run(qtbot, tool)
    assert tool.reading.text() == "58 of all 256 labellings are separable. Cover’s formula says 58."
    qtbot.keyClick(tool.dimension, Qt.Key.Key_Right)
    assert tool.lift.text().endswith("(x1, x2, x1²)")
    assert "128 of all 256" in tool.reading.text()
    assert (tool.finding.verdict.tone, achieved) == ("good", ["cover-finished"])


def test_moving_a_point_into_line_is_noticed_and_counted_again(qtbot, bench, opened):
    dataset = moons(8)
    tool = opened(dataset)
    run(qtbot, tool)
    middle = (dataset.points[1] + dataset.points[6]) / 2
    bench.edit("Move", bench.study.with_dataset(dataset.moved([3], middle)))
    qtbot.waitUntil(lambda: "56 of all 256" in tool.reading.text(), timeout=60_000)
    assert "Points 2, 4 and 7 lie on one line" in tool.finding.verdict.advice
    assert marked(tool, "chosen") == bench.study.dataset.points[[1, 3, 6]].tolist()


def test_a_large_set_is_sampled_and_a_cancelled_run_can_be_continued(qtbot, opened, achieved):
    tool = opened(moons(500))
    assert "40 of the 500 points are used. The limit is 100." in tool.sample.text()
    tool.labellings.setCurrentIndex(0)
    qtbot.mouseClick(tool.run, Qt.MouseButton.LeftButton)
    assert tool.run.text() == "Cancel"
    qtbot.mouseClick(tool.run, Qt.MouseButton.LeftButton)
    assert (tool.is_running, achieved) == (False, [])
    run(qtbot, tool)
    assert "of 200 random labellings" in tool.reading.text()
    assert tool.run.text() == "Run again"


def test_a_tiny_share_is_said_in_words_and_its_interval_is_rounded_outwards(qtbot, opened):
    tool = opened(moons(40))
    assert "less than 0.1% of all labellings" in tool.reading.text()
    tool.labellings.setCurrentIndex(0)
    run(qtbot, tool)
    assert "0% to 1.9%" in tool.reading.text()  # Wilson's interval for 0 of 200 ends at 1.885%


def test_it_can_take_just_the_selected_points(qtbot, bench, opened):
    tool = opened(moons(500))
    tool.only_selected.click()
    assert not tool.run.isEnabled()
    bench.select([3, 90, 200, 410])
    run(qtbot, tool)
    assert tool.trial.used.tolist() == [3, 90, 200, 410]
    assert "14 of all 16" in tool.reading.text()


def test_hiding_the_tool_stops_its_run(qtbot, opened):
    tool = opened(moons(60))
    qtbot.mouseClick(tool.run, Qt.MouseButton.LeftButton)
    assert tool.is_busy
    tool.hide()
    assert not tool.is_busy


def test_with_no_points_it_asks_for_some(opened):
    tool = opened(Dataset())
    assert "Add at least 3 points" in tool.finding.verdict.advice
    assert not tool.run.isEnabled()
