"""Plays some of an animation's frames in the export dialog's preview."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from kernelstudio.figures.export.reel import Animation, Recorder, Shot, spread
from kernelstudio.gui.export.export_preview import ExportPreview
from kernelstudio.gui.state.background import Post
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr

MOST_FRAMES = 24  # so that the preview is ready soon, and takes little memory


class _PreviewRecorder:
    """A `Recorder` that draws on a worker thread, and posts each picture to the player."""

    def __init__(
        self, player: "AnimationPreview", draw: Callable[[Figure], QImage], post: Post
    ) -> None:
        self._player, self._draw, self._post = player, draw, post

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        indices = spread(animation.count, MOST_FRAMES)
        self._post(partial(self._player.expect, animation, len(indices)))
        return [Shot(index) for index in indices]

    def sample(self, figure: Figure) -> None:
        pass

    def begin(self) -> None:
        self._post(self._player.begin)

    def add(self, figure: Figure, shot: Shot, words: str) -> None:
        self._post(partial(self._player.add, self._draw(figure)))

    def finish(self) -> None:
        pass


class AnimationPreview(QWidget):
    """A play button and a slider. It shows each frame as soon as that frame is drawn."""

    def __init__(self, preview: ExportPreview) -> None:
        super().__init__()
        self._preview = preview
        self.frames: list[QImage] = []
        self.count = 0  # of the frames that the file will have, once that is known
        self.play = QToolButton(autoRaise=True)
        self.play.setCheckable(True)
        self.play.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.play.setAccessibleName(tr("Play or pause"))
        self.play.setToolTip(tr("Play or pause"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(tr("Time in the animation"))
        self._clock = QTimer(self)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.play)
        row.addWidget(self.slider, 1)

        self.play.toggled.connect(self._set_playing)
        self.slider.valueChanged.connect(self._show)
        self.slider.actionTriggered.connect(self.pause)
        self._clock.timeout.connect(self._tick)
        self._set_playing(False)

    def pause(self) -> None:
        self.play.setChecked(False)

    def clear(self) -> None:
        """Discards the frames, after the options have changed."""
        self.frames, self.count = [], 0
        self.pause()

    def recorder(self, post: Post) -> Recorder:
        return _PreviewRecorder(self, self._preview.drawer(), post)

    def expect(self, animation: Animation, shown: int) -> None:
        """Prepares to play `shown` frames, which are spread over the whole animation."""
        self.count = animation.count
        self.slider.setMaximum(shown - 1)
        self._clock.setInterval(animation.milliseconds(0) * animation.count // shown)

    def begin(self) -> None:
        self.frames = []
        self.slider.setValue(0)
        self.play.setChecked(True)

    def add(self, frame: QImage) -> None:
        self.frames.append(frame)
        self._show()

    def _show(self) -> None:
        if self.slider.value() < len(self.frames):
            self._preview.show_image(self.frames[self.slider.value()])

    def _tick(self) -> None:
        """Moves to the next frame, if that frame has been drawn."""
        following = (self.slider.value() + 1) % (self.slider.maximum() + 1)
        if following < len(self.frames):
            self.slider.setValue(following)

    def _set_playing(self, is_playing: bool) -> None:
        self.play.setIcon(icon("pause" if is_playing else "play"))
        if is_playing:
            self._clock.start()
        else:
            self._clock.stop()
