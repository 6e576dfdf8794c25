"""Finds the line of text that a figure shows at a pixel."""

import cmath
import math
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties


class TextFinder(RendererBase):
    """A renderer that draws nothing, and notes the text that covers one pixel.

    The views draw their words with a `Pen`, so there are no text artists to ask.
    """

    def __init__(self, figure: Figure, pixel: complex) -> None:
        super().__init__()
        self._figure, self._pixel = figure, pixel
        self.found = ""

    def draw_text(
        self,
        gc: object,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: object = None,
    ) -> None:
        size = self.points_to_pixels(prop.get_size_in_points())
        place = (self._pixel - complex(x, y)) / cmath.rect(1, math.radians(angle))
        is_on_line = not ismath and -0.4 * size <= place.imag <= size
        if is_on_line and 0 <= place.real <= self.get_text_width_height_descent(s, prop, False)[0]:
            self.found = s

    def points_to_pixels(self, points: Any) -> Any:
        return points * self._figure.dpi / 72

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._figure.bbox.width, self._figure.bbox.height

    def flipy(self) -> bool:
        return False

    def _draw_nothing(self, *arguments: Any, **keywords: Any) -> None:
        pass

    draw_path = draw_markers = draw_path_collection = _draw_nothing
    draw_image = draw_quad_mesh = draw_gouraud_triangles = _draw_nothing


def text_at(figure: Figure, pixel: complex) -> str:
    """Returns the line of text at the pixel x + y·j, or "" if there is none."""
    finder = TextFinder(figure, pixel)
    # Drawing the figure itself would lay it out again, and would skip its animated artists.
    for artist in figure.get_children():
        artist.draw(finder)
    return finder.found
