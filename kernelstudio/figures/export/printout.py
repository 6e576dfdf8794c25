"""A figure for print: the chosen views on a fresh page, with their titles and captions."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import kernelstudio.figures.setup.matplotlib_import  # noqa: F401

# isort: split
import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from kernelstudio.explain.summary import summary
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.export import page
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, missing_font_note, names_in
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import GREYSCALE, LIGHT, Style
from kernelstudio.figures.view import Painter, View
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.scene import Scene
from kernelstudio.study import FigureOptions, ViewName

_VIEWS: dict[ViewName, Callable[..., View[Any]]] = {
    "original": OriginalView,
    "lifted": LiftedView,
    "support": SupportView,
}
_TOOL_SCALE = 0.8  # a tool's figure holds more than one view does
_LEADING = 1.32
_GUTTER = 0.6  # ems between text and the edge of its cell
_SHRINKING = 0.92  # text that takes too much room is set smaller, in these steps


class Printout(Protocol):
    """A figure in the making. Until `show` returns True, run `recipe()` and show its result.

    The recipes hold the slow arithmetic, so that the window can run them on another thread.
    """

    figure: Figure

    def recipe(self) -> Callable[[Progress], Sequence[object]]: ...

    def show(self, pictures: Sequence[object]) -> bool: ...


def draw(scene: Scene, options: FigureOptions) -> Figure:
    """A new figure of exactly the size asked for. Raises InputError if that is absurd."""
    with rc_params.defaults():
        figure = finished(ViewPrintout(scene, options))
    if note := missing_font_note(load_fallbacks(names_in(scene.study))):
        warnings.warn(note, stacklevel=3)
    return figure


def finished(sheet: Printout) -> Figure:
    while not sheet.show(sheet.recipe()(unwatched)):
        pass
    return sheet.figure


class PainterPrintout:
    """A teaching tool's figure, which fills the page."""

    def __init__(self, painter: Painter, options: FigureOptions) -> None:
        self.figure, self._style = _blank(options)
        self._painter, self._has_legend = painter, options.legend

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        return lambda progress: ()

    def show(self, pictures: Sequence[object]) -> bool:
        self._painter(self.figure, self._style.scaled(_TOOL_SCALE))
        for legend in () if self._has_legend else self.figure.findobj(Legend):
            legend.remove()
        return True


@dataclass(frozen=True)
class _Paragraph:
    lines: list[str]
    look: dict[str, Any]

    @property
    def height(self) -> float:
        return float(_LEADING * self.look["fontsize"] * len(self.lines))


class ViewPrintout:
    """A view's caption follows from its picture, and its picture from the room that is left.

    So the views are shown again whenever the text turns out to need more room than it had.
    """

    def __init__(self, scene: Scene, options: FigureOptions) -> None:
        load_fallbacks(names_in(scene.study))
        self.figure, self._style = _blank(options)
        self._scene, self._options = replace(scene, is_draft=False), options
        self._width, self._height = page.size(options)
        self._gutter = _GUTTER * self._style.font_size
        self._views = [
            _VIEWS[name](self.figure, self._style, legend=options.legend, for_print=True)
            for name in options.views
        ]
        self._summary = self._set(
            summary(scene) if options.caption else "",
            Bbox.from_bounds(0, 0, self._width, 0.15 * self._height),
            self._style.text(0.92),
        )
        floor = self._room_for(self._summary)
        stretch = [self._width, self._height - floor]
        self._cells = [
            Bbox(cell.get_points() * stretch + (0, floor)) for cell in page.arrangement(options)
        ]
        # The room for titles and for captions, by the edge that they lie along, so rows line up.
        self._below: dict[float, float] = {cell.y1: 0.0 for cell in self._cells}
        self._above: dict[float, float] = {cell.y0: 0.0 for cell in self._cells}
        self._place()

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        recipes, scene = [view.recipe() for view in self._views], self._scene
        return lambda progress: [recipe(scene, progress) for recipe in recipes]

    def show(self, pictures: Sequence[object]) -> bool:
        for view, picture in zip(self._views, pictures, strict=True):
            view.show(self._scene, picture)
        texts = [self._texts(index) for index in range(len(self._views))]
        before = dict(self._below), dict(self._above)
        for cell, (title, caption) in zip(self._cells, texts, strict=True):
            self._below[cell.y1] = max(self._below[cell.y1], self._room_for(title))
            self._above[cell.y0] = max(self._above[cell.y0], self._room_for(caption))
        if before != (self._below, self._above):
            self._place()
            return False
        for cell, (title, caption) in zip(self._cells, texts, strict=True):
            self._write(title, cell.x0, cell.y1 - self._gutter)
            self._write(caption, cell.x0, cell.y0 + self._above[cell.y0])
        self._write(self._summary, 0, self._room_for(self._summary))
        return True

    def _room_for(self, paragraph: _Paragraph) -> float:
        return paragraph.height + self._gutter if paragraph.lines else 0.0

    def _place(self) -> None:
        for view, cell in zip(self._views, self._cells, strict=True):
            bottom, top = cell.y0 + self._above[cell.y0], cell.y1 - self._below[cell.y1]
            corners = np.array([[cell.x0, bottom], [cell.x1, top]])
            view.place(Bbox(corners / (self._width, self._height)))

    def _texts(self, index: int) -> tuple[_Paragraph, _Paragraph]:
        view, cell, style = self._views[index], self._cells[index], self._style
        if len(self._views) > 1:
            title = f"({'abc'[index]}) {view.title()}"
        else:  # a lone view without its caption is bare, for a document that adds its own
            title = view.title() if self._options.caption else ""
        caption = view.caption() if self._options.caption else ""
        return (
            self._set(title, cell.shrunk(1, 0.15), style.text(1.08) | {"fontweight": "bold"}),
            self._set(caption, cell.shrunk(1, 0.28), style.text(0.86, style.muted)),
        )

    def _set(self, text: str, room: Bbox, look: dict[str, Any]) -> _Paragraph:
        width, weight = room.width - 2 * self._gutter, look.get("fontweight", "normal")
        while True:
            paragraph = _Paragraph(wrapped(text, width, look["fontsize"], weight), look)
            if paragraph.height <= room.height or look["fontsize"] <= 1:  # FreeType's least
                return paragraph
            look = look | {"fontsize": max(1, _SHRINKING * look["fontsize"])}

    def _write(self, paragraph: _Paragraph, left: float, top: float) -> None:
        size = paragraph.look["fontsize"]
        for number, line in enumerate(paragraph.lines):
            x, baseline = left + self._gutter, top - size * (1 + number * _LEADING)
            self.figure.text(x / self._width, baseline / self._height, line, **paragraph.look)


def _blank(options: FigureOptions) -> tuple[Figure, Style]:
    """Always light, whatever the window's theme: the figure is for paper."""
    page.check_size(options)
    style = GREYSCALE if options.colours == "greyscale" else LIGHT
    width, height = page.size(options)
    paper = "none" if options.colours == "transparent" else style.paper
    figure = rc_params.IsolatedFigure((width / 72, height / 72), dpi=96, facecolor=paper)
    return figure, style.scaled(page.type_scale(options))
