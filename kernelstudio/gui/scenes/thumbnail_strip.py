"""A row of numbered pictures of scenes, which the user can reorder by dragging."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QMouseEvent, QPixmap
from PySide6.QtWidgets import QListWidget

from kernelstudio.gui.scenes.thumbnails import SIZE
from kernelstudio.gui.widgets.labels import plain_tip
from kernelstudio.i18n import tr

_PADDING = 10


class ThumbnailStrip(QListWidget):
    moved = Signal(int, int)  # from one row to another

    def __init__(self) -> None:
        super().__init__()
        self._dragged_from: int | None = None
        self._cell = SIZE + QSize(_PADDING, self.fontMetrics().height() + _PADDING)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(SIZE)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setFixedHeight(self._cell.height() + self.horizontalScrollBar().sizeHint().height())
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setAccessibleName(tr("Scenes"))

    def show_texts(self, texts: Sequence[str]) -> None:
        """Shows one item for each text, and keeps the selection at the same position."""
        row = min(max(self.currentRow(), 0), len(texts) - 1)
        self._dragged_from = None
        with QSignalBlocker(self):
            while self.count() > len(texts):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(texts) - self.count()))
            for index, text in enumerate(texts):
                item = self.item(index)
                item.setText(f"{index + 1}  {text}".strip())
                item.setToolTip(plain_tip(text or tr("Double-click to go to this scene.")))
                item.setSizeHint(self._cell)
            self.setCurrentRow(row)

    def show_pictures(self, pictures: Sequence[QPixmap]) -> None:
        if self._dragged_from is None:
            for row, picture in enumerate(pictures):
                item, key = self.item(row), str(picture.cacheKey())
                if item.data(Qt.ItemDataRole.UserRole) != key:
                    shown = QIcon(picture)
                    shown.addPixmap(picture, QIcon.Mode.Selected)  # or Qt tints the classes
                    item.setIcon(shown)
                    item.setData(Qt.ItemDataRole.UserRole, key)

    def event(self, event: QEvent) -> bool:
        """Makes Delete remove the scene here, although elsewhere it deletes the selected points."""
        if isinstance(event, QKeyEvent):
            keys = QKeySequence(event.keyCombination())
            if own := next((each for each in self.actions() if each.shortcut() == keys), None):
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    own.trigger()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.itemAt(event.position().toPoint()):  # so one scene is always selected
            super().mousePressEvent(event)
            if event.button() == Qt.MouseButton.LeftButton:
                self._dragged_from = self.currentRow()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_from is None:
            return
        x = round(event.position().x()) + self.horizontalOffset()
        target = min(max(x // self._cell.width(), 0), self.count() - 1)
        if target != self.currentRow():
            with QSignalBlocker(self):
                self.insertItem(target, self.takeItem(self.currentRow()))
                self.setCurrentRow(target)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        origin, self._dragged_from = self._dragged_from, None
        if origin is not None:
            self.moved.emit(origin, self.currentRow())
