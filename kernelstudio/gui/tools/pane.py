"""An open tool: its tabs, whose pages are built when they are first shown."""

from pkgutil import resolve_name
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.labels import scrolling
from kernelstudio.i18n import tr
from kernelstudio.tools.declaration import Tab


class ToolPane(QTabWidget):
    def __init__(self, context: Context, tab: str = "") -> None:
        super().__init__(documentMode=True, tabBarAutoHide=True)
        self.context = context
        self.pages: dict[str, Page] = {}
        self.tabBar().setExpanding(True)
        self.tabBar().setAccessibleName(tr("Pages"))
        for each in context.tool.tabs:
            # A page that scrolls can never force the window past the edge of a small screen.
            self.addTab(scrolling(QWidget()), each.title and tr(each.title))
        if self.count() == 1:  # the Tab key would stop for good at the hidden bar
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_tab(tab)
        self._build_page()
        self.currentChanged.connect(self._build_page)

    @property
    def tab(self) -> Tab:
        return self.context.tool.tabs[self.currentIndex()]

    @property
    def page(self) -> Page:
        return self.pages[self.tab.name]

    def show_tab(self, name: str) -> None:
        tool = self.context.tool
        self.setCurrentIndex(tool.tabs.index(tool.tab(name)))

    def _build_page(self) -> None:
        if self.tab.name not in self.pages:
            page = self.pages[self.tab.name] = resolve_name(self.tab.page)(self.context, self.tab)
            page.layout().setContentsMargins(8, 2, 8, 8)
            cast(QScrollArea, self.currentWidget()).setWidget(page)
