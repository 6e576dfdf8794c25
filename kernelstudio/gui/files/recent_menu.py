"""The menu of recently opened or saved files, which all windows share."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from kernelstudio.gui.widgets.labels import literal
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.i18n import tr

REMEMBERED = 9  # each has a digit as its key
_LONGEST = 70  # characters of an entry
_KEY = "files/recent"


class RecentMenu(QMenu):
    chosen = Signal(object)  # a Path

    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("Open &recent"), parent)
        self.aboutToShow.connect(self._fill)
        self.triggered.connect(self._choose)
        self._fill()

    @property
    def paths(self) -> list[Path]:
        names: list[object] = stored(_KEY, [])
        usable = (name for name in names if isinstance(name, str) and name and "\0" not in name)
        return [Path(name) for name in usable][:REMEMBERED]

    def remember(self, path: Path) -> None:
        self._store([path, *(other for other in self.paths if other != path)][:REMEMBERED])

    def forget(self, path: Path) -> None:
        self._store([other for other in self.paths if other != path])

    def _store(self, paths: list[Path]) -> None:
        QSettings().setValue(_KEY, [str(path) for path in paths])

    def _fill(self) -> None:
        self.clear()
        paths = self.paths
        names = [path.name for path in paths]
        metrics = self.fontMetrics()
        room = _LONGEST * metrics.averageCharWidth()
        for number, path in enumerate(paths, 1):
            shown = path.name if names.count(path.name) == 1 else str(path)
            shown = metrics.elidedText(shown, Qt.TextElideMode.ElideMiddle, room)
            self.addAction(f"&{number}  {literal(shown)}").setData(str(path))
        self.addSeparator()
        self.addAction(tr("&Clear the list")).setEnabled(bool(paths))

    def _choose(self, action: QAction) -> None:
        if name := action.data():
            self.chosen.emit(Path(name))
        else:
            self._store([])
