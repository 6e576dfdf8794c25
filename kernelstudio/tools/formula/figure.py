"""A typed formula as a landscape over the points, and whether it separates them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kernelstudio.errors import InputError
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.contours.decision_grid import DRAFT, FULL
from kernelstudio.figures.drawing.axes_style import limits_of_shape, paint_words, ramp
from kernelstudio.figures.drawing.plane_axes import (
    draw_boundary,
    draw_points,
    plane_axes,
    style_axes,
)
from kernelstudio.figures.theme import NUMBERED_UP_TO, Style
from kernelstudio.i18n import tr, tr_noop
from kernelstudio.learning.analysis.hulls import verdict
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.kernels.typed import TYPED, TypedKernel, TypedLift
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy

# A kernel costs N² to try. With more points than this, earlier tries are not tried again.
RETRY_LIMIT = 1_000
_NODES = 161
_LEVEL = 1e-12  # values that differ by less than this share of their size differ by rounding
_HIGHEST = 1e200  # sums of larger values could overflow

ANSWERS = {True: tr_noop("yes"), False: tr_noop("no"), None: tr_noop("cannot tell")}
REFUSED = tr_noop("refused")


def answer_of(solved: SolvedStudy) -> str:
    return ANSWERS[solved.separability.in_feature_space] if solved.solution else REFUSED


def answer_for(dataset: Dataset, space: str, formula: str, progress: Progress) -> str:
    """Whether the formula separates the points, without solving for the boundary."""
    try:
        kernel = TYPED[space](formula)
        kernel.check(dataset.points, dataset.points[:0], progress)
    except InputError:
        return REFUSED
    if not dataset.has_two_classes:
        return ANSWERS[None]
    with np.errstate(all="ignore"):
        return ANSWERS[verdict(dataset, kernel, None, progress).is_separable]


def finding(solved: SolvedStudy) -> Verdict:
    solution, (by_line, in_space) = solved.solution, solved.separability
    if not solved.study.settings.kernel_kind.is_typed:
        advice = tr("Type a formula or pick a starter. All three views follow it.")
        return Verdict(tr("Can you separate the points?"), advice=advice)
    if solution is None:
        return Verdict(tr("This formula cannot be used here"), "alert")
    if solution.status is Status.NEEDS_TWO_CLASSES:
        return Verdict(tr("Add points of both classes to try it on"))
    if in_space:
        advice = tr("So does a line. XOR or the circles are a harder test.") if by_line else ""
        model = solution.classifier
        if model and len(model.mistakes):
            advice = tr("This model still makes mistakes on them.")
        elif solution.margin and not by_line:
            advice = tr("The margin is {margin}, measured in feature space.").format(
                margin=short(margin_factor() * solution.margin)
            )
        return Verdict(tr("It separates the points"), "good", advice)
    if in_space is False:
        advice = tr("The classes’ hulls still meet in its feature space.")
        return Verdict(tr("It does not separate the points"), "alert", advice)
    if solution.status is Status.INDEFINITE_KERNEL:
        advice = tr("It has no feature space. The tool “Is it a kernel?” shows why.")
        return Verdict(tr("This is not a kernel"), "alert", advice)
    return Verdict(tr("Whether it separates the points cannot be told"))


def paint(figure: Figure, style: Style, solved: SolvedStudy, selection: Indices) -> None:
    """A lift's height, or a kernel's likeness of every place to one of the points."""
    dataset, settings = solved.study.dataset, solved.study.settings
    try:
        kernel = settings.kernel(dataset.points)
    except InputError:
        kernel = None
    if not isinstance(kernel, TypedLift | TypedKernel):
        paint_words(figure, style, tr("Your formula will be drawn here."))
        return
    figure.set_layout_engine("compressed")
    width, height = figure.get_size_inches()
    limits = limits_of_shape(dataset.points, float(np.clip(0.95 * width / height, 0.6, 2.4)))
    axes = plane_axes(figure, style, limits, ("", ""))
    axes.set_label("plane")
    xs, ys = np.linspace(*limits[:2], _NODES), np.linspace(*limits[2:], _NODES)
    nodes = grid_points(xs, ys)
    places = np.vstack([nodes, dataset.points])
    if isinstance(kernel, TypedLift):
        values, title = kernel.height(*places.T), tr("The height z")
    elif len(dataset):
        selection = np.append(selection[selection < len(dataset)], len(dataset) - 1)[:1]
        values = kernel(places, dataset.points[selection]).ravel()
        title = tr("κ(x, z), with z at point {number}").format(number=selection[0] + 1)
    else:
        values, title = (
            kernel(places, np.zeros((1, 2))).ravel(),
            tr("κ(x, z), with z at the origin"),
        )
    notes = _landscape(axes, style, xs, ys, values)
    axes.set_title("\n".join([title, *notes]), **style.text())
    if isinstance(kernel, TypedLift) and solved.classifier:
        detail = DRAFT if solved.is_draft else FULL
        draw_boundary(axes, solved.classifier, limits, style, regions=False, detail=detail)
    draw_points(axes, dataset, style, selection)
    if (
        isinstance(kernel, TypedKernel) and len(dataset) > NUMBERED_UP_TO
    ):  # a halo alone is lost in a crowd
        axes.plot(
            *dataset.points[selection].T, "P", color=style.ink, markeredgecolor=style.paper,
            markersize=1.5 * style.marker_size, zorder=10,
        )  # fmt: skip


def _landscape(axes: Axes, style: Style, xs: Floats, ys: Floats, values: Floats) -> list[str]:
    """Bands of equal value, and hatching where there is none. Returns what needs saying.

    The values are those at the grid's nodes, and after them those at the points.
    """
    values, notes = np.where(np.abs(values) < _HIGHEST, values, np.nan), []
    grid, at_points = values[: _NODES**2].reshape(_NODES, _NODES), values[_NODES**2 :]
    if np.isnan(grid).any():
        axes.patch.set(hatch="////", edgecolor=style.rule)
        notes.append(tr("Hatched: it has no finite value"))
    if np.isnan(grid).all():
        return notes
    least, most = np.nanmin(values), np.nanmax(values)
    if _is_level(least, most):
        axes.contourf(xs, ys, 0 * grid, [-1, 1], colors=[style.paper])
        level = tr("Elsewhere it is {value}") if notes else tr("It is {value} all over this view")
        return [*notes, level.format(value=short(most, 6))]
    # A pole would take up all the colours, so rare extremes away from the points share the last.
    spanned = np.append(np.nanpercentile(grid, (1, 99)), at_points)
    low, high = np.nanmin(spanned), np.nanmax(spanned)
    if _is_level(low, high):
        low, high = least, most
    size = 10 ** np.floor(np.log10(high - low))  # matplotlib's sums overflow on tiny ranges
    levels = np.asarray(MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low / size, high / size))
    first, last = size * levels[[0, -1]]
    pale = ListedColormap(ramp(style, signed=False)(np.linspace(0.05, 0.6, 64)))
    filled = axes.contourf(
        xs, ys, grid.clip(first - 100 * size, last + 100 * size) / size, levels, cmap=pale,
        extend=(("neither", "max"), ("min", "both"))[bool(least < first)][bool(most > last)],
    )  # fmt: skip
    ticks = levels[np.round(levels / (levels[1] - levels[0])) % (1 + (len(levels) > 6)) == 0]
    bar = axes.figure.colorbar(filled, ax=axes, aspect=16, pad=0.03)
    bar.set_ticks(ticks.tolist(), labels=[short(size * tick, 6) for tick in ticks])
    style_axes(bar.ax, style)
    return notes


def _is_level(low: float, high: float) -> bool:
    return high - low <= max(_LEVEL * max(abs(low), abs(high)), 1 / _HIGHEST)
