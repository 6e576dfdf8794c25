"""A page whose long work gives way to the user."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred

# The stillness, in ms, after which work goes on. A busy thread makes the window's wait for the GIL.
REST = 200


class IdlePage(QWidget):
    """Works only while it is in sight and the study is still, so it cannot slow a drag."""

    achieved = Signal(str)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.background = Background()
        self.next_work = Deferred(self, self._go_on)
        bench.study_changed.connect(self._give_way)

    def follow(self) -> None:
        """Drops whatever no longer answers the study. It must be quick."""
        raise NotImplementedError

    def work(self) -> None:
        """Hands what is left to do to `background`."""
        raise NotImplementedError

    def resume(self, delay: int = 0) -> None:
        self.background.cancel()
        if self.isVisible():
            self.follow()
            self.next_work.debounce(delay)

    def showEvent(self, event: QShowEvent) -> None:
        self.resume()

    def hideEvent(self, event: QHideEvent) -> None:
        self.next_work.cancel()
        self.background.cancel()

    def _give_way(self) -> None:
        self.resume(REST)

    def _go_on(self) -> None:
        # The end of a gesture is a change of the study too, and starts the wait again.
        if not self.bench.in_gesture:
            self.work()
