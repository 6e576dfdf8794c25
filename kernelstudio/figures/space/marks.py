"""Flat marks, measured in points, and the one artist that draws a list of them in order.

An artist for each would cost more than the drawing does: a frame has some fifty marks.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import NDArray

from kernelstudio.figures.fonts import font_families
from kernelstudio.learning.arrays import Floats, Indices

Colour = tuple[float, float, float, float]
# The middle of a digit above its baseline, and the height of a line, in ems.
MIDDLE, LINE = 0.36, 1.15


class Shape(NamedTuple):
    role: Hashable
    vertices: Floats
    stroke: Colour | None = None
    width: float = 0.0
    fill: Colour | None = None
    dashes: tuple[float, float] | None = None
    codes: NDArray[np.uint8] | None = None


class Dots(NamedTuple):
    role: Hashable
    vertices: Floats
    look: dict[str, Any]  # `Line2D` arguments, from the style
    indices: Indices | None = None  # of the points that these are


class Label(NamedTuple):
    role: Hashable
    text: str
    x: float  # of its middle
    y: float
    size: float
    colour: str

    @property
    def extent(self) -> tuple[float, float, float, float]:
        across, up = text_width(self.text, self.size) / 2, LINE * self.size / 2
        return self.x - across, self.y - up, self.x + across, self.y + up


Mark = Shape | Dots | Label


@lru_cache(maxsize=256)
def faded(colour: str, alpha: float = 1.0) -> Colour:
    return to_rgba(colour, alpha)


@lru_cache(maxsize=1024)
def text_width(text: str, size: float) -> float:
    font = FontProperties(family=font_families(), size=size)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


class Marks(Artist):
    """On screen, each label is drawn once and then stamped wherever the camera takes it."""

    def __init__(self, marks: Callable[[], Sequence[Mark]], *, for_print: bool) -> None:
        super().__init__()
        self.marks, self._for_print = marks, for_print
        self.cell = Bbox.unit()
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        figure = self.get_figure(root=True)
        assert figure is not None
        scale = figure.dpi / 72
        pixels = Affine2D().scale(scale)
        gc = renderer.new_gc()
        gc.set_clip_rectangle(self.cell.transformed(figure.transFigure))
        gc.set_joinstyle("round")
        gc.set_capstyle("butt")
        for mark in self.marks():
            if isinstance(mark, Shape):
                _draw_shape(renderer, gc, mark, pixels)
            elif isinstance(mark, Dots):
                _draw_dots(renderer, gc, mark, pixels, scale)
            elif self._for_print:
                x, y = mark.x * scale, (mark.y - MIDDLE * mark.size) * scale
                _text(mark.text, mark.size, mark.colour, figure, x, y).draw(renderer)
            else:
                stamp = _stamp(mark.text, mark.size, mark.colour, figure.dpi)
                x, y = mark.x * scale - stamp.shape[1] / 2, mark.y * scale - stamp.shape[0] / 2
                renderer.draw_image(gc, round(x), round(y), stamp)
        gc.restore()


def _draw_shape(
    renderer: RendererBase, gc: GraphicsContextBase, shape: Shape, pixels: Affine2D
) -> None:
    if len(shape.vertices) < 2:
        return
    gc.set_snap(False)
    gc.set_foreground(shape.stroke or (0, 0, 0, 0), isRGBA=True)
    gc.set_linewidth(shape.width if shape.stroke else 0)
    gc.set_dashes(0, shape.dashes)
    renderer.draw_path(gc, Path(shape.vertices, shape.codes), pixels, shape.fill)


def _draw_dots(
    renderer: RendererBase, gc: GraphicsContextBase, dots: Dots, pixels: Affine2D, scale: float
) -> None:
    look = dots.look
    face = to_rgba(look.get("markerfacecolor", "none"))
    path, sizing = _marker(look["marker"], look["markersize"] * scale)
    gc.set_snap(None)
    gc.set_foreground(to_rgba(look["markeredgecolor"]), isRGBA=True)
    gc.set_linewidth(look["markeredgewidth"])
    gc.set_dashes(0, None)
    renderer.draw_markers(gc, path, sizing, Path(dots.vertices), pixels, face if face[3] else None)


@lru_cache(maxsize=64)
def _marker(name: str, size: float) -> tuple[Path, Affine2D]:
    marker = MarkerStyle(name)
    return marker.get_path(), Affine2D(marker.get_transform().get_matrix()).scale(size)


def _text(text: str, size: float, colour: str, figure: Figure, x: float, y: float) -> Text:
    artist = Text(
        x,
        y,
        text,
        color=colour,
        fontproperties=FontProperties(family=font_families(), size=size),
        horizontalalignment="center",
        parse_math=False,
        transform=IdentityTransform(),
    )
    artist.set_figure(figure)
    return artist


@lru_cache(maxsize=4)
def _blank(dpi: float) -> Figure:
    return Figure(dpi=dpi)


@lru_cache(maxsize=512)
def _stamp(text: str, size: float, colour: str, dpi: float) -> NDArray[np.uint8]:
    em = size * dpi / 72
    width, height = math.ceil(1.1 * text_width(text, size) * dpi / 72) + 4, math.ceil(2 * em)
    renderer = RendererAgg(width, height, dpi)
    baseline = round(height / 2 - MIDDLE * em)
    _text(text, size, colour, _blank(dpi), width / 2, baseline).draw(renderer)
    return np.array(renderer.buffer_rgba())[::-1].copy()
