"""Losses."""

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.common.needs import Need
from kernelstudio.gui.tools.common.pages import TabbedTool
from kernelstudio.gui.tools.losses.boundaries_page import BoundariesPage
from kernelstudio.gui.tools.losses.curves_page import CurvesPage
from kernelstudio.i18n import tr


class LossesTool(TabbedTool):
    needs = Need.CLASSES
    achievements = ("squared-chosen", "squared-moved")

    def __init__(self, bench: Workbench) -> None:
        curves, boundaries = CurvesPage(bench), BoundariesPage(bench)
        super().__init__(bench, {tr("Curves"): curves, tr("Boundaries"): boundaries})
        self.curves_page, self.boundaries_page = curves, boundaries
