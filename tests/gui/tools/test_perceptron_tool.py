from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from PySide6.QtCore import QPoint, Qt

from kernelstudio.figures.theme import DARK, GREYSCALE
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Limits, Study, ViewOptions
from tests.gui.tools.hand import click, drag, marked, on_screen

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton
LINE, STEPS, ORDERS = "line", "steps", "orders"


@pytest.fixture
def opened(bench, open_tool):
    def open_on(preset, tab, space="linear", **values):
        bench.reset(Study.of_preset(PresetChoice(preset, values), Settings("soft", space)))
        return open_tool("perceptron", tab)

    return open_on


def type_equation(qtbot, page, *texts):
    for box, text in zip(page.equation.boxes, texts, strict=True):
        box.selectAll()
        qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def plain(widget):
    return widget.text().replace("\N{NO-BREAK SPACE}", " ")


def test_dragging_the_handles_separates_the_points_and_swapping_sides_undoes_it(
    qtbot, opened, achieved
):
    page = opened("li-hang-3", LINE)
    assert "misclassifies" in page.own_text.text() and not achieved
    drag(qtbot, page, page.line.ends[0], (1, 2))
    drag(qtbot, page, page.line.ends[1], (4, 2))
    assert page.line.ends == pytest.approx(np.array([[1, 2], [4, 2]]), abs=0.03)
    assert "separates" in page.own_text.text() and achieved[-1] == "line-separates"
    qtbot.mouseClick(page.flip, LEFT)
    assert "misclassifies 3" in page.own_text.text() and len(marked(page, "mistake")) == 3


def test_the_line_follows_the_mouse_before_it_is_let_go_and_a_click_only_selects(
    qtbot, opened, bench
):
    page = opened("li-hang-3", LINE)
    type_equation(qtbot, page, "0", "1", "-2")
    qtbot.mouseClick(page.sketchpad.canvas, LEFT, pos=on_screen(page, (4, 3)))
    assert bench.selection.tolist() == [1] and page.line.b == pytest.approx(-2)
    qtbot.mousePress(page.sketchpad.canvas, LEFT, pos=on_screen(page, (2.5, 2)))
    qtbot.mouseMove(page.sketchpad.canvas, on_screen(page, (2.5, 3.4)))
    assert marked(page, "mistake") == [[3, 3], [4, 3]]
    qtbot.mouseRelease(page.sketchpad.canvas, LEFT)


def test_keys_slide_and_turn_the_line(qtbot, opened):
    page = opened("li-hang-3", LINE)
    type_equation(qtbot, page, "0", "1", "-2")
    qtbot.keyClick(page.sketchpad.canvas, Qt.Key.Key_Up)
    assert page.line.b < -2.01
    for _ in range(15):
        qtbot.keyClick(page.sketchpad.canvas, Qt.Key.Key_PageDown)
    assert [box.text() for box in page.equation.boxes[:2]] == ["0.70711", "0.70711"]


def test_a_typed_line_is_measured_against_the_revealed_svm(qtbot, opened, settle, achieved):
    tool = opened("li-hang-3", LINE, "gaussian")
    page = tool
    type_equation(qtbot, page, "1", "1", "-3")
    assert "margin of 1/√2" in page.own_text.text() and not page.svm_text.text()
    dashed = [stroke.outline.vertices for stroke in page.sketchpad.sketch.strokes if stroke.dashes]
    assert [set(each.sum(axis=1).round(9)) for each in dashed] == [{4}, {2}]
    page.reveal.click()
    assert plain(settle(tool).svm_text) == (
        "Your margin is 50% of the widest margin, √2.\n"
        "The hard-margin SVM's line is (1/2)·x1 + (1/2)·x2 − 2 = 0."
    )
    assert "svm-revealed" in achieved and marked(page, "on-margin") == [[3, 3], [1, 1]]
    type_equation(qtbot, page, "1/2", "1/2", "-2")
    assert page.svm_text.text().startswith("You found")


@pytest.mark.parametrize(
    ("texts", "words"), [(("0", "0", "1"), "no line"), (("1", "one", "1"), "not a number")]
)
def test_a_bad_equation_is_refused_and_the_line_stays(qtbot, opened, texts, words):
    page = opened("li-hang-3", LINE)
    before = page.line
    type_equation(qtbot, page, *texts)
    assert words in page.own_text.text() and page.line == before


def test_a_line_typed_out_of_sight_comes_back_with_a_click(qtbot, opened):
    page = opened("li-hang-3", LINE)
    type_equation(qtbot, page, "0", "1", "-1e14")
    assert "outside the picture" in page.own_text.text()
    qtbot.mouseClick(page.sketchpad.canvas, LEFT, pos=on_screen(page, (2, 2)))
    assert "separates" in page.own_text.text()


def test_zooming_keeps_the_users_line_and_brings_its_handles_into_reach(
    qtbot, opened, settle, bench
):
    tool = opened("li-hang-3", LINE)
    type_equation(qtbot, tool, "1", "1", "-4")
    bench.set_view(ViewOptions(Limits(1.9, 2.1, 1.9, 2.1)))
    line = settle(tool).line
    assert (*line.w, line.b) == pytest.approx((1, 1, -4)) and np.abs(line.ends - 2).max() < 0.1


def test_revealing_on_xor_says_that_no_line_separates(opened, settle):
    tool = opened("xor", LINE)
    tool.reveal.click()
    assert "not linearly separable" in settle(tool).svm_text.text()


def test_stepping_through_li_hangs_example_gives_the_books_table(qtbot, opened, settle, achieved):
    tool = opened("li-hang-3", STEPS)
    page, chosen, states = tool, [], []
    for _ in range(7):
        choice, w, b = plain(page.update_text).splitlines()
        chosen.append(int(choice.split("Point ")[1][0]))
        states.append((w.split("= ")[-1], b.split("= ")[-1]))
        assert marked(page, "chosen") == [[3, 3] if chosen[-1] == 1 else [1, 1]]
        qtbot.mouseClick(page.player.forward, LEFT)
        settle(tool)
    assert chosen == [1, 3, 3, 3, 1, 3, 3]
    ws, bs = (3, 2, 1, 0, 3, 2, 1), ("1", "0", "−1", "−2", "−1", "−2", "−3")
    assert states == [(f"({w}, {w})", b) for w, b in zip(ws, bs, strict=True)]
    assert "converged after 7 updates" in page.state_text.text()
    assert set(achieved) == {"perceptron-stepped", "perceptron-converged"}
    qtbot.mouseClick(page.player.back, LEFT)
    assert "(2, 2) + (−1)·(1, 1) = (1, 1)" in plain(settle(tool).update_text)


def test_playing_on_xor_shows_the_same_picture_again_and_says_that_it_cycles(
    qtbot, opened, settle, achieved
):
    tool = opened("xor", STEPS)
    page = tool
    page.player.speed.setCurrentText("100/s")
    qtbot.mouseClick(page.player.play, LEFT)
    qtbot.waitUntil(lambda: not page.player.play.isChecked(), timeout=30_000)
    assert "is in a cycle" in settle(tool).state_text.text() and "perceptron-cycled" in achieved
    last = page.sketchpad.canvas.grab().toImage()
    page.player.slider.setValue(page.player.slider.value() - page.answer.replay.cycle.length)
    assert settle(tool).sketchpad.canvas.grab().toImage() == last
    qtbot.keyClick(page.player.slider, Qt.Key.Key_Left)
    assert settle(tool).sketchpad.canvas.grab().toImage() != last


def test_scrubbing_the_chart_or_hiding_the_tool_pauses_it(qtbot, opened, settle):
    tool = opened("li-hang-3", STEPS)
    page = tool
    page.player.play.click()
    qtbot.mouseClick(page.history, LEFT, pos=QPoint(page.history.width() - 2, 20))
    assert settle(tool).answer.position == 7 and not page.player.play.isChecked()
    page.player.play.click()
    assert page.player.slider.value() == 0
    tool.hide()
    assert not page.player.play.isChecked()


@pytest.mark.parametrize(
    ("space", "update"), [("squared-difference", "w + y·φ(x)"), ("gaussian", "κ(point 1, x)")]
)
def test_a_lift_or_a_kernel_makes_the_perceptron_converge_on_xor(opened, settle, space, update):
    tool = opened("xor", STEPS, space)
    assert update in tool.update_text.text()
    tool.player.to_end.click()
    assert "converged" in settle(tool).state_text.text()


def test_the_end_of_the_run_follows_a_moved_point_but_other_points_start_afresh(
    opened, settle, bench
):
    tool = opened("li-hang-3", STEPS)
    tool.player.to_end.click()
    settle(tool)
    bench.edit("Move", bench.study.with_dataset(bench.study.dataset.moved([2], [2, 2])))
    assert settle(tool).answer.has_converged and tool.answer.position > 7
    bench.edit("Add", bench.study.with_dataset(bench.study.dataset.added([0, 0], 0)))
    assert settle(tool).answer.position == 0


def test_every_overlaid_order_is_a_line_between_the_classes(qtbot, opened, settle, achieved, bench):
    tool = opened("blobs", ORDERS)
    page, dataset = tool, bench.study.dataset

    def lines():
        return [
            s.outline.vertices for s in page.sketchpad.sketch.strokes if s.name == "perceptrons"
        ]

    first = lines()
    assert len(first) == 30 and "orders-overlaid" in achieved
    for vertices in first:
        (x1, x2), offsets = vertices[-1] - vertices[0], dataset.points - vertices[0]
        assert abs(np.sign(offsets @ [-x2, x1]) @ dataset.labels) == len(dataset)
    qtbot.mouseClick(page.shuffle, LEFT)
    settle(tool)
    assert not np.array_equal(lines()[0], first[0])


def test_orders_that_all_end_alike_are_not_given_a_range(bench, open_tool):
    bench.reset(Study(Dataset.of_classes([(1, 0)], [(-1, 0)]), Settings("hard", "linear")))
    text = open_tool("perceptron", ORDERS).text.text()
    assert "It needed 2 updates. It found the same boundary each time." in text
    assert "The perceptron's margin was 1. " in text


@pytest.mark.parametrize(
    ("preset", "values", "words"),
    [("xor", {}, "never converges"), ("blobs", {"count": 2001}, "up to 2,000 points")],
)
def test_orders_say_why_there_are_none(opened, achieved, preset, values, words):
    page = opened(preset, ORDERS, **values)
    assert words in (page.refusal or page.text.text()) and not achieved
    assert not (page.sketchpad.sketch and page.sketchpad.sketch.strokes)


@pytest.mark.parametrize("tab", [LINE, STEPS, ORDERS])
def test_each_page_exports_its_words_follows_the_theme_and_survives_losing_a_class(
    opened, settle, bench, tab
):
    tool = opened("li-hang-5", tab)
    figure = Figure((6, 4))
    tool.exported()(figure, GREYSCALE)
    FigureCanvasAgg(figure).draw()
    assert {LINE: "Your line", STEPS: "At the start", ORDERS: "all 30"}[tab] in figure.texts[
        0
    ].get_text()
    appearance.set_theme("dark")
    assert settle(tool).sketchpad.canvas.grab().toImage().pixelColor(1, 1).name() == DARK.paper
    assert (
        any(key.class_index is None for key in tool.sketchpad.canvas.view.legend_keys())
        or tab == STEPS
    )
    for dataset in (bench.study.dataset.subset([0]), Dataset()):
        bench.edit("Delete", replace(bench.study, dataset=dataset))
        page = settle(tool)
        assert "both classes" in (page.refusal or page.own_text.text())
        assert page.sketchpad.canvas.view.study.dataset == dataset


@pytest.mark.parametrize("preset", ["li-hang-3", "li-hang-5", "blobs"])
def test_the_first_line_leaves_something_to_do(bench, open_tool, preset):
    study = Study.of_preset(PresetChoice(preset))
    bench.reset(replace(study, view=ViewOptions(limits=Limits(-1, 5, -1, 5))))
    assert "misclassifies" in open_tool("perceptron", LINE).own_text.text()


def test_the_exported_line_comes_with_its_equation(qtbot, opened):
    tool, figure = opened("li-hang-3", LINE), Figure((5, 5))
    type_equation(qtbot, tool, "1", "-2", "-3")
    tool.exported()(figure, GREYSCALE)
    assert figure.texts[0].get_text().startswith("Your line is x1 − 2·x2 − 3 = 0.")


@pytest.mark.parametrize("size", [(3.3, 3.3), (8, 4)])
def test_an_exported_step_names_its_marks_within_the_page(opened, settle, size):
    tool, figure = opened("watermelon", STEPS), Figure(size)
    tool.player.slider.setValue(3)
    settle(tool)
    tool.exported()(figure, GREYSCALE)
    FigureCanvasAgg(figure).draw()
    (legend,) = figure.findobj(Legend)
    names = {key.text for row in legend.rows for key in row}
    # The boundary after this update lies outside the picture, so it has no key.
    assert names == {
        "good melon",
        "bad melon",
        "previous boundary",
        "misclassified",
        "next point to correct",
    }
    assert all(figure.bbox.contains(*each) for each in legend.get_window_extent().corners())


def test_a_drag_for_the_line_adds_no_point_but_a_double_click_does(qtbot, opened, bench):
    page = opened("li-hang-3", LINE)
    type_equation(qtbot, page, "0", "1", "-2")
    drag(qtbot, page, (2, 1), (2, 1.5))
    click(qtbot, page, (3, 1))
    assert page.line.b == pytest.approx(-2.5, abs=0.02) and not bench.history.count()
    qtbot.mouseDClick(page.sketchpad.canvas, LEFT, pos=on_screen(page, (3, 1)))
    assert len(bench.study.dataset) == 4


def test_a_point_can_be_dragged_unless_the_line_lies_over_it(qtbot, opened, bench):
    page = opened("li-hang-3", LINE)
    type_equation(qtbot, page, "0", "1", "-3")
    drag(qtbot, page, (4, 3), (4, 2.5))
    assert not bench.history.count() and page.line.b == pytest.approx(-2.5, abs=0.02)
    drag(qtbot, page, (1, 1), (2, 1))
    assert bench.study.dataset.points[2] == pytest.approx([2, 1], abs=0.02)


def test_on_axes_with_different_scales_the_line_is_in_reach_and_true_to_them(
    qtbot, bench, open_tool
):
    points = PresetChoice("blobs").dataset()
    points = replace(points, points=points.points * (1, 900) + (40, 4000), feature_names=("a", "b"))
    bench.reset(Study(points, Settings(standardise=True)))
    page = open_tool("perceptron", LINE)
    tail, head = (on_screen(page, end) for end in page.line.ends)
    assert (head - tail).manhattanLength() > 200
    type_equation(qtbot, page, "0", "1", "-4000")
    is_wrong = (points.points[:, 1] > 4000) != (points.labels > 0)
    assert marked(page, "mistake") == points.points[is_wrong].tolist()
