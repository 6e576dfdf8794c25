"""Draws and describes how the terms of φ(x)·φ(z) add up to κ(x, z)."""

import math
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kernelstudio.explain.notation import number, power_of_ten, vector, written_sum
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import (
    add_legend,
    fitted_to_width,
    paint_words,
    parameter_values,
)
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.original.sketch import Mark, PlotArea, Sketch
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr, trn
from kernelstudio.learning.arrays import Floats, Mask
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.mercer import LARGEST_ENTRY
from kernelstudio.numerals import SUBSCRIPTS, short
from kernelstudio.tools.cover.dichotomies import monomials
from kernelstudio.tools.trick.maths import (
    HIGHEST_ORDER,
    BothWays,
    dimension_of,
    direct_multiplications,
)

DIGITS = 10
# Up to this many features, each is named on the figure.
NAMED_UP_TO = 10


def dimension(ways: BothWays, order: int) -> int:
    return dimension_of(order) if ways.is_series else len(ways.terms)


def feature_names(ways: BothWays) -> list[str]:
    if ways.is_series:  # the factors are too long for a table, and are typeset beside it
        powers = islice(monomials(), dimension_of(HIGHEST_ORDER))
        return [f"φ{i},{j}".translate(SUBSCRIPTS) for i, j in powers]
    terms = [] if ways.features is None else ways.kernel.feature_terms()
    return [written_sum([(number(factor, roots=True), name)]) for factor, name in terms]


def long_way(ways: BothWays, order: int) -> tuple[str, str]:
    """Returns φ(x)·φ(z) as text, and the work that it needs."""
    if ways.features is None:
        return "–", tr("φ is not available")
    count = dimension(ways, order)
    cost = trn(
        "needs {count:,} feature of each point and {count:,} multiplication",
        "needs {count:,} features of each point and {count:,} multiplications",
        count,
    )
    if ways.is_series:
        cost = trn(
            "uses only {count:,} feature, and {count:,} multiplication",
            "uses only the first {count:,} features, and {count:,} multiplications",
            count,
        )
    value = math.nan if ways.overflows else ways.product(count)
    return _value(value), cost.format(count=count)


def short_way(ways: BothWays) -> tuple[str, str]:
    """Returns κ(x, z) as text, and the work that it needs."""
    kernel = ways.kernel
    if (count := direct_multiplications(kernel)) is None:
        is_long = ways.features is not None
        cost = tr("needs the same work") if is_long else tr("needs one formula and no features")
    elif ways.is_series:
        cost = tr("is the complete sum, with only {count} multiplications and one exp").format(
            count=count
        )
    else:
        cost = tr("needs no features and {count} multiplications").format(count=count)
    return _value(ways.direct), cost


def _value(value: float) -> str:
    return short(value, DIGITS) if math.isfinite(value) else tr("no value")


def finding(ways: BothWays, order: int) -> Verdict:
    kernel = ways.kernel
    if ways.features is None:
        return _absence(ways)
    if ways.overflows:
        advice = tr(
            "A value is not defined here, or is too large for the computer. Try other points."
        )
        return Verdict(tr("The numbers cannot be calculated"), "alert", advice)
    count = dimension(ways, order)
    gap, rounding = abs(ways.product(count) - ways.direct), ways.rounding(count)
    if ways.is_series and ways.direct == 0:
        advice = tr(
            "κ is so small that it is rounded to 0. Lower γ, or choose points that are closer"
            " together."
        )
        return Verdict(tr("The points are too far apart for this γ"), advice=advice)
    if gap <= rounding and gap > 10.0**-DIGITS * abs(ways.direct):
        advice = tr(
            "The sum has terms as large as {size} that cancel each other, which leaves a rounding"
            " error of {gap}. Calculating κ directly avoids this error."
        ).format(size=short(float(np.abs(ways.terms[:count]).max())), gap=short(gap, 2))
        return Verdict(tr("The two results differ only by rounding errors"), advice=advice)
    if ways.is_series:
        return _series(ways, gap, rounding)
    if kernel.is_linear:
        advice = tr(
            "Here φ(x) = x, so the kernel saves no work. Try a polynomial or a Gaussian kernel."
        )
    elif kernel.is_lift and direct_multiplications(kernel) is None:
        advice = tr(
            "For this lift, κ is calculated from φ, so it saves no work. Try a polynomial kernel."
        )
    elif kernel.is_lift:
        advice = tr("The kernel (x·z)² gives this number without calculating φ.")
    else:
        advice = tr(
            "Try raising the degree. φ gets more and more features, but κ needs only one more"
            " multiplication each time."
        )
    return Verdict(tr("Both ways give the same number"), "good", advice)


def _series(ways: BothWays, gap: float, rounding: float) -> Verdict:
    if gap <= rounding:
        advice = tr(
            "The exact φ has infinitely many features, but the rest are too small to change"
            " the sum."
        )
        return Verdict(tr("The two results are equal, apart from rounding"), "good", advice)
    headline = tr("The sum still differs from κ by {gap}").format(gap=short(gap, 2))
    assert ways.gamma is not None
    peak = 2 * ways.gamma * abs(float(ways.pair[0] @ ways.pair[1]))
    if peak > HIGHEST_ORDER / 2:
        advice = tr(
            "The largest terms are near order 2γ|x·z| = {peak}, so the slider does not go far"
            " enough. Lower γ, or choose points nearer the origin."
        ).format(peak=short(peak))
    elif abs(ways.product() - ways.direct) > 1e-3 * ways.direct:
        advice = tr(
            "The sum has positive and negative terms that are much larger than κ, and they"
            " must cancel. Calculating κ directly avoids this."
        )
    else:
        advice = tr(
            "φ has infinitely many features. Move the slider to the right to add more of them, and"
            " the sum will approach κ."
        )
    return Verdict(headline, advice=advice)


def _absence(ways: BothWays) -> Verdict:
    kernel = ways.kernel
    if kernel.is_mercer and kernel.distance_power != 1:
        advice = tr("This is a valid kernel, so a φ exists, but this tool calculates only κ.")
        return Verdict(tr("φ is not shown for this kernel"), advice=advice)
    if kernel.is_mercer:
        advice = tr(
            "This is a valid kernel, so a φ exists. The kernel has a sharp peak at x = z, so no"
            " power series gives the features. This tool calculates only κ."
        )
        return Verdict(tr("φ has infinitely many features"), advice=advice)
    if not kernel.is_typed:
        advice = tr(
            "With these parameters, κ is not a dot product in any feature space. The tool “Is it a"
            " kernel?” tests it on your points."
        )
        return Verdict(tr("This is not a valid kernel, so no φ exists"), "alert", advice)
    advice = tr(
        "The app cannot find φ from a formula for κ. The tool “Is it a kernel?” tests whether a φ"
        " can exist."
    )
    return Verdict(tr("φ is not known for a kernel that you typed"), advice=advice)


def caption(ways: BothWays, order: int) -> list[str]:
    x, z = (vector(short(value, 6) for value in point) for point in ways.pair)
    notes = ["; ".join([*parameter_values(ways.kernel), f"x = {x}", f"z = {z}"])]
    if ways.features is not None:
        notes.append("φ(x)·φ(z) = {} ({})".format(*long_way(ways, order)))
    return [*notes, "κ(x, z) = {} ({})".format(*short_way(ways))]


def pair_sketch(pair: Floats, is_typed: Mask, area: PlotArea) -> Sketch:
    """Marks x and z in the original view."""
    # Points that were typed are not among the user's, so a dot shows where each one is.
    marks = Mark("probe", pair[is_typed]), Mark("chosen", pair, labels=("x", "z"))
    return Sketch(Dataset(), area, marks=marks)


def paint(figure: Figure, style: Style, ways: BothWays, order: int) -> None:
    if ways.overflows:
        paint_words(figure, style, tr("The numbers cannot be calculated"))
        return
    figure.set_layout_engine("constrained")
    style = fitted_to_width(figure, style)
    axes = style_axes(figure.add_subplot(label="order" if ways.is_series else ""), style)
    if ways.is_series:
        _convergence(axes, style, ways, order)
    elif ways.features is None:
        _profile(axes, style, ways)
    else:
        _running_sum(axes, style, ways)


def _profile(axes: Axes, style: Style, ways: BothWays) -> None:
    """Plots κ(x, z′) for z′ on the line through x and z, when there are no terms to show."""
    x, z = ways.pair
    steps = np.linspace(-1, 2, 301)
    with np.errstate(all="ignore"):
        values = ways.kernel(x[None], x + steps[:, None] * (z - x))[0]
    values[~(np.abs(values) < LARGEST_ENTRY)] = np.nan
    axes.plot(steps, values, color=style.accent, linewidth=style.line_width)
    axes.plot(1, values[200], "o", color=style.accent, markersize=style.marker_size)
    axes.set(xlim=(-1, 2), xticks=[0, 1], xticklabels=["x", "z"])
    axes.yaxis.set_major_locator(MaxNLocator(4))
    style_axes(axes, style, tr("a point z′ on the line through x and z"), "κ(x, z′)")


def _running_sum(axes: Axes, style: Style, ways: BothWays) -> None:
    terms = ways.terms
    places, before = np.arange(1, len(terms) + 1), np.cumsum(terms) - terms
    colours = np.where(terms < 0, style.muted, style.accent)
    steps = axes.bar(
        places, terms, 0.7, before, color=colours, label=tr("products, added one by one")
    )
    axes.step(
        np.append(0.5, places), np.append(0, before + terms), where="post",
        color=style.muted, linewidth=0.4 * style.line_width, zorder=0.5,
    )  # fmt: skip
    target = axes.axhline(
        ways.direct, color=style.ink, linewidth=0.8 * style.line_width, linestyle="--",
        label="κ(x, z)",
    )  # fmt: skip
    axes.use_sticky_edges = False
    axes.margins(0.04, 0.08)
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.yaxis.set_major_formatter(lambda value, _: short(value, 4))
    if len(terms) <= NAMED_UP_TO:
        names = [name or "1" for _, name in ways.kernel.feature_terms()]
        axes.set_xticks(places, names, rotation=0 if len(terms) <= 6 else 35)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.set_xlabel(tr("feature"), **style.text())
    add_legend(axes, style, [steps, target], loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _convergence(axes: Axes, style: Style, ways: BothWays, order: int) -> None:
    orders = np.arange(HIGHEST_ORDER + 1)
    gaps = np.abs(ways.partial_sums() - ways.direct)
    floors = np.array([ways.rounding(dimension_of(n)) for n in orders.tolist()])
    settled = np.flatnonzero(gaps > floors).max(initial=0) + 4
    last = int(min(HIGHEST_ORDER, max(10, order, settled)))
    top = math.log10(max(float(gaps.max()), ways.direct, 1e-150))
    shown = np.append(gaps[: last + 1], floors[: last + 1] / 100)
    bottom = math.log10(max(shown[shown > 0].min(initial=10.0 ** (top - 3)), 1e-300))

    def height(values: Floats) -> Floats:
        """Returns the logarithms. A difference of 0 has none, and is put at the bottom."""
        powers: Floats = np.log10(np.maximum(values, 10.0**bottom))
        return powers

    band = axes.fill_between(
        orders,
        bottom - 1,
        height(floors),
        color=style.rule,
        linewidth=0,
        label=tr("rounding error"),
    )
    line: dict[str, Any] = {
        "linewidth": style.line_width,
        "marker": "o",
        "markersize": 0.45 * style.marker_size,
    }
    axes.plot(orders[order:], height(gaps[order:]), color=style.muted, alpha=0.45, **line)
    (error,) = axes.plot(
        orders[: order + 1], height(gaps[: order + 1]), color=style.accent,
        label="|φ(x)·φ(z) − κ(x, z)|", **line,
    )  # fmt: skip
    axes.plot(order, height(gaps[order]), "o", color=style.accent, markersize=style.marker_size)
    room = 0.05 * (top - bottom)
    axes.set(xlim=(-0.02 * last, 1.02 * last), ylim=(bottom - min(room, 1), top + room))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter(lambda power, _: power_of_ten(round(power)))
    ticks = range(0, last + 1, 2 if last <= 14 else 5 if last <= 35 else 10)
    axes.set_xticks(ticks)
    axes.set_xlabel(tr("order m + n (the highest power in the features)"), **style.text())
    add_legend(axes, style, [error, band], loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
