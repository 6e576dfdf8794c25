"""The controls with which the learner predicts: a list of choices, or a box for a number."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.gui.lessons.lesson_text import LessonText
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.lessons.attempt import Attempt
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.lessons.question import MOST_CHOICES, ChoiceQuestion, Question
from kernelstudio.numerals import typeable, typed_number

_BETWEEN = 14  # in pixels, between choices that share a line
_BESIDE = 3  # in pixels, between a radio button and its text


class ChoiceRow(QWidget):
    """A radio button with a text beside it that can wrap and hold maths."""

    def __init__(self) -> None:
        super().__init__()
        self.button = QRadioButton()
        self.words = LessonText()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(_BESIDE)
        row.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self.words, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.button.click()


class PredictionInput(QWidget):
    predicted = Signal(float)  # a number, or the index of a choice

    def __init__(self) -> None:
        super().__init__()
        self._shown: Attempt | None = None
        self._room = 1  # the width that the choices may use
        self.choices = [ChoiceRow() for _ in range(MOST_CHOICES)]
        self._group = QButtonGroup(self)
        self._list = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        for index, choice in enumerate(self.choices):
            self._group.addButton(choice.button, index)
            choice.button.clicked.connect(partial(self._choose, index))
            self._list.addWidget(choice)
        self._list.addStretch(1)

        self.number = QLineEdit(placeholderText=tr("a number"), maxLength=30)
        self.number.setAccessibleName(tr("Your prediction"))
        self.confirm, self.fault = QPushButton(tr("Confirm")), plain_label(wraps=False)
        self.number.returnPressed.connect(self._take_number)
        self.confirm.clicked.connect(self._take_number)
        self._typing = QWidget()
        row = QHBoxLayout(self._typing)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self.number, self.confirm, self.fault):
            row.addWidget(part)
        row.addStretch()

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._list)
        column.addWidget(self._typing)

    def show_attempt(self, attempt: Attempt) -> None:
        question, guess = attempt.step.question, attempt.prediction
        texts = _choice_texts(attempt.lesson, question)
        if attempt is not self._shown:
            self._shown = attempt
            self.number.setText("" if guess is None or texts else typeable(guess))
            self.fault.clear()
            # A click must not take the focus, or a clicker's arrow keys would change the choice.
            # This is set for each step, as Qt leaves only the last chosen button in the tab order.
            for choice in self.choices:
                choice.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._group.setExclusive(False)  # or the last choice could not be cleared
        for index, choice in enumerate(self.choices):
            text = texts[index] if index < len(texts) else ""
            choice.setVisible(bool(text))
            choice.words.set_words(text, attempt.lesson.has_maths)
            choice.button.setAccessibleName(text)
            choice.button.setChecked(bool(text) and index == guess)
            # An arrow key would reach a hidden button if it were enabled.
            choice.button.setEnabled(bool(text) and not attempt.is_done)
        self._group.setExclusive(True)
        self._typing.setVisible(question is not None and not texts)
        self._typing.setEnabled(not attempt.is_done)
        self.set_room(self._room)

    def set_room(self, width: int) -> None:
        """Puts the choices on one line if they fit `width`, and otherwise one under another."""
        self._room = width
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 12))
        for choice in self.choices:  # which puts the button level with the first line of its text
            choice.button.setMinimumHeight(self.fontMetrics().height())
        texts = [choice.words.text() for choice in self.choices if choice.words.text()]
        is_line, ways = self._fit_a_line(texts, width), QBoxLayout.Direction
        self._list.setDirection(ways.LeftToRight if is_line else ways.TopToBottom)
        self._list.setSpacing(_BETWEEN if is_line else 0)

    def height_for(self, lesson: Lesson, question: Question, width: int) -> int:
        """The height that a question's controls need, in pixels."""
        texts, row = _choice_texts(lesson, question), self.choices[0]
        if not texts:
            return max(part.sizeHint().height() for part in (self.number, self.confirm))
        button = row.button.sizeHint()
        heights = [
            max(button.height(), row.words.height_of(text, width - button.width() - _BESIDE))
            for text in texts
        ]
        return max(heights) if self._fit_a_line(texts, width) else sum(heights)

    def _fit_a_line(self, texts: list[str], width: int) -> bool:
        row = self.choices[0]
        each = row.button.sizeHint().width() + _BESIDE + _BETWEEN
        return sum(each + row.words.width_of(text) for text in texts) <= width

    def _choose(self, index: int, *_: object) -> None:
        self.predicted.emit(index)

    def _take_number(self) -> None:
        value = typed_number(self.number.text())
        self.fault.setText(tr("Type a number, such as 12 or 0.5.") if value is None else "")
        if value is not None:
            self.predicted.emit(value)


def _choice_texts(lesson: Lesson, question: Question | None) -> list[str]:
    choices = question.choices if isinstance(question, ChoiceQuestion) else ()
    return [lesson.worded(choice.text) for choice in choices]
