import pytest
from PySide6.QtCore import Qt

from kernelstudio.commands.examples import OPENING
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.window.main_window import MainWindow
from tests.gui.lessons.learner import Learner


@pytest.fixture
def you(qtbot):
    yield from at_a_window(qtbot, OPENING.study())


def at_a_window(qtbot, study, only_view=None):
    window = MainWindow(Document(Workbench(study)))
    window.views.maximise(only_view)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 740)
    window.show()
    with qtbot.waitActive(window):
        window.activateWindow()
    yield Learner(qtbot, window)
    for window in list(MainWindow.opened):
        window.document.mark_clean()
        window.close()
