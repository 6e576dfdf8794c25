from itertools import count

from PySide6.QtCore import QObject

from kernelstudio.gui.widgets import deferred


def readings_before_the_action(qtbot, monkeypatch, seconds):
    """Counts the clock's readings before the action runs. Each reading adds `seconds`."""
    owner, readings, calls = QObject(), count(), []
    monkeypatch.setattr(deferred, "monotonic", lambda: seconds * next(readings))
    turn = deferred.OwnTurn(owner, lambda: calls.append(next(readings)))
    turn.request()
    turn.request()
    assert not calls
    qtbot.waitUntil(lambda: bool(calls))
    qtbot.wait(30)
    (only,) = calls
    return only


def test_work_that_is_on_time_is_done_at_the_first_try(qtbot, monkeypatch):
    assert readings_before_the_action(qtbot, monkeypatch, 0) == 2


def test_work_that_is_late_tries_again_but_is_done_in_the_end(qtbot, monkeypatch):
    assert readings_before_the_action(qtbot, monkeypatch, 1) > 2
