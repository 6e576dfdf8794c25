"""The user's own settings survive an import and a change of task. The others suit the table."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_wine

import kernelstudio as ks
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.files.file_actions import FileActions
from kernelstudio.gui.panels.kernel_panel import KernelPanel
from kernelstudio.gui.state.document import Document

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.fixture
def wine(tmp_path):
    header = ",".join([*"abcdefghijklm", "class"])
    table = np.column_stack(load_wine(return_X_y=True))
    np.savetxt(path := tmp_path / "wine.csv", table, "%g", ",", header=header, comments="")
    return path


@pytest.fixture
def panel(qtbot, bench):
    bench.reset(EXAMPLES["moons"].study())
    qtbot.addWidget(panel := KernelPanel(bench))
    panel.show()
    return panel


@pytest.fixture
def document(panel, bench):
    yield (document := Document(bench))
    document.close()


@pytest.fixture
def files(document, panel):
    return FileActions(document, panel)


def type_value(qtbot, panel, name, text):
    box = panel.rows[name].box
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def choose(box, name):
    box.setCurrentIndex(box.findData(name))
    box.activated.emit(box.currentIndex())


def test_the_window_chooses_what_the_api_chooses(files, bench, wine):
    files.open_path(wine)
    assert bench.study.settings.keywords() == ks.load(wine).solve().settings


def test_a_typed_value_stays_and_the_rest_suits_the_table(qtbot, panel, files, bench, wine):
    type_value(qtbot, panel, "C", "7")
    files.open_path(wine)
    assert bench.study.settings.keywords() == ks.load(wine).solve(C=7).settings


def test_saved_settings_stay_through_several_imports(document, files, bench, wine, tmp_path):
    document.save(tmp_path / "moons.kstudio")
    for _ in range(2):
        files.open_path(wine)
        assert (len(bench.study.dataset), bench.study.settings) == (178, EXAMPLES["moons"].settings)


def test_a_lift_that_cannot_take_the_table_gives_way(panel, files, bench, wine):
    choose(panel.space, "paraboloid")
    files.open_path(wine)
    assert bench.study.settings.keywords() == ks.load(wine).solve().settings


def test_a_typed_c_survives_a_change_of_task_even_if_it_is_the_default(
    qtbot, panel, files, bench, wine
):
    files.open_path(wine)
    choose(panel.model, "svr")
    assert bench.study.settings.C == 1000
    choose(panel.model, "soft")
    type_value(qtbot, panel, "C", "1")
    for model in ("svr", "one-class", "soft"):
        choose(panel.model, model)
        assert bench.study.settings.C == 1
