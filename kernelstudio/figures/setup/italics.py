"""Sets the maths in a line of plain text as maths: variables in italics, and x1 as x₁."""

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
# A variable stands apart from other letters. Those that are also words, units or the names of
# classes count only beside a sign or a subscript. "(b)" at the start is a panel's letter.
_VARIABLE = re.compile(
    rf"(?<![{_LETTER}])(?<!^\()"
    rf"((?:[αγεκλνξσφ]?[fwxyz]|[αγεκλνξσφ])(?![{_LETTER}])"
    rf"|(?<![(/])(?<![0-9] )h(?![{_LETTER}])"  # but not the hours of "(h)", "km/h" or "24 h"
    rf"|[bcdCEKN](?=[₀-₉ᵢ·]| [=≤≥])|(?<=[=+] )[bC](?![{_LETTER}]))"
)


@lru_cache(maxsize=1024)
def runs_of(text: str) -> tuple[str, ...]:
    """The pieces of the text. Every second one, from the second on, is a variable."""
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
    """Like the renderer's `draw_text`. Slanted letters are as wide as upright ones."""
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
    """In points. The bars make spaces at either end count."""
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
    """Stands in for a renderer, and differs from it only in how it draws plain text."""

    def __init__(self, renderer: RendererBase) -> None:
        self._renderer = weakref.proxy(renderer)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._renderer, name)

    def draw_text(self, *line: Any, ismath: bool = False, mtext: Text | None = None) -> None:
        if ismath:
            self._renderer.draw_text(*line, ismath=True, mtext=mtext)
        else:
            draw_line(self._renderer, *line)


# matplotlib remembers the sizes of texts for each renderer, so each keeps one stand-in.
_stand_ins = weakref.WeakKeyDictionary[RendererBase, _Italicising]()


def _stand_in(renderer: RendererBase) -> _Italicising:
    return _stand_ins.setdefault(renderer, _Italicising(renderer))
