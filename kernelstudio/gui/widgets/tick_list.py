"""A list of items to tick, under a box that ticks all of them or none."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

_State = Qt.CheckState


class TickList(QWidget):
    changed = Signal()  # by the user

    def __init__(self, title: str) -> None:
        super().__init__()
        self.keys: list[Any] = []
        self.all, self.list = QCheckBox(title), QListWidget()
        self.all.clicked.connect(self._tick_all)
        self.list.setAccessibleName(title.replace("&", ""))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._report)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.all)
        layout.addWidget(self.list)

    def show_items(self, items: Iterable[tuple[str, Any, bool]]) -> None:
        """Replaces the items. Each item is a text, a key, and whether it is ticked."""
        self.keys = []
        with QSignalBlocker(self.list):
            self.list.clear()
            for text, key, is_ticked in items:
                self.keys.append(key)
                QListWidgetItem(text, self.list).setCheckState(_state(is_ticked))
        self._sum_up()

    @property
    def ticked(self) -> list[Any]:
        states = (self.list.item(row).checkState() for row in range(len(self.keys)))
        return [key for key, state in zip(self.keys, states, strict=True) if state == _state(True)]

    def _tick_all(self) -> None:
        state = _state(len(self.ticked) < len(self.keys))
        with QSignalBlocker(self.list):
            for row in range(len(self.keys)):
                self.list.item(row).setCheckState(state)
        self._report()

    def _report(self) -> None:
        self._sum_up()
        self.changed.emit()

    def _sum_up(self) -> None:
        show_share(self.all, len(self.ticked), len(self.keys))


def show_share(box: QCheckBox, ticked: int, total: int) -> None:
    """Makes a box show whether all of some items are ticked, some of them, or none."""
    box.setCheckState(_State.PartiallyChecked if 0 < ticked < total else _state(ticked > 0))


def _state(is_ticked: bool) -> Qt.CheckState:
    return _State.Checked if is_ticked else _State.Unchecked
