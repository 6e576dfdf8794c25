"""The place of the lesson pane above the views. Lessons load only when they are asked for."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.document import Document
from kernelstudio.gui.prompts import file_to_open, tell
from kernelstudio.i18n import tr

if TYPE_CHECKING:
    from kernelstudio.gui.lesson_pane import LessonPane
    from kernelstudio.lessons.lesson import Lesson


class LessonSlot(QWidget):
    chosen = Signal(object)  # a lesson from the user's own file
    tool_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document = document
        self.pane: LessonPane | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    @property
    def is_running(self) -> bool:
        return self.pane is not None and self.pane.is_running

    def bundled(self) -> "list[Lesson]":
        from kernelstudio.formats.lesson_file import bundled_lessons

        return bundled_lessons()

    def start(self, lesson: "Lesson") -> None:
        self._shown_pane().start(lesson)

    def take_over(self, other: "LessonSlot") -> None:
        if other.pane and other.is_running:
            self._shown_pane().take_over(other.pane)

    def forget_exercise(self) -> None:
        if self.pane:
            self.pane.forget_exercise()

    def _shown_pane(self) -> "LessonPane":
        from kernelstudio.gui.lesson_pane import LessonPane

        if self.pane is None:
            self.pane = LessonPane(self._document)
            self.pane.tool_requested.connect(self.tool_requested)
            self.pane.closed.connect(self.hide)
            self._column.addWidget(self.pane)
        self.show()
        self.pane.show()
        return self.pane

    def choose_file(self) -> None:
        from kernelstudio.formats.lesson_file import load_lesson

        path = file_to_open(self.window(), tr("Open a lesson"), [tr("Lessons") + " (*.toml)"])
        if path is None:
            return
        try:
            self.chosen.emit(load_lesson(path))
        except InputError as cause:
            tell(self.window(), tr("“{name}” cannot be opened.").format(name=path.name), str(cause))
