import pytest
from PySide6.QtCore import Qt

from kernelstudio import i18n
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.window.main_window import MainWindow


@pytest.fixture
def open_window(qtbot, solved):
    def opened(example="lifting-circles"):
        study = EXAMPLES[example].study() if isinstance(example, str) else example
        window = MainWindow(Document(Workbench(study)))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1366, 740)
        window.show()
        with qtbot.waitActive(window):
            window.activateWindow()
        solved(window.bench)
        return window

    yield opened
    for window in list(MainWindow.opened):
        window.document.mark_clean()
        window.close()
    i18n.set_language("en")
