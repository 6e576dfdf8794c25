"""The dual, opened."""

from PySide6.QtWidgets import QGraphicsOpacityEffect

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.pages import TabbedTool
from kernelstudio.i18n import tr
from kernelstudio.tools.dual.f.page import ProbePage
from kernelstudio.tools.dual.points.page import MultipliersPage
from kernelstudio.tools.dual.problem.page import ProblemPage


class DualTool(TabbedTool):
    achievements = ("table-sorted", "f-probed", "non-support-removed")

    def __init__(self, bench: Workbench) -> None:
        problem, points, probe = ProblemPage(bench), MultipliersPage(bench), ProbePage(bench)
        super().__init__(bench, {tr("Problem"): problem, tr("Points"): points, "f(x)": probe})
        self.problem_page, self.points_page, self.probe_page = problem, points, probe
        self.remove = points.remove
        self._veil = QGraphicsOpacityEffect(self.tabs, opacity=0.6)
        self._veil.setEnabled(bench.live.is_stale)
        self.tabs.setGraphicsEffect(self._veil)
        bench.live.stale_changed.connect(self._veil.setEnabled)
        self._veil.enabledChanged.connect(
            lambda: self.update()
        )  # Qt repaints only the parts that changed
