from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from kernelstudio.display import Variation
from kernelstudio.formats.opening import open_source
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def window(synchronous, open_window, qtbot, solved):
    window = open_window(Study.of_preset(PresetChoice("moons", {"count": 30})))
    qtbot.keyClick(window, Qt.Key.Key_G, CTRL)
    qtbot.waitUntil(lambda: all(each.view.solved.trained for each in panels(window)))
    solved(window.bench)
    return window


def panels(window):
    return window.views.grid.area.canvases


def titles(window):
    return [heading.title.text() for heading in window.views.grid.area.headings]


def empty_spot(canvas):
    return canvas.rectangle_of(canvas.view.box).topLeft().toPoint() + QPoint(6, 6)


def type_values(qtbot, chooser, text):
    chooser.numbers.selectAll()
    qtbot.keyClicks(chooser.numbers, text)
    qtbot.keyClick(chooser.numbers, Qt.Key.Key_Return)


def test_the_grid_takes_the_place_of_the_views_and_comes_back_as_it_was(window, qtbot):
    assert titles(window) == [f"C = {c}, γ = {g}" for c in (1, 100) for g in (0.1, 1, 10)]
    assert not window.views.original.isVisible()
    assert panels(window)[0].hasFocus()
    first, *others = (np.array(each.view.window) for each in panels(window))
    assert all(each == pytest.approx(first, abs=0.02) for each in others)
    type_values(qtbot, window.views.grid.choosers[0], "0.5;5 50")
    qtbot.keyClick(window, Qt.Key.Key_4, CTRL)
    assert window.views.original.isVisible()
    assert not window.bench.study.view.vary
    qtbot.keyClick(window, Qt.Key.Key_G, CTRL)
    assert titles(window)[::3] == [f"C = {c}, γ = 0.1" for c in (0.5, 5, 50)]


def test_every_panel_follows_a_point_dragged_in_any_of_them(window, qtbot, solved):
    bench, canvas = window.bench, panels(window)[5]
    before = bench.study
    start = canvas.position_of(canvas.view.places()[3]).toPoint()
    qtbot.mousePress(canvas, LEFT, pos=start)
    qtbot.mouseMove(canvas, start + QPoint(25, -30))
    solved(bench)
    assert bench.study.dataset != before.dataset
    for each, (C, gamma) in zip(
        panels(window), ((C, g) for C in (1, 100) for g in (0.1, 1, 10)), strict=True
    ):
        truth = SolvedStudy.of(
            bench.study.with_settings(before.settings.with_values(C=C, gamma=gamma))
        )
        assert each.view.solved.fit.decision == pytest.approx(truth.fit.decision, abs=1e-6)
    qtbot.mouseRelease(canvas, LEFT, pos=start + QPoint(25, -30))
    assert bench.study.settings == before.settings
    bench.history.undo()
    assert bench.study == before


def test_a_click_takes_a_panel_s_settings_and_only_the_next_adds_a_point(window, qtbot):
    bench, canvas = window.bench, panels(window)[5]
    qtbot.mouseClick(canvas, LEFT, pos=empty_spot(canvas))
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (100, 10)
    assert [each.is_chosen for each in panels(window)] == [False] * 5 + [True]
    assert len(bench.study.dataset) == 30
    qtbot.mouseClick(canvas, LEFT, pos=empty_spot(canvas))
    assert len(bench.study.dataset) == 31
    qtbot.mouseClick(window.views.grid.area.headings[0], LEFT)
    assert (bench.study.settings.C, bench.study.settings.values["gamma"]) == (1, 0.1)


def test_the_toolbar_s_tool_works_in_a_panel(window, qtbot):
    next(tool for tool in window.editing.tools if "Erase" in tool.iconText()).trigger()
    canvas = panels(window)[0]
    qtbot.mouseClick(canvas, LEFT, pos=canvas.position_of(canvas.view.places()[0]).toPoint())
    assert len(window.bench.study.dataset) < 30


def test_values_that_cannot_be_used_leave_the_grid_and_say_why(window, qtbot):
    before, grid = window.bench.study, window.views.grid
    type_values(qtbot, grid.choosers[1], "1, -2")
    assert window.bench.study == before
    assert "gamma must be a number from" in grid.hint.text()
    assert grid.choosers[1].numbers.text() == "0.1, 1, 10"


def test_a_grid_that_no_longer_applies_says_so_until_something_else_varies(window, qtbot, solved):
    bench, grid = window.bench, window.views.grid
    bench.edit("Kernel", bench.study.with_space("linear").with_model("hard"))
    assert grid.area is None
    assert "do not use" in grid.refusal.text()
    qtbot.keyClick(grid.choosers[0].name, Qt.Key.Key_Home)
    qtbot.waitUntil(lambda: "Not separable" in grid.area.headings[0].result.text())
    assert "Gaussian, γ = 10" in titles(window)
    bench.set_view(replace(bench.study.view, hides_answer=True))
    solved(bench)
    assert not any(heading.result.text() for heading in grid.area.headings)


def test_points_can_be_selected_once_the_grid_has_gone(window, qtbot):
    qtbot.keyClick(window, Qt.Key.Key_G, CTRL)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    with qtbot.captureExceptions() as errors:
        window.bench.select([0])
    assert not errors


def test_kernels_are_ticked_in_a_menu(window):
    bench = window.bench
    bench.set_view(replace(bench.study.view, vary=(Variation("kernel", ("gaussian",)),)))
    menu = window.views.grid.choosers[0].menu
    next(entry for entry in menu.actions() if entry.text() == "Linear").trigger()
    assert titles(window) == ["Linear", "Gaussian"]


def test_the_dialog_exports_the_grid_at_a_size_that_suits_it(window, qtbot, monkeypatch, tmp_path):
    path, dialog = tmp_path / "grid.png", window.exporting.export_views(("original",))
    assert dialog.form.preset.currentText() == "Standard"
    qtbot.keyClicks(dialog.form.preset, "Two")
    dialog.form.dpi.setValue(40)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    with qtbot.waitSignal(dialog.accepted, timeout=60_000):
        qtbot.mouseClick(dialog.save_button, LEFT)
    view = open_source(path).view
    assert (view.vary, view.figure.width) == (window.bench.study.view.vary, 17.5)
