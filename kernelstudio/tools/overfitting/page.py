"""Overfitting: compare two solutions, in training and cross-validated."""

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr
from kernelstudio.lessons.lesson import TOOL_TABS
from kernelstudio.tools.overfitting.compare.page import ComparisonPage

if TYPE_CHECKING:
    from kernelstudio.gui.window.main_window import MainWindow


class OverfittingTool(Tool):
    achievements = ("solution-pinned",)
    needs = Need.CLASSES | Need.PLANE
    keeps_sliders = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.comparison = ComparisonPage(bench)
        self.to_map = QPushButton(tr("Cross-validate every C and γ…"))
        column = QVBoxLayout(self)
        column.addWidget(self.comparison, 1)
        column.addWidget(self.to_map)
        self.comparison.achieved.connect(self.achieve)
        self.to_map.clicked.connect(self._open_map)

    def forget_study(self) -> None:
        self.comparison.drop_pin()

    def painter(self) -> Painter:
        return self.comparison.painter()

    def _open_map(self) -> None:
        window = cast("MainWindow", self.window())
        window.open_tool("held-out")
        window.dock.show_tab(TOOL_TABS["held-out"].index("map"))
