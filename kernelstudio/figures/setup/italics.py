"""Typesets the maths in a line of plain text: variables in italics, and x1 as x₁."""

import cmath
import math
import re
import weakref
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from kernelstudio.figures.setup.text_finder import TextFinder
from kernelstudio.numerals import with_subscripts

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ_'’"
# A variable has no other letter next to it. A letter that may also be a word, a unit or a class's
# name counts only beside a sign or a subscript. "(b)" at the start is a panel's letter.
_VARIABLE = re.compile(
    rf"(?<![{_LETTER}])(?<!^\()"
    rf"((?:[αγεκλνξσφ]?[fwxyz]|[αγεκλνξσφ])(?![{_LETTER}])"
    rf"|(?<![(/])(?<![0-9] )h(?![{_LETTER}])"  # but not the hours of "(h)", "km/h" or "24 h"
    rf"|[bcdCEKN](?=[₀-₉ᵢ·]| [=≤≥])|(?<=[=+] )[bC](?![{_LETTER}]))"
)


@lru_cache(maxsize=1024)
def runs_of(text: str) -> tuple[str, ...]:
    """Splits the text into pieces, of which those at odd indices are variables."""
    return tuple(_VARIABLE.split(with_subscripts(text)))


def draw_line(
    renderer: RendererBase,
    context: GraphicsContextBase,
    x: float,
    y: float,
    text: str,
    font: FontProperties,
    angle: float,
) -> None:
    """Draws text as the renderer's `draw_text` does, but with the variables in italics.

    Slanted letters are as wide as upright ones.
    """
    runs = runs_of(text)
    # An SVG keeps each line as one piece of text, in which `svg_fonts` marks the variables.
    if len(runs) == 1 or hasattr(renderer, "writer") or isinstance(renderer, TextFinder):
        renderer.draw_text(context, x, y, "".join(runs), font, angle)
        return
    slanted = font.copy()
    slanted.set_family("DejaVu Sans")
    slanted.set_style("oblique")
    step = cmath.rect(float(np.asarray(renderer.points_to_pixels(1.0))), math.radians(angle))
    place, step = complex(x, y), step.conjugate() if renderer.flipy() else step
    for index, run in enumerate(runs):
        if run:
            own = slanted if index % 2 else font
            renderer.draw_text(context, place.real, place.imag, run, own, angle)
        if run and index + 1 < len(runs):
            place += step * _advance(run, font.copy())


@lru_cache(maxsize=1024)
def _advance(text: str, font: FontProperties) -> float:
    """Returns the text's width in points. It is measured between bars, so that end spaces count."""
    barred, bars = (
        text_to_path.get_text_width_height_descent(each, font, False)[0]
        for each in (f"|{text}|", "||")
    )
    return float(barred - bars)


class ItalicisedText(Text):
    def draw(self, renderer: Any) -> None:
        is_plain = runs_of(self.get_text()) == (self.get_text(),)
        super().draw(renderer if is_plain else _stand_in(renderer))  # type: ignore[arg-type]


class _Italicising:
    """A wrapper for a renderer, which draws the variables in plain text in italics."""

    def __init__(self, renderer: RendererBase) -> None:
        self._renderer = weakref.proxy(renderer)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._renderer, name)

    def draw_text(self, *line: Any, ismath: bool = False, mtext: Text | None = None) -> None:
        if ismath:
            self._renderer.draw_text(*line, ismath=True, mtext=mtext)
        else:
            draw_line(self._renderer, *line)


# matplotlib caches the sizes of texts for each renderer, so each renderer keeps one wrapper.
_stand_ins = weakref.WeakKeyDictionary[RendererBase, _Italicising]()


def _stand_in(renderer: RendererBase) -> _Italicising:
    return _stand_ins.setdefault(renderer, _Italicising(renderer))
