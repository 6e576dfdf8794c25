"""The Lessons menu, which ticks the lessons that the learner has finished."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from kernelstudio.gui.lessons.finished import finished_lessons
from kernelstudio.gui.lessons.lesson_slot import LessonSlot
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.labels import literal
from kernelstudio.i18n import tr, tr_noop

if TYPE_CHECKING:
    from kernelstudio.lessons.lesson import Lesson

# Each group, under the number of its first lesson.
_GROUPS = {
    1: tr_noop("Lines and margins"),
    6: tr_noop("Lifts and kernels"),
    12: tr_noop("Losses and solvers"),
    15: tr_noop("Beyond classification"),
    19: tr_noop("Real data"),
}


class LessonMenu(QMenu):
    def __init__(
        self, parent: QWidget, slot: LessonSlot, start: Callable[["Lesson"], None]
    ) -> None:
        super().__init__(tr("&Lessons"), parent)
        self._slot, self._start = slot, start
        self._lessons: list[Lesson] = []
        self._groups: dict[QMenu, dict[str, QAction]] = {}
        self._open = action(self, tr("Open a lesson file…"), slot.choose_file)
        self.addAction(self._open)
        self.aboutToShow.connect(self._show_lessons)

    def _show_lessons(self) -> None:
        if not self._groups:  # not before, as reading the lessons would slow the launch
            self._list_lessons()
        finished = set(finished_lessons(self._lessons))
        for group, entries in self._groups.items():
            _tick(group.menuAction(), entries.keys() <= finished)
            for name, entry in entries.items():
                _tick(entry, name in finished)

    def _list_lessons(self) -> None:
        self._lessons = self._slot.bundled()
        for number, lesson in enumerate(self._lessons, 1):
            if number in _GROUPS:
                group = QMenu(tr(_GROUPS[number]), self)
                self.insertMenu(self._open, group)
            entry = action(self, literal(f"{number}. {lesson.title}"), partial(self._start, lesson))
            group.addAction(entry)
            self._groups.setdefault(group, {})[lesson.bundled_as] = entry
        self.insertSeparator(self._open)


def _tick(entry: QAction, is_finished: bool) -> None:
    """An entry without a tick is not checkable, so that it shows no empty box."""
    entry.setCheckable(is_finished)
    entry.setChecked(is_finished)
