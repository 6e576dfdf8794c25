"""A paragraph of a lesson, with typeset maths and with the glossary's terms explained on demand."""

import math
import re
from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFontMetricsF,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QLabel, QToolTip

from kernelstudio.explain.glossary import Term
from kernelstudio.explain.terms import mentions
from kernelstudio.figures.drawing.mixed_text import TextPiece, pieces_of
from kernelstudio.gui.panels.formula_label import ENLARGEMENT, formula_outline
from kernelstudio.gui.widgets.term_tips import explained

_RELATION = re.compile(" ([=<>≤≥]) ")
_TOO_COMMON = ("Feature", "Class label")  # these terms are in almost every text
# These four are in type sizes.
_LEADING = 1.24  # the height of a line
_TALLEST_IN_LINE = 1.5  # a taller formula pushes the lines of its paragraph apart
_OVERHANG = 0.22  # how far an exponent reaches above its line
_UNDERLINE_DROP = 0.18  # below the baseline


class LessonText(QLabel):
    """The text is laid out piece by piece, and is never read as markup."""

    def __init__(self, *, is_bold: bool = False, marks_terms: bool = False) -> None:
        """Every term is explained on hover. `marks_terms` also underlines each term once."""
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setMinimumWidth(1)  # or one long word would widen the window
        self.marks_terms, self.has_maths = marks_terms, False
        if is_bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)
        self._document = QTextDocument(self)
        self._laid_out: object = None  # everything that the document depends on
        self._marked: dict[Term, range] = {}  # the place of each underlined term in the document

    def set_words(self, text: str, has_maths: bool) -> None:
        """If the text has maths, `check_maths` must have passed it."""
        self.has_maths = has_maths
        self.setText(text)

    def height_of(self, text: str, width: int) -> int:
        """The height that another text would need here, in pixels."""
        return math.ceil(self._laid(text, max(1, width)).size().height()) if text else 0

    def width_of(self, text: str) -> int:
        """The width that another text would need here without wrapping, in pixels."""
        return math.ceil(self._laid(text, -1).idealWidth()) + 1

    def heightForWidth(self, width: int) -> int:
        return self.height_of(self.text(), width)

    def sizeHint(self) -> QSize:
        width = self.width_of(self.text())
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setBrush(
            QPalette.ColorRole.Text, self.palette().brush(self.foregroundRole())
        )
        with QPainter(self) as painter:
            self._laid(self.text(), self.width()).documentLayout().draw(painter, context)
            painter.setPen(QPen(self.palette().placeholderText(), 1, Qt.PenStyle.DotLine))
            for span in self._marked.values():
                painter.drawLines(list(self._underlines(span)))

    def _underlines(self, span: range) -> Iterator[QLineF]:
        """Qt's own underline would run through Chinese characters, so these lines lie lower."""
        block = self._document.findBlock(span.start)
        layout, drop = block.layout(), _UNDERLINE_DROP * self.fontInfo().pixelSize()
        for line in map(layout.lineAt, range(layout.lineCount())):
            start = max(span.start - block.position(), line.textStart())
            stop = min(span.stop - block.position(), line.textStart() + line.textLength())
            if start < stop:
                y = round(layout.position().y() + line.y() + line.ascent() + drop)
                left, right = (cast(tuple[float], line.cursorToX(end))[0] for end in (start, stop))
                yield QLineF(left, y, right - 1, y)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._explain(event.pos())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The release comes here only after an accepted press. A choice leaves both to its row.
        event.setAccepted(self.marks_terms)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.marks_terms:
            self._explain(event.position().toPoint())

    def _explain(self, place: QPoint) -> None:
        term = self._laid(self.text(), self.width()).documentLayout().anchorAt(QPointF(place))
        QToolTip.showText(self.mapToGlobal(place), explained(term), self)

    def _laid(self, text: str, width: int) -> QTextDocument:
        document, font, palette = self._document, self.font(), self.palette()
        looks = font.key(), palette.cacheKey(), self.foregroundRole(), self.devicePixelRatioF()
        if (key := (text, self.has_maths, self.marks_terms, looks)) != self._laid_out:
            self._laid_out = key
            document.clear()
            document.setDocumentMargin(0)
            document.setDefaultFont(font)
            self._write(QTextCursor(document), text)
        document.setTextWidth(width)
        return document

    def _write(self, cursor: QTextCursor, text: str) -> None:
        self._marked = {}
        # Exponents, indices and underlines reach beyond their line, and must not be cut off.
        frame, size = self._document.rootFrame().frameFormat(), self.fontInfo().pixelSize()
        frame.setTopMargin(round(_OVERHANG * size) if self.has_maths and "$" in text else 0)
        frame.setBottomMargin(round(_OVERHANG * size / 2))
        self._document.rootFrame().setFrameFormat(frame)
        for number, line in enumerate(text.split("\n")):
            if number:
                cursor.insertBlock()
            pieces = pieces_of(line) if self.has_maths else (TextPiece(line),)
            cursor.setBlockFormat(self._spacing([p.text[1:-1] for p in pieces if p.is_maths]))
            for piece in pieces:
                if piece.is_maths:
                    self._write_formula(cursor, piece.text[1:-1])
                else:
                    self._write_words(cursor, piece.text)

    def _spacing(self, formulas: list[str]) -> QTextBlockFormat:
        """Equal line heights, so that a small formula or a second font leaves no uneven gap."""
        look, kinds = QTextBlockFormat(), QTextBlockFormat.LineHeightTypes
        heights = (ENLARGEMENT * formula_outline(tex).boundingRect().height() for tex in formulas)
        if max(heights, default=0) <= _TALLEST_IN_LINE:
            look.setLineHeight(
                round(_LEADING * self.fontInfo().pixelSize()), kinds.FixedHeight.value
            )
        return look

    def _write_words(self, cursor: QTextCursor, words: str) -> None:
        written, terms = 0, mentions(words)
        words = _RELATION.sub("\u00a0\\1\u00a0", words)  # no line breaks inside an equation
        for start, stop, term in terms:
            cursor.insertText(words[written:start], QTextCharFormat())
            look = QTextCharFormat()
            look.setAnchor(True)
            look.setAnchorHref(words[start:stop])
            begins = cursor.position()
            cursor.insertText(words[start:stop], look)
            if self.marks_terms and term.name not in _TOO_COMMON:
                self._marked.setdefault(term, range(begins, cursor.position()))
            written = stop
        cursor.insertText(words[written:], QTextCharFormat())

    def _write_formula(self, cursor: QTextCursor, tex: str) -> None:
        outline, size = formula_outline(tex), ENLARGEMENT * self.fontInfo().pixelSize()
        box, ratio = outline.boundingRect(), self.devicePixelRatioF()
        # Qt puts the middle of a picture a quarter of an x above the baseline. The picture reaches
        # equally far above and below that level, so that the formula stands on the baseline.
        middle = round(QFontMetricsF(self.font()).xHeight() / 4)
        reach = math.ceil(max(-box.top() * size - middle, box.bottom() * size + middle, 1))
        extent = QSize(math.ceil(box.width() * size) + 2, 2 * reach)
        picture = QImage(extent * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(1 - box.left() * size, reach + middle)
            painter.scale(size, size)
            painter.fillPath(outline, self.palette().brush(self.foregroundRole()))
        look = QTextImageFormat()
        look.setName(f"formula:{cursor.position()}")
        look.setWidth(extent.width())
        look.setHeight(extent.height())
        look.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        self._document.addResource(QTextDocument.ResourceType.ImageResource, look.name(), picture)
        cursor.insertImage(look)
