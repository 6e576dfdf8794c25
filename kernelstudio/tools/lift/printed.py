"""One moment of the lift as a figure."""

from kernelstudio.figures.drawing.extents import OWN_EXTENTS
from kernelstudio.figures.lifted.geometry import picture_of
from kernelstudio.figures.lifted.layers import as_shown
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.lift.figure import raised
from kernelstudio.tools.lift.still import Still
from kernelstudio.tools.printing import SavedTool

STEPS = 1000  # of the scrubber
_BOX_HEIGHT = 0.7  # as a share of the box's width


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solved, time = saved.solved, min(saved.state["step"] / STEPS, 1.0)
    picture = picture_of(as_shown(solved), None, _BOX_HEIGHT, True, progress, OWN_EXTENTS)
    return Still(solved, picture, raised(solved.study.view.camera), time).paint
