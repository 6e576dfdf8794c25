"""Two lines under the views: what happened, and what to try next."""

import html

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from kernelstudio.explain.verdict import Verdict, diagnosed_verdict, verdict
from kernelstudio.gui.panels.pair_table import MARK_FONT, MARKS, PairsButton
from kernelstudio.gui.panels.suggestion_buttons import SuggestionButtons
from kernelstudio.gui.state.class_order import listed_classes
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance, current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.labels import heading, shortened
from kernelstudio.i18n import tr
from kernelstudio.numerals import short
from kernelstudio.study import Study
from kernelstudio.tools.declaration import Tab

_LONGEST_PAIR = 40  # characters, for the names of two classes
_NOTICE_MS = 8000
_MARK_FONT = f'font-family: "{MARK_FONT}"'


def _hint(study: Study) -> str:
    """Returns a hint about classes that the original view's caption does not give, or ""."""
    if study.is_table and study.settings.task.lacks_a_class(study.dataset):
        return tr("Select some points and press F to change their class.")
    if not study.is_table and study.settings.task.has_many_classes(study.dataset):
        names = study.dataset.shown_class_names
        first, second = (shortened(names[index]) for index in listed_classes(study)[:2])
        hint = tr("Press 1 to add points of class {first}, 2 for class {second}, and so on.")
        return hint.format(first=first, second=second)
    return ""


class StatusLine(QWidget):
    def __init__(self, bench: Workbench, explain: QAction) -> None:
        """Builds the line.

        `explain` is the action that opens and closes the explanation below it.
        """
        super().__init__()
        self._bench = bench
        self._explain = explain
        self._notice = ""
        self._tab: Tab | None = None
        self._headline_colour = ""
        self.headline, self.figures = heading(""), FixedText()
        self.advice = FixedText(2, centred=True)
        self.answers = QLabel(textFormat=Qt.TextFormat.RichText)
        for label in (self.headline, self.answers):
            label.setMinimumWidth(1)  # so that no text can widen the window
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(140, 10)
        self.progress.setAccessibleName(tr("Progress of the solver"))
        self.suggestions = SuggestionButtons(bench)
        self.pairs = PairsButton(bench)
        self.why = QPushButton(tr("Why?"))
        self.why.setCheckable(True)
        self.why.setToolTip(explain.toolTip())
        self.cancel_button = QPushButton(tr("Cancel"))
        self.resume_button = QPushButton(tr("Solve again"))
        self._lay_out()

        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self._drop_notice)
        self.why.clicked.connect(explain.trigger)
        explain.toggled.connect(self._show)
        self.cancel_button.clicked.connect(bench.live.cancel)
        self.resume_button.clicked.connect(bench.live.resume)
        bench.live.solved_changed.connect(self._show)
        bench.live.stale_changed.connect(self._show)
        bench.live.progressed.connect(self._show_progress)
        bench.noticed.connect(self._show_notice)
        bench.history.indexChanged.connect(self._note_edit)
        appearance.changed.connect(self._show)
        self._show()

    def text(self) -> str:
        """Returns all the text that the line shows."""
        parts = self.headline.text(), self.figures.text(), self.answers.accessibleName()
        return " · ".join((*parts, self.advice.text()))

    def follow_tool(self, tab: Tab | None) -> None:
        """Records which tool is open.

        If the tool shows another boundary, the model's counts are hidden, as they would contradict
        it.
        """
        self._tab = tab
        self._show()

    def _lay_out(self) -> None:
        first, second = QHBoxLayout(), QHBoxLayout()
        first.setSpacing(12)
        first.addWidget(self.headline)
        first.addWidget(self.progress)
        first.addWidget(self.figures, 1)
        first.addWidget(self.answers)
        second.setSpacing(6)
        second.addWidget(self.advice, 1)
        for button in (self.why, self.suggestions, self.cancel_button, self.resume_button):
            second.addWidget(button)
        second.addWidget(self.pairs)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 5, 6, 1)
        column.setSpacing(0)
        column.addLayout(first)
        column.addLayout(second)

    def _show(self) -> None:
        live = self._bench.live
        self.figures.note = ""
        self.progress.setVisible(live.is_stale)
        may_cancel = live.is_stale and not (live.is_cancelled or self._bench.in_gesture)
        self.cancel_button.setVisible(may_cancel)
        self.resume_button.setVisible(live.is_cancelled)
        if not live.is_stale:
            self._show_progress(None)  # for the next solve to start from
        if live.is_cancelled:
            advice = tr(
                "The solver has stopped. Click “Solve again”, or change a point or a setting."
            )
            self._say(Verdict(tr("Cancelled"), advice=advice))
            return
        if live.solved is None or live.is_stale:
            self._say(Verdict(tr("Solving…")), is_solving=True)
            return
        if self._bench.study.view.hides_answer and live.solved.trained:
            self._say(Verdict("", figures=(tr("The answer is hidden. Press H to show it."),)))
            return
        said = verdict(live.solved) if live.solved.is_draft else diagnosed_verdict(live.solved)
        tab = self._tab
        if (
            tab
            and tab.has_own_boundary
            and not tab.needs.unmet(live.solved.study)
            and live.solved.fit
        ):
            words = tr(
                "The tool on the right draws this picture. Close the tool to see the boundary"
                " of your model ({model})."
            ).format(model=tr(live.solved.study.settings.model_kind.title))
            said = Verdict("", figures=(words,), answers=said.answers, pair=said.pair)
        self._say(said)
        time = short(1000 * live.solved.seconds, 2)
        self.figures.note = tr("The solver took {time} ms.").format(time=time)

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
        # A red cross looks like an error, so it is red only if the result is one.
        cross = style.alert if said.tone == "alert" else style.muted
        colours = {True: style.good, False: cross, None: style.muted}
        metrics = self.fontMetrics()
        room = _LONGEST_PAIR * metrics.averageCharWidth()
        pair = metrics.elidedText(said.pair, Qt.TextElideMode.ElideMiddle, room)
        answers = (5 * "&nbsp;").join(
            f"<b style='color:{colours[value]}; {_MARK_FONT}'>{MARKS[value]}</b> {words}"
            for words, value in said.answers
        )
        self.answers.setText(f"{html.escape(pair)}&nbsp; {answers}" if pair else answers)
        self.answers.setAccessibleName(said.answers_text)
        hint = "" if is_solving else _hint(self._bench.study)
        self.advice.set_text(self._notice or said.advice or hint)
        self.why.setChecked(self._explain.isChecked())
        self.why.setVisible(said.is_diagnosed or self._explain.isChecked())

    def _show_progress(self, share: float | None) -> None:
        self.progress.setUpdatesEnabled(False)  # or it would paint the whole window at once
        self.progress.setRange(0, 0 if share is None else 100)
        self.progress.setValue(round(100 * (share or 0)))
        self.progress.setUpdatesEnabled(True)

    def _show_notice(self, text: str) -> None:
        self._notice = text
        self._notice_timer.start()
        self._show()

    def _drop_notice(self) -> None:
        self._notice = ""
        self._show()

    def _note_edit(self) -> None:
        self._notice = ""
