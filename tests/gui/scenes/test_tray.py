from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from kernelstudio.commands.examples import OPENING
from kernelstudio.display import Annotations
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study import study_file
from kernelstudio.formats.study.document import scenes_size
from kernelstudio.formats.study.study_file import loads
from kernelstudio.gui.scenes.scene_export import SceneExport
from kernelstudio.gui.state.autosave import app_folder
from kernelstudio.gui.widgets import prompts
from kernelstudio.study import Camera
from tests.gui.lessons.learner import LEFT
from tests.gui.scenes.conftest import BOOK, SCENES, XOR

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def press(you, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(you.window.windowHandle(), key, modifier)


def texts(you):
    return " ".join(scene.text for scene in you.bench.scenes)


def middle(you, row):
    strip = you.window.scenes.tray.strip
    return strip.visualItemRect(strip.item(row)).center()


def choose(you, row):
    strip = you.window.scenes.tray.strip
    you.qtbot.mouseClick(strip.viewport(), LEFT, pos=middle(you, row))
    strip.setFocus()


def test_one_key_captures_what_the_window_shows_and_brings_the_tray(you):
    window, bench = you.window, you.bench
    window.document.reset(BOOK)
    assert not window.scenes.tray.isVisible()
    bench.edit("", replace(bench.study, annotations=Annotations("Title")))
    bench.set_view(replace(bench.study.view, camera=Camera(50, 5), layers=frozenset({"w"})))
    window.open_tool("dual")
    window.dock.pane.show_tab("f")
    you.settle()
    press(you, Key.Key_K, CTRL)
    (scene,) = bench.scenes
    assert (scene.study, scene.tool, scene.tab, scene.view) == (
        bench.study,
        "dual",
        "f",
        "original",
    )
    assert len(scene.study.multipliers) == 3 and window.scenes.tray.isVisible()
    window.dock.fill(True)
    assert window.scenes.as_scene().tool_fills and not scene.tool_fills
    window.dock.fill(False)
    press(you, Key.Key_Z, CTRL)
    assert not bench.scenes and not window.scenes.tray.isVisible()


def test_a_drag_and_the_keys_reorder_scenes_and_undo_puts_them_back(you):
    you.sweep(you.window.scenes.tray.strip.viewport(), middle(you, 0), middle(you, 2))
    assert texts(you) == "two three one"
    choose(you, 1)
    for _ in range(2):
        press(you, Key.Key_Left, CTRL)
    assert texts(you) == "three two one"
    assert you.window.scenes.tray.strip.item(0).text() == "1  three"
    for _ in range(2):
        press(you, Key.Key_Z, CTRL)
    assert you.bench.scenes == SCENES and not you.window.document.is_modified


def test_delete_in_the_tray_takes_the_scene_and_leaves_the_selected_point(you):
    you.bench.select([0])
    choose(you, 2)
    press(you, Key.Key_Delete)
    assert texts(you) == "one two" and you.dataset == BOOK.dataset
    press(you, Key.Key_Z, CTRL)
    assert you.bench.scenes == SCENES


def test_typed_text_is_kept_at_once_and_is_one_undo_step(you):
    choose(you, 1)
    press(you, Key.Key_F2)
    you.qtbot.keyClicks(you.window.focusWidget(), "<b>2")
    assert texts(you) == "one <b>2 three"
    press(you, Key.Key_Return)
    press(you, Key.Key_Z, CTRL)
    assert you.bench.scenes == SCENES and you.window.scenes.tray.text.text() == "two"


def test_a_click_only_selects_so_update_takes_what_is_in_the_window(you):
    tray = you.window.scenes.tray
    choose(you, 0)
    you.press(tray.buttons[tray.retake])
    assert you.bench.scenes[0] == replace(SCENES[0], study=BOOK)


def test_a_double_click_goes_to_the_scene_and_undo_returns(you):
    choose(you, 2)
    you.qtbot.mouseDClick(you.window.scenes.tray.strip.viewport(), LEFT, pos=middle(you, 2))
    assert you.bench.study == SCENES[2].study and you.window.views.maximised == "support"
    press(you, Key.Key_Z, CTRL)
    assert you.bench.study == BOOK


def test_each_scene_gets_its_own_picture(you):
    thumbnails = you.window.scenes.tray.thumbnails
    you.wait(lambda: thumbnails.are_ready)
    one, two, three = (thumbnails.of(scene).toImage() for scene in SCENES)
    assert one != two != three != one


def test_scenes_and_their_file_outlast_an_example_and_are_autosaved(you, tmp_path):
    document, path = you.window.document, tmp_path / "lecture.kstudio"
    document.save(path)
    you.window.load_example(OPENING)
    press(you, Key.Key_K, CTRL)
    assert you.bench.scenes[:3] == SCENES and document.path == path and document.is_modified
    you.wait(lambda: list((app_folder() / "autosave").glob("*.kstudio")))
    (copy,) = (app_folder() / "autosave").glob("*.kstudio")
    assert loads(copy.read_bytes()).scenes == you.bench.scenes
    press(you, Key.Key_S, CTRL)
    assert loads(path.read_bytes()).scenes == you.bench.scenes


def test_a_scene_captured_during_a_lesson_stays_unsaved_work(you):
    window = you.window
    window.document.reset(XOR)
    window.start_lesson(window.lessons.bundled()[0])
    you.settle()
    press(you, Key.Key_K, CTRL)
    you.press(you.pane.next)
    you.press(you.pane.dismiss)
    assert len(you.bench.scenes) == 1 and window.document.is_modified


def test_the_tray_exports_a_worksheet_but_asks_before_replacing_its_key(you, tmp_path, monkeypatch):
    sheet, key = tmp_path / "a.pdf", tmp_path / "a-key.pdf"
    key.write_text("mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(sheet), ""))
    tray = you.window.scenes.tray
    you.press(tray.buttons[tray.export])
    dialog = you.window.findChild(SceneExport)
    you.qtbot.keyClick(dialog.arrangement, Key.Key_Down)
    you.wait(lambda: not dialog.preview.is_stale)
    assert dialog.page.maximum() == 7  # three questions, their answers, and one tool
    assert dialog.caption.isChecked() and not dialog.caption.isEnabled()
    if not dialog.embed.isChecked():
        you.press(dialog.embed)
    for answer in (prompts.Role.RejectRole, prompts.Role.DestructiveRole):
        assert key.read_text() == "mine" and not sheet.exists()
        monkeypatch.setattr(prompts, "ask", lambda *_, answer=answer: answer)
        you.press(dialog.save_button)
    you.wait(sheet.exists)
    assert len(open_source(key).scenes) == 3
    with pytest.raises(InputError, match="no study inside"):
        open_source(sheet)


def test_the_key_captures_from_a_text_box_too_and_leaves_its_text(you):
    box = you.window.scenes.tray.text
    box.setFocus()
    press(you, Key.Key_K, CTRL)
    assert [scene.text for scene in you.bench.scenes] == ["one", "two", "three", ""]


def test_a_scene_that_no_study_file_could_hold_is_refused(you, monkeypatch):
    press(you, Key.Key_K, CTRL)
    monkeypatch.setattr(study_file, "SCENES_LIMIT", scenes_size(you.bench.scenes))
    you.click((2, 2))
    with you.qtbot.waitSignal(you.bench.noticed) as notice:
        press(you, Key.Key_K, CTRL)
    assert len(you.bench.scenes) == 4 and "no room for this scene" in notice.args[0]
    with you.qtbot.waitSignal(you.bench.noticed):
        you.window.scenes.tray.strip.setCurrentRow(2)
        you.window.scenes.tray.retake.trigger()
    assert you.bench.scenes[2] == SCENES[2]
