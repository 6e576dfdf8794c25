"""The Gram matrix, its spectrum, and the witness against a false kernel."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.lines import Line2D

from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import (
    add_legend,
    fitted_to_width,
    has_hues,
    limits_of_shape,
    ramp,
)
from kernelstudio.figures.drawing.plane_axes import draw_points, plane_axes, style_axes
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.gram import spread
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.kernels.mercer import NEAR_ROUNDING, MercerReport, examine
from kernelstudio.learning.progress import Progress
from kernelstudio.numerals import short
from kernelstudio.study import Study

# The most points tested live. Of more, a sample is tested.
LIVE_LIMIT = 1_000
# Up to this many points there is room to write out every number.
WRITTEN_UP_TO = 6


@dataclass(frozen=True, eq=False)
class Inspection:
    dataset: Dataset  # as it is drawn: in the plane, and in one class unless it has two
    kernel: Kernel
    numbers: Indices  # by which the study knows the points
    rows: Indices  # the point of each row of K: the positive class first
    report: MercerReport
    dimension: int  # of the points that were tested

    @classmethod
    def of(
        cls, dataset: Dataset, kernel: Kernel, progress: Progress, numbers: Indices | None = None
    ) -> Self:
        has_sides = dataset.classes is not None and len(dataset.class_names) == 2
        places = Study(Dataset(dataset.points, None)).places
        drawn = Dataset(places, dataset.classes if has_sides else np.ones(len(places), np.intp))
        rows = spread(len(dataset), LIVE_LIMIT)
        rows = rows[np.argsort(-drawn.labels[rows], kind="stable")]
        numbers = np.arange(1, len(dataset) + 1) if numbers is None else numbers
        report = examine(kernel, dataset.points, progress, rows)
        return cls(drawn, kernel, numbers, rows, report, dataset.dimension)


def finding(inspection: Inspection) -> Verdict:
    report = inspection.report
    if report.asymmetry:
        i, j = report.asymmetry
        advice = tr(
            "For points {x} and {z}, κ(x, z) = {forward} but κ(z, x) = {backward}."
            " A dot product is the same both ways round, so no φ exists."
        ).format(
            x=inspection.numbers[inspection.rows[i]],
            z=inspection.numbers[inspection.rows[j]],
            forward=short(report.gram[i, j], 10),
            backward=short(report.gram[j, i], 10),
        )
        return Verdict(tr("Not a kernel: it is not symmetric"), "alert", advice)
    if (value := report.witness_value) is not None:
        if -value < NEAR_ROUNDING * report.zero:
            advice = tr(
                "The weights c on the points give cᵀKc = {value}. That is so near 0 that rounding"
                " inside the formula may be the cause."
            )
            return Verdict(
                tr("It fails, but only just"), "alert", advice.format(value=short(value))
            )
        advice = tr(
            "The weights c on the points give cᵀKc = {value}. With any φ that would be a squared"
            " length, ‖Σ cᵢφ(xᵢ)‖², so no φ exists."
        ).format(value=short(value))
        return Verdict(tr("Not a kernel: an eigenvalue is negative"), "alert", advice)
    advice = (
        tr("That is evidence, not proof. For this κ, theory gives the proof for all points.")
        if inspection.kernel.is_mercer
        else tr("That is evidence, not proof: on other points it may fail. Try moving some.")
    )
    return Verdict(tr("It passes on these points"), "good", advice)


def facts(inspection: Inspection, selection: Indices) -> str:
    report, count = inspection.report, len(inspection.rows)
    smallest = float(report.eigenvalues[0])
    is_rounding = 0 < abs(smallest) <= report.zero
    least = (
        tr("Smallest eigenvalue {value}, within rounding of 0")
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
        sample = tr("The limit is {count:,} points, so this is a sample of your {total:,}")
        parts.append(sample.format(count=count, total=len(inspection.dataset)))
    chosen = np.flatnonzero(np.isin(inspection.rows, selection))
    if 0 < len(chosen) == len(selection) <= 2:
        i, j = chosen[[0, -1]]
        x, z = inspection.numbers[inspection.rows[[i, j]]]
        parts.append(f"K[{x}, {z}] = {short(report.gram[i, j], 4)}")
    return " · ".join(parts)


def paint(figure: Figure, style: Style, inspection: Inspection, selection: Indices) -> None:
    figure.set_layout_engine("constrained")
    style, (width, height) = fitted_to_width(figure, style), figure.get_size_inches()
    if width > 1.9 * height:
        grid = figure.add_gridspec(1, 3)
        first, second, third = grid[0], grid[1], grid[2]
    else:
        grid = figure.add_gridspec(2, 2, height_ratios=(1.3, 1))
        first, second, third = grid[0, 0], grid[0, 1], grid[1, :]
    _heat_map(figure.add_subplot(first, label="gram"), style, inspection, selection)
    _points(figure, second, style, inspection, selection)
    _spectrum(figure.add_subplot(third), style, inspection.report)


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
    """As many digits as fit in a cell."""
    room = 30 // count
    texts = [short(value, digits) for digits in (3, 2, 1)]
    fitting = (text for text in texts if len(text) <= room)
    return next(fitting, short(value, 1) if abs(value) >= 0.01 else _power_of_ten(value))


def _power_of_ten(value: float) -> str:
    return np.format_float_scientific(value, 0, trim="-", exp_digits=1).replace("-", "−")


def _points(
    figure: Figure, cell: SubplotSpec, style: Style, inspection: Inspection, selection: Indices
) -> None:
    dataset, report = inspection.dataset, inspection.report
    axes = plane_axes(figure, style, limits_of_shape(dataset.points, 1.0), ("", ""), cell)
    axes.set(label="plane", adjustable="box", xticks=[], yticks=[])
    tested = dataset.points[inspection.rows]
    if report.asymmetry or report.witness is None:
        small = replace(style, marker_size=0.7 * style.marker_size)
        draw_points(axes, dataset, small, selection)
        axes.set_title(
            tr("The points") if inspection.dimension <= 2 else tr("The points’ principal plane"),
            **style.text(),
        )
        if report.asymmetry:
            ends = tested[list(report.asymmetry)]
            axes.plot(*ends.T, color=style.alert, linewidth=style.line_width)
        return

    weights = report.witness
    axes.set_title(tr("Witness: area shows |cᵢ|"), **style.text())
    axes.plot(*dataset.points[selection[selection < len(dataset)]].T, **style.halo(len(dataset)))
    axes.plot(*tested.T, ".", color=style.muted, markersize=0.2 * style.marker_size, zorder=0.5)
    widest = (2 if len(tested) <= NUMBERED_UP_TO else 1.1) * style.point_size(len(tested))
    areas = widest**2 * np.abs(weights) / np.abs(weights).max()
    handles = []
    for side, face, name in (
        (weights > 0, (style.alert, 0.55), "cᵢ > 0"),
        (weights < 0, "none", "cᵢ < 0"),
    ):
        edge, width = style.ink if face == "none" else style.alert, 0.5 * style.line_width
        x1, x2 = tested[side].T
        axes.scatter(x1, x2, areas[side], facecolor=face, edgecolor=edge, linewidth=width)
        if side.any():
            handles.append(Line2D([], [], ls="none", marker="o", label=name, mfc=face, mec=edge))
    add_legend(axes, style, handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    if len(weights) <= WRITTEN_UP_TO:
        for place, weight in zip(tested, weights, strict=True):
            axes.annotate(
                short(round(weight, 6), 2), place, (0, 0.55 * widest), textcoords="offset points",
                ha="center", **style.text(0.85),
            ).set_in_layout(False)  # fmt: skip


def _spectrum(axes: Axes, style: Style, report: MercerReport) -> None:
    values, count = report.eigenvalues[::-1], len(report.eigenvalues)
    title = tr("Eigenvalues of K") if report.symmetric else tr("Eigenvalues of (K + Kᵀ)/2")
    style_axes(axes, style).set_title(title, **style.text())
    axes.set_xticks([])  # they stand in order of size, and the legend counts them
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
        """Powers of ten on both sides of a band for the rounding."""
        return np.arcsinh(of / report.zero)

    top, bottom = float(np.abs(values).max()), math.log10(report.zero)
    stride = 5 if values[-1] < -report.zero else 3
    powers = 10.0 ** np.arange(math.floor(math.log10(top)), bottom + 1.5, -stride)
    ticks = np.concatenate([powers, [0], -powers[powers < -10 * values[-1]]])
    axes.set_yticks(height(ticks), [short(tick) for tick in ticks])
    band = float(height(np.array(report.zero)))
    axes.axhspan(-band, band, color=style.rule, linewidth=0)
    handles = []
    for side, colour, marker, name in (
        (~is_zero & (values > 0), style.accent, "o", tr("{count:,} above 0")),
        (is_zero, style.muted, "o", tr("{count:,} near 0")),
        (~is_zero & (values < 0), style.alert, "v", tr("{count:,} below 0")),
    ):
        if not (total := int(side.sum())):
            continue
        handles += axes.plot(
            places[side], height(values[side]), marker, label=name.format(count=total),
            color=colour, markersize=0.6 * style.marker_size, markeredgewidth=0,
        )  # fmt: skip
    add_legend(axes, style, handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)
