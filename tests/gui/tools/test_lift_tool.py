import pytest
from PySide6.QtCore import Qt

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.study import Camera, Study
from kernelstudio.tools.lift import page as lift

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tool(qtbot, bench, open_tool, solved):
    bench.reset(EXAMPLES["lifting-xor"].study())
    tool = open_tool("lift")
    solved(bench)
    qtbot.waitUntil(tool.play.isEnabled)
    return tool


def test_the_scrubber_moves_through_the_story_from_the_keyboard(qtbot, tool, achieved):
    told, pictures = [], []
    for _ in range(10):
        qtbot.keyClick(tool.scrubber, Qt.Key.Key_PageUp)
        told.append(tool.narration.text())
        pictures.append(tool.context.lifted.grab().toImage())
    assert ["bends" in told[1], "moves in" in told[4], "goes back down" in told[9]] == [True] * 3
    assert pictures[1] != pictures[4] != pictures[9]
    assert set(achieved) == {"lift-scrubbed", "lift-played"}


def test_play_runs_to_the_end_and_then_starts_again(qtbot, tool, achieved, monkeypatch):
    monkeypatch.setattr(lift, "SECONDS", 0.2)
    qtbot.mouseClick(tool.play, LEFT)
    qtbot.waitUntil(lambda: not tool.is_playing)
    assert tool.film.time == 1
    assert achieved == ["lift-played"]
    monkeypatch.setattr(lift, "SECONDS", 1000)
    qtbot.mouseClick(tool.play, LEFT)
    qtbot.waitUntil(lambda: tool.film.time < 0.5)
    tool.hide()
    assert not tool.is_playing


def test_it_turns_with_the_lifted_view_and_survives_a_change_of_theme(qtbot, bench, solved, tool):
    tool.scrubber.setValue(500)
    qtbot.keyClick(tool.context.lifted, Qt.Key.Key_Left)
    camera = tool.film.viewport.camera
    appearance.set_theme("dark")
    solved(bench)
    assert tool.film.viewport.camera == camera
    assert tool.film.viewport.geometry.plane
    assert camera.azimuth == bench.study.view.camera.azimuth != Camera().azimuth


def test_without_points_it_says_so_and_offers_nothing(qtbot, bench, tool):
    qtbot.mouseClick(tool.play, LEFT)
    bench.reset(Study())
    qtbot.waitUntil(lambda: "no points" in tool.narration.text())
    assert not (tool.is_playing or tool.play.isEnabled() or tool.save.isEnabled())
