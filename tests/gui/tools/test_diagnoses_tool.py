import threading

import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import Qt

from kernelstudio.explain.advice import suggest
from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.state.suggester import Suggester
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from kernelstudio.tools.diagnoses.page import DiagnosesTool

MELONS = Study.of_preset(PresetChoice("watermelon"), Settings(values={"gamma": 0.5}))


@pytest.fixture
def tool(qtbot, bench):
    tool = DiagnosesTool(bench)
    qtbot.addWidget(tool)
    tool.show()
    return tool


def offered(tool):
    return [name for name, card in tool.cards.items() if card.buttons[0].isVisible()]


def test_a_fault_comes_first_with_its_fix_and_goes_once_that_is_tried(qtbot, tool, bench, achieved):
    bench.reset(MELONS)
    qtbot.waitUntil(lambda: offered(tool) == ["one-class"])
    qtbot.mouseClick(tool.cards["one-class"].buttons[0], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: tool.all_clear.verdict.headline == "No fault found")
    assert offered(tool) == [] and achieved == ["fix-tried"]
    bench.history.undo()
    assert bench.study.settings == MELONS.settings


def test_standardising_leaves_the_points_in_their_own_units(qtbot, tool, bench):
    moons = PresetChoice("moons", {"count": 60}).dataset()
    bench.reset(Study(Dataset.binary(moons.points * (1, 1e4), moons.labels)))
    qtbot.waitUntil(lambda: "scales" in offered(tool))
    qtbot.waitUntil(lambda: tool.cards["scales"].y() < tool.cards["one-class"].y())
    qtbot.mouseClick(tool.cards["scales"].buttons[0], Qt.MouseButton.LeftButton)
    assert bench.study.settings.standardise
    assert bench.study.dataset.points == pytest.approx(moons.points * (1, 1e4))


def test_a_fix_for_an_older_study_does_not_undo_a_newer_edit(qtbot, tool, bench):
    bench.reset(MELONS)
    qtbot.waitUntil(lambda: offered(tool) == ["one-class"])
    bench.edit("add", bench.study.with_dataset(bench.study.dataset.added((0.5, 0.5), 0)))
    tool.cards["one-class"].buttons[0].click()
    assert len(bench.study.dataset) == 18


def test_nothing_is_tried_or_offered_until_a_drag_ends(qtbot, tool, bench, solved, monkeypatch):
    bench.reset(MELONS)
    qtbot.waitUntil(lambda: offered(tool) == ["one-class"])
    suggester, tried = Suggester.of(bench), []

    def watched(shown, progress):
        tried.append((shown.study.dataset, threading.current_thread()))
        return suggest(shown, progress)

    monkeypatch.setattr("kernelstudio.gui.state.suggester.suggest", watched)
    bench.begin_gesture("move")
    for x in (0.7, 0.71, 0.72):
        bench.edit("move", bench.study.with_dataset(bench.study.dataset.moved([0], (x, 0.46))))
        solved(bench)
        assert suggester.suggestions == ()
    bench.end_gesture()
    qtbot.waitUntil(lambda: bool(suggester.suggestions))
    ((dataset, thread),) = tried
    assert dataset == bench.study.dataset and thread is not threading.main_thread()


def test_no_result_is_not_called_fine(qtbot, tool):
    qtbot.waitUntil(lambda: tool.all_clear.verdict.headline == "No points yet")


@pytest.mark.parametrize(
    ("preset", "headline"),
    [
        ("xor", "Not separable: the perceptron cannot converge"),
        ("li-hang-3", "Separable, but stopped early"),
    ],
)
def test_a_perceptron_that_has_not_converged_is_not_called_fine(
    qtbot, tool, bench, preset, headline
):
    settings = Settings("perceptron", "linear", {"update_limit": 3})
    bench.reset(Study.of_preset(PresetChoice(preset), settings))
    qtbot.waitUntil(lambda: tool.all_clear.verdict.headline == headline)


@pytest.mark.parametrize("size", [(6, 5), (1.2, 1.2)])
def test_the_export_holds_the_finding_with_names_as_typed(qtbot, tool, bench, size):
    named = Dataset.binary(
        MELONS.dataset.points, MELONS.dataset.labels, class_names=("$a_$ <b>", "b")
    )
    bench.reset(MELONS.with_dataset(named))
    qtbot.waitUntil(lambda: offered(tool) == ["one-class"])
    figure = Figure(size)
    tool.painter()(figure, LIGHT)
    figure.draw_without_rendering()
    words = " ".join(text.get_text() for text in reversed(figure.texts))
    assert (
        words.startswith("Every training point gets one class, “$a_$ <b>”.") and "γ = 20" in words
    )
    assert max(text.get_window_extent().x1 for text in figure.texts) <= figure.bbox.width


def test_a_line_through_spirals_gets_no_green_tick(qtbot, tool, bench, solved):
    bench.reset(Study.of_preset(PresetChoice("spirals"), Settings(space="linear")))
    solved(bench)
    count = len(bench.live.solved.classifier.mistakes)
    qtbot.waitUntil(lambda: f"It makes {count} mistakes." in tool.all_clear.verdict.advice)
    assert tool.all_clear.verdict.tone == "plain"
