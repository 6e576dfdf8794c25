import gc

import pytest
from PySide6.QtCore import QCoreApplication, QSettings, QStandardPaths

from kernelstudio.figures.setup.threads import let_threads_draw
from kernelstudio.gui.state import background
from kernelstudio.gui.state.scheduler import Scheduler
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.window.override_guard import guard_overrides
from kernelstudio.study import Study

guard_overrides()  # as in the app, so that a fault fails its test and does not end the run
let_threads_draw()  # as in the app, because several threads draw and typeset at once


@pytest.fixture(autouse=True)
def private_app(qapp, tmp_path, monkeypatch):
    """Keeps settings, logs and autosaves out of the home folder, and threads out of other tests."""
    qapp.setOrganizationName("KernelStudioTests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "ini"))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / "app"))
    gc.disable()  # as in the app, no worker may collect Qt's objects
    yield
    background.stop_all()
    background.hold_results(False)
    # Qt's offscreen clipboard outlives Python, and would crash at exit if it still held our data.
    qapp.clipboard().clear()
    gc.enable()
    if appearance.theme != "system" or appearance.is_large:
        appearance.set_type_size(None)
        appearance.set_theme("system")


@pytest.fixture
def synchronous(monkeypatch):
    """Jobs run as they are submitted, and report at the next turn of the event loop."""
    monkeypatch.setattr(Scheduler, "is_synchronous", True)


@pytest.fixture
def bench():
    bench = Workbench(Study())
    yield bench
    bench.live.stop()


@pytest.fixture
def solved(qtbot):
    """Waits until a workbench has solved its newest study, and returns the solved study."""

    def wait(bench):
        if Scheduler.is_synchronous:
            QCoreApplication.processEvents()
        # A change of layout asks for pictures again, on a later turn of the event loop.
        live = bench.live
        qtbot.waitUntil(lambda: live.is_current and not live.followers.are_waiting, timeout=60_000)
        return bench.live.solved

    return wait
