import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.gui.files.report_dialog import ReportDialog
from kernelstudio.study import Study


def paste(window, count):
    points = np.random.default_rng(0).normal(size=(count, 2)).round(3)
    rows = (f"Row{n},{a},{b},{'yes' if a > 0 else 'no'}" for n, (a, b) in enumerate(points))
    QApplication.clipboard().setText("\n".join(["name,u,v,label", *rows]))
    window.files.paste.trigger()
    assert len(window.bench.study.dataset) == count


@pytest.mark.parametrize(("count", "tool"), [(6, ""), (40, "held-out")])
def test_a_table_opens_its_results_and_a_few_points_do_not(open_window, count, tool):
    window = open_window(Study())
    paste(window, count)
    assert window.dock.name == tool


def test_a_tool_that_is_chosen_while_the_results_are_built_is_the_one_that_stays(
    qtbot, open_window, monkeypatch
):
    window = open_window(Study())
    prepare = window.dock.prepare

    def prepare_while_keys_are_pressed(name):
        keys = window.windowHandle(), "2", Qt.KeyboardModifier.AltModifier
        if name == "held-out":
            QTimer.singleShot(0, lambda: QTest.keyClick(*keys))
        prepare(name)

    monkeypatch.setattr(window.dock, "prepare", prepare_while_keys_are_pressed)
    paste(window, 40)
    assert window.dock.name == "held-out"
    qtbot.waitUntil(lambda: window.dock.name == "dual", timeout=30_000)


def test_the_report_has_the_scores_in_sight_and_no_row(qtbot, open_window, monkeypatch, tmp_path):
    window, path = open_window(Study()), tmp_path / "out.pdf"
    paste(window, 40)
    page = window.dock.page
    page.state["seed"], page.state["ten folds"] = 3, True
    qtbot.waitUntil(lambda: page.answer is not None and page.is_settled, timeout=60_000)
    monkeypatch.setattr(ReportDialog, "exec", lambda dialog: 1)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (str(path), ""))
    page.report.click()
    qtbot.waitUntil(path.exists, timeout=60_000)
    document = PdfReader(path)
    text = " ".join(document.pages[0].extract_text().split())
    assert all(line in text for line in page.canvas.view.heading()) and "10 folds" in text
    assert page.remarks.text() in text and "Row1" not in text
    with pytest.raises(InputError):
        open_source(path)
