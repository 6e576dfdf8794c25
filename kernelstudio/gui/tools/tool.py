"""What every teaching tool has in common."""

from typing import ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.scene import Scene
from kernelstudio.figures.view import Painter
from kernelstudio.gui.workbench import Workbench

# A tool catches up with a drag at this pace, in ms, so that the main views keep their speed.
CATCH_UP_INTERVAL = 120


class Tool(QWidget):
    """Opens beside the main views, about 400 by 600 pixels. It is built when first opened."""

    # What the learner has done here, as names that a lesson can wait for.
    achievements: ClassVar[tuple[str, ...]] = ()

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self._catch_up = QTimer(self, singleShot=True)
        self._catch_up.timeout.connect(self._show_latest)
        bench.live.scene_changed.connect(self._schedule)

    def show_scene(self, scene: Scene) -> None:
        """Called with each new scene, but only while the tool is in sight."""

    def show_tab(self, index: int) -> None:
        raise NotImplementedError

    def painter(self) -> Painter:
        """Draws the tool's figure as it stands now, for export."""
        raise NotImplementedError

    def achieve(self, name: str) -> None:
        assert name in self.achievements
        self.bench.achieved.emit(name)

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    def _schedule(self) -> None:
        if self.isVisible() and not self._catch_up.isActive():
            self._catch_up.start(CATCH_UP_INTERVAL if self.bench.in_gesture else 0)

    def _show_latest(self) -> None:
        if self.bench.live.scene and self.isVisible():
            self.show_scene(self.bench.live.scene)
