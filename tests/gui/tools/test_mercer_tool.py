import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.mercer.figure import LIVE_LIMIT
from tests.gui.tools.hand import marked

pytestmark = pytest.mark.usefixtures("synchronous")
XOR = PresetChoice("xor").dataset()


@pytest.fixture
def opened(qtbot, bench, open_tool, solved):
    def open_on(dataset, settings):
        bench.reset(Study(dataset, settings))
        solved(bench)
        return open_tool("mercer")

    return open_on


def click(qtbot, canvas, label, place):
    qtbot.waitUntil(lambda: bool(canvas.figure.axes) and not canvas.is_drawing)
    axes = next(axes for axes in canvas.figure.axes if axes.get_label() == label)
    x, y = axes.transData.transform(place)
    position = QPoint(round(x), round(canvas.height() - y))
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=position)


def test_tanh_is_reported_as_not_a_kernel(opened, achieved):
    tool = opened(Dataset.of_classes((1, 0), (2, 0)), Settings("soft", "sigmoid", {"coef0": 0}))
    assert tool.finding.verdict.headline.startswith("Not a valid kernel")
    assert "v in the picture gives −0.0909" in tool.finding.verdict.advice
    assert set(achieved) == {"witness-found"}
    assert sorted(marked(tool, "above-0") + marked(tool, "below-0")) == [[1, 0], [2, 0]]


def test_a_pass_is_called_evidence_and_not_proof(opened, achieved):
    tool = opened(PresetChoice("circles").dataset(), Settings())
    assert "not a proof" in tool.finding.verdict.advice
    assert "0 apart from rounding" in tool.facts.text()
    assert set(achieved) == {"kernel-passed"}


def test_a_candidate_that_cannot_be_solved_can_still_be_inspected(qtbot, bench, opened, achieved):
    tool = opened(XOR, Settings())
    qtbot.keyClick(tool.candidates, Qt.Key.Key_End)
    qtbot.waitUntil(lambda: "asymmetry-found" in achieved)
    assert "points 2 and 3" in tool.finding.verdict.advice
    assert "not symmetric" in bench.live.solved.refusal


def test_a_click_on_an_entry_selects_its_two_points(qtbot, bench, opened):
    tool = opened(XOR, Settings(space="polynomial"))
    click(qtbot, tool.canvas, "gram", (3, 0))  # the rows are points 2, 3, 1, 4
    assert bench.selection.tolist() == [1, 3]
    assert "K[2, 4] = 4" in tool.facts.text()


def test_past_its_limit_it_tests_a_sample_and_says_so(opened):
    tool = opened(PresetChoice("blobs", {"count": 1500}).dataset(), Settings(space="linear"))
    assert len(np.unique(tool.inspection.rows)) == LIVE_LIMIT
    assert "Only 1,000 of the 1,500" in tool.facts.text()


@pytest.mark.parametrize(
    ("dataset", "formula", "cause"),
    [(Dataset(), "x·z", "no points"), (XOR, "1/(x·z)", "point 1 (0, 0)"), (XOR, "x·", "missing")],
)
def test_what_cannot_be_tested_gets_a_sentence(opened, dataset, formula, cause):
    tool = opened(dataset, Settings(space="typed-kernel", formula=formula))
    assert cause in tool.notice.text.text()
    assert tool.inspection is None


def test_the_words_follow_a_drag_and_the_picture_catches_up_when_it_ends(qtbot, bench, opened):
    tool = opened(XOR, Settings(space="linear"))
    bench.begin_gesture("Move")
    bench.edit("Move", bench.study.with_dataset(XOR.moved([1, 2], [(2, 2), (3, 3)])))
    qtbot.waitUntil(lambda: "Rank 1 of 4" in tool.facts.text())
    bench.end_gesture()

    def largest_entry():
        return max(
            (axes.images[0].get_array().max() for axes in tool.canvas.figure.axes[:1]), default=0
        )

    qtbot.waitUntil(lambda: largest_entry() == 18)
