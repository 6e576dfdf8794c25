"""The kernel trick as a figure."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kernelstudio.explain.kernel_tex import kernel_tex
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.export.inset import side_by_side
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.printing import SavedTool
from kernelstudio.tools.trick import figure as trick
from kernelstudio.tools.trick.maths import (
    HIGHEST_ORDER,
    BothWays,
    both_ways,
)


def saved_pair(state: Mapping[str, Any]) -> Floats:
    return np.reshape(state["pair"] if len(state["pair"]) == 4 else (1, 0.5, 0.5, 1), (2, 2))


def trick_painter(ways: BothWays, order: int) -> Painter:
    notes = "\n".join(trick.caption(ways, order))
    return captioned(partial(trick.paint, ways=ways, order=order), notes, kernel_tex(ways.kernel))


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    study, pair, numbers = saved.focused.study, saved_pair(saved.state), saved.state["points"]
    ways = both_ways(study.settings.kernel(study.dataset.points), pair)
    is_typed = np.array(numbers if len(numbers) == 2 else (0, 0)) < 1
    sketch = replace(trick.pair_sketch(pair, is_typed, saved.area), dataset=study.dataset)
    chart = trick_painter(ways, min(saved.state["order"], HIGHEST_ORDER))
    return side_by_side(sketch_painter(sketch, ""), chart)
