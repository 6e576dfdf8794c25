"""Draws formulas as outlines, so that they are sharp at any scale and in the theme's colours."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from PySide6.QtCore import QElapsedTimer, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from kernelstudio.gui.state.background import Background
from kernelstudio.gui.widgets.deferred import Deferred

# A formula's small letters are smaller than the interface font's, so it is set this much larger.
ENLARGEMENT = 1.25
# Typesetting takes as long as a frame, so it lets the pictures go first. It waits until a timer
# of this many ms fires on time, which shows that the window is idle, or for this many tries.
_PAUSE_MS, _MOST_TRIES = 15, 8


@lru_cache(maxsize=256)  # enough for all the formulas of a lesson
def formula_outline(tex: str) -> QPainterPath:
    """Returns the formula's outline at a font size of 1, with y pointing down."""
    font = FontProperties(math_fontfamily="stix")
    places, codes = text_to_path.get_text_path(font, f"${tex}$", ismath=True)
    # `TextPath` would do the same, but it fails on a formula that is only a space.
    glyphs = Path(np.reshape(places, (-1, 2)) / text_to_path.FONT_SCALE, codes)
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    steps: dict[object, Callable[..., None]] = {
        Path.MOVETO: outline.moveTo,
        Path.LINETO: outline.lineTo,
        Path.CURVE3: outline.quadTo,
        Path.CURVE4: outline.cubicTo,
    }
    for vertices, code in glyphs.iter_segments(simplify=False):
        if code in steps:
            vertices[1::2] *= -1
            steps[code](*vertices.tolist())
    return outline


class FormulaLabel(QWidget):
    """Shows one line of the app's own TeX, never a user's. It shrinks to fit a narrow panel."""

    def __init__(self, lines: float = 1.6) -> None:
        super().__init__()
        self.tex = ""
        self._lines, self._outline = lines, QPainterPath()
        self._pause = Deferred(self, self._typeset)
        self._waited, self._tries = QElapsedTimer(), 0
        self._is_stale, self._background = False, Background()
        self._background.finished.connect(self._show)

    def set_tex(self, tex: str) -> None:
        if tex != self.tex:
            self.tex, self._tries, self._is_stale = tex, 0, True
            self._background.cancel()
            self._wait()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(120, round(self._lines * self.fontMetrics().height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._outline.isEmpty():
            return
        box = self._outline.boundingRect()
        size = min(
            ENLARGEMENT * self.fontInfo().pixelSize(),
            (self.width() - 2) / box.width(),
            (self.height() - 2) / box.height(),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.3 if self._is_stale else 1)
            painter.translate(self.width() / 2, self.height() / 2)
            painter.scale(size, size)
            painter.translate(-box.center())
            painter.fillPath(self._outline, self.palette().windowText())

    def _wait(self) -> None:
        self._tries += 1
        self._waited.start()
        self._pause.debounce(_PAUSE_MS)

    def _typeset(self) -> None:
        # Results are held back until a paint that was put off has happened.
        is_busy = self._waited.elapsed() > _PAUSE_MS + 3 or Background.are_held
        if is_busy and self._tries < _MOST_TRIES:
            self._wait()
            return
        tex = self.tex  # the first formula takes a tenth of a second, as it loads the parser
        self._background.submit(lambda progress: formula_outline(tex) if tex else QPainterPath())

    def _show(self, outline: QPainterPath) -> None:
        self._outline, self._is_stale = outline, False
        self.update()
