"""Times frames in all three views: drags under each model and among four classes, and a slider."""

import statistics
from collections.abc import Iterator
from time import perf_counter

import numpy as np
from sklearn.datasets import load_breast_cancer, make_blobs

from benchmarks.drag_rows import FRAME_BUDGET, FRAMES, Paints, drag_times, three_views
from benchmarks.real_window import close, run_until, settle
from benchmarks.table import Row, all_under
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study


def slider_times(window, paints: Paints, study: Study) -> list[float]:
    """Returns the seconds for each frame, as one gesture takes C from 0.1 to 100."""
    bench, times = window.bench, []
    bench.reset(study)
    settle(window)
    bench.begin_gesture("")
    for penalty in np.geomspace(0.1, 100, FRAMES):
        settle(window)
        paints.done.clear()
        began = perf_counter()
        bench.edit("", bench.study.with_settings(study.settings.with_values(C=float(penalty))))
        run_until(lambda: len(paints.done) == len(paints.canvases))
        times.append(perf_counter() - began)
    bench.end_gesture()
    settle(window)
    return times


def rows(quick: bool) -> Iterator[Row]:
    window = three_views()
    paints = Paints(window)
    moons = PresetChoice("moons", {"count": 200}).dataset()
    points, classes = make_blobs(200, centers=4, cluster_std=1.8, random_state=3)
    blobs = Dataset(points / 4, classes, tuple("abcd"))
    cancer = Dataset(*load_breast_cancer(return_X_y=True))
    models = {name: Study(moons, Settings(name, values={"C": 10})) for name in MODELS}
    several = {
        f"{scheme}, {space}": Study(blobs, Settings(space=space, multiclass=scheme))
        for scheme in ("one-vs-one", "one-vs-rest")
        for space in ("linear", "gaussian")
    }
    table = {
        space: Study(cancer, Settings(space=space, values={"gamma": 1 / 30}, standardise=True))
        for space in ("linear", "gaussian")
    }
    for work, cases, times, studies in (
        ("drag under each model", "200 points, Gaussian", drag_times, models),
        ("drag among 4 classes", "200 points", drag_times, several),
        ("C slider", "breast cancer, 569 × 30", slider_times, table),
    ):
        measured = []
        for case, study in studies.items():
            frame = 1000 * statistics.median(times(window, paints, study))
            measured.append(Row(work, case, frame, None))
            yield measured[-1]
        yield all_under(work, f"{cases}: {len(measured)} cases", measured, FRAME_BUDGET)
    close(window)
