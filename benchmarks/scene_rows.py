"""Times saving a lecture and capturing one more scene, with 30 and 300 scenes, in CPU time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from time import thread_time

from benchmarks.real_window import close, launch, settle
from benchmarks.table import Row
from kernelstudio.formats.study.study_file import dumps
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Study

FEW, MANY = 30, 300


def _lecture(count: int) -> Study:
    """Returns a study with `count` scenes, whose points differ only in the last point."""
    study = Study.of_preset(PresetChoice("moons", {"count": 200}))
    datasets = (study.dataset.moved([-1], [number / count, 0]) for number in range(count))
    return replace(study, scenes=tuple(Scene(study.with_dataset(each)) for each in datasets))


def _milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = thread_time()
        work()
        times.append(1000 * (thread_time() - began))
    return sorted(times)[1]


def rows(quick: bool) -> Iterator[Row]:
    window, saving, capturing = launch(), {}, {}
    for count in (FEW, MANY):
        lecture = _lecture(count)
        saving[count] = _milliseconds(lambda lecture=lecture: dumps(lecture)) / count
        window.document.reset(lecture)
        settle(window)
        capturing[count] = _milliseconds(window.scenes.capture.trigger)
        assert len(window.bench.scenes) > count
    case = f"for each of {MANY} scenes, against each of {FEW}"
    yield Row("save a lecture", case, saving[MANY], saving[FEW], target=1 / 1.5)
    case = f"after {MANY} scenes, against after {FEW}"
    yield Row("capture a scene", case, capturing[MANY], capturing[FEW], ceiling=50)
    close(window)
