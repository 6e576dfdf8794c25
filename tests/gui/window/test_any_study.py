"""Tasks, features, classes, test points and the table, through the real window."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QToolButton
from sklearn.svm import SVC, SVR

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.gui.canvases.original_canvas import Mode
from kernelstudio.gui.panels.feature_dialog import FeatureDialog
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study
from tests.gui.window.driving import answer, choose, click, type_into, visible_rows

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def titles(table):
    return [column.title for column in table.cells.columns]


def cell(table, row, title):
    return table.cells.index(row, titles(table).index(title))


def click_heading(qtbot, table, title):
    header, section = table.horizontalHeader(), titles(table).index(title)
    table.scrollTo(table.cells.index(0, section))
    middle = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
    click(qtbot, header.viewport(), QPoint(middle, 5))


def test_the_first_screen_shows_none_of_the_controls_for_tables(open_window):
    window = open_window()
    panel = window.kernel_panel
    for control in (window.dataset_panel.columns, panel.options, panel.plane_offer):
        assert not control.isVisible()
    assert titles(window.table) == ["x1", "x2", "Class", "h"]
    shown = [choice.text() for choice in window.classes.choices if choice.isVisible()]
    assert shown == ["Class +1", "Class −1"]


def test_zhous_exercise_on_the_melons_takes_three_choices(qtbot, open_window, solved):
    window = open_window()
    choose(qtbot, window.dataset_panel.preset, "watermelon")
    choose(qtbot, window.kernel_panel.model, "svr")
    choose(qtbot, window.kernel_panel.space, "gaussian")
    assert window.dataset_panel.columns.target.currentText() == "Predict: sugar content"
    assert visible_rows(window.kernel_panel) == {"C", "epsilon", "gamma"}
    melons, values = window.bench.study.dataset.points, window.bench.study.settings.values
    assert (values["C"], values["epsilon"]) == (0.4, 0.01)
    peer = SVR(C=0.4, epsilon=0.01, gamma=1, tol=1e-9).fit(melons[:, :1], melons[:, 1])
    expected = peer.predict(melons[:, :1])
    assert solved(window.bench).trained.predicted == pytest.approx(expected, abs=1e-5)


def test_another_value_to_predict_turns_the_view_and_undo_turns_it_back(qtbot, open_window):
    window = open_window("regression")
    bench, target = window.bench, window.dataset_panel.columns.target
    qtbot.keyClick(target, Key.Key_Up)
    assert bench.study.limits == Limits.around(bench.study.dataset.points[:, ::-1])
    window.menus.undo.trigger()
    assert bench.study.limits == Limits.around(bench.study.dataset.points)
    assert target.currentText() == "Predict: y"


def test_unlabelled_points_get_classes_to_paint(qtbot, open_window, solved):
    window = open_window("novelty")
    assert not window.classes.choices[0].isVisible()
    choose(qtbot, window.kernel_panel.model, "soft")
    window.bench.select(range(57))
    qtbot.keyClick(window.views.original, Key.Key_F)
    assert window.bench.study.dataset.class_counts.tolist() == [63, 57]
    assert solved(window.bench).trained.status.is_success


def test_standardising_changes_the_model_and_no_point(qtbot, open_window, solved):
    window = open_window("moons")
    before, panel = window.bench.study, window.kernel_panel
    click(qtbot, panel.disclosure)
    click(qtbot, panel.options.standardise, QPoint(6, panel.options.standardise.height() // 2))
    assert solved(window.bench).solution.dataset.points.std(axis=0) == pytest.approx([1, 1])
    assert (window.bench.study.dataset, window.bench.study.view) == (before.dataset, before.view)


def test_typed_class_weights_start_balanced_and_follow_a_new_name(qtbot, open_window, solved):
    window = open_window("unbalanced")
    options = window.kernel_panel.options
    choose(qtbot, options.weighting, "typed")
    assert options.rows[1].box.text() == "5"
    type_into(qtbot, options.rows[1].box, "3")
    answer(qtbot, window.classes.rename, "<b>ill & rare")
    dataset = window.bench.study.dataset
    assert dataset.class_names == ("-1", "<b>ill & rare")
    peer = SVC(kernel="linear", class_weight={0: 5 / 9, 1: 3}, tol=1e-9)
    peer.fit(dataset.points, dataset.classes)
    assert solved(window.bench).fit.w == pytest.approx(peer.coef_[0], abs=1e-4)


def test_a_lift_on_four_features_offers_two_columns(qtbot, open_window, solved):
    window = open_window("iris")
    offer = window.kernel_panel.plane_offer
    choose(qtbot, window.kernel_panel.model, "soft")
    choose(qtbot, window.kernel_panel.space, "paraboloid")
    assert offer.isVisible()
    choose(qtbot, offer.choosers[0], 1)
    assert not offer.button.isEnabled()
    choose(qtbot, offer.choosers[1], 3)
    click(qtbot, offer.button)
    assert solved(window.bench).trained.feature_columns == [1, 3]
    assert window.bench.study.limits == Limits.around(window.bench.study.dataset.points[:, [1, 3]])
    assert not offer.isVisible()
    assert window.dataset_panel.preset.currentText() == "Iris"


def test_features_are_found_and_ticked_in_one_undo_step(qtbot, open_window, solved):
    window = open_window("iris")
    click(qtbot, window.dataset_panel.columns.features)
    dialog = window.findChild(FeatureDialog)
    accept = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    click(qtbot, dialog.untick_all)
    assert not accept.isEnabled()
    qtbot.keyClicks(dialog.search, "PETAL")
    click(qtbot, dialog.tick_all)
    with qtbot.waitSignal(window.bench.study_changed):
        click(qtbot, accept)
    assert solved(window.bench).trained.feature_columns == [2, 3]
    assert window.bench.history.count() == 1


def test_a_choice_of_features_can_be_given_up(qtbot, open_window, synchronous):
    window = open_window("iris")
    click(qtbot, window.dataset_panel.columns.features)
    dialog = window.findChild(FeatureDialog)
    qtbot.keyClick(dialog.list, Key.Key_Home)
    qtbot.keyClick(dialog.list, Key.Key_Space)
    assert "3 of 4" in dialog.count.text()
    with qtbot.waitSignal(dialog.destroyed):
        qtbot.keyClick(dialog, Key.Key_Escape)
    assert window.bench.history.count() == 0


@pytest.mark.parametrize("scale", [0.001, 0.1, 1, 100_000])
def test_no_number_in_the_table_is_cut_short(qtbot, open_window, scale):
    points = np.random.default_rng(0).normal(size=(30, 2)) * scale
    table = open_window(Study(Dataset(points, None), Settings("pca", "linear"))).table
    qtbot.waitUntil(lambda: "PC2" in titles(table))
    for column in range(4):
        assert table.columnWidth(column) >= table.sizeHintForColumn(column)


def test_long_headings_wrap_so_that_the_table_shows_two_features(qtbot, open_window):
    table = open_window("iris").table
    qtbot.waitUntil(lambda: "✗" in titles(table))
    second = titles(table).index("sepal width (cm)")
    heading = table.cells.headerData(second, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
    assert heading == "sepal\nwidth\n(cm)"
    assert sum(map(table.columnWidth, range(second + 1))) <= table.viewport().width()


def test_a_class_is_added_chosen_by_its_key_placed_and_removed(qtbot, open_window, solved):
    window = open_window("lifting-xor")
    bench, canvas, xor = window.bench, window.views.original, window.bench.study
    window.classes.add.trigger()
    for key, across in ((Key.Key_2, -40), (Key.Key_3, 40)):
        qtbot.keyClick(canvas, key)
        click(qtbot, canvas, canvas.rect().center() + QPoint(across, 0))
    assert bench.study.dataset.classes[4:].tolist() == [0, 2]
    assert len(solved(bench).trained.machines) == 3
    qtbot.keyClick(canvas, Key.Key_1)
    window.classes.remove.trigger()
    assert bench.study.dataset.class_names == ("-1", "C")
    assert bench.study.dataset.classes.tolist() == [0, 0, 0, 1]
    assert not window.classes.remove.isEnabled()
    for _ in range(4):
        qtbot.keyClick(canvas, Key.Key_Z, CTRL)
    assert bench.study == xor


def test_a_name_that_is_taken_is_refused(qtbot, open_window):
    window = open_window("iris")
    answer(qtbot, window.classes.rename, " virginica")
    assert "already a class" in window.status.text()
    assert window.bench.history.count() == 0


@pytest.mark.parametrize("stretch", [100, 160])
def test_twelve_classes_with_long_names_fit_the_toolbar(qtbot, open_window, stretch):
    blobs = PresetChoice("several-blobs", {"class_count": 12, "count": 24}).dataset()
    names = tuple(f"{name} has a long name" for name in blobs.class_names)
    window = open_window(Study(replace(blobs, class_names=names), Settings(space="linear")))
    font = window.font()
    font.setStretch(stretch)
    for button in window.menus.toolbar.findChildren(QToolButton):
        button.setFont(font)
    qtbot.keyClick(window.views.original, Key.Key_T)
    assert sum(choice.isVisible() for choice in window.classes.choices) == 12
    assert window.menus.toolbar.sizeHint().width() <= 1366


def test_the_view_keeps_its_pair_and_drops_a_slice_that_is_gone(qtbot, open_window):
    window = open_window("several-blobs")
    bench = window.bench
    bench.set_view(replace(bench.study.view, pair=Pair(2, 3)))
    window.classes.remove.trigger()
    assert bench.study.view.pair == Pair(1, 2)
    choose(qtbot, window.kernel_panel.options.multiclass, "one-vs-rest")
    assert bench.study.view.pair is None

    window.load_example(EXAMPLES["iris"])
    bench.set_view(replace(bench.study.view, slice=SliceChoice((2, 3))))
    assert bench.study.limits == Limits.around(bench.study.dataset.points[:, 2:])
    choose(qtbot, window.kernel_panel.model, "ridge")  # which predicts column 3
    assert bench.study.view.slice.columns is None


def test_fewer_components_bring_the_one_in_view_within_reach(qtbot, open_window):
    window = open_window("kernel-pca")
    window.bench.set_view(replace(window.bench.study.view, component=1))
    type_into(qtbot, window.kernel_panel.rows["components"].box, "1")
    assert window.bench.study.view.component == 0


def test_test_points_are_placed_or_made_and_never_trained_on(qtbot, open_window, solved):
    window = open_window("li-hang-5")
    canvas = window.views.original
    qtbot.keyClick(canvas, Key.Key_T)
    click(qtbot, canvas, canvas.rect().center() + QPoint(40, 40))
    window.bench.select([0])
    window.selection.hold_out.trigger()
    assert solved(window.bench).rows.tolist() == [1, 2, 3, 4]
    assert [cell(window.table, row, "Test").data() for row in (0, 1, 5)] == ["✓", "", "✓"]
    window.bench.select([0, 5])
    window.selection.train_on.trigger()
    assert "Test" not in titles(window.table)


def test_selected_points_take_a_class_and_a_weight(qtbot, open_window):
    window = open_window("iris")
    window.bench.select([0, 2])
    menu = window.selection.classes
    menu.popup(QPoint(0, 0))
    click(qtbot, menu, menu.actionGeometry(menu.actions()[2]).center())
    answer(qtbot, window.selection.weigh, "1/2")
    answer(qtbot, window.selection.weigh, "-1")
    dataset = window.bench.study.dataset
    assert dataset.classes[:3].tolist() == [2, 0, 2]
    assert dataset.weights[:3].tolist() == [0.5, 1, 0.5]
    assert "A weight must be" in window.status.text()


def test_real_rows_open_on_the_select_tool_and_a_pattern_goes_back_to_add(qtbot, open_window):
    window = open_window("iris")
    assert window.views.original.mode is Mode.SELECT
    choose(qtbot, window.dataset_panel.preset, "moons")
    assert window.views.original.mode is Mode.ADD


def test_rows_of_many_features_open_on_the_select_tool_though_they_have_no_names(open_window):
    window = open_window("moons")
    window.bench.reset(Study(Dataset.binary(np.eye(3), [1, -1, 1])))
    assert window.views.original.mode is Mode.SELECT


def test_the_table_sorts_by_mistakes_and_keeps_each_rows_name(qtbot, open_window, solved):
    window = open_window("iris")
    table, wrong = window.table, solved(window.bench).trained.mistakes
    click_heading(qtbot, table, "✗")
    window.bench.select([0])
    qtbot.keyClick(window.views.original, Key.Key_Delete)
    solved(window.bench)
    names = [table.cells.headerData(row, Qt.Orientation.Vertical) for row in range(4)]
    assert names == [str(row + 1) for row in wrong]
    assert [cell(table, row, "✗").data() for row in range(5)] == ["✗"] * 4 + [""]
    assert cell(table, 0, "Class").data() != cell(table, 0, "Predicted").data()


def test_a_plain_table_shows_its_support_vectors_when_asked(qtbot, open_window):
    table = open_window("li-hang-3").table
    table.results.trigger()
    click_heading(qtbot, table, "SV")
    assert [table.cells.key_at(row) for row in range(3)] == [0, 2, 1]
    assert [cell(table, row, "λ").data() for row in range(3)] == ["0.25", "0.25", "0.00"]


def test_a_digit_typed_on_a_cell_edits_it_and_chooses_no_class(qtbot, open_window):
    window = open_window("iris")
    table, index = window.table, cell(window.table, 1, "petal width (cm)")
    table.scrollTo(index)
    click(qtbot, table.viewport(), table.visualRect(index).center())
    qtbot.keyClick(table, Key.Key_2)
    qtbot.keyClick(table.findChild(QLineEdit), Key.Key_Return)
    qtbot.waitUntil(lambda: window.bench.study.dataset.points[1, 3] == 2)
    assert window.views.original.class_index == 0


def test_a_wide_table_has_a_column_for_each_of_its_thousand(open_window):
    points = np.random.default_rng(0).normal(size=(20, 1000))
    window = open_window(Study(Dataset(points, np.arange(20) % 2), Settings(space="linear")))
    assert cell(window.table, 7, "x1000").data(Qt.ItemDataRole.UserRole) == points[7, -1]
    assert window.minimumSizeHint().width() <= 1366


def test_a_long_solve_is_cancelled_and_taken_up_again(qtbot, open_window, solved, monkeypatch):
    window = open_window("moons")
    status, may_end, solve = window.status, threading.Event(), SolvedStudy.of

    def slow(study, previous, progress):
        while not may_end.wait(0.005):
            progress(0.25)
        return solve(study, previous, progress)

    monkeypatch.setattr(SolvedStudy, "of", slow)
    type_into(qtbot, window.kernel_panel.rows["C"].box, "3")
    qtbot.waitUntil(lambda: status.cancel_button.isVisible() and status.progress.value() == 25)
    click(qtbot, status.cancel_button)
    assert solved(window.bench).fit is None  # the old boundary does not answer this C
    window.views.original.zoom(2)
    assert solved(window.bench).fit is None
    assert status.headline.text() == "Cancelled"
    may_end.set()
    click(qtbot, status.resume_button)
    assert solved(window.bench).solution.settings.C == 3


def test_a_regression_s_table_starts_with_the_value_and_then_the_features(qtbot, open_window):
    table = open_window(EXAMPLES["iris"].study().with_model("ridge")).table
    qtbot.waitUntil(lambda: "Predicted" in titles(table))
    assert titles(table)[:2] == ["petal width (cm)", "sepal length (cm)"]
    assert "f(x)" not in titles(table)


def test_a_table_of_one_class_says_how_to_get_a_second(open_window):
    window = open_window(Study(Dataset([[0, 1], [2, 3]], [0, 0], row_names=("a", "b"))))
    assert "press F" in window.status.text()


def test_a_table_puts_the_drawing_tools_away_until_one_is_asked_for(qtbot, open_window):
    window = open_window(Study(Dataset.binary(np.eye(4), [1, 1, -1, -1])))

    def offered():
        return {each.text() for each in window.menus.toolbar.actions()}

    drawing = {"Add", "Brush", "Erase", "Class +1", "Snap to the grid"}
    assert {"Select", "Pan"} <= offered() and not drawing & offered()
    qtbot.keyClick(window.views.original, Key.Key_A)
    assert drawing <= offered()


def test_in_a_drag_the_table_repaints_just_the_rows_that_read_differently(qtbot, open_window):
    window = open_window(Study(Dataset.of_classes([(1, 1), (2, 2)], [(-1, -1), (-2, -3)])))
    bench, cells = window.bench, window.table.cells
    bench.begin_gesture("Move")

    def repainted(x1):
        moved = bench.study.dataset.moved([2], [(x1, -1)])
        with qtbot.waitSignal(cells.dataChanged) as changed:
            bench.edit("Move", bench.study.with_dataset(moved))
        return [index.row() for index in changed.args[:2]]

    with qtbot.assertNotEmitted(cells.headerDataChanged):  # Qt would repaint every row
        assert repainted(-4) == [2, 2]
    assert repainted(-4.5) == [0, 3]  # the whole column gets a decimal
    assert cells.index(0, 0).data() == "1.0"
    window.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    with qtbot.waitSignal(cells.headerDataChanged):
        assert repainted(-1.5) == [0, 1]
    assert [cells.headerData(row, Qt.Orientation.Vertical) for row in (0, 1)] == ["4", "3"]
