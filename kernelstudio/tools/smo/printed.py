"""One step of SMO as a figure."""

from functools import partial

from kernelstudio.errors import InputError
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.printing import SavedTool
from kernelstudio.tools.smo.figure import moment, paint_moment
from kernelstudio.tools.smo.maths import run_smo


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solved = saved.solved
    if solved.solution is None:
        raise InputError(solved.refusal)
    run = run_smo(solved.solution, progress)
    shown = moment(run, min(saved.state["step"], run.last), solved.rows, saved.area, progress)
    return partial(paint_moment, shown=shown)
