"""The buttons and the slider that play an algorithm's run, step by step."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QSlider, QToolButton, QWidget

from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import choice_box
from kernelstudio.i18n import tr

SPEEDS = (1, 2, 5, 25, 100, 1000)  # updates a second
_MOST_FRAMES = 25  # a second


def _button(icon_name: str, name: str, *, repeats: bool = False) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(icon(icon_name))
    button.setAutoRepeat(repeats)
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    button.setAccessibleName(name)
    button.setToolTip(name)
    return button


class Player(QWidget):
    """Playback controls, whose `slider` holds the current step.

    Playback waits while `is_busy` returns true, so that every frame is shown.
    """

    def __init__(self, is_busy: Callable[[], bool]) -> None:
        super().__init__()
        self._is_busy = is_busy
        self.to_start = _button("chevron-first", tr("Go to the start"))
        self.back = _button("step-back", tr("Step back"), repeats=True)
        self.play = _button("play", tr("Play or pause"))
        self.play.setCheckable(True)
        self.forward = _button("step-forward", tr("Step forward"), repeats=True)
        self.to_end = _button("chevron-last", tr("Go to the end"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName(tr("Number of updates so far"))
        self.speed = choice_box(tr("Speed, in updates per second"))
        self.speed.setToolTip(tr("Speed, in updates per second"))
        self.speed.addItems([tr("{count}/s").format(count=speed) for speed in SPEEDS])
        self.speed.setMinimumContentsLength(4)
        self._clock = QTimer(self)

        controls = QHBoxLayout(self)
        controls.setContentsMargins(0, 0, 0, 0)
        controls.setSpacing(2)
        for button in (self.to_start, self.back, self.play, self.forward, self.to_end):
            controls.addWidget(button)
        controls.addWidget(self.slider, 1)
        controls.addSpacing(4)
        controls.addWidget(self.speed)

        actions = QSlider.SliderAction
        self._moves = QButtonGroup(self, exclusive=False)
        self._moves.addButton(self.to_start, actions.SliderToMinimum.value)
        self._moves.addButton(self.back, actions.SliderSingleStepSub.value)
        self._moves.addButton(self.forward, actions.SliderSingleStepAdd.value)
        self._moves.addButton(self.to_end, actions.SliderToMaximum.value)
        self._moves.idClicked.connect(self._move)
        self.play.toggled.connect(self._set_playing)
        self.speed.currentIndexChanged.connect(self._set_pace)
        self.speed.setCurrentIndex(1)
        self._clock.timeout.connect(self._tick)
        self.slider.actionTriggered.connect(self._pause)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()
        super().hideEvent(event)

    def set_range(self, updates: int, position: int) -> None:
        self._pause()
        self.slider.blockSignals(True)
        self.slider.setMaximum(updates)
        self.slider.setPageStep(max(1, updates // 10))
        self.slider.setValue(position)
        self.slider.blockSignals(False)
        for control in (*self._moves.buttons(), self.play, self.slider):
            control.setEnabled(updates > 0)

    def _move(self, action: int) -> None:
        self.slider.triggerAction(QSlider.SliderAction(action))

    def scrub(self, position: float) -> None:
        self._pause()
        self.slider.setValue(round(position))

    def _pause(self) -> None:
        self.play.setChecked(False)

    def _set_playing(self, is_playing: bool) -> None:
        self.play.setIcon(icon("pause" if is_playing else "play"))
        if not is_playing:
            self._clock.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._clock.start()

    def _set_pace(self) -> None:
        self._clock.setInterval(1000 // min(SPEEDS[self.speed.currentIndex()], _MOST_FRAMES))

    def _tick(self) -> None:
        if not self._is_busy():
            stride = max(1, SPEEDS[self.speed.currentIndex()] // _MOST_FRAMES)
            self.slider.setValue(self.slider.value() + stride)
            if self.slider.value() == self.slider.maximum():
                self._pause()
