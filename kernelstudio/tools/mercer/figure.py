"""Draws the Gram matrix, its eigenvalues, and any evidence that a kernel is not valid."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.explain.kernel_tex import kernel_tex
from kernelstudio.explain.notation import power_of_ten
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import (
    add_legend,
    fitted_to_width,
    has_hues,
    parameter_values,
    ramp,
)
from kernelstudio.figures.drawing.pen import POINTS_PER_INCH
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.export.caption import set_caption
from kernelstudio.figures.original.sketch import (
    WIDE,
    Graph,
    Mark,
    MarkKind,
    PlotArea,
    Sketch,
    Stroke,
    spokes,
)
from kernelstudio.figures.original.sketch_view import print_sketch
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import spread
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.mercer import NEAR_ROUNDING, MercerReport, examine
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import MINUS, short, told_apart
from kernelstudio.study import Study

# The most points tested live. Of more, a sample is tested.
LIVE_LIMIT = 1_000
# Up to this many points there is room to write out every number.
WRITTEN_UP_TO = 6
# In type sizes: the width that the eigenvalues' chart needs to have its legend in one row.
_LEGEND_WIDTH = 28


@dataclass(frozen=True, eq=False)
class Inspection:
    dataset: Dataset  # with all of its points in one class, unless it has just two classes
    kernel: Kernel
    numbers: Indices  # by which the study knows the points
    rows: Indices  # the point of each row of K: the positive class first
    report: MercerReport

    @classmethod
    def of(
        cls, dataset: Dataset, kernel: Kernel, progress: Progress, numbers: Indices | None = None
    ) -> Self:
        has_sides = dataset.classes is not None and len(dataset.class_names) == 2
        drawn = dataset if has_sides else Dataset(dataset.points, np.ones(len(dataset), np.intp))
        rows = spread(len(dataset), LIVE_LIMIT)
        rows = rows[np.argsort(-drawn.labels[rows], kind="stable")]
        numbers = np.arange(1, len(dataset) + 1) if numbers is None else numbers
        report = examine(kernel, dataset.points, progress, rows)
        return cls(drawn, kernel, numbers, rows, report)


def finding(inspection: Inspection) -> Verdict:
    report = inspection.report
    if report.asymmetry:
        i, j = report.asymmetry
        forward, backward = told_apart(report.gram[i, j], report.gram[j, i])
        advice = tr(
            "For points {x} and {z}, κ(x, z) = {forward} but κ(z, x) = {backward}. A dot product"
            " does not depend on the order, so no φ exists."
        ).format(
            x=inspection.numbers[inspection.rows[i]],
            z=inspection.numbers[inspection.rows[j]],
            forward=forward,
            backward=backward,
        )
        return Verdict(tr("Not a valid kernel: it is not symmetric"), "alert", advice)
    if (value := report.witness_value) is not None:
        if -value < NEAR_ROUNDING * report.zero:
            advice = tr(
                "The numbers v shown on the points give vᵀKv = {value}. This is so close to 0 that"
                " it may be only a rounding error in the formula."
            )
            return Verdict(
                tr("The test fails, but by a very small amount"),
                "alert",
                advice.format(value=short(value)),
            )
        advice = tr(
            "For a valid kernel, vᵀKv is a squared length, so it is never negative. The"
            " eigenvector v in the picture gives {value}."
        ).format(value=short(value))
        return Verdict(tr("Not a valid kernel: an eigenvalue is negative"), "alert", advice)
    advice = (
        tr("One test is not a proof, but this kernel has been proved to pass on any points.")
        if inspection.kernel.is_mercer
        else tr(
            "One test is not a proof: the function may fail on other points. Try moving some"
            " points."
        )
    )
    return Verdict(tr("The function passes the test on these points"), "good", advice)


def facts(inspection: Inspection, selection: Indices) -> str:
    report, count = inspection.report, len(inspection.rows)
    smallest = float(report.eigenvalues[0])
    is_rounding = 0 < abs(smallest) <= report.zero
    least = (
        tr("Smallest eigenvalue {value}, which is 0 apart from rounding")
        if is_rounding
        else tr("Smallest eigenvalue {value}")
    )
    rank = (
        tr("Rank at least {rank:,} of {count:,}")
        if report.may_hide_rank
        else tr("Rank {rank:,} of {count:,}")
    )
    parts = [
        tr("Symmetric") if report.symmetric else tr("Not symmetric"),
        rank.format(rank=report.rank, count=count),
    ]
    if report.symmetric:
        parts.append(least.format(value=short(smallest)))
    if count < len(inspection.dataset):
        sample = tr("Only {count:,} of the {total:,} points are tested")
        parts.append(sample.format(count=count, total=len(inspection.dataset)))
    chosen = np.flatnonzero(np.isin(inspection.rows, selection))
    if 0 < len(chosen) == len(selection) <= 2:
        i, j = chosen[[0, -1]]
        x, z = inspection.numbers[inspection.rows[[i, j]]]
        parts.append(f"K[{x}, {z}] = {short(report.gram[i, j], 4)}")
    return " · ".join(parts)


def paint(
    figure: Figure,
    style: Style,
    inspection: Inspection,
    selection: Indices,
    cell: Bbox | None = None,
) -> None:
    """Draws the Gram matrix and its eigenvalues."""
    cell, style = cell or Bbox.unit(), fitted_to_width(figure, style)
    figure.set_layout_engine("constrained", rect=cell.bounds)
    width, height = cell.size * figure.get_size_inches()
    is_beside = width > WIDE * height
    grid = (
        figure.add_gridspec(1, 2)
        if is_beside
        else figure.add_gridspec(2, 1, height_ratios=(1.3, 1))
    )
    room = width / (2 if is_beside else 1) * POINTS_PER_INCH / style.font_size
    _heat_map(figure.add_subplot(grid[0], label="gram"), style, inspection, selection)
    _spectrum(
        figure.add_subplot(grid[1]), style, inspection.report, 3 if room > _LEGEND_WIDTH else 1
    )


def paint_printed(
    figure: Figure, style: Style, inspection: Inspection, sketch: Sketch, selection: Indices
) -> None:
    """Draws the exported figure: the matrix, the findings, and any evidence on the points."""
    kernel, verdict = inspection.kernel, finding(inspection)
    numbers = "; ".join([*parameter_values(kernel), *facts(inspection, selection).split(" · ")])
    words = "\n".join([numbers, verdict.headline, verdict.advice, sketch.note]).strip()
    cell = set_caption(figure, style, words, kernel_tex(kernel))
    if sketch.marks:
        width, height = cell.size * figure.get_size_inches()
        points, cell = cell.splitx(0.38) if width > 2 * height else cell.splity(0.5)[::-1]
        print_sketch(figure, style, sketch, points)
    paint(figure, style, inspection, selection, cell)


def _heat_map(axes: Axes, style: Style, inspection: Inspection, selection: Indices) -> None:
    gram, rows, count = inspection.report.gram, inspection.rows, len(inspection.rows)
    size = float(np.abs(gram).max()) or 1.0
    low = -size if gram.min() < 0 else 0.0
    colours = ramp(style, signed=low < 0)
    image = axes.imshow(gram, cmap=colours, norm=Normalize(low, size), interpolation="nearest")
    style_axes(axes, style).set_title(tr("Gram matrix K"), **style.text())
    numbered = range(count) if count <= NUMBERED_UP_TO // 2 else range(0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(numbered, [str(inspection.numbers[rows[i]]) for i in numbered])
    axes.tick_params(length=0)

    # A band along two edges shows each row's class, and a notch in it each selected point.
    band = 0.045 * count
    axes.set(xlim=(-0.5 - band, count - 0.5), ylim=(count - 0.5, -0.5 - band))
    axes.spines[["left", "top"]].set_visible(False)
    positives = int((inspection.dataset.labels[rows] > 0).sum())
    chosen = np.flatnonzero(np.isin(rows, selection))
    for start, stop, label in ((0, positives, 1), (positives, count, -1)):
        along, across = [start - 0.5, stop - 0.5], (-0.5 - band, -0.5 - 0.25 * band)
        axes.fill_between(along, *across, color=style.colour(label), linewidth=0)
        axes.fill_betweenx(along, *across, color=style.colour(label), linewidth=0)
    edge = np.full(len(chosen), -0.5 - 0.6 * band)
    notch: dict[str, Any] = {
        "color": style.ink,
        "markersize": 0.6 * style.marker_size,
        "linestyle": "none",
    }
    axes.plot(chosen, edge, marker="v", **notch)
    axes.plot(edge, chosen, marker=">", **notch)
    if pair := inspection.report.asymmetry:
        cell: dict[str, Any] = {
            "markersize": max(2.0, 14 / count) * style.marker_size,
            "markerfacecolor": "none",
        }
        for colour, width in ((style.paper, 2.2), (style.alert, 1)):  # it must show on any entry
            cell.update(color=colour, markeredgewidth=width * style.line_width)
            axes.plot(pair, pair[::-1], "o", clip_on=False, **cell)

    if count <= WRITTEN_UP_TO:
        for (i, j), value in np.ndenumerate(gram):
            is_strong = (
                abs(value) > 0.6 * size if has_hues(style) else value - low > 0.6 * (size - low)
            )
            look = style.text(0.95 - 0.05 * count, style.paper if is_strong else style.ink)
            axes.text(j, i, _entry(value, count), ha="center", va="center", **look)
        return
    bar = axes.figure.colorbar(
        image, cax=axes.inset_axes((0.045, -0.09, 0.955, 0.045)), orientation="horizontal"
    )
    style_axes(bar.ax, style)
    ticks = sorted({low, 0.0, size})
    bar.set_ticks(ticks, labels=[short(tick) for tick in ticks])


def _entry(value: float, count: int) -> str:
    """Writes an entry of the matrix with as many digits as fit in its cell."""
    room = 30 // count
    texts = [short(value, digits) for digits in (3, 2, 1)]
    fitting = (text for text in texts if len(text) <= room)
    return next(fitting, short(value, 1) if abs(value) >= 0.01 else _power_of_ten(value))


def _power_of_ten(value: float) -> str:
    return np.format_float_scientific(value, 0, trim="-", exp_digits=1).replace("-", "−")


def witness_sketch(inspection: Inspection, study: Study, area: PlotArea) -> Sketch:
    """Marks the evidence against the kernel on the points of `study`, in the original view."""
    report, rows = inspection.report, inspection.numbers - 1
    graph = Graph(study.slice.names, study.places[rows])
    tested = graph.places[inspection.rows]
    sketch = Sketch(inspection.dataset, area, rows=rows, featured=inspection.rows, graph=graph)
    if report.asymmetry:
        x, z = ends = tested[list(report.asymmetry)]
        link = Stroke(spokes(x, z[None]), "alert", name="κ(x, z) ≠ κ(z, x)")
        return replace(sketch, strokes=(link,), marks=(Mark("chosen", ends, labels=("x", "z")),))
    if (weights := report.witness) is None:
        return sketch
    shares, marks = np.abs(weights) / np.abs(weights).max(), []
    sides: dict[MarkKind, tuple[Mask, str]] = {
        "above-0": (weights > 0, "vᵢ > 0"),
        "below-0": (weights < 0, "vᵢ < 0"),
    }
    for kind, (side, name) in sides.items():
        written = weights[side].tolist() if len(weights) <= WRITTEN_UP_TO else []
        labels = tuple(f"v = {short(round(weight, 6), 2)}" for weight in written)
        marks.append(Mark(kind, tested[side], name, labels, shares[side]))
    note = tr(
        "The squares show a vector v that makes vᵀKv negative. It has one number vᵢ for each"
        " point. A larger square means a larger |vᵢ|."
    )
    return replace(sketch, marks=tuple(marks), note=note)


def _spectrum(axes: Axes, style: Style, report: MercerReport, legend_columns: int) -> None:
    values, count = report.eigenvalues[::-1], len(report.eigenvalues)
    title = tr("Eigenvalues of K") if report.symmetric else tr("Eigenvalues of (K + Kᵀ)/2")
    style_axes(axes, style).set_title(title, **style.text())
    axes.set_xticks([])  # they are in order of size, and the legend counts them
    axes.axhline(0, color=style.muted, linewidth=0.5 * style.line_width)
    is_zero = np.abs(values) <= report.zero
    places = np.arange(1, count + 1)
    if count <= WRITTEN_UP_TO or not report.zero:
        heights = np.where(is_zero, 0.0, values)
        bars = axes.bar(
            places, heights, 0.5, color=np.where(heights < 0, style.alert, style.accent)
        )
        if count <= WRITTEN_UP_TO:
            axes.bar_label(bars, [short(h) for h in heights], padding=2, **style.text(0.9))
        axes.use_sticky_edges = False
        axes.margins(0.1, 0.25)
        axes.set_yticks([0], ["0"])
        return

    def height(of: Floats) -> Floats:
        """Returns heights on a scale that is logarithmic on each side of a band around 0."""
        return np.arcsinh(of / report.zero)

    top, bottom = float(np.abs(values).max()), math.log10(report.zero)
    stride = 5 if values[-1] < -report.zero else 3
    powers = 10.0 ** np.arange(math.floor(math.log10(top)), bottom + 1.5, -stride)
    ticks = np.concatenate([powers, [0], -powers[powers < -10 * values[-1]]])
    sizes = [power_of_ten(round(math.log10(power))) for power in powers]
    names = [*sizes, "0", *(MINUS + size for size in sizes[2 * len(sizes) + 1 - len(ticks) :])]
    axes.set_yticks(height(ticks), names)
    band = float(height(np.array(report.zero)))
    axes.axhspan(-band, band, color=style.rule, linewidth=0)
    handles = []
    for side, colour, marker, name in (
        (~is_zero & (values > 0), style.accent, "o", tr("positive: {count:,}")),
        (is_zero, style.muted, "o", tr("about zero: {count:,}")),
        (~is_zero & (values < 0), style.alert, "v", tr("negative: {count:,}")),
    ):
        if not (total := int(side.sum())):
            continue
        handles += axes.plot(
            places[side], height(values[side]), marker, label=name.format(count=total),
            color=colour, markersize=0.6 * style.marker_size, markeredgewidth=0,
        )  # fmt: skip
    add_legend(
        axes, style, handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=legend_columns
    )
