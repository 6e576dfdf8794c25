"""The lift, animated: a scrubber, a play button, and export as a GIF."""

from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QSlider

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets import prompts
from kernelstudio.gui.widgets.appearance import current_style
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.lift.figure import SECONDS, LiftFilm, obstacle
from kernelstudio.tools.lift.film import FRAMES, Recording, gif

STEPS = 1000  # of the scrubber
TICK_MS = 16
DRAWING_SHARE = 70  # per cent of a GIF's time that goes on its frames


class LiftPage(Page):
    def __init__(self, context: Context, tab: Tab) -> None:
        super().__init__(context, tab)
        self.narration = FixedText(4, bold=True, scale=1.15)
        self.offer = PlaneOffer(self.bench)
        self.offer.sentence.hide()  # the narration says it
        self.play = QPushButton()
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setRange(0, STEPS)
        self.scrubber.setValue(self.state["step"])
        self.scrubber.setSingleStep(STEPS // 100)
        self.scrubber.setPageStep(STEPS // 10)
        self.scrubber.setAccessibleName(tr("Time in the animation"))
        self.save = QPushButton(icon("film"), "")
        self.saving = QProgressBar()
        self.saving.setAccessibleName(tr("Progress of the GIF"))

        self._clock = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._started_at = 0.0
        self._filming = QTimer(self, interval=0)
        self._reel: tuple[Path, Iterator[bytes], list[bytes]] | None = None
        self._encoder = Background()  # its own, so that closing the tool does not lose the file

        transport, saving = QHBoxLayout(), QHBoxLayout()
        transport.addWidget(self.play)
        transport.addWidget(self.scrubber, 1)
        saving.addWidget(self.save)
        saving.addWidget(self.saving, 1)
        saving.addStretch()
        self.column.addLayout(transport)
        self.column.addWidget(self.narration)
        self.column.addWidget(self.offer)
        self.column.addStretch()
        self.column.addLayout(saving)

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

    @property
    def film(self) -> LiftFilm | None:
        view = self.context.lifted.view
        return view if isinstance(view, LiftFilm) else None

    def recording(self) -> Recording | None:
        film = self.film
        if not (film and film.solved and film.picture and self.bench.live.solved):
            return None
        return Recording(film.solved, film.picture, film.viewport.camera, film.time)

    def use_view(self, is_used: bool) -> None:
        canvas = self.context.lifted
        if is_used != (canvas.borrower is self):
            canvas.lend(self if is_used else None, self._make_film)

    def catch_up(self) -> None:
        self.narration.set_text(self.solved.refusal or (self.film.narration() if self.film else ""))
        if not self._has_story():
            self._clock.stop()
        self._show_controls()

    def painter(self) -> Painter:
        recording = self.recording()
        return recording.paint if recording else lambda figure, style: None

    def export_gif(self, path: Path) -> None:
        """Returns at once. Figures belong to this thread, so it draws a frame between events."""
        if recording := self.recording():
            self._reel = (path, recording.frames(current_style()), [])
            self.saving.setValue(0)
            self._filming.start()
            self._pause()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()
        super().hideEvent(event)

    def _make_film(self, figure: Figure, style: Style) -> LiftFilm:
        film = LiftFilm(figure, style)
        film.time = self.scrubber.value() / STEPS
        return film

    def _has_story(self) -> bool:
        recording = self.recording()
        return recording is not None and not obstacle(recording.solved, recording.picture)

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
        self.saving.setVisible(is_saving)
        self.offer.setVisible(not self.bench.study.slice.shows_all_features)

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
        self.state["step"] = step
        if film := self.film:
            film.seek(step / STEPS)
            self.context.lifted.refresh()
            self.narration.set_text(film.narration())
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
            self.saving.setValue(DRAWING_SHARE * len(frames) // FRAMES)
            return
        self._filming.stop()

        def encode(progress: Progress) -> Path:
            data = gif(frames, progress)
            progress(1.0)  # the last chance to cancel
            write_atomically(path, data)
            return path

        self._encoder.submit(encode)

    def _show_encoding(self, share: float) -> None:
        self.saving.setValue(round(DRAWING_SHARE + share * (100 - DRAWING_SHARE)))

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
