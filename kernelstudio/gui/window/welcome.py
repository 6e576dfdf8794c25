"""Three ways in, offered from the first launch until the user does something."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSettings, Signal, SignalInstance
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.i18n import tr

_KEY = "has_started"


class Welcome(QWidget):
    offered = Signal(bool)

    def __init__(
        self,
        place_points: Callable[[], object],
        take_lesson: Callable[[], object],
        open_data: Callable[[], object],
        signs_of_work: Iterable[SignalInstance],
    ) -> None:
        super().__init__(visible=False)
        self.buttons: list[QPushButton] = []
        self._ways = (
            ("plus", tr("Place your own points"), place_points),
            ("graduation-cap", tr("Take the first lesson"), take_lesson),
            ("folder-open", tr("Open your data"), open_data),
        )
        self._has_started = stored(_KEY, False)
        for signal in signs_of_work:
            signal.connect(self._withdraw)

    def offer(self) -> None:
        if self._has_started:
            return
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for picture, text, take in self._ways:
            button = QPushButton(icon(picture, "accent"), text)
            button.clicked.connect(lambda _=False, take=take: take())
            row.addWidget(button)
            self.buttons.append(button)
        self.show()
        self.offered.emit(True)

    def _withdraw(self) -> None:
        if not self._has_started:
            self._has_started = True
            QSettings().setValue(_KEY, True)
            self.hide()
            self.offered.emit(False)
