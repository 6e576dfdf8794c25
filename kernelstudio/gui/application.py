"""The Qt application: its name, its icon, and files that the desktop hands to it."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from kernelstudio.locations import resource
from kernelstudio.version import __version__


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("kernelstudio")
        self.setApplicationName("kernelstudio")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("kernelstudio")
        self.setWindowIcon(QIcon(str(resource("icons", "kernelstudio.png"))))

    def event(self, event: QEvent) -> bool:
        # macOS sends a double-clicked file this way, and not as an argument.
        if isinstance(event, QFileOpenEvent):
            from kernelstudio.gui.window import MainWindow

            MainWindow.opened[-1].files.open_path(Path(event.file()))
            return True
        return super().event(event)
