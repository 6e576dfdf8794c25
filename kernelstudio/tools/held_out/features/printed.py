"""The importance of the features as a figure."""

from functools import partial

from kernelstudio.errors import InputError
from kernelstudio.figures.view import Painter
from kernelstudio.learning.analysis.importance import importances
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.held_out import asked_folds
from kernelstudio.tools.held_out.charts import BarsView, chart_painter
from kernelstudio.tools.held_out.features.figure import named_weights, shuffling_bars, weight_bars
from kernelstudio.tools.printing import SavedTool


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solved = saved.solved
    if solved.trained is None:
        raise InputError(solved.refusal)
    if saved.state["weights"] and named_weights(solved):
        bars = weight_bars(solved)
    else:
        folds, seed = asked_folds(saved.state)
        bars = shuffling_bars(
            importances(solved.trained, solved.study.dataset, folds, seed, progress)
        )
    return chart_painter(partial(BarsView, bars=bars))
