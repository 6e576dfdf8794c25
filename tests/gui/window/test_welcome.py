import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider

from kernelstudio.gui.files import file_actions
from tests.gui.window.driving import click
from tests.gui.window.reading import words_of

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


def test_the_introduction_is_above_the_views_and_is_true_of_the_first_picture(launch):
    window = launch()
    welcome, canvas = window.welcome, window.views.original
    assert welcome.mapToGlobal(welcome.rect().bottomLeft()).y() < canvas.mapToGlobal(QPoint()).y()
    assert "No straight line can separate" in " ".join(filter(None, words_of(welcome)))
    assert tuple(window.bench.live.solved.separability) == (False, True)
    assert window.bench.study.settings.kernel_kind.is_lift


def test_the_introduction_can_be_closed(qtbot, launch):
    window = launch()
    click(qtbot, window.welcome.dismiss)
    assert not window.welcome.isVisible() and not launch().welcome.isVisible()


def test_the_offer_goes_for_good_after_the_first_drag_and_never_during_it(qtbot, launch, solved):
    window = launch()
    canvas, size = window.views.original, window.views.original.size()
    x, y = canvas.view.pixel_positions()[0]
    place = QPoint(round(x), round(canvas.height() - y))
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=place)
    qtbot.mouseMove(canvas, place + QPoint(30, 0))
    solved(window.bench)
    assert window.bench.in_gesture and window.welcome.isVisible() and canvas.size() == size
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=place + QPoint(30, 0))
    assert not window.welcome.isVisible()
    qtbot.waitUntil(window.menus.toolbar.widgetForAction(window.menus.undo).isVisible)
    assert not launch().welcome.isVisible()
