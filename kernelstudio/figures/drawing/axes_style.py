"""Legends, colours and limits for the figures that are drawn on ordinary axes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.legend import Key, RowLegend
from kernelstudio.figures.drawing.pen import Ink, Marker
from kernelstudio.figures.theme import MARGIN_DASHES, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.numerals import short

_LEAST_WIDTH = 31  # of a figure, in units of the type size


def add_legend(
    axes: Axes,
    style: Style,
    handles: Sequence[Line2D | Collection | BarContainer],
    *,
    loc: Literal["lower center", "upper center"],
    bbox_to_anchor: tuple[float, float],
    ncols: int,
) -> None:
    """Adds a legend with the labels of `handles`. It is placed as by `Axes.legend`."""
    keys = [key_of(handle, style) for handle in handles]
    rows = tuple(tuple(keys[start : start + ncols]) for start in range(0, len(keys), ncols))
    RowLegend(axes, rows, style, bbox_to_anchor, is_above=loc == "lower center")


def key_of(handle: Line2D | Collection | BarContainer, style: Style) -> Key:
    return Key(_symbol(handle, style), str(handle.get_label()))


def _symbol(handle: Line2D | Collection | BarContainer, style: Style) -> Ink | Marker:
    if not isinstance(handle, Line2D):
        area = handle[0] if isinstance(handle, BarContainer) else handle
        return Ink(to_hex(tuple(np.ravel(area.get_facecolor())[:4])), 0.6 * style.font_size)
    if handle.get_linestyle() == "None":
        colours = handle.get_markerfacecolor(), handle.get_markeredgecolor()
        shape, size = str(handle.get_marker()), handle.get_markersize()
        return Marker(shape, size, *colours, handle.get_markeredgewidth())
    dashes = MARGIN_DASHES if handle.is_dashed() else ()
    return Ink(handle.get_color(), handle.get_linewidth(), dashes)


def fitted_to_width(figure: Figure, style: Style) -> Style:
    """Returns the style with smaller type if the figure is narrow.

    In a presentation's large type, the titles and legends would overlap.
    """
    if style.has_fixed_type:
        return style
    return style.scaled(min(1.0, 72 * figure.get_figwidth() / (_LEAST_WIDTH * style.font_size)))


def stacked_axes(
    figure: Figure, style: Style, cell: Bbox, heights: Sequence[float], gap: float = 0.7
) -> list[Axes]:
    """Adds a stack of axes that share x, which fits inside `cell` with its labels.

    `gap` is the room above each of the axes, in type sizes.
    """
    wide, high = figure.get_size_inches() * 72 / style.font_size
    left, bottom, top = cell.x0 + 5 / wide, cell.y0 + 3 / high, cell.y1
    width = max(0.05, cell.x1 - 1.2 / wide - left)
    unit = max(0.05, top - bottom - len(heights) * gap / high) / sum(heights)
    stack: list[Axes] = []
    for height in heights:
        top -= gap / high + height * unit
        place = left, top, width, height * unit
        stack.append(figure.add_axes(place, sharex=stack[0] if stack else None))
    for axes in stack:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelbottom=axes is stack[-1])
    return stack


def has_hues(style: Style) -> bool:
    return len(set(to_rgb(style.accent))) > 1


def ramp(style: Style, *, signed: bool) -> Colormap:
    """Returns a colour map that avoids the classes' colours.

    In a style without hues, one ramp spans both signs.
    """
    below = [style.good] if signed and has_hues(style) else []
    return LinearSegmentedColormap.from_list("ramp", [*below, style.paper, style.accent])


def parameter_values(kernel: Kernel) -> list[str]:
    return [f"{tr(p.label)} = {short(getattr(kernel, p.name), 6)}" for p in kernel.parameters]


def paint_words(figure: Figure, style: Style, words: str) -> None:
    """Writes `words` in the middle of a figure that has nothing to draw."""
    figure.set_layout_engine("none")
    figure.text(0.5, 0.5, words, ha="center", va="center", wrap=True, **style.text(1, style.muted))
