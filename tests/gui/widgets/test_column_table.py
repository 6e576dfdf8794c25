import csv

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QApplication

from kernelstudio.figures.drawing.table_sheet import NumberColumn
from kernelstudio.gui.panels.selection_table import SelectionTable
from kernelstudio.gui.widgets.actions import action
from kernelstudio.gui.widgets.column_table import ColumnTable
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Study

LEFT = Qt.MouseButton.LeftButton


def test_a_sorted_row_keeps_its_point_for_numbering_selecting_and_editing(qtbot, bench):
    bench.reset(Study.of_preset(PresetChoice("xor"), None))
    table, edits = SelectionTable(bench, "name"), []
    qtbot.addWidget(table)
    table.allow_sorting()
    weights = NumberColumn(
        "weight", np.array([3.0, np.nan, 1.0]), str, edit=lambda *it: not edits.append(it)
    )
    table.show_columns(
        np.array([0, 2, 3]), [NumberColumn.of_words("name", ["c", "a", "B"]), weights]
    )
    table.show()
    cells = table.cells

    def numbers():
        return [cells.headerData(row, Qt.Orientation.Vertical) for row in range(3)]

    assert [cells.index(row, 0).data().strip() for row in range(3)] == ["a", "B", "c"]
    assert numbers() == [3, 4, 1]
    header = table.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 5))
    assert numbers() == [4, 1, 3]
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(cells.index(0, 1)).center())
    assert bench.selection.tolist() == [3]
    assert cells.setData(cells.index(0, 1), "7") and edits == [(3, "7")]
    qtbot.keyClick(table, Qt.Key.Key_Return)
    assert numbers() == [1, 4, 3]  # what has no value stays last
    assert [index.row() for index in table.selectionModel().selectedRows()] == [1]


def test_a_users_words_stay_text_in_a_tooltip(qtbot, bench):
    table = SelectionTable(bench, "name")
    qtbot.addWidget(table)
    table.show_columns(np.array([0]), [NumberColumn.of_words("name", ["<b>a</b>"])])
    tip = table.cells.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "<b>a</b>"


def pasted(qtbot, table):
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    return list(csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t"))


def test_a_table_copies_as_cells_with_exact_numbers_and_no_formula(qtbot):
    table = ColumnTable("name")
    qtbot.addWidget(table)
    words = NumberColumn.of_words("=name", ["=1+1", 'a\t"<b>"', "007", "−1", "2024-02-29"])
    numbers = NumberColumn("size", np.array([-1234.5, 1 / 3, np.nan, 1e-20, 2]))
    table.show_columns(np.arange(5), [words, numbers])
    assert pasted(qtbot, table) == [
        ["'=name", "size"],
        ["'=1+1", "-1234.5"],
        ['a "<b>"', repr(1 / 3)],
        ["'007", ""],
        ["-1", "1e-20"],
        ["2024-02-29", "2"],
    ]
    markup = QApplication.clipboard().mimeData().html()
    assert 'sdnum="1033;0;@">=1+1<' in markup and "&lt;b&gt;" in markup
    table.setCurrentIndex(table.cells.index(1, 1))
    assert pasted(qtbot, table) == [[repr(1 / 3)]]


def test_select_all_and_copy_keep_to_the_table_that_has_the_focus(qtbot, bench):
    bench.reset(Study.of_preset(PresetChoice("xor"), None))
    table = SelectionTable(bench, "name")
    qtbot.addWidget(table)
    every_point = action(table, "", lambda: bench.select(range(4)), keys="Ctrl+A")
    table.addAction(every_point)
    table.allow_sorting()
    table.show_columns(np.array([0, 3]), [NumberColumn("f", np.array([2.0, 1.0]))])
    with qtbot.waitActive(table):
        table.show()
    qtbot.keyClick(table, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert bench.selection.tolist() == [0, 3]
    assert pasted(qtbot, table) == [["f"], ["1"], ["2"]]
