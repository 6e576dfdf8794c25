"""Draws every legend. The keys to the symbols that are in sight are set in rows.

A view draws the rows with its own pen. A figure on ordinary axes adds them as a `RowLegend`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.pen import (
    POINTS_PER_INCH,
    Box,
    Hatch,
    Ink,
    Marker,
    Pen,
    elided,
    text_width,
)
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.tasks import CLASSIFICATION, NOVELTY, REGRESSION, Task

# In units of the type size.
ROW_HEIGHT = 1.6
_LINE_LENGTH, _MARKER_ROOM, _GAP, _SPACE = 1.6, 1.1, 0.35, 1.1
_RAMP_LENGTH = 7.0
# A legend may take at most this share of the height. Keys that do not fit are left out.
LEGEND_SHARE = 0.25
# Symbols are as large as in a dataset of this many points, which matches the type.
SAMPLE_COUNT = 100
# What each task calls a support vector without slack, one with slack, and a point with a cross.
_SIGN_WORDS: dict[Task, tuple[str, str, str]] = {
    CLASSIFICATION: (
        tr_noop("support vector on margin"),
        tr_noop("support vector with slack"),
        tr_noop("misclassified"),
    ),
    REGRESSION: (
        tr_noop("support vector on tube's edge"),
        tr_noop("support vector outside tube"),
        "",
    ),
    NOVELTY: (
        tr_noop("support vector on boundary"),
        tr_noop("support vector outside region"),
        tr_noop("outlier"),
    ),
}


class Ramp(NamedTuple):
    """A legend's row of colours, between the labels of its two ends."""

    colours: tuple[str, ...]
    low: str
    high: str

    def width(self, size: float) -> float:
        return text_width(self.low + self.high, size) + (_RAMP_LENGTH + 3 * _GAP) * size

    def draw(self, pen: Pen, x: float, y: float, size: float, colour: str) -> None:
        pen.text(x, y, self.low, size, colour)
        left = x + text_width(self.low, size) + _GAP * size
        bar = Box(left, left + _RAMP_LENGTH * size, y - size / 2, y + size / 2)
        for index, fill in enumerate(
            self.colours
        ):  # each runs on beneath the next, so no seam shows
            pen.fill(bar._replace(left=left + bar.width * index / len(self.colours)).corners, fill)
        pen.text(bar.right + _GAP * size, y, self.high, size, colour)


class MarkerRow(NamedTuple):
    """Several markers that share one meaning."""

    markers: tuple[Marker, ...]


class Key(NamedTuple):
    symbol: Marker | MarkerRow | Ink | Hatch | Ramp
    text: str
    # The class that it names, if any. A user may give a class the name of any other key.
    class_index: int | None = None

    def indent(self, size: float) -> float:
        if isinstance(self.symbol, Ramp):
            return self.symbol.width(size) + (_SPACE + _GAP) * size
        if isinstance(self.symbol, MarkerRow):
            return size * (_GAP + _MARKER_ROOM * len(self.symbol.markers))
        return size * (_GAP + (_LINE_LENGTH if isinstance(self.symbol, Ink) else _MARKER_ROOM))

    def width(self, size: float) -> float:
        return self.indent(size) + text_width(self.text, size)

    def draw(self, pen: Pen, x: float, y: float, size: float, colour: str) -> None:
        if isinstance(self.symbol, Ramp):
            # The name comes first, or "−1" and "< −1" of two keys would read as an inequality.
            x += _SPACE * size
            pen.text(x, y, self.text, size, colour)
            self.symbol.draw(pen, x + text_width(self.text, size) + _GAP * size, y, size, colour)
            return
        if isinstance(self.symbol, Ink):
            pen.stroke([(x, y), (x + _LINE_LENGTH * size, y)], self.symbol)
        elif isinstance(self.symbol, Hatch):
            square = Box(x, x + _MARKER_ROOM * size, y - size / 2, y + size / 2).corners
            pen.hatch([*square, square[0]], self.symbol)
            pen.loop(square, Ink(*self.symbol))
        else:
            row = self.symbol.markers if isinstance(self.symbol, MarkerRow) else [self.symbol]
            for place, marker in enumerate(row):
                most = size * (0.75 if marker.shape == "D" else 1)  # a diamond's size is its side
                middle = np.array([[x + _MARKER_ROOM * size * (place + 0.5), y]])
                pen.marks(middle, marker._replace(size=min(marker.size, most)))
        pen.text(x + self.indent(size), y, self.text, size, colour)


Rows = tuple[tuple[Key, ...], ...]


class LegendEntry(NamedTuple):
    """A key, and the places where the picture has its symbol."""

    key: Key
    places: Floats


class SignKeys(NamedTuple):
    on_margin: Key
    inside: Key
    mistake: Key
    blame: Key


def keys_drawn(entries: Iterable[LegendEntry], within: Box | None = None) -> list[Key]:
    """Returns the keys of the entries that have a place `within`, and each text only once."""
    keys: dict[tuple[str, int | None], Key] = {}
    for key, places in entries:
        if (key.text, key.class_index) not in keys and _reaches(places, within):
            keys[key.text, key.class_index] = key
    return list(keys.values())


def _reaches(places: Floats, box: Box | None) -> bool:
    if box is None or not len(places):
        return bool(np.isfinite(places).any())
    x, y = places[0].tolist()  # as a rule, the first place settles it
    is_first_in = box.left <= x <= box.right and box.bottom <= y <= box.top
    return is_first_in or bool(box.holds(places).any())


def sign_keys(style: Style, task: Task = CLASSIFICATION) -> SignKeys:
    signs = markers(style, SAMPLE_COUNT)
    on_margin, inside, crossed = (each and tr(each) for each in _SIGN_WORDS.get(task, ("",) * 3))
    return SignKeys(
        Key(signs.on_margin, on_margin),
        Key(signs.inside, inside),
        Key(signs.mistake, crossed),
        Key(signs.blame, tr("conflicting point")),
    )


def shortened(keys: Sequence[Key]) -> list[Key]:
    """Returns the keys with shorter words, for a legend that has no room for another row."""
    words = {
        tr("decision boundary"): tr("boundary"),
        tr("support vector on margin"): tr("on margin"),
        tr("support vector with slack"): tr("with slack"),
    }
    return [key._replace(text=words.get(key.text, key.text)) for key in keys]


def in_rows(keys: Sequence[Key], size: float, width: float) -> Rows:
    """Sets the keys in rows. Shorter words are used if they would take more than two rows.

    If that is not enough, the boundary's key is left out where this saves a row.
    """
    if len(rows := _in_rows(tuple(keys), size, width)) <= 2:
        return rows
    brief = tuple(shortened(keys))
    if len(rows := _in_rows(brief, size, width)) <= 2:
        return rows
    boundary = tr("boundary"), None
    others = tuple(key for key in brief if (key.text, key.class_index) != boundary)
    return min(rows, _in_rows(others, size, width), key=len)


@lru_cache(maxsize=32)
def _in_rows(keys: tuple[Key, ...], size: float, width: float) -> Rows:
    rows: list[list[Key]] = []
    left = 0.0
    for whole in keys:
        key = whole._replace(text=elided(whole.text, size, width - whole.indent(size)))
        if not rows or key.width(size) > left:
            rows.append([])
            left = width
        rows[-1].append(key)
        left -= key.width(size) + _SPACE * size
    return tuple(map(tuple, rows))


def draw_legend(pen: Pen, rows: Rows, left: float, bottom: float, size: float, colour: str) -> None:
    for height, row in enumerate(reversed(rows)):
        x, y = left, bottom + (height + 0.5) * ROW_HEIGHT * size
        for key in row:
            key.draw(pen, x, y, size, colour)
            x += key.width(size) + _SPACE * size


class RowLegend(Legend):
    """A legend for ordinary axes, centred on `anchor` and above or below it.

    `anchor` is in fractions of `parent`. The class extends matplotlib's legend only so that layout
    engines and export treat it as a legend.
    """

    def __init__(
        self,
        parent: Axes | Figure,
        rows: Rows,
        style: Style,
        anchor: tuple[float, float],
        *,
        is_above: bool = True,
    ) -> None:
        super().__init__(parent, [], [])
        self.rows, self._size, self._colour = rows, 0.9 * style.font_size, style.ink
        self._anchor, self._is_above = anchor, is_above
        parent.add_artist(self).set_clip_on(False)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        size, scale = self._size, self.parent.figure.dpi / POINTS_PER_INCH
        widths = [sum(key.width(size) + _SPACE * size for key in row) for row in self.rows]
        width = scale * max(max(widths, default=0) - _SPACE * size, 0)
        height = scale * len(self.rows) * ROW_HEIGHT * size
        x, y = np.add(self.parent.bbox.p0, np.multiply(self.parent.bbox.size, self._anchor))
        return Bbox.from_bounds(x - width / 2, y if self._is_above else y - height, width, height)

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox:
        return self.get_window_extent()

    def draw(self, renderer: RendererBase) -> None:
        pen = Pen(renderer, self.get_window_extent().p0, is_quick=False)
        draw_legend(pen, self.rows, 0, 0, self._size, self._colour)
