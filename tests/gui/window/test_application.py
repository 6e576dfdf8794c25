import sys

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from kernelstudio.gui.window.application import qt_arguments
from kernelstudio.gui.window.help import show_about


def test_on_macos_qt_learns_of_the_named_file_so_that_it_does_not_open_it_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(sys, "argv", ["kernelstudio", "xor.kstudio"])
        assert "xor.kstudio" in qt_arguments()


@pytest.mark.parametrize(
    ("asked", "options"), [("wayland", ["-platform", "wayland;xcb"]), ("offscreen", [])]
)
def test_x_stands_in_for_wayland_and_for_nothing_else(monkeypatch, asked, options):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        patch.setenv("QT_QPA_PLATFORM", asked)
        assert qt_arguments()[1:] == options


@pytest.mark.parametrize(
    ("platform", "folder"), [("win32", "R&D/licences"), ("darwin", "Resources/licences")]
)
def test_about_says_where_the_packaged_app_keeps_its_licences(
    qtbot, monkeypatch, tmp_path, platform, folder
):
    qtbot.addWidget(parent := QWidget())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "frozen", True, raising=False)
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "executable", str(tmp_path / "R&D" / "kernelstudio"))
        show_about(parent)
    assert str(tmp_path.resolve() / folder) in parent.findChild(QMessageBox).text()
