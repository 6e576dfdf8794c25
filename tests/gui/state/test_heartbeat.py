import os
import sys
import threading

import pytest

from kernelstudio.gui.state import heartbeat as module
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.heartbeat import LONGEST_PAUSE, OVERDUE, Heartbeat


@pytest.fixture
def waits_after(qapp, monkeypatch):
    """Returns the waits of a worker that asks `age` seconds after the last beat."""

    def asked(age, on_worker=True):
        pulse, waits = Heartbeat(), []
        monkeypatch.setattr(module, "monotonic", lambda: 100.0)
        pulse.beat()
        monkeypatch.setattr(module, "monotonic", lambda: 100.0 + age)
        monkeypatch.setattr(pulse._beaten, "wait", waits.append)
        worker = threading.Thread(target=pulse.pause_if_overdue)
        (worker.start(), worker.join()) if on_worker else pulse.pause_if_overdue()
        return waits

    return asked


def test_a_worker_pauses_only_while_the_window_is_in_a_slow_step(waits_after):
    assert waits_after(OVERDUE / 2) == []
    assert waits_after(2 * OVERDUE) == [pytest.approx(LONGEST_PAUSE - 2 * OVERDUE)]


def test_nothing_waits_for_a_window_that_may_itself_be_waiting(waits_after):
    assert waits_after(2 * LONGEST_PAUSE) == []
    assert waits_after(2 * OVERDUE, on_worker=False) == []


def test_a_paused_job_goes_on_at_the_next_beat(qtbot, monkeypatch):
    monkeypatch.setattr(module, "OVERDUE", -1.0)
    monkeypatch.setattr(module, "LONGEST_PAUSE", 3600.0)
    background = Background()
    with qtbot.waitSignal(background.finished, timeout=60_000) as finished:
        background.submit(lambda progress: progress(None) or "done")
    assert finished.args == ["done"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
def test_only_the_worker_gets_a_lower_priority(qtbot):
    before, background = os.nice(0), Background()
    with qtbot.waitSignal(background.finished, timeout=60_000) as finished:
        background.submit(lambda progress: os.nice(0))
    assert finished.args == [min(19, before + 10)] and os.nice(0) == before
