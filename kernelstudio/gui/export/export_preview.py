"""The preview of an exported figure, scaled to fit the dialog."""

from collections.abc import Callable

from matplotlib.figure import Figure
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.widgets.figure_image import image_of
from kernelstudio.i18n import tr

_MARGIN, _CHEQUER = 10, 8  # in pixels


class ExportPreview(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.is_stale = True
        self.setMinimumSize(320, 240)
        self.setAccessibleName(tr("Preview"))

    def drawer(self) -> Callable[[Figure], QImage]:
        """Returns a function that draws a figure to fit the preview. Any thread may call it."""
        room = self._room().size() * self.devicePixelRatio()

        def draw(figure: Figure) -> QImage:
            width, height = figure.get_size_inches()
            figure.set_dpi(min(room.width() / width, room.height() / height))
            return image_of(figure)

        return draw

    def show_image(self, image: QImage) -> None:
        self.image, self.is_stale = image, False
        self.update()

    def fade(self) -> None:
        """Fades the picture, to show that it is out of date."""
        self.is_stale = True
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self.image.isNull():
                return
            sheet = self._fitted(QSizeF(self.image.size())).toRect()
            painter.setOpacity(0.55 if self.is_stale else 1)
            painter.fillRect(sheet, _chequers())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(sheet, self.image)

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def _fitted(self, shape: QSizeF) -> QRectF:
        room = self._room()
        sheet = QRectF(
            room.topLeft(), shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        sheet.moveCenter(room.center())
        return sheet


def _chequers() -> QBrush:
    """Returns the chequered pattern that is painted behind a transparent figure."""
    tile = QPixmap(2 * _CHEQUER, 2 * _CHEQUER)
    tile.fill(QColor(LIGHT.paper))
    with QPainter(tile) as painter:
        for corner in (0, _CHEQUER):
            painter.fillRect(corner, corner, _CHEQUER, _CHEQUER, QColor(LIGHT.panel).darker(104))
    return QBrush(tile)
