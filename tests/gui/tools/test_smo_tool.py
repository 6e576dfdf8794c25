from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import Qt

from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study, ViewOptions
from tests.gui.tools.hand import marked

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton
THREE = Study.of_preset(PresetChoice("li-hang-3"), Settings("soft", "linear", {"C": 0.1}))
MOONS = Study.of_preset(PresetChoice("moons", {"count": 30}), Settings(values={"C": 10}))
TWINS = Dataset.of_classes([(1, 1), (2, 3)], [(1, 1)])


@pytest.fixture
def opened(qtbot, bench, open_tool):
    def open_on(study):
        bench.reset(study)
        tool = open_tool("smo")
        return tool, tool

    return open_on


def exported(tool):
    figure = Figure()
    tool.exported()(figure, LIGHT)
    return figure


def test_a_clipped_step_is_written_out_and_drawn_where_its_numbers_say(qtbot, opened, settle):
    tool, page = opened(THREE)
    assert page.working_text.text().splitlines()[3:] == [
        "    = 18 + 2 − 2·6 = 8",
        "Best value before clipping: λ₃ + y₃(E₁ − E₃)/η",
        "    = 0 + 2/8 = 1/4",
        "Clipped to the allowed range [L, H] = [0, 1/10]: λ₃ ← 1/10",
        "To keep Σλy = 0: λ₁ ← 0 − (0 − 1/10) = 1/10",
    ]
    assert marked(page, "chosen") == [[3, 3], [1, 1]]
    lines = [line for axes in exported(tool).axes for line in axes.lines]
    drawn = {line.get_label(): line.get_xydata().tolist() for line in lines}
    assert [drawn[name] for name in ("now", "next", "before clipping")] == [
        [pytest.approx([place, place])] for place in (0, 0.1, 0.25)
    ]
    qtbot.mouseClick(page.player.forward, LEFT)
    assert "This is the exact solution" in settle(tool).working_text.text()
    qtbot.mouseClick(page.player.back, LEFT)
    assert settle(tool).state_text.text().startswith("At the start")


def test_the_last_step_is_owned_to_be_the_solvers_and_follows_a_moved_point(
    qtbot, bench, opened, settle
):
    tool, page = opened(MOONS)
    qtbot.mouseClick(page.player.to_end, LEFT)
    assert "not a step of SMO" in settle(tool).working_text.text()
    bench.edit("", MOONS.with_dataset(MOONS.dataset.moved([0], [(0.4, 0.2)])))
    shown = settle(tool).answer
    assert np.array_equal(shown.run.fit(shown.position).decision, bench.live.solved.fit.decision)
    qtbot.mouseClick(page.player.back, LEFT)
    assert "has not reached" in settle(tool).working_text.text()


def test_the_pair_in_focus_keeps_the_studys_numbers_and_its_weights(opened):
    points = np.array([(5, 5), (0, 0), (0, 1), (1, 0)], dtype=float)
    dataset = Dataset(points, np.array([0, 1, 1, 2]), ("a", "b", "c"))
    settings = Settings("soft", "linear", class_weights=(("b", 0.5),))
    _, page = opened(Study(dataset, settings, ViewOptions(pair=Pair(1, 2))))
    assert "points i = 4 and j = 2" in page.working_text.text()
    assert "[0, 1/2]: λ₂ ← 1/2" in page.working_text.text()


@pytest.mark.parametrize(
    ("study", "words"),
    [
        (Study(TWINS), "η ≤ 0"),
        (Study(TWINS, Settings("hard")), "no maximum"),
        (replace(THREE, settings=Settings("hard", "linear")), "[L, H] = [0, ∞]"),
        (Study(TWINS.subset([0, 1])), "both classes"),
        (THREE.with_model("logistic"), "the hard-margin or the soft-margin SVM"),
    ],
)
def test_an_awkward_study_is_explained_in_the_figure_too(qtbot, bench, opened, study, words):
    tool, _ = opened(THREE)
    bench.load("", study)
    qtbot.waitUntil(lambda: words in " ".join(text.get_text() for text in exported(tool).texts))


def test_after_the_last_step_the_box_shows_that_step(qtbot, opened, settle):
    _, page = opened(THREE)
    qtbot.mouseClick(page.player.forward, LEFT)
    lines = [line for axes in exported(settle(page)).axes for line in axes.lines]
    drawn = {line.get_label(): line.get_xydata().tolist() for line in lines}
    assert [drawn["before"], drawn["now"]] == [[[0, 0]], [pytest.approx([0.1, 0.1])]]


def test_the_pair_is_marked_at_its_own_points_when_the_features_are_standardised(opened):
    dataset = replace(THREE.dataset, points=THREE.dataset.points * (10, 1000) + 5)
    _, page = opened(Study(dataset, replace(THREE.settings, standardise=True)))
    assert marked(page, "chosen") == pytest.approx(dataset.points[[0, 2]])
    assert "standardised units" in page.sketchpad.canvas.view.caption()
