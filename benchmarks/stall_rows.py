"""Measures the longest wait of a 1 ms timer, from asking for a large solve until it is painted."""

import os
from collections.abc import Iterator
from itertools import product
from tempfile import TemporaryDirectory
from threading import Thread
from unittest.mock import patch

from benchmarks.real_window import close, launch, longest_stall, pause, run_until, settle
from benchmarks.table import Row, all_under
from kernelstudio.learning.compiled.machine_code import machine_code
from kernelstudio.learning.data.dataset import POINT_LIMIT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study

WORK = "longest stall of the event loop"
DATASETS = {"circles": {}, "moons": {}, "spirals": {}, "blobs": {"noise": 1.0}}
KERNELS = {"linear": {}, "polynomial": {"degree": 3}, "gaussian": {}}
PENALTIES = (1, 100, 10_000)


def large_studies(quick: bool, penalties: tuple[int, ...]) -> Iterator[tuple[str, Study]]:
    """Yields named large studies. The points change each time, so that every solve is cold."""
    for penalty, space, name in product(penalties, KERNELS, DATASETS):
        if not quick or (penalty == 100 and name in ("circles", "moons")):
            choice = PresetChoice(name, {"count": POINT_LIMIT, **DATASETS[name]})
            settings = Settings(space=space, values={"C": penalty, **KERNELS[space]})
            yield f"{name}, {space}, C = {penalty:,}", Study.of_preset(choice, settings)


def _longest_stall(window, study: Study) -> float:
    stall = longest_stall(lambda: (window.bench.load("", study), settle(window)))
    assert window.bench.live.solved.classifier
    return stall


def _while_compiling(window) -> Row:
    """Measures the longest stall on a first run, while the solver's loops compile and load."""
    thread = Thread(target=machine_code.wait)
    with TemporaryDirectory() as empty, patch.dict(os.environ, XDG_CACHE_HOME=empty):
        stall = longest_stall(lambda: (thread.start(), run_until(lambda: not thread.is_alive())))
    assert machine_code.addresses
    return Row(WORK, "while the solver's loops are compiled and loaded", stall, None, ceiling=50)


def rows(quick: bool) -> Iterator[Row]:
    window = launch()
    settle(window)
    pause(500)  # the launch ends by typesetting the panel's formula
    yield _while_compiling(window)
    stalls = []
    for case, study in large_studies(quick, PENALTIES):
        stalls.append(Row(WORK, case, _longest_stall(window, study), None))
        yield stalls[-1]
    yield all_under(WORK, f"{POINT_LIMIT:,} points: {len(stalls)} cases", stalls, 50)
    close(window)
