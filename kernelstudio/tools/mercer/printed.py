"""Mercer's test as a figure."""

from functools import partial

from kernelstudio.figures.view import Painter
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.kernels.kernels import Kernel
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.training import prepared
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.mercer import figure as mercer
from kernelstudio.tools.mercer.figure import Inspection
from kernelstudio.tools.printing import SavedTool


def tested(solved: SolvedStudy) -> tuple[Dataset, Kernel, Indices]:
    """Returns the points to test, the kernel, and those points' rows in the study."""
    study = solved.study
    # An asymmetric formula has no solution, and is the very thing to test.
    dataset, rows = (
        (solved.solution.dataset, solved.rows)
        if solved.solution
        else prepared(study.dataset, study.settings)[:2]
    )
    return dataset, study.settings.kernel(dataset.points), rows


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    dataset, kernel, rows = tested(saved.solved)
    found = Inspection.of(dataset, kernel, progress, rows + 1)
    sketch = mercer.witness_sketch(found, saved.solved.study, saved.users_area)
    return partial(mercer.paint_printed, inspection=found, sketch=sketch, selection=NO_INDICES)
