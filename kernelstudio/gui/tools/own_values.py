"""Two boxes in which the user types the values of C, and of γ or σ, for a search to try."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from kernelstudio.errors import InputError
from kernelstudio.gui.widgets.labels import choice_box, plain_label
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.parameter_grid import OwnValues, varied_penalty
from kernelstudio.learning.kernels.kernels import BANDWIDTH, GAMMA
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.settings import Settings
from kernelstudio.tools.held_out.map.printed import typed_values


class OwnValuesForm(QWidget):
    """The boxes for the values to try, whose text is stored in the tool's `state`.

    An empty box means that the default values are tried.
    """

    changed = Signal()

    def __init__(self, state: dict[str, Any]) -> None:
        super().__init__()
        self._state, self._across = state, PENALTY
        self.values: OwnValues = {}  # the last that could be read
        self.penalties, self.widths = QLineEdit(state["penalties"]), QLineEdit(state["widths"])
        self.width_name, self.problem = choice_box(tr("γ or σ")), plain_label()
        self.width_name.addItems([GAMMA.label, BANDWIDTH.label])
        self.width_name.setMinimumContentsLength(3)
        self.width_name.setCurrentIndex(state["sigma"])
        self._label = plain_label(wraps=False)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for row, (label, box, name) in enumerate(
            [
                (self._label, self.penalties, tr("Values of C")),
                (self.width_name, self.widths, tr("Values of γ or σ")),
            ]
        ):
            box.setAccessibleName(name)
            box.setPlaceholderText(tr("for example 0.1, 0.3, 1, 3"))
            box.editingFinished.connect(self._take)
            grid.addWidget(label, row, 0)
            grid.addWidget(box, row, 1)
        grid.addWidget(self.problem, 2, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self.width_name.activated.connect(self._take)

    def suit(self, settings: Settings) -> None:
        """Labels the first box for the current model, which may have α in place of C."""
        self._across = varied_penalty(settings.model) or PENALTY
        self._label.setText(tr(self._across.label))
        self._read()

    def _take(self) -> None:
        self._state["penalties"], self._state["widths"] = self.penalties.text(), self.widths.text()
        self._state["sigma"] = bool(self.width_name.currentIndex())
        self._read()
        self.changed.emit()

    def _read(self) -> None:
        try:
            self.values = typed_values(self._state, self._across)
            self.problem.clear()
        except InputError as cause:
            self.problem.setText(str(cause))
        self.problem.setVisible(bool(self.problem.text()))
