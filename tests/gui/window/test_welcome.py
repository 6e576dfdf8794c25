import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider

from kernelstudio.gui.files import file_actions
from tests.gui.window.driving import click

pytestmark = pytest.mark.usefixtures("synchronous")

CONTROLS_OF_1_0 = 40  # counted in the same way


@pytest.fixture
def launch(open_window, solved):
    def launched():
        window = open_window()
        window.welcome.offer()
        solved(window.bench)
        return window

    return launched


def controls(window):
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    return [each for kind in kinds for each in window.findChildren(kind) if each.isVisible()]


def test_the_first_screen_has_no_more_controls_than_the_first_releases(launch):
    window = launch()
    assert set(window.welcome.buttons) <= set(controls(window))
    assert len(controls(window)) <= CONTROLS_OF_1_0


def test_placing_your_own_points_starts_from_an_empty_plane(qtbot, launch):
    window = launch()
    click(qtbot, window.welcome.buttons[0])
    assert len(window.bench.study.dataset) == 0 and not window.welcome.isVisible()
    qtbot.waitUntil(lambda: window.bench.live.is_current)
    click(qtbot, window.views.original)
    assert len(window.bench.study.dataset) == 1


def test_the_first_lesson_is_one_click_away(qtbot, launch):
    window = launch()
    click(qtbot, window.welcome.buttons[1])
    assert window.lessons.pane.attempt.lesson.name == window.lessons.bundled()[0].name
    assert not window.welcome.isVisible()


def test_the_offer_stays_until_data_is_really_opened(qtbot, launch, monkeypatch, tmp_path):
    window, path = launch(), tmp_path / "mine.csv"
    path.write_text("x1,x2,class\n0.5,1.5,a\n1.5,0.5,b\n2.5,2.5,a\n3.5,0.2,b\n")
    answers = [None, path]
    monkeypatch.setattr(file_actions, "file_to_open", lambda *_: answers.pop(0))
    click(qtbot, window.welcome.buttons[2])
    assert window.welcome.isVisible()
    click(qtbot, window.welcome.buttons[2])
    assert len(window.bench.study.dataset) == 4 and not window.welcome.isVisible()


def test_the_offer_goes_for_good_at_the_first_edit_and_moves_no_view(qtbot, launch, solved):
    window = launch()
    canvas, size = window.views.original, window.views.original.size()
    click(qtbot, canvas, canvas.rect().center() * 0.5)
    solved(window.bench)
    assert not window.welcome.isVisible() and canvas.size() == size
    qtbot.waitUntil(window.menus.toolbar.widgetForAction(window.menus.undo).isVisible)
    assert not launch().welcome.isVisible()
