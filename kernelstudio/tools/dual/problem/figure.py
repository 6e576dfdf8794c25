"""Typesets the primal, the dual and f(x), and highlights the dot product in them."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from kernelstudio.explain.workings import Working
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.models.model import Model
from kernelstudio.learning.settings import Settings
from kernelstudio.notation import notated

# Lengths are in multiples of the type size.
_MATHS_SIZE, _BOLD = 1.55, 1.12
_EDGE, _GUTTER, _PIECE_GAP = 0.8, 1.0, 0.5
_LINE, _SUM_LINE = 1.55, 3.5
_NUMBERS_WIDTHS = 25, 21, 17
_PRINT_GROWTH = 1.6  # a page of formulas alone may be set this much larger than a plot's labels
_FIXED_SIZE, _FIXED_MATHS_SIZE = 0.86, 1.25  # so that words and maths both suit the medium


class SpaceKind(IntEnum):
    """How a dot product is taken: in the plane, after a lift, or by a kernel."""

    PLANE = 0
    LIFT = 1
    KERNEL = 2

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings.kernel_kind.is_linear:
            return cls(cls.PLANE)
        return cls(cls.LIFT if settings.is_lift else cls.KERNEL)

    def product(self, first: str, second: str) -> str:
        return (
            rf"{first} \cdot {second}",
            rf"\varphi({first}) \cdot \varphi({second})",
            rf"\kappa({first}, {second})",
        )[self]


class Piece(NamedTuple):
    tex: str
    is_highlighted: bool = False


class FormulaRow(NamedTuple):
    words: str
    pieces: tuple[Piece, ...] = ()
    is_heading: bool = False


def rows(model: type[Model], space: SpaceKind) -> list[FormulaRow]:
    def pieces(tex: str) -> tuple[Piece, ...]:
        """Splits a formula around its dot product, which is written to suit `space`."""
        tex = notated(tex)
        if space is SpaceKind.PLANE:
            tex = tex.replace(r"\varphi(x_i)", "x_i")
        if (term := re.search(r"\\kappa\((\w+), (\w+)\)", tex)) is None:
            return (Piece(tex),)
        before, after = tex[: term.start()].strip(), tex[term.end() :].strip()
        rest = [Piece(after.replace("+ ", r"+\, ", 1))] if after else []
        return Piece(before), Piece(space.product(*term.groups()), True), *rest

    chain = [Piece(each.product("x_i", "x_j"), each is space) for each in SpaceKind]
    arrow = Piece(r"\rightarrow")
    return [
        FormulaRow(tr("Primal"), is_heading=True),
        *(FormulaRow(tr(words), pieces(tex)) for words, tex in model.primal),
        FormulaRow(tr("Dual"), is_heading=True),
        *(FormulaRow(tr(words), pieces(tex)) for words, tex in model.dual),
        FormulaRow(tr("Decision"), pieces(model.function_tex), is_heading=True),
        FormulaRow(
            tr("Dot product"), (chain[0], arrow, chain[1], arrow, chain[2]), is_heading=True
        ),
    ]


def height(sheet: Sequence[FormulaRow]) -> float:
    """Returns the height of these rows, in multiples of the type size."""
    return sum(map(_row_height, sheet)) + _EDGE


def _row_height(row: FormulaRow) -> float:
    if any(r"\sum" in piece.tex for piece in row.pieces):
        return _SUM_LINE
    return 1.45 * _LINE if row.pieces else _LINE


@lru_cache(maxsize=128)
def _width(text: str, *, is_maths: bool = False) -> float:
    font = FontProperties(family=font_families(), size=10, math_fontfamily="stix")
    return float(text_to_path.get_text_width_height_descent(text, font, is_maths)[0] / 10)


class _Layout(NamedTuple):
    extent: tuple[float, float]  # of the whole sheet
    lines: Sequence[Working] = ()  # of the numbers
    start: tuple[float, float] = (0.0, 0.0)  # their top left corner


def _layouts(
    wide: float, high: float, column: float, numbers: Sequence[Working]
) -> Iterator[_Layout]:
    """Yields each way to place the numbers below or beside formulas of this size."""
    for width in _NUMBERS_WIDTHS if numbers else ():
        lines = [
            Working("" if place else name, line)
            for name, text in numbers
            for place, line in enumerate(
                line for part in text.splitlines() for line in wrapped(part, width, 1)
            )
        ]
        across = column + max(_width(text) for _, text in lines) + _EDGE
        down = _LINE * len(lines) + _EDGE
        yield _Layout((max(wide, across), high + down), lines, (0.0, high))
        yield _Layout((wide + across, max(high, _EDGE / 2 + down)), lines, (wide, _EDGE / 2))
    if not numbers:
        yield _Layout((wide, high))


def paint_sheet(
    figure: Figure, style: Style, sheet: Sequence[FormulaRow], numbers: Sequence[Working] = ()
) -> None:
    """Draws the formulas and any numbers, as large as the style and the room allow.

    If the medium has a fixed type size, the last numbers are left out instead of being made
    smaller.
    """
    maths_size, largest = _MATHS_SIZE, style.font_size * (_PRINT_GROWTH if numbers else 1)
    if style.has_fixed_type:
        maths_size, largest = _FIXED_MATHS_SIZE, _FIXED_SIZE * style.font_size

    def advance(tex: str) -> float:
        return maths_size * _width(f"${tex}$", is_maths=True) + _PIECE_GAP

    def size_of(layout: _Layout) -> float:
        return float(min(largest, *(room / layout.extent)))

    names = [row.words for row in sheet] + [working.name for working in numbers]
    column = _EDGE + _BOLD * max(map(_width, names)) + _GUTTER
    wide = column + max(sum(advance(tex) for tex, _ in row.pieces) for row in sheet) + _EDGE / 2
    room = figure.get_size_inches() * 72
    for count in range(len(numbers), -1, -1):
        layout = max(_layouts(wide, height(sheet), column, numbers[:count]), key=size_of)
        if (size := size_of(layout)) == largest or not style.has_fixed_type:
            break
    extent, lines, (left, first) = layout
    spare = (room - np.multiply(size, extent)) / 2 if numbers else (0.0, 0.0)
    corner = Affine2D().scale(size, -size).translate(spare[0], room[1] - spare[1]).scale(*1 / room)

    def write(x: float, y: float, text: str, scale: float, colour: str, **look: Any) -> None:
        look = style.text(scale * size / style.font_size, colour) | look
        figure.text(x, y, text, transform=corner + figure.transFigure, **look)

    top = _EDGE / 2
    for row in sheet:
        top, base = top + _row_height(row), top + _row_height(row) / 2 + 0.3
        if row.is_heading:
            write(_EDGE, base, row.words, 1, style.ink, fontweight="bold")
        else:
            write(_EDGE, base, row.words, 1, style.muted)
        x = column
        for tex, is_lit in row.pieces:
            box = {"boxstyle": "round,pad=0.2", "facecolor": (style.accent, 0.16), "linewidth": 0}
            maths = {"parse_math": True, "math_fontfamily": "stix", "bbox": box if is_lit else None}
            write(x, base, f"${tex}$", maths_size, style.accent if is_lit else style.ink, **maths)
            x += advance(tex)
    for line, (name, text) in enumerate(lines):
        write(left + _EDGE, first + _LINE * (line + 0.7), name, 1, style.muted)
        write(left + column, first + _LINE * (line + 0.7), text, 1, style.ink)
