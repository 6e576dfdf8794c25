"""The page that draws each loss's boundary, now and before the points last changed."""

from typing import NamedTuple

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.losses.figure import boundaries, comparison_text
from kernelstudio.tools.losses.maths import under_each_loss

# With more points, four solves for each frame would take the processor from the drag.
FOLLOWED_UP_TO = 400
# A change in f that cannot be missed, where the labels are ±1.
PLAIN_SHIFT = 0.25


class Fits(NamedTuple):
    """The solution under each loss, by the loss's name."""

    now: dict[str, Solution]
    before: dict[str, Solution]
    sketch: Sketch
    is_draft: bool
    setting: object  # all that the fits depend on, apart from the points


class BoundariesPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.text = plain_label()
        self.sketchpad.hint = tr("Drag a point, and see which boundaries move.")
        self.column.addWidget(self.text)
        self.column.addStretch()

    def catch_up(self) -> None:
        solution, area, is_draft = self.solved.solution, self.area, self.solved.is_draft
        if solution is None or not solution.dataset.has_two_classes:
            raise InputError(why_no_multipliers(self.focused))
        study = self.solved.study
        setting: object = solution.settings, study.view.pair, study.dataset.roles
        if study.settings.standardise:  # which would put the earlier boundaries in other units
            setting = None
        shown, before = self.answer.now if self.answer else {}, self._before(solution, setting)

        def work(progress: Progress) -> Fits:
            now = under_each_loss(solution, shown, progress)
            return Fits(now, before, boundaries(now, before, area, progress), is_draft, setting)

        self.ask((solution, area, is_draft), work, is_slow=len(solution.dataset) > FOLLOWED_UP_TO)

    def receive(self, answer: Fits) -> None:
        now, before, sketch, *_ = answer
        self.sketchpad.put(sketch)
        self.text.setText(comparison_text(now, before))
        if before and (old := before["squared"].fit) and (new := now["squared"].fit):
            shifts = new.function(old.dataset.points) - old.decision
            if abs(shifts).max() > PLAIN_SHIFT:
                self.achieve("squared-moved")

    def painter(self) -> Painter:
        return sketch_painter(self.answer.sketch, self.text.text())

    def _before(self, solution: Solution, setting: object) -> dict[str, Solution]:
        """Returns the fits from before this edit, if only the points have changed."""
        last: Fits | None = self.answer
        if last is None or setting is None or setting != last.setting:
            return {}
        is_same_edit = last.now["hinge"].dataset == solution.dataset or (
            last.is_draft and last.before
        )
        return last.before if is_same_edit else last.now
