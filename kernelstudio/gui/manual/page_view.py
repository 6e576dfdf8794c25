"""Shows one page of the manual, and follows its links."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from kernelstudio.gui.manual.contents import anchor_of

_WIDEST = 820  # pixels; longer lines are hard to read
_MARGIN = 20  # pixels
_LINE_HEIGHT = 125  # per cent


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.viewport().setAutoFillBackground(True)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(self.viewport().backgroundRole())
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._set_page)

    def follow(self, link: QUrl) -> None:
        """Shows another page here. Any other kind of link opens in the system's own program."""
        target = self.source().resolved(link)
        if target.isLocalFile() and target.path().endswith(".md"):
            self.setSource(target)
        else:
            QDesktopServices.openUrl(target)

    def mark(self, words: str) -> None:
        """Highlights every place where the page has these words."""
        marks, cursor = [], self.document().find(words)
        while not cursor.isNull():
            mark: Any = QTextBrowser.ExtraSelection()
            mark.cursor = cursor
            mark.format.setBackground(self.palette().highlight())
            mark.format.setForeground(self.palette().highlightedText())
            marks.append(mark)
            cursor = self.document().find(words, cursor)
        self.setExtraSelections(marks)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        # Qt's own scaling of a large screenshot is too coarse to read.
        picture = QImage(QUrl(name).toLocalFile())
        width = min(picture.width(), _WIDEST - 2 * _MARGIN)
        ratio = self.devicePixelRatio()
        scaled = picture.scaledToWidth(
            round(width * ratio), Qt.TransformationMode.SmoothTransformation
        )
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(0, self.width() - self.verticalScrollBar().width() - _WIDEST) // 2
        self.setViewportMargins(spare, 0, spare, 0)
        super().resizeEvent(event)

    def _set_page(self, source: QUrl) -> None:
        """Adds what Qt's Markdown lacks: anchors, spacing, and pictures that fit the window."""
        editing = QTextCursor(self.document())
        editing.beginEditBlock()  # so that the page is laid out once
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._set_table(frame)
        for block in _blocks(self.document()):
            self._set_block(block)
        editing.endEditBlock()
        if source.hasFragment():
            self.scrollToAnchor(source.fragment())

    def _set_table(self, table: QTextTable) -> None:
        look = table.format()
        look.setBorderCollapse(True)
        look.setBorder(0)
        look.setCellPadding(5)
        look.setTopMargin(6)
        look.setBottomMargin(8)
        table.setFormat(look)
        for row, column in product(range(table.rows()), range(table.columns())):
            cell = table.cellAt(row, column)
            ruled = cell.format().toTableCellFormat()
            ruled.setBottomBorder(1)
            ruled.setBottomBorderStyle(look.BorderStyle.BorderStyle_Solid)
            ruled.setBottomBorderBrush(self.palette().mid())
            cell.setFormat(ruled)

    def _set_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
        letters = QTextCharFormat()
        if "\N{OBJECT REPLACEMENT CHARACTER}" in block.text():
            whole = QTextLength(QTextLength.Type.PercentageLength, 100)
            letters.setProperty(QTextFormat.Property.ImageMaxWidth, whole)
        else:
            kind = QTextBlockFormat.LineHeightTypes.ProportionalHeight
            look.setLineHeight(_LINE_HEIGHT, kind.value)
        if look.headingLevel():
            look.setTopMargin(20)
            look.setBottomMargin(4)
            letters.setAnchor(True)
            letters.setAnchorNames([anchor_of(block.text())])
        if look.hasProperty(QTextFormat.Property.BlockCodeFence):
            look.setBackground(self.palette().alternateBase())
            look.setNonBreakableLines(False)
        cursor.setBlockFormat(look)
        cursor.mergeCharFormat(letters)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))
