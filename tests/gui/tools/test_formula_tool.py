import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def tool(qtbot, bench, open_tool):
    bench.reset(Study.of_preset(PresetChoice("xor")))
    return open_tool("formula")


def enter(qtbot, tool, text):
    tool.edit.line.selectAll()
    qtbot.keyClicks(tool.edit.line, text)
    qtbot.keyClick(tool.edit.line, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: text in tries(tool))


def tries(tool):
    items = map(tool.tries.topLevelItem, range(tool.tries.topLevelItemCount()))
    return {item.text(0): item.text(1) for item in items}


def click_row(qtbot, formulas, row):
    place = formulas.visualItemRect(formulas.topLevelItem(row)).center()
    qtbot.mouseClick(formulas.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_each_try_is_listed_with_whether_it_separates(qtbot, tool, achieved):
    enter(qtbot, tool, "x1 + x2")
    assert tool.finding.verdict.headline == "This formula does not separate the points"
    assert set(achieved) == {"formula-tried"}
    enter(qtbot, tool, "1/x1")
    enter(qtbot, tool, "|x1 - x2|")
    assert tries(tool) == {"|x1 - x2|": "yes", "1/x1": "cannot be used", "x1 + x2": "no"}
    assert tool.finding.verdict.advice == "The margin is 0.5, measured in the feature space."
    assert "formula-separates" in achieved
    qtbot.keyClick(tool.tries, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[-1] == "x1 + x2\tno"
    QApplication.clipboard().clear()


def test_earlier_tries_are_judged_again_on_new_points(qtbot, bench, tool):
    enter(qtbot, tool, "x1 x2")
    enter(qtbot, tool, "x1^2 + x2^2")
    assert tries(tool) == {"x1 x2": "yes", "x1^2 + x2^2": "no"}
    bench.edit("Circles", bench.study.with_dataset(PresetChoice("circles").dataset()))
    qtbot.waitUntil(lambda: tries(tool) == {"x1 x2": "no", "x1^2 + x2^2": "yes"})


def test_a_click_on_a_starter_or_an_earlier_try_puts_it_to_work(qtbot, bench, tool):
    click_row(qtbot, tool.starters, 1)
    assert (bench.study.settings.space, bench.study.settings.formula) == ("typed-lift", "x1*x2")
    qtbot.waitUntil(lambda: "x1*x2" in tries(tool))
    tool.spaces["typed-kernel"].click()
    click_row(qtbot, tool.starters, 0)
    assert (bench.study.settings.space, tool.edit.line.text()) == ("typed-kernel", "(x·z + 1)^3")
    qtbot.waitUntil(lambda: "(x·z + 1)^3" in tries(tool))
    tool.tabs.setCurrentWidget(tool.tries)
    click_row(qtbot, tool.tries, len(tries(tool)) - 1)
    assert bench.study.settings.formula == "x1*x2"
    assert tool.spaces["typed-lift"].isChecked()


def test_the_last_finding_is_greyed_out_while_the_formula_cannot_be_read(qtbot, tool):
    enter(qtbot, tool, "x1 x2")
    qtbot.keyClicks(tool.edit.line, "+(")
    qtbot.keyClick(tool.edit.line, Qt.Key.Key_Return)
    assert not tool.finding.isEnabled()
    qtbot.keyClick(tool.edit.line, Qt.Key.Key_Escape)
    assert tool.finding.isEnabled()
