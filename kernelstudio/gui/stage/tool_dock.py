"""The place beside the views where one teaching tool at a time is open."""

from functools import partial

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.gui.stage.enlarged_controls import enlarge_controls
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.catalogue import TOOL_GROUPS, tool_class
from kernelstudio.gui.tools.needs import Need, NeedNotice
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import add_group, choice_box, scrolling
from kernelstudio.i18n import tr
from kernelstudio.lessons.lesson import TOOL_TABS

_LEAST_WIDTH = 340  # in the usual type
# While the answer is hidden a tool is covered, but for these, which work towards it step by step,
# hide it themselves or never show it. Each has the tabs that are covered even so.
_OPEN_WITHOUT_ANSWER: dict[str, tuple[str, ...]] = {
    "perceptron": ("orders",),
    **dict.fromkeys(("smo", "lift", "trick", "mercer", "cover"), ()),
}


class ToolDock(QWidget):
    export_wanted = Signal(object, str)  # a painter, and the tool's name
    changed = Signal()  # which tool is open, or whether it fills the window

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.tools: dict[str, Tool] = {}
        self._pages: dict[str, QWidget] = {}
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
        self.fill(False)

        header = QHBoxLayout()
        header.setContentsMargins(8, 6, 4, 0)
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
        self.open("")

    def open(self, name: str, fills: bool = False) -> None:
        """The empty name closes the dock."""
        self.name = name
        if name and name not in self.tools:
            self.tools[name] = tool_class(name)(self._bench)
            # A tool that scrolls can never force the window past the edge of a small screen.
            self._pages[name] = scrolling(self.tools[name])
            for part in self._parts_with_answer(name):
                NeedNotice(part, self._bench, Need.ANSWER).setObjectName("answer")
            self._stack.addWidget(self._pages[name])
        if name:
            self._stack.setCurrentWidget(self._pages[name])
            self.choice.setCurrentIndex(self.choice.findData(name))
        for each in (self.export, self.maximise, self.dismiss):
            each.setEnabled(bool(name))
        self._suit_type()
        self.setVisible(bool(name))
        self.fill(fills)

    def fill(self, is_filling: bool) -> None:
        """Gives the open tool the whole window, or puts it back beside the views."""
        self.is_filling = is_filling = is_filling and bool(self.name)
        self.maximise.setText(
            tr("Put the tool beside the views") if is_filling else tr("Maximise the tool")
        )
        self.maximise.setIcon(icon("minimize-2" if is_filling else "maximize-2"))
        self.changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._suit_type()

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

    def _parts_with_answer(self, name: str) -> list[QWidget]:
        if name not in _OPEN_WITHOUT_ANSWER:
            return [self._pages[name]]
        tabs = self.tools[name].findChild(QTabWidget)
        places = [TOOL_TABS[name].index(tab) for tab in _OPEN_WITHOUT_ANSWER[name]]
        return [page for place in places if tabs and (page := tabs.widget(place))]

    def _suit_type(self) -> None:
        growth = self.font().pointSizeF() / QApplication.font().pointSizeF()
        self.setMinimumWidth(round(growth * _LEAST_WIDTH))
        enlarge_controls(self, growth)

    def _choose(self) -> None:
        self.open(self.choice.currentData(), self.is_filling)

    def _dismiss(self) -> None:
        self.open("")

    def _export(self) -> None:
        painter = self.tools[self.name].exported()
        if any(cover.isVisible() for cover in self.findChildren(NeedNotice, "answer")):
            painter = partial(paint_words, words=tr("The answer is hidden."))
        self.export_wanted.emit(painter, self.name)
