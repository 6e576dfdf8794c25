"""Holds the lesson pane above the views, and imports the lessons only when they are needed."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.widgets.prompts import file_to_open, tell
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress

if TYPE_CHECKING:
    from kernelstudio.gui.lessons.lesson_pane import LessonPane
    from kernelstudio.lessons.lesson import Lesson, Step


class LessonSlot(QWidget):
    chosen = Signal(object)  # a lesson from the user's own file
    starting = Signal(object)  # a lesson, before its first step is set up
    arranged = Signal(object)  # the scene or step whose views and tool the window is to show
    panels_requested = Signal(bool)  # whether the step needs the options
    closed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document = document
        self.pane: LessonPane | None = None
        self._bundled: list[Lesson] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    @property
    def is_running(self) -> bool:
        return self.pane is not None and self.pane.is_running

    def bundled(self) -> "list[Lesson]":
        def read(progress: Progress) -> "list[Lesson]":
            from kernelstudio.formats.lessons.lesson_file import bundled_lessons

            return bundled_lessons()

        self._bundled = self._bundled or wait_for(tr("Open a lesson"), read, may_cancel=False)
        return self._bundled

    def start(self, lesson: "Lesson", index: int = 0) -> None:
        self._built_pane().start(lesson, index)

    def take_over(self, other: "LessonSlot") -> None:
        if other.pane and other.is_running:
            self.show()
            self._built_pane().take_over(other.pane)

    def forget_exercise(self) -> None:
        if self.pane:
            self.pane.forget_exercise()

    def _built_pane(self) -> "LessonPane":
        from kernelstudio.gui.lessons.lesson_pane import LessonPane

        if self.pane is None:
            self.pane = LessonPane(self._document, self.bundled())
            self.pane.starting.connect(self._prepare_for)
            self.pane.entered.connect(self._arrange_for_step)
            self.pane.closed.connect(self._withdraw)
            self._column.addWidget(self.pane)
            self.pane.clicker.listen()
        return self.pane

    def _prepare_for(self, lesson: "Lesson") -> None:
        self.starting.emit(lesson)
        self.show()

    def _arrange_for_step(self, step: "Step") -> None:
        self.arranged.emit(step)
        if step.needs_panels:
            self.panels_requested.emit("options" in (step.may_change or ()))

    def _withdraw(self) -> None:
        self.hide()
        self.closed.emit()

    def choose_file(self) -> None:
        from kernelstudio.formats.lessons.lesson_file import load_lesson
        from kernelstudio.gui.lessons.maths_check import check_maths

        path = file_to_open(self.window(), tr("Open a lesson"), [tr("Lessons") + " (*.toml)"])
        if path is None:
            return
        try:
            lesson = load_lesson(path)
            wait_for(tr("Open a lesson"), lambda _: check_maths(lesson), may_cancel=False)
            self.chosen.emit(lesson)
        except InputError as cause:
            tell(self.window(), tr("“{name}” cannot be opened.").format(name=path.name), str(cause))
