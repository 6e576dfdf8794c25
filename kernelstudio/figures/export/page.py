"""A figure's size, and how its views share it. Lengths are in points unless they say otherwise."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import geometric_mean
from typing import Literal, NamedTuple

from matplotlib.transforms import Bbox

from kernelstudio.errors import InputError
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.numerals import short
from kernelstudio.study import FigureOptions, ViewName

POINTS_PER = {"in": 72.0, "cm": 72 / 2.54}
_CM = POINTS_PER["cm"]

SMALLEST_VIEW = 3 * _CM  # its type is then 4 points high
LONGEST_SIDE = 200 * _CM  # more than a poster
DPI_LIMITS = (36, 2400)
PIXEL_LIMIT = 80_000_000  # A3 at 600 DPI is 70 million, and each takes 4 bytes while it is drawn

_USUAL_VIEW = 9 * _CM  # the side of a view for which the theme's sizes are made
_SMALL_VIEW = 5 * _CM  # down to here, type shrinks more slowly than the view, to stay legible
_SAME_SIZE = 0.6  # two sides, each shown to a hundredth of an inch, differ by less
_CHANGE_OF_UNIT = 1.005  # a limit holds to the rounding of a size shown in the other unit


class PageSize(NamedTuple):
    title: str
    sizes: tuple[tuple[float, float], ...]  # in cm, for one, two and three views

    def applied(self, options: FigureOptions) -> FigureOptions:
        width, height = self.sizes[max(1, len(options.views)) - 1]
        return in_unit(replace(options, width=width, height=height, unit="cm"), options.unit)


STANDARD = PageSize(tr_noop("Standard"), ((13, 12), (22, 11.5), (30, 11.5)))
PRESETS = (
    STANDARD,
    PageSize(tr_noop("One column"), ((8.5, 9), (8.5, 16.5), (8.5, 23))),
    PageSize(tr_noop("Two columns"), ((17.5, 13), (17.5, 10), (17.5, 15))),
    PageSize(tr_noop("16:9 slide"), ((32, 18),) * 3),
)


def preset_of(options: FigureOptions) -> PageSize | None:
    def fits(preset: PageSize) -> bool:
        return math.dist(size(preset.applied(options)), size(options)) < _SAME_SIZE

    return next(filter(fits, PRESETS), None)


def with_views(
    options: FigureOptions, views: tuple[ViewName, ...], *, keeps_own_size: bool = False
) -> FigureOptions:
    """A preset's size follows the number of views. Any other gives way to the standard one."""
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


def check_size(options: FigureOptions) -> None:
    def length(points: float) -> str:
        unit = tr("cm") if options.unit == "cm" else tr("in")
        return f"{short(points / POINTS_PER[options.unit])} {unit}"

    if not options.views:
        raise InputError(tr("Choose at least one view."))
    if not all(side <= LONGEST_SIDE * _CHANGE_OF_UNIT for side in size(options)):
        message = tr("The figure is too large: no side may be longer than {limit}.")
        raise InputError(message.format(limit=length(LONGEST_SIDE)))
    if min(size(options)) <= 0 or min(_sides(options)) * _CHANGE_OF_UNIT < SMALLEST_VIEW:
        message = tr("The figure is too small: each view needs at least {limit} each way.")
        raise InputError(message.format(limit=length(SMALLEST_VIEW)))


def check_pixels(options: FigureOptions) -> None:
    low, high = DPI_LIMITS
    if not low <= options.dpi <= high:
        raise InputError(tr("The DPI must be from {low} to {high}.").format(low=low, high=high))
    width, height = pixels(options)
    if width * height > PIXEL_LIMIT:
        message = tr(
            "{width:,} × {height:,} pixels is past the limit of {limit} million for a PNG. "
            "Lower the DPI, or choose SVG or PDF."
        )
        raise InputError(message.format(width=width, height=height, limit=PIXEL_LIMIT // 10**6))


def arrangement(options: FigureOptions) -> list[Bbox]:
    """A cell for each view, in fractions of the figure: whichever way makes the views largest."""
    width, height = size(options)

    def merit(cells: list[Bbox]) -> tuple[bool, float]:
        sides = [min(cell.width * width, cell.height * height) for cell in cells]
        return min(sides) * _CHANGE_OF_UNIT >= SMALLEST_VIEW, geometric_mean(sides)

    return max(_arrangements(len(options.views)), key=merit)


def type_scale(options: FigureOptions) -> float:
    """The factor on type, markers and lines that suits views of this size."""
    side = geometric_mean(_sides(options))
    if side >= _USUAL_VIEW:
        return float((side / _USUAL_VIEW) ** 0.8)
    return float((max(side, _SMALL_VIEW) / _USUAL_VIEW) ** 0.5 * min(1, side / _SMALL_VIEW))


def _sides(options: FigureOptions) -> list[float]:
    width, height = size(options)
    return [min(cell.width * width, cell.height * height) for cell in arrangement(options)]


def _arrangements(count: int) -> Iterator[list[Bbox]]:
    cell, part = Bbox.from_bounds, 1 / count
    yield [cell(n * part, 0, part, 1) for n in range(count)]
    yield [cell(0, 1 - (n + 1) * part, 1, part) for n in range(count)]
    if count == 3:  # as in the window, or with the small views below the large one
        yield [cell(0, 0, 0.55, 1), cell(0.55, 0.5, 0.45, 0.5), cell(0.55, 0, 0.45, 0.5)]
        yield [cell(0, 0.45, 1, 0.55), cell(0, 0, 0.5, 0.45), cell(0.5, 0, 0.5, 0.45)]
