import gc

import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from kernelstudio.gui import background
from kernelstudio.gui.appearance import appearance
from kernelstudio.gui.workbench import Workbench
from kernelstudio.study import Study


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
    gc.enable()
    if appearance.theme != "system" or appearance.is_large:
        appearance.set_large(False)
        appearance.set_theme("system")


@pytest.fixture
def bench():
    bench = Workbench(Study())
    yield bench
    bench.live.stop()


@pytest.fixture
def solved(qtbot):
    """Waits until a workbench's scene answers its study, and returns that scene."""

    def wait(bench):
        qtbot.waitUntil(lambda: bench.live.is_current, timeout=60_000)
        return bench.live.scene

    return wait
