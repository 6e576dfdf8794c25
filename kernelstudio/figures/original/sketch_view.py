"""Draws a sketch, for a tool's canvas and for export alike."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from kernelstudio.figures.drawing.chart import Backdrop, Chart
from kernelstudio.figures.drawing.legend import (
    SAMPLE_COUNT,
    Key,
    LegendEntry,
    RowLegend,
    in_rows,
    keys_drawn,
    sign_keys,
)
from kernelstudio.figures.drawing.markers import markers
from kernelstudio.figures.drawing.numbering import Room, draw_labels, numbered
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Ink, Marker, Pen
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.export.caption import set_caption
from kernelstudio.figures.original.sketch import WIDE, Graph, MarkKind, Sight, Sketch, Stroke
from kernelstudio.figures.original.view import filling
from kernelstudio.figures.theme import CROWD, NUMBERED_UP_TO, Style
from kernelstudio.figures.view import Painter, Recipe
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits

GRAPH_LEGEND_ROWS = 2
_RINGS: tuple[MarkKind, ...] = ("on-margin", "inside")
BLANK = Sketch(Dataset(), Limits(-1.0, 1.0, -1.0, 1.0), graph=Graph(("", ""), np.empty((0, 2))))


class SketchView(Chart[None]):
    """It shows the sketch that it is given, and takes nothing from the live solved study."""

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

    def sight(self, limits: Limits) -> Sight:
        """What a sketch must cover to fill the view and show all of `limits`."""
        room = self.box_under(self.has_legend)
        return Sight(filling(limits, room), (room.width, room.height))

    def place_at(self, pixel: Floats) -> complex:
        box, window = self.box, self.window
        x, y = self.from_pixels(pixel).tolist()
        return complex(
            window.left + (x - box.left) * (window.right - window.left) / box.width,
            window.bottom + (y - box.bottom) * (window.top - window.bottom) / box.height,
        )

    def pixels(self, points: Floats) -> Floats:
        return self.to_pixels(self.to_places(points))

    def legend_keys(self) -> list[Key]:
        """Of what is in sight. A tool's canvas has one row, and leaves the rings to the views."""
        sketch, style = self._sketch, self.style
        entries = PointLooks.of_sides(sketch.dataset, style).entries(sketch.places)
        if sketch.shading:
            entries.append(LegendEntry(sketch.shading.scale.key(style), sketch.places))
        for stroke in sketch.strokes:
            if stroke.name:
                entries.append(
                    LegendEntry(Key(self._ink(stroke), stroke.name), stroke.outline.vertices)
                )
        signs = sign_keys(style)
        for kind, points, name in sketch.marks:
            if name:
                marker = self._marker(kind, SAMPLE_COUNT)._replace(edge_width=style.line_width)
                entries.append(LegendEntry(Key(marker, name), points))
            elif kind in _RINGS and self.for_print:
                entries.append(
                    LegendEntry(signs.inside if kind == "inside" else signs.on_margin, points)
                )
        return keys_drawn(entries, Box(*sketch.window))

    def title(self) -> str:
        return self._name

    def caption(self) -> str:
        return ""

    def recipe(self) -> Recipe[None]:
        return lambda solved, progress: None

    def show(self, solved: SolvedStudy, picture: None) -> None:
        pass

    def arrange(self) -> None:
        window, names, graph = self._sketch.window, self._sketch.axis_names, self._sketch.graph
        keys, room = self.legend_keys(), self.box_under(self.has_legend)
        inputs = self.size, self.cell.bounds, window, names, keys
        if inputs == self._arranged_for:
            return
        self._arranged_for = inputs
        across, up = window.right - window.left, window.top - window.bottom
        unit, (x, y) = max(across / room.width, up / room.height), room.centre
        wide, high = across / unit / 2, up / unit / 2
        box = Box(x - wide, x + wide, y - high, y + high)
        x_step = y_step = self.tick_step(min(across, up), min(box.width, box.height), 4.5)
        # Where the row is too short for all, the classes' names give way to the lines'.
        rows = in_rows(keys, self.small_type, room.width)
        if len(rows) > 1:
            rows = in_rows(
                [key for key in keys if key.class_index is None] or keys,
                self.small_type,
                room.width,
            )
        rows = rows[: self.has_legend * (GRAPH_LEGEND_ROWS if graph else 1)]
        if graph:
            box = self.box_under(max(self.has_legend, len(rows)))
            x_step, y_step = self.tick_step(across, box.width, 5), self.tick_step(up, box.height, 3)
        frame = Backdrop(
            names[0],
            names[1],
            self.level_ticks(window.left, window.right, box, x_step),
            self.side_ticks(window.bottom, window.top, box, y_step),
            rows,
        )
        self.set_frame(box, window, frame)

    def places(self) -> Floats:
        return self.to_places(self._sketch.places)

    def paint(self, pen: Pen) -> None:
        sketch, style, places = self._sketch, self.style, self.places()
        count = len(places)
        for label, (vertices, codes) in zip((1, -1), sketch.regions, strict=False):
            pen.fill(self.to_places(vertices), style.region(label), codes)
        if sketch.shading:
            colours = sketch.shading.scale.colours(style)
            for (vertices, codes), colour in zip(sketch.shading.bands, colours, strict=True):
                pen.fill(self.to_places(vertices), colour, codes)
        looks = PointLooks.of_sides(sketch.dataset, style)
        featured = np.arange(count) if sketch.featured is None else sketch.featured
        for group, shape in looks.markers.items() if len(featured) < count else ():
            faded = shape._replace(face=_faded(shape.face, style.paper), edge_width=0)
            pen.marks(places[looks.groups == group], faded, is_crowd=True)
        # A crowd would bury a boundary, but on a graph the points sit on the lines.
        is_beneath = len(featured) <= CROWD or sketch.graph is not None
        if is_beneath:
            self._paint_strokes(pen)
        self._paint_marks(pen, _RINGS)
        is_solid = np.isin(np.arange(count), np.concatenate([featured, self.selection]))
        solid = np.where(is_solid[:, None], places, np.nan)
        self.paint_points(pen, solid, looks)
        self._paint_marks(pen, ("mistake",))
        if not is_beneath:
            self._paint_strokes(pen)
        self._paint_marks(pen, ("chosen", "working", "handle", "probe"))
        if 0 < count <= NUMBERED_UP_TO:
            rows = np.arange(count) if sketch.rows is None else sketch.rows
            by_row = np.full((rows.max() + 1, 2), np.nan)
            by_row[rows] = places
            # Rings come and go with each step, so every number leaves room for one.
            has_ring = np.ones(len(by_row), np.bool_)
            numbers = numbered(by_row, has_ring, self.box, style.point_size(count))
            draw_labels(pen, numbers, Room(self.box), self.small_type, style.ink)

    def _paint_strokes(self, pen: Pen) -> None:
        for stroke in self._sketch.strokes:
            vertices, codes = stroke.outline
            pen.stroke(self.to_places(vertices), self._ink(stroke), codes)

    def _paint_marks(self, pen: Pen, kinds: tuple[MarkKind, ...]) -> None:
        for kind, points, _ in self._sketch.marks:
            if kind in kinds:
                marker = self._marker(kind, len(self._sketch.dataset), len(points))
                pen.marks(self.to_places(points), marker, is_crowd=True)

    def _ink(self, stroke: Stroke) -> Ink:
        label = {"positive": 1, "negative": -1}.get(stroke.colour)
        colour = self.style.colour(label) if label else getattr(self.style, stroke.colour)
        return Ink((colour, stroke.opacity), stroke.width * self.style.line_width, stroke.dashes)

    def _marker(self, kind: MarkKind, count: int, how_many: int = 1) -> Marker:
        style = self.style
        size, width = style.marker_size, style.line_width
        match kind:
            case "mistake":
                return Marker.of(style.mistake(count))
            case "chosen":
                return Marker("o", 3.2 * size, "none", style.ink, 1.7 * width)
            case "working":
                return Marker("o", 3.1 * size, "none", style.accent, 2.2 * width)
            case "handle":
                return Marker("o", 1.8 * size, style.paper, style.accent, 1.6 * width)
            case "probe":
                return Marker("D", 1.4 * size, style.accent, style.paper, 0.8 * width)
        return markers(style, count).ring(how_many, inside=kind == "inside")


def _faded(colour: ColorType, paper: str) -> str:
    return to_hex(tuple(0.35 * np.array(to_rgb(colour)) + 0.65 * np.array(to_rgb(paper))))


def sketch_painter(
    sketch: Sketch | None,
    caption: str,
    chart: Callable[[Axes, Style], None] | Sketch | None = None,
) -> Painter:
    """The sketch with a legend above it and `caption` below, and any `chart` beside or under it."""

    def paint(figure: Figure, style: Style) -> None:
        wide, high = figure.get_size_inches() * POINTS_PER_INCH / style.font_size
        low = set_caption(figure, style, caption).y0
        is_sketch, is_beside = isinstance(chart, Sketch), wide > WIDE * high
        if chart is None:
            print_sketch(figure, style, sketch, Bbox.from_extents(0, low, 1, 1))
            return
        edge = (0.5 if is_sketch else 0.55) if is_beside else 0
        middle = low if is_beside else low + (0.5 if is_sketch else 0.28) * (1 - low)
        top = print_sketch(figure, style, sketch, Bbox.from_extents(0, middle, edge or 1, 1))
        if isinstance(chart, Sketch):
            print_sketch(
                figure, style, chart, Bbox.from_extents(edge, low, 1, 1 if edge else middle)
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
    # The axes' names stand at the cell's edges, so it gives up the room that is not filled.
    room, box = view.box_under(0), view.box
    spare = np.array([room.width - box.width, room.height - box.height]) / view.size * cell.size
    view.place(Bbox([cell.p0 + spare / 2, cell.p1 - spare / 2]))
    RowLegend(figure, rows, style, (float(np.mean(view.cell.intervalx)), view.cell.y1))
    return float(top)


def _inset(
    left: float, bottom: float, top: float, wide: float, high: float
) -> tuple[float, float, float, float]:
    """Room for axes inside a cell, leaving some type sizes for their labels."""
    left, bottom = left + 5 / wide, bottom + 3.2 / high
    return left, bottom, max(0.05, 1 - 1.5 / wide - left), max(0.05, top - 0.5 / high - bottom)
