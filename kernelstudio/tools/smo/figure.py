"""Draws one step of SMO: the chosen pair, the range of its multipliers, and the progress."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from kernelstudio.explain.notation import subscript
from kernelstudio.figures.drawing.axes_style import key_of, stacked_axes
from kernelstudio.figures.drawing.legend import ROW_HEIGHT, Key, RowLegend, in_rows
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.export.caption import set_caption
from kernelstudio.figures.original.sketch import (
    WIDE,
    Mark,
    PlotArea,
    Sketch,
    Stroke,
    margins,
    regions,
)
from kernelstudio.figures.original.sketch_view import print_sketch
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import notated
from kernelstudio.numerals import short
from kernelstudio.tools.perceptron.steps.figure import DOTTED_UP_TO
from kernelstudio.tools.smo.maths import STOPPING_VIOLATION, SmoRun
from kernelstudio.tools.smo.words import state, working

# The whole box is shown unless it is this many times as large as the pair's multipliers.
WHOLE_BOX_UP_TO = 4
# The picture widens to this many times its side to show an unclipped step.
FURTHEST = 3.0
# In type sizes: what an export needs above its caption, or across, to hold the progress too.
_LEAST_HEIGHT, _LEAST_WIDTH = 22, 40


class SmoMoment(NamedTuple):
    """The state after `position` steps, and the step that comes next."""

    run: SmoRun
    position: int
    rows: Indices  # the points' rows in the study, by which they are numbered
    sketch: Sketch
    state: str
    working: str


def moment(
    run: SmoRun, position: int, rows: Indices, area: PlotArea, progress: Progress
) -> SmoMoment:
    fit, dataset = run.fit(position, progress), run.solution.dataset
    sampled = area.sampled(fit, progress)
    strokes = Stroke(sampled.curve(0), width=1.2), *margins(sampled, "muted")
    pair = list(run.steps[position].pair) if position < len(run.steps) else []
    marks = (
        Mark("on-margin", dataset.points[fit.support_vectors], tr("support vector")),
        Mark("mistake", dataset.points[fit.mistakes if position else []], tr("misclassified")),
        Mark("chosen", dataset.points[pair], tr("chosen pair")),
    )
    sketch = Sketch(dataset, area, regions(sampled), strokes, marks, rows=rows)
    return SmoMoment(
        run, position, rows, sketch, state(run, position), working(run, position, rows)
    )


def paint_box(figure: Figure, style: Style, shown: SmoMoment, cell: Bbox | None = None) -> None:
    """Draws the next step in the plane of its two multipliers, or at the end the last step.

    A second chart shows the parabola that the dual objective follows along the pair's line.
    """
    run, cell = shown.run, cell or Bbox.unit()
    is_made = shown.position == len(run.steps)
    if not run.steps or shown.position > len(run.steps):
        words = tr("SMO has stopped.")
        x, y = cell.get_points().mean(0)
        figure.text(x, y, words, ha="center", **style.text(1, style.muted))
        return
    step, dataset = run.steps[shown.position - is_made], run.solution.dataset
    pair = list(step.pair)
    axes = figure.add_axes(cell.bounds, aspect="equal")
    style_axes(axes, style, *(notated(f"λ{subscript(row)}") for row in shown.rows[pair].tolist()))
    axes.spines[["top", "right"]].set_visible(False)
    bounds, slope = run.bound * dataset.point_weights[pair], -dataset.labels[pair].prod()
    before, after = np.array(step.before), np.array(step.after)

    def on_line(second: float) -> tuple[float, float]:
        return before[0] + slope * (second - before[1]), second

    side = max(*before, *after)
    side = bounds.max() if bounds.max() <= WHOLE_BOX_UP_TO * side else 1.8 * side
    aim = on_line(step.unclipped) if step.is_clipped and step.unclipped is not None else after
    low = max(min(0.0, *aim), (1 - FURTHEST) * side)
    top = min(max(side, 1.4 * max(aim)), low + FURTHEST * side)
    room, far = 0.12 * (top - low), 3 * FURTHEST * side
    axes.set(xlim=(low - room, top + room), ylim=(low - room, top + room))
    width, dot = style.line_width, style.marker_size
    box = Rectangle((0, 0), *np.minimum(bounds, far), facecolor=style.panel, edgecolor=style.muted)
    box.set_linewidth(0.6 * width)
    axes.add_patch(box)
    line = np.transpose([on_line(-far), on_line(far)])
    axes.plot(*line, color=style.muted, linewidth=0.6 * width, linestyle=":")
    ends = on_line(step.low), on_line(min(step.high, far))
    axes.plot(*np.transpose(ends), color=style.ink, linewidth=width, solid_capstyle="butt")
    for name, end in zip("LH", ends, strict=True):
        offset = -0.75 * slope * style.font_size, 0.65 * style.font_size
        axes.annotate(
            name,
            end,
            offset,
            textcoords="offset points",
            ha="center",
            va="center",
            **style.text(0.9),
        )
    axes.plot(*np.transpose([before, after]), color=style.accent, linewidth=2 * width)
    hollow, solid = (tr("before"), tr("now")) if is_made else (tr("now"), tr("next"))
    handles = [
        *axes.plot(*before, "o", ms=dot, mfc=style.paper, mec=style.accent, label=hollow),
        *axes.plot(*after, "o", ms=0.8 * dot, color=style.accent, label=solid),
    ]
    if step.is_clipped:
        # A target outside the picture is drawn as an arrowhead where the line leaves it.
        shown_aim = np.array(aim)
        reach = [(np.clip(a, low, top) - b) / (a - b) for a, b in zip(aim, before, strict=True)]
        is_beyond = min(reach) < 1 - 1e-9
        way = shown_aim - before
        head = (3, 0, math.degrees(math.atan2(way[1], way[0])) - 90)
        place = before + way * min(reach) + is_beyond * np.sign(way) * room / 2
        look: dict[str, Any] = {"color": style.ink, "linestyle": "none", "markersize": 0.8 * dot}
        if is_beyond:
            axes.plot(*place, marker=head, color=style.ink, markersize=1.4 * dot)
        handles += axes.plot(
            *aim, marker=">" if is_beyond else "D", label=tr("before clipping"), **look
        )
    parabola = _paint_parabola(axes, style, run, shown.position - is_made)
    for axis in (axes.xaxis, axes.yaxis, parabola.xaxis):
        axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda value, _: short(value))
    _place_box(figure, axes, parabola, style, [key_of(handle, style) for handle in handles], cell)


def _paint_parabola(box: Axes, style: Style, run: SmoRun, position: int) -> Axes:
    """Draws the dual objective along the pair's line, over the same x axis as the box."""
    step, (left, right) = run.steps[position], box.get_xlim()
    slope = -run.solution.dataset.labels[list(step.pair)].prod()
    axes = box.figure.add_axes((0, 0, 1, 1), xlim=(left, right), yticks=[])
    style_axes(axes, style, box.get_xlabel())
    axes.set_title(tr("objective"), loc="left", pad=2, **style.text(0.9))
    axes.spines[["top", "right"]].set_visible(False)

    def draw(seconds: ArrayLike, **look: Any) -> None:
        seconds = np.atleast_1d(seconds)
        firsts = step.before[0] + slope * (seconds - step.before[1])
        axes.plot(firsts, run.dual_along(position, seconds), **look)

    low, high = sorted(step.before[1] + slope * (end - step.before[0]) for end in (left, right))
    width, dot = style.line_width, style.marker_size
    draw(np.linspace(low, high), color=style.muted, linewidth=0.8 * width, linestyle=":")
    draw(np.linspace(max(low, step.low), min(high, step.high)), color=style.ink, linewidth=width)
    draw(np.linspace(step.before[1], step.after[1]), color=style.accent, linewidth=2 * width)
    draw(step.before[1], marker="o", ms=dot, mfc=style.paper, mec=style.accent)
    draw(step.after[1], marker="o", ms=0.8 * dot, color=style.accent)
    if step.is_clipped and step.unclipped is not None and low <= step.unclipped <= high:
        draw(step.unclipped, marker="D", ms=0.8 * dot, color=style.ink)
    axes.margins(y=0.15)
    return axes


def _place_box(
    figure: Figure, box: Axes, parabola: Axes, style: Style, keys: list[Key], cell: Bbox
) -> None:
    """Places the square box under its legend.

    The parabola goes above the box, or beside it if that leaves the box larger.
    """
    em = style.font_size / 72 / figure.get_size_inches()
    wide, high = cell.size / em
    # There is room for the third key, so that the box stays put from step to step.
    fullest = [*keys[:2], keys[0]._replace(text=tr("before clipping"))]
    size, width = 0.9 * style.font_size, (wide - 0.5) * style.font_size
    head = 0.3 + 0.9 * ROW_HEIGHT * len(in_rows(fullest, size, width))
    # These sizes are in type sizes. They leave room for the labels, and for the parabola's title.
    free = high - 3 - head - 1.4
    stacked, beside = min(wide - 4.6, (free - 0.6) / 1.6), min((wide - 6.2) / 2, free)
    side = max(1, stacked, beside)
    if stacked >= beside:
        offset, extent = np.array([0, side + 0.6]), np.array([side, 0.6 * side])
        parabola.set_xlabel("")
        parabola.tick_params(labelbottom=False)
    else:
        offset, extent = np.array([side + 1.6, 0]), np.array([side, side])
    corner = (np.array([wide + 3.4, free + 6]) - offset - extent) / 2
    box.set_position(Bbox(cell.p0 + em * [corner, corner + side]))
    parabola.set_position(Bbox(cell.p0 + em * [corner + offset, corner + offset + extent]))
    anchor = cell.x0 + cell.width / 2, parabola.get_position().y1 + 1.4 * em[1]
    RowLegend(figure, in_rows(keys, size, width), style, anchor)


def paint_progress(
    figure: Figure,
    style: Style,
    cell: Bbox | None = None,
    *,
    run: SmoRun,
    position: int | None = None,
) -> None:
    """Draws the dual objective and the KKT violation after each step.

    A dashed line leads from the last step to the exact solution.
    """
    dual, violation = stacked_axes(figure, style, cell or Bbox.unit(), [1, 1], gap=1.6)
    style_axes(dual, style)
    style_axes(violation, style, tr("Steps"))
    last, count = max(1, run.last), len(run.steps)
    width = style.line_width * (1 if last <= DOTTED_UP_TO else 0.6)
    dots = "o" if last <= DOTTED_UP_TO / 2 else "none"
    look: dict[str, Any] = {"linewidth": width, "marker": dots, "markersize": 2.2 * width}
    dual.plot(run.duals, color=style.ink, **look)
    violation.plot(run.violations, color=style.alert, **look)
    if run.optimum:
        dual.axhline(run.optimum.dual, color=style.muted, linewidth=0.5 * width, linestyle=":")
    if run.optimum and run.last > count:
        look |= {"linestyle": "--"}
        dual.plot([count, last], [run.duals[-1], run.optimum.dual], color=style.ink, **look)
        violation.plot([count, last], [run.violations[-1], 0], color=style.alert, **look)
    # Logarithmic down to where SMO stops, and linear from there to 0.
    violation.set_yscale("symlog", linthresh=STOPPING_VIOLATION, linscale=0.9)
    highest = float(run.violations.max())
    violation.set_ylim(-0.4 * STOPPING_VIOLATION, 2.5 * highest)
    violation.set_yticks([0, 10 * STOPPING_VIOLATION, 10.0 ** math.floor(math.log10(highest))])
    violation.yaxis.set_minor_locator(NullLocator())
    dual.yaxis.set_major_locator(MaxNLocator(2, steps=[1, 2, 5, 10]))
    dual.margins(y=0.1)
    # A title that is wider than its axes may overhang only on the left, where the ticks leave room.
    is_narrow = dual.get_position().width * figure.get_figwidth() * 72 < 7 * style.font_size
    for axes, name in ((dual, tr("dual objective")), (violation, tr("KKT violation"))):
        axes.yaxis.set_major_formatter(lambda value, _: short(value))
        axes.set_title(name, loc="right" if is_narrow else "left", pad=4, **style.text(0.9))
        if position is not None:
            axes.axvline(position, color=style.accent, linewidth=style.line_width)
    violation.set_xlim(-0.03 * last, 1.03 * last)
    violation.xaxis.set_major_locator(MaxNLocator(3, integer=True, steps=[1, 2, 5, 10]))
    violation.xaxis.set_major_formatter("{x:,.0f}")


def paint_moment(figure: Figure, style: Style, shown: SmoMoment) -> None:
    """Draws the exported figure: the points and the box above the calculation.

    The charts of progress are added if there is room.
    """
    wide, high = figure.get_size_inches() * 72 / style.font_size
    right = 0.73 if wide > max(WIDE * high, _LEAST_WIDTH) else 1
    low = set_caption(figure, style, f"{shown.state}\n{shown.working}", share=right).y0
    pictures, progress = Bbox.from_extents(0, low, right, 1), None
    if right < 1:
        progress = Bbox.from_extents(right - 1 / wide, 0, 1, 1)
    elif (1 - low) * high >= _LEAST_HEIGHT:
        progress, pictures = pictures.splity(0.45)
    points, box = pictures.splitx(0.55)
    print_sketch(figure, style, shown.sketch, points)
    paint_box(figure, style, shown, box)
    if progress:
        paint_progress(figure, style, progress, run=shown.run, position=shown.position)
