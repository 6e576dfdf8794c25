"""Makes a figure or an animation of the current solution, with the slow work in a thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from matplotlib.figure import Figure
from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from kernelstudio.commands import publish
from kernelstudio.commands.animations import animation_of
from kernelstudio.commands.motion import Motion, kind_of
from kernelstudio.commands.publish_animation import Recording
from kernelstudio.errors import InputError
from kernelstudio.figures.export.printout import PainterPrintout, finished, printout_of
from kernelstudio.figures.export.reel import Recorder, Reel
from kernelstudio.figures.view import Painter
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.plane_fitter import PlaneFitter
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, Study

Made = TypeVar("Made")


class _Order(NamedTuple):
    work: Callable[[SolvedStudy, Progress], Any]  # on the worker thread
    then: Callable[[Any], object]  # on the window's thread, with the result of `work`


class FigureMaker(QObject):
    """Makes a figure of the views, or of a tool's `painter`. A new request cancels the last."""

    delivered = Signal()  # to a file or the clipboard
    refused = Signal(str)
    progressed = Signal(float)  # the share of an animation's frames that are done

    def __init__(self, bench: Workbench, parent: QObject, painter: Painter | None = None) -> None:
        super().__init__(parent)
        self._bench, self._painter = bench, painter
        self._order: _Order | None = None  # while it waits for the solver
        self._background = Background()
        self.post = self._background.post
        self._background.finished.connect(self._finish)
        self._background.progressed.connect(self._report)
        self._background.refused.connect(self.refused)
        self._fitter = PlaneFitter.of(bench)
        for signal in (bench.live.solved_changed, self._fitter.finished):
            signal.connect(self._resume, Qt.ConnectionType.QueuedConnection)

    def make(
        self,
        options: FigureOptions,
        convert: Callable[[Figure, Study], Made],
        then: Callable[[Made], object] = lambda made: None,
    ) -> None:
        """Draws the figure and calls `convert` on the worker thread. `then` gets the result."""
        painter = self._painter

        def work(solved: SolvedStudy, progress: Progress) -> Made:
            study = publish.drawn_study(solved)
            sheet = PainterPrintout(painter, options) if painter else printout_of(solved, options)
            figure = finished(sheet, lambda _: progress(None))
            progress(None)
            return convert(figure, study if painter else with_options(study, options))

        self._place(_Order(work, then))

    def record(
        self, options: FigureOptions, motion: Motion, recorder: Recorder, then: Callable[[], None]
    ) -> None:
        def work(solved: SolvedStudy, progress: Progress) -> None:
            solved = replace(solved, study=with_options(solved.study, options))
            Reel(partial(animation_of, solved, motion), recorder).record(progress)

        self._place(_Order(work, lambda _: then()))

    def save(self, options: FigureOptions, path: Path, embed_study: bool | None) -> None:
        kind = publish.kind_of(path)

        def encode(figure: Figure, study: Study) -> bytes:
            return publish.encoded(figure, kind, options, study, embed_study)

        self.make(options, encode, partial(self._write, path))

    def save_animation(
        self, options: FigureOptions, motion: Motion, path: Path, embed_study: bool | None
    ) -> None:
        file = Recording.of(kind_of(path), embed_study)
        self.record(options, motion, file, lambda: self._write(path, file.data))

    def copy(self, options: FigureOptions, embed_study: bool | None = None) -> None:
        def encode(figure: Figure, study: Study) -> tuple[bytes, QImage]:
            png = publish.encoded(figure, "png", options, study, embed_study)
            return png, QImage.fromData(png)

        self.make(options, encode, lambda made: self._put_on_clipboard(*made))

    def cancel(self) -> None:
        self._order = None
        self._background.cancel()

    def _place(self, order: _Order) -> None:
        self.cancel()
        self._order = order
        self._resume()

    def _resume(self) -> None:
        if self._order and self._bench.live.is_current and not self._fitter.is_busy:
            self._bench.live.when_current(self._begin)

    def _begin(self, solved: SolvedStudy) -> None:
        assert self._order
        (work, then), self._order = self._order, None
        self._background.submit(lambda progress: partial(then, work(solved, progress)))

    def _report(self, share: float | None) -> None:
        if share is not None:
            self.progressed.emit(share)

    def _finish(self, then: Callable[[], object]) -> None:
        try:
            then()
        except InputError as cause:
            self.refused.emit(str(cause))

    def _write(self, path: Path, data: bytes) -> None:
        title = tr("Saving {name}").format(name=path.name)
        wait_for(title, lambda _: write_atomically(path, data), may_cancel=False)
        self._announce(tr("Saved {name}.").format(name=path.name))

    def _put_on_clipboard(self, png: bytes, image: QImage) -> None:
        """Offers a picture for any program, and also the file itself, which keeps its size."""
        contents = QMimeData()
        contents.setData("image/png", png)
        contents.setImageData(image)
        QApplication.clipboard().setMimeData(contents)
        self._announce(tr("Copied the figure."))

    def _announce(self, message: str) -> None:
        self._bench.noticed.emit(message)
        self.delivered.emit()


def with_options(study: Study, options: FigureOptions) -> Study:
    return replace(study, view=replace(study.view, figure=options))
