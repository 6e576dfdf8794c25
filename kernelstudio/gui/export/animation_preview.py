"""Plays some of an animation's frames in the export dialog's preview."""

from matplotlib.figure import Figure
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QSlider, QToolButton, QWidget

from kernelstudio.figures.export.reel import Animation, Job, Shot, no_work, spread
from kernelstudio.gui.export.export_preview import ExportPreview
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.i18n import tr

MOST_FRAMES = 24  # so that the preview is ready soon, and takes little memory


class AnimationPreview(QWidget):
    """A play button and a slider. It is a `Recorder`, and shows each frame as that arrives."""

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
        """Drops frames that no longer answer the options."""
        self.frames, self.count = [], 0
        self.pause()

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        indices, self.count = spread(animation.count, MOST_FRAMES), animation.count
        self.slider.setMaximum(len(indices) - 1)
        self._clock.setInterval(animation.milliseconds(0) * animation.count // len(indices))
        return [Shot(index) for index in indices]

    def sample(self, figure: Figure) -> None:
        pass

    def begin(self) -> Job:
        self.frames = []
        self.slider.setValue(0)
        self.play.setChecked(True)
        return no_work

    def add(self, figure: Figure, shot: Shot, words: str) -> Job:
        self.frames.append(self._preview.drawn(figure))
        self._show()
        return no_work

    def finish(self) -> Job:
        return no_work

    def _show(self) -> None:
        if self.slider.value() < len(self.frames):
            self._preview.show_image(self.frames[self.slider.value()])

    def _tick(self) -> None:
        """It waits for a frame that is not drawn yet."""
        following = (self.slider.value() + 1) % (self.slider.maximum() + 1)
        if following < len(self.frames):
            self.slider.setValue(following)

    def _set_playing(self, is_playing: bool) -> None:
        self.play.setIcon(icon("pause" if is_playing else "play"))
        if is_playing:
            self._clock.start()
        else:
            self._clock.stop()
