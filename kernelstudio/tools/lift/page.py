"""The lift, animated: a scrubber, a play button, and export as a GIF."""

from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSlider, QVBoxLayout

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.gui.canvases.rotating_canvas import RotatingCanvas
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.tool import Tool
from kernelstudio.gui.widgets import prompts
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera
from kernelstudio.tools.lift.figure import HOME, SECONDS, LiftFilm, obstacle
from kernelstudio.tools.lift.film import FRAMES, Take, gif

STEPS = 1000  # of the scrubber
TICK_MS = 16
DRAWING_SHARE = 70  # per cent of a GIF's time that goes on its frames


class FilmCanvas(RotatingCanvas[LiftFilm]):
    """It keeps the time and the camera, as a change of theme brings a new view."""

    def __init__(self, bench: Workbench) -> None:
        self._time, self._camera = 0.0, HOME
        super().__init__(bench, self._film, HOME)

    def camera(self) -> Camera:
        return self._camera

    def look_from(self, camera: Camera) -> None:
        self._camera = self.view.viewport.camera = camera
        self.refresh()

    def seek(self, time: float) -> None:
        self._time = time
        self.view.seek(time)
        self.refresh()

    def take(self) -> Take | None:
        if self.bench.live.solved is None:
            return None
        solved, picture = self.view.solved, self.view.picture
        return Take(solved, picture, self._camera, self._time) if solved and picture else None

    def _film(self, figure: Figure, style: Style) -> LiftFilm:
        film = LiftFilm(figure, style)
        film.time, film.viewport.camera = self._time, self._camera
        return film


class LiftTool(Tool):
    achievements = ("lift-scrubbed", "lift-played", "gif-exported")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.canvas = FilmCanvas(bench)
        self.narration = FixedText(2, bold=True)
        self.offer = PlaneOffer(bench)
        self.offer.sentence.hide()  # the narration says it
        self.caption = FixedText(3, muted=True)
        self.play = QPushButton()
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setRange(0, STEPS)
        self.scrubber.setSingleStep(STEPS // 100)
        self.scrubber.setPageStep(STEPS // 10)
        self.scrubber.setAccessibleName(tr("Time in the animation"))
        self.save = QPushButton(icon("film"), "")
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Progress of the GIF"))

        self._clock = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._started_at = 0.0
        self._filming = QTimer(self, interval=0)
        self._reel: tuple[Path, Iterator[bytes], list[bytes]] | None = None
        self._encoder = Background()

        transport, saving, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        transport.addWidget(self.play)
        transport.addWidget(self.scrubber, 1)
        saving.addWidget(self.save)
        saving.addWidget(self.progress, 1)
        saving.addStretch()
        column.addWidget(self.narration)
        column.addWidget(self.offer)
        column.addWidget(self.canvas, 1)
        column.addLayout(transport)
        column.addWidget(self.caption)
        column.addLayout(saving)

        self.play.clicked.connect(self._play_or_pause)
        self.scrubber.valueChanged.connect(self._seek)
        self.scrubber.sliderPressed.connect(self._pause)
        self.scrubber.actionTriggered.connect(self._pause)
        self.save.clicked.connect(self._save_or_cancel)
        self._clock.timeout.connect(self._tick)
        self._filming.timeout.connect(self._film_a_frame)
        self._encoder.progressed.connect(self._show_encoding)
        self._encoder.finished.connect(self._saved)
        self._encoder.refused.connect(self._refused)
        self._show_controls()

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    def show_solved(self, solved: SolvedStudy) -> None:
        self.caption.set_text(self.canvas.view.caption() if self.canvas.take() else "")
        self.narration.set_text(solved.refusal or self.canvas.view.narration())
        if not self._has_story():
            self._clock.stop()
        self._show_controls()

    def painter(self) -> Painter:
        take = self.canvas.take()
        return take.paint if take else lambda figure, style: None

    def export_gif(self, path: Path) -> None:
        """Returns at once. Figures belong to this thread, so it draws a frame between events."""
        if take := self.canvas.take():
            self._reel = (path, take.frames(current_style()), [])
            self.progress.setValue(0)
            self._filming.start()
            self._pause()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _has_story(self) -> bool:
        take = self.canvas.take()
        return take is not None and not obstacle(take.solved, take.picture)

    def _show_controls(self) -> None:
        has_story, is_saving = self._has_story(), self._reel is not None
        name = tr("Pause") if self.is_playing else tr("Play")
        self.play.setIcon(icon("pause" if self.is_playing else "play"))
        self.play.setAccessibleName(name)
        self.play.setToolTip(name)
        self.play.setEnabled(has_story)
        self.scrubber.setEnabled(has_story)
        self.save.setText(tr("Cancel") if is_saving else tr("Save as GIF…"))
        self.save.setEnabled(has_story or is_saving)
        self.progress.setVisible(is_saving)
        self.offer.setVisible(not self.bench.study.slice.is_whole)

    def _play_or_pause(self) -> None:
        if self.is_playing:
            self._pause()
            return
        self._started_at = monotonic() - SECONDS * (self.scrubber.value() % STEPS) / STEPS
        self._clock.start()
        self._show_controls()

    def _pause(self) -> None:
        self._clock.stop()
        self._show_controls()

    def _tick(self) -> None:
        self.scrubber.setValue(round(STEPS * (monotonic() - self._started_at) / SECONDS))
        if self.scrubber.value() == STEPS:
            self._pause()

    def _seek(self, step: int) -> None:
        self.canvas.seek(step / STEPS)
        self.narration.set_text(self.canvas.view.narration())
        if not self.is_playing:
            self.achieve("lift-scrubbed")
        if step == STEPS:
            self.achieve("lift-played")

    def _save_or_cancel(self) -> None:
        if self._reel:
            self._encoder.cancel()
            self._stop_saving()
        elif path := prompts.file_to_write(
            self, tr("Save as GIF"), tr("GIF animation"), ".gif", tr("lift")
        ):
            self.export_gif(path)

    def _film_a_frame(self) -> None:
        assert self._reel is not None
        path, source, frames = self._reel
        if frame := next(source, None):
            frames.append(frame)
            self.progress.setValue(DRAWING_SHARE * len(frames) // FRAMES)
            return
        self._filming.stop()

        def encode(progress: Progress) -> Path:
            data = gif(frames, progress)
            progress(1.0)  # the last chance to cancel
            write_atomically(path, data)
            return path

        self._encoder.submit(encode)

    def _show_encoding(self, share: float) -> None:
        self.progress.setValue(round(DRAWING_SHARE + share * (100 - DRAWING_SHARE)))

    def _saved(self, path: Path) -> None:
        self._stop_saving()
        self.bench.noticed.emit(tr("Saved {name}.").format(name=path.name))
        self.achieve("gif-exported")

    def _refused(self, message: str) -> None:
        self._stop_saving()
        prompts.tell(self, tr("The GIF was not saved."), message)

    def _stop_saving(self) -> None:
        self._filming.stop()
        self._reel = None
        self._show_controls()
