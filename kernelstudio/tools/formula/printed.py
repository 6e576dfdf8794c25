"""A typed lift or kernel as a figure."""

from functools import partial

from kernelstudio.errors import InputError
from kernelstudio.figures.drawing.axes_style import paint_words
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.arrays import NO_INDICES, Indices
from kernelstudio.learning.progress import Progress
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.tools.formula import figure as formula
from kernelstudio.tools.printing import SavedTool


def typed_tex(solved: SolvedStudy) -> str:
    """Returns the TeX of the study's typed formula, or "" if it has no readable one."""
    try:
        kernel = solved.study.settings.kernel(solved.study.dataset.points)
    except InputError:
        return ""
    return kernel.tex if kernel.is_typed else ""


def formula_painter(saved: SavedTool, selection: Indices, progress: Progress) -> Painter:
    solved = saved.focused
    if not (tex := typed_tex(solved)):
        return partial(paint_words, words=tr("Type a formula first."))
    sketch = formula.landscape(solved, saved.solved.rows, selection, saved.area, progress)
    return sketch_painter(sketch, f"{formula.finding(solved).headline}\n{sketch.note}", formula=tex)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    return formula_painter(saved, NO_INDICES, progress)
