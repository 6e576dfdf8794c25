import pytest


@pytest.fixture
def settle(qtbot):
    """Waits until a tabbed tool's page answers the study, and returns that page."""

    def wait(tool):
        live = tool.bench.live
        qtbot.waitUntil(
            lambda: (
                live.is_current
                and tool.page.solved is live.solved.focused
                and not tool.page.is_busy
            ),
            timeout=60_000,
        )
        return tool.page

    return wait


@pytest.fixture
def achieved(bench):
    names = []
    bench.achieved.connect(names.append)
    return names


@pytest.fixture
def on_tab(qtbot, settle):
    """Shows a tabbed tool at the dock's size, once it has settled on the given tab."""
    tools = []  # qtbot holds its widgets only weakly

    def show(tool, tab):
        qtbot.addWidget(tool)
        tools.append(tool)
        tool.tabs.setCurrentIndex(tab)
        tool.resize(400, 600)
        tool.show()
        settle(tool)
        return tool

    return show
