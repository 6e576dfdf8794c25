"""The banner that explains the first screen and offers three ways to start.

It goes away once the user has started.
"""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSettings, Signal, SignalInstance
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from kernelstudio.gui.widgets.actions import action, flat_button
from kernelstudio.gui.widgets.icons import icon
from kernelstudio.gui.widgets.labels import heading, plain_label
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.i18n import tr

_KEY = "has_started"
_TINT = 0.12  # how much of the accent colour the background has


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
        problem = heading(
            tr("No straight line can separate the blue circles from the orange triangles.")
        )
        answer = plain_label(
            tr(
                "The lifted space gives each point a height, and there a flat plane separates"
                " the two classes. Drag any point, and watch all three views change. To see what a"
                " word means, rest the mouse on it."
            )
        )
        problem.setWordWrap(True)
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(problem)
        words.addWidget(answer)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 8, 4, 8)
        row.addLayout(words, 1)
        row.addSpacing(12)
        for picture, text, take in self._ways:
            button = QPushButton(icon(picture, "accent"), text)
            button.clicked.connect(lambda _=False, take=take: take())
            row.addWidget(button)
            self.buttons.append(button)
        close = action(self, tr("Close this introduction"), self._withdraw, picture="x")
        self.dismiss = flat_button(close)
        row.addWidget(self.dismiss)
        self.show()
        self.offered.emit(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        tint = self.palette().accent().color()
        tint.setAlphaF(_TINT)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.fillRect(self.rect(), tint)

    def _withdraw(self) -> None:
        if not self._has_started:
            self._has_started = True
            QSettings().setValue(_KEY, True)
            self.hide()
            self.offered.emit(False)
