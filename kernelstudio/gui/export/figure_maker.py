"""Makes a figure or an animation of the current solution, with the slow work in a thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure
from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from kernelstudio.commands import publish
from kernelstudio.commands.animations import animation_of
from kernelstudio.commands.motion import Motion, kind_of
from kernelstudio.commands.publish_animation import Recording
from kernelstudio.errors import InputError
from kernelstudio.figures.export.printout import PainterPrintout, Printout, printout_of
from kernelstudio.figures.export.reel import Recorder, Reel
from kernelstudio.figures.view import Painter
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.plane_fitter import PlaneFitter
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study

_Begun = tuple[Printout, Callable[[], None]]  # and what to do once it is finished


@dataclass
class _Order:
    begin: Callable[[SolvedStudy], _Begun]
    begun: _Begun | None = None


class FigureMaker(QObject):
    """Of the views, or of a tool's `painter`. A new order replaces the one under way."""

    delivered = Signal()  # to a file or the clipboard
    refused = Signal(str)
    progressed = Signal(float)  # the share of an animation's frames that are done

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
        def begin(solved: SolvedStudy) -> _Begun:
            study, painter = publish.drawn_study(solved), self._painter
            sheet = PainterPrintout(painter, options) if painter else printout_of(solved, options)
            study = study if painter else with_options(study, options)
            return sheet, lambda: then(sheet.figure, study)

        self._place(_Order(begin))

    def record(
        self, options: FigureOptions, motion: Motion, recorder: Recorder, then: Callable[[], None]
    ) -> None:
        def begin(solved: SolvedStudy) -> _Begun:
            solved = replace(solved, study=with_options(solved.study, options))
            return Reel(partial(animation_of, solved, motion), recorder), then

        self._place(_Order(begin))

    def save(self, options: FigureOptions, path: Path, embed_study: bool | None) -> None:
        self._deliver(options, publish.kind_of(path), embed_study, partial(_to_file, path))

    def save_animation(
        self, options: FigureOptions, motion: Motion, path: Path, embed_study: bool | None
    ) -> None:
        file = Recording.of(kind_of(path), embed_study)
        self.record(options, motion, file, lambda: self._send(partial(_to_file, path), file.data))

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
            finally:
                QApplication.restoreOverrideCursor()
            self._send(send, data)

        self.make(options, encode)

    def _place(self, order: _Order) -> None:
        self.cancel()
        self._order = order
        self._resume()

    def _send(self, send: Callable[[bytes], str], data: bytes) -> None:
        self._bench.noticed.emit(send(data))
        self.delivered.emit()

    def _resume(self) -> None:
        is_ready = self._bench.live.is_current and not self._fitter.is_busy
        if self._order and not self._order.begun and is_ready:
            self._bench.live.when_current(self._begin)

    def _begin(self, solved: SolvedStudy) -> None:
        order = self._order
        assert order
        try:
            order.begun = order.begin(solved)
        except InputError as cause:
            self._refuse(cause)
        else:
            self._background.submit(order.begun[0].recipe())

    def _show(self, pictures: Sequence[object]) -> None:
        assert self._order and self._order.begun
        sheet, then = self._order.begun
        try:
            if sheet.show(pictures):
                self._order = None
                then()
                return
        except InputError as cause:
            self._refuse(cause)
        else:
            if isinstance(sheet, Reel):
                self.progressed.emit(sheet.share)
            self._background.submit(sheet.recipe())

    def _refuse(self, cause: InputError) -> None:
        self._order = None
        self.refused.emit(str(cause))


def with_options(study: Study, options: FigureOptions) -> Study:
    return replace(study, view=replace(study.view, figure=options))


def _to_file(path: Path, data: bytes) -> str:
    write_atomically(path, data)
    return tr("Saved {name}.").format(name=path.name)


def _to_clipboard(png: bytes) -> str:
    """As a picture for any program, and as the file itself, which keeps its size."""
    contents = QMimeData()
    contents.setData("image/png", png)
    contents.setImageData(QImage.fromData(png))
    QApplication.clipboard().setMimeData(contents)
    return tr("Copied the figure.")
