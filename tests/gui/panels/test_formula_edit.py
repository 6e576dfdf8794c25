import pytest
from PySide6.QtCore import Qt

from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.gui.panels.formula_edit import FormulaEdit
from kernelstudio.gui.panels.kernel_panel import KernelPanel
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def edit(qtbot, bench):
    bench.reset(Study.of_preset(PresetChoice("xor")).with_space("typed-lift", "x1 x2"))
    edit = FormulaEdit(bench)
    qtbot.addWidget(edit)
    edit.show()
    edit.line.selectAll()
    return edit


def test_a_formula_is_tried_after_a_pause_and_can_be_undone(qtbot, bench, edit):
    qtbot.keyClicks(edit.line, "(x1-x2)^2")
    qtbot.waitUntil(lambda: bench.study.settings.formula == "(x1-x2)^2")
    bench.history.undo()
    assert edit.line.text() == bench.study.settings.formula == "x1 x2"


def test_a_fault_is_underlined_and_leaves_the_study_alone(qtbot, bench, edit):
    qtbot.keyClicks(edit.line, "1 + sqr(x1) + 2")
    qtbot.keyClick(edit.line, Qt.Key.Key_Return)
    assert (edit.line.fault, edit.line.cursorPosition()) == ((4, 7), 7)
    assert "sqrt" in edit.message.text()
    assert bench.study.settings.formula == "x1 x2"

    qtbot.keyClicks(edit.line, "t")
    qtbot.keyClick(edit.line, Qt.Key.Key_Return)
    assert (edit.line.fault, edit.message.isVisible()) == (None, False)
    assert bench.study.settings.formula == "1 + sqrt(x1) + 2"


def test_an_unfinished_formula_survives_other_edits_until_escape(qtbot, bench, edit):
    qtbot.keyClicks(edit.line, "(x1")
    bench.edit("Add", bench.study.with_dataset(bench.study.dataset.added((2, 2), 1)))
    assert edit.line.text() == "(x1"
    qtbot.keyClick(edit.line, Qt.Key.Key_Escape)
    assert edit.line.text() == "x1 x2"


def test_the_point_at_which_a_formula_fails_is_named(bench, edit, solved):
    edit.try_formula("1/x2")
    solved(bench)
    assert "point 1 (0, 0)" in edit.message.text()


def test_a_faulty_formula_from_a_file_is_underlined(bench, edit):
    bench.reset(bench.study.with_space("typed-kernel", "x·z +"))
    assert (edit.space, edit.line.fault) == ("typed-kernel", (4, 5))


def test_a_free_name_gets_a_slider_that_changes_the_kernel(qtbot, bench, solved):
    panel = KernelPanel(bench)
    qtbot.addWidget(panel)
    panel.show()
    bench.reset(Study.of_preset(PresetChoice("xor")).with_space("typed-lift", "x1"))
    panel.formula_edit.line.clear()
    qtbot.keyClicks(panel.formula_edit.line, "a x1 x2")
    qtbot.keyClick(panel.formula_edit.line, Qt.Key.Key_Return)
    before = solved(bench).solution.margin
    qtbot.keyClick(panel.rows["a"].slider, Qt.Key.Key_End)
    assert bench.study.settings.values["a"] == 5
    assert solved(bench).solution.margin > before
    assert loads(dumps(bench.study)) == bench.study
