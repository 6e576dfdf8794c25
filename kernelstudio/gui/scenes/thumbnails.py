"""Draws a small picture of each scene. They are made one at a time, on another thread."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.export.scene_pages import thumbnail
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.gui.widgets.figure_image import image_of
from kernelstudio.learning.progress import Progress
from kernelstudio.study import Scene

SIZE = QSize(112, 70)


def _key(scene: Scene) -> tuple[int, str | None]:
    """Returns the key of a scene's picture.

    It uses the study's identity, which is quick to compare and survives a change of text or order.
    """
    return id(scene.study), scene.view


def _drawn(scene: Scene, ratio: float, progress: Progress) -> tuple[Scene, QImage]:
    sheet = thumbnail(scene, SIZE.width() / SIZE.height())
    sheet.finish(progress)
    (figure,) = sheet.figures
    figure.set_dpi(2 * ratio * SIZE.width() / figure.get_figwidth())  # thin lines survive
    image = image_of(figure).scaled(SIZE * ratio, mode=Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return scene, image


class Thumbnails(QObject):
    drawn = Signal()

    def __init__(self, bench: Workbench, tray: QWidget) -> None:
        super().__init__(tray)
        self._bench, self._tray = bench, tray
        # Each with its scene, so that no other study can take the id.
        self._pictures: dict[tuple[int, str | None], tuple[Scene, QPixmap]] = {}
        self._blank = QPixmap(SIZE)
        self._blank.fill(Qt.GlobalColor.white)
        self._background, self._is_busy = Background(), False
        self._background.finished.connect(self._keep)
        self._background.refused.connect(self._go_on)
        self.destroyed.connect(self._background.cancel)
        self._next = Deferred(self, self._begin)
        bench.scenes_changed.connect(self._follow)
        self._follow()

    @property
    def are_ready(self) -> bool:
        return not (self._missing() or self._is_busy)

    def of(self, scene: Scene) -> QPixmap:
        return self._pictures.get(_key(scene), (scene, self._blank))[1]

    def _missing(self) -> list[Scene]:
        return [scene for scene in self._bench.scenes if _key(scene) not in self._pictures]

    def _follow(self) -> None:
        wanted = set(map(_key, self._bench.scenes))
        self._pictures = {key: kept for key, kept in self._pictures.items() if key in wanted}
        self._next.throttle(0)

    def _begin(self) -> None:
        missing = self._missing()
        if self._is_busy or not missing:
            return
        if self._bench.in_gesture or not self._bench.live.is_current:
            self._next.debounce()  # the views come first
            return
        self._pictures[_key(missing[0])] = missing[0], self._blank  # for good, if it is refused
        self._is_busy = True
        self._background.submit(partial(_drawn, missing[0], self._tray.devicePixelRatioF()))

    def _keep(self, drawn: tuple[Scene, QImage]) -> None:
        scene, image = drawn
        self._pictures[_key(scene)] = scene, QPixmap.fromImage(image)
        self.drawn.emit()
        self._go_on()

    def _go_on(self) -> None:
        self._is_busy = False
        self._follow()
