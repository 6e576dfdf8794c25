import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from kernelstudio.formats.study import study_file
from kernelstudio.gui.files import recovery
from kernelstudio.gui.files.file_actions import FileActions
from kernelstudio.gui.state import document as documents
from kernelstudio.gui.state.autosave import Autosave, AutosaveOrigin, app_folder
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.prompts import Role
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

XOR = Study.of_preset(PresetChoice("xor")).fitted()
# A program with a window for each argument. Each saves XOR there, then adds as many points.
PROGRAM = """
import pathlib, sys
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication
from kernelstudio.gui.state import document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

QStandardPaths.writableLocation = lambda kind: sys.argv[1]
document.AUTOSAVE_DELAY = 0
app, windows = QApplication([]), []
for count in sys.argv[2:]:
    bench = Workbench(Study.of_preset(PresetChoice("xor")))
    windows.append(document.Document(bench))
    windows[-1].save(pathlib.Path(sys.argv[1], f"{count}.kstudio"))
    more = bench.study.dataset.added([[0.1, 1 / 3]] * int(count), 1)
    bench.edit("Add", bench.study.with_dataset(more))
app.exec()
"""


def copies():
    return list((app_folder() / "autosave").glob("*.json"))


@pytest.fixture
def document(bench, monkeypatch):
    monkeypatch.setattr(documents, "AUTOSAVE_DELAY", 0)
    document = Document(bench)
    yield document
    document.close()


@pytest.fixture
def start(qtbot):
    programs = []

    def running(*counts):
        app_folder().mkdir(exist_ok=True)
        wanted = len(copies()) + len(counts)
        command = [sys.executable, "-c", PROGRAM, app_folder(), *map(str, counts)]
        programs.append(subprocess.Popen(command))
        qtbot.waitUntil(lambda: len(copies()) == wanted, timeout=60_000)
        return programs[-1]

    yield running
    for program in programs:
        kill(program)


def kill(program):
    program.kill()
    program.wait()


@pytest.fixture
def offer(qtbot, document, monkeypatch):
    """Answers the offer of recovery, and returns the documents that got windows of their own."""
    qtbot.addWidget(window := QWidget())
    files, others = FileActions(document, window), []
    files.window_requested.connect(others.append)

    def answer(role):
        monkeypatch.setattr(recovery, "ask", lambda *_: role)
        files.offer_recovery()
        return others

    answer.window = window
    yield answer
    for other in others:
        other.close()


def left_behind(study=XOR):
    copy = Autosave()
    copy.write(study, AutosaveOrigin("left"))
    copy.release()
    return copy


def test_both_windows_of_a_killed_program_come_back_but_not_a_running_one_s(start, offer, document):
    killed, _ = start(1, 2), start(3)
    for lock in (app_folder() / "autosave").glob("*.lock"):
        os.utime(lock, (0, 0))  # a lock's age does not make its owner dead
    assert not Autosave.abandoned()
    kill(killed)
    restored = sorted([document, *offer(Role.AcceptRole)], key=lambda each: each.name)
    assert [each.path for each in restored] == [app_folder() / f"{n}.kstudio" for n in (1, 2)]
    for count, each in enumerate(restored, 1):
        assert each.bench.study.dataset == XOR.dataset.added([[0.1, 1 / 3]] * count, 1)
        assert each.is_modified and not each.was_changed_elsewhere
    # Their copies stay, against a second crash, but are not offered to anyone else.
    assert (len(copies()), Autosave.abandoned()) == (3, [])


def test_an_open_window_s_copy_is_not_offered_to_another_in_the_same_program(qtbot, document):
    document.bench.edit("Add", XOR)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    os.utime(copies()[0].with_suffix(".lock"), (0, 0))
    assert not Autosave.abandoned()


@pytest.mark.parametrize("end", ["save", "undo", "close"])
def test_the_copy_goes_when_there_is_nothing_to_lose(qtbot, document, tmp_path, end):
    document.bench.edit("Add", XOR)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    {
        "save": lambda: document.save(tmp_path / "study.kstudio"),
        "undo": document.bench.history.undo,
        "close": document.close,
    }[end]()
    qtbot.waitUntil(lambda: not list((app_folder() / "autosave").iterdir()))


def test_points_that_an_example_replaced_have_a_copy_until_they_are_back(qtbot, document):
    def copied():
        return {len(Autosave(note.with_suffix(".kstudio")).read()[0].dataset) for note in copies()}

    document.bench.edit("Add", Study(XOR.dataset.added([0.5, 0.5], 1)))
    document.load("Example", XOR, "XOR")
    qtbot.waitUntil(lambda: len(copies()) == 2)
    assert copied() == {4, 5}
    document.bench.history.undo()
    qtbot.waitUntil(lambda: len(copies()) == 1)
    assert copied() == {5}


def test_saved_points_that_the_next_save_would_drop_have_a_copy_too(qtbot, document, tmp_path):
    document.bench.edit("Add", Study(XOR.dataset.added([0.5, 0.5], 1)))
    document.save(tmp_path / "mine.kstudio")
    document.bench.load("Preset", XOR)
    qtbot.waitUntil(lambda: len(copies()) == 2)
    document.save(tmp_path / "mine.kstudio")
    qtbot.waitUntil(lambda: not copies())


def test_the_copy_is_made_off_the_window_s_thread(qtbot, document, monkeypatch):
    threads, dumps = [], study_file.dumps
    monkeypatch.setattr(
        study_file,
        "dumps",
        lambda *given: threads.append(threading.current_thread()) or dumps(*given),
    )
    document.bench.edit("Add", XOR)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    assert threads and threading.main_thread() not in threads


@pytest.mark.parametrize(("role", "kept"), [(Role.RejectRole, 1), (Role.DestructiveRole, 0)])
def test_work_that_is_not_restored_goes_only_if_it_is_discarded(offer, document, role, kept):
    left_behind()
    assert (offer(role), document.is_modified) == ([], False)
    assert len(Autosave.abandoned()) == kept


def test_restored_work_never_takes_the_place_of_other_work(offer, document):
    left_behind()
    document.bench.edit("Add", moons := Study.of_preset(PresetChoice("moons")))
    (other,) = offer(Role.AcceptRole)
    assert (other.bench.study, document.bench.study.dataset) == (XOR, moons.dataset)


def test_a_copy_that_is_newer_than_its_note_is_tied_to_no_file(tmp_path):
    copy = Autosave()
    copy.write(Study(), AutosaveOrigin("thesis", tmp_path / "thesis.kstudio"))
    study_file.save(XOR, copy.path)
    assert copy.read() == (XOR, AutosaveOrigin())


def test_a_damaged_copy_is_reported_once_and_does_not_hide_the_others(offer, document):
    left_behind()
    damaged = left_behind().path
    damaged.write_bytes(damaged.read_bytes()[:200])
    offer(Role.AcceptRole)
    assert document.bench.study == XOR
    assert "end of the file is missing" in offer.window.findChild(QMessageBox).text()
    assert damaged.with_suffix(".damaged").exists() and not Autosave.abandoned()


def test_an_autosave_that_cannot_be_written_is_reported(qtbot, document):
    app_folder().write_text("a file where the folder should be")
    with qtbot.waitSignal(document.bench.noticed) as notice:
        document.bench.edit("Add", XOR)
    assert "Autosave failed" in notice.args[0]


def test_a_closed_document_writes_no_more(qtbot, monkeypatch):
    monkeypatch.setattr(documents, "AUTOSAVE_DELAY", 0)
    closed, still_open = (Document(Workbench(Study())) for _ in range(2))
    closed.close()
    closed.bench.edit("Add", XOR)
    still_open.bench.edit("Add", XOR)
    qtbot.waitUntil(lambda: len(copies()) >= 1)
    still_open.close()
    assert not copies()
