"""Two lines under the views: what happened, and what to try next."""

import html
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from kernelstudio.explain.verdict import Verdict, diagnosed_verdict, verdict
from kernelstudio.gui.state.suggester import Suggester
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import heading
from kernelstudio.i18n import tr
from kernelstudio.learning.tasks import Task
from kernelstudio.numerals import short
from kernelstudio.study import Study

_SUGGESTIONS_SHOWN = 3
_NOTICE_MS = 8000
_MARKS = {True: "✓", False: "✗", None: "?"}
# The app brings this font. A Chinese system's own may draw a box for a mark.
_MARK_FONT = 'font-family: "DejaVu Sans"'


def _hint(study: Study) -> str:
    if study.is_table:
        if study.settings.task is Task.CLASSIFICATION and not study.dataset.has_two_classes:
            return tr("Select some points, and press F to give them another class.")
        return tr("Select points in any view to find their rows. Click a table heading to sort.")
    if study.settings.task is not Task.CLASSIFICATION:
        return tr("With the Add tool, click to add a point. Drag one to move it.")
    if len(study.dataset.class_names) > 2:
        return tr("Number keys choose the class. With the Add tool, click to add a point.")
    return tr(
        "With the Add tool, click to add a point, or right-click for the other class. "
        "Drag the lifted space to turn it."
    )


class StatusLine(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.suggester = Suggester.of(bench)
        self._notice = ""
        self._headline_colour = ""
        self.headline, self.figures = heading(""), FixedText()
        self.advice = FixedText(2, centred=True)
        self.answers = QLabel(textFormat=Qt.TextFormat.RichText)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(140, 10)
        self.progress.setAccessibleName(tr("Progress of the solver"))
        self.buttons = [QPushButton() for _ in range(_SUGGESTIONS_SHOWN)]
        self.cancel_button = QPushButton(tr("Cancel"))
        self.resume_button = QPushButton(tr("Solve again"))
        self._lay_out()

        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self._drop_notice)
        for button in self.buttons:
            button.clicked.connect(self._apply_suggestion)
        self.cancel_button.clicked.connect(bench.live.cancel)
        self.resume_button.clicked.connect(bench.live.resume)
        bench.live.solved_changed.connect(self._show)
        bench.live.stale_changed.connect(self._show)
        self.suggester.changed.connect(self._show_suggestions)
        bench.live.progressed.connect(self._show_progress)
        bench.noticed.connect(self._show_notice)
        bench.history.indexChanged.connect(self._note_edit)
        appearance.changed.connect(self._show)
        self._show()

    def text(self) -> str:
        """All that the line says."""
        parts = self.headline.text(), self.figures.text(), self.answers.accessibleName()
        return " · ".join((*parts, self.advice.text()))

    def _lay_out(self) -> None:
        first, second = QHBoxLayout(), QHBoxLayout()
        self.second_line = second
        first.setSpacing(12)
        first.addWidget(self.headline)
        first.addWidget(self.progress)
        first.addWidget(self.figures, 1)
        first.addWidget(self.answers)
        second.setSpacing(6)
        second.addWidget(self.advice, 1)
        for button in (*self.buttons, self.cancel_button, self.resume_button):
            second.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 5, 6, 1)
        column.setSpacing(0)
        column.addLayout(first)
        column.addLayout(second)

    def _show(self) -> None:
        live = self._bench.live
        self.progress.setVisible(live.is_stale)
        may_cancel = live.is_stale and not (live.is_cancelled or self._bench.in_gesture)
        self.cancel_button.setVisible(may_cancel)
        self.resume_button.setVisible(live.is_cancelled)
        if not live.is_stale:
            self._show_progress(None)  # for the next solve to start from
        if live.is_cancelled:
            advice = tr("Nothing is solved until you change something, or solve again.")
            self._say(Verdict(tr("Cancelled"), advice=advice))
            return
        if live.solved is None or live.is_stale:
            self._say(Verdict(tr("Solving…")), is_solving=True)
            return
        if self._bench.study.view.hides_answer and live.solved.trained:
            self._say(Verdict("", figures=(tr("The answer is hidden. Press H to show it."),)))
            return
        said = verdict(live.solved) if live.solved.is_draft else diagnosed_verdict(live.solved)
        if said.figures:
            time = tr("{time} ms").format(time=short(1000 * live.solved.seconds, 2))
            said = replace(said, figures=(*said.figures, time))
        self._say(said)

    def _say(self, said: Verdict, is_solving: bool = False) -> None:
        style = current_style()
        colour = {"good": style.good, "plain": style.ink, "alert": style.alert}[said.tone]
        if colour != self._headline_colour:
            self._headline_colour, palette = colour, self.headline.palette()
            palette.setColor(self.headline.foregroundRole(), colour)
            self.headline.setPalette(palette)
        self.headline.setText(said.headline)
        self.headline.setVisible(bool(said.headline))
        self.figures.set_text("  ·  ".join(said.figures))
        colours = {True: style.good, False: style.alert, None: style.muted}
        self.answers.setText(
            (5 * "&nbsp;").join(
                f"<b style='color:{colours[value]}; {_MARK_FONT}'>{_MARKS[value]}</b> "
                + html.escape(words)
                for words, value in said.answers
            )
        )
        self.answers.setAccessibleName(" · ".join(words for words, _ in said.answers))
        hint = "" if is_solving else _hint(self._bench.study)
        self.advice.set_text(self._notice or said.advice or hint)
        self._show_suggestions()

    def _show_suggestions(self) -> None:
        suggestions = () if self._bench.study.view.hides_answer else self.suggester.suggestions
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(suggestions))
            if index < len(suggestions):
                button.setText(suggestions[index].label)

    def _apply_suggestion(self) -> None:
        index = [button is self.sender() for button in self.buttons].index(True)
        if index < len(self.suggester.suggestions):
            self._bench.apply(self.suggester.suggestions[index])

    def _show_progress(self, share: float | None) -> None:
        self.progress.setRange(0, 0 if share is None else 100)
        self.progress.setValue(round(100 * (share or 0)))

    def _show_notice(self, text: str) -> None:
        self._notice = text
        self._notice_timer.start()
        self._show()

    def _drop_notice(self) -> None:
        self._notice = ""
        self._show()

    def _note_edit(self) -> None:
        self._notice = ""
