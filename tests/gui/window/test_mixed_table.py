"""A table with words, dates and missing values, as the window shows and edits it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from kernelstudio.gui.canvases.tooltips import describe_point
from kernelstudio.gui.panels.feature_dialog import FeatureDialog
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from tests.gui.window.driving import choose, type_into
from tests.learning.data.mixed import mixed

pytestmark = pytest.mark.usefixtures("synchronous")

TABLE = mixed()
Role = Qt.ItemDataRole


@pytest.fixture
def window(open_window):
    return open_window(Study.of_table(TABLE, Settings(standardise=True)))


def titles(table):
    return [column.title for column in table.cells.columns]


def cell(table, row, title):
    return table.cells.index(row, titles(table).index(title))


def test_the_features_come_before_the_results_and_read_as_in_the_file(window):
    table = window.table
    assert titles(table)[:8] == ["survived", "✗", "age", "sex", "port", "day", "fare", "SV"]
    assert titles(table)[-1] == "name"
    for title in ("sex", "port", "day", "name"):
        for row, word in enumerate(TABLE.cells(TABLE.feature_names.index(title))):
            assert word is None or cell(table, row, title).data().strip() == word
    table.horizontalHeader().setSortIndicator(4, Qt.SortOrder.AscendingOrder)
    ports = [cell(table, row, "port").data(Role.EditRole) for row in range(len(TABLE))]
    assert list(dict.fromkeys(ports)) == ["C", "Q", "rare", "S", ""]


def test_a_filled_value_is_marked_and_is_copied_as_a_gap(window):
    ages = TABLE.points[:, 0]
    gap, known = int(np.isnan(ages).argmax()), int(np.isnan(ages).argmin())
    filled = cell(window.table, gap, "age")
    assert float(filled.data()) == pytest.approx(np.nanmedian(ages), abs=0.01)
    assert filled.data(Role.FontRole).italic() and "median" in filled.data(Role.ToolTipRole)
    assert cell(window.table, known, "age").data(Role.FontRole) is None
    assert f"filled in: age = {np.nanmedian(ages):.7g}" in describe_point(
        window.bench.study, gap, None
    )
    window.bench.select([gap])
    window.table.copy()
    headings, cells = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert cells[headings.index("age")] == ""


@pytest.mark.parametrize(
    ("title", "typed", "stored"),
    [
        ("port", "q", "Q"),
        ("port", "Se", "Se"),
        ("day", "2024-02-29", "2024-02-29"),
        ("day", "2024-02-29 06:30", "2024-02-29 06:30:00"),
        ("name", "ann", "ann"),
        ("fare", "1/2", 0.5),
        ("fare", " ", None),
    ],
)
def test_a_cell_takes_what_suits_its_kind(qtbot, window, title, typed, stored):
    table = window.table
    table.setFocus()
    table.setCurrentIndex(cell(table, 0, title))
    qtbot.keyClick(table, Qt.Key.Key_Return)
    editor = table.findChild(QLineEdit)
    if box := table.findChild(QComboBox):
        assert [box.itemText(at) for at in range(box.count())] == ["C", "Q", "rare", "S"]
    type_into(qtbot, editor, typed)
    qtbot.waitUntil(lambda: window.bench.history.count() == 1)
    assert window.bench.study.dataset.cells(TABLE.feature_names.index(title))[0] == stored


def test_a_bad_date_and_an_empty_target_are_refused(qtbot, window):
    assert not window.table.cells.setData(cell(window.table, 0, "day"), "31/01/2024")
    assert "is not a date" in window.status.text()
    choose(qtbot, window.kernel_panel.model, "svr")
    assert not window.table.cells.setData(cell(window.table, 0, "fare"), "")
    assert "cannot be left empty" in window.status.text()


def test_another_column_can_be_predicted_and_the_label_becomes_a_feature(qtbot, window):
    chooser, bench = window.dataset_panel.columns.target, window.bench

    def predict(name):
        choose(qtbot, chooser, bench.study.dataset.feature_names.index(name))
        assert chooser.currentText() == f"Predict: {name}"
        return bench.study.settings.model, bench.study.slice.preparation.input_names

    assert [*map(chooser.itemText, range(chooser.count()))] == [
        "Predict: survived",
        "Predict: fare",
    ]
    model, inputs = predict("fare")
    assert model == "svr" and "survived=yes" in inputs and "fare" not in inputs
    model, inputs = predict("survived")
    assert model == "soft" and "fare" in inputs and "survived=yes" not in inputs
    assert np.array_equal(bench.study.dataset.classes, TABLE.classes)


def test_the_chooser_of_features_names_the_kinds_and_bars_text(window):
    window.dataset_panel.columns.features.click()
    dialog = window.findChild(FeatureDialog)
    items = [dialog.list.item(row) for row in range(dialog.list.count())]
    gaps = int(np.isnan(TABLE.points[:, 1]).sum())
    assert items[1].text() == f"sex  —  category, {gaps} missing values"
    assert not items[3].flags() and dialog.count.text() == "Features used: 5 of 5"
    dialog.reject()
