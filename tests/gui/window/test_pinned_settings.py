"""Comparing the current settings with pinned ones."""

import pytest
from PySide6.QtCore import Qt
from sklearn.svm import SVC

from kernelstudio.explain.panel_words import panel_results
from kernelstudio.figures.export.printout import draw
from kernelstudio.formats.lessons.lesson_file import load_lesson
from kernelstudio.formats.study import study_file
from kernelstudio.learning.analysis.cross_validation import cross_validated
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import FigureOptions, Study
from tests.gui.window.reading import lettering

pytestmark = pytest.mark.usefixtures("synchronous")
MOONS = PresetChoice("moons", {"count": 30, "noise": 0.3})


@pytest.fixture
def pinned(qtbot, open_window):
    """Opens a study, pins its settings, makes a change, and returns the window."""

    def pin(study, change):
        window = open_window(study)
        window.views.pin.trigger()
        window.bench.edit("", change(window.bench.study))
        qtbot.waitUntil(lambda: window.bench.live.is_current)
        return window

    return pin


def with_values(**values):
    return lambda study: study.with_settings(study.settings.with_values(**values))


def results(window):
    return [
        " · ".join(each)
        for each in panel_results([c.view.solved for c in window.views.grid.area.canvases])
    ]


def test_both_panels_have_the_scores_of_their_own_settings(pinned):
    window = pinned(
        Study.of_preset(MOONS, Settings(values={"gamma": 50, "C": 100})), with_values(gamma=0.5)
    )
    dataset, headings = window.bench.study.dataset, window.views.grid.area.headings
    assert headings[0].title.text().startswith("Pinned: γ = 50, C = 100,")
    assert headings[1].title.text().startswith("Current: γ = 0.5, C = 100,")
    for heading, gamma in zip(headings, (50, 0.5), strict=True):
        right = (
            SVC(C=100, gamma=gamma)
            .fit(dataset.points, dataset.labels)
            .score(dataset.points, dataset.labels)
        )
        held_out = cross_validated(dataset, Settings(values={"gamma": gamma, "C": 100})).accuracy
        assert heading.result.text().startswith(
            f"accuracy {right:.0%} in training, {held_out:.0%} cross-validated"
        )


def test_margins_are_given_only_when_both_are_in_one_feature_space(pinned):
    study = Study.of_preset(MOONS)
    assert all("margin" in each for each in results(pinned(study, with_values(C=5))))
    assert not any("margin" in each for each in results(pinned(study, with_values(gamma=5))))


def test_a_pinned_formula_stays_and_a_click_brings_it_back(qtbot, pinned):
    study = Study.of_preset(MOONS).with_space("typed-lift", "x1^3")
    window = pinned(study, lambda study: study.with_space("typed-lift", "x1 x2"))
    first = window.views.grid.area.canvases[0]
    assert first.view.solved.study.settings.formula == "x1^3"
    qtbot.keyClick(first, Qt.Key.Key_Space)
    assert window.bench.study.settings == study.settings


def test_a_pin_is_saved_and_exported_with_its_scores(pinned, tmp_path):
    window = pinned(Study.of_preset(MOONS, Settings(values={"gamma": 12.5})), with_values(gamma=1))
    study_file.save(window.bench.study, tmp_path / "pinned.kstudio")
    assert (
        study_file.loads((tmp_path / "pinned.kstudio").read_bytes()).view.vary
        == window.bench.study.view.vary
    )
    words = " ".join(lettering(draw(window.bench.live.solved, FigureOptions(("original",)))))
    assert "Pinned: γ = 12.5, C = 1" in words
    assert all(each.split(" · ")[0] in words for each in results(window))


def test_a_point_of_weight_zero_is_in_neither_score(pinned):
    points = [[-2, 0], [-1, 0], [1, 0], [2, 0], [-3, 0]]
    dataset = Dataset.binary(points, [-1, -1, 1, 1, 1], weights=[1, 1, 1, 1, 0])
    window = pinned(Study(dataset, Settings(space="linear")), with_values(C=5))
    assert results(window)[1].startswith("accuracy 100% in training, 100% cross-validated")


def test_an_older_lesson_that_waits_for_the_pin_and_the_map_can_be_done(
    qtbot, open_window, tmp_path
):
    (tmp_path / "old.toml").write_text(
        'title = "Old"\n[[step]]\nsetup = { preset = "moons", count = 20 }\ntool = "overfitting"\n'
        'text = "a"\ntask = "b"\ndone_when = { did = ["solution-pinned", "best-picked"] }'
    )
    window = open_window(Study())
    window.start_lesson(load_lesson(tmp_path / "old.toml"))
    qtbot.waitUntil(window.views.compare.isChecked)
    for button in (window.views.grid.pin, window.views.grid.to_map):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    page = window.dock.page
    qtbot.waitUntil(lambda: page.best.isEnabled() and page.is_settled, timeout=60_000)
    page.best.click()
    qtbot.waitUntil(lambda: window.lessons.pane.attempt.is_done)
