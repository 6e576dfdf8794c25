"""Shades a typed formula's values, and says whether the formula separates the points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.verdict import Verdict
from kernelstudio.figures.original.colour_scale import value_scale
from kernelstudio.figures.original.picture import shaded
from kernelstudio.figures.original.sketch import Mark, PlotArea, Sketch, Stroke
from kernelstudio.i18n import sentences, tr, tr_noop
from kernelstudio.learning.analysis.hulls import verdict
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import grid_points
from kernelstudio.learning.kernels.typed import TYPED, TypedLift
from kernelstudio.learning.models.model import Status
from kernelstudio.learning.progress import Progress
from kernelstudio.notation import margin_factor
from kernelstudio.numerals import short
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits

# A kernel costs N² to try. With more points than this, earlier tries are not tried again.
RETRY_LIMIT = 1_000
_LEVEL = 1e-12  # values that differ by less than this share of their size differ by rounding
_HIGHEST = 1e200  # sums of larger values could overflow

ANSWERS = {True: tr_noop("yes"), False: tr_noop("no"), None: tr_noop("cannot tell")}
REFUSED = tr_noop("cannot be used")


def answer_of(solved: SolvedStudy) -> str:
    return ANSWERS[solved.separability.in_feature_space] if solved.solution else REFUSED


def answer_for(dataset: Dataset, space: str, formula: str, progress: Progress) -> str:
    """Returns whether the formula separates the points, without solving for the boundary."""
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
        advice = tr("When you try one, the result appears here.")
        return Verdict(tr("No formula is in use yet"), advice=advice)
    if solution is None:
        return Verdict(tr("This formula cannot be used here"), "alert")
    if solution.status is Status.NEEDS_TWO_CLASSES:
        return Verdict(tr("Add points of both classes to try this formula"))
    if in_space:
        advice = (
            tr(
                "A straight line separates them too. For a harder test, open the XOR or the"
                " circles example."
            )
            if by_line
            else ""
        )
        model = solution.classifier
        if model and len(model.mistakes):
            advice = tr("However, the current model still misclassifies some points.")
        elif solution.margin and not by_line:
            advice = tr("The margin is {margin}, measured in the feature space.").format(
                margin=short(margin_factor() * solution.margin)
            )
        return Verdict(tr("This formula separates the points"), "good", advice)
    if in_space is False:
        advice = tr("The convex hulls of the two classes still overlap in the feature space.")
        return Verdict(tr("This formula does not separate the points"), "alert", advice)
    if solution.status is Status.INDEFINITE_KERNEL:
        advice = tr(
            "No feature space has this formula as its dot product. The tool “Is it a kernel?”"
            " shows why."
        )
        return Verdict(tr("This formula is not a valid kernel"), "alert", advice)
    return Verdict(tr("The app cannot tell whether this formula separates the points"))


@dataclass(frozen=True)
class _Landscape:
    """A formula's value at each place, in the form that a grid samples."""

    values: Callable[[Floats], Floats]

    def __call__(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            values = self.values(points)
        return np.where(np.abs(values) < _HIGHEST, values, np.nan)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self(grid_points(xs, ys)).reshape(len(ys), len(xs))


def landscape(
    solved: SolvedStudy, rows: Indices, selection: Indices, area: PlotArea, progress: Progress
) -> Sketch:
    """Shades a lift's height, or a kernel's value between every place and one of the points."""
    dataset, marks = solved.study.dataset, []
    kernel = solved.study.settings.kernel(dataset.points)
    if isinstance(kernel, TypedLift):
        f, name = _Landscape(lambda places: kernel.height(*places.T)), "h"
        notes = [tr("The colour shows the height h of your lift.")]
    else:
        z, name = np.zeros((1, 2)), "κ(x, z)"
        notes = [tr("The colour shows κ(x, z), with z at the origin.")]
        if len(dataset):
            index = np.append(selection[selection < len(dataset)], len(dataset) - 1)[0]
            z, words = (
                dataset.points[[index]],
                tr("The colour shows κ(x, z), with z at point {number}."),
            )
            notes = [words.format(number=rows[index] + 1)]
        f = _Landscape(lambda places: kernel(places, z).ravel())
        marks.append(Mark("chosen", z, labels=("z",)))
    grid, shading, strokes = area.grid(f, 0.0, progress), None, []
    known = grid.values[np.isfinite(grid.values)]
    if grid.has_gaps:
        notes.append(tr("Where there is no colour, the formula has no value."))
    if len(known):
        # The colours span the values near the points. A pole would take them all, so rare
        # extremes share the last one.
        left, right, bottom, top = Limits.around(dataset.points)
        near = f(grid_points(np.linspace(left, right, 40), np.linspace(bottom, top, 40)))
        near = near[np.isfinite(near)] if np.isfinite(near).any() else known
        spanned = np.append(np.percentile(near, (1, 99)), f(dataset.points))
        shading = shaded(grid, value_scale(name, spanned[np.isfinite(spanned)], "height"))
        if np.ptp(known) <= _LEVEL * np.abs(known).max():
            notes.append(
                tr("The formula has the value {value} everywhere in this picture.").format(
                    value=short(known[0], 6)
                )
            )
    if solved.classifier:
        boundary = area.sampled(solved.classifier, progress).curve(0)
        strokes.append(Stroke(boundary, name=tr("boundary")))
    return Sketch(
        dataset, area, (), tuple(strokes), tuple(marks), shading=shading, note=sentences(*notes)
    )
