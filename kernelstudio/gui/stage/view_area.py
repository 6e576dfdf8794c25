"""The main views: all three, one of them, those that a tool keeps, or a grid of settings."""

from typing import TYPE_CHECKING, cast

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
from kernelstudio.study import VIEW_NAMES, ViewName
from kernelstudio.tools.declaration import Tab
from kernelstudio.variations import pinned, usual_grid

if TYPE_CHECKING:
    from kernelstudio.gui.compare.grid_pane import GridPane


class ViewArea(QWidget):
    chosen = Signal()  # which views to show
    tool_unwanted = Signal()  # the user has asked for views that the open tool leaves no room for
    map_wanted = Signal()  # of the cross-validated scores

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
        self._tab: Tab | None = None  # of the open tool
        self._is_filled, self._has_third = False, True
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
        self._is_comparing = False  # as the study has it, even while a tool hides the grid
        self.compare = action(
            self,
            tr("Compare settings"),
            self.set_comparing,
            keys="Ctrl+G",
            checked=False,
            tip=tr("Shows the same points with different settings, side by side."),
        )
        self.pin = action(
            self,
            tr("Pin these settings for comparison"),
            self._pin,
            keys="Alt+8",
            picture="pin",
            tip=tr(
                "Keeps a picture with the current settings, and shows it beside the picture "
                "for the settings that you choose next."
            ),
        )
        self.pin.setIconText(tr("Pin"))
        bench.study_changed.connect(self._follow_study)
        self._follow_study()
        for pane in self.panes.values():
            pane.maximise_wanted.connect(self.toggle_maximised)

    def set_comparing(self, is_on: bool) -> None:
        """Shows or hides the comparison grid. The last grid is restored if it still applies."""
        if is_on and self._tab and self._tab.draws_on:
            self.tool_unwanted.emit()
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
        self.take_focus()

    def pin_settings(self) -> None:
        """Starts to compare the current settings with those that the user chooses next."""
        from kernelstudio.commands.figure_choices import with_variations

        study = self._bench.study
        self._bench.set_view(with_variations(study, (pinned(study.settings),)).view)

    def take_focus(self) -> None:
        area = self.grid.area if self.grid and self.compare.isChecked() else None
        (area.canvases[0] if area else self.panes[self.shown[0]].canvas).setFocus()

    @property
    def shown(self) -> tuple[str, ...]:
        """The names of the views that are visible when the comparison grid is hidden."""
        if self._tab:
            return self._tab.views_in_sight(
                cast("ViewName | None", self.maximised), self._is_filled
            )
        return (self.maximised,) if self.maximised else VIEW_NAMES[: 3 if self._has_third else 2]

    def make_room_for(self, tab: Tab | None, is_filling: bool) -> None:
        """Shows only the views that this tab of a tool needs, in one column.

        None restores all views.
        """
        self._tab, self._is_filled = tab, is_filling
        self._arrange()

    def show_third(self, is_shown: bool) -> None:
        self._has_third = is_shown
        self._arrange()

    def _pin(self) -> None:
        if self._tab and self._tab.draws_on:
            self.tool_unwanted.emit()
        self.pin_settings()
        self._bench.achieved.emit("solution-pinned")

    def _has_room_for(self, name: str) -> bool:
        return not self._tab or self._tab.views_in_sight(cast("ViewName", name), False) == (name,)

    def show_all(self) -> None:
        self.needs_third = True
        self.tool_unwanted.emit()
        self.set_comparing(False)
        self.maximise(None)

    def toggle_maximised(self, name: str) -> None:
        is_maximised = self.shown == (name,) == (self.maximised,) and not self.compare.isChecked()
        if not self._has_room_for(name):
            self.tool_unwanted.emit()
        self.set_comparing(False)
        self.maximise(None if is_maximised else name)

    def maximise(self, name: str | None) -> None:
        self.maximised = name
        self._arrange()
        self.chosen.emit()
        if name:
            self.take_focus()

    def _arrange(self) -> None:
        shown, tab = self.shown, self._tab
        has_grid = bool(self._bench.study.view.vary) and not (tab and tab.draws_on)
        self.compare.setChecked(has_grid)
        self._across.setOrientation(Qt.Orientation.Vertical if tab else Qt.Orientation.Horizontal)
        self._right.setVisible(shown != ("original",))
        for pane in self.panes.values():
            pane.setVisible(pane.name in shown)
            pane.show_maximised(shown == (pane.name,))
            is_alone = shown == (pane.name,) and tab and (self._is_filled or tab.views == shown)
            pane.maximise.setEnabled(not is_alone)
        self._across.setVisible(not has_grid)
        if self.grid:
            self.grid.setVisible(has_grid)

    def _follow_study(self) -> None:
        vary = self._bench.study.view.vary
        self._last_vary = vary or self._last_vary
        if vary and self.grid is None:
            from kernelstudio.gui.compare.grid_pane import GridPane  # launch imports little

            self.grid = GridPane(self.original, self.compare, self.pin)
            self.grid.export_wanted.connect(self.panes["original"].export.trigger)
            self.grid.map_wanted.connect(self.map_wanted)
            self.column.insertWidget(self.column.indexOf(self._across), self.grid, 1)
        if self.grid:
            self.grid.follow_study()
        if self._is_comparing != bool(vary):
            self._is_comparing = bool(vary)
            self._arrange()
            self.chosen.emit()
