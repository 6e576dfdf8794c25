"""The page that plays the lift's animation, and offers to export it."""

from time import monotonic

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider

from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Painter
from kernelstudio.gui.panels.plane_offer import PlaneOffer
from kernelstudio.gui.tools.page import Context, Page
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr
from kernelstudio.tools.declaration import Tab
from kernelstudio.tools.lift.figure import SECONDS, LiftFilm, obstacle
from kernelstudio.tools.lift.printed import STEPS
from kernelstudio.tools.lift.still import Still

TICK_MS = 16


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
        self.save = QPushButton(icon("film"), tr("Export the animation…"))

        self._clock = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._started_at = 0.0

        transport, saving = QHBoxLayout(), QHBoxLayout()
        transport.addWidget(self.play)
        transport.addWidget(self.scrubber, 1)
        saving.addWidget(self.save)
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
        self.save.clicked.connect(self._pause)
        self.save.clicked.connect(lambda: context.export_animation())
        self._clock.timeout.connect(self._tick)
        self._show_controls()

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    @property
    def film(self) -> LiftFilm | None:
        view = self.context.lifted.view
        return view if isinstance(view, LiftFilm) else None

    def still(self) -> Still | None:
        film = self.film
        if not (film and film.solved and film.picture and self.bench.live.solved):
            return None
        return Still(film.solved, film.picture, film.viewport.camera, film.time)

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
        still = self.still()
        return still.paint if still else lambda figure, style: None

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()
        super().hideEvent(event)

    def _make_film(self, figure: Figure, style: Style) -> LiftFilm:
        film = LiftFilm(figure, style)
        film.time = self.scrubber.value() / STEPS
        return film

    def _has_story(self) -> bool:
        still = self.still()
        return still is not None and not obstacle(still.solved, still.picture)

    def _show_controls(self) -> None:
        has_story = self._has_story()
        name = tr("Pause") if self.is_playing else tr("Play")
        self.play.setIcon(icon("pause" if self.is_playing else "play"))
        self.play.setAccessibleName(name)
        self.play.setToolTip(name)
        self.play.setEnabled(has_story)
        self.scrubber.setEnabled(has_story)
        self.save.setEnabled(has_story)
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
