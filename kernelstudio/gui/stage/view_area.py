"""The three views side by side, or any one of them maximised, or a grid that compares settings."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kernelstudio.display import Variation
from kernelstudio.errors import InputError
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
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.splitter import Splitter
from kernelstudio.i18n import tr
from kernelstudio.variations import usual_grid

if TYPE_CHECKING:
    from kernelstudio.gui.compare.grid_pane import GridPane


class ViewArea(QWidget):
    chosen = Signal()  # which views to show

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
        self.needs_third = False  # whether all three were asked for, even in a presentation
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
        self._bench, self._across = bench, across
        self._last_vary: tuple[Variation, ...] = ()
        self.grid: GridPane | None = None
        self.compare = action(
            self, tr("Compare settings"), self.set_comparing, keys="Ctrl+G", checked=False
        )
        bench.study_changed.connect(self._follow_study)
        self._follow_study()
        for pane in self.panes.values():
            pane.maximise_wanted.connect(self.toggle_maximised)

    def set_comparing(self, is_on: bool) -> None:
        """The last grid comes back if it still applies."""
        study = self._bench.study
        if is_on == bool(study.view.vary):
            return
        from kernelstudio.commands.figure_choices import with_variations

        usual = usual_grid(study.settings)
        try:
            study = with_variations(study, (self._last_vary or usual) if is_on else ())
        except InputError:
            study = with_variations(study, usual)
        self._bench.set_view(study.view)
        # Qt would pass the focus to a text box, which takes the single keys for itself.
        area = self.grid and self.grid.area
        (area.canvases[0] if area else self.original).setFocus()

    def show_all(self) -> None:
        self.needs_third = True
        self.set_comparing(False)
        self.maximise(None)

    def toggle_maximised(self, name: str) -> None:
        is_maximised = name == self.maximised and not self.compare.isChecked()
        self.set_comparing(False)
        self.maximise(None if is_maximised else name)

    def maximise(self, name: str | None) -> None:
        self.maximised = name
        self._right.setVisible(name != "original")
        for pane in self.panes.values():
            pane.setVisible(name in (None, pane.name))
            pane.show_maximised(name == pane.name)
        self.chosen.emit()
        if name:
            self.panes[name].canvas.setFocus()

    def _follow_study(self) -> None:
        vary = self._bench.study.view.vary
        self._last_vary = vary or self._last_vary
        if vary and self.grid is None:
            from kernelstudio.gui.compare.grid_pane import GridPane  # launch imports little

            self.grid = GridPane(self.original, self.compare)
            self.grid.export_wanted.connect(self.panes["original"].export.trigger)
            self.column.insertWidget(self.column.indexOf(self._across), self.grid, 1)
        if self.grid:
            is_switched = self._across.isHidden() != bool(vary)
            self.compare.setChecked(bool(vary))
            self._across.setVisible(not vary)
            self.grid.follow_study()
            self.grid.setVisible(bool(vary))
            if is_switched:
                self.chosen.emit()
