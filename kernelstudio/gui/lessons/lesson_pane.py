"""A strip above the views that plays a lesson's steps, or the user's own scenes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
)

from kernelstudio.gui.lessons.clicker import Clicker
from kernelstudio.gui.lessons.finished import remember_step
from kernelstudio.gui.lessons.maths_check import typeset
from kernelstudio.gui.lessons.step_page import StepPage
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.waiting import give_way, rest_afterwards, wait_for
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import heading, plain_label
from kernelstudio.i18n import sentences, tr
from kernelstudio.lessons.attempt import Attempt
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.lessons.measures import Situation

# Text that needs more than this share of the window's height scrolls, so the views keep the rest.
TALLEST = 0.25
_SLIDE_TYPE = 1.15  # a scene's line of text is its headline
_PRESENTED_TYPE = 0.68  # a lesson has far more text than a scene, so it is presented smaller


class LessonPane(QFrame):
    starting = Signal(object)  # a lesson, before its first step is set up
    entered = Signal(object)  # a step, once its study is solved; a scene, at once
    closed = Signal()

    def __init__(self, document: Document, course: Sequence[Lesson]) -> None:
        """At the end of each lesson of `course`, the pane offers the next lesson."""
        super().__init__()
        self._sequels = {lesson.name: sequel for lesson, sequel in pairwise(course)}
        self._document, self._bench = document, document.bench
        self.attempt: Attempt | None = None
        self._attempts: dict[int, Attempt] = {}  # at the steps of this lesson, by their index
        self._began_clean = self._awaits_tool = False
        self._fitted: object = None  # everything that the height of the text depends on
        self.title, self.place = heading(""), plain_label(muted=True, wraps=False)
        self.page = StepPage()
        self.back, self.next = QPushButton(tr("Back")), QPushButton()
        self.reset, self.dismiss = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self.reset.setIcon(icon("rotate-ccw"))
        self.dismiss.setIcon(icon("x"))
        self.body = QScrollArea(widgetResizable=True)
        self._lay_out()
        self.clicker = Clicker(self, self._bench, lambda: self.attempt)
        self.clicker.stopped.connect(self.stop)
        self.clicker.turned.connect(self._go_to)
        self.clicker.question_skipped.connect(self._skip_question)
        self.hide()

        self.back.clicked.connect(self._go_back)
        self.next.clicked.connect(self._go_on)
        self.reset.clicked.connect(self._go_again)
        self.dismiss.clicked.connect(self.stop)
        self.page.prediction.predicted.connect(self._predict)
        self._bench.achieved.connect(self._note)
        self._bench.live.solved_changed.connect(self._observe)
        self._bench.study_changed.connect(self._observe)
        self._bench.selection_changed.connect(self._observe)
        appearance.changed.connect(self._show)
        appearance.changed.connect(self._fit_size)

    @property
    def is_running(self) -> bool:
        return self.attempt is not None

    @property
    def holds_work(self) -> bool:
        """Whether the document has unsaved changes, other than those that the step asked for."""
        attempt, document = self.attempt, self._document
        return document.is_modified and not (
            attempt
            and self._began_clean
            and not self._bench.scenes
            and (attempt.lesson.is_lecture or not document.replaced_work())
            and (document.path, document.name) == (None, attempt.lesson.title)
            and attempt.is_only_exercise(self._bench.study)
        )

    def start(self, lesson: Lesson, index: int = 0) -> None:
        if lesson.has_maths:
            wait_for(tr("Open a lesson"), lambda _: typeset(lesson), may_cancel=False)
        self.starting.emit(lesson)
        self._attempts, self._fitted = {}, None
        self._enter(Attempt(lesson, index))

    def take_over(self, other: "LessonPane") -> None:
        """Continues the lesson of a window that is being rebuilt, as after a change of language."""
        self.attempt, self._began_clean, other.attempt = other.attempt, other._began_clean, None
        self._attempts = other._attempts
        self.setVisible(self.is_running)
        self._show()
        self._fit_size()

    def stop(self) -> None:
        if self.attempt and self.attempt.lesson.is_lecture:
            self.window().close()  # which was opened for it
        elif self.attempt:
            self.forget_exercise()
            self.attempt = None
            self.hide()
            self.closed.emit()

    def forget_exercise(self) -> None:
        """Marks the document as saved, if its only changes are those that the step asked for."""
        if self._document.is_modified and not self.holds_work:
            self._document.mark_clean()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._show()
            self._fit_size()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_size()

    def _lay_out(self) -> None:
        self.setAccessibleName(tr("Lesson"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.title.setMinimumWidth(1)  # a long title gives way to the buttons
        head = QHBoxLayout()
        head.setSpacing(4)
        for control in (self.place, self.reset, self.back, self.next, self.dismiss):
            head.addWidget(control)

        self.body.setWidget(self.page)
        self.body.setFrameShape(QFrame.Shape.NoFrame)
        self.body.setAccessibleName(tr("Text of the lesson"))
        self.body.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.viewport().setBackgroundRole(QPalette.ColorRole.Base)

        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(10, 2, 6, 4)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self.title, 0, 0)
        self._head = head
        self._place_text(under_buttons=False)

    def _place_text(self, under_buttons: bool) -> None:
        self._is_under_buttons = under_buttons
        self._grid.removeWidget(self.body)
        self._grid.removeItem(self._head)
        self._grid.addLayout(self._head, 0, 1, 2 - under_buttons, 1, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(self.body, 1, 0, 1, 1 + under_buttons)  # last in the tab order

    def _fit_size(self) -> None:
        """Makes room for the longest step, so that nothing moves from step to step."""
        if self.attempt is None:
            return
        lesson = self.attempt.lesson
        is_presented = appearance.is_large and not lesson.is_lecture
        controls = self._scaled_font(_PRESENTED_TYPE if is_presented else 1)
        for control in (self.place, self.back, self.next):
            control.setFont(controls)
        self.page.setFont(self._scaled_font(_SLIDE_TYPE) if lesson.is_lecture else controls)
        controls.setBold(True)
        self.title.setFont(controls)
        across = self.next.fontMetrics().horizontalAdvance
        sequel = tr("Next lesson") if lesson.bundled_as else ""
        longest = max(map(across, (tr("Next"), sequel, tr("Finish"))))
        self.next.setFixedWidth(max(self.back.sizeHint().width(), longest + across("MM")))
        self.place.setFixedWidth(across(_place(lesson, len(lesson.steps) - 1) + "0"))
        # A scene has no title, so its text stands beside the buttons.
        if lesson.is_lecture == self._is_under_buttons:
            self._place_text(not lesson.is_lecture)
        self._grid.activate()
        self._show()
        width, most = self.body.width(), round(TALLEST * self.window().height())
        if (fitted := (width, most, self.page.font().key())) != self._fitted:
            self._fitted = fitted
            needed = self.page.fit(lesson, width)
            if needed > most:  # leave room for the scroll bar
                self.page.fit(lesson, width - self.body.verticalScrollBar().sizeHint().width())
            self.body.setFixedHeight(min(needed, most))

    def _scaled_font(self, factor: float) -> QFont:
        font = QFont()
        font.setPointSizeF(factor * self.font().pointSizeF())
        return font

    def _enter(self, attempt: Attempt) -> None:
        self.forget_exercise()
        self.attempt = None  # so that setting the step up does not count as the learner's try
        self._attempts[attempt.index] = attempt
        study, figure = attempt.step.study, self._bench.study.view.figure
        study = replace(study, view=replace(study.view, figure=figure))
        self._document.load(tr("Set up a lesson's step"), study, attempt.lesson.title)
        self._bench.select([])
        if self._fitted is None and not attempt.lesson.is_lecture:  # measuring every step is slow
            give_way(attempt.lesson.title)
        self.attempt, self._began_clean = attempt, not self._document.is_modified
        if attempt.lesson.is_lecture and self._began_clean:
            self._bench.history.clear()  # or Undo would put the last scene under this one's text
        # With no task to tick, a scene need not wait, and its views never show before its tool.
        self._awaits_tool = not attempt.lesson.is_lecture
        if not self._awaits_tool:
            self.entered.emit(attempt.step)
        self.show()
        self._fit_size()
        self.body.verticalScrollBar().setValue(0)
        rest_afterwards()
        self._observe()

    def _go_to(self, index: int) -> None:
        if self.attempt:
            earlier = self._attempts.get(index)
            self._enter(earlier.resumed() if earlier else Attempt(self.attempt.lesson, index))

    def _go_back(self) -> None:
        if self.attempt:
            self._go_to(self.attempt.index - 1)

    def _go_again(self) -> None:
        if self.attempt:
            self._enter(Attempt(self.attempt.lesson, self.attempt.index))

    def _go_on(self) -> None:
        if self.attempt is None:
            return
        if not self.attempt.is_last:
            self._go_to(self.attempt.index + 1)
        elif sequel := self._sequel(self.attempt.lesson):
            self.start(sequel)
        else:
            self.stop()

    def _sequel(self, lesson: Lesson) -> Lesson | None:
        return self._sequels.get(lesson.name) if lesson.bundled_as else None

    def _predict(self, prediction: float) -> None:
        if self.attempt:
            was_waiting, self.attempt.prediction = self.attempt.awaits_prediction, prediction
            if self.page.prediction.number.hasFocus():
                self.setFocus()  # or the box would keep a clicker's keys
            self._show_task(was_waiting)

    def _skip_question(self) -> None:
        if self.attempt:
            self.attempt.skips_question = True
            self._show_task(was_waiting=True)

    def _show_task(self, was_waiting: bool) -> None:
        assert self.attempt
        self._show()
        if was_waiting:
            self._announce(self.page.task.text())
            if self.attempt.step.hides_tool and not self._awaits_tool:
                self.entered.emit(self.attempt.step)

    def _announce(self, words: str) -> None:
        """Tells a screen reader."""
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))

    def _note(self, achievement: str) -> None:
        if self.attempt and not self._awaits_tool:
            self.attempt.achieved.add(achievement)
            self._observe()

    def _observe(self) -> None:
        attempt, bench, solved = self.attempt, self._bench, self._bench.live.solved
        if attempt is None or solved is None or solved.is_draft or not bench.live.is_current:
            return
        if len(solved.study.dataset) != len(bench.study.dataset):
            return  # deleting points clears the selection before it asks for a new solution
        if self._awaits_tool:
            # The tool opens only now, or it would report on the study of the step before.
            self._awaits_tool = False
            is_hidden = attempt.step.hides_tool and attempt.awaits_prediction
            self.entered.emit(replace(attempt.step, tool="", tab="") if is_hidden else attempt.step)
            if attempt.success:
                self._restore(attempt, attempt.success)
                return
        was_done, setup, hint = attempt.is_done, attempt.step.study, attempt.hint()
        attempt.observe(
            Situation(setup, bench.study, solved.trained, solved.separability, bench.selection)
        )
        self._show()
        if attempt.is_done and not was_done:
            self._finish(attempt)
        elif attempt.hint() != hint:
            self._announce(self.page.remark.text())

    def _restore(self, attempt: Attempt, success: Situation) -> None:
        """Brings back the study that completed a step, because the conclusion describes it."""
        bench, self.attempt = self._bench, None
        bench.edit(tr("Restore your result of this step"), success.study)
        bench.set_view(
            replace(success.study.view, figure=bench.study.view.figure, hides_answer=False)
        )
        bench.select(success.selection)
        self.attempt = attempt

    def _finish(self, attempt: Attempt) -> None:
        self._bench.set_view(replace(self._bench.study.view, hides_answer=False))
        self.body.verticalScrollBar().setValue(0)
        self._announce(sentences(attempt.verdict().words, attempt.conclusion()))
        if attempt.lesson.bundled_as:
            remember_step(attempt.lesson, attempt.index)

    def _show(self) -> None:
        attempt = self.attempt
        if attempt is None:
            return
        lesson, step, is_done = attempt.lesson, attempt.step, attempt.is_done
        self.title.setText(lesson.title)
        self.title.setVisible(not lesson.is_lecture)
        self.place.setText(_place(lesson, attempt.index))
        names = tr("Reset this step"), tr("Close the lesson")
        if lesson.is_lecture:
            names = tr("Restore this scene"), tr("Stop playing")
        for button, name in zip((self.reset, self.dismiss), names, strict=True):
            button.setToolTip(name)
            button.setAccessibleName(name)
        self.back.setEnabled(attempt.index > 0)
        ending = tr("Next lesson") if self._sequel(lesson) else tr("Finish")
        self.next.setText(ending if attempt.is_last else tr("Next"))
        self.next.setDefault(is_done or not step.task)
        self.page.show_attempt(attempt)


def _place(lesson: Lesson, index: int) -> str:
    words = "{number} / {count}" if lesson.is_lecture else tr("Step {number} of {count}")
    return words.format(number=index + 1, count=len(lesson.steps))
