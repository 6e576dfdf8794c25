"""Pin a solution, and compare it with the live one."""

import math
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout

from kernelstudio.errors import InputError
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.canvases.canvas import ViewCanvas
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.idle_page import IdlePage
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.cross_validation import cross_validated, fold_count
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.tasks import Task
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from kernelstudio.tools.overfitting.figure import ComparisonView, HeldOut


class ComparisonPage(IdlePage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.pinned: SolvedStudy | None = None
        self.held_out = HeldOut()
        self._refusal, self._validated = "", bench.study
        self.pin = QPushButton(icon("pin"), tr("Pin"))
        self.pin.setToolTip(tr("Keeps the live solution, to compare with those that follow."))
        self.restore = QPushButton(icon("undo-2"), tr("Restore"))
        self.restore.setToolTip(tr("Brings back the pinned points and settings."))
        self.unpin = QPushButton(icon("pin-off"), tr("Unpin"))
        self.canvas = ViewCanvas(bench, self._new_view)
        self.note = FixedText(3, muted=True)
        buttons = QHBoxLayout()
        for button in (self.pin, self.restore, self.unpin):
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.addLayout(buttons)
        column.addWidget(self.canvas, 1)
        column.addWidget(self.note)

        self.pin.clicked.connect(self._ask_to_pin)
        self.restore.clicked.connect(self._restore)
        self.unpin.clicked.connect(self.drop_pin)
        self.background.finished.connect(self._take)
        bench.live.solved_changed.connect(self._show)

    def drop_pin(self) -> None:
        if self.pinned:
            self._set_pinned(None)

    def painter(self) -> Painter:
        pinned, study = self.pinned, self.bench.study
        solved = self.bench.live.solved or SolvedStudy(study)
        held_out = self.held_out if _poses(solved, study) else self.held_out._replace(live=None)
        solved = replace(solved, study=replace(solved.study, view=study.view), is_draft=False)

        def paint(figure: Figure, style: Style) -> None:
            view = ComparisonView(figure, style, for_print=True)
            view.pinned, view.held_out = pinned, held_out
            view.place(Bbox.unit())
            view.draw(solved)

        return paint

    def follow(self) -> None:
        before, study = self._validated, self.bench.study
        if (before.dataset, before.settings) != (study.dataset, study.settings):
            self._validated, self.held_out = study, self.held_out._replace(live=None)
        self._show()

    def work(self) -> None:
        known, pinned, live = self.held_out, self.pinned, self.bench.study
        if live.settings.task is not Task.CLASSIFICATION:
            return
        if known.live is not None and (pinned is None or known.pinned is not None):
            return

        def job(progress: Progress) -> tuple[HeldOut, str]:
            before = known.pinned
            if pinned and before is None:
                before, _ = _validated(pinned.study, progress)
            now, refusal = _validated(live, progress)
            return HeldOut(before, now), refusal

        self.background.submit(job)

    def _new_view(self, figure: Figure, style: Style) -> ComparisonView:
        view = ComparisonView(figure, style)
        view.pinned, view.held_out = self.pinned, self.held_out
        return view

    def _take(self, result: tuple[HeldOut, str]) -> None:
        self.held_out, self._refusal = result
        self._show()

    def _ask_to_pin(self) -> None:
        self.bench.live.when_current(self._pin)

    def _pin(self, solved: SolvedStudy) -> None:
        if solved.classifier:
            self._set_pinned(solved)
            self.achieved.emit("solution-pinned")

    def _set_pinned(self, solved: SolvedStudy | None) -> None:
        self.pinned = self.canvas.view.pinned = solved
        self.held_out = self.held_out._replace(pinned=None)
        self.bench.live.refresh()
        self.resume()

    def _restore(self) -> None:
        if self.pinned:
            self.bench.edit(tr("Go back to the pinned solution"), self.pinned.study)

    def _show(self) -> None:
        if not self.isVisible():
            return
        solved, pinned, study = self.bench.live.solved, self.pinned, self.bench.study
        self.pin.setEnabled(bool(solved and solved.classifier))
        self.unpin.setEnabled(pinned is not None)
        self.restore.setEnabled(pinned is not None and not _poses(pinned, study))
        # The solver may trail the validation, and a column must never mix two problems.
        is_answered = solved is not None and _poses(solved, study)
        held_out = self.held_out if is_answered else self.held_out._replace(live=None)
        if held_out != self.canvas.view.held_out:
            self.canvas.view.held_out = held_out
            self.canvas.refresh()
        if not self.bench.in_gesture:
            self.canvas.setAccessibleDescription(self.canvas.view.caption())
        self.note.set_text(self._words(solved))

    def _words(self, solved: SolvedStudy | None) -> str:
        if self.pinned is None:
            if solved and not solved.classifier:
                return solved.refusal or tr("There is no boundary to pin yet.")
            return tr("Pin this solution, then change C, γ or the kernel and compare the two.")
        if self._refusal:
            return self._refusal
        if solved and solved.trained and len(solved.trained.machines) > 1:
            return tr("The lines are those of the pair in focus. The scores count every class.")
        if self.pinned.study.dataset != self.bench.study.dataset:
            return tr("The pinned solution and its figures belong to the points as they were then.")
        return tr(
            "A model that does much better in training than in cross-validation has"
            " overfitted: it has learnt the noise."
        )


def _poses(solved: SolvedStudy, study: Study) -> bool:
    return (solved.study.dataset, solved.study.settings) == (study.dataset, study.settings)


def _validated(study: Study, progress: Progress) -> tuple[float, str]:
    """The cross-validated accuracy, or NaN and why there is none."""
    try:
        folds = fold_count(study.dataset, study.settings.task)
        found = cross_validated(study.dataset, study.settings, folds, progress=progress)
    except InputError as refusal:
        return math.nan, str(refusal)
    return math.nan if found.unanswered or found.accuracy is None else found.accuracy, ""
