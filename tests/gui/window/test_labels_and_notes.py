from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from kernelstudio.display import LONGEST_NOTE, Annotations, Callout
from kernelstudio.gui.annotations.note_edits import Handle

pytestmark = pytest.mark.usefixtures("synchronous")
Key, LEFT, SHIFT = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
NOTE = Callout("gap", (0.0, 0.0), (0.4, -0.9))


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def noted(window, solved):
    bench = window.bench
    bench.edit("", replace(bench.study, annotations=Annotations(notes=(NOTE,))))
    solved(bench)
    return window


def press(qtbot, window, key, modifier=Qt.KeyboardModifier.NoModifier):
    """Presses a key in the original view, and returns the dialog that opens, if any."""
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window.views.original, key, modifier)
    return QApplication.activeModalWidget()


def notes(window):
    return window.bench.study.annotations.notes


def test_labels_show_as_they_are_typed_and_undo_in_one_step(qtbot, window, solved):
    before, dialog = window.bench.study, press(qtbot, window, Key.Key_L)
    qtbot.keyClicks(dialog.title, "From $5 to $9")
    dialog.axes[0].setText("mass")
    dialog.classes[0].setText("+1")
    assert "already a class" in dialog.message.text()
    dialog.classes[1].setText("small")
    size = window.views.lifted.view.style.point_size(50)
    dialog.marker_size.setValue(200)
    solved(window.bench)
    assert window.views.panes["original"].title.text() == "From $5 to $9"
    assert window.views.original.view.frame.x_name == "mass"
    assert window.bench.study.dataset.class_names == ("+1", "small")
    for pane in window.views.panes.values():
        assert pane.canvas.view.style.point_size(50) == 2 * size
    qtbot.keyClick(dialog.title, Key.Key_Return)
    window.bench.history.undo()
    assert window.bench.study == before


def test_escape_takes_the_labels_back(qtbot, window):
    before, dialog = window.bench.study, press(qtbot, window, Key.Key_L)
    qtbot.keyClicks(dialog.axes[1], "y")
    qtbot.keyClick(dialog, Key.Key_Escape)
    assert window.bench.study == before
    assert not window.bench.history.canUndo()


def test_a_note_is_added_moved_edited_and_deleted_by_keys_alone(qtbot, window):
    press(qtbot, window, Key.Key_PageDown)
    dialog = press(qtbot, window, Key.Key_C)
    qtbot.keyClicks(dialog.text, "first")
    qtbot.keyClick(dialog.text, Key.Key_Return)
    (added,) = notes(window)
    assert added.tip == pytest.approx(window.bench.study.places[0])
    press(qtbot, window, Key.Key_C, SHIFT)
    press(qtbot, window, Key.Key_Up)
    press(qtbot, window, Key.Key_C, SHIFT)
    press(qtbot, window, Key.Key_Left)
    assert notes(window)[0].place[1] > added.place[1]
    assert notes(window)[0].tip[0] < added.tip[0]
    dialog = press(qtbot, window, Key.Key_Return)
    qtbot.keyClicks(dialog.text, "second")
    qtbot.keyClick(dialog.text, Key.Key_Return)
    press(qtbot, window, Key.Key_C, SHIFT)
    press(qtbot, window, Key.Key_Delete)
    assert not notes(window)
    window.bench.history.undo()
    assert notes(window)[0].text == "second"


@pytest.mark.parametrize(("part", "other"), [("place", "tip"), ("tip", "place")])
def test_a_note_is_dragged_by_either_end_and_no_point_is_touched(qtbot, noted, part, other):
    canvas, before = noted.views.original, noted.bench.study
    canvas.notes.choose(Handle(0))
    start = canvas.position_of(canvas.notes.where(Handle(0, part))).toPoint()
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, start + QPoint(20, 0))
    qtbot.mouseRelease(canvas, LEFT, pos=start + QPoint(40, 0))
    assert getattr(notes(noted)[0], part)[0] > getattr(NOTE, part)[0]
    assert getattr(notes(noted)[0], other) == getattr(NOTE, other)
    assert noted.bench.study.dataset == before.dataset
    noted.bench.history.undo()
    assert notes(noted) == (NOTE,)


def test_a_note_at_the_edge_of_the_window_is_within_the_limits_of_an_export(noted):
    canvas = noted.views.original
    shown, box = canvas.view.window, canvas.view.box
    canvas.notes.move(Handle(0), np.array([box.right - 5, box.top - 5]))
    (x, y), limits = notes(noted)[0].place, noted.bench.study.limits
    assert min(limits.right - x, limits.top - y) > -1e-12
    assert canvas.view.window == pytest.approx(shown)


def test_bad_maths_is_explained_and_kept_as_typed(qtbot, window):
    dialog = press(qtbot, window, Key.Key_C)
    dialog.text.setPlainText("x" * (LONGEST_NOTE + 1))
    assert "the limit is 400" in dialog.message.text()
    dialog.text.setPlainText(r"$\frak{1$")
    assert not dialog.message.text()
    dialog.maths.click()
    assert "cannot be shown as maths" in dialog.message.text()
    qtbot.keyClick(dialog.text, Key.Key_Return)
    assert notes(window)[0].text == r"$\frak{1$"
    assert not window.views.original.grab().isNull()
