"""Draws and describes the share of separable labellings, beside Cover's formula."""

from dataclasses import dataclass, replace
from itertools import islice
from math import ceil, floor

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.drawing.axes_style import add_legend, fitted_to_width
from kernelstudio.figures.drawing.plane_axes import style_axes
from kernelstudio.figures.original.sketch import Mark, PlotArea, Sketch, Stroke, spokes
from kernelstudio.figures.theme import Style
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Polynomial
from kernelstudio.numerals import short
from kernelstudio.tools.cover.dichotomies import monomials
from kernelstudio.tools.cover.maths import (
    EXHAUSTIVE_UP_TO,
    PLANE,
    Experiment,
    cover_count,
    cover_share,
    dimensions_for,
)


@dataclass(frozen=True, eq=False)
class Trial:
    """The points that the experiment uses, and what is known about them so far."""

    dataset: Dataset
    used: Indices
    misplaced: Indices | None = None  # points not in general position; None until it is known
    experiment: Experiment | None = None
    own_dimension: int | None = None  # the least that separates the user's own labels
    hides_answer: bool = False  # Cover's curve and count then wait for the experiment

    @property
    def measured(self) -> Experiment | None:
        return self.experiment if self.experiment and self.experiment.tried else None

    @property
    def shows_formula(self) -> bool:
        return self.measured is not None or not self.hides_answer


def _percent(share: float) -> str:
    """Returns the share as a percentage, or in words if it is nearly none or nearly all."""
    if share < 0.001:
        return tr("less than 0.1%")
    return f"{short(100 * share)}%" if share == 1 or share < 0.9995 else tr("more than 99.9%")


def reading(trial: Trial, dimension: int) -> str:
    count, experiment = len(trial.used), trial.measured
    share = _percent(cover_share(count, dimension))
    if not trial.shows_formula:
        return tr("The answer is hidden. Press H to show it.")
    if experiment is None and count <= EXHAUSTIVE_UP_TO:
        message = tr(
            "Cover’s formula says that {cover:,} of all {total:,} labellings are separable."
        )
        return message.format(cover=cover_count(count, dimension), total=1 << count)
    if experiment is None:
        return tr("Cover’s formula says that {share} of all labellings are separable.").format(
            share=share
        )
    separable, tried = experiment.separable(dimension), experiment.tried
    if experiment.is_exhaustive:
        message = tr(
            "{separable:,} of all {tried:,} labellings are separable. Cover’s formula says"
            " {cover:,}."
        )
        return message.format(separable=separable, tried=tried, cover=cover_count(count, dimension))
    least, most = experiment.interval(dimension)
    # The ends are rounded outwards, so that the written interval contains the exact one.
    low, high = (f"{short(end / 10)}%" for end in (floor(1000 * least), ceil(1000 * most)))
    return tr(
        "{separable:,} of {tried:,} random labellings are separable (95% confidence interval:"
        " {low} to {high}). Cover’s formula says {share}."
    ).format(separable=separable, tried=tried, low=low, high=high, share=share)


def lift_text(dimension: int) -> str:
    degree = sum(next(islice(monomials(), dimension, None)))
    names = [name for _, name in Polynomial(degree).feature_terms()][1 : dimension + 1]
    return f"φ(x) = ({', '.join(names if dimension <= 6 else [*names[:4], '…', names[-1]])})"


def finding(trial: Trial, rows: Indices) -> Verdict:
    """Says whether the points are in general position, so that Cover's formula applies.

    `rows` gives each point's row in the study, by which it is numbered.
    """
    experiment = trial.measured
    if trial.misplaced is not None and len(trial.misplaced):
        numbers = dict(zip("abc", (rows[trial.misplaced] + 1).tolist(), strict=False))
        advice = (
            tr(
                "Points {a} and {b} are in the same place, so fewer labellings are separable"
                " than Cover’s formula says."
            )
            if len(numbers) == 2
            else tr(
                "Points {a}, {b} and {c} lie on one line, so fewer labellings are separable in the"
                " plane than Cover’s formula says."
            )
        )
        return Verdict(
            tr("The points are not in general position"), "alert", advice.format(**numbers)
        )
    if experiment is None:
        advice = tr(
            "A labelling gives each point one of two classes. The classes that your points"
            " have now do not matter."
        )
        return Verdict(tr("The experiment has no results yet"), advice=advice)
    if special := experiment.special_dimensions:
        advice = tr(
            "In {dimension} dimensions, too many points lie on one hyperplane, for example because"
            " they form a circle. Fewer labellings are separable than Cover’s formula says."
        ).format(dimension=special[0])
        return Verdict(tr("The lifted points are not in general position"), "alert", advice)
    if experiment.is_exhaustive:
        advice = tr(
            "Every labelling was tried. The formula is exact because the points are in general"
            " position: for example, no three lie on one line."
        )
        return Verdict(tr("The results equal Cover’s formula for every d"), "good", advice)
    advice = tr(
        "The formula needs general position, such as no three points on one line. These points"
        " seem to meet that condition."
    )
    return Verdict(tr("Cover’s formula seems to apply to these points"), "good", advice)


def paint(figure: Figure, style: Style, trial: Trial, dimension: int) -> None:
    figure.set_layout_engine("constrained")
    _shares(figure.add_subplot(), fitted_to_width(figure, style), trial, dimension)


def _shares(axes: Axes, style: Style, trial: Trial, dimension: int) -> None:
    count, experiment = len(trial.used), trial.measured
    dimensions = list(dimensions_for(count))
    style_axes(axes, style, tr("number of dimensions d after the lift"), tr("separable labellings"))
    axes.set(xlim=(PLANE - 0.5, dimensions[-1] + 0.5), ylim=(-0.04, 1.04))
    axes.set_yticks([0, 0.5, 1], ["0", "50%", "100%"])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color=style.rule, linewidth=0.4 * style.line_width)
    axes.axvline(dimension, color=style.accent, alpha=0.2, linewidth=4 * style.line_width)
    if not trial.shows_formula:
        return
    handles = axes.plot(
        dimensions, [cover_share(count, d) for d in dimensions], color=style.ink,
        linewidth=0.8 * style.line_width, label=tr("formula, N = {count}").format(count=count),
    )  # fmt: skip
    if experiment:
        shares = np.array([experiment.separable(d) for d in dimensions]) / experiment.tried
        low, high = np.array([experiment.interval(d) for d in dimensions]).T
        name = (
            tr("all {count:,} labellings")
            if experiment.is_exhaustive
            else tr("{count:,} random labellings")
        )
        size = style.marker_size * (0.9 if count <= 24 else 0.5)
        axes.vlines(dimensions, low, high, style.accent, linewidth=0.7 * style.line_width)
        handles += axes.plot(
            dimensions, shares, "o", color=style.accent, markersize=size, markeredgewidth=0,
            label=name.format(count=experiment.tried),
        )  # fmt: skip
        if special := experiment.special_dimensions:
            handles += axes.plot(
                special, shares[np.array(special) - PLANE], "s", color=style.alert,
                markersize=1.5 * size, markerfacecolor="none", label=tr("not in general position"),
                markeredgewidth=0.6 * style.line_width,
            )  # fmt: skip
    if trial.own_dimension is not None:
        name = tr("your own labels are separable from d = {count}").format(
            count=trial.own_dimension
        )
        handles.append(
            axes.axvline(
                trial.own_dimension, color=style.muted, linewidth=0.7 * style.line_width,
                linestyle="--", label=name,
            )
        )  # fmt: skip
    add_legend(axes, style, handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def points_sketch(trial: Trial, area: PlotArea) -> Sketch:
    """Highlights the points that are used, and links any that are not in general position."""
    sketch = Sketch(trial.dataset, area, featured=trial.used)
    if len(trial.used) < len(trial.dataset):
        sketch = replace(sketch, note=tr("The faint points are not used."))
    if trial.misplaced is None or not len(trial.misplaced):
        return sketch
    spoilers = trial.dataset.points[trial.misplaced]
    mark = Mark("chosen", spoilers, tr("not in general position"))
    return replace(sketch, strokes=(Stroke(spokes(spoilers[0], spoilers), "alert"),), marks=(mark,))
