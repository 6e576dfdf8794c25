"""Predictions, hints and maths in a teacher's lesson, in the real window."""

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtWidgets import QMenu, QToolTip

from kernelstudio.formats.lessons.lesson_file import bundled_lessons, load_lesson
from kernelstudio.gui.lessons import lesson_slot
from kernelstudio.lessons.measures import FLAGS, NAMES, NUMBERS
from kernelstudio.lessons.misses import QUANTITIES, SUBJECTS
from kernelstudio.notation import Notation, set_notation
from tests.gui.lessons.learner import LEFT
from tests.released.record import INPUTS

Key = Qt.Key
PICTURE = "\ufffc"  # where a laid-out text has a formula


@pytest.fixture
def page(you):
    you.window.start_lesson(load_lesson(INPUTS / "lesson_with_questions.toml"))
    you.settle()
    return you.page


@pytest.fixture
def open_file(you, tmp_path, monkeypatch):
    """Opens a lesson from the menu, and returns the error that was shown, if any."""

    def opened(text):
        errors = []
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        monkeypatch.setattr(lesson_slot, "file_to_open", lambda *_: tmp_path / "mine.toml")
        monkeypatch.setattr(lesson_slot, "tell", lambda *words: errors.append(words[-1]))
        you.window.menus.lessons.actions()[-1].trigger()
        you.settle()
        return "".join(errors)

    return opened


def drawn(label):
    label.grab()
    return label._document.toPlainText()


def tap(you, key):
    you.key(you.window.windowHandle(), key)


@pytest.mark.parametrize(
    ("choice", "verdict"),
    [
        (0, r"“It widens it”, but the answer is “It narrows it”. Then more points have $\xi > 0$."),
        (1, "“It narrows it”, and that is correct."),
        (2, "“Nothing”, but the answer is “It narrows it”."),
    ],
)
def test_the_task_follows_the_prediction_and_the_verdict_follows_the_task(
    you, page, choice, verdict
):
    assert page.task.text().startswith("First make your prediction")
    you.predict(choice)
    assert page.task.text() == "Raise C until the margin is below 0.3."
    assert not page.remark.isVisible() and not page.conclusion.isVisible()
    you.set("C", 100)
    assert page.remark.text() == f"You predicted {verdict}"
    assert page.text.isVisible() and page.question.isVisible()
    you.predict((choice + 1) % 3)  # too late
    assert you.pane.attempt.prediction == choice


def test_a_task_that_is_done_without_a_prediction_gives_the_result(you, page):
    you.set("C", 100)
    assert page.remark.text() == "The answer is “It narrows it”."


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("5", "5, and that is correct."),
        ("12/2", "6, which is close to the answer, 5."),
        ("3,5", "3.5, but the answer is 5."),
    ],
)
def test_a_number_is_judged_with_its_tolerance_and_the_tool_waits_for_it(you, page, typed, verdict):
    you.press(you.pane.next)
    you.predict("many")
    assert page.prediction.fault.text().startswith("Type a number") and not you.window.dock.name
    you.predict(typed)
    assert not page.prediction.fault.text() and you.window.dock.name == "smo"
    assert not you.tool.introduction.isVisible()
    you.press(you.tool.player.forward)
    assert page.remark.text() == "Go on."
    you.press(you.tool.player.to_end)
    assert page.remark.text() == f"You predicted {verdict}"


def test_a_miss_gets_the_teachers_hint_or_else_the_unmet_condition(you, page):
    you.predict(0)
    you.set("C", 0.5)
    assert page.remark.text() == "C = 0.5 is lower than before."
    you.set("C", 2)
    now = f"{you.solution.margin:.3g}"
    assert page.remark.text() == f"Not yet: the margin is {now}, and the task needs at most 0.3."
    you.set("C", 1)
    assert not page.remark.isVisible()


def test_every_measure_has_words_for_a_miss():
    assert {*QUANTITIES, *SUBJECTS} == {*NUMBERS, *FLAGS, *NAMES}


def test_a_teachers_margins_follow_the_notation(you):
    set_notation(Notation(margin_factor=2))
    try:
        you.window.start_lesson(load_lesson(INPUTS / "lesson_with_questions.toml"))
        you.settle()
        you.predict(1)
        assert "is 2/‖w‖" in you.page.text.text() and "below 0.6." in you.page.task.text()
        you.set("C", 2)
        assert you.page.remark.text().endswith("needs at most 0.6.")
        you.set("C", 100)
        assert you.page.conclusion.text().startswith(
            f"The margin is {2 * you.solution.margin:.3g},"
        )
    finally:
        set_notation(Notation())


def test_back_brings_back_the_tick_the_prediction_and_the_study(you, page):
    you.predict(0)
    you.set("C", 100)
    words = page.remark.text(), page.conclusion.text()
    you.press(you.pane.next)
    you.predict(7)
    you.press(you.pane.back)
    assert you.pane.attempt.is_done and (page.remark.text(), page.conclusion.text()) == words
    assert you.value("C") == 100 and page.prediction.choices[0].button.isChecked()
    you.press(you.pane.next)
    assert page.prediction.number.text() == "7" and you.window.dock.name == "smo"
    you.press(you.pane.back)
    you.press(you.pane.reset)
    assert you.pane.attempt.awaits_prediction and not page.prediction.choices[0].button.isChecked()
    assert not you.window.document.is_modified


def test_a_clicker_passes_a_question_before_it_turns_the_step(you, page):
    you.window.present(True)
    tap(you, Key.Key_PageDown)
    assert you.pane.attempt.index == 0 and page.task.text().startswith("Raise C")
    tap(you, Key.Key_PageDown)
    you.predict(4)
    tap(you, Key.Key_Right)  # which the box for the number must not keep
    assert you.pane.attempt.index == 2
    you.window.present(False)


@pytest.mark.parametrize("is_presenting", [False, True])
def test_the_keyboard_reaches_the_choices(you, page, is_presenting):
    you.window.present(is_presenting)
    you.pane.next.setFocus()
    for _ in range(3):
        if not page.prediction.choices[0].button.hasFocus():
            tap(you, Key.Key_Tab)
    tap(you, Key.Key_Space)
    assert you.pane.attempt.prediction == 0
    tap(you, Key.Key_Right)
    assert (you.pane.attempt.index, you.pane.attempt.prediction) == (0, 1)
    for _ in range(3):
        tap(you, Key.Key_Right)
    assert you.pane.attempt.prediction == 2  # which is the last choice
    you.window.present(False)


def test_maths_is_typeset_and_no_number_is_put_into_a_formula(you, page):
    assert drawn(page.text) == f"The margin is 1/‖w‖, and a slack costs {PICTURE}, or $1."
    you.set("C", 100)
    assert page.conclusion.text().endswith(r"and $\frac{a}{b}$ keeps its b.")
    assert drawn(page.conclusion).endswith(f"and {PICTURE} keeps its b.")


def test_a_lesson_that_does_not_ask_for_maths_is_drawn_exactly_as_written(you, open_file):
    text = r"It costs $5 or \$6, $x^2$, C:\new <img src=a.png> &amp;  <b>x</b>"
    assert open_file(f"title = 'T'\n[[step]]\ntext = '{text}'") == ""
    assert drawn(you.page.text) == text


@pytest.mark.parametrize("formula", [r"$\,$", "$ $", "$$", r"$\frac{\sum_i x_i}{\sqrt{n}}$"])
def test_an_empty_or_tall_formula_fits_the_pane(you, open_file, formula):
    assert open_file(f"title = 'T'\nmaths = true\n[[step]]\ntext = 'a {formula} b'") == ""
    assert "$" not in drawn(you.page.text) and not you.pane.body.verticalScrollBar().maximum()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("It costs $5", "Step 1: The maths in “text” has a fault. A line has a dollar sign"),
        (r"$\fraq{1}{2}$", r"Step 1: The maths in “text” has a fault. $\fraq{1}{2}$"),
        (" ".join(f"${n}$" for n in range(201)), "A lesson may have up to 200 different formulas"),
    ],
    ids=["unpaired", "misspelt", "too many"],
)
def test_faulty_maths_is_refused_before_the_lesson_starts(you, open_file, text, reason):
    assert open_file(f"title = 'T'\nmaths = true\n[[step]]\ntext = '{text}'").startswith(reason)
    assert not you.window.lessons.is_running


def test_a_click_on_a_term_explains_it(you, page):
    place = QPoint(page.text.fontMetrics().horizontalAdvance("The mar"), 8)
    you.qtbot.mouseClick(page.text, LEFT, pos=place)
    assert "<b>Margin</b>" in QToolTip.text()
    QToolTip.hideText()


def test_a_lesson_is_ticked_in_the_menu_once_its_visits_add_up_to_every_task(you):
    def ticked():
        menu = you.window.menus.lessons
        menu.aboutToShow.emit()
        entries = (entry for group in menu.findChildren(QMenu) for entry in group.actions())
        return [entry.text() for entry in entries if entry.isChecked()]

    QSettings().setValue("finished_steps", 7)  # a damaged value counts as none
    lesson = bundled_lessons()[16]
    you.window.start_lesson(lesson)
    you.press(you.pane.next)
    you.set("nu", 0.01)
    you.press(you.pane.next)
    you.set("gamma", 10)
    assert you.pane.attempt.is_done and ticked() == []
    you.press(you.pane.dismiss)
    you.window.start_lesson(lesson)
    you.settle()
    assert ticked() == []
    you.set("nu", 0.5)
    assert ticked() == [f"17. {lesson.title}"]
