"""The row of controls for one parameter: its name, a slider and a number box."""

import math

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QSlider,
    QStyle,
    QStyleOptionSlider,
    QWidget,
)

from kernelstudio.errors import InputError
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.labels import literal, plain_label, wrapped_tip
from kernelstudio.gui.widgets.term_tips import explained
from kernelstudio.i18n import tr
from kernelstudio.learning.parameters import Parameter
from kernelstudio.numerals import typed_number

# Each step of a log slider is a distinct number of two digits, so the box shows it exactly.
_STEPS_PER_DECADE = 20
_LINEAR_STEPS = 100
_WIDE_RANGE = 1000  # whole numbers that range further than this get a log slider too
# In digits of the font. With less room than that, the slider gets a line of its own.
_NAME_WIDTH, _SLIDER_WIDTH, _BOX_WIDTH = 9, 11, 8.5
_COMPACT = 1.5, 8  # the name and the slider, in rows that stand side by side


def slider_values(parameter: Parameter) -> list[float]:
    low, high = parameter.slider
    if parameter.scale == "linear":
        return [round(low + (high - low) * n / _LINEAR_STEPS, 9) for n in range(_LINEAR_STEPS + 1)]
    if parameter.scale == "integer" and high - low <= _WIDE_RANGE:
        return list(range(int(low), int(high) + 1))
    first, last = (round(_STEPS_PER_DECADE * math.log10(end)) for end in (low, high))
    values = (float(f"{10 ** (n / _STEPS_PER_DECADE):.2g}") for n in range(first, last + 1))
    return sorted({round(value) if parameter.scale == "integer" else value for value in values})


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Moves the handle to where the user presses, and starts a drag from there."""
        option, style = QStyleOptionSlider(), self.style()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        handle, x = style.subControlRect(*parts, self), round(event.position().x())
        if event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        if not handle.left() <= x <= handle.right():
            travel, along = self.width() - handle.width(), x - handle.width() // 2
            self.setSliderDown(True)
            self.setSliderPosition(style.sliderValueFromPosition(0, self.maximum(), along, travel))
        # Qt starts a drag only from a press on the handle itself.
        self.initStyleOption(option)
        handle = style.subControlRect(*parts, self)
        inside = QPointF(min(max(x, handle.left()), handle.right()), handle.center().y())
        buttons = event.button(), event.buttons(), event.modifiers()
        super().mousePressEvent(QMouseEvent(event.type(), inside, event.globalPosition(), *buttons))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the panel must not change whichever value passes under the mouse.
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class ParameterRow(QWidget):
    """Emits the value that the user chooses, and shows the value that it is given.

    One drag of the slider is one undo step.
    """

    chosen = Signal(str, float)  # the parameter's name and the value

    def __init__(self, bench: Workbench, parameter: Parameter) -> None:
        super().__init__()
        self._bench, self.parameter = bench, parameter
        self._values, self._value = slider_values(parameter), parameter.default
        name = tr(parameter.label)
        self.edit_name = tr("Change {name}").format(name=name)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(self._values) - 1)
        self.slider.setPageStep(max(1, len(self._values) // 10))
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self._label = plain_label(literal(name), wraps=False)
        self._label.setBuddy(self.box)
        self.slider.setToolTip(wrapped_tip(tr(parameter.effect)))
        self.setToolTip(explained(name) or self.slider.toolTip())
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(0)
        self._grid.setColumnStretch(1, 1)
        self._is_wrapped, self._widths = False, (float(_NAME_WIDTH), _SLIDER_WIDTH)
        for place, widget in enumerate((self._label, self.slider, self.box)):
            widget.setAccessibleName(name)
            widget.setAccessibleDescription(tr(parameter.effect))
            self._grid.addWidget(widget, 0, place)
        self._size_columns()
        self.show_value(parameter.default)

        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.sliderReleased.connect(self._end_drag)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)

    def make_compact(self) -> None:
        self._widths = _COMPACT
        self._size_columns()

    def show_value(self, value: float) -> None:
        self._value = value
        self.box.setText(f"{value:.10g}" if self.parameter.scale == "integer" else f"{value:.6g}")
        self.box.setCursorPosition(0)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                steps = range(len(self._values))
                self.slider.setValue(min(steps, key=lambda n: abs(self._values[n] - value)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Moves the slider one step when the user presses Up or Down in the number box."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.slider.setValue(self.slider.value() + (1 if event.key() == Qt.Key.Key_Up else -1))
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: object) -> None:
        self._size_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_slider()

    def _size_columns(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        self._label.setMinimumWidth(round(self._widths[0] * digit))
        self.box.setFixedWidth(round(_BOX_WIDTH * digit))
        self._place_slider()

    def _place_slider(self) -> None:
        name = max(self._label.minimumWidth(), self._label.sizeHint().width())
        room = self.width() - name - self.box.width() - 2 * self._grid.horizontalSpacing()
        wraps = room < self._widths[1] * self.fontMetrics().horizontalAdvance("0")
        if wraps != self._is_wrapped:
            self._is_wrapped = wraps
            self._grid.removeWidget(self.slider)
            self._grid.addWidget(self.slider, *((1, 0, 1, 3) if wraps else (0, 1, 1, 1)))

    def _begin_drag(self) -> None:
        if self.slider.hasTracking():
            self._bench.begin_gesture(self.edit_name)

    def _slid(self, step: int) -> None:
        self.chosen.emit(self.parameter.name, self._values[step])
        if self._value != self._values[step]:  # the edit was refused, or it failed
            self._show_again()

    def _end_drag(self) -> None:
        self._bench.end_gesture()
        if self.slider.hasTracking():  # otherwise the slider has yet to ask for its value
            self._show_again()

    def _show_again(self) -> None:
        self.show_value(self._value)

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        value = typed_number(self.box.text())
        self._show_again()
        try:
            checked = self.parameter.checked(math.nan if value is None else value)
            self.chosen.emit(self.parameter.name, checked)
        except InputError as error:
            self._bench.noticed.emit(str(error))
