"""The place beside the views where one teaching tool at a time is open."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.catalogue import TOOL_GROUPS, tool_class
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.labels import add_group, choice_box, scrolling
from kernelstudio.i18n import tr

LEAST_WIDTH = 340


class ToolDock(QWidget):
    export_wanted = Signal(object, str)  # a painter, and the tool's name

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.tools: dict[str, Tool] = {}
        self._pages: dict[str, QWidget] = {}
        self.name = ""
        self.choice = choice_box(tr("Teaching tool"))
        for group, tools in TOOL_GROUPS.items():
            add_group(self.choice, tr(group), {tool.name: tr(tool.title) for tool in tools})
        self.choice.activated.connect(self._choose)
        self.export = action(
            self, tr("Export the tool's figure…"), self._export, picture="image-down"
        )
        self.dismiss = action(self, tr("Close the tool"), self._dismiss, keys="Alt+0", picture="x")
        self._stack = QStackedWidget()

        header = QHBoxLayout()
        header.setContentsMargins(8, 6, 4, 0)
        header.setSpacing(2)
        header.addWidget(self.choice, 1)
        header.addWidget(flat_button(self.export))
        header.addWidget(flat_button(self.dismiss))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self._stack, 1)
        self.setMinimumWidth(LEAST_WIDTH)
        self.open("")

    def open(self, name: str) -> None:
        """The empty name closes the dock."""
        self.name = name
        if name and name not in self.tools:
            self.tools[name] = tool_class(name)(self._bench)
            # A tool that scrolls can never force the window past the edge of a small screen.
            self._pages[name] = scrolling(self.tools[name])
            self._stack.addWidget(self._pages[name])
        if name:
            self._stack.setCurrentWidget(self._pages[name])
            self.choice.setCurrentIndex(self.choice.findData(name))
        self.export.setEnabled(bool(name))
        self.dismiss.setEnabled(bool(name))
        self.setVisible(bool(name))

    def open_afresh(self, name: str) -> None:
        """For a lesson's step, which must not find its task done already."""
        if name in self.tools:
            page = self._pages.pop(name)
            page.hide()
            self._stack.removeWidget(page)
            page.deleteLater()
            del self.tools[name]
        self.open(name)

    def show_tab(self, index: int) -> None:
        self.tools[self.name].show_tab(index)

    def _choose(self) -> None:
        self.open(self.choice.currentData())

    def _dismiss(self) -> None:
        self.open("")

    def _export(self) -> None:
        self.export_wanted.emit(self.tools[self.name].exported(), self.name)
