"""Splits the user's text into lines of plain pieces, and of maths between dollar signs."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

from kernelstudio.figures.drawing.pen import text_width
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.i18n import tr

_LEADING = 1.3  # this and the next are in units of the type size
_LARGEST_FORMULA = 100.0  # TeX can ask for a space that no image could hold
_DEEPEST_BRACES = 5  # the parser's time multiplies with each level
_DOLLAR = re.compile(r"(?<!\\)\$")


class TextPiece(NamedTuple):
    text: str
    is_maths: bool = False  # if so, the text has its dollar signs


def lines_of(
    text: str, room: float, size: float, *, has_maths: bool
) -> list[tuple[TextPiece, ...]]:
    """Splits `text` into lines, and breaks a plain line that is wider than `room`.

    Maths that cannot be typeset is shown as it was typed.
    """
    is_set = has_maths and not maths_fault(text)
    lines: list[tuple[TextPiece, ...]] = []
    for line in text.split("\n"):
        pieces = pieces_of(line) if is_set else (TextPiece(line),)
        if len(pieces) == 1 and not pieces[0].is_maths and text_width(line, size) > room:
            lines += [(TextPiece(part),) for part in wrapped(pieces[0].text, room, size)] or [()]
        else:
            lines.append(pieces)
    return lines


def width_and_height(line: tuple[TextPiece, ...], size: float) -> tuple[float, float]:
    formulas = [_extent(piece.text) for piece in line if piece.is_maths]
    plain = sum(text_width(piece.text, size) for piece in line if not piece.is_maths)
    tallest = max((height + 0.3 for _, height in formulas), default=0.0)
    return plain + size * sum(width for width, _ in formulas), size * max(tallest, _LEADING)


@lru_cache(maxsize=256)
def maths_fault(text: str) -> str:
    """Returns why the maths in `text` cannot be typeset, or an empty text if it can."""
    for line in text.split("\n"):
        if len(_DOLLAR.findall(line)) % 2:
            return tr(
                "A line has a dollar sign that is not closed. To show a dollar sign, type \\$."
            )
        for piece in pieces_of(line):
            if piece.is_maths and (fault := _formula_fault(piece.text)):
                return fault
    return ""


def _formula_fault(formula: str) -> str:
    font = get_font(findfont("DejaVu Sans"))
    if lacking := [letter for letter in formula if not font.get_char_index(ord(letter))]:
        return tr("“{text}” cannot be shown as maths. Put it outside the $ signs.").format(
            text=lacking[0]
        )
    depth = max(accumulate((letter == "{") - (letter == "}") for letter in formula))
    try:
        if depth <= _DEEPEST_BRACES and max(map(abs, _extent(formula))) <= _LARGEST_FORMULA:
            return ""
    except (ValueError, ArithmeticError, RecursionError):
        message = tr(
            "{formula} cannot be shown as maths. Check its braces and the names after each \\."
        )
        return message.format(formula=formula)
    return tr("{formula} is too large or too complex to show as maths.").format(formula=formula)


def pieces_of(line: str) -> tuple[TextPiece, ...]:
    return tuple(
        TextPiece(f"${part}$", True) if place % 2 else TextPiece(part.replace("\\$", "$"))
        for place, part in enumerate(_DOLLAR.split(line))
        if (part.strip() if place % 2 else part)
    )


@lru_cache(maxsize=256)
def _extent(formula: str) -> tuple[float, float]:
    """Returns the width and height of a formula, in units of the type size."""
    font = FontProperties(size=1)
    width, height, _ = text_to_path.get_text_width_height_descent(formula, font, True)
    return float(width), float(height)
