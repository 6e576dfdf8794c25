"""The whole window, driven as a user drives it."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollBar,
    QStyle,
    QStyleOptionSlider,
)

from kernelstudio.formats.study.embedding import embedded_study
from kernelstudio.gui.export.export_dialog import ExportDialog
from kernelstudio.gui.panels import dataset_panel
from kernelstudio.gui.widgets.prompts import Role
from kernelstudio.gui.window.main_window import MainWindow
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import PARAMETERS, Settings
from kernelstudio.study import Study
from kernelstudio.tools.catalogue import TOOLS
from tests.gui.window.driving import choose, type_into, visible_rows

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
CTRL = Qt.KeyboardModifier.ControlModifier


def handle_of(slider):
    option = QStyleOptionSlider()
    slider.initStyleOption(option)
    control, handle = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
    return slider.style().subControlRect(control, option, handle, slider).center()


def test_xor_is_clicked_in_fails_is_lifted_and_is_exported(
    qtbot, open_window, solved, tmp_path, monkeypatch
):
    window = open_window(Study())
    choose(qtbot, window.kernel_panel.space, "linear")
    choose(qtbot, window.kernel_panel.model, "hard")
    canvas = window.views.original
    for across, up, button in ((-1, 1, LEFT), (1, -1, LEFT), (1, 1, RIGHT), (-1, -1, RIGHT)):
        qtbot.mouseClick(canvas, button, pos=canvas.rect().center() + 80 * QPoint(across, -up))
    solved(window.bench)
    assert "Not separable" in window.status.text()
    assert "Not linearly separable" in window.status.text()

    choose(qtbot, window.kernel_panel.space, "squared-difference")
    solved(window.bench)
    assert window.status.headline.text() == "Separated"
    assert "·  0 of " in window.status.text()

    path = tmp_path / "xor.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), "PDF (*.pdf)"))
    qtbot.keyClick(canvas, Qt.Key.Key_E, CTRL)
    dialog = window.findChild(ExportDialog)
    dialog.form.kind.setCurrentIndex(dialog.form.kind.findText("PDF", Qt.MatchFlag.MatchContains))
    qtbot.mouseClick(dialog.save_button, LEFT)
    qtbot.waitUntil(path.exists, timeout=30_000)
    assert embedded_study(path.read_bytes()).dataset == window.bench.study.dataset


def test_the_window_fits_a_small_screen_with_any_tool_open(open_window):
    window = open_window()
    for name in TOOLS:
        window.open_tool(name)
        assert window.dock.page.isVisible()
        assert window.minimumSizeHint().width() <= 1366
        assert window.minimumSizeHint().height() <= 700
    assert "Kernel Studio" in window.windowTitle()


def test_only_the_parameters_that_apply_are_shown(qtbot, open_window):
    panel = open_window("moons").kernel_panel
    assert visible_rows(panel) == {"C", "gamma"}
    choose(qtbot, panel.space, "polynomial")
    assert visible_rows(panel) == {"C", "gamma", "degree", "coef0"}
    choose(qtbot, panel.space, "normal-density")
    assert visible_rows(panel) == {"sigma"}


def test_a_lift_brings_the_hard_margin_until_the_user_chooses_a_model(qtbot, open_window):
    window = open_window("moons")
    choose(qtbot, window.kernel_panel.space, "paraboloid")
    assert window.bench.study.settings.model == "hard"
    choose(qtbot, window.kernel_panel.model, "soft")
    choose(qtbot, window.kernel_panel.space, "product")
    assert window.bench.study.settings.model == "soft"


@pytest.mark.parametrize("text", ["-1", "0", "many", "1e99", "1,000"])
def test_a_bad_number_is_explained_and_changes_nothing(qtbot, open_window, text):
    window = open_window("moons")
    type_into(qtbot, window.kernel_panel.rows["C"].box, text)
    assert window.kernel_panel.rows["C"].box.text() == "10"
    assert "C must be a number" in window.status.text()
    assert window.bench.history.count() == 0


def test_a_slider_solves_as_it_moves_and_is_one_undo_step(qtbot, open_window, solved):
    window = open_window("outlier")
    slider, margins = window.kernel_panel.rows["C"].slider, []
    start = handle_of(slider)
    qtbot.mousePress(slider, LEFT, pos=start)
    for step in (5, 10, 15):
        qtbot.mouseMove(slider, start - QPoint(step, 0))
        margins.append(solved(window.bench).solution.margin)
    qtbot.mouseRelease(slider, LEFT, pos=start - QPoint(15, 0))
    assert margins[0] < margins[1] < margins[2]
    qtbot.keyClick(window.views.original, Qt.Key.Key_Z, CTRL)
    assert window.bench.study.settings.C == 1
    assert not window.bench.history.canUndo()


@pytest.mark.parametrize("height", [0, 0.5])
def test_a_press_on_the_groove_jumps_there_and_drags_on_as_one_step(qtbot, open_window, height):
    window = open_window("outlier")
    slider = window.kernel_panel.rows["C"].slider
    end, start = (QPoint(x, round(height * slider.height())) for x in (slider.width() - 1, 1))
    qtbot.mousePress(slider, LEFT, pos=end)
    assert PARAMETERS["C"].slider[1] == window.bench.study.settings.C
    qtbot.mouseMove(slider, start)
    qtbot.mouseRelease(slider, LEFT, pos=start)
    assert PARAMETERS["C"].slider[0] == window.bench.study.settings.C
    assert window.bench.history.count() == 1
    assert not window.bench.in_gesture


def test_fifty_changes_of_c_move_nothing(qtbot, open_window, solved):
    window = open_window("moons")

    def arrangement():
        canvases = [pane.canvas for pane in window.views.panes.values()]
        places = window.views.original.view.pixel_positions().tolist()
        return [canvas.geometry() for canvas in canvases], window.bench.study.view, places

    before = arrangement()
    for C in np.geomspace(1e-3, 1e6, 50):
        type_into(qtbot, window.kernel_panel.rows["C"].box, f"{C:.3g}")
        solved(window.bench)
        assert arrangement() == before


def test_the_status_line_offers_the_hard_margin_when_c_is_too_small(qtbot, open_window, solved):
    window = open_window()
    choose(qtbot, window.kernel_panel.model, "soft")
    solved(window.bench)
    assert "C = 1 is so low" in window.status.text()
    assert "Separable after the lift" in window.status.text()
    qtbot.waitUntil(window.status.suggestions.buttons[0].isVisible, timeout=60_000)
    qtbot.mouseClick(window.status.suggestions.buttons[0], LEFT)
    assert len(solved(window.bench).classifier.mistakes) == 0


def test_a_typed_coordinate_is_kept_exactly_and_lifted(qtbot, open_window):
    window = open_window("lifting-xor")
    table = window.table
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.cells.index(1, 0)).center())
    assert window.bench.selection.tolist() == [1]
    qtbot.keyClick(table, Qt.Key.Key_F2)
    type_into(qtbot, table.findChild(QLineEdit), "1/3")
    qtbot.waitUntil(lambda: window.bench.study.dataset.points[1, 0] == 1 / 3)
    assert table.cells.index(1, 3).data() == "0.444"


def test_the_table_has_a_dash_where_a_typed_lift_has_no_value(open_window):
    settings = Settings(space="typed-lift", formula="log(x1)")
    points = open_window(Study.of_preset(PresetChoice("xor"), settings)).table.cells
    assert [points.index(row, 3).data() for row in range(4)] == ["–", "–", "0", "0"]


def test_unequal_scales_lead_the_advice_and_the_fixes(qtbot, open_window, solved):
    moons = PresetChoice("moons").dataset()
    window = open_window(Study(replace(moons, points=moons.points * (1, 1000))))
    assert window.status.advice.text().startswith("The features have very different scales")
    qtbot.waitUntil(window.status.suggestions.buttons[0].isVisible, timeout=60_000)
    qtbot.mouseClick(window.status.suggestions.buttons[0], LEFT)
    assert np.allclose(solved(window.bench).solution.dataset.points.std(axis=0), 1)


def test_a_click_on_a_row_number_selects_that_point(qtbot, open_window):
    window = open_window()
    numbers = window.table.verticalHeader()
    place = QPoint(5, numbers.sectionViewportPosition(2) + numbers.sectionSize(2) // 2)
    qtbot.mouseClick(numbers.viewport(), LEFT, pos=place)
    assert list(window.bench.selection) == [2]


def test_the_panel_typesets_the_formula_of_each_kernel_chosen(qtbot, open_window):
    panel = open_window().kernel_panel

    def is_new(picture, old):
        return np.ptp(np.frombuffer(picture.constBits(), np.uint32)) > 0 and picture != old

    qtbot.waitUntil(lambda: is_new(panel.formula.grab().toImage(), None))
    lift = panel.formula.grab().toImage()
    choose(qtbot, panel.space, "gaussian")
    qtbot.waitUntil(lambda: is_new(panel.formula.grab().toImage(), lift))


def test_the_table_shows_what_is_selected_elsewhere(open_window):
    window = open_window()
    window.bench.select([3, 4, 150])
    rows = window.table.selectionModel().selectedRows()
    assert sorted(index.row() for index in rows) == [3, 4, 150]


@pytest.mark.parametrize(("answer", "count"), [(Role.RejectRole, 201), (Role.DestructiveRole, 50)])
def test_a_new_count_asks_before_it_discards_hand_edits(
    qtbot, open_window, monkeypatch, answer, count
):
    window = open_window()
    qtbot.mouseClick(window.views.original, LEFT, pos=QPoint(90, 40))
    monkeypatch.setattr(dataset_panel, "ask", lambda *_: answer)
    type_into(qtbot, window.dataset_panel.rows["count"].box, "50")
    assert len(window.bench.study.dataset) == count


def test_another_preset_says_that_hand_edits_went_and_undo_brings_them_back(qtbot, open_window):
    window = open_window()
    qtbot.mouseClick(window.views.original, LEFT, pos=QPoint(90, 40))
    edited = window.bench.study
    choose(qtbot, window.dataset_panel.preset, "xor")
    assert "Undo to get them back" in window.status.text()
    window.menus.undo.trigger()
    assert window.bench.study == edited


def test_deleting_the_last_point_of_a_class_clears_the_boundary(qtbot, open_window, solved):
    window = open_window("li-hang-3")
    window.bench.select([2])
    qtbot.keyClick(window.views.original, Qt.Key.Key_Delete)
    assert solved(window.bench).classifier is None
    assert "Two classes are needed" in window.status.text()


def test_a_maximised_view_is_the_only_one_worked_out(qtbot, open_window, solved):
    window = open_window()
    qtbot.keyClick(window.views.original, Qt.Key.Key_2, CTRL)
    type_into(qtbot, window.kernel_panel.rows["sigma"].box, "1")
    solved(window.bench)
    assert list(window.bench.live.pictures) == [window.views.lifted.view]


def test_the_switch_marks_the_lifted_picture_that_is_shown(qtbot, open_window, solved):
    window = open_window(Study.of_preset(PresetChoice("xor"), Settings("hard", "linear")))
    features, surface = window.views.switch.buttons.values()
    assert features.isChecked()  # without a classifier there is no surface
    assert not surface.isEnabled()
    choose(qtbot, window.kernel_panel.space, "gaussian")
    solved(window.bench)
    assert surface.isChecked()
    qtbot.mouseClick(features, LEFT)
    solved(window.bench)
    assert features.isChecked()
    assert window.views.lifted.view.picture.embedding.is_feature_space


def test_the_layout_is_remembered_and_can_be_reset(qtbot, open_window):
    first = open_window()
    qtbot.keyClick(first.views.original, Qt.Key.Key_F9)
    first.close()
    second = open_window()
    assert not second.sidebar.isVisible()
    second.menus.reset.trigger()
    assert second.sidebar.isVisible()


def test_the_dark_theme_reaches_the_canvases(open_window, solved):
    window = open_window()
    window.menus.themes.actions()[2].trigger()
    solved(window.bench)
    for pane in window.views.panes.values():
        assert pane.canvas.grab().toImage().pixelColor(1, 1).lightness() < 60
    assert QSettings().value("theme") == "dark"
    for button in window.findChildren(QAbstractButton):
        assert button.palette().buttonText().color().lightness() > 100, button.text()


def test_a_change_of_language_keeps_the_work_and_its_history(qtbot, open_window, solved):
    old = open_window()
    qtbot.mouseClick(old.views.original, LEFT, pos=QPoint(90, 40))
    old.menus.languages.actions()[2].trigger()
    qtbot.waitUntil(lambda: old not in MainWindow.opened)
    (new,) = MainWindow.opened
    assert len(solved(new.bench).study.dataset) == 201
    assert new.views.panes["original"].title.text() == "原始空间"
    new.menus.undo.trigger()
    assert len(solved(new.bench).study.dataset) == 200
    new.menus.languages.actions()[1].trigger()
    qtbot.waitUntil(lambda: new not in MainWindow.opened)


def test_a_lesson_leaves_unsaved_work_in_its_own_window(qtbot, open_window):
    window = open_window()
    qtbot.mouseClick(window.views.original, LEFT, pos=QPoint(90, 40))
    work = window.bench.study
    window.menus.lessons.aboutToShow.emit()
    window.menus.lessons.findChild(QMenu).actions()[0].trigger()
    assert window.bench.study == work
    assert [each.lessons.is_running for each in MainWindow.opened] == [False, True]


def test_closing_mid_solve_leaves_no_thread(qtbot, open_window):
    window = open_window()
    crowd = PresetChoice("blobs", {"count": 5000, "noise": 1.0})
    window.bench.load("", Study.of_preset(crowd, Settings(space="laplacian", values={"C": 1e4})))
    assert not window.bench.live.is_current
    window.document.mark_clean()
    solving = window.bench.live._background._scheduler._thread
    window.close()
    assert not solving.is_alive()
    # The other workers, such as the one that typesets formulas, end soon after their jobs.
    qtbot.waitUntil(lambda: "solver" not in [thread.name for thread in threading.enumerate()])


def test_no_two_actions_share_a_shortcut(open_window):
    actions = open_window().findChildren(QAction)
    keys = [keys.toString() for action in actions for keys in action.shortcuts()]
    assert len(keys) > 30
    assert sorted(keys) == sorted(set(keys))


def test_every_control_has_a_name_and_every_parameter_a_tooltip(open_window):
    window = open_window()
    kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
    controls = [child for kind in kinds for child in window.findChildren(kind) if child.isVisible()]
    unnamed = [
        control
        for control in controls
        if not (control.accessibleName() or isinstance(control, QScrollBar))
        and not (isinstance(control, QAbstractButton) and control.text())
        and not control.inherits("QTableCornerButton")
    ]
    assert unnamed == []
    assert all("higher" in window.kernel_panel.rows[name].slider.toolTip() for name in PARAMETERS)


@pytest.mark.parametrize("name", ["perceptron", "smo"])
def test_the_status_line_counts_nothing_beside_a_tools_own_boundary(open_window, solved, name):
    window = open_window("lifting-xor")
    solved(window.bench)
    window.open_tool(name)
    assert "Close the tool" in window.status.text() and "misclassified" not in window.status.text()
    window.open_tool("dual")
    assert "·  0 of " in window.status.text()
