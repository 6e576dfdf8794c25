"""The place of the lesson pane above the views. Lessons load only when they are asked for."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QVBoxLayout, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.document import Document
from kernelstudio.i18n import tr

if TYPE_CHECKING:
    from kernelstudio.formats.lesson_file import Lesson
    from kernelstudio.gui.lesson_pane import LessonPane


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
        from kernelstudio.gui.lesson_pane import LessonPane

        if self.pane is None:
            self.pane = LessonPane(self._document)
            self.pane.tool_requested.connect(self.tool_requested)
            self.pane.closed.connect(self.hide)
            self._column.addWidget(self.pane)
        self.show()
        self.pane.show()
        self.pane.start(lesson)

    def choose_file(self) -> None:
        from kernelstudio.formats.lesson_file import load_lesson

        title = tr("Open a lesson")
        name, _ = QFileDialog.getOpenFileName(self.window(), title, "", tr("Lessons") + " (*.toml)")
        try:
            if name:
                self.chosen.emit(load_lesson(Path(name)))
        except InputError as error:
            box = QMessageBox(QMessageBox.Icon.Warning, title, str(error), parent=self.window())
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
