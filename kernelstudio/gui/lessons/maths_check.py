"""Checks and typesets the maths of a lesson, before the lesson starts."""

from collections.abc import Iterable

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.mixed_text import maths_fault, pieces_of
from kernelstudio.formats.lessons.lesson_file import fault_in_step
from kernelstudio.gui.panels.formula_label import formula_outline
from kernelstudio.i18n import tr
from kernelstudio.lessons.lesson import Lesson

# Every formula is typeset before the lesson starts, because the height of the pane depends on it.
MOST_FORMULAS, MOST_CHARACTERS = 200, 5_000


def check_maths(lesson: Lesson) -> None:
    """Checks every formula. This may run on another thread.

    Raises an InputError that names the step and the key of the first faulty formula.
    """
    if not lesson.has_maths:
        return
    texts = [(n, *each) for n, step in enumerate(lesson.steps, 1) for each in step.texts()]
    formulas = _formulas(text for *_, text in texts)
    if len(formulas) > MOST_FORMULAS or sum(map(len, formulas)) > MOST_CHARACTERS:
        message = tr(
            "A lesson may have up to {formulas} different formulas, with up to {characters:,} "
            "characters in all."
        )
        raise InputError(message.format(formulas=MOST_FORMULAS, characters=MOST_CHARACTERS))
    for number, key, text in texts:
        if fault := maths_fault(text):
            message = tr("The maths in “{name}” has a fault. {fault}")
            raise fault_in_step(number, message.format(name=key, fault=fault))


def typeset(lesson: Lesson) -> None:
    """Typesets every formula, so that the pane finds it ready. This may run on another thread."""
    texts = (lesson.worded(text) for step in lesson.steps for _, text in step.texts())
    for formula in _formulas(texts):
        formula_outline(formula[1:-1])


def _formulas(texts: Iterable[str]) -> set[str]:
    lines = (line for text in texts for line in text.split("\n"))
    return {piece.text for line in lines for piece in pieces_of(line) if piece.is_maths}
