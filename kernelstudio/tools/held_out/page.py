"""Held-out results: how the model does on new points, and the map of how other settings would."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout

from kernelstudio.figures.view import Painter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.held_out.map.page import MapPage
from kernelstudio.tools.held_out.results.page import ResultsPage


class HeldOutTool(Tool):
    achievements = (
        *("share-held-out", "confusion-picked"),
        *("cell-picked", "best-picked", "kernels-compared"),
    )

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.results, self.map = ResultsPage(bench), MapPage(bench)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.tabBar().setAccessibleName(tr("Pages"))
        self.tabs.addTab(self.results, tr("Results"))
        self.tabs.addTab(self.map, tr("Choose C and γ"))
        QVBoxLayout(self).addWidget(self.tabs)
        self.results.achieved.connect(self.achieve)
        self.map.achieved.connect(self.achieve)
        # The two pages keep the same folds, so that a cell's score is the one in the results.
        self.results.shuffled.connect(self._shuffle)
        self.map.shuffled.connect(self._shuffle)

    def show_solved(self, solved: SolvedStudy) -> None:
        self.results.show_solved(solved)

    def forget_study(self) -> None:
        self.results.forget_study()
        self.map.forget_study()

    def show_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)

    def painter(self) -> Painter:
        return (self.map if self.tabs.currentWidget() is self.map else self.results).painter()

    def _shuffle(self) -> None:
        self.results.seed = self.map.seed = self.map.seed + 1
        self.results.resume()
        self.map.resume()
