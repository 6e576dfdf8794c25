"""The page that shows how the perceptron's boundary depends on the order of the points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.view import Painter
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.perceptron.maths import two_class_solution
from kernelstudio.tools.perceptron.orders.figure import Orders, check_size, overlay, summary
from kernelstudio.tools.perceptron.orders.printed import many_orders, orders_painter


class OrdersPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.text = plain_label()
        self.shuffle = QPushButton(icon("dices"), tr("Shuffle again"))
        self.column.addWidget(self.shuffle, alignment=Qt.AlignmentFlag.AlignLeft)
        self.column.addWidget(self.text)
        self.column.addStretch()
        self.shuffle.clicked.connect(self._shuffle)

    def catch_up(self) -> None:
        solution, area, seed = two_class_solution(self.solved), self.area, self.state["seed"]
        check_size(len(solution.dataset))
        problem = solution.dataset, solution.kernel, seed
        known = self.answer[1] if self.answer and self.answer[0] == problem else None

        def work(progress: Progress) -> tuple[object, Orders, Sketch]:
            found = known or many_orders(solution, seed, progress)
            return problem, found, overlay(found, area, progress)

        self.ask((problem, area), work, is_slow=known is None)

    def receive(self, answer: tuple[object, Orders, Sketch]) -> None:
        _, found, sketch = answer
        self.sketchpad.put(sketch)
        self.text.setText(summary(found).replace("\n", "\n\n"))
        self.shuffle.setEnabled(found.widest.status is not Status.NOT_SEPARABLE)
        if found.outcomes:
            self.achieve("orders-overlaid")

    def painter(self) -> Painter:
        return orders_painter(*self.answer[1:])

    def _shuffle(self) -> None:
        self.state["seed"] += 1
        self.refresh()
