"""Your line, then the perceptron's."""

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pages import TabbedTool
from kernelstudio.i18n import tr
from kernelstudio.tools.perceptron.line.page import LinePage
from kernelstudio.tools.perceptron.orders.page import OrdersPage
from kernelstudio.tools.perceptron.steps.page import StepsPage


class PerceptronTool(TabbedTool):
    """Runs on the study's points and feature space, whatever its model."""

    needs = Need.CLASSES | Need.PLANE
    achievements = (
        "line-moved",
        "line-separates",
        "svm-revealed",
        "perceptron-stepped",
        "perceptron-converged",
        "perceptron-cycled",
        "orders-overlaid",
    )

    def __init__(self, bench: Workbench) -> None:
        line, steps, orders = LinePage(bench), StepsPage(bench), OrdersPage(bench)
        pages = {tr("Your line"): line, tr("Step by step"): steps, tr("Many orders"): orders}
        super().__init__(bench, pages)
        self.line_page, self.steps_page, self.orders_page = line, steps, orders
