"""Lays out an exported figure: its panels, each a solved study in one view, and their text."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from string import ascii_lowercase
from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from kernelstudio.explain.panel_words import panel_results, panel_title, shared_settings
from kernelstudio.explain.summary import summary
from kernelstudio.figures.drawing.extents import Extents
from kernelstudio.figures.drawing.focused_points import FocusedPoints
from kernelstudio.figures.drawing.legend import (
    LEGEND_SHARE,
    ROW_HEIGHT,
    Key,
    RowLegend,
    Rows,
    in_rows,
    shortened,
)
from kernelstudio.figures.drawing.panel_grid import AXIS_HEIGHT, AXIS_WIDTH, Grid
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.drawing.shared_legend import shared_keys
from kernelstudio.figures.export import page
from kernelstudio.figures.export.inset import Inset
from kernelstudio.figures.export.paragraph import CAPTION_SIZE, LEADING, Paragraph
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.original.caption import on_the_plane
from kernelstudio.figures.original.panel_view import GAP, PanelView
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, missing_font_note, names_in
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import GREYSCALE, LIGHT, Style
from kernelstudio.figures.view import Painter, View
from kernelstudio.i18n import sentences, tr
from kernelstudio.learning.progress import Progress, unwatched
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions, ViewName
from kernelstudio.variations import PanelSolver, panels_of, without_repeats

ViewMakers = Mapping[ViewName, Callable[..., View[Any]]]
_VIEWS: ViewMakers = {
    "original": PanelView,
    "lifted": LiftedView,
    "support": SupportView,
}
_TOOL_SCALE = 0.8  # a tool's figure holds more than one view does
_BOLD = {"fontweight": "bold"}


class Panel(NamedTuple):
    solved: SolvedStudy
    view: ViewName = "original"
    title: str | None = None  # None means the view's own title, and likewise for the caption
    caption: str | None = None


class Aside(NamedTuple):
    """The area to the right of the panels: a tool's figure, or room for a written answer."""

    painter: Painter
    share: float  # of the page's width


class Margins(NamedTuple):
    """The heights that a figure keeps for its text and its legend."""

    title: float
    caption: float
    legend_rows: int
    heads: list[float]  # above each panel; the same along a row, so that rows line up
    feet: list[float]


class Printout(Protocol):
    """A figure that is being made. Until `show` returns True, run `recipe()` and show its result.

    The recipes hold the slow arithmetic, so that the window can run them on another thread.
    """

    figure: Figure

    def recipe(self) -> Callable[[Progress], Sequence[object]]: ...

    def show(self, pictures: Sequence[object]) -> bool: ...


def draw(solved: SolvedStudy, options: FigureOptions) -> Figure:
    """Returns a new figure of exactly the size asked for.

    Raises InputError if that size is too small or too large.
    """
    with rc_params.defaults():
        figure = finished(printout_of(solved.with_plane(), options))
    if note := missing_font_note(load_fallbacks(names_in(solved.study))):
        warnings.warn(note, stacklevel=3)
    return figure


def printout_of(
    solved: SolvedStudy,
    options: FigureOptions,
    least: Margins | None = None,
    aside: Aside | None = None,
    makers: ViewMakers = _VIEWS,
) -> "PanelPrintout | GridPrintout":
    """Returns the printout of a study: its views, or its grid of settings.

    Raises InputError if the grid varies a setting that does not apply.
    """
    fills_page = aside is not None and aside.share == 1
    if solved.study.view.vary and not fills_page:
        return GridPrintout(solved, options, least, aside, makers)
    return PanelPrintout(
        [] if fills_page else [Panel(solved, view) for view in options.views],
        options,
        title=solved.study.annotations.title,
        caption=summary(solved, options.views) if options.caption else "",
        least=least,
        aside=aside,
        makers=makers,
    )


def finished(sheet: Printout, progress: Progress = unwatched) -> Figure:
    while not sheet.show(sheet.recipe()(progress)):
        pass
    return sheet.figure


class PainterPrintout:
    """A teaching tool's figure, which fills the page."""

    def __init__(self, painter: Painter, options: FigureOptions) -> None:
        self.figure, self._style = _blank(options)
        if not page.medium_of(options):
            self._style = self._style.scaled(_TOOL_SCALE)
        self._painter, self._has_legend = painter, options.legend

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        return lambda progress: ()

    def show(self, pictures: Sequence[object]) -> bool:
        _paint(self._painter, self.figure, self._style, self._has_legend)
        return True


def _paint(painter: Painter, figure: Figure, style: Style, has_legend: bool) -> None:
    painter(figure, style)
    for legend in () if has_legend else figure.findobj(Legend):
        legend.remove()


class PanelPrintout:
    """A printout with a title, one legend, lettered panels and a caption.

    A panel's text and legend keys depend on its picture, and its picture depends on the room that
    they leave. So the panels are shown again whenever the text or the keys need more room.
    """

    def __init__(
        self,
        panels: Sequence[Panel],
        options: FigureOptions,
        *,
        title: str = "",
        caption: str = "",
        grid: Grid | None = None,
        is_terse: bool = False,
        least: Margins | None = None,
        aside: Aside | None = None,
        makers: ViewMakers = _VIEWS,
    ) -> None:
        """Sets up the page. Without a `grid`, there is a panel for each of the options' views.

        With `is_terse`, a panel's caption takes a second line only to finish its first clause. If
        `least` is another figure's margins, the panels get the same axes as that figure. `makers`
        replace the usual classes of views.
        """
        self._is_terse, self._aside = is_terse, aside
        words = [title, caption, *(text or "" for each in panels for text in each[2:])]
        load_fallbacks([*words, *(name for each in panels for name in names_in(each.solved.study))])
        self.figure, style = _blank(options, grid)
        self._panels, self._options, self._style = panels, options, style
        self._width, self._height = page.size(options)
        self._panels_width = self._width * (1 - (aside.share if aside else 0))
        self._gutter = GAP * style.font_size
        self._grid = grid and page.fitted(grid, options)
        self._shares_axes = grid is not None and _share_axes(panels)
        self.views = [
            {**_VIEWS, **makers}[each.view](
                self.figure, style.for_study(each.solved.study), legend=False, for_print=True
            )
            for each in panels
        ]
        if grid:  # all panels draw their margin lines and rings as the most crowded panel does
            extents, models = Extents(), filter(None, (each.solved.trained for each in panels))
            extents.most_rings = max((len(each.support_vectors) for each in models), default=0)
            for view in self.views:
                view.extents = extents
        self._whole = Box(0, self._width, 0, self._height)
        self._is_slide = page.medium_of(options) == "slide"
        size = 1.08 if page.medium_of(options) == "paper" else 1.2
        self._title = self._set(title, self._whole, 0.2, style.text(size) | _BOLD)
        self.margins = least or Margins(0, 0, 0, [0.0] * len(panels), [0.0] * len(panels))
        self.keys: list[Key] = []
        self.turn_to(panels, "", caption)
        # the first cells, so that no text is lost when the cells shrink
        self._text_rooms = self._cells

    def turn_to(self, panels: Sequence[Panel], value: str, caption: str) -> None:
        """Changes the page to the next frame of an animation, with `value` written under the title.

        The views stay, the margins never shrink, and the legend keeps the keys that it had.
        """
        for artist in (*self.figure.texts, *self.figure.findobj(RowLegend)):
            artist.remove()
        style, whole, least = self._style, self._whole, self.margins
        self._panels = panels
        self._value = self._set(value, whole, 0.2, style.text(1) | _BOLD)
        self._whole_caption = caption
        self._caption = self._set(
            caption, whole, 0.11 if self._is_slide else 0.15, style.text(CAPTION_SIZE)
        )
        self.margins = least._replace(
            title=max(least.title, self._room_for([self._title, self._value])),
            caption=max(least.caption, self._room_for([self._caption])),
        )
        self._earlier_keys = self.keys
        self._place()

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        jobs = [(view.recipe(), solved) for view, solved in self._shown()]
        return lambda progress: [recipe(solved, progress) for recipe, solved in jobs]

    def show(self, pictures: Sequence[object]) -> bool:
        for (view, solved), picture in zip(self._shown(), pictures, strict=True):
            view.show(solved, picture)
        texts, legend = [self._texts(index) for index in range(len(self.views))], self._legend()
        before = self.margins
        # If the panels share their axes, each caption goes directly under its title.
        heads = [[*text] if self._shares_axes else [text[0]] for text in texts]
        feet = [[] if self._shares_axes else [text[1]] for text in texts]
        self.margins = before._replace(
            heads=self._lined_up(before.heads, heads, [cell.top for cell in self._cells]),
            feet=self._lined_up(before.feet, feet, [cell.bottom for cell in self._cells]),
            legend_rows=max(before.legend_rows, len(legend)),
        )
        if self.margins != before:
            self._place()
            return False
        self._write([self._title, self._value], 0, self._height - self._gutter)
        for index, cell in enumerate(self._cells):
            self._write(heads[index], cell.left, cell.top - self._gutter)
            self._write(feet[index], cell.left, cell.bottom + self.margins.feet[index])
        notes = (
            f"({_letter(n)}) {note}" if len(self.views) > 1 else note
            for n, view in enumerate(self.views)
            if not self._grid and (note := view.caption())
        )
        # so that the user can copy it
        self.figure.set_label(sentences(self._whole_caption, *notes))
        self._write([self._caption], 0, self._room_for([self._caption]))
        if legend:
            middle = self._panels_width / self._width / 2
            RowLegend(self.figure, legend, self._style, (middle, self._ceiling() / self._height))
        if self._aside:
            self._paint_aside(self._aside)
        return True

    def _paint_aside(self, aside: Aside) -> None:
        """Draws the aside, with text scaled to its own size.

        At a slide's font size, most of a tool's figure would not fit.
        """
        bottom, top = self.margins.caption / self._height, 1 - self.margins.title / self._height
        inner = Inset(self.figure, Bbox.from_extents(1 - aside.share, bottom, 1, top)).inner
        style = page.suited(_colours(self._options), 72 * np.sqrt(inner.get_size_inches().prod()))
        _paint(aside.painter, inner, style, self._options.legend)

    def _shown(self) -> Iterator[tuple[View[Any], SolvedStudy]]:
        for view, panel in zip(self.views, self._panels, strict=True):
            yield view, replace(panel.solved, is_draft=False)

    def _room_for(self, paragraphs: list[Paragraph]) -> float:
        height = sum(each.height for each in paragraphs)
        return height + self._gutter if height else 0.0

    def _lined_up(
        self, rooms: list[float], texts: list[list[Paragraph]], edges: list[float]
    ) -> list[float]:
        needs = np.maximum(rooms, [self._room_for(text) for text in texts])
        return [
            float(needs.max() if self._shares_axes else needs[np.equal(edges, edge)].max())
            for edge in edges
        ]

    def _ceiling(self) -> float:
        legend = self.margins.legend_rows * ROW_HEIGHT * 0.9 * self._style.font_size
        return self._height - self.margins.title - (legend and legend + self._gutter)

    def _place(self) -> None:
        room = Box(0, self._panels_width, self.margins.caption, self._ceiling())
        grid, em = self._grid, self._style.font_size
        left, below = (AXIS_WIDTH * em, AXIS_HEIGHT * em) if self._shares_axes else (0, 0)
        room = room._replace(left=left, bottom=room.bottom + below)
        self._cells = grid.cells(room) if grid else page.cells(self._options, room)
        del self._cells[len(self.views) :]  # an aside may leave no room for panels
        for index, (view, cell) in enumerate(zip(self.views, self._cells, strict=True)):
            x, y = cell.left, cell.bottom + self.margins.feet[index]
            if grid and self._shares_axes and isinstance(view, PanelView):
                view.labels_x, view.labels_y = grid.is_lowest(index), grid.is_leftmost(index)
                x, y = x - left * view.labels_y, y - below * view.labels_x
            top = max(cell.top - self.margins.heads[index], y + 1)
            corners = np.array([[x, y], [cell.right, top]])
            view.place(Bbox(corners / (self._width, self._height)))

    def _legend(self) -> Rows:
        size = 0.9 * self._style.font_size
        self.keys = shared_keys(self.views, self._earlier_keys) if self._options.legend else []
        keys = shortened(self.keys) if self._is_slide else self.keys
        most = int(LEGEND_SHARE * self._height / (ROW_HEIGHT * size))
        return in_rows(keys, size, self._panels_width - 2 * self._gutter)[:most]

    def _texts(self, index: int) -> tuple[Paragraph, Paragraph]:
        view, cell, style = self.views[index], self._text_rooms[index], self._style
        title, caption = self._panels[index][2:]
        has_captions, is_alone = self._options.caption, len(self.views) == 1
        # A single view without a caption has no title, as the user's document will add its own.
        if title is None:
            is_bare = is_alone and (not has_captions or self._title.lines or self._value.lines)
            title = "" if is_bare else view.title()
        if not is_alone:
            title = f"({_letter(index)}) {title}"
        is_optional = caption is None
        if caption is None:
            caption = view.caption() if has_captions and (is_alone or not self._is_slide) else ""
            solved, name = self._panels[index][:2]
            # Say which of the binary classifiers this view shows.
            if not caption and not is_alone and name != "original":
                caption, is_optional = FocusedPoints.of(solved).name, False
        if self._is_terse:
            first = self._set(caption, cell, 0, style.text(0.86)).lines
            caption = first[0] if first and not first[0].endswith("…") else caption.split(" · ")[0]
            caption = caption.replace(" · ", tr(", "))
        share = 0.08 if self._is_slide and is_optional else 0.28
        return (
            self._set(
                title, cell, 0.3, style.text(0.92 if self._grid or self._is_slide else 1.08) | _BOLD
            ),
            self._set(caption, cell, share, style.text(0.86, style.muted), may_go=is_optional),
        )

    def _set(
        self, text: str, room: Box, share: float, look: dict[str, Any], *, may_go: bool = False
    ) -> Paragraph:
        """Returns the text as a paragraph that takes at most this share of the room's height."""
        most = max(int(share * room.height / (LEADING * look["fontsize"])), not may_go)
        return Paragraph.set(text, room.width - 2 * self._gutter, most, look, may_go=may_go)

    def _write(self, paragraphs: list[Paragraph], left: float, top: float) -> None:
        for paragraph in paragraphs:
            paragraph.write(self.figure, left + self._gutter, top)
            top -= paragraph.height


class GridPrintout:
    """A printout of a grid of settings, which first solves each panel.

    The panels show the original space, unless exactly one other view is chosen.
    """

    def __init__(
        self,
        solved: SolvedStudy,
        options: FigureOptions,
        least: Margins | None,
        aside: Aside | None,
        makers: ViewMakers,
    ) -> None:
        self._solved, self._options, self._least = solved, options, least
        self._aside, self._makers = aside, makers
        settings, vary = solved.study.settings, solved.study.view.vary
        distinct, grid = without_repeats(settings, panels_of(settings, vary)), Grid.of(vary)
        self._changes, self._grid = list(distinct.values()), Grid(len(distinct))
        if grid and grid.columns:  # each value keeps its row or column
            self._grid = grid._replace(gaps=frozenset(range(grid.panels)) - distinct.keys())
        self._page: PanelPrintout | None = None

    @property
    def margins(self) -> Margins | None:
        return self._page.margins if self._page else None

    def recipe(self) -> Callable[[Progress], Sequence[object]]:
        if self._page:
            return self._page.recipe()
        return lambda progress: [
            PanelSolver(each)(self._solved, progress) for each in self._changes
        ]

    def show(self, pictures: Sequence[object]) -> bool:
        if self._page:
            return self._page.show(pictures)
        solved_studies, study, options = (
            cast("list[SolvedStudy]", pictures),
            self._solved.study,
            self._options,
        )
        view = options.views[0] if len(options.views) == 1 else "original"
        is_brief = not options.caption or page.medium_of(options) == "slide"
        results = map(" · ".join, panel_results(solved_studies, figures=not is_brief))
        titles = map(panel_title, self._changes, (each.study.settings for each in solved_studies))
        panels = zip(solved_studies, repeat(view), titles, results)
        shared = shared_settings(solved_studies), on_the_plane(study) if view == "original" else ""
        self._page = PanelPrintout(
            [Panel(*each) for each in panels],
            options,
            title=study.annotations.title,
            caption=sentences(*shared) if options.caption else "",
            grid=self._grid,
            is_terse=True,
            least=self._least,
            aside=self._aside,
            makers=self._makers,
        )
        self.figure = self._page.figure
        return False


def _share_axes(panels: Sequence[Panel]) -> bool:
    first, *others = (each.solved.study for each in panels)
    return all(each.view == "original" for each in panels) and all(
        (study.limits, study.has_equal_scales, study.slice.names)
        == (first.limits, first.has_equal_scales, first.slice.names)
        for study in others
    )


def _letter(index: int) -> str:
    """Returns a panel's letter: a to z, then aa, bb and so on."""
    return ascii_lowercase[index % 26] * (1 + index // 26)


def _colours(options: FigureOptions) -> Style:
    return GREYSCALE if options.colours == "greyscale" else LIGHT


def _blank(options: FigureOptions, grid: Grid | None = None) -> tuple[Figure, Style]:
    """Returns an empty figure and its style. It is for paper, so it is light in any theme."""
    page.check_size(options, grid)
    style = _colours(options)
    width, height = page.size(options)
    paper = "none" if options.colours == "transparent" else style.paper
    figure = rc_params.IsolatedFigure((width / 72, height / 72), dpi=96, facecolor=paper)
    return figure, page.styled(style, options, grid)
