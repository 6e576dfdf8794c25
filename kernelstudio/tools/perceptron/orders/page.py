"""The perceptron's answer depends on the order of the points. The SVM's does not."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pages import Page
from kernelstudio.gui.tools.sketch_canvas import SketchCanvas
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import solve
from kernelstudio.tools.perceptron.orders.figure import (
    Orders,
    check_size,
    orders,
    overlay,
    summary,
)


class OrdersPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._seed = 0
        self._found: tuple[object, Orders] | None = None
        self.canvas = SketchCanvas(bench, tr("The boundaries of many random orders"))
        self.text = FixedText(5)
        self.shuffle = QPushButton(icon("dices"), tr("Shuffle again"))
        self.column.addWidget(self.text)
        self.column.addWidget(self.shuffle, alignment=Qt.AlignmentFlag.AlignRight)
        self.set_picture(self.canvas)
        self.shuffle.clicked.connect(self._shuffle)
        self.canvas.resized.connect(self.catch_up)

    def catch_up(self) -> None:
        if self.solved is None:
            return
        solution, sight, seed = self.solved.solution, self.canvas.sight(), self._seed
        if solution is None or not solution.dataset.has_two_classes:
            self.drop()
            self.refuse(self.solved.refusal or tr("The perceptron needs points of both classes."))
            return
        dataset, settings = solution.dataset, replace(solution.settings, model="hard")
        problem = dataset, solution.kernel, seed
        known = self._found[1] if self._found and self._found[0] == problem else None
        if known is None and self.solved.is_draft:
            # Thirty runs for each frame would take the processor from the drag.
            self.drop()
            self.refuse(tr("The orders are run again when you let go."))
            return

        def work(progress: Progress) -> tuple[object, Orders, Sketch]:
            check_size(len(dataset))
            found = known or orders(solve(dataset, settings, progress=progress), seed, progress)
            return problem, found, overlay(found, sight, progress)

        self.ask((problem, sight), work)
        if known is None and self.is_busy:
            self.refuse(tr("Running the perceptron in random orders…"))

    def receive(self, answer: tuple[object, Orders, Sketch]) -> None:
        problem, found, sketch = answer
        self._found = problem, found
        self.canvas.put(sketch)
        self.text.set_text(summary(found))
        self.shuffle.setEnabled(found.widest.status is not Status.NOT_SEPARABLE)
        if found.outcomes:
            self.achieved.emit("orders-overlaid")

    def refuse(self, reason: str) -> None:
        self._found = None
        self.canvas.clear()
        self.text.set_text(reason)
        # It keeps the focus while new orders are run.
        self.shuffle.setEnabled(self.is_busy)

    def painter(self) -> Painter:
        return sketch_painter(self.canvas.sketch, self.text.text())

    def _shuffle(self) -> None:
        self._seed += 1
        self.catch_up()
