"""The explanation of one point's prediction as a figure."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from kernelstudio.errors import InputError
from kernelstudio.figures.view import Painter
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import Progress
from kernelstudio.study import Study
from kernelstudio.tools.held_out.point.figure import Reasons, paint_reasons
from kernelstudio.tools.printing import SavedTool


def saved_row(state: Mapping[str, Any], study: Study) -> int | None:
    return next((int(row) for row in state["point"] if 0 <= row < len(study.dataset)), None)


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    if (trained := saved.solved.trained) is None:
        raise InputError(saved.solved.refusal)
    if (row := saved_row(saved.state, saved.solved.study)) is None:
        raise InputError(tr("No point is selected."))
    return partial(paint_reasons, reasons=Reasons.of(trained, row))
