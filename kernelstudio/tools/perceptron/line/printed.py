"""The user's own line as a figure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kernelstudio.explain.notation import ROUNDING, decimal, written_sum
from kernelstudio.figures.original.sketch import PlotArea
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import Solution, solve
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.perceptron.line.figure import Handles, compare
from kernelstudio.tools.perceptron.line.maths import Line
from kernelstudio.tools.printing import SavedTool


def coefficients(line: Line) -> Floats:
    """Returns w1, w2 and b, with 0 for what is only rounding."""
    values = np.append(line.w, line.b)
    noise = ROUNDING * line.norm * np.array([1, 1, abs(line.tail)])
    return np.where(np.abs(values) > noise, values, 0.0)


def saved_line(state: Mapping[str, Any]) -> Line | None:
    if len(saved := state["line"]) == 5 and saved[:2] != saved[2:4] and saved[4] > 0:
        return Line(complex(*saved[:2]), complex(*saved[2:4]), saved[4])
    return None


def in_users_units(solved: SolvedStudy, focused: SolvedStudy, area: PlotArea) -> Dataset:
    dataset, study = focused.study.dataset, solved.study
    if not area.is_standardised:
        return dataset
    return replace(dataset, points=study.places[solved.rows], feature_names=study.slice.names)


def widest_line(dataset: Dataset, last: Solution | None, progress: Progress) -> Solution:
    return solve(dataset, Settings("hard", "linear"), previous=last, progress=progress)


def line_painter(dataset: Dataset, area: PlotArea, line: Line, widest: Solution | None) -> Painter:
    shown = compare(dataset, area, line, widest)
    terms = zip(map(decimal, coefficients(line)), ("x1", "x2", ""), strict=True)
    own = tr("Your line is {line}.").format(line=f"{written_sum(terms)} = 0")
    marks = tuple(mark for mark in shown.sketch.marks if mark.kind != "handle")
    caption = f"{own}\n{shown.own_text}\n{shown.svm_text}"
    return sketch_painter(replace(shown.sketch, marks=marks), caption)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    dataset, area = in_users_units(saved.solved, saved.focused, saved.area), saved.users_area
    line = saved_line(saved.state) or Handles(area).first_line(dataset)
    widest = widest_line(dataset, None, progress) if saved.state["reveal"] else None
    return line_painter(dataset, area, line, widest)
