"""Every bundled lesson, played through in the real window."""

import re
import unicodedata

import pytest

from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.gui.lessons.finished import finished_lessons
from kernelstudio.gui.lessons.lesson_pane import TALLEST
from kernelstudio.gui.lessons.maths_check import check_maths
from kernelstudio.i18n import LANGUAGES, set_language
from kernelstudio.lessons.question import ChoiceQuestion
from kernelstudio.tools.catalogue import OVERFITTING
from tests.gui.lessons.controls import absent_controls
from tests.gui.lessons.scripts import SCRIPTS

# "One" is left out, as it is far more often a pronoun.
WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SPELT = {word: value for value, word in enumerate(WORDS, 2)} | {"twice": 2, "half": 0.5}
NUMBER = re.compile(
    rf"(?<![A-Za-z\d_^])−?\d+(?:,\d{{3}})*(?:\.\d+)?|[¼-¾⅐-⅞]|\b(?:{'|'.join(SPELT)})\b",
    re.IGNORECASE,
)


def stated_numbers(text):
    """Returns the text's numbers, each equal to any value that rounds to what is written."""
    numbers = []
    for written in NUMBER.findall(text):
        room = 1e-9
        if written.isalpha():
            value = SPELT[written.lower()]
        elif len(written) == 1:
            value = unicodedata.numeric(written)
        else:
            value = float(written.replace("−", "-").replace(",", ""))
            room = 0.5001 * 10 ** -len(written.partition(".")[2]) if "." in written else room
        numbers.append(pytest.approx(value, abs=room))
    return numbers


def test_numbers_are_found_however_they_are_written():
    found = stated_numbers("Two of x1's 1,000 are −0.25, ⅛ or 7; coef0 = 0 in $x_1^2$.")
    assert found == [2, 1000, -0.2549, 1 / 8, 7, 0]
    assert found[2] != -0.256 and found[4] != 7.01


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_lesson_fits_its_pane_in_a_presentation(you, language):
    set_language(language)
    you.window.start_lesson(bundled_lessons()[0])
    you.window.present(True)
    you.settle()
    # The type is in proportion to the screen, which is here not that of 1366 by 768.
    font = you.page.font()
    font.setPointSizeF(font.pointSizeF() * 24 / you.window.fontInfo().pixelSize())
    you.page.setFont(font)
    heights = {each.bundled_as: you.page.fit(each, 1346) for each in bundled_lessons()}
    you.window.present(False)
    assert {name: height for name, height in heights.items() if height > TALLEST * 768} == {}


def correct_answer(attempt):
    question = attempt.step.question
    if question is None:
        return ""
    if isinstance(question, ChoiceQuestion):
        return question.choices[question.correct].text
    return f"{attempt.findings.get(question.answer, question.answer):g}"


def test_every_lesson_has_valid_maths_a_question_and_a_reason_for_each_wrong_choice():
    for lesson in bundled_lessons():
        check_maths(lesson)
        questions = [step.question for step in lesson.steps if step.question]
        assert questions
        for question in (each for each in questions if isinstance(each, ChoiceQuestion)):
            assert sum(not choice.why for choice in question.choices) == 1


@pytest.mark.parametrize(
    ("lesson", "script"),
    list(zip(bundled_lessons(), SCRIPTS, strict=True)),
    ids=[script.__name__ for script in SCRIPTS],
)
def test_doing_as_asked_completes_each_step_and_every_number_is_true(you, lesson, script):
    you.window.start_lesson(lesson)
    doings, pane, page = script(you), you.pane, you.page
    for number, step in enumerate(lesson.steps, 1):
        you.settle()
        you.arrival, question = you.solution, step.question
        assert finished_lessons([lesson]) == []
        if question:
            assert not (step.hides_tool and you.window.dock.name)
            # The wrong choice with the longest reason needs the most room.
            whys = [len(choice.why) for choice in getattr(question, "choices", ())]
            you.predict(whys.index(max(whys)) if whys else 1234)
        is_pinned = you.window.views.compare.isChecked()
        assert (you.window.scenes.as_scene().tool or OVERFITTING * is_pinned) == step.tool
        assert you.window.views.maximised == step.view
        assert not step.tab or (you.tool.tab.name, you.tool.tab.title in step.task) == (
            step.tab,
            True,
        )
        assert not pane.attempt.is_done, f"step {number} is done on arrival"
        assert not page.remark.isVisible(), f"step {number} gives a hint before any try"
        assert pane.body.verticalScrollBar().maximum() == 0, f"step {number} needs scrolling"

        you.hints.clear()
        absent = absent_controls(you.window)  # the task may still open the tab that has them
        truth = next(doings)
        you.wait(lambda: pane.attempt.is_done)
        you.settle()
        assert [hint for hint in step.hints if hint not in you.hints] == [], f"step {number}"
        assert absent & absent_controls(you.window) == set(), f"step {number}"
        assert page.text.isVisible() and page.conclusion.isVisible()
        parts = page.text, page.question, page.task, page.conclusion
        texts = [part.text() for part in parts]
        words = " ".join([*texts[:2], correct_answer(pane.attempt), *texts[2:]])
        assert "{" not in re.sub(r"\$.*?\$", "", words) and "—" not in words
        assert truth == stated_numbers(words), f"step {number}: {words}"
        assert pane.body.verticalScrollBar().maximum() == 0, f"step {number} needs scrolling"
        you.press(pane.next)
    assert finished_lessons(bundled_lessons()) == [lesson.bundled_as]
    assert next(doings, None) is None
    assert not you.window.document.is_modified
    # Each lesson leads on to the next, and the last one gives all three views back.
    if script is SCRIPTS[-1]:
        assert not pane.is_running and you.window.views.maximised is None
    else:
        assert pane.attempt.lesson == bundled_lessons()[SCRIPTS.index(script) + 1]
