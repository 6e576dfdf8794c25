"""The plane of inputs on ordinary axes, for figures that are drawn afresh each time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from kernelstudio.figures.contours.decision_grid import (
    FULL,
    DecisionGrid,
    Detail,
    Outline,
    noise_in,
)
from kernelstudio.figures.drawing.numbering import Room, draw_labels, numbered
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH, Box, Pen, PenArtist
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.setup.fonts import font_families
from kernelstudio.figures.theme import MARGIN_DASHES, NUMBERED_UP_TO, Style
from kernelstudio.learning.arrays import NO_INDICES, Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.decision_functions import DecisionFunction
from kernelstudio.learning.models.fit import Classifier
from kernelstudio.numerals import subscripted
from kernelstudio.study import Limits


def style_axes(axes: Axes, style: Style, x_name: str = "", y_name: str = "") -> Axes:
    """Gives any 2-D axes the theme's colours and type, and names that show as typed."""
    axes.set_facecolor("none")
    axes.spines[:].set_color(style.rule)
    axes.tick_params(
        which="both",
        color=style.rule,
        labelcolor=style.muted,
        labelsize=0.9 * style.font_size,
        labelfontfamily=font_families(),
        length=2.5,
        pad=2,
    )
    for axis, name in ((axes.xaxis, x_name), (axes.yaxis, y_name)):
        axis.set_label_text(subscripted(name), **style.text())
        axis.labelpad = 2
        axis.get_offset_text().set(color=style.muted, fontsize=0.9 * style.font_size)
    return axes


def plane_axes(
    figure: Figure,
    style: Style,
    limits: Limits,
    names: tuple[str, str] = ("x1", "x2"),
    cell: SubplotSpec | None = None,
) -> Axes:
    """Axes of equal aspect that show exactly `limits`, in `cell` or else the whole figure."""
    axes: Axes = figure.add_subplot(cell or 111)
    axes.set(xlim=limits[:2], ylim=limits[2:], aspect="equal", autoscale_on=False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    return style_axes(axes, style, *names)


def draw_points(
    axes: Axes, dataset: Dataset, style: Style, selection: ArrayLike = (), *, numbers: bool = True
) -> None:
    """Both classes, with a halo on those selected. A small set is numbered from 1."""
    looks, chosen = PointLooks.of_sides(dataset, style), np.asarray(selection, dtype=np.intp)
    add_points(axes, dataset.points, looks, chosen, is_numbered=numbers)


def add_points(
    axes: Axes,
    points: Floats,
    looks: PointLooks,
    selection: Indices = NO_INDICES,
    *,
    is_numbered: bool = False,
) -> None:
    """Draws them as the views do. Only a small set `is_numbered`."""
    style, count = looks.style, len(points)

    def paint(pen: Pen) -> None:
        scale = POINTS_PER_INCH / axes.figure.dpi
        places = scale * (axes.transData.transform(points) - axes.bbox.p0)
        box = Box(0, scale * axes.bbox.width, 0, scale * axes.bbox.height)
        pen.clip(box)
        looks.paint(pen, places, selection)
        if is_numbered and count <= NUMBERED_UP_TO:
            labels = numbered(places, np.zeros(count, np.bool_), box, style.point_size(count))
            draw_labels(pen, labels, Room(box), 0.9 * style.font_size, style.ink)
        pen.clip(None)

    axes.update_datalim(points)
    layer = PenArtist(paint, lambda: axes.bbox, is_quick=False)
    axes.add_artist(layer).set(zorder=3, in_layout=False)


def draw_boundary(
    axes: Axes,
    function: Classifier | DecisionFunction,
    limits: Limits,
    style: Style,
    *,
    regions: bool = True,
    margins: bool = False,
    detail: Detail = FULL,
    **line: Any,
) -> None:
    """The curve f = 0, as vectors. `line` overrides its `edgecolor`, `linewidth` and the like.

    Give a whole classifier where there is one: it knows which values of f are only rounding.
    """
    noise = noise_in(function) if isinstance(function, Classifier) else 0.0
    f = function.function if isinstance(function, Classifier) else function
    scale = POINTS_PER_INCH / axes.figure.dpi
    size = scale * axes.bbox.width, scale * axes.bbox.height
    sampled = DecisionGrid.of(f, limits, size, detail, noise)
    for label in (1, -1) if regions else ():
        _patch(axes, sampled.region(label), facecolor=style.region(label), linewidth=0, zorder=0.5)
    stroke = {"fill": False, "edgecolor": style.ink, "joinstyle": "round", "zorder": 2}
    for label in (1, -1) if margins else ():
        dashed = {"edgecolor": style.colour(label), "linestyle": (0, MARGIN_DASHES)}
        _patch(axes, sampled.margin(label), **stroke | dashed, linewidth=0.75 * style.line_width)
    _patch(axes, sampled.curve(0), **stroke | {"linewidth": style.line_width} | line)


def _patch(axes: Axes, outline: Outline, **look: Any) -> None:
    if len(outline.vertices):
        # `add_patch` would walk the whole path in Python, for limits that are already set.
        axes.add_artist(PathPatch(Path(*outline), **look)).set_in_layout(False)
