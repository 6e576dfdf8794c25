from pathlib import Path

import pytest
from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QWidget

from kernelstudio.gui.state.document import Document
from kernelstudio.gui.widgets import prompts
from kernelstudio.gui.widgets.preferences import stored
from kernelstudio.gui.widgets.splitter import Splitter
from kernelstudio.gui.window.language import chosen_language
from kernelstudio.gui.window.main_window import MainWindow

KEYS = {
    "General": ("theme", "language"),
    "layout": ("window", "panels", "body", "views", "lifted"),
    "files": ("recent", "folder"),
}


@pytest.mark.parametrize(
    "value",
    [
        b"a, b",
        b"-99999999999999999999",
        b"\xff\xfe\x80",
        b"x" * 300,
        b"@Invalid()",
        b"@Rect(1 2 3 4)",
        rb"@ByteArray(\0\0\0\xff\0\0\0\x1\x7f\xff\xff\xff)",
        rb"@Variant(\0\0\0\x7f\0\0\0\x18PySide::PyObjectWrapper\0\0\0\0\x2zz)",
        rb"@Variant(\0\0\0\x10\0\0\0\0)",
    ],
    ids=lambda value: repr(value[:14]),
)
def test_the_window_opens_whatever_the_settings_hold(bench, value):
    path = Path(QSettings().fileName())
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for group, keys in KEYS.items():
            file.write(f"[{group}]\n".encode())
            file.writelines(key.encode() + b"=" + value + b"\n" for key in keys)
    window = MainWindow(Document(bench))
    try:
        window.show()
        assert window.sidebar.isVisible()
        assert chosen_language() == "system"
        assert prompts._folder().is_dir()
    finally:
        window.close()


def test_a_flag_and_a_list_of_one_come_back_from_their_text():
    QSettings().setValue("flag", "false")
    QSettings().setValue("list", "only")
    assert (stored("flag", True), stored("list", [])) == (False, ["only"])


def test_a_damaged_splitter_state_changes_only_the_sizes(qtbot):
    splitter = Splitter("name", Qt.Orientation.Horizontal, {QWidget(): 100, QWidget(): 300})
    qtbot.addWidget(splitter)
    splitter.show()
    sizes, state = splitter.sizes(), splitter.saveState().data()
    splitter.setSizes(sizes[::-1])
    splitter.restore(QByteArray(state[:20] + b"\x7f" * (len(state) - 20)))
    assert (splitter.sizes(), splitter.handleWidth()) == (sizes, 1)
    assert splitter.orientation() == Qt.Orientation.Horizontal


def test_the_window_opens_on_screen_whatever_its_stored_place(bench):
    first = MainWindow(Document(bench))
    first.setWindowState(Qt.WindowState.WindowNoState)
    sound = first.saveGeometry().data()
    first.close()
    for at in range(len(sound) - 16, len(sound), 4):  # the four edges
        for byte in (b"\x7f", b"\x80"):
            QSettings().setValue("layout/window", QByteArray(sound[:at] + byte + sound[at + 1 :]))
            window = MainWindow(Document(bench))
            place = window.geometry()
            window.close()
            assert place.isValid() and place.intersects(window.screen().geometry())
