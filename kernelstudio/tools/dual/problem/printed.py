"""The primal, the dual and their numbers as a figure."""

from functools import partial

from kernelstudio.explain.workings import workings_of
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.dual.problem.figure import SpaceKind, paint_sheet, rows
from kernelstudio.tools.printing import SavedTool


def problem_painter(focused: SolvedStudy) -> Painter:
    settings = focused.study.settings
    sheet = rows(settings.model_kind, SpaceKind.of(settings))
    return partial(paint_sheet, sheet=sheet, numbers=workings_of(focused))


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    return problem_painter(saved.focused)
