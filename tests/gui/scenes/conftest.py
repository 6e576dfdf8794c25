from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from kernelstudio.gui.shell.window import MainWindow
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Slide, Study
from tests.gui.lessons.learner import Learner

XOR, BOOK = (Study.of_preset(PresetChoice(name)).fitted() for name in ("xor", "li-hang-3"))
SLIDES = (
    Slide(XOR, "one", view="original"),
    Slide(BOOK, "two", "dual", 1, "original"),
    Slide(XOR.with_space("linear"), "three", view="support"),
)


@pytest.fixture
def you(qtbot, synchronous):
    """At a window with three scenes."""
    window = MainWindow(Document(Workbench(replace(BOOK, slides=SLIDES))))
    window.views.maximise("original")
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    with qtbot.waitActive(window):
        window.activateWindow()
    yield Learner(qtbot, window)
    for window in list(MainWindow.opened):
        window.document.mark_clean()
        window.close()
