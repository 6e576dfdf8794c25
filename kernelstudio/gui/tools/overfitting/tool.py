"""Overfitting: compare two solutions, and choose C and γ by cross-validation."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout

from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.overfitting.comparison_page import ComparisonPage
from kernelstudio.gui.tools.overfitting.validation_page import ValidationPage
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr


class OverfittingTool(Tool):
    achievements = ("solution-pinned", "cell-picked", "best-picked")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.comparison, self.validation = ComparisonPage(bench), ValidationPage(bench)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.tabBar().setAccessibleName(tr("Pages"))
        self.tabs.addTab(self.comparison, tr("Compare"))
        self.tabs.addTab(self.validation, tr("Cross-validate"))
        QVBoxLayout(self).addWidget(self.tabs)
        self.comparison.achieved.connect(self.achieve)
        self.validation.achieved.connect(self.achieve)
        self.validation.shuffled.connect(self.comparison.set_seed)

    def forget_study(self) -> None:
        self.comparison.drop_pin()
        self.validation.allow_work()

    def show_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)

    def painter(self) -> Painter:
        is_comparing = self.tabs.currentWidget() is self.comparison
        return (self.comparison if is_comparing else self.validation).painter()
