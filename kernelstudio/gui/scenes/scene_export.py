"""Asks where the scenes should go, and writes them there while the window stays live."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from kernelstudio.commands.publish_scenes import Output, planned, write
from kernelstudio.errors import InputError
from kernelstudio.gui.scenes.printer import Printer
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets.prompts import file_to_write, may_replace, tell
from kernelstudio.i18n import sentences, tr


class SceneExport(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window, self._bench = document, window, document.bench

    def start(self, layout: str, kind: str) -> None:
        title, name = tr("Export the scenes"), f"{self._document.name} - {layout}"
        path = file_to_write(self._window, title, kind.upper(), f".{kind}", name)
        if path is None:
            return
        try:
            first, *others = outputs = planned(self._document.as_seen(), layout, path)
        except InputError as cause:
            self._refuse(cause)
            return
        if all(may_replace(self._window, each.path) for each in others):
            self._bench.noticed.emit(tr("Drawing the figure…"))
            printer = Printer(self)
            printer.refused.connect(self._refuse)
            for each in others:
                printer.add(each.sheet)
            printer.add(first.sheet, partial(self._write, outputs))

    def _write(self, outputs: Sequence[Output]) -> None:
        self.deleteLater()
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            warning = write(outputs)
        except InputError as cause:
            self._refuse(cause)
        else:
            wrote = (tr("Wrote {name}.").format(name=each.path.name) for each in outputs)
            self._bench.noticed.emit(sentences(*wrote, warning))
        finally:
            QApplication.restoreOverrideCursor()

    def _refuse(self, cause: InputError | str) -> None:
        tell(self._window, tr("The scenes were not exported."), str(cause))
