"""Measures the fitted plane: how well it shows a model, its time, and its cost to a slider."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from sklearn import datasets

from benchmarks.drag_rows import Paints, three_views
from benchmarks.frame_rows import slider_times
from benchmarks.real_window import close
from benchmarks.solver_rows import milliseconds
from benchmarks.table import Row, all_under
from kernelstudio.learning.analysis.agreement import agreement
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study, ViewOptions


def study_of(points, classes) -> Study:
    dataset = Dataset(points, classes, tuple(map(str, sorted(set(classes)))))
    return Study(dataset, Settings(values={"gamma": 1 / points.shape[1]}, standardise=True))


def rows(quick: bool) -> Iterator[Row]:
    tables = {
        name: study_of(*getattr(datasets, f"load_{name.replace(' ', '_')}")(return_X_y=True))
        for name in ("iris", "wine", "breast cancer")
    }
    if not quick:
        tables["digits 0 to 3"] = study_of(*datasets.load_digits(n_class=4, return_X_y=True))
    times, counts = [], []
    for name, study in tables.items():
        solved = SolvedStudy.of(study)
        shown = solved.with_plane().study
        times.append(Row("fit the plane", name, milliseconds(solved.with_plane), None))
        share = agreement(solved.trained, shown.slice, shown.places).share
        counts.append(Row("points that disagree with the plane", name, 100 * share, None, "%"))
        yield from (times[-1], counts[-1])
    cases, worst = f"{len(tables)} tables", max(counts, key=lambda row: row.ours)
    yield all_under("fit the plane", cases, times, 300)
    mean = statistics.mean(row.ours for row in counts)
    yield Row(worst.work, f"{cases}, arithmetic mean", mean, None, "%", ceiling=5, worst=worst)

    window = three_views()
    paints, fitted = Paints(window), tables["breast cancer"]
    principal = replace(fitted, view=ViewOptions(slice=SliceChoice(plane="principal")))
    frames: dict[bool, list[float]] = {True: [], False: []}
    # Alternate between the two, so that noise affects both equally.
    for study in (fitted, principal) * (1 if quick else 4):
        frames[study is fitted] += slider_times(window, paints, study)
    ours, baseline = (1000 * statistics.median(frames[each]) for each in (True, False))
    # The target allows 10%, which is the noise of this benchmark.
    yield Row("C slider in the fitted plane", "breast cancer, 569 × 30", ours, baseline, target=0.9)
    close(window)
