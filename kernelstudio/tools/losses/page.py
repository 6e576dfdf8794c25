"""Losses."""

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.needs import Need
from kernelstudio.gui.tools.pages import TabbedTool
from kernelstudio.i18n import tr
from kernelstudio.tools.losses.boundaries.page import BoundariesPage
from kernelstudio.tools.losses.curves.page import CurvesPage


class LossesTool(TabbedTool):
    needs = Need.CLASSES
    achievements = ("squared-chosen", "squared-moved")

    def __init__(self, bench: Workbench) -> None:
        curves, boundaries = CurvesPage(bench), BoundariesPage(bench)
        super().__init__(bench, {tr("Curves"): curves, tr("Boundaries"): boundaries})
        self.curves_page, self.boundaries_page = curves, boundaries
