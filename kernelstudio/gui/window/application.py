"""The Qt application: its name, its icon, and files that the desktop hands to it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from kernelstudio.locations import resource
from kernelstudio.version import __version__


def qt_arguments() -> list[str]:
    """Returns the command-line arguments for Qt.

    Environment variables are not used, as programs that the app starts would inherit them.
    """
    if sys.platform == "darwin":
        # macOS also sends each argument as a file to open. Qt drops those that it finds here.
        return sys.argv
    arguments = sys.argv[:1]
    if sys.platform == "linux":
        # The self-contained app has no Wayland plugin, and Qt tries only what it is told to.
        if (platform := os.environ.get("QT_QPA_PLATFORM", "")).startswith("wayland"):
            arguments += ["-platform", f"{platform};xcb"]
        # Its only way to the desktop's file dialogs, which Qt takes unasked only in a sandbox.
        if getattr(sys, "frozen", False):
            arguments += ["-platformtheme", "xdgdesktopportal"]
    return arguments


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(qt_arguments())
        self.setOrganizationName("kernelstudio")
        self.setApplicationName("kernelstudio")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("kernelstudio")
        self.setWindowIcon(QIcon(str(resource("icons", "kernelstudio.png"))))

    def event(self, event: QEvent) -> bool:
        # macOS sends a double-clicked file this way, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            from kernelstudio.gui.window.main_window import MainWindow

            MainWindow.opened[-1].files.open_path(Path(event.file()))
            return True
        return super().event(event)
