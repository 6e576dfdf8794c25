"""Makes a figure of the current solution, with the slow arithmetic off the window's thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib.figure import Figure
from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from kernelstudio.commands import publish
from kernelstudio.errors import InputError
from kernelstudio.figures.export.printout import PainterPrintout, Printout, printout_of
from kernelstudio.figures.view import Painter
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.plane_fitter import PlaneFitter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study


@dataclass
class _Order:
    options: FigureOptions
    then: Callable[[Figure, Study], None]
    begun: tuple[Printout, Study] | None = None


class FigureMaker(QObject):
    """Of the views, or of a tool's `painter`. A new order replaces the one under way."""

    delivered = Signal()  # to a file or the clipboard
    refused = Signal(str)

    def __init__(self, bench: Workbench, parent: QObject, painter: Painter | None = None) -> None:
        super().__init__(parent)
        self._bench, self._painter = bench, painter
        self._order: _Order | None = None
        self._background = Background()
        self._background.finished.connect(self._show)
        self._background.refused.connect(self.refused)
        self._fitter = PlaneFitter.of(bench)
        for signal in (bench.live.solved_changed, self._fitter.finished):
            signal.connect(self._resume, Qt.ConnectionType.QueuedConnection)

    def make(self, options: FigureOptions, then: Callable[[Figure, Study], None]) -> None:
        self.cancel()
        self._order = _Order(options, then)
        self._resume()

    def save(self, options: FigureOptions, path: Path, embed_study: bool | None) -> None:
        def write(data: bytes) -> str:
            write_atomically(path, data)
            return tr("Wrote {name}.").format(name=path.name)

        self._deliver(options, publish.kind_of(path), embed_study, write)

    def copy(self, options: FigureOptions, embed_study: bool | None = None) -> None:
        self._deliver(options, "png", embed_study, _to_clipboard)

    def cancel(self) -> None:
        self._order = None
        self._background.cancel()

    def _deliver(
        self,
        options: FigureOptions,
        kind: str,
        embed_study: bool | None,
        send: Callable[[bytes], str],
    ) -> None:
        def encode(figure: Figure, study: Study) -> None:
            QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
            try:
                data = publish.encoded(figure, kind, options, study, embed_study)
                self._bench.noticed.emit(send(data))
            finally:
                QApplication.restoreOverrideCursor()
            self.delivered.emit()

        self.make(options, encode)

    def _resume(self) -> None:
        is_ready = self._bench.live.is_current and not self._fitter.is_busy
        if self._order and not self._order.begun and is_ready:
            self._bench.live.when_current(self._begin)

    def _begin(self, solved: SolvedStudy) -> None:
        order, study = self._order, publish.drawn_study(solved)
        assert order
        try:
            if self._painter:
                order.begun = PainterPrintout(self._painter, order.options), study
            else:
                study = replace(study, view=replace(study.view, figure=order.options))
                order.begun = printout_of(solved, order.options), study
        except InputError as cause:
            self._refuse(cause)
        else:
            self._background.submit(order.begun[0].recipe())

    def _show(self, pictures: Sequence[object]) -> None:
        order = self._order
        assert order and order.begun
        sheet, study = order.begun
        try:
            if sheet.show(pictures):
                self._order = None
                order.then(sheet.figure, study)
            else:
                self._background.submit(sheet.recipe())
        except InputError as cause:
            self._refuse(cause)

    def _refuse(self, cause: InputError) -> None:
        self._order = None
        self.refused.emit(str(cause))


def _to_clipboard(png: bytes) -> str:
    """As a picture for any program, and as the file itself, which keeps its size."""
    contents = QMimeData()
    contents.setData("image/png", png)
    contents.setImageData(QImage.fromData(png))
    QApplication.clipboard().setMimeData(contents)
    return tr("Copied the figure.")
