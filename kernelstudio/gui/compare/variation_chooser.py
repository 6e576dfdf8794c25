"""Controls for one side of the grid: what varies, and its values."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QSizePolicy, QToolButton, QWidget

from kernelstudio.commands.options import listed, number
from kernelstudio.display import Variation
from kernelstudio.explain.panel_words import value_title, variation_title
from kernelstudio.gui.widgets.compact_combo_box import CompactComboBox
from kernelstudio.i18n import tr
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import typeable
from kernelstudio.variations import KINDS, SETTINGS, choices, usual_variation


class VariationChooser(QWidget):
    chosen = Signal(object)  # a Variation, or None

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self._names: list[str] = []
        self._settings, self._shown = Settings(), Variation("", ())
        self.name = CompactComboBox(self, purpose)
        self.numbers = QLineEdit()
        self.numbers.setAccessibleName(tr("Values"))
        self.numbers.setToolTip(tr("Type the values to compare, separated by commas"))
        self.kinds = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.kinds.setText(tr("Choose…"))
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.menu = QMenu(self)
        self.kinds.setMenu(self.menu)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for control in (self.name, self.numbers, self.kinds):
            row.addWidget(control)
        self.name.activated.connect(self._choose_name)
        self.numbers.editingFinished.connect(self._read_numbers)
        self.menu.triggered.connect(self._read_kinds)

    def show_variation(self, shown: Variation | None, names: list[str], settings: Settings) -> None:
        """Shows a variation, and offers `names`. The empty name means that nothing varies."""
        self._settings, self._shown = settings, shown or Variation("", ())
        name, values, _ = self._shown
        self._names = list(dict.fromkeys([*names, name] if name else names))
        titles = [variation_title(each) if each else tr("nothing else") for each in self._names]
        self.name.show_choices(titles, self._names.index(name) if name in self._names else -1)
        has_numbers = name not in ("", SETTINGS, *KINDS)
        self.numbers.setVisible(has_numbers)
        written = (v if isinstance(v, str) else typeable(v) for v in values)
        self.numbers.setText(", ".join(written) if has_numbers else "")
        self.numbers.setCursorPosition(0)
        self.kinds.setVisible(name in KINDS)
        for entry in self.menu.actions():  # one of them may be calling
            self.menu.removeAction(entry)
            entry.deleteLater()
        for kind in choices(name, settings, values) if name in KINDS else ():
            entry = self.menu.addAction(value_title(name, kind))
            entry.setData(kind)
            entry.setCheckable(True)
            entry.setChecked(kind in values)
            entry.setEnabled(values != (kind,))

    def _choose_name(self, index: int) -> None:
        if (name := self._names[index]) != self._shown.name:
            self.chosen.emit(usual_variation(name, self._settings) if name else None)

    def _read_numbers(self) -> None:
        if self.numbers.isModified():
            values = tuple(map(number, listed(self.numbers.text())))
            self.chosen.emit(self._shown._replace(values=values))

    def _read_kinds(self) -> None:
        values = tuple(entry.data() for entry in self.menu.actions() if entry.isChecked())
        self.chosen.emit(self._shown._replace(values=values))
