import re
import threading
from dataclasses import replace
from inspect import getsource

import pytest

from kernelstudio.explain import diagnoses
from kernelstudio.explain.advice import suggest
from kernelstudio.explain.fault_reasons import REASONS
from kernelstudio.gui.state.suggester import Suggester
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from tests.gui.window.driving import click

MELONS = Study.of_preset(PresetChoice("watermelon"), Settings(values={"gamma": 0.5}))


@pytest.fixture
def window(qtbot, open_window):
    window = open_window(MELONS)
    qtbot.waitUntil(window.status.suggestions.buttons[0].isVisible, timeout=60_000)
    return window


def test_every_diagnosis_has_a_reason():
    assert {*re.findall(r'Diagnosis\(\s*"(.+?)"', getsource(diagnoses))} == {*REASONS}


def test_a_fault_is_explained_on_request_and_its_fix_ends_it(qtbot, window, solved):
    status, line, achieved = window.status, window.explanation, []
    window.bench.achieved.connect(achieved.append)
    assert "The model predicts the same class" in status.text() and not line.isVisible()
    assert " ms" not in status.text() and status.figures.note.endswith(" ms.")
    click(qtbot, status.why)
    assert line.words.text() == REASONS["one-class"]
    click(qtbot, status.suggestions.buttons[0])
    solved(window.bench)
    assert line.words.text().startswith("No problem was found.") and achieved == ["fix-tried"]
    click(qtbot, status.why)
    assert not line.isVisible() and not status.why.isVisible()


def test_a_hidden_answer_is_not_explained(window, solved):
    window.explanation.open(True)
    window.bench.set_view(replace(window.bench.study.view, hides_answer=True))
    solved(window.bench)
    assert window.explanation.words.text() == ""
    assert not window.status.suggestions.buttons[0].isVisible()


def test_a_scene_keeps_the_explanation_and_a_presentation_offers_the_fix(qtbot, window, solved):
    window.explanation.open(True)
    scene = window.scenes.as_scene()
    assert scene.tool == "diagnoses"
    window.explanation.open(False)
    window.arrange_for(scene)
    window.present(True)
    solved(window.bench)
    assert window.explanation.words.text().startswith("The model predicts the same class")
    assert window.explanation.suggestions.buttons[0].isVisible() and not window.dock.name


def test_a_fix_for_an_older_study_does_not_undo_a_newer_edit(window):
    bench = window.bench
    bench.edit("add", bench.study.with_dataset(bench.study.dataset.added((0.5, 0.5), 0)))
    window.status.suggestions.buttons[0].click()
    assert len(bench.study.dataset) == 18


def test_nothing_is_tried_or_offered_until_a_drag_ends(qtbot, window, solved, monkeypatch):
    bench, suggester, tried = window.bench, Suggester.of(window.bench), []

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
    qtbot.waitUntil(lambda: bool(suggester.suggestions), timeout=60_000)
    ((dataset, thread),) = tried
    assert dataset == bench.study.dataset and thread is not threading.main_thread()


@pytest.mark.parametrize(
    ("preset", "settings", "words"),
    [
        ("empty", Settings(), "There is no further explanation"),
        ("xor", Settings("perceptron", "linear"), "that point cannot be on both sides"),
        ("spirals", Settings(space="linear"), "Some points are always misclassified"),
    ],
)
def test_a_poor_result_is_not_simply_called_fine(open_window, preset, settings, words):
    window = open_window(Study.of_preset(PresetChoice(preset), settings))
    window.explanation.open(True)
    assert words in window.explanation.words.text()
