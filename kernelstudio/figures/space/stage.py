"""A model on a figure, seen through a camera. The lifted view and the animation each have one."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.space.drawing import Drawing
from kernelstudio.figures.space.legend import legend
from kernelstudio.figures.space.lens import Area, Lens
from kernelstudio.figures.space.marks import Mark, Marks
from kernelstudio.figures.space.model import Model
from kernelstudio.figures.space.walls import room_for_box, walls
from kernelstudio.figures.theme import Style
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.dataset import ClassNames
from kernelstudio.study import Camera


class Stage:
    """Set its fields at will: the marks are worked out when the figure is drawn."""

    def __init__(self, figure: Figure, style: Style, *, has_legend: bool, for_print: bool) -> None:
        self.figure, self.style = figure, style
        self.has_legend, self.for_print = has_legend, for_print
        self.model: Model | None = None
        self.camera = Camera()
        self.selection: Indices = np.empty(0, dtype=np.intp)
        self.classes: ClassNames | None = None  # for the legend to name
        self.artist = Marks(self.marks, for_print=for_print)
        self._walls: tuple[object, list[Mark]] = (None, [])
        figure.add_artist(self.artist)

    def place(self, cell: Bbox) -> None:
        self.artist.cell = cell.frozen()

    def marks(self) -> list[Mark]:
        """In the order in which they are drawn."""
        model = self.model
        if model is None:
            return []
        key_marks, cell, lens = self._layout(model)
        key = (model.box, model.names, self.camera, cell, lens.matrix.tobytes())
        if key != self._walls[0]:
            self._walls = (key, walls(model.box, model.names, lens, cell, self.style))
        drawing = Drawing(model, lens, self.style, self.selection, for_print=self.for_print)
        return [*self._walls[1], *drawing.marks(), *key_marks]

    def pixel_positions(self) -> Floats:
        if self.model is None:
            return np.empty((0, 2))
        return self._layout(self.model)[2](self.model.points) * (self.figure.dpi / 72)

    def _layout(self, model: Model) -> tuple[list[Mark], Area, Lens]:
        corners = self.artist.cell.get_points() * self.figure.get_size_inches() * 72
        cell, marks = Area(*corners.ravel().tolist()), list[Mark]()
        if self.has_legend:
            marks, cell = legend(model, self.classes, cell, self.style)
        room = room_for_box(cell, model.box, self.style)
        return marks, cell, Lens(self.camera, model.box.shape, room)
