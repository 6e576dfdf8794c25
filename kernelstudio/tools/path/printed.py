"""The chart of the effect of C as a figure, and the words under it."""

from functools import partial

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import clauses, sentences, tr
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.models.model import PENALTY
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import margin_factor, margin_symbol
from kernelstudio.numerals import short
from kernelstudio.tools.path.figure import PathCurves, paint_printed_path, path_curves
from kernelstudio.tools.path.maths import PenaltyPath, trace_path
from kernelstudio.tools.printing import SavedTool

# Two optima differ by more than this share of the largest λ, which rounding does not reach.
OTHER_OPTIMUM = 1e-2


def reading_of(solution: Solution) -> str:
    parts = [f"C = {short(solution.settings.C)}"]
    if margin := solution.margin:
        width = f"{margin_symbol()} = {short(margin_factor() * margin)}"
        parts.append(tr("margin {width}").format(width=width))
    parts += [fact.words for fact in solution.facts() if fact.key == "support_vectors"]
    return clauses(*parts)


def note_on(path: PenaltyPath, solution: Solution) -> str:
    end, hard_from = float(path.edges[-1]), path.hard_from
    if hard_from is not None:
        words = tr(
            "For C above {C}, every λ is below its upper bound, so the solution is the same as"
            " with a hard margin."
        )
    elif end < path.span[1]:
        words = tr("The chart ends at C = {C}, because rounding errors are too large after that.")
    else:
        words = tr("Even at C = {C}, some multipliers λ still equal their upper bound.")
    remark, fit, C = (
        tr("Each curve in the top chart is the λ of one point. Equal curves overlap."),
        solution.svm,
        solution.settings.C,
    )
    if (
        fit
        and end >= C
        and np.abs(path.piece_at(C).at(C) - fit.multipliers).max()
        > OTHER_OPTIMUM * fit.multipliers.max()
    ):
        remark = tr(
            "At this C, λ is not unique, so the chart and the main view show different solutions."
        )
    return sentences(words.format(C=short(hard_from or end)), remark)


def path_painter(curves: PathCurves, solution: Solution, selection: Indices) -> Painter:
    C, caption = solution.settings.C, f"{reading_of(solution)}\n{note_on(curves.path, solution)}"
    return partial(paint_printed_path, curves=curves, selection=selection, C=C, caption=caption)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    if (solution := saved.solved.solution) is None:
        raise InputError(saved.solved.refusal)
    ends = *PENALTY.slider, solution.settings.C
    path = trace_path(solution, (min(ends), max(ends)), progress)
    return path_painter(path_curves(path, progress), solution, NO_INDICES)
