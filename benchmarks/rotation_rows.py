"""Times rotating the 3-D view in the app's own window, against plain mplot3d.

Both sides get the same mouse events on canvases of one size, and a frame runs from the event until
the canvas has painted. The baseline has one `scatter` and a 30 × 30 `plot_surface`, and no plane,
margins or rings. Both are medians of wall-clock time.
"""

import statistics
from collections.abc import Iterator
from time import perf_counter

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks.real_window import close, launch, run_until, settle
from benchmarks.table import Row, geometric_mean
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study, ViewOptions

WORK = "rotate the 3-D view"
FRAMES, BASELINE_FRAMES, STEP = 40, 10, QPoint(6, 1)
FACETS = 30
CASES = {
    "circles, explicit lift": ("circles", Settings("hard", "normal-density"), "features"),
    "moons, decision surface": ("moons", Settings(values={"C": 100}), "surface"),
    "spirals, projection": ("spirals", Settings(values={"C": 100}), "features"),
}


class _Paints(QObject):
    def __init__(self, canvas) -> None:
        super().__init__()
        self.count = 0
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def _frame_time(canvas, azimuth, frames: int) -> float:
    """Returns the milliseconds for a frame of a drag. `azimuth` checks that the picture rotated."""
    paints, position, times = _Paints(canvas), canvas.rect().center() - 10 * STEP, []
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=position)
    for _ in range(frames):
        position, before, paints.count = position + STEP, azimuth(), 0
        began = perf_counter()
        QTest.mouseMove(canvas, position)
        if azimuth() == before:
            raise RuntimeError("the mouse did not turn the picture")
        run_until(lambda: paints.count > 0)
        times.append(perf_counter() - began)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=position)
    return 1000 * statistics.median(times)


def _baseline(ours) -> float:
    picture = ours.view.picture
    left, right, bottom, top = picture.inputs
    xs, ys = np.linspace(left, right, FACETS + 1), np.linspace(bottom, top, FACETS + 1)
    canvas = FigureCanvasQTAgg(Figure(dpi=96))
    canvas.resize(ours.size())
    axes = canvas.figure.add_subplot(projection="3d")
    axes.plot_surface(*picture.embedding.on_grid(xs, ys), alpha=0.5)
    axes.scatter(*picture.embedding.points.T, c=picture.geometry.focus.classes)
    canvas.show()
    QTest.qWaitForWindowExposed(canvas)
    canvas.draw()
    time = _frame_time(canvas, lambda: axes.azim, BASELINE_FRAMES)
    canvas.close()
    return time


def rows(quick: bool) -> Iterator[Row]:
    window = launch()
    canvas = window.views.panes["lifted"].canvas
    for count in (200, 2_000) if quick else (200, 2_000, 20_000):
        measured = []
        for name, (preset, settings, lifted_as) in CASES.items():
            dataset = PresetChoice(preset, {"count": count}).dataset()
            window.bench.reset(Study(dataset, settings, ViewOptions(lifted_as=lifted_as)))
            settle(window)
            ours = _frame_time(canvas, lambda: canvas.view.viewport.camera.azimuth, FRAMES)
            measured.append(Row(WORK, f"{name}, {count:,} points", ours, _baseline(canvas)))
            yield measured[-1]
        target = 5 if count <= 2_000 else None
        yield geometric_mean(WORK, f"{count:,} points: {len(measured)} cases", measured, target)
    close(window)
