"""f(x) as a sum over the support vectors, as a figure."""

from functools import partial

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.drawing.table_sheet import NumberColumn, paint_table
from kernelstudio.figures.export.inset import side_by_side
from kernelstudio.figures.original.sketch import PlotArea, Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats, Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution
from kernelstudio.notation import notated
from kernelstudio.tools.bumps.maths import Sum, Terms
from kernelstudio.tools.dual.f.figure import ground, sum_text, with_terms, writing
from kernelstudio.tools.dual.points.printed import point_columns
from kernelstudio.tools.dual.problem.figure import SpaceKind
from kernelstudio.tools.printing import SavedTool

_SIMILARITY = {SpaceKind.PLANE: "xᵢ·x", SpaceKind.LIFT: "φ(xᵢ)·φ(x)", SpaceKind.KERNEL: "κ(xᵢ, x)"}


def first_place(area: PlotArea) -> complex:
    """Returns the position of x before the user has moved it."""
    return area.rounded(area.middle + complex(*area.units * (0.1, 0.25)) * min(area.size))


def term_columns(solution: Solution, rows: Indices, x: Floats, total: Sum) -> list[NumberColumn]:
    assert solution.fit
    similarity = _SIMILARITY[SpaceKind.of(solution.settings)]
    return [
        *point_columns(total.indices, rows, solution.fit),
        NumberColumn(notated("λ"), solution.fit.multipliers[total.indices]),
        NumberColumn(similarity, total.similarities, writing(x), 11),
        NumberColumn(tr("Term"), total.terms, writing(x), 13, sorts_by_size=True),
    ]


def sum_painter(rows: Indices, solution: Solution, sketch: Sketch, x: Floats) -> Painter:
    """Returns a painter of the picture and the table of terms, with the largest first.

    A medium with a fixed type size has room for the picture alone.
    """
    assert solution.fit
    total = Terms.of(solution.fit).sum_at(x)
    columns, order = term_columns(solution, rows, x, total), np.argsort(-np.abs(total.terms))
    picture = sketch_painter(with_terms(sketch, x, total), sum_text(solution, x, total))
    both = side_by_side(picture, partial(paint_table, columns=columns, order=order, note=""))
    return lambda figure, style: (picture if style.has_fixed_type else both)(figure, style)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solution, place = saved.solved.solution, first_place(saved.area)
    if solution is None or solution.classifier is None:
        raise InputError(why_no_multipliers(saved.focused))
    x = np.array(saved.state["x"] if len(saved.state["x"]) == 2 else (place.real, place.imag))
    return sum_painter(saved.solved.rows, solution, ground(solution, saved.area, progress), x)
