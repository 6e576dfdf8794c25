"""The columns of the table of multipliers, and that table as a figure."""

from functools import partial

import numpy as np

from kernelstudio.errors import InputError
from kernelstudio.explain.notation import signed
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.drawing.table_sheet import NumberColumn, paint_table
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Indices
from kernelstudio.learning.models.fit import Classifier, Fit
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.dual.points.words import CASE_NAMES, PointCases, point_cases
from kernelstudio.tools.printing import SavedTool


def point_columns(points: Indices, rows: Indices, fit: Fit) -> list[NumberColumn]:
    """Returns the columns that identify the points: their numbers and any labels.

    `rows` gives the study's row for each point of the fit.
    """
    numbers = (rows[points] + 1).astype(float)
    columns = [NumberColumn("#", numbers, "{:.0f}".format, max(2, len(str(rows[-1] + 1))) + 2.2)]
    if isinstance(fit, Classifier):
        columns.append(NumberColumn("y", fit.labels[points], signed, 4.3, is_coloured=True))
    return columns


def _case_name(case: float) -> str:
    return tr(CASE_NAMES[int(case)])


def case_columns(found: PointCases, rows: Indices) -> list[NumberColumn]:
    columns = point_columns(np.arange(len(rows)), rows, found.fit)
    columns += [NumberColumn(each.label, each.values, width=10) for each in found.columns]
    if found.cases is not None:
        columns.append(NumberColumn(tr("Position"), found.cases, _case_name, 15.5, is_words=True))
    return columns


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solution, rows = saved.solved.solution, saved.solved.rows
    if solution is None or solution.fit is None:
        raise InputError(why_no_multipliers(saved.focused))
    found = point_cases(solution, may_remove=False)
    columns, order = case_columns(found, rows), np.arange(len(rows))
    return partial(paint_table, columns=columns, order=order, note=found.uniqueness)
