"""What must fit beside a lesson on a screen of 1366 by 768 pixels."""

import pytest

from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.gui.canvases.view_controls import PairChooser
from kernelstudio.gui.widgets.appearance import appearance
from tests.gui.lessons.model_scripts import options


def arrive(you, lesson, step):
    you.window.lessons.start(bundled_lessons()[lesson - 1], step - 1)
    you.settle()
    you.predict(0)


@pytest.mark.parametrize("step", [2, 3])
def test_the_kernel_trick_needs_no_scrolling(you, step):
    arrive(you, 9, step)
    if step == 2:
        you.set("degree", 10)
    assert you.window.dock.pane.currentWidget().verticalScrollBar().maximum() == 0


def test_an_asymmetric_formula_is_explained_in_short_numbers_and_not_under_its_box(you):
    arrive(you, 11, 3)
    edit = you.window.kernel_panel.formula_edit
    you.type(edit.line, "x1*z2")
    for text in (you.window.status.text(), you.tool.finding.verdict.advice):
        assert "κ(x, z) = −0.162 but κ(z, x) = −1.7." in text
    assert not edit.message.isVisible()
    you.type(edit.line, "x1*z1 + 1 + 0.00001*x1")
    forward, backward = you.window.status.text().split("κ(x, z) = ")[1].split(" but κ(z, x) = ")
    assert f"{forward}." != backward
    you.type(edit.line, "x1*")
    assert edit.message.isVisible()


def test_the_lifted_views_controls_fit_beside_its_title_for_each_pair_of_irises(you):
    arrive(you, 19, 3)
    pane = you.window.views.panes["lifted"]
    chooser, switch = pane.findChild(PairChooser), you.window.views.switch
    for method in ("one-vs-rest", "one-vs-one"):
        you.choose(options(you).multiclass, method)
        for index in range(3):
            chooser.activated.emit(index)
            you.settle()
            you.qtbot.wait(1)
            assert pane.header.indexOf(switch.parentWidget()) >= 0, chooser.currentText()


def test_smo_keeps_its_slider_and_its_whole_working_in_a_presentations_type(you):
    arrive(you, 13, 2)
    page, font = you.tool, you.tool.font()
    font.setPointSizeF(12.6)
    appearance.set_type_size(16.8)
    you.window.dock.setFont(font)
    you.window.dock.setFixedSize(615, 432)
    you.wait(lambda: page.is_wide)
    you.settle()
    assert page.player.slider.width() > page.width() / 3
    for text in (page.state_text, page.working_text):
        assert not text._fitted()[1].endswith("…")
