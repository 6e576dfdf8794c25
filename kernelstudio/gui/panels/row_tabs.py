"""The two tabs at the bottom of the side panel: the table of points, and the rows to predict."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabBar, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.widgets.labels import stack
from kernelstudio.i18n import tr

if TYPE_CHECKING:
    from kernelstudio.gui.panels.new_rows_page import NewRowsPage

# In the dark theme, Fusion's own tabs do not show which one is chosen.
_TABS = """
QTabBar::tab {{ padding: 4px; color: {style.muted}; border-bottom: 2px solid {style.rule} }}
QTabBar::tab:selected {{ color: {style.ink}; border-color: {style.accent} }}
"""


class RowTabs(QWidget):
    """The tabs for the table of points and for the rows to predict.

    For points placed by hand, the tab bar is hidden until there are rows to predict.
    """

    def __init__(self, bench: Workbench, points: QWidget, actions: Sequence[QAction]) -> None:
        """Builds the tabs. `actions` become the buttons of the second tab."""
        super().__init__()
        self._bench, self._points, self._actions = bench, points, actions
        self._shown: object = None
        self._rows = bench.study.new_rows
        self.page: NewRowsPage | None = None
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        self.tabs.addTab(tr("Points"))
        self.tabs.addTab("")
        self._column = stack(self, self.tabs)
        self._column.setSpacing(0)
        self._column.addWidget(points, 1)
        self.tabs.currentChanged.connect(self._show_page)
        appearance.changed.connect(self._restyle)
        bench.study_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        study, rows = self._bench.study, self._bench.study.new_rows
        has_tabs = rows is not None or (study.is_table and study.settings.task.predicts)
        if (has_tabs, rows) == self._shown:
            return
        self._shown = has_tabs, rows
        self.tabs.setHidden(not has_tabs)
        self._restyle()
        title = tr("New rows ({count:,})").format(count=len(rows)) if rows else tr("New rows")
        self.tabs.setTabText(1, title)
        if rows != self._rows or not has_tabs:
            self.tabs.setCurrentIndex(int(rows is not None))
        self._rows = rows

    def _restyle(self) -> None:
        if not self.tabs.isHidden():
            self.tabs.setStyleSheet(_TABS.format(style=appearance.style))

    def _show_page(self, index: int) -> None:
        if self.page is None:
            from kernelstudio.gui.panels.new_rows_page import NewRowsPage  # launch imports little

            self.page = NewRowsPage(self._bench, self._actions)
            self._column.addWidget(self.page, 1)
        self._points.setHidden(index != 0)
        self.page.setHidden(index != 1)
