"""Draws every λ, the margin and the number of support vectors as functions of C."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from kernelstudio.explain.notation import power_of_ten
from kernelstudio.figures.drawing.axes_style import add_legend, stacked_axes
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.export.caption import set_caption
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import margin_factor, margin_symbol, notated
from kernelstudio.tools.path.maths import PenaltyPath

# A straight piece is a curve on log axes. Its nodes are at most this factor apart in C and in λ,
# which keeps each chord within 0.6% of the curve.
NODE_RATIO = 1.15
# The margin is smooth between breakpoints, and has this many nodes besides them.
MARGIN_NODES = 600
# Changes of log λ this small stay below a pixel even if every piece adds one.
_UNSEEN = 1e-7


class PathCurves(NamedTuple):
    path: PenaltyPath
    floor: float  # the least λ that is drawn
    multipliers: tuple[Floats, ...]  # each point's rows of (C, λ), with NaN between its stretches
    penalties: Floats
    margins: Floats


def path_curves(path: PenaltyPath, progress: Progress) -> PathCurves:
    pieces, weights = path.pieces, path.solution.dataset.point_weights
    starts, ends = path.edges[:-1], np.array([piece.end for piece in pieces])
    first = np.array([piece.at(piece.start) for piece in pieces])
    last = np.array([piece.at(piece.end) for piece in pieces])
    floor = 0.1 * min(path.span[0] * weights.min(), first[0].max())
    lines = []
    for point in range(len(weights)):
        progress(None)
        lines.append(_line(starts, ends, first[:, point], last[:, point], floor))
    penalties = np.union1d(np.geomspace(starts[0], ends[-1], MARGIN_NODES), starts)
    return PathCurves(path, floor, tuple(lines), penalties, path.margins(penalties))


def _line(starts: Floats, ends: Floats, first: Floats, last: Floats, floor: float) -> Floats:
    """Returns the nodes of one λ's curve, given its values at both ends of each piece."""
    rows = np.column_stack([starts, first, ends, last])[np.maximum(first, last) > floor]
    while True:
        left, right = (np.maximum(end, (0, floor / 2)) for end in (rows[:, :2], rows[:, 2:]))
        across, up = np.log(right / left).T
        # In proportion to C, as at its bound, or constant, λ is straight on log axes too.
        is_proportional = np.abs(up - across) < _UNSEEN
        is_bent = ~is_proportional & (np.abs(up) > _UNSEEN)
        places = np.flatnonzero(is_bent & (np.maximum(across, np.abs(up)) > math.log(NODE_RATIO)))
        if not len(places):
            break
        middles = (rows[places, :2] + rows[places, 2:]) / 2
        rows = np.insert(rows, places + 1, np.hstack([middles, rows[places, 2:]]), axis=0)
        rows[places + np.arange(len(places)), 2:] = middles
    # Where λ is not unique, one piece need not start where the last one ended.
    is_apart, is_corner = np.ones((2, len(rows)), dtype=np.bool_)
    is_apart[1:] = ~np.isclose(left[1:], right[:-1], rtol=1e-3, atol=0).all(1)
    is_corner[:-1] = is_apart[1:] | ~(is_proportional[:-1] & is_proportional[1:])
    nodes = np.stack([np.full_like(left, np.nan), left, right], axis=1)
    kept: Floats = nodes[np.column_stack([is_apart, is_apart, is_corner])]
    return kept


def paint_path(
    figure: Figure,
    style: Style,
    curves: PathCurves,
    selection: Indices,
    cell: Bbox | None = None,
    C: float | None = None,
) -> None:
    path, dataset, width = curves.path, curves.path.solution.dataset, style.line_width
    stack = stacked_axes(figure, style, cell or Bbox.unit(), [2, 1, 1], gap=1.7)
    top, middle, bottom = stack
    margin = tr("margin {width}").format(width=margin_symbol())
    middle.set_title(margin, loc="left", pad=2, **style.text(0.9))
    for axes in stack:
        style_axes(axes, style, "C" * (axes is bottom), notated("λ") * (axes is top))
        axes.set(xscale="log", yscale="linear" if axes is bottom else "log")
        if C is not None:
            axes.axvline(C, color=style.accent, linewidth=width, zorder=3)
    bottom.set_xlim(*path.span)

    def joined(points: Indices) -> Floats:
        return np.concatenate([np.empty((0, 2)), *(curves.multipliers[i] for i in points)]).T

    highest = float(np.nanmax(joined(np.arange(len(dataset)))[1]))
    thin = width * (0.9 if len(dataset) <= NUMBERED_UP_TO else 0.45)
    handles = []
    for label, factor in ((1, 2.4), (-1, 1.0)):  # the two classes' λ often coincide
        line = joined(np.flatnonzero(dataset.labels == label))
        look: dict[str, Any] = {"color": style.colour(label), "label": dataset.class_name(label)}
        handles += top.plot(*line, linewidth=factor * thin, **look)
    top.plot(*joined(selection), color=style.accent, linewidth=1.6 * width)
    guide: dict[str, Any] = {"color": style.muted, "linewidth": 0.7 * width, "linestyle": "--"}
    handles += top.plot(path.span, path.span, label=notated("λ = C"), zorder=1, **guide)
    top.set_ylim(curves.floor, 4 * highest)
    add_legend(top, style, handles, loc="lower center", bbox_to_anchor=(0.5, 1.0), ncols=3)

    margins = margin_factor() * curves.margins
    if has_margin := bool(np.isfinite(margins).any()):
        middle.plot(curves.penalties, margins, color=style.ink, linewidth=width)
        decades = np.log10([np.nanmin(margins) / 1.1, np.nanmax(margins) * 1.1])
        middle.set_ylim(10.0 ** math.floor(decades[0]), 10.0 ** math.ceil(decades[1]))
    else:
        look = style.text(0.9, style.muted) | {"ha": "center", "transform": middle.transAxes}
        middle.text(0.5, 0.45, tr("w = 0, so there is no boundary."), **look)

    def steps(counts: Indices, **look: Any) -> list[Line2D]:
        return bottom.plot(path.edges, [*counts, counts[-1]], drawstyle="steps-post", **look)

    full = tr("those with λ = C") if dataset.weights is None else tr("those with λ = C × weight")
    handles = [
        *steps(path.support_counts, color=style.ink, linewidth=width, label=tr("support vectors")),
        *steps(path.full_counts, label=full, **guide),
    ]
    add_legend(bottom, style, handles, loc="lower center", bbox_to_anchor=(0.5, 1.0), ncols=2)
    most = int(path.support_counts.max())
    bottom.set_ylim(-0.06 * most, 1.08 * most)
    bottom.yaxis.set_major_locator(MaxNLocator(3, integer=True, steps=[1, 2, 5, 10]))
    for axis, count in ((bottom.xaxis, 5), (top.yaxis, 5), (middle.yaxis, 4 * has_margin)):
        axis.set_major_locator(LogLocator(numticks=count) if count else NullLocator())
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(lambda value, _: power_of_ten(round(math.log10(value))))


def paint_printed_path(
    figure: Figure, style: Style, curves: PathCurves, selection: Indices, C: float, caption: str
) -> None:
    paint_path(figure, style, curves, selection, set_caption(figure, style, caption), C)
