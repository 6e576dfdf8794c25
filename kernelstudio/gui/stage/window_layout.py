"""Saves and restores the window's size, its splitters and whether the side panel is shown."""

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.gui.widgets.splitter import Splitter
from kernelstudio.i18n import tr

_SIZE = QSize(1400, 860)  # on a smaller screen, the window opens maximised


class WindowLayout(QObject):
    def __init__(self, window: QWidget, sidebar: QWidget) -> None:
        super().__init__(window)
        self._window, self.sidebar = window, sidebar
        self.panels = action(
            self, tr("Show the side panel"), self.show_panels, keys="F9", checked=True
        )

    def show_panels(self, is_shown: bool) -> None:
        self.panels.setChecked(is_shown)
        self.sidebar.setVisible(is_shown)

    def save(self) -> None:
        settings = QSettings()
        settings.setValue("layout/window", self._window.saveGeometry())
        settings.setValue("layout/panels", self.panels.isChecked())
        for splitter in self._window.findChildren(Splitter):
            settings.setValue(f"layout/{splitter.objectName()}", splitter.saveState())

    def restore(self) -> None:
        window = self._window
        if not window.restoreGeometry(stored("layout/window", QByteArray())):
            self._take_default_size()
        elif window.size().isEmpty() or not QGuiApplication.screenAt(window.geometry().center()):
            window.move(window.screen().availableGeometry().topLeft())  # the setting is damaged
            self._take_default_size()
        self.restore_panels()

    def restore_panels(self) -> None:
        for splitter in self._window.findChildren(Splitter):
            splitter.restore(stored(f"layout/{splitter.objectName()}", QByteArray()))
        self.show_panels(stored("layout/panels", True))

    def reset(self) -> None:
        self._window.showNormal()
        self._take_default_size()
        self.show_panels(True)
        for splitter in self._window.findChildren(Splitter):
            splitter.reset()

    def _take_default_size(self) -> None:
        window = self._window
        window.resize(_SIZE.boundedTo(window.screen().availableSize() * 0.92))
        if window.size() != _SIZE:
            window.setWindowState(Qt.WindowState.WindowMaximized)
