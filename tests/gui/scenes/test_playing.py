import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from kernelstudio.formats.opening import open_source
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.window.main_window import MainWindow
from tests.gui.lessons.learner import Learner
from tests.gui.scenes.conftest import BOOK, SCENES, XOR

Key = Qt.Key


def press(someone, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(someone.window.windowHandle(), key, modifier)
    someone.settle()


@pytest.fixture
def speaker(you):
    press(you, Key.Key_F5)
    speaker = Learner(you.qtbot, MainWindow.opened[-1])
    you.wait(speaker.window.isActiveWindow)
    speaker.settle()
    return speaker


def test_a_clickers_keys_turn_pages_and_move_no_point(speaker):
    assert speaker.window.isFullScreen()
    route = [
        *(("PageUp", 0), ("PageDown", 1), ("Left", 0), ("Right", 1), ("Up", 0), ("Down", 1)),
        *(("Backspace", 0), ("Space", 1), ("End", 2), ("PageDown", 2), ("Home", 0)),
    ]
    for name, index in route:
        speaker.bench.select([0])
        speaker.window.views.original.setFocus()
        press(speaker, getattr(Key, f"Key_{name}"))
        scene, window = SCENES[index], speaker.window
        assert speaker.bench.study == scene.study and speaker.page.text.text() == scene.text
        assert (window.dock.name, window.views.maximised) == (scene.tool, scene.view)
        assert window.views.isVisible() != scene.tool_fills and speaker.pane.isVisible()
        assert not scene.tool or speaker.tool.tab.name == scene.tab


def test_a_scene_is_live_and_neither_it_nor_the_open_study_keeps_the_change(you, speaker):
    start = XOR.dataset.points[0]
    speaker.drag(start, 0.8 * start + 0.1)
    assert speaker.dataset != XOR.dataset
    for key in (Key.Key_Right, Key.Key_Left):
        press(speaker, key)
    press(speaker, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert speaker.bench.study == XOR
    speaker.drag(start, 0.8 * start + 0.1)
    QTest.keyClick(speaker.window.windowHandle(), Key.Key_Escape)
    assert MainWindow.opened == [you.window] and not appearance.is_large
    assert (you.bench.study, you.bench.scenes, you.bench.history.count()) == (BOOK, SCENES, 0)
    assert you.window.scenes.tray.isVisible()


def test_a_blank_screen_is_black_and_the_next_key_only_ends_it(speaker):
    for key in (Key.Key_B, Key.Key_Period):
        press(speaker, key)
        picture = speaker.window.grab().toImage()
        assert picture.pixelColor(picture.rect().center()).name() == "#000000"
        press(speaker, Key.Key_PageDown)
        assert not speaker.pane.clicker.blank.isVisible() and speaker.pane.attempt.index == 0


def test_what_is_captured_while_playing_joins_the_lecture(you, speaker):
    speaker.click((0.3, 0.2))
    press(speaker, Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    assert you.bench.scenes[:3] == SCENES and len(you.bench.scenes[3].study.dataset) == 5


def test_a_value_can_be_typed_on_one_scene_after_another(speaker):
    for value in (5, 7, 9):
        speaker.window.kernel_panel.rows["C"].chosen.emit("C", value)
        assert speaker.value("C") == value
        press(speaker, Key.Key_PageDown)


def test_saving_while_playing_saves_the_lecture_with_its_scenes(you, speaker, tmp_path):
    you.window.document.save(path := tmp_path / "lecture.kstudio")
    press(speaker, Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    press(speaker, Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    assert len(open_source(path).scenes) == 4 and not you.window.document.is_modified


def test_a_capture_joins_the_lecture_after_the_windows_are_rebuilt(you, speaker):
    speaker.window.rebuild_all()
    you.wait(lambda: not {you.window, speaker.window} & {*MainWindow.opened})
    (player,) = (each for each in MainWindow.opened if each.lessons.is_running)
    player.scenes.capture.trigger()
    assert (len(you.bench.scenes), player.bench.scenes) == (4, ())


def test_the_keys_go_to_the_points_after_a_lesson_and_after_new(you):
    you.window.document.reset(BOOK)
    you.window.start_lesson(you.window.lessons.bundled()[0])
    you.settle()
    you.pane.next.setFocus()
    you.press(you.pane.dismiss)
    assert you.window.focusWidget() is you.window.views.original
    you.window.kernel_panel.space.setFocus()
    press(you, Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    assert you.window.focusWidget() is you.window.views.original


def test_next_and_back_stay_put_whatever_their_words_or_the_step(you):
    you.window.document.reset(BOOK)
    you.window.start_lesson(you.window.lessons.bundled()[0])
    pane, places, words = you.pane, set(), set()
    for _ in range(len(pane.attempt.lesson.steps) + 1):
        you.settle()
        places.add(tuple((b.mapToGlobal(QPoint()), b.size()) for b in (pane.back, pane.next)))
        words.add(pane.next.text())
        you.press(pane.next)
    assert words == {"Next", "Next lesson"} and len(places) == 1


def test_the_clicker_turns_a_lessons_steps_only_in_a_presentation(you):
    you.window.document.reset(BOOK)
    you.window.start_lesson(you.window.lessons.bundled()[0])
    press(you, Key.Key_PageDown)
    assert you.pane.attempt.index == 0
    press(you, Key.Key_F5)
    press(you, Key.Key_PageDown)
    assert you.pane.attempt.index == 1
