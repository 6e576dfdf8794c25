"""Costly edits run off the window's thread, in order, and can be cancelled."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QVBoxLayout, QWidget

from kernelstudio.commands.model_changes import with_model
from kernelstudio.errors import InputError
from kernelstudio.gui.state import history, waiting, workbench
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.waiting import rest_afterwards, wait_for
from kernelstudio.gui.widgets.progress_card import ProgressCard
from kernelstudio.learning.data import dataset as datasets
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.progress import Cancelled
from kernelstudio.study import Study


@pytest.fixture
def window(qtbot, monkeypatch):
    monkeypatch.setattr(waiting, "CARD_DELAY_MS", 0)
    window = QWidget()
    window.heard, window.line, window.button = [], QLineEdit(), QPushButton()
    column = QVBoxLayout(window)
    column.addWidget(window.button)
    column.addStretch()
    column.addWidget(window.line)
    window.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    shortcut = QAction(window, shortcut="Ctrl+K")
    window.addAction(shortcut)
    shortcut.triggered.connect(lambda: window.heard.append("shortcut"))
    window.button.clicked.connect(lambda: window.heard.append("click"))
    window.line.textEdited.connect(window.heard.append)
    window.resize(500, 400)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    return window


def meanwhile(act):
    """Returns a function that blocks its thread until `act` has run on the window's thread."""
    acted = threading.Event()

    def run():
        try:
            act()
        finally:
            acted.set()

    QTimer.singleShot(0, lambda: QTimer.singleShot(5, run))
    return lambda *_: acted.wait(30)


def click(window, widget):
    place = widget.mapTo(window, widget.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)


def table(rows=40):
    random = np.random.default_rng(0)
    return Study(Dataset(random.normal(size=(rows, 3)), np.arange(rows) % 2, label_name="y"))


def without_first(study):
    return study.with_dataset(study.dataset.removed([0]))


@pytest.fixture
def large(bench, monkeypatch):
    monkeypatch.setattr(workbench, "IMMEDIATE_UP_TO", 10)
    bench.reset(table())
    return bench


def test_keys_clicks_and_shortcuts_come_after_the_work_in_their_order(window, qtbot):
    def act():
        QTest.keyClick(window.windowHandle(), "a")
        QTest.keyClick(window.windowHandle(), "k", Qt.KeyboardModifier.ControlModifier)
        click(window, window.button)

    assert wait_for("Work", meanwhile(act)) is True
    assert window.heard == []
    QTest.keyClick(window.windowHandle(), "b")
    qtbot.waitUntil(lambda: len(window.heard) == 4)
    assert window.heard == ["a", "shortcut", "click", "ab"]


@pytest.mark.parametrize("way", ["button", "Escape"])
def test_cancel_ends_the_wait_before_the_work_ends_and_drops_what_was_typed(window, qtbot, way):
    never = threading.Event()

    def act():
        QTest.keyClick(window.windowHandle(), "a")
        if way == "button":
            click(window, window.findChild(ProgressCard).cancel_button)
        else:
            QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape)

    meanwhile(act)
    with pytest.raises(Cancelled):
        wait_for("Work", lambda progress: never.wait(30))
    never.set()
    QTest.keyClick(window.windowHandle(), "b")
    qtbot.waitUntil(lambda: window.heard == ["b"])


def test_the_window_closes_only_after_the_work(window, qtbot):
    wait_for("Work", meanwhile(window.windowHandle().close))
    assert window.isVisible()
    qtbot.waitUntil(window.isHidden)


def test_a_refusal_reaches_the_caller(window):
    block = meanwhile(lambda: None)

    def refuse(progress):
        block()
        raise InputError("No.")

    with pytest.raises(InputError, match="No"):
        wait_for("Work", refuse)


def test_only_a_large_study_is_edited_on_another_thread(bench, monkeypatch):
    threads = []
    bench.reset(table())
    for limit in (workbench.IMMEDIATE_UP_TO, 10):
        monkeypatch.setattr(workbench, "IMMEDIATE_UP_TO", limit)
        bench.edit("", lambda s: threads.append(threading.current_thread()) or without_first(s))
    assert [thread is threading.main_thread() for thread in threads] == [True, False]
    assert len(bench.study.dataset) == 38


def test_an_edit_from_a_timer_follows_the_one_under_way(large, qtbot):
    block = meanwhile(lambda: large.edit("second", lambda study: with_model(study, "hard")))
    large.edit("first", lambda study: block() and without_first(study))
    qtbot.waitUntil(lambda: large.history.count() == 2)
    assert [large.history.text(step) for step in range(2)] == ["first", "second"]
    assert (len(large.study.dataset), large.study.settings.model) == (39, "hard")


def test_a_cancelled_edit_changes_nothing(large, window):
    before = large.study
    block = meanwhile(lambda: QTest.keyClick(window.windowHandle(), Qt.Key.Key_Escape))
    never = threading.Event()
    assert not large.edit("", lambda study: block() and never.wait(30) and without_first(study))
    never.set()
    assert large.study is before and large.history.count() == 0


def test_undo_forgets_its_oldest_steps_when_their_points_take_too_much_memory(large, monkeypatch):
    monkeypatch.setattr(history, "UNDO_MEMORY", 3 * large.study.dataset.points.nbytes)
    for _ in range(10):
        large.edit("Delete", without_first)
    assert (large.history.count(), len(large.study.dataset)) == (3, 30)
    for value in range(2, 8):  # these share the points, and so cost no more than one step
        large.edit("C", large.study.with_settings(large.study.settings.with_values(C=value)))
    assert large.history.count() == 8
    large.history.setIndex(0)
    assert large.study.dataset == table().dataset.removed(range(8))
    large.history.setIndex(8)
    assert (len(large.study.dataset), large.study.settings.values["C"]) == (30, 7)


def test_the_last_step_can_be_undone_whatever_its_size(large, monkeypatch):
    monkeypatch.setattr(history, "UNDO_MEMORY", 1)
    large.edit("Delete", without_first)
    large.history.undo()
    assert large.study.dataset == table().dataset


def test_a_table_at_the_limit_can_change_its_task(monkeypatch):
    monkeypatch.setattr(datasets, "VALUE_LIMIT", table().dataset.points.size)
    assert with_model(table(), "svr").dataset.dimension == 4
    with pytest.raises(InputError):
        replace(table().dataset, points=np.zeros((40, 4)), feature_names=())


def test_giving_way_lets_timers_fire_and_keeps_input_for_afterwards(qtbot, window):
    def type_a_letter():
        QTest.keyClick(window.windowHandle(), "a")
        window.heard.append("timer")

    window.line.setFocus()
    QTimer.singleShot(0, type_a_letter)
    waiting.give_way("Opening")
    assert window.heard == ["timer"]
    qtbot.waitUntil(lambda: window.heard == ["timer", "a"])


def test_other_results_wait_while_the_progress_is_shown_and_then_come_in_order(qtbot, window):
    other = Background()
    other.finished.connect(window.heard.append)

    def finish_two_jobs():
        for name in ("first", "second"):
            other.submit(lambda progress, name=name: name)
            other._scheduler.wait()
        qtbot.wait(20)

    wait_for("Reading", meanwhile(finish_two_jobs))
    assert window.heard == []
    qtbot.waitUntil(lambda: window.heard == ["first", "second"])


def test_a_result_waits_until_the_window_has_painted_after_a_slow_step(qtbot):
    order = []

    class Window(QWidget):
        def paintEvent(self, event):
            order.append("paint")

    qtbot.addWidget(window := Window())
    with qtbot.waitExposed(window):
        window.show()
    qtbot.waitUntil(lambda: bool(order))
    order.clear()
    background = Background()
    background.finished.connect(order.append)
    background.submit(lambda progress: "result")
    background.wait_briefly(5)
    window.update()
    rest_afterwards()
    QApplication.processEvents()
    assert "result" not in order
    qtbot.waitUntil(lambda: "result" in order)
    assert order == ["paint", "result"]
