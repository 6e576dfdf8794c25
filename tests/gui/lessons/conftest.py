import pytest
from PySide6.QtCore import Qt

from kernelstudio.commands.examples import OPENING
from kernelstudio.gui.shell.window import MainWindow
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from tests.gui.lessons.learner import Learner


@pytest.fixture
def you(qtbot):
    window = MainWindow(Document(Workbench(OPENING.study())))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    with qtbot.waitActive(window):
        window.activateWindow()
    yield Learner(qtbot, window)
    for window in list(MainWindow.opened):
        window.document.mark_clean()
        window.close()
