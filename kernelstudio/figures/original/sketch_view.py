"""Draws a sketch on axes of its own: a tool's graph, or any sketch in an exported figure."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import (
    Key,
    RowLegend,
    in_rows,
    keys_drawn,
)
from kernelstudio.figures.drawing.numbering import Room, draw_labels, numbered
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Pen
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.export.caption import set_caption
from kernelstudio.figures.original.sketch import WIDE, Graph, PlotArea, Sketch
from kernelstudio.figures.original.sketch_painter import SketchPainter
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Painter, Recipe
from kernelstudio.learning.arrays import NO_INDICES, Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits

GRAPH_LEGEND_ROWS = 2
BLANK = Sketch(
    Dataset(), PlotArea(Limits(-1.0, 1.0, -1.0, 1.0)), graph=Graph(("", ""), np.empty((0, 2)))
)


class SketchView(Chart[None]):
    """A view that shows the sketch that it is given, and ignores the solved study."""

    def __init__(
        self,
        figure: Figure,
        style: Style,
        name: str,
        sketch: Sketch | None,
        *,
        for_print: bool = False,
    ) -> None:
        super().__init__(figure, style, legend=not for_print, for_print=for_print)
        self._name, self._sketch = name, sketch or BLANK
        self._arranged_for: object = None

    def put(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.arrange()

    def legend_keys(self) -> list[Key]:
        sketch = self._sketch
        entries = PointLooks.of_sides(sketch.dataset, self.style).entries(sketch.places)
        return keys_drawn(entries, Box(*sketch.area.window)) + self._painter().keys()

    def title(self) -> str:
        return self._name

    def caption(self) -> str:
        return ""

    def recipe(self) -> Recipe[None]:
        return lambda solved, progress: None

    def show(self, solved: SolvedStudy, picture: None) -> None:
        pass

    def arrange(self) -> None:
        (window, shape, *_), names = self._sketch.area, self._sketch.axis_names
        keys, room = self.legend_keys(), self.box_under(0)
        inputs = self.size, self.cell.bounds, window, shape, names, keys
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        # If the legend needs more than one row, leave out the classes and keep the lines.
        rows = in_rows(keys, self.small_type, room.width)
        if len(rows) > 1:
            lines = [key for key in keys if key.class_index is None]
            rows = in_rows(lines or keys, self.small_type, room.width)
        rows = rows[: self.has_legend * GRAPH_LEGEND_ROWS]
        box = self.box_under(max(self.has_legend, len(rows)))
        across, up = window.right - window.left, window.top - window.bottom
        x_step, y_step = self.tick_step(across, box.width, 5), self.tick_step(up, box.height, 3)
        if any(shape):  # the sketch was made for the original view, so keep that view's proportions
            scale, (x, y) = min(box.width / shape[0], box.height / shape[1]), box.centre
            wide, high = scale * shape[0], scale * shape[1]
            box, shorter = (
                Box(x - wide / 2, x + wide / 2, y - high / 2, y + high / 2),
                min(wide, high),
            )
            x_step, y_step = (
                self.tick_step(shorter * unit, shorter, 4.5) for unit in (across / wide, up / high)
            )
        frame = Backdrop(
            names[0],
            names[1],
            self.level_ticks(window.left, window.right, box, x_step),
            self.side_ticks(window.bottom, window.top, box, y_step),
            rows,
        )
        self.set_frame(box, window, frame)

    def _painter(self) -> SketchPainter:
        return SketchPainter(self._sketch, self.style, self.to_places)

    def places(self) -> Floats:
        return self.to_places(self._sketch.places)

    def paint(self, pen: Pen) -> None:
        sketch, style, places = self._sketch, self.style, self.places()
        count = len(places)
        is_featured = np.full(count, sketch.featured is None)
        is_featured[NO_INDICES if sketch.featured is None else sketch.featured] = True
        painter, looks = self._painter(), PointLooks.of_sides(sketch.dataset, style)
        painter.paint_areas(pen)
        painter.paint_with_points(pen, places, looks, is_featured, self.selection)
        if 0 < count <= NUMBERED_UP_TO:
            rows = np.arange(count) if sketch.rows is None else sketch.rows
            by_row = np.full((rows.max() + 1, 2), np.nan)
            by_row[rows] = places
            # Rings come and go with each step, so every number leaves room for one.
            has_ring = np.ones(len(by_row), np.bool_)
            numbers = numbered(by_row, has_ring, self.box, style.point_size(count))
            draw_labels(pen, numbers, Room(self.box), self.small_type, style.ink)


def sketch_painter(
    sketch: Sketch | None,
    caption: str,
    chart: Callable[[Axes, Style], None] | Sketch | None = None,
    formula: str = "",
) -> Painter:
    """Returns a painter for the sketch with its legend, `caption` and any `chart`."""

    def paint(figure: Figure, style: Style) -> None:
        wide, high = figure.get_size_inches() * POINTS_PER_INCH / style.font_size
        _, low, _, ceiling = set_caption(figure, style, caption, formula).extents
        is_sketch, is_beside = isinstance(chart, Sketch), wide > WIDE * high
        if chart is None:
            print_sketch(figure, style, sketch, Bbox.from_extents(0, low, 1, ceiling))
            return
        edge = (0.5 if is_sketch else 0.55) if is_beside else 0
        middle = low if is_beside else low + (0.5 if is_sketch else 0.28) * (1 - low)
        top = print_sketch(figure, style, sketch, Bbox.from_extents(0, middle, edge or 1, ceiling))
        if isinstance(chart, Sketch):
            print_sketch(
                figure, style, chart, Bbox.from_extents(edge, low, 1, ceiling if edge else middle)
            )
        else:
            chart(figure.add_axes(_inset(edge, low, top if edge else middle, wide, high)), style)

    return paint


def print_sketch(figure: Figure, style: Style, sketch: Sketch | None, cell: Bbox) -> float:
    """Draws the sketch under its legend, and returns the height at which the two meet."""
    view = SketchView(figure, style, "", sketch, for_print=True)
    width, height = figure.get_size_inches() * POINTS_PER_INCH
    rows = in_rows(view.legend_keys(), view.small_type, 0.9 * cell.width * width)
    top = cell.y1 - min(0.3 * cell.height, (0.3 + 1.5 * len(rows)) * style.font_size / height)
    cell = Bbox.from_extents(cell.x0, cell.y0, cell.x1, top)
    view.place(cell)
    # The axes' names are at the cell's edges, so shrink the cell to fit the box.
    room, box = view.box_under(0), view.box
    spare = np.array([room.width - box.width, room.height - box.height]) / view.size * cell.size
    view.place(Bbox([cell.p0 + spare / 2, cell.p1 - spare / 2]))
    RowLegend(figure, rows, style, (float(np.mean(view.cell.intervalx)), view.cell.y1))
    return float(top)


def _inset(
    left: float, bottom: float, top: float, wide: float, high: float
) -> tuple[float, float, float, float]:
    """Returns the rectangle for axes inside a cell, leaving room for their labels."""
    left, bottom = left + 5 / wide, bottom + 3.2 / high
    return left, bottom, max(0.05, 1 - 1.5 / wide - left), max(0.05, top - 0.5 / high - bottom)
