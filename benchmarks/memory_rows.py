"""Measures the resident memory of the whole app, as Linux reports it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.real_window import close, launch, settle
from benchmarks.stall_rows import large_studies
from benchmarks.table import Row, megabytes
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.learning.data.dataset import POINT_LIMIT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.gram import FULL_RANK_LIMIT
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study, ViewOptions


def _edited(study: Study, step: int, random: np.random.Generator) -> Study:
    """Applies one edit of a cycle of six, which keeps the number of points and their classes."""
    dataset = study.dataset
    index, last = random.integers(len(dataset)), len(dataset) - 1
    place = dataset.points[index] + 0.01 * random.standard_normal(2)
    match step % 6:
        case 0:
            return study.with_dataset(dataset.added([place], dataset.classes[index]))
        case 1:
            return study.with_dataset(dataset.flipped([last]))
        case 2:
            return study.with_dataset(dataset.removed([last]))
        case 3:
            return study.with_settings(study.settings.with_values(C=10 ** random.uniform(0, 2)))
    return study.with_dataset(dataset.moved([index], place))


def _edit(window, steps: range, random: np.random.Generator) -> None:
    """Makes a series of edits. Each is one undo step, and is solved and painted before the next."""
    for step in steps:
        window.bench.edit("", _edited(window.bench.study, step, random))
        settle(window)


def rows(quick: bool) -> Iterator[Row]:
    window, random = launch(), np.random.default_rng(0)
    window.bench.load("", EXAMPLES["moons"].study())
    first, total = (500, 1000) if quick else (1000, 10_000)
    _edit(window, range(first), random)
    early = megabytes("VmRSS")
    _edit(window, range(first, total), random)
    case = f"200 points, {window.bench.history.count()} undo steps kept; against {first:,} edits"
    yield Row(f"memory after {total:,} edits", case, megabytes("VmRSS"), early, "MB", 1 / 1.2)

    studies = [study for _, study in large_studies(quick, (100,))]
    studies.append(replace(studies[-1], view=ViewOptions(lifted_as="features")))
    overlapping = PresetChoice("blobs", {"count": FULL_RANK_LIMIT, "noise": 1.0})
    studies += [
        Study.of_preset(overlapping, Settings(space="laplacian", values={"C": 100})),
        Study.of_preset(overlapping, Settings(values={"C": 100, "gamma": 100})),
    ]
    for study in studies:
        window.bench.load("", study)
        settle(window)
        assert window.bench.live.solved.classifier
    case = f"{len(studies)} solves: {POINT_LIMIT:,} points, or {FULL_RANK_LIMIT:,} at full rank"
    yield Row("peak memory", case, megabytes("VmHWM"), None, "MB", ceiling=1000)
    close(window)
