"""Draws a table of numbers as a figure, with as many of its rows as the page holds."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kernelstudio.explain.notation import number
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, text_width
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.arrays import Floats, Indices

# In multiples of the type size.
_ROW, _EDGE, _GAP = 1.6, 1.0, 1.2
_FEWEST_ROWS = 12  # a page with less room gets smaller type
_MEASURED_ROWS = 100  # more than a page holds

Side = Literal["left", "center", "right"]


class NumberColumn(NamedTuple):
    """One column of a table, in the window or in a figure.

    A column of words holds numbers too, which `text` turns into the words.
    """

    title: str
    values: Floats
    text: Callable[[float], str] = number
    width: float = 9  # in digits, before the columns are stretched to fill the table
    is_coloured: bool = False  # as the class that the value's sign stands for
    is_words: bool = False
    sorts_by_size: bool = False
    align: Side | None = None  # by default, words to the left and numbers to the right
    edit: Callable[[int, str], bool] | None = None  # takes a row's key and what was typed

    @classmethod
    def of_words(cls, title: str, words: Sequence[str]) -> "NumberColumn":
        """Makes a column of words, which sorts alphabetically."""
        distinct = sorted(dict.fromkeys(words), key=str.casefold)
        ranks = {word: rank for rank, word in enumerate(distinct)}
        values = np.array([ranks[word] for word in words], dtype=float)
        return cls(title, values, lambda rank: distinct[int(rank)], is_words=True)

    @property
    def side(self) -> Side:
        return self.align or ("left" if self.is_words else "right")

    def order(self, descending: bool) -> Indices:
        """Returns the rows in sorted order. Ties keep their order, and NaN comes last."""
        keys = np.abs(self.values) if self.sorts_by_size else self.values
        return np.argsort(-keys if descending else keys, kind="stable")


def _width(column: NumberColumn, rows: Indices) -> float:
    texts = {column.title, *map(column.text, column.values[rows].tolist())}
    return max(text_width(text, 10) for text in texts) / 10 + _GAP


def paint_table(
    figure: Figure, style: Style, columns: Sequence[NumberColumn], order: Indices, note: str
) -> None:
    room = figure.get_size_inches() * POINTS_PER_INCH
    ends = np.cumsum([0, *(_width(column, order[:_MEASURED_ROWS]) for column in columns)])
    needed = 2 * _EDGE + ends[-1], _ROW * _FEWEST_ROWS
    size = min(style.font_size, *(room / needed))
    wide, high = room / size
    ends = _EDGE + ends * (wide - 2 * _EDGE) / (ends[-1] or 1)

    def write(x: float, row: float, text: str, colour: str, side: str = "left") -> None:
        look = style.text(size / style.font_size, colour)
        figure.text(x / wide, 1 - _ROW * (row + 1) / high, text, ha=side, **look)

    cut = tr("Only the first {shown:,} of {count:,} rows are shown.")
    longest = sentences(cut.format(shown=len(order), count=len(order)), note)
    shown = order[: max(1, int(high / _ROW) - 2 - len(wrapped(longest, wide - 2 * _EDGE, 1)))]
    if len(shown) < len(order):
        note = sentences(cut.format(shown=len(shown), count=len(order)), note)
    for place, column in enumerate(columns):
        left, right, side = ends[place], ends[place + 1], column.side
        x = {"left": left + _EDGE, "center": (left + right) / 2, "right": right}[side]
        write(x, 0, column.title, style.muted, side)
        for row, value in enumerate(column.values[shown].tolist(), 1):
            colour = style.colour(value) if column.is_coloured else style.ink
            write(x, row, column.text(value), colour, side)
    for row in (0, len(shown)) if columns else ():
        level = 1 - _ROW * (row + 1.3) / high
        figure.add_artist(Line2D(ends[[0, -1]] / wide, [level] * 2, color=style.rule, lw=0.75))
    for row, line in enumerate(wrapped(note, wide - 2 * _EDGE, 1), len(shown) + 1):
        write(_EDGE, row + 0.3, line, style.muted)
