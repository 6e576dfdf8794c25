import gc
import threading
import weakref

from PySide6.QtCore import QObject

from kernelstudio.gui.state.garbage_collector import collect_on_this_thread


class Loop:
    def __init__(self):
        self.itself = self


def test_garbage_made_by_a_worker_is_freed_on_the_windows_thread(qtbot):
    gc.enable()
    owner, freed_on = QObject(), []
    collect_on_this_thread(owner)

    def work():
        for _ in range(5000):
            weakref.finalize(Loop(), lambda: freed_on.append(threading.current_thread()))

    worker = threading.Thread(target=work)
    worker.start()
    worker.join()
    qtbot.waitUntil(lambda: len(freed_on) == 5000)
    assert set(freed_on) == {threading.main_thread()}


def test_a_lasting_worker_cannot_put_off_a_full_collection_for_ever(qtbot, monkeypatch):
    monkeypatch.setattr("kernelstudio.gui.state.garbage_collector.LONGEST_WAIT", 0.1)
    owner, loop, done = QObject(), Loop(), threading.Event()
    collect_on_this_thread(owner)
    for _ in range(gc.get_threshold()[2] + 1):
        gc.collect(1)  # which moves the loop to the oldest generation
    is_held = weakref.finalize(loop, lambda: None)
    del loop
    worker = threading.Thread(target=done.wait)
    worker.start()
    try:
        qtbot.waitUntil(lambda: not is_held.alive)
    finally:
        done.set()
        worker.join()
