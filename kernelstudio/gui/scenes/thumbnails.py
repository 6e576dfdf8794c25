"""Draws a small picture of each scene. The scenes are solved one at a time, on another thread."""

from functools import partial

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.export.scene_pages import ScenesPrintout, thumbnail
from kernelstudio.gui.scenes.printer import Printer
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.study import Scene

SIZE = QSize(112, 70)


def _key(scene: Scene) -> tuple[int, str | None]:
    """Returns the key of a scene's picture.

    It uses the study's identity, which is quick to compare and survives a change of text or order.
    """
    return id(scene.study), scene.view


class Thumbnails(QObject):
    drawn = Signal()

    def __init__(self, bench: Workbench, tray: QWidget) -> None:
        super().__init__(tray)
        self._bench, self._tray = bench, tray
        # Each with its scene, so that no other study can take the id.
        self._pictures: dict[tuple[int, str | None], tuple[Scene, QPixmap]] = {}
        self._blank = QPixmap(SIZE)
        self._blank.fill(Qt.GlobalColor.white)
        self._printer = Printer(self)
        self._printer.refused.connect(self._follow)
        self._next = Deferred(self, self._begin)
        bench.scenes_changed.connect(self._follow)
        self._follow()

    @property
    def are_ready(self) -> bool:
        return not (self._missing() or self._printer.is_busy)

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
        if self._printer.is_busy or not missing:
            return
        if self._bench.in_gesture or not self._bench.live.is_current:
            self._next.debounce()  # the views come first
            return
        self._pictures[_key(missing[0])] = missing[0], self._blank  # for good, if it is refused
        sheet = thumbnail(missing[0], SIZE.width() / SIZE.height())
        self._printer.add(sheet, partial(self._keep, missing[0], sheet))

    def _keep(self, scene: Scene, sheet: ScenesPrintout) -> None:
        (figure,), ratio = sheet.figures, self._tray.devicePixelRatioF()
        figure.set_dpi(2 * ratio * SIZE.width() / figure.get_figwidth())  # thin lines survive
        pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()
        image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888)
        image = image.scaled(SIZE * ratio, mode=Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        self._pictures[_key(scene)] = scene, QPixmap.fromImage(image)
        self.drawn.emit()
        self._next.throttle(0)
