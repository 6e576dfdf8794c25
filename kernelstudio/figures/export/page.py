"""A figure's size, and how its panels share it. Lengths are in points unless a unit is given."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import geometric_mean
from typing import Literal, NamedTuple

from matplotlib.transforms import Bbox

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.drawing.pen import Box
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.numerals import short
from kernelstudio.study import FigureOptions, ViewName

POINTS_PER = {"in": 72.0, "cm": 72 / 2.54}
_CM = POINTS_PER["cm"]

SMALLEST_VIEW = 3 * _CM  # text in a view of this size is 4 points high
# The smallest panels of a grid. They can be smaller than a view, because they share their axes.
SMALLEST_PANEL, SMALLEST_ON_A_SLIDE = 2 * _CM, 5 * _CM
LONGEST_SIDE = 200 * _CM  # more than a poster
PIXEL_LIMIT = 80_000_000  # A3 at 600 DPI is 70 million, and each takes 4 bytes while it is drawn

_USUAL_VIEW = 9 * _CM  # the side of a view for which the theme's sizes are made
_SMALL_VIEW = 5 * _CM  # down to this size, text shrinks more slowly than the view
_SAME_SIZE = 0.6  # more than the error from rounding both sides to 0.01 inch
_CHANGE_OF_UNIT = 1.005  # lets a size pass a limit by the rounding from a change of unit

Medium = Literal["paper", "slide"]
# Text runs from 0.85 to 1.08 times the style's size: 7 to 9 points on paper, from 18 on a slide.
_FONT_SIZES: dict[Medium, float] = {"paper": 8.25, "slide": 21.2}
_TYPE_RANGES: dict[Medium, tuple[float, float]] = {"paper": (7, 9), "slide": (18, math.inf)}
_COLUMN_WIDTHS = ((8.0, 9.0), (17.0, 18.5))  # in cm, of one column and of two, in most journals
_SLIDE = 32, 18
# in cm: the least height for a paper's font size, and the height of a page's text
_LOWEST, _TALLEST = 4, 23


class PageSize(NamedTuple):
    name: str
    title: str
    sizes: tuple[tuple[float, float], ...]  # in cm, for one, two and three views

    def applied(self, options: FigureOptions, grid: Grid | None = None) -> FigureOptions:
        width, height = self._around(grid) if grid else self.sizes[len(options.views) - 1]
        return in_unit(replace(options, width=width, height=height, unit="cm"), options.unit)

    def _around(self, grid: Grid) -> tuple[float, float]:
        width, height = self.sizes[-1]
        if (width, height) == _SLIDE:
            return _SLIDE
        sizes = {
            each: self._holding(each, width)
            for each in grid.choices(width, max(height / 2, 0.55 * width))
        }
        # The number of columns is later worked out from the page's size alone. So choose a size
        # that gives the same grid that it was made for.
        own = (size for each, size in sizes.items() if fitted(grid, _in_cm(*size)) == each)
        return next(own, next(iter(sizes.values())))

    def _holding(self, grid: Grid, width: float) -> tuple[float, float]:
        width = min(width, 9 * grid.columns + 2) if self is STANDARD else width
        # Panels a little wider than tall, with their titles; then the axis, legend and caption.
        height = grid.rows * (0.8 * (width - 1.2) / grid.columns + 0.9) + 2.2 + 10 / width
        return width, min(round(height, 1), max(_TALLEST, width))


STANDARD = PageSize("standard", tr_noop("Standard"), ((13, 12), (22, 11.5), (30, 11.5)))
PRESETS = (
    STANDARD,
    PageSize("one-column", tr_noop("One column"), ((8.5, 9), (8.5, 16.5), (8.5, 23))),
    PageSize("two-columns", tr_noop("Two columns"), ((17.5, 13), (17.5, 10), (17.5, 15))),
    PageSize("slide", tr_noop("16:9 slide"), (_SLIDE,) * 3),
)


def _in_cm(width: float, height: float) -> FigureOptions:
    return FigureOptions(width=width, height=height, unit="cm")


def fitted(grid: Grid, options: FigureOptions) -> Grid:
    """Returns the grid with the number of columns that best fills the room left by the text."""
    width, height = size(options)
    if medium_of(options) != "slide":
        return grid.fitted(width, 0.8 * height)
    choices = grid.choices(width, 0.55 * height)
    roomy = (c for c in choices if min(width / c.columns, height / c.rows) >= SMALLEST_ON_A_SLIDE)
    return next(roomy, choices[0])


def preset_of(options: FigureOptions, grid: Grid | None = None) -> PageSize | None:
    def fits(preset: PageSize) -> bool:
        return math.dist(size(preset.applied(options, grid)), size(options)) < _SAME_SIZE

    return next(filter(fits, PRESETS), None)


def medium_of(options: FigureOptions) -> Medium | None:
    width, height = (round(side / _CM, 1) for side in size(options))
    if height >= _LOWEST and any(low <= width <= high for low, high in _COLUMN_WIDTHS):
        return "paper"
    return "slide" if width >= _SLIDE[0] and abs(height - width * 9 / 16) < 0.15 else None


def with_views(
    options: FigureOptions, views: tuple[ViewName, ...], *, keeps_own_size: bool = False
) -> FigureOptions:
    """Returns the options with these views, and a page size that suits their number.

    A preset size stays that preset. Any other size becomes the standard one, unless
    `keeps_own_size` is set.
    """
    preset, changed = preset_of(options), replace(options, views=views)
    if len(views) == len(options.views) or (keeps_own_size and not preset):
        return changed
    return (preset or STANDARD).applied(changed)


def in_unit(options: FigureOptions, unit: Literal["cm", "in"]) -> FigureOptions:
    width, height = (round(side / POINTS_PER[unit], 4) for side in size(options))
    return replace(options, width=width, height=height, unit=unit)


def size(options: FigureOptions) -> tuple[float, float]:
    return options.width * POINTS_PER[options.unit], options.height * POINTS_PER[options.unit]


def pixels(options: FigureOptions) -> tuple[int, int]:
    width, height = size(options)
    return round(width / 72 * options.dpi), round(height / 72 * options.dpi)


def check_size(options: FigureOptions, grid: Grid | None = None) -> None:
    def length(points: float) -> str:
        unit = tr("cm") if options.unit == "cm" else tr("in")
        return f"{short(points / POINTS_PER[options.unit])} {unit}"

    if not all(side <= LONGEST_SIDE * _CHANGE_OF_UNIT for side in size(options)):
        message = tr("The figure is too large: no side may be longer than {limit}.")
        raise InputError(message.format(limit=length(LONGEST_SIDE)))
    least = SMALLEST_PANEL if grid else SMALLEST_VIEW
    if medium_of(options) == "slide":
        least = SMALLEST_ON_A_SLIDE
    if min(_sides(options, grid)) * _CHANGE_OF_UNIT < least:
        message = tr("The figure is too small: each view must be at least {limit} wide and high.")
        raise InputError(message.format(limit=length(least)))


def check_pixels(options: FigureOptions) -> None:
    width, height = pixels(options)
    if width * height > PIXEL_LIMIT:
        message = tr(
            "{width:,} × {height:,} pixels is more than the limit of {limit} million for a PNG."
            " Lower the DPI, or choose SVG or PDF."
        )
        raise InputError(message.format(width=width, height=height, limit=PIXEL_LIMIT // 10**6))


def arrangement(options: FigureOptions) -> list[Bbox]:
    """Returns the cells, in fractions of the figure, that make the views largest."""
    width, height = size(options)

    def merit(cells: list[Bbox]) -> tuple[bool, float]:
        sides = [min(cell.width * width, cell.height * height) for cell in cells]
        return min(sides) * _CHANGE_OF_UNIT >= SMALLEST_VIEW, geometric_mean(sides)

    choices = list(_arrangements(len(options.views)))
    # A slide's large text leaves no room for one view above another.
    return choices[0] if medium_of(options) == "slide" else max(choices, key=merit)


def cells(options: FigureOptions, room: Box) -> list[Box]:
    stretch, corner = (room.width, room.height), (room.left, room.bottom)
    corners = (cell.get_points() * stretch + corner for cell in arrangement(options))
    return [Box(*each.T.ravel().tolist()) for each in corners]


def styled(style: Style, options: FigureOptions, grid: Grid | None = None) -> Style:
    """Returns the style with its markers, lines and text scaled to the size of the panels.

    On a paper or a slide, the medium sets the font size instead.
    """
    scale, medium = _scale(geometric_mean(_sides(options, grid))), medium_of(options)
    if medium is None:
        return style.scaled(scale)
    scale *= 0.8 if grid else 1  # titles and axes take a larger share of a small panel
    font_size = _FONT_SIZES[medium]
    if medium == "slide":
        scale, font_size = max(scale, 1.0), font_size * max(1, size(options)[0] / _CM / _SLIDE[0])
    return replace(style.scaled(scale), font_size=font_size, type_range=_TYPE_RANGES[medium])


def suited(style: Style, side: float) -> Style:
    """Returns the style for a tool's figure that has the area of a square with this side.

    It is a little smaller than a view's style, because a tool's figure holds more.
    """
    return style.scaled(0.9 * _scale(side))


def _scale(side: float) -> float:
    if side >= _USUAL_VIEW:
        return float((side / _USUAL_VIEW) ** 0.8)
    return float((max(side, _SMALL_VIEW) / _USUAL_VIEW) ** 0.5 * min(1, side / _SMALL_VIEW))


def _sides(options: FigureOptions, grid: Grid | None) -> list[float]:
    width, height = size(options)
    if grid:
        grid = fitted(grid, options)
        return [min(width / grid.columns, height / grid.rows)]
    return [min(cell.width * width, cell.height * height) for cell in arrangement(options)]


def _arrangements(count: int) -> Iterator[list[Bbox]]:
    cell, part = Bbox.from_bounds, 1 / count
    yield [cell(n * part, 0, part, 1) for n in range(count)]
    yield [cell(0, 1 - (n + 1) * part, 1, part) for n in range(count)]
    if count == 3:  # as in the window, or with the small views below the large one
        yield [cell(0, 0, 0.55, 1), cell(0.55, 0.5, 0.45, 0.5), cell(0.55, 0, 0.45, 0.5)]
        yield [cell(0, 0.45, 1, 0.55), cell(0, 0, 0.5, 0.45), cell(0.5, 0, 0.5, 0.45)]
