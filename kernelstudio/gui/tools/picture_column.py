"""A tool's parts one under another, whose picture moves beside them when the tool is wide."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from kernelstudio.figures.original.sketch import WIDE
from kernelstudio.gui.widgets.appearance import appearance

PICTURE_SHARE = 3  # of the width, side by side


def column_share() -> int:
    """A presentation's type needs as much room as the picture, or its text would be cut."""
    return PICTURE_SHARE if appearance.is_large else 2


class PictureColumn(QVBoxLayout):
    def __init__(self, tool: QWidget, picture: QWidget) -> None:
        """`picture` is added like any other part."""
        super().__init__()
        self._tool, self._picture, self._halves = tool, picture, QHBoxLayout(tool)
        self._place: int | None = None  # the picture's in the column, while it stands beside it
        self._halves.addLayout(self)
        tool.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            room = self._tool.parentWidget() or self._tool  # a tool that scrolls overruns it
            self._stand_beside(room.width() > WIDE * room.height())
            self._halves.setStretchFactor(self, column_share())
        return False

    def _stand_beside(self, is_wide: bool) -> None:
        if is_wide and self._place is None:
            self._place = self.indexOf(self._picture)
            self.removeWidget(self._picture)
            self._halves.insertWidget(0, self._picture, PICTURE_SHARE)
            self.addStretch()
        elif not is_wide and self._place is not None:
            self.takeAt(self.count() - 1)
            self._halves.removeWidget(self._picture)
            self.insertWidget(self._place, self._picture, 1)
            self._place = None
