"""A tool's parts one under another, whose picture moves beside them when the tool is wide."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from kernelstudio.figures.tools.sketch import WIDE

PICTURE_SHARE, COLUMN_SHARE = 3, 2  # of the width, side by side


class PictureColumn(QVBoxLayout):
    def __init__(self, tool: QWidget, picture: QWidget) -> None:
        """`picture` is added like any other part."""
        super().__init__()
        self._tool, self._picture, self._halves = tool, picture, QHBoxLayout(tool)
        self._place: int | None = None  # the picture's in the column, while it stands beside it
        self._halves.addLayout(self, COLUMN_SHARE)
        tool.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            room = self._tool.parentWidget() or self._tool  # a tool that scrolls overruns it
            self._stand_beside(room.width() > WIDE * room.height())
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
