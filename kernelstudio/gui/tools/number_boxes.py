"""A formula with text boxes in which the user types its numbers."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from kernelstudio.explain.notation import DIGITS
from kernelstudio.gui.widgets.labels import plain_label
from kernelstudio.i18n import tr
from kernelstudio.numerals import short, typed_number


class NumberBoxes(QWidget):
    """A row of number boxes. `names` maps each box's name to the text that follows the box."""

    entered = Signal(list)
    refused = Signal(str)

    def __init__(self, opening: str, names: Mapping[str, str]) -> None:
        super().__init__()
        self.boxes: list[QLineEdit] = []
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        if opening:
            row.addWidget(plain_label(opening, wraps=False))
        for name, following in names.items():
            box = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight, placeholderText=name)
            box.setAccessibleName(name)
            box.editingFinished.connect(self._enter)
            self.boxes.append(box)
            row.addWidget(box, 1)
            row.addWidget(plain_label(following, wraps=False))

    def show_values(self, values: Iterable[float], digits: int = DIGITS + 1) -> None:
        for box, value in zip(self.boxes, values, strict=True):
            # Without its commas, 1,000 can be read back.
            box.setText(short(value, digits).replace(",", ""))
            box.setCursorPosition(0)

    def _enter(self) -> None:
        if not any(box.isModified() for box in self.boxes):
            return
        values = []
        for box in self.boxes:
            box.setModified(False)
            if (value := typed_number(box.text())) is None:
                self.refused.emit(tr("“{text}” is not a number.").format(text=box.text()))
                return
            values.append(value)
        self.entered.emit(values)
