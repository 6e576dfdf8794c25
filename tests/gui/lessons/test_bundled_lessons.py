"""Every bundled lesson, played through in the real window."""

import re
import unicodedata

import pytest

from kernelstudio.formats.lessons.lesson_file import bundled_lessons
from kernelstudio.tools.catalogue import OVERFITTING
from tests.gui.lessons.scripts import SCRIPTS

# "One" is left out, as it is far more often a pronoun.
WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SPELT = {word: value for value, word in enumerate(WORDS, 2)} | {"twice": 2, "half": 0.5}
NUMBER = re.compile(
    rf"(?<![A-Za-z\d])−?\d+(?:,\d{{3}})*(?:\.\d+)?|[¼-¾⅐-⅞]|\b(?:{'|'.join(SPELT)})\b",
    re.IGNORECASE,
)


def stated_numbers(text):
    """Each as a value that equals whatever would be written that way."""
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
    found = stated_numbers("Two of x1's 1,000 are −0.25, ⅛ or 7; coef0 = 0.")
    assert found == [2, 1000, -0.2549, 1 / 8, 7, 0]
    assert found[2] != -0.256 and found[4] != 7.01


@pytest.mark.parametrize(
    ("lesson", "script"),
    list(zip(bundled_lessons(), SCRIPTS, strict=True)),
    ids=[script.__name__ for script in SCRIPTS],
)
def test_doing_as_asked_completes_each_step_and_every_number_is_true(you, lesson, script):
    you.window.start_lesson(lesson)
    doings, pane = script(you), you.pane
    for number, step in enumerate(lesson.steps, 1):
        you.settle()
        you.arrival = you.solution
        is_pinned = you.window.views.compare.isChecked()
        assert (you.window.scenes.as_scene().tool or OVERFITTING * is_pinned) == step.tool
        assert you.window.views.maximised == step.view
        assert not step.tab or (you.tool.tab.name, you.tool.tab.title in step.task) == (
            step.tab,
            True,
        )
        assert not pane.attempt.is_done, f"step {number} is done on arrival"
        assert not pane.remark.isVisible() and pane.text.text() == lesson.worded(step.text)
        assert pane.body.verticalScrollBar().maximum() == 0, f"step {number} needs scrolling"

        truth = next(doings)
        you.wait(lambda: pane.attempt.is_done)
        you.settle()
        words = " ".join((pane.text.text(), pane.task.text(), pane.remark.text()))
        assert pane.remark.isVisible() and "{" not in words and "—" not in words
        assert truth == stated_numbers(words), f"step {number}: {words}"
        assert pane.body.verticalScrollBar().maximum() == 0, f"step {number} needs scrolling"
        you.press(pane.next)
    assert next(doings, None) is None
    assert not you.window.document.is_modified
    # Each lesson leads on to the next, and the last one gives all three views back.
    if script is SCRIPTS[-1]:
        assert not pane.is_running and you.window.views.maximised is None
    else:
        assert pane.attempt.lesson == bundled_lessons()[SCRIPTS.index(script) + 1]
