"""Resident memory of the whole app, as Linux reports it."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.real_window import close, launch, settle
from benchmarks.stall_rows import large_studies
from benchmarks.table import Row
from kernelstudio.examples import EXAMPLES
from kernelstudio.learning.dataset import POINT_LIMIT
from kernelstudio.learning.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study

FULL_RANK_POINTS = 5000


def _megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def _edit(window, count: int, random: np.random.Generator) -> None:
    """Each edit is its own undo step, and is solved and painted before the next."""
    for _ in range(count):
        study = window.bench.study
        index = random.integers(len(study.dataset))
        place = study.dataset.points[index] + 0.01 * random.standard_normal(2)
        window.bench.edit("", study.with_dataset(study.dataset.moved([index], place)))
        settle(window)


def rows(quick: bool) -> Iterator[Row]:
    window, random = launch(), np.random.default_rng(0)
    window.bench.load("", EXAMPLES["moons"].study())
    first, total = (500, 1000) if quick else (1000, 10_000)
    _edit(window, first, random)
    early = _megabytes("VmRSS")
    _edit(window, total - first, random)
    case = f"200 points, {window.bench.history.count()} undo steps kept; against {first:,} edits"
    yield Row(f"memory after {total:,} edits", case, _megabytes("VmRSS"), early, "MB", 1 / 1.2)

    studies = [study for _, study in large_studies(quick)]
    overlapping = PresetChoice("blobs", {"count": FULL_RANK_POINTS, "noise": 1.0})
    studies += [
        Study.of_preset(overlapping, Settings(space="laplacian", values={"C": 100})),
        Study.of_preset(overlapping, Settings(values={"C": 100, "gamma": 100})),
    ]
    for study in studies:
        window.bench.load("", study)
        settle(window)
        assert window.bench.live.scene.classifier
    case = f"{len(studies)} solves: {POINT_LIMIT:,} points, or {FULL_RANK_POINTS:,} at full rank"
    yield Row("peak memory", case, _megabytes("VmHWM"), None, "MB", ceiling=1000)
    close(window)
