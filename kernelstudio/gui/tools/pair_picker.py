"""The two points of the kernel trick: the user's own, by number or selection, or any typed."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QWidget

from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.tools.focus import Focus
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.data.dataset import COORDINATE_LIMIT
from kernelstudio.numerals import short, typed_number


class PairPicker(QWidget):
    picked = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._focus = bench, Focus(bench)
        self.pair = np.array([[1.0, 0.5], [0.5, 1.0]])
        # Points' numbers, from 1; 0 stands for typed coordinates. None until there are points.
        self._chosen: list[int] | None = None
        self.numbers = [QSpinBox(), QSpinBox()]
        self.boxes = [[QLineEdit(), QLineEdit()], [QLineEdit(), QLineEdit()]]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for row, (name, number) in enumerate(zip("xz", self.numbers, strict=True)):
            number.setPrefix(tr("point") + " ")
            number.setSpecialValueText(tr("typed"))
            number.setKeyboardTracking(False)
            number.setAccessibleName(tr("The number of the point {name}").format(name=name))
            number.valueChanged.connect(self._take_numbers)
            grid.addWidget(plain_label(f"{name} =", wraps=False), row, 0)
            grid.addWidget(number, row, 3)
            for axis, box in enumerate(self.boxes[row]):
                box.setAlignment(Qt.AlignmentFlag.AlignRight)
                box.setAccessibleName(f"{name}{axis + 1}")
                box.editingFinished.connect(self._take_coordinates)
                grid.addWidget(box, row, 1 + axis)
        hint = plain_label(tr("Select two points in a view, or type here."), muted=True)
        grid.addWidget(hint, 2, 0, 1, 4)
        for column in (1, 2, 3):
            grid.setColumnStretch(column, 1)
        bench.selection_changed.connect(self._take_selection)

    def catch_up(self) -> None:
        """Follows the points as they move. If one is gone, it takes others, while there are two."""
        points = self._focus.study.dataset.points
        if self._chosen is None or max(self._chosen) > len(points):
            usual = [min(len(points) // 2 + 1, len(points) - 1), len(points)]
            kept = [
                new if old else 0 for old, new in zip(self._chosen or usual, usual, strict=True)
            ]
            self._chosen = kept if len(points) > 1 else None
        for row, number in enumerate(self._chosen or (0, 0)):
            if number:
                self.pair[row] = points[number - 1]
            self.numbers[row].blockSignals(True)
            self.numbers[row].setMaximum(len(points))
            self.numbers[row].setValue(number)
            self.numbers[row].blockSignals(False)
            for box, value in zip(self.boxes[row], self.pair[row].tolist(), strict=True):
                if not box.isModified():
                    box.setText(short(value, 6).replace(",", ""))

    def adopt_selection(self) -> bool:
        """Two selected points make the pair. One becomes z, and the last z becomes x."""
        selected, chosen = (self._focus.selection + 1).tolist(), self._chosen or [0, 0]
        if len(selected) not in (1, 2):
            return False
        if not set(selected) <= set(chosen):
            self.pair[0] = self.pair[1]
            self._chosen = [chosen[1], *selected][-2:]
        return True

    def _take_selection(self) -> None:
        if self.isVisible() and self.adopt_selection():
            self._announce()

    def _take_numbers(self) -> None:
        self._chosen = [number.value() for number in self.numbers]
        self._focus.select([number - 1 for number in self._chosen if number])
        self._announce()

    def _take_coordinates(self) -> None:
        for row, axis in np.ndindex(2, 2):
            if not (box := self.boxes[row][axis]).isModified():
                continue
            box.setModified(False)
            value = typed_number(box.text())
            if value is None or abs(value) > COORDINATE_LIMIT:
                message = tr("A coordinate must be a number no larger than {limit}.")
                self._bench.noticed.emit(message.format(limit=short(COORDINATE_LIMIT)))
                self.catch_up()
            else:
                self._chosen = self._chosen or [0, 0]
                self.pair[row, axis], self._chosen[row] = value, 0
                self._announce()

    def _announce(self) -> None:
        self.catch_up()
        self.picked.emit()
