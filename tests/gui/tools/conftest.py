import pytest
from PySide6.QtWidgets import QHBoxLayout, QWidget

from kernelstudio.gui.stage.tool_dock import ToolDock
from kernelstudio.gui.stage.view_area import ViewArea


@pytest.fixture
def settle(qtbot):
    """Waits until a tool's page is up to date with the study, and returns that page."""

    def wait(page):
        qtbot.waitUntil(lambda: page.bench.live.is_current and page.is_settled, timeout=60_000)
        return page

    return wait


@pytest.fixture
def achieved(bench):
    names = []
    bench.achieved.connect(names.append)
    return names


@pytest.fixture
def dock(qtbot, bench):
    """The views with the tools' dock beside them, at about their sizes on a small screen."""
    stage, views = QWidget(), ViewArea(bench)
    dock = ToolDock(bench, views)
    dock.setFixedWidth(400)
    row = QHBoxLayout(stage)
    row.addWidget(views, 1)
    row.addWidget(dock)
    qtbot.addWidget(stage)
    stage.resize(1000, 620)
    yield dock  # which keeps `stage` alive, as qtbot holds it only weakly


@pytest.fixture
def open_tool(dock, settle):
    def open_page(name, tab=""):
        dock.open(name)
        dock.pane.show_tab(tab)
        dock.window().show()
        return settle(dock.page)

    return open_page
