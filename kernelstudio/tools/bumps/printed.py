"""The sum of the terms of f as a figure."""

from collections.abc import Mapping
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.bumps.figure import Bumps, Choice
from kernelstudio.tools.printing import SavedTool


def choice_of(solved: SolvedStudy, state: Mapping[str, Any], selection: Indices) -> Choice:
    if solved.fit is None:
        raise InputError(why_no_multipliers(solved))
    return Choice(state["terms"], next(iter(state["height"]), None), tuple(selection.tolist()))


def bumps_painter(bumps: Bumps) -> Painter:
    return sketch_painter(bumps.sketch, bumps.text, bumps.graph if bumps.needs_graph else None)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    choice = choice_of(saved.solved, saved.state, NO_INDICES)
    return bumps_painter(Bumps(saved.solved, choice, saved.users_area, progress))
