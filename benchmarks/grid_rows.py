"""Times a drag of a support vector in a 2 × 3 grid of settings, in the app's own window.

A frame runs from a real mouse event until all six panels have painted their new solutions. Each
case is the median of its frames, in wall-clock time.
"""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.drag_rows import Paints, drag_times, three_views
from benchmarks.real_window import close, settle
from benchmarks.solver_rows import SHAPES, Case
from benchmarks.table import Row, all_under
from kernelstudio.display import Variation
from kernelstudio.study import Study, ViewOptions

WORK = "drag in a 2 × 3 grid"
FRAME_BUDGET = 1000 / 20
PENALTIES = Variation("C", (1, 100))
COLUMNS = {
    "gaussian": Variation("gamma", (0.1, 1, 10)),
    "polynomial": Variation("degree", (2, 3, 5)),
    "linear": Variation("kernel", ("linear", "gaussian", "laplacian")),
}


def rows(quick: bool) -> Iterator[Row]:
    window, measured = three_views(), []
    for shape in ("moons", "spirals") if quick else SHAPES:
        for space, columns in COLUMNS.items():
            points = Study(Case(shape, space, 1, 200).dataset()).with_space(space)
            study = replace(points, view=ViewOptions(vary=(PENALTIES, columns)))
            window.bench.reset(study)
            settle(window)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # delete the last grid
            paints = Paints(window, window.views.grid.area.canvases)
            ours = 1000 * statistics.median(drag_times(window, paints, study))
            measured.append(Row(WORK, f"200 points, {shape}, C and {columns.name}", ours, None))
            yield measured[-1]
    yield all_under(WORK, "200 points, at 20 frames a second", measured, FRAME_BUDGET)
    close(window)
