import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.formats.opening import open_source
from kernelstudio.gui.export.export_dialog import ExportDialog
from kernelstudio.study import VIEW_NAMES

LEFT, LONG = Qt.MouseButton.LeftButton, 120_000


@pytest.fixture
def window(open_window):
    window = open_window()
    window.document.reset(EXAMPLES["lifting-xor"].study())
    return window


@pytest.fixture
def start_saving(qtbot, monkeypatch):
    def start(dialog, path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        qtbot.mouseClick(dialog.save_button, LEFT)

    return start


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)


def formats(dialog):
    return [dialog.form.kind.itemText(index) for index in range(dialog.form.kind.count())]


def test_a_sweep_plays_in_the_preview_and_is_saved(qtbot, window, start_saving, tmp_path):
    window.document.reset(EXAMPLES["moons"].study())
    dialog = window.exporting.export_views(["original"])
    animation, player = dialog.animation, dialog.player
    assert formats(dialog) == ["PNG", "SVG", "PDF"]
    animation.select("gamma=")
    assert formats(dialog) == ["GIF", "PDF", "HTML"]
    assert not dialog.copy_button.isEnabled()
    for box, text in ((animation.start, "0,5"), (animation.end, "8"), (animation.frames, "3")):
        type_into(qtbot, box, text)
    qtbot.waitUntil(lambda: len(player.frames) == 3 and player.slider.value() > 0, timeout=LONG)
    qtbot.keyClick(player.slider, Qt.Key.Key_Home)
    assert not player.play.isChecked()
    assert dialog.preview.image == player.frames[0] != player.frames[2]
    assert dialog.message.text() == "A GIF of 3 frames, each 999 × 922 pixels"

    study, path = window.bench.study, tmp_path / "sweep.gif"
    with qtbot.waitSignal(dialog.accepted, timeout=LONG):
        start_saving(dialog, path)
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.size) == (3, (999, 922))
    assert open_source(path).settings == study.settings == window.bench.study.settings


def test_a_wrong_choice_is_explained_and_cannot_be_saved(qtbot, window):
    window.document.reset(EXAMPLES["moons"].study())
    dialog = window.exporting.export_views(VIEW_NAMES)
    dialog.animation.select("C=")
    type_into(qtbot, dialog.animation.start, "-1")
    assert dialog.message.text().startswith("C must be a number from")
    assert not dialog.save_button.isEnabled()
    dialog.animation.select("turn")
    assert dialog.form.options.views == ("lifted",)
    assert dialog.save_button.isEnabled()
    dialog.animation.select("")
    assert dialog.copy_button.isEnabled() and not dialog.player.isVisible()
    dialog.reject()


def test_the_lift_tool_exports_its_story_and_tells_the_lesson(
    qtbot, window, start_saving, tmp_path
):
    window.open_tool("lift")
    qtbot.waitUntil(window.dock.page.save.isEnabled, timeout=LONG)
    qtbot.mouseClick(window.dock.page.save, LEFT)
    dialog = window.findChild(ExportDialog)
    type_into(qtbot, dialog.animation.frames, "4")
    with qtbot.waitSignal(window.bench.achieved, timeout=LONG) as done:
        start_saving(dialog, tmp_path / "lift.gif")
    assert done.args == ["gif-exported"]
    with Image.open(tmp_path / "lift.gif") as gif:
        assert (gif.n_frames, gif.info["loop"]) == (4, 0)
        start = np.array(gif.convert("RGB"), dtype=int)
        gif.seek(2)
        assert np.abs(start - np.array(gif.convert("RGB"))).mean() > 3


def test_cancel_stops_the_work_and_leaves_the_old_file(qtbot, window, start_saving, tmp_path):
    path = tmp_path / "turn.gif"
    path.write_bytes(b"old")
    dialog = window.exporting.export_views(["lifted"])
    dialog.animation.select("turn")
    type_into(qtbot, dialog.animation.frames, "48")
    cancel = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Cancel)
    dialog.progress.valueChanged.connect(lambda value: value > 0 and cancel.click())
    with qtbot.waitSignal(dialog.rejected, timeout=LONG):
        start_saving(dialog, path)
        assert dialog.progress.isVisible()
    with qtbot.assertNotEmitted(window.bench.noticed, wait=1500):
        pass
    assert path.read_bytes() == b"old"


def test_a_file_that_cannot_be_written_is_explained(qtbot, window, start_saving, tmp_path):
    dialog = window.exporting.export_views(["lifted"])
    dialog.animation.select("turn")
    type_into(qtbot, dialog.animation.frames, "2")
    start_saving(dialog, tmp_path / "no such folder" / "turn.gif")
    qtbot.waitUntil(lambda: dialog.message.text().startswith("Cannot write"), timeout=LONG)
    assert dialog.save_button.isEnabled() and not dialog.progress.isVisible()
    dialog.reject()
