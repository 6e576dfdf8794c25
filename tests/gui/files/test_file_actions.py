import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from kernelstudio.display import Annotations, Callout
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study import study_file
from kernelstudio.gui.files.file_actions import FileActions
from kernelstudio.gui.files.import_dialog import ImportDialog
from kernelstudio.gui.state.document import Document
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Scene, Source, Study

XOR = Study.of_preset(PresetChoice("xor"), Settings(values={"C": 7})).fitted()
PETS = "height,weight,kind\n23,3.9,cat\n25,4.6,cat\n41,12.5,dog\n56,27,dog\n"
CONTROL = Qt.KeyboardModifier.ControlModifier


class User(QObject):
    """Reads every message, presses the buttons in `answers` in turn, and picks `file`."""

    def __init__(self):
        super().__init__()
        self.messages, self.answers, self.file = [], [], ""

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and isinstance(watched, QMessageBox):
            self.messages.append(watched.text())
            buttons = {button.text().replace("&", ""): button for button in watched.buttons()}
            wanted = self.answers.pop(0) if self.answers and len(buttons) > 1 else None
            QTimer.singleShot(0, watched, buttons[wanted].click if wanted else watched.close)
        elif event.type() == QEvent.Type.Show and isinstance(watched, ImportDialog):
            wanted = self.answers.pop(0)
            QTimer.singleShot(0, watched.accept if wanted == "Import" else watched.reject)
        return False


@pytest.fixture
def user(qapp, monkeypatch, tmp_path):
    user = User()
    monkeypatch.chdir(tmp_path)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(
            QFileDialog, name, lambda *_: (user.file and str(tmp_path / user.file), "")
        )
    qapp.installEventFilter(user)
    yield user
    qapp.removeEventFilter(user)
    assert not user.answers


@pytest.fixture
def document(bench):
    document = Document(bench)
    yield document
    document.close()


@pytest.fixture
def window(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    return window


@pytest.fixture
def files(document, window, user):
    return FileActions(document, window)


@pytest.fixture
def xor_file(tmp_path):
    study_file.save(XOR, tmp_path / "xor.kstudio")
    return tmp_path / "xor.kstudio"


@pytest.fixture
def pets_file(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    return tmp_path / "pets.csv"


def add_point(bench):
    bench.edit("Add", bench.study.with_dataset(bench.study.dataset.added([0.3, 0.2], 1)))


def test_the_modified_mark_follows_edits_undo_and_save(qtbot, files, document, window, xor_file):
    files.open_path(xor_file)
    assert (document.name, document.is_modified, document.bench.study) == ("xor", False, XOR)
    with qtbot.waitSignal(document.changed):
        add_point(document.bench)
    assert document.is_modified
    document.bench.history.undo()
    assert not document.is_modified
    document.bench.history.redo()
    qtbot.keyClick(window, Qt.Key.Key_S, CONTROL)
    assert not document.is_modified
    assert open_source(xor_file) == document.bench.study


def test_turning_the_camera_is_a_change_only_to_a_study_with_a_file(files, document, xor_file):
    bench = document.bench
    bench.set_view(replace(bench.study.view, camera=Camera(50, 10)))
    assert not document.is_modified
    files.open_path(xor_file)
    bench.set_view(replace(bench.study.view, camera=Camera(50, 10)))
    assert document.is_modified


def test_save_keeps_the_multipliers_on_screen(files, bench, solved, xor_file):
    files.open_path(xor_file)
    seen = solved(bench).classifier.multipliers.tolist()
    files.save.trigger()
    assert list(open_source(xor_file).multipliers) == seen


def test_save_neither_waits_for_the_solver_nor_keeps_old_multipliers(
    files, bench, solved, xor_file, monkeypatch
):
    study_file.save(replace(XOR, multipliers=(1.0,) * 4), xor_file)
    files.open_path(xor_file)
    solved(bench)
    gate, solve = threading.Event(), SolvedStudy.of
    monkeypatch.setattr(SolvedStudy, "of", lambda *given: gate.wait(20) and solve(*given))
    bench.edit("Flip", replace(bench.study, dataset=XOR.dataset.flipped([0])))
    files.save.trigger()
    saved, was_solved = open_source(xor_file), bench.live.is_current
    gate.set()
    assert (saved, saved.multipliers, was_solved) == (bench.study, None, False)


@pytest.mark.parametrize("action", ["new", "open"])
@pytest.mark.parametrize(
    ("answer", "goes", "saved"), [("Cancel", False, 4), ("Don't save", True, 4), ("Save", True, 5)]
)
def test_new_and_open_ask_about_unsaved_work(
    files, bench, user, xor_file, action, answer, goes, saved
):
    study_file.save(Study(), Path("other.kstudio"))
    files.open_path(xor_file)
    add_point(bench)
    user.file, user.answers = "other.kstudio", [answer]
    getattr(files, action).trigger()
    assert len(bench.study.dataset) == (0 if goes else 5)
    assert len(open_source(xor_file).dataset) == saved


def test_reopening_the_same_file_after_saving_shows_what_was_saved(files, bench, user, xor_file):
    files.open_path(xor_file)
    add_point(bench)
    user.answers = ["Save"]
    files.open_path(xor_file)
    assert len(bench.study.dataset) == 5


@pytest.mark.parametrize("file", ["", "missing/study.kstudio"])
def test_the_window_may_not_close_if_the_save_is_cancelled_or_fails(files, document, user, file):
    add_point(document.bench)
    user.file, user.answers = file, ["Save"]
    assert not files.confirm_close()
    assert (document.is_modified, document.path) == (True, None)
    assert ("Cannot write" in user.messages[-1]) == bool(file)


def test_save_asks_before_replacing_what_another_window_saved(files, bench, user, xor_file):
    files.open_path(xor_file)
    add_point(bench)
    study_file.save(Study(), xor_file)
    user.file, user.answers = "mine", ["Save as…"]
    files.save.trigger()
    assert open_source(xor_file) == Study()
    assert open_source(Path("mine.kstudio")) == bench.study


def test_a_name_without_the_suffix_does_not_replace_a_study_unasked(files, user, xor_file):
    user.file, user.answers = "xor", ["Cancel"]
    files.save_as.trigger()
    assert open_source(xor_file) == XOR


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (study_file.dumps(XOR)[:-30], "end of the file is missing"),
        (study_file.dumps(XOR).replace(b'"version": 3', b'"version": 9'), "newer"),
        (b"Dear <b>reader</b>", "no rows of data"),
        (None, "Cannot open"),
    ],
    ids=["cut", "newer", "prose", "missing"],
)
def test_a_failed_open_names_the_cause_and_changes_nothing(
    files, document, user, xor_file, data, cause
):
    files.open_path(xor_file)
    add_point(bench := document.bench)
    before = bench.study
    if data:
        Path("bad").write_bytes(data)
    files.open_path(Path("bad"))
    (message,) = user.messages
    assert cause in message
    assert (bench.study, document.path, bench.history.count()) == (before, xor_file, 1)


def test_an_import_is_one_undo_step_that_also_brings_the_file_back(
    files, document, user, xor_file, pets_file
):
    bench = document.bench
    files.open_path(xor_file)
    files.open_path(pets_file)
    assert bench.study.dataset.class_names == ("cat", "dog")
    assert bench.study.limits.right > 56
    assert (document.name, document.path) == ("pets", None)
    bench.history.undo()
    assert (bench.study, document.path, document.is_modified) == (XOR, xor_file, False)
    assert not user.messages


def test_an_import_over_unsaved_work_leaves_a_reason_to_ask(files, document, pets_file):
    add_point(document.bench)
    files.open_path(pets_file)
    assert document.is_modified


def test_a_table_opens_on_a_model_that_suits_it(qtbot, files, document, pets_file):
    document.reset(XOR.with_suited(Settings("hard", "normal-density")), "Example")
    pets_file.write_text(PETS.replace(",c", "e3,c").replace(",d", "e3,d"))
    with qtbot.waitSignal(files.table_opened):
        files.open_path(pets_file)
    settings = document.bench.study.settings
    assert (settings.model, settings.space, settings.standardise) == ("soft", "gaussian", True)
    assert not document.is_modified


def test_a_test_file_adds_its_rows_in_one_undo_step(files, bench, user, pets_file):
    files.open_path(pets_file)
    before, user.file = bench.study, "more.csv"
    Path("more.csv").write_text("kind,weight,height\ndog,40,90\n")
    files.load_test.trigger()
    dataset = bench.study.dataset
    assert dataset.is_test.tolist() == [False] * 4 + [True]
    assert (dataset.points[-1].tolist(), dataset.classes[-1]) == ([90, 40], 1)
    assert bench.study.limits.right > 90 and not user.messages
    bench.history.undo()
    assert bench.study == before


@pytest.mark.parametrize(
    ("name", "cause"), [("more.csv", "no class"), ("xor.kstudio", "a saved study")]
)
def test_a_test_file_that_does_not_match_changes_nothing(
    files, bench, user, pets_file, xor_file, name, cause
):
    files.open_path(pets_file)
    before, user.file = bench.study, name
    Path("more.csv").write_text(PETS.replace("dog", "fox"))
    files.load_test.trigger()
    assert cause in user.messages[0] and bench.study == before


def test_libsvm_data_keep_the_test_rows_in_a_file_of_their_own(
    monkeypatch, files, bench, solved, pets_file
):
    files.open_path(pets_file)
    bench.edit("Add", bench.study.with_dataset(bench.study.dataset.added([1, 2], 0, is_test=True)))
    solved(bench)
    names, notices = ["train.libsvm"], []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (names.pop(), ""))
    bench.noticed.connect(notices.append)
    files.export_libsvm_data.trigger()
    assert len(Path("train.libsvm").read_text().splitlines()) == 4
    assert Path("train.libsvm.t").read_text() == "-1 1:1 2:2\n"
    assert "-1 = cat, 1 = dog" in notices[0]


@pytest.mark.parametrize("name", ["pets.csv", "figure.svg"])
def test_save_never_writes_over_data_or_a_figure(files, bench, user, pets_file, name):
    from kernelstudio.formats.study.embedding import into_svg

    Path("figure.svg").write_bytes(into_svg(b"<svg><metadata></metadata></svg>", XOR))
    before = Path(name).read_bytes()
    files.open_path(Path(name))
    user.file = name
    files.save.trigger()
    assert Path(name).read_bytes() == before
    assert len(open_source(Path(f"{name}.kstudio")).dataset) == 4


def test_skipped_rows_are_shown_with_their_lines(files, user, pets_file):
    pets_file.write_text(PETS + "30,,dog\n31,5,cat\nNA,2,cat\n")
    files.open_path(pets_file)
    (message,) = user.messages
    assert "Skipped 2 rows" in message and "lines 6, 8" in message


@pytest.mark.parametrize(("answer", "count"), [("Import", 4), ("Cancel", 0)])
def test_the_columns_of_any_file_can_be_chosen(files, bench, user, pets_file, answer, count):
    user.file, user.answers = pets_file.name, [answer]
    files.import_data.trigger()
    assert len(bench.study.dataset) == count


def test_cells_from_a_spreadsheet_paste_as_unsaved_points(qapp, qtbot, files, document, window):
    qapp.clipboard().setText(PETS.replace(",", "\t").replace(".", ",").replace("\n", "\r\n"))
    button = QPushButton(window)
    button.show()
    button.setFocus()
    qtbot.keyClick(button, Qt.Key.Key_V, CONTROL)
    assert document.bench.study.dataset.points[0].tolist() == [23, 3.9]
    assert document.is_modified


@pytest.mark.parametrize("kind", [QLineEdit, QDoubleSpinBox])
def test_paste_still_works_in_a_text_box(qapp, qtbot, files, window, user, kind):
    qapp.clipboard().setText("42")
    box = kind(window)
    box.show()
    box.setFocus()
    box.selectAll()
    qtbot.keyClick(box, Qt.Key.Key_V, CONTROL)
    assert (box.text(), user.messages) == ("42", [])


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Qt 6.8 has only the older constructor
def test_a_dropped_file_is_opened_and_never_moved(qapp, qtbot, files, document, window, xor_file):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(xor_file))])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind, place in ((QDragEnterEvent, QPoint(5, 5)), (QDropEvent, QPointF(5, 5))):
        event = kind(place, actions, mime, Qt.LeftButton, Qt.ShiftModifier)
        qapp.sendEvent(window, event)
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    qtbot.waitUntil(lambda: document.path == xor_file)


def test_recent_files_open_again_and_a_vanished_one_is_dropped(files, document, user, xor_file):
    def shown():
        files.recent.aboutToShow.emit()
        return {action.text(): action for action in files.recent.actions() if action.data()}

    files.open_path(xor_file)
    user.file = "R&D, 数据"
    files.save_as.trigger()
    assert list(shown()) == ["&1  R&&D, 数据.kstudio", "&2  xor.kstudio"]
    shown()["&2  xor.kstudio"].trigger()
    assert document.path == xor_file
    xor_file.unlink()
    shown()["&1  xor.kstudio"].trigger()
    assert list(shown()) == ["&1  R&&D, 数据.kstudio"]


@pytest.mark.parametrize(
    ("action", "name", "text"),
    [
        ("export_points", "out.csv", "\n0.3,0.2,+1,1,"),
        ("export_libsvm_data", "out.libsvm", "+1 1:0.3 2:0.2"),
        ("export_libsvm_model", "out.model", " 1:0.3 2:0.2"),
    ],
)
def test_an_export_is_of_the_newest_study(qtbot, files, bench, user, xor_file, action, name, text):
    files.open_path(xor_file)
    add_point(bench)
    user.file = "out"
    getattr(files, action).trigger()
    qtbot.waitUntil(Path(name).exists)
    assert text in Path(name).read_text(encoding="utf-8")


def test_copy_as_python_fills_the_clipboard_or_says_why_not(
    qapp, files, bench, solved, user, xor_file
):
    solved(bench)
    files.copy_as_python.trigger()
    assert "both classes" in user.messages[0]
    files.open_path(xor_file)
    solved(bench)
    files.copy_as_python.trigger()
    assert 'SVC(kernel="rbf", gamma=1, C=7.0' in qapp.clipboard().text()


def test_no_reader_is_imported_at_launch():
    imports = "kernelstudio.gui.files.file_actions, kernelstudio.gui.window.crash"
    code = f"import sys, {imports}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in modules if name.startswith(("kernelstudio.formats", "scipy"))]


MOONS = Study.of_preset(PresetChoice("moons")).fitted()
KEEP, LEAVE = "Keep them as a scene", "Do not keep them"


@pytest.fixture
def lecture(files, document, tmp_path):
    """A saved study of the user's own points, with one scene that does not hold them."""
    own = XOR.with_dataset(XOR.dataset.added([0.4, 0.6], 0))
    study_file.save(replace(own, scenes=(Scene(MOONS),)), path := tmp_path / "lecture.kstudio")
    files.open_path(path)
    return path


def stored_datasets(path):
    study = open_source(path)
    return [study.dataset, *(scene.study.dataset for scene in study.scenes)]


@pytest.mark.parametrize("replacement", ["scene", "table"])
@pytest.mark.parametrize("answer", [KEEP, LEAVE, "Cancel"])
def test_save_asks_before_replaced_points_leave_the_file(
    files, document, user, lecture, pets_file, replacement, answer
):
    own = document.bench.study.dataset
    if replacement == "scene":
        document.bench.load("Go to a scene", MOONS)
    else:
        files.open_path(pets_file)
    user.answers = [answer]
    files.save.trigger()
    assert (own in stored_datasets(lecture)) == (answer != LEAVE)
    assert document.is_modified == (answer == "Cancel")
    if answer != "Cancel":
        files.save.trigger()
        assert len(user.messages) == 1


def test_a_replaced_note_is_unsaved_work_though_the_study_is_as_it_was_saved(
    files, document, user, lecture
):
    saved, notes = document.bench.study, Annotations(notes=(Callout("mine", (0, 0)),))
    document.bench.edit("Note", replace(saved, annotations=notes))
    document.bench.load("Go to a scene", saved)
    assert document.is_modified
    user.answers = ["Save", KEEP]
    assert files.confirm_close()
    assert open_source(lecture).scenes[-1].study.annotations == notes


def test_save_asks_nothing_about_what_can_be_had_again(files, document, user, lecture, pets_file):
    bench = document.bench
    bench.load("Go to a scene", MOONS)
    bench.history.undo()
    bench.edit_scenes("Capture", (*bench.scenes, Scene(bench.study)))
    files.open_path(pets_file)
    bench.load("Go to a scene", MOONS)
    files.save.trigger()
    assert (user.messages, document.is_modified) == ([], False)


def test_the_name_on_offer_is_never_that_of_another_file(files, pets_file, monkeypatch):
    offered = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: offered.append(a[2]) or ("", ""))
    QSettings().setValue("files/folder", str(pets_file.parent))
    pets_file.with_suffix(".kstudio").touch()
    files.open_path(pets_file)
    files.save.trigger()
    assert offered == [str(pets_file.with_name("pets 2.kstudio"))]


def test_a_study_knows_when_it_holds_imported_rows(
    qapp, files, document, user, pets_file, xor_file
):
    files.open_path(pets_file)
    assert document.bench.study.source == Source(True, "pets.csv")
    files.open_path(xor_file)
    assert document.bench.study.source == Source()
    Path("test.csv").write_text("x1,x2,class\n0.2,0.9,+1\n0.1,0.1,-1\n")
    user.file = "test.csv"
    files.load_test.trigger()
    assert document.bench.study.source == Source(is_imported=True)
    document.bench.history.undo()
    qapp.clipboard().setText(PETS)
    files.paste.trigger()
    qapp.clipboard().clear()
    assert document.bench.study.source.is_imported
