"""The perceptron, one update at a time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QSlider, QToolButton

from kernelstudio.figures.theme import Style
from kernelstudio.figures.tools.perceptron_steps import (
    PerceptronStep,
    draw_history,
    step,
    with_origin,
)
from kernelstudio.figures.tools.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.gui.shell.appearance import appearance, current_style
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.common.pages import Page
from kernelstudio.gui.tools.common.painted_canvas import PaintedCanvas
from kernelstudio.gui.tools.common.sketch_canvas import SketchCanvas
from kernelstudio.gui.widgets.fixed_text import FixedText
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import choice_box
from kernelstudio.i18n import tr
from kernelstudio.learning.experiments.replay import Replay, replay
from kernelstudio.learning.kernels.kernels import Linear
from kernelstudio.learning.progress import Progress

SPEEDS = (1, 2, 5, 25, 100, 1000)  # updates a second
_MOST_FRAMES = 25  # a second


class History(PaintedCanvas):
    """Mistakes over time. The chart is drawn once for a run, and only the cursor moves."""

    scrubbed = Signal(int)

    def __init__(self) -> None:
        self._axes: Axes | None = None
        self._position = 0
        super().__init__(tr("Mistakes after each update"))
        appearance.changed.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round(11 * current_style().font_size))

    def show_run(self, run: Replay | None) -> None:
        def paint(figure: Figure, style: Style) -> None:
            self._axes = None
            if run:
                wide, high = figure.get_size_inches() * 72 / style.font_size
                left, bottom = 5 / wide, 3 / high
                self._axes = figure.add_axes((left, bottom, 0.97 - left, 0.94 - bottom))
                draw_history(self._axes, style, run)

        self.paint(paint)

    def show_position(self, position: int) -> None:
        self._position = position
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._axes:
            ratio, box = self.device_pixel_ratio, self._axes.bbox
            x = self._axes.transData.transform((self._position, 0))[0] / ratio
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(current_style().accent), 2))
                painter.drawLine(*(QPointF(x, self.height() - y / ratio) for y in box.intervaly))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._axes and event.buttons() & Qt.MouseButton.LeftButton:
            pixel = event.position().x() * self.device_pixel_ratio
            self.scrubbed.emit(round(self._axes.transData.inverted().transform((pixel, 0))[0]))


def _button(icon_name: str, name: str, *, repeats: bool = False) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(icon(icon_name))
    button.setAutoRepeat(repeats)
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    button.setAccessibleName(name)
    button.setToolTip(name)
    return button


class StepsPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.step: PerceptronStep | None = None
        self.canvas = SketchCanvas(bench, tr("The perceptron's boundary"))
        self.state_text, self.update_text = FixedText(2), FixedText(4)
        self.history = History()
        self.to_start = _button("chevron-first", tr("Go to the start"))
        self.back = _button("step-back", tr("Step back"), repeats=True)
        self.play = _button("play", tr("Play or pause"))
        self.play.setCheckable(True)
        self.forward = _button("step-forward", tr("Step forward"), repeats=True)
        self.to_end = _button("chevron-last", tr("Go to the end"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName(tr("Updates made"))
        self.speed = choice_box(tr("Updates a second"))
        self.speed.setToolTip(tr("Updates a second"))
        self.speed.addItems([tr("{count}/s").format(count=speed) for speed in SPEEDS])
        self.speed.setMinimumContentsLength(4)
        self._clock = QTimer(self)

        controls = QHBoxLayout()
        controls.setSpacing(2)
        for button in (self.to_start, self.back, self.play, self.forward, self.to_end):
            controls.addWidget(button)
        controls.addWidget(self.slider, 1)
        controls.addSpacing(4)
        controls.addWidget(self.speed)
        self.column.addLayout(controls)
        for widget in (self.state_text, self.update_text, self.history):
            self.column.addWidget(widget)
        self.set_picture(self.canvas)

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
        self.slider.valueChanged.connect(self.catch_up)
        self.slider.actionTriggered.connect(self._pause)
        self.history.scrubbed.connect(self._scrub)
        self.canvas.resized.connect(self.catch_up)

    def catch_up(self) -> None:
        if self.scene is None:
            return
        solution, is_separable = self.scene.solution, self.scene.separability.in_feature_space
        if solution is None or not solution.dataset.has_two_classes:
            self.drop()
            self.refuse(self.scene.refusal or tr("The perceptron needs points of both classes."))
            return
        dataset, kernel, limits = solution.dataset, solution.kernel, self.focus.study.limits
        sight = self.canvas.view.sight(with_origin(limits) if kernel == Linear() else limits)
        known, position = self.step.replay if self.step else None, self.slider.value()
        if known and (known.trace.dataset, known.trace.kernel) != (dataset, kernel):
            # A new run starts from the beginning, unless its end is watched while points move.
            is_moved = np.array_equal(known.trace.dataset.labels, dataset.labels)
            is_moved = is_moved and type(known.trace.kernel) is type(kernel)
            position = -1 if is_moved and position == known.updates else 0
            known = None

        def work(progress: Progress) -> PerceptronStep:
            run = known or replay(dataset, kernel, is_separable, progress)
            return step(run, run.updates if position < 0 else position, sight, progress)

        self.ask((dataset, kernel, position, sight), work)

    def receive(self, answer: PerceptronStep) -> None:
        before, self.step = self.step, answer
        if before is None or before.replay is not answer.replay:
            self.history.show_run(answer.replay)
            self._set_range(answer.replay.updates, answer.position)
        elif answer.position > before.position:
            self.achieved.emit("perceptron-stepped")
        self.canvas.put(answer.sketch)
        self.history.show_position(answer.position)
        self.state_text.set_text(answer.state)
        self.update_text.set_text(answer.update)
        if answer.has_converged:
            self.achieved.emit("perceptron-converged")
        if answer.has_cycled:
            self.achieved.emit("perceptron-cycled")

    def refuse(self, reason: str) -> None:
        self.step = None
        self._set_range(0, 0)
        self.canvas.clear()
        self.history.show_run(None)
        self.state_text.set_text("")
        self.update_text.set_text(reason)

    def painter(self) -> Painter:
        shown = self.step
        if shown is None:
            return sketch_painter(self.canvas.sketch, self.update_text.text())
        return sketch_painter(
            shown.sketch,
            f"{shown.state}\n{shown.update}",
            lambda axes, style: draw_history(axes, style, shown.replay, shown.position),
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()
        super().hideEvent(event)

    def _set_range(self, updates: int, position: int) -> None:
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

    def _scrub(self, position: int) -> None:
        self._pause()
        self.slider.setValue(position)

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
        if not self.is_busy:
            stride = max(1, SPEEDS[self.speed.currentIndex()] // _MOST_FRAMES)
            self.slider.setValue(self.slider.value() + stride)
            if self.slider.value() == self.slider.maximum():
                self._pause()
