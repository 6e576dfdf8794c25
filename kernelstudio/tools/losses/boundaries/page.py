"""The boundary that each loss leads to, and where it was before the points last changed."""

from dataclasses import replace
from typing import NamedTuple

from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.sketch_canvas import SketchCanvas
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.tools.losses.figure import boundaries, comparison_text
from kernelstudio.tools.losses.maths import under_each_loss

# With more points, four solves for each frame would take the processor from the drag.
FOLLOWED_UP_TO = 400
# A change in f that cannot be missed, where the labels are ±1.
PLAIN_SHIFT = 0.25


class Comparison(NamedTuple):
    now: dict[str, Solution]
    before: dict[str, Solution]
    is_draft: bool
    setting: object = None  # all but the points that the fits depend on


class BoundariesPage(Page):
    needs = Need.PLANE

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.comparison = Comparison({}, {}, False)
        self.canvas = SketchCanvas(bench, tr("The boundary under each loss"))
        self.text = FixedText(7)
        hint = FixedText(muted=True, scale=0.92)
        hint.set_text(tr("Drag a point in the original space, and see which move."))
        self.column.addWidget(hint)
        self.column.addWidget(self.text)
        self.set_picture(self.canvas)
        self.canvas.resized.connect(self.catch_up)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution, sight, is_draft = self.solved.solution, self.canvas.sight(), self.solved.is_draft
        if solution is None or not solution.dataset.has_two_classes:
            self.drop()
            self.refuse(why_no_multipliers(self.solved))
            return
        if is_draft and len(solution.dataset) > FOLLOWED_UP_TO:
            self.drop()
            self.canvas.clear()
            self.text.set_text(tr("The boundaries are found again when you let go."))
            return
        study = self.bench.study
        setting: object = solution.settings, study.view.pair, study.dataset.roles
        if study.settings.standardise:  # which would put the earlier boundaries in other units
            setting = None
        rows, shown, before = self.rows, self.comparison.now, self._before(solution, setting)

        def work(progress: Progress) -> tuple[Comparison, Sketch]:
            now = under_each_loss(solution, shown, progress)
            sketch = replace(boundaries(now, before, sight, progress), rows=rows)
            return Comparison(now, before, is_draft, setting), sketch

        self.ask((solution, sight, is_draft), work)

    def receive(self, answer: tuple[Comparison, Sketch]) -> None:
        self.comparison, sketch = answer
        now, before, *_ = self.comparison
        self.canvas.put(sketch)
        self.text.set_text(comparison_text(now, before))
        if before and (old := before["squared"].fit) and (new := now["squared"].fit):
            shifts = new.function(old.dataset.points) - old.decision
            if abs(shifts).max() > PLAIN_SHIFT:
                self.achieved.emit("squared-moved")

    def refuse(self, reason: str) -> None:
        self.comparison = Comparison({}, {}, False)
        self.canvas.clear()
        self.text.set_text(reason)

    def painter(self) -> Painter:
        return sketch_painter(self.canvas.sketch, "  ·  ".join(self.text.text().splitlines()))

    def _before(self, solution: Solution, setting: object) -> dict[str, Solution]:
        """The fits from before this edit of the points, if nothing but the points has changed."""
        now, before, is_draft, earlier = self.comparison
        if setting is None or setting != earlier:
            return {}
        is_same_edit = now["hinge"].dataset == solution.dataset or (is_draft and before)
        return before if is_same_edit else now
