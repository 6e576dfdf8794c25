"""The boundary under each loss as a figure."""

from kernelstudio.errors import InputError
from kernelstudio.explain.workings import why_no_multipliers
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.losses.figure import boundaries, comparison_text
from kernelstudio.tools.losses.maths import under_each_loss
from kernelstudio.tools.printing import SavedTool


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solution = saved.solved.solution
    if solution is None or not solution.dataset.has_two_classes:
        raise InputError(why_no_multipliers(saved.focused))
    fits = under_each_loss(solution, {}, progress)
    return sketch_painter(boundaries(fits, {}, saved.area, progress), comparison_text(fits, {}))
