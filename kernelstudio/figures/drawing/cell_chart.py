"""A chart whose box is a grid of cells to pick from."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.pen import Box, Ink, Pen, PenArtist
from kernelstudio.figures.theme import Style
from kernelstudio.figures.view import Recipe
from kernelstudio.learning.analysis.parameter_grid import Cell
from kernelstudio.learning.arrays import Floats
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits


class CellChart(Chart[None]):
    """A chart of cells, whose rows count from the bottom.

    The cells are part of the backdrop, so a drag redraws only the marks over them.
    """

    def __init__(self, figure: Figure, style: Style, *, for_print: bool = False) -> None:
        super().__init__(figure, style, for_print=for_print)
        self.message = ""  # why there are no cells
        self.cursor: Cell | None = None
        self._marks = PenArtist(self.paint_marks, self._cell_pixels, is_quick=not for_print)
        self.axes.add_artist(self._marks)

    @property
    @abstractmethod
    def shape(self) -> Cell | None:
        """The numbers of rows and columns, or None while there are no cells."""

    @abstractmethod
    def home(self) -> Cell:
        """The cell in which the keyboard's cursor starts."""

    def paint_marks(self, pen: Pen) -> None:
        if self.cursor and self.shape:
            pen.loop(self.box_of(self.cursor).corners, Ink(self.style.accent, 1.6))

    def recipe(self) -> Recipe[None]:
        return lambda solved, progress: None

    def show(self, solved: SolvedStudy, picture: None) -> None:
        self.follow(solved.study)

    def live_artists(self) -> Iterable[PenArtist]:
        return [self._marks]

    def places(self) -> Floats:
        return np.empty((0, 2))

    def clear_frame(self) -> None:
        whole = Box(0, self.size[0], 0, self.size[1]).grown(-min(1, min(self.size) / 4))
        self.set_frame(whole, Limits(0, 1, 0, 1), Backdrop())

    def cell_at(self, pixel: Floats) -> Cell | None:
        place, box = self.from_pixels(pixel), self.box
        if self.shape is None or not box.holds(place[None])[0]:
            return None
        rows, columns = self.shape
        row = int((place[1] - box.bottom) / box.height * rows)
        column = int((place[0] - box.left) / box.width * columns)
        return min(row, rows - 1), min(column, columns - 1)

    def box_of(self, cell: tuple[float, float]) -> Box:
        assert self.shape
        (row, column), (rows, columns), box = cell, self.shape, self.box
        width, height = box.width / columns, box.height / rows
        left, bottom = box.left + column * width, box.bottom + row * height
        return Box(left, left + width, bottom, bottom + height)

    def shade(self, colour: str, strength: float) -> str:
        """Returns a tint of `colour` that is pale enough for the theme's text to be read on it."""
        share = 0.1 + (0.4 if self.style.is_dark else 0.5) * strength
        paper, full = np.array(to_rgb(self.style.paper)), np.array(to_rgb(colour))
        return to_hex(tuple(paper + share * (full - paper)))
