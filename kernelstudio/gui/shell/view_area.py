"""The three views side by side, or any one of them maximised."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelstudio.gui.canvases.lifted_canvas import LiftedCanvas
from kernelstudio.gui.canvases.original_canvas import OriginalCanvas
from kernelstudio.gui.canvases.support_canvas import SupportCanvas
from kernelstudio.gui.canvases.view_controls import (
    ComponentChooser,
    LiftedSwitch,
    PairChooser,
    ScalesSwitch,
    SliceChooser,
)
from kernelstudio.gui.canvases.view_pane import ViewPane
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.splitter import Splitter


class ViewArea(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.original = OriginalCanvas(bench)
        self.lifted = LiftedCanvas(bench)
        self.support = SupportCanvas(bench)
        self.panes = {
            "original": ViewPane("original", self.original, caption_lines=2),
            "lifted": ViewPane("lifted", self.lifted, caption_lines=2),
            "support": ViewPane("support", self.support, caption_lines=1),
        }
        self.maximised: str | None = None
        self.switch = LiftedSwitch(self.lifted)
        original, lifted, support = self.panes.values()
        choosers = ComponentChooser, SliceChooser, ScalesSwitch
        original.add_controls(*(chooser(bench, original) for chooser in choosers))
        lifted.add_controls(PairChooser(bench, lifted), self.switch)
        support.add_controls(PairChooser(bench, support))
        self._right = Splitter("lifted", Qt.Orientation.Vertical, {lifted: 6300, support: 3700})
        across = Splitter("views", Qt.Orientation.Horizontal, {original: 5200, self._right: 4800})
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(across, 1)
        for pane in self.panes.values():
            pane.maximise_wanted.connect(self.toggle_maximised)

    def toggle_maximised(self, name: str) -> None:
        self.maximise(None if name == self.maximised else name)

    def maximise(self, name: str | None) -> None:
        self.maximised = name
        self._right.setVisible(name != "original")
        for pane in self.panes.values():
            pane.setVisible(name in (None, pane.name))
            pane.show_maximised(name == pane.name)
        if name:
            self.panes[name].canvas.setFocus()
