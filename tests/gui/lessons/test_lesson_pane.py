import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from kernelstudio.formats.lessons.lesson_file import bundled_lessons, load_lesson
from kernelstudio.gui.window.main_window import MainWindow

LESSON = """
title = "<b>Mine</b> & co"

[[step]]
setup = { preset = "outlier", space = "linear" }
text = "<i>Look</i>"
task = "Raise C."
done_when = { C = { min = 10 }, mistakes = 0 }
may_change = ["C"]
then = "C is {C}; y is in {−1, +1}; {C.real} and {updates}."

[[step]]
text = "Paint."
task = "Add a point."
done_when = { edited = { min = 1 } }
may_change = "points"

[[step]]
tool = "mercer"
setup = { space = "sigmoid" }
text = "Test."
task = "Mend it."
done_when = { did = "kernel-passed" }
"""


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, encoding="utf-8")
    return load_lesson(tmp_path / "mine.toml")


@pytest.fixture
def pane(you, lesson):
    you.window.start_lesson(lesson)
    you.settle()
    return you.pane


def paint(you, count):
    points = np.random.default_rng(0).normal(size=(count, 2))
    you.bench.edit("paint", you.bench.study.with_dataset(you.dataset.added(points, 1)))
    you.settle()
    return you.dataset


def test_a_teachers_text_shows_as_written_with_only_known_numbers_filled_in(you, pane):
    assert (pane.title.text(), pane.page.text.text()) == ("<b>Mine</b> & co", "<i>Look</i>")
    labels = pane.title, pane.page.text, pane.page.task, pane.page.conclusion
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    you.set("C", 12.5)
    assert pane.page.conclusion.text() == "C is 12.5; y is in {−1, +1}; {C.real} and —."


def test_a_tick_stays_while_the_learner_plays_on_and_goes_with_a_reset(you, pane):
    you.set("C", 9)
    assert not pane.attempt.is_done
    for C in (20, 30, 0.1):
        you.set("C", C)
    assert pane.attempt.is_done and pane.page.conclusion.text().startswith("C is 30;")
    you.press(pane.reset)
    assert not pane.attempt.is_done and you.value("C") == 1 and pane.page.text.isVisible()


def test_a_step_is_not_done_once_something_else_has_changed(you, pane):
    you.set("C", 5)
    you.click((1.5, 1.5))
    you.set("C", 100)
    assert not len(you.fit.mistakes) and not pane.attempt.is_done
    assert "must not change the points. Undo that" in pane.page.remark.text()


def test_the_status_lines_offer_of_the_gaussian_kernel_completes_the_dual(you):
    you.window.start_lesson(bundled_lessons()[3])
    for _ in range(3):
        you.press(you.pane.next)
    you.wait(lambda: you.window.status.suggestions.suggester.is_settled)
    offers = you.window.status.findChildren(QAbstractButton)
    you.press(next(button for button in offers if button.text() == "Use the Gaussian kernel"))
    assert you.pane.attempt.is_done


def test_next_skips_back_returns_and_closing_leaves_the_study(you, pane):
    assert not pane.back.isEnabled()
    you.press(pane.next)
    assert pane.place.text() == "Step 2 of 3"
    you.press(pane.back)
    assert pane.place.text() == "Step 1 of 3"
    study = you.bench.study
    you.press(pane.dismiss)
    assert not pane.is_running and not you.window.lessons.isVisible() and you.bench.study == study


def test_what_a_tool_noticed_in_the_step_before_does_not_count(you, pane):
    you.press(pane.next)
    you.window.open_tool("mercer")
    you.settle()
    assert you.tool.inspection.report.positive_semidefinite
    you.press(pane.next)
    assert not pane.attempt.is_done
    you.choose_space("gaussian")
    you.wait(lambda: pane.attempt.is_done)


def test_a_lesson_opens_beside_unsaved_work_not_over_it(you, lesson):
    painted = paint(you, 1)
    you.window.start_lesson(lesson)
    assert you.dataset == painted and you.window.document.is_modified
    assert [window.lessons.is_running for window in MainWindow.opened] == [False, True]


@pytest.mark.parametrize(("step", "count", "is_work"), [(0, 1, True), (1, 1, False), (1, 40, True)])
def test_points_that_a_step_did_not_ask_for_stay_unsaved_and_can_be_had_back(
    you, pane, step, count, is_work
):
    for _ in range(step):
        you.press(pane.next)
    painted = paint(you, count)
    you.press(pane.next)
    you.press(pane.back)
    you.press(pane.dismiss)
    assert you.window.document.is_modified == is_work
    if step:  # its task is done, so Back has brought the points back, as one more edit
        assert you.dataset == painted
        you.bench.history.undo()
    you.bench.history.undo()
    you.bench.history.undo()
    assert you.dataset == painted


def test_a_step_never_takes_over_a_file_that_was_saved_during_the_lesson(you, pane, tmp_path):
    document = you.window.document
    document.save(tmp_path / "kept.kstudio")
    you.set("C", 3)
    you.press(pane.next)
    assert document.path is None and document.is_modified


def test_a_change_of_language_keeps_the_learners_place_and_tick(you, pane):
    you.set("C", 50)
    you.window.rebuild_all()
    you.wait(lambda: you.window not in MainWindow.opened)
    (you.window,) = MainWindow.opened
    assert you.pane.isVisible() and you.pane.page.conclusion.text().startswith("C is 50;")
    you.press(you.pane.next)
    assert not you.window.document.is_modified


def test_the_strip_keeps_its_height_between_steps_and_grows_with_large_type(you):
    you.window.start_lesson(bundled_lessons()[4])
    you.settle()
    heights = {you.pane.height()}
    for _ in range(3):
        you.press(you.pane.next)
        heights.add(you.pane.height())
    assert len(heights) == 1
    you.window.present(True)
    you.settle()
    assert you.pane.height() > max(heights)
    assert you.pane.body.verticalScrollBar().maximum() == 0
    you.window.present(False)


def test_a_step_that_asks_for_an_option_shows_the_side_panel_in_a_presentation(you):
    you.window.present(True)
    you.window.start_lesson(bundled_lessons()[19])
    you.settle()
    assert you.window.kernel_panel.disclosure.isVisible()
    you.window.present(False)


def test_a_step_that_asks_for_a_setting_finds_its_controls_in_a_presentation(you, lesson):
    you.window.present(True)
    you.window.start_lesson(lesson)
    you.settle()
    assert you.window.presentation.bar.controls.space.isVisible()
    assert not you.window.sidebar.isVisible()
    you.window.present(False)
