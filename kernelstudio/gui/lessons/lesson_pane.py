"""A strip above the views that plays a lesson's steps, or the user's own scenes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.gui.lessons.clicker import Clicker
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import heading, plain_label
from kernelstudio.i18n import tr
from kernelstudio.lessons.attempt import Attempt
from kernelstudio.lessons.lesson import Lesson
from kernelstudio.lessons.measures import Situation

# Text that needs more than this share of the window's height scrolls, so the views keep the rest.
TALLEST = 0.25
_SLIDE_TYPE = 1.15  # a scene's line of text is its headline
_GAP = 5  # in pixels, between paragraphs and beside the tick


class LessonPane(QFrame):
    entered = Signal(object)  # a step, once its study is solved; a scene, at once
    closed = Signal()

    def __init__(self, document: Document, course: Sequence[Lesson]) -> None:
        """Each lesson of `course` leads on to the next."""
        super().__init__()
        self._sequels = {lesson.name: sequel for lesson, sequel in pairwise(course)}
        self._document, self._bench = document, document.bench
        self.attempt: Attempt | None = None
        self._began_clean = self._awaits_tool = False
        self.title, self.place = heading(""), plain_label(muted=True, wraps=False)
        self.text, self.task, self.remark = plain_label(), heading(""), plain_label()
        self._tick = QLabel()
        self.back, self.next = QPushButton(tr("Back")), QPushButton()
        self.reset, self.dismiss = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self.reset.setIcon(icon("rotate-ccw"))
        self.dismiss.setIcon(icon("x"))
        self.body = QScrollArea(widgetResizable=True)
        self._lay_out()
        self.clicker = Clicker(self, self._bench, lambda: self.attempt)
        self.clicker.stopped.connect(self.stop)
        self.clicker.turned.connect(self.start)
        self.hide()

        self.back.clicked.connect(self._go_back)
        self.next.clicked.connect(self._go_on)
        self.reset.clicked.connect(self._go_again)
        self.dismiss.clicked.connect(self.stop)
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
        self._enter(Attempt(lesson, index))

    def take_over(self, other: "LessonPane") -> None:
        """Carries on where the pane of a window that is being rebuilt left off."""
        self.attempt, self._began_clean, other.attempt = other.attempt, other._began_clean, None
        self.setVisible(self.is_running)
        self._show()

    def stop(self) -> None:
        if self.attempt and self.attempt.lesson.is_lecture:
            self.window().close()  # which was opened for it
        elif self.attempt:
            self.forget_exercise()
            self.attempt = None
            self.hide()
            self.closed.emit()

    def forget_exercise(self) -> None:
        """Doing as a step asks leaves nothing to save. Any other unsaved work stays marked."""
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

        self.task.setWordWrap(True)
        self.task.setAlignment(Qt.AlignmentFlag.AlignTop)
        asking = QHBoxLayout()
        asking.setSpacing(_GAP)
        asking.addWidget(self._tick, 0, Qt.AlignmentFlag.AlignTop)
        asking.addWidget(self.task, 1)
        page = QWidget()
        lines = QVBoxLayout(page)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(_GAP)
        lines.addWidget(self.text)
        lines.addLayout(asking)
        lines.addWidget(self.remark)
        lines.addStretch()
        self.body.setWidget(page)
        self.body.setFrameShape(QFrame.Shape.NoFrame)
        self.body.setAccessibleName(tr("Text of the lesson"))
        self.body.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.viewport().setBackgroundRole(QPalette.ColorRole.Base)

        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(10, 4, 4, 4)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self.title, 0, 0)
        self._head = head
        self._place_text(under_buttons=False)

    def _place_text(self, under_buttons: bool) -> None:
        self._is_under_buttons = under_buttons
        self._grid.removeWidget(self.body)
        self._grid.removeItem(self._head)
        self._grid.addWidget(self.body, 1, 0, 1, 1 + under_buttons)
        self._grid.addLayout(self._head, 0, 1, 2 - under_buttons, 1, Qt.AlignmentFlag.AlignTop)

    def _fit_size(self) -> None:
        """Room for the longest step and the longest words, so nothing moves from step to step."""
        if self.attempt is None:
            return
        lesson, font = self.attempt.lesson, self.font()
        font.setPointSizeF(font.pointSizeF() * (_SLIDE_TYPE if lesson.is_lecture else 1))
        self.text.setFont(font)
        across = self.fontMetrics().horizontalAdvance
        sequel = tr("Next lesson") if lesson.is_bundled else ""
        longest = max(map(across, (tr("Next"), sequel, tr("Finish"))))
        self.next.setFixedWidth(max(self.back.sizeHint().width(), longest + across("MM")))
        self.place.setFixedWidth(across(_place(lesson, len(lesson.steps) - 1) + "0"))
        # In a presentation's type the buttons take a third of the width, which the text needs.
        is_under = appearance.is_large and not lesson.is_lecture
        if is_under != self._is_under_buttons:
            self._place_text(is_under)
        self._grid.activate()
        width = self.body.width() - _GAP

        def height(label: QLabel, text: str, indent: int = 0) -> int:
            room = QRect(0, 0, max(1, width - indent), 0)
            box = label.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            return box.height() + _GAP if text else 0

        needed = max(
            height(self.task, lesson.worded(step.task), self.fontMetrics().height() + _GAP)
            + max(height(self.text, lesson.worded(text)) for text in (step.text, step.then))
            for step in lesson.steps
        )
        self.body.setFixedHeight(min(needed, round(TALLEST * self.window().height())))

    def _enter(self, attempt: Attempt) -> None:
        self.forget_exercise()
        self.attempt = None  # so that nothing on the way in counts as the learner's doing
        study, figure = attempt.step.study, self._bench.study.view.figure
        study = replace(study, view=replace(study.view, figure=figure))
        self._document.load(tr("Set up a lesson's step"), study, attempt.lesson.title)
        self._bench.select([])
        self.attempt, self._began_clean = attempt, not self._document.is_modified
        if attempt.lesson.is_lecture and self._began_clean:
            self._bench.history.clear()  # or Undo would put the last scene under this one's text
        # With no task to tick, a scene need not wait, and its views never show before its tool.
        self._awaits_tool = not attempt.lesson.is_lecture
        if not self._awaits_tool:
            self.entered.emit(attempt.step)
        self._show()
        self.show()
        self._fit_size()
        self.body.verticalScrollBar().setValue(0)
        self._observe()

    def _move(self, steps: int) -> None:
        if self.attempt:
            self._enter(Attempt(self.attempt.lesson, self.attempt.index + steps))

    def _go_back(self) -> None:
        self._move(-1)

    def _go_again(self) -> None:
        self._move(0)

    def _go_on(self) -> None:
        if not (self.attempt and self.attempt.is_last):
            self._move(1)
        elif sequel := self._sequel(self.attempt.lesson):
            self.start(sequel)
        else:
            self.stop()

    def _sequel(self, lesson: Lesson) -> Lesson | None:
        return self._sequels.get(lesson.name) if lesson.is_bundled else None

    def _note(self, achievement: str) -> None:
        if self.attempt and not self._awaits_tool:
            self.attempt.achieved.add(achievement)
            self._observe()

    def _observe(self) -> None:
        attempt, bench, solved = self.attempt, self._bench, self._bench.live.solved
        if attempt is None or solved is None or solved.is_draft or not bench.live.is_current:
            return
        if self._awaits_tool:
            # Only now, or the tool would report on the scene of the step before.
            self._awaits_tool = False
            self.entered.emit(attempt.step)
        was_done = attempt.is_done
        setup = attempt.step.study
        attempt.observe(
            Situation(setup, bench.study, solved.trained, solved.separability, bench.selection)
        )
        self._show()
        if attempt.is_done and not was_done:
            bench.set_view(replace(bench.study.view, hides_answer=False))
            self.body.verticalScrollBar().setValue(0)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.remark.text()))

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

        remark = attempt.conclusion() if is_done else ""
        strays = [] if is_done else attempt.strays(self._bench.study)
        if strays:
            remark = tr(
                "This step does not allow for a change to {name}. Undo it, or reset the step."
            )
            remark = remark.format(name=strays[0])
        role = QPalette.ColorRole
        self.remark.setForegroundRole(role.Link if strays else role.Text)
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
        # A remark takes the introduction's place, which keeps the strip low.
        self.text.setText(lesson.worded(step.text))
        self.text.setVisible(not remark)

        self.task.setText(lesson.worded(step.task))
        self.task.setForegroundRole(role.PlaceholderText if is_done else role.Text)
        mark = icon("circle-check", "good") if is_done else icon("circle", "accent")
        self._tick.setPixmap(mark.pixmap(self.fontMetrics().height()))
        self._tick.setAccessibleName(tr("Done") if is_done else tr("To do"))
        for widget in (self.task, self._tick):
            widget.setVisible(bool(step.task))


def _place(lesson: Lesson, index: int) -> str:
    words = "{number} / {count}" if lesson.is_lecture else tr("Step {number} of {count}")
    return words.format(number=index + 1, count=len(lesson.steps))
