"""Times the launch, from starting the process until all three views show a solved picture."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from time import perf_counter

from benchmarks.table import Row

OURS = """
from benchmarks.real_window import close, launch, settle
window = launch()
settle(window)
assert len(window.bench.live.pictures) == 3 and window.bench.live.solved.classifier
print(flush=True)
close(window)
"""
EMPTY_CANVAS = """
from PySide6.QtWidgets import QApplication
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
application = QApplication([])
canvas = FigureCanvasQTAgg(Figure())
canvas.show()
application.processEvents()
print(flush=True)
"""


def _milliseconds_to_picture(script: str) -> float:
    began = perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline(), "the script failed"
        return 1000 * (perf_counter() - began)


def rows(quick: bool) -> Iterator[Row]:
    # The two take turns. The first pair only compiles the modules, as an install does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    pairs = [
        [_milliseconds_to_picture(script) for script in (OURS, EMPTY_CANVAS)]
        for _ in range(4 if quick else 12)
    ]
    ours, baseline = map(statistics.median, zip(*pairs[1:], strict=True))
    yield Row(
        "launch to the first solved picture", "Lifting circles", ours, baseline, target=1 / 1.5
    )
