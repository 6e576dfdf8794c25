"""The 2-D marks that make up a frame. Each has a role, and coordinates in typographic points."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from kernelstudio.figures.drawing import numbering
from kernelstudio.figures.drawing.pen import Box, Ink, Marker, Pen, text_width
from kernelstudio.learning.arrays import Floats, Indices

LINE = 1.15  # the height of a line of text, in ems


class Shape(NamedTuple):
    role: Hashable
    vertices: Floats
    ink: Ink | None = None
    fill: ColorType | None = None
    codes: NDArray[np.uint8] | None = None

    def paint(self, pen: Pen) -> None:
        if self.fill:
            pen.fill(self.vertices, self.fill, self.codes)
        if self.ink:
            pen.stroke(self.vertices, self.ink, self.codes)


class Dots(NamedTuple):
    role: Hashable
    vertices: Floats
    marker: Marker
    indices: Indices | None = None  # which points these dots are
    is_crowd: bool = False

    def paint(self, pen: Pen) -> None:
        pen.marks(self.vertices, self.marker, is_crowd=self.is_crowd)


class TextMark(NamedTuple):
    role: Hashable
    text: str
    x: float  # of its middle
    y: float
    size: float
    colour: str

    @property
    def extent(self) -> Box:
        across, up = text_width(self.text, self.size) / 2, LINE * self.size / 2
        return Box(self.x - across, self.x + across, self.y - up, self.y + up)

    def paint(self, pen: Pen) -> None:
        pen.text(self.x, self.y, self.text, self.size, self.colour, align=0.5)


class Numbers(NamedTuple):
    role: Hashable
    labels: list[numbering.Label]
    room: numbering.Room
    size: float
    colour: str

    def paint(self, pen: Pen) -> None:
        numbering.draw_labels(pen, self.labels, self.room, self.size, self.colour)


Mark = Shape | Dots | TextMark | Numbers
