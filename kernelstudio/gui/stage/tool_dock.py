"""The place beside the views where one teaching tool at a time is open."""

import sys
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from kernelstudio.gui.stage.enlarged_controls import enlarge_controls
from kernelstudio.gui.stage.view_area import ViewArea
from kernelstudio.gui.state.waiting import give_way, import_on_thread, rest_afterwards
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import add_group, choice_box
from kernelstudio.i18n import tr
from kernelstudio.study import StateValue
from kernelstudio.tools.catalogue import TOOL_GROUPS, TOOLS
from kernelstudio.tools.declaration import Tab

if TYPE_CHECKING:
    from kernelstudio.gui.tools.page import Page
    from kernelstudio.gui.tools.pane import ToolPane

_LEAST_WIDTH = 340  # in the usual type


class ToolDock(QWidget):
    export_wanted = Signal(object, str, bool)  # a painter, the tool's name, and whether it moves
    test_file_wanted = Signal()
    report_wanted = Signal()
    changed = Signal()  # which tool or tab is open, or whether it fills the window

    def __init__(self, bench: Workbench, views: ViewArea) -> None:
        super().__init__()
        self._bench, self._views = bench, views
        self._panes: dict[str, ToolPane] = {}  # a tool that was closed is found as it was left
        self.name, self.is_filling = "", False
        self.choice = choice_box(tr("Teaching tool"))
        for group, tools in TOOL_GROUPS.items():
            add_group(self.choice, tr(group), {tool.name: tr(tool.title) for tool in tools})
        self.choice.activated.connect(self._choose)
        self.export = action(
            self, tr("Export the tool's figure…"), self._export, picture="image-down"
        )
        self.dismiss = action(self, tr("Close the tool"), self._dismiss, keys="Alt+0", picture="x")
        self.maximise = action(self, "", lambda: self.fill(not self.is_filling), keys="Ctrl+5")
        self._stack = QStackedWidget()

        header = QHBoxLayout()
        header.setContentsMargins(8, 6, 4, 2)
        header.setSpacing(2)
        header.addWidget(self.choice, 1)
        header.addWidget(flat_button(self.export))
        header.addWidget(flat_button(self.maximise))
        header.addWidget(flat_button(self.dismiss))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self._stack, 1)
        views.tool_unwanted.connect(self._dismiss)
        self.open("")

    @property
    def pane(self) -> "ToolPane":
        return self._panes[self.name]

    @property
    def page(self) -> "Page":
        return self.pane.page

    @property
    def tab(self) -> Tab | None:
        return self.pane.tab if self.name else None

    @property
    def state(self) -> dict[str, StateValue]:
        """The values in the open tool's state that differ from their defaults."""
        if not self.name:
            return {}
        usual, state = TOOLS[self.name].state, self.pane.context.state
        return {name: value for name, value in state.items() if value != usual[name]}

    def state_of(self, name: str) -> Mapping[str, StateValue]:
        """Returns a tool's state, whether or not the tool is open."""
        return self._panes[name].context.state if name in self._panes else TOOLS[name].state

    def import_tool(self, name: str) -> None:
        """Imports a tool's code in short steps. Most of it needs no Qt."""
        title, tabs = tr(TOOLS[name].title), TOOLS[name].tabs
        import_on_thread(title, *(tab.printed for tab in tabs))
        for tab in tabs:
            if tab.page.partition(":")[0] not in sys.modules:
                resolve_name(tab.page)
                give_way(title)

    def prepare(self, name: str) -> None:
        """Builds a hidden tool in short steps, so that opening it stalls the window less."""
        if not name or name in self._panes:
            return
        title = tr(TOOLS[name].title)
        give_way(title)
        self.import_tool(name)
        self._build(name, "", {})
        give_way(title)

    def open(self, name: str, fills: bool = False) -> None:
        """Opens the tool with this name. An empty name closes the dock."""
        if name and name not in self._panes:
            self._build(name, "", {})
        self.name = name
        if name:
            self._stack.setCurrentWidget(self.pane)
            self.choice.setCurrentIndex(self.choice.findData(name))
        for each in (self.export, self.maximise, self.dismiss):
            each.setEnabled(bool(name))
        self.setVisible(bool(name))
        self.is_filling = fills
        self._follow_tab()

    def open_afresh(
        self,
        name: str,
        tab: str,
        state: Mapping[str, StateValue],
        fills: bool,
        is_guided: bool = False,
    ) -> None:
        """Rebuilds a tool with `state` and opens it.

        A lesson's step must not find its task done already.
        """
        if old := self._panes.pop(name, None):
            self.name = ""
            self.hide()
            self._stack.removeWidget(old)
            old.deleteLater()
        if name:
            self._build(name, tab, state, is_guided)
        self.open(name, fills)

    def fill(self, is_filling: bool) -> None:
        """Maximises the open tool and its picture, or restores the rest of the window."""
        self.is_filling = is_filling = is_filling and bool(self.name)
        self.maximise.setText(
            tr("Restore the tool's size") if is_filling else tr("Maximise the tool")
        )
        self.maximise.setIcon(icon("minimize-2" if is_filling else "maximize-2"))
        self._views.make_room_for(self.tab, is_filling)
        self.changed.emit()

    def take_focus(self) -> None:
        """Gives the keyboard to the tool's picture, or else to its header."""
        if self.pane.tab.draws_on:
            self._views.take_focus()
        else:
            self.choice.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._suit_type()

    def _build(
        self, name: str, tab: str, state: Mapping[str, StateValue], is_guided: bool = False
    ) -> None:
        from kernelstudio.gui.tools.page import Context  # launch imports little
        from kernelstudio.gui.tools.pane import ToolPane

        tool, views = TOOLS[name], self._views
        context = Context(
            tool,
            tool.restored(state),
            self._bench,
            views.original,
            views.lifted,
            self.test_file_wanted.emit,
            self.report_wanted.emit,
            lambda: self.export_wanted.emit(self.page.exported(), name, True),
            is_guided,
        )
        pane = self._panes[name] = ToolPane(context, tab)
        pane.currentChanged.connect(self._follow_tab)
        self._stack.addWidget(pane)

    def _follow_tab(self) -> None:
        rest_afterwards()
        self._suit_type()
        self.fill(self.is_filling)

    def _suit_type(self) -> None:
        growth = self.font().pointSizeF() / QApplication.font().pointSizeF()
        self.setMinimumWidth(round(growth * _LEAST_WIDTH))
        enlarge_controls(self, growth)

    def _choose(self) -> None:
        self.prepare(name := self.choice.currentData())
        self.open(name, self.is_filling)

    def _dismiss(self) -> None:
        focus = self.window().focusWidget()
        had_focus = focus is not None and self.isAncestorOf(focus)
        self.open("")
        if had_focus:
            self._views.take_focus()

    def _export(self) -> None:
        self.export_wanted.emit(self.page.exported(), self.name, False)
