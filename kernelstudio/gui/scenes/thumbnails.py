"""A small picture of each scene. They are solved off the window's thread, one at a time."""

from collections.abc import Sequence

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.export.slides import SlidesPrintout, thumbnail
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.study import Slide

SIZE = QSize(112, 70)


def _key(slide: Slide) -> tuple[int, str | None]:
    """By identity, which a change of text or order keeps, and which is quick to compare."""
    return id(slide.study), slide.view


class Thumbnails(QObject):
    drawn = Signal()

    def __init__(self, bench: Workbench, tray: QWidget) -> None:
        super().__init__(tray)
        self._bench, self._tray = bench, tray
        # Each with its slide, so that no other study can take the id.
        self._pictures: dict[tuple[int, str | None], tuple[Slide, QPixmap]] = {}
        self._begun: tuple[Slide, SlidesPrintout] | None = None
        self._blank = QPixmap(SIZE)
        self._blank.fill(Qt.GlobalColor.white)
        self._background = Background()
        self._background.finished.connect(self._show)
        tray.destroyed.connect(self._background.cancel)
        self._next = Deferred(self, self._begin)
        bench.slides_changed.connect(self._follow)
        self._follow()

    @property
    def are_ready(self) -> bool:
        return all(_key(slide) in self._pictures for slide in self._bench.slides)

    def of(self, slide: Slide) -> QPixmap:
        return self._pictures.get(_key(slide), (slide, self._blank))[1]

    def _follow(self) -> None:
        wanted = set(map(_key, self._bench.slides))
        self._pictures = {key: kept for key, kept in self._pictures.items() if key in wanted}
        self._next.throttle(0)

    def _begin(self) -> None:
        missing = [slide for slide in self._bench.slides if _key(slide) not in self._pictures]
        if self._begun or not missing:
            return
        if self._bench.in_gesture or not self._bench.live.is_current:
            self._next.debounce()  # the views come first
            return
        self._begun = missing[0], thumbnail(missing[0], SIZE.width() / SIZE.height())
        self._background.submit(self._begun[1].recipe())

    def _show(self, pictures: Sequence[object]) -> None:
        assert self._begun
        slide, sheet = self._begun
        if not sheet.show(pictures):
            self._background.submit(sheet.recipe())
            return
        figure, ratio = sheet.figure, self._tray.devicePixelRatioF()
        figure.set_dpi(2 * ratio * SIZE.width() / figure.get_figwidth())  # thin lines survive
        pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()
        image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888)
        image = image.scaled(SIZE * ratio, mode=Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        self._pictures[_key(slide)], self._begun = (slide, QPixmap.fromImage(image)), None
        self.drawn.emit()
        self._next.throttle(0)
