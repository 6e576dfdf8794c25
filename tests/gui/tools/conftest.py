import pytest


@pytest.fixture
def settle(qtbot):
    """Waits until a tabbed tool's page answers the study, and returns that page."""

    def wait(tool):
        live = tool.bench.live
        qtbot.waitUntil(
            lambda: live.is_current and tool.page.scene is live.scene and not tool.page.is_busy,
            timeout=60_000,
        )
        return tool.page

    return wait


@pytest.fixture
def achieved(bench):
    names = []
    bench.achieved.connect(names.append)
    return names
