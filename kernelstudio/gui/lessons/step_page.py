"""The words of one step, in two columns: read and predict on the left, try and see on the right."""

from collections import defaultdict
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from kernelstudio.gui.lessons.lesson_text import LessonText
from kernelstudio.gui.lessons.prediction import PredictionInput
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.lessons.attempt import Attempt
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.lessons.question import ChoiceQuestion

_GAP = 4  # in pixels, between paragraphs and beside an icon
_GUTTER = 22  # in pixels, between the columns
_WIDE_NUMBER = 0.888  # takes the place of a number that is not known yet, to measure a text


class StepPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.question = LessonText(marks_terms=True), LessonText(is_bold=True)
        self.prediction = PredictionInput()
        self.task, self.conclusion = LessonText(is_bold=True), LessonText(marks_terms=True)
        self.remark = LessonText()  # a hint until the task is done, and then the verdict
        self._tick, self._sign = QLabel(), QLabel()

        self._left, self._right = QWidget(), QWidget()
        reading = QVBoxLayout(self._left)
        for part in (self.text, self.question, self.prediction):
            reading.addWidget(part)
        reading.addStretch()
        trying = QGridLayout(self._right)
        for row, mark in enumerate((self._tick, self._sign)):
            trying.addWidget(mark, row, 0, Qt.AlignmentFlag.AlignTop)
        for row, part in enumerate((self.task, self.remark, self.conclusion)):
            trying.addWidget(part, row, 1)
        trying.setRowStretch(3, 1)
        trying.setColumnStretch(1, 1)
        columns = QHBoxLayout(self)
        for layout, spacing in ((reading, _GAP), (trying, _GAP), (columns, _GUTTER)):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(spacing)
        columns.addWidget(self._left)
        columns.addWidget(self._right)
        self._columns = columns

    def show_attempt(self, attempt: Attempt) -> None:
        lesson, step, is_done = attempt.lesson, attempt.step, attempt.is_done
        is_waiting, verdict, hint = attempt.awaits_prediction, attempt.verdict(), attempt.hint()
        texts = {
            self.text: lesson.worded(step.text),
            self.question: lesson.worded(step.question.text) if step.question else "",
            self.task: _waiting_words() if is_waiting else lesson.worded(step.task),
            self.remark: "" if is_waiting else hint or verdict.words,
            self.conclusion: attempt.conclusion(),
        }
        for label, text in texts.items():
            label.set_words(text, lesson.has_maths)
            label.setVisible(bool(text))
        self.text.marks_terms = not lesson.is_lecture
        self.prediction.show_attempt(attempt)
        self.prediction.setVisible(step.question is not None)
        self._right.setVisible(bool(step.task))

        role = QPalette.ColorRole
        self.task.setForegroundRole(role.PlaceholderText if is_done or is_waiting else role.Text)
        self.remark.setForegroundRole(role.Text if verdict.is_correct else role.Link)
        tick = icon("circle-check", "good")
        to_do = icon("circle", "muted" if is_waiting else "accent")
        self._mark(self._tick, tick if is_done else to_do)
        self._tick.setAccessibleName(tr("Done") if is_done else tr("To do"))
        self._mark(self._sign, tick if verdict.is_correct else icon("info", "accent"))
        self._sign.setVisible(bool(self.remark.text()))

    def fit(self, lesson: Lesson, width: int) -> int:
        """Divides `width` between the columns, and returns the height of the longest step."""
        left = (width - _GUTTER) // 2
        right = width - _GUTTER - left
        self._columns.setStretch(0, left)
        self._columns.setStretch(1, right)
        self.prediction.set_room(left)
        attempts = (Attempt(lesson, index) for index in range(len(lesson.steps)))
        return max(
            max(self._reading_height(each, left), self._trying_height(each, right))
            if each.step.task
            else self._reading_height(each, width)
            for each in attempts
        )

    def _reading_height(self, attempt: Attempt, width: int) -> int:
        lesson, question = attempt.lesson, attempt.step.question
        heights = [self.text.height_of(lesson.worded(attempt.step.text), width)]
        if question:
            heights.append(self.question.height_of(lesson.worded(question.text), width))
            heights.append(self.prediction.height_for(lesson, question, width))
        return _stacked(*heights)

    def _trying_height(self, attempt: Attempt, width: int) -> int:
        """The height with the longest hint, or with the longest verdict and the conclusion."""
        lesson, step = attempt.lesson, attempt.step
        width -= self.fontMetrics().height() + _GAP
        numbers: dict[str, float | None] = defaultdict(lambda: _WIDE_NUMBER)
        done, question = replace(attempt, findings=numbers), step.question
        guesses = range(len(question.choices) if isinstance(question, ChoiceQuestion) else 1)
        verdicts = [replace(done, prediction=guess).verdict().words for guess in guesses]
        hints = [lesson.filled(hint.text, numbers) for hint in step.hints]
        hints.append(replace(attempt, miss="space").hint())

        def tallest(remarks: list[str]) -> int:
            return max(self.remark.height_of(remark, width) for remark in remarks)

        task = self.task.height_of(lesson.worded(step.task), width)
        conclusion = self.conclusion.height_of(done.conclusion(), width)
        return max(_stacked(task, tallest(hints)), _stacked(task, tallest(verdicts), conclusion))

    def _mark(self, label: QLabel, picture: QIcon) -> None:
        label.setPixmap(picture.pixmap(self.fontMetrics().height()))


def _waiting_words() -> str:
    return tr("First make your prediction. The task will then appear here.")


def _stacked(*heights: int) -> int:
    return sum(height + _GAP for height in heights if height) - _GAP
