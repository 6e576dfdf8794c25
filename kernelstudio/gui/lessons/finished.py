"""Remembers which steps of the bundled lessons the learner has done, over any number of visits."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from kernelstudio.gui.widgets.preferences import stored

if TYPE_CHECKING:
    from kernelstudio.lessons.lesson import Lesson

_KEY = "finished_steps"


def finished_lessons(lessons: Iterable["Lesson"]) -> list[str]:
    """The file names of those lessons in which every task has been done."""
    done = _finished_steps()
    return [
        lesson.bundled_as
        for lesson in lessons
        if all(_name(lesson, index) in done for index, step in enumerate(lesson.steps) if step.task)
    ]


def remember_step(lesson: "Lesson", index: int) -> None:
    QSettings().setValue(_KEY, sorted({*_finished_steps(), _name(lesson, index)}))


def _finished_steps() -> set[str]:
    return {name for name in stored(_KEY, list[object]()) if isinstance(name, str)}


def _name(lesson: "Lesson", index: int) -> str:
    return f"{lesson.bundled_as}.{index + 1}"
