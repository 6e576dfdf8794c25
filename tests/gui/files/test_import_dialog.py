import io

import openpyxl
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.gui.files.import_dialog import ImportDialog, choose_dataset

PLAIN = "u,v,kind\n0.5,1.5,a\n2.5,3.5,b\n"
WIDE = "p,q,r,kind\n0.5,1.5,2.5,a\n3.5,4.5,NA,b\n6.5,7.5,8.5,c\n9.5,10.5,11.5,b\n"


def file(text, encoding="utf-8"):
    return DataFile("data.csv", text.encode(encoding))


@pytest.fixture
def opened(qtbot):
    def show(data_file):
        dialog = ImportDialog(data_file)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return show


@pytest.fixture
def pick(qtbot):
    def by_keyboard(box, text):
        qtbot.keyClick(box, Qt.Key.Key_Home)
        for _ in range(box.findText(text, Qt.MatchFlag.MatchStartsWith)):
            qtbot.keyClick(box, Qt.Key.Key_Down)
        assert box.currentText().startswith(text)

    return by_keyboard


def answering(qtbot, key):
    QTimer.singleShot(0, lambda: qtbot.keyClick(QApplication.activeModalWidget(), key))


def plotted(dialog):
    return [line.get_xydata().tolist() for line in dialog.scatter.axes.lines]


def test_an_ordinary_file_opens_with_no_question(monkeypatch):
    monkeypatch.setattr(ImportDialog, "exec", lambda self: pytest.fail("a question was asked"))
    imported = choose_dataset(file(PLAIN + "1,,a\n"), None)
    assert imported.dataset.points.tolist() == [[0.5, 1.5], [2.5, 3.5]]
    assert "line 4" in imported.message


def test_return_takes_the_suggestion_and_escape_takes_nothing(qtbot):
    answering(qtbot, Qt.Key.Key_Return)
    assert choose_dataset(file(WIDE), None).dataset.class_names == ("a / b", "c")
    answering(qtbot, Qt.Key.Key_Escape)
    assert choose_dataset(file(PLAIN), None, always_ask=True) is None


def test_a_file_that_no_choice_can_mend_is_refused_without_a_dialog():
    with pytest.raises(InputError, match="no rows of numbers"):
        choose_dataset(file("Dear reader\n"), None)


def test_the_plot_and_the_skipped_rows_follow_the_choices(opened, pick):
    dialog = opened(file(WIDE))
    assert plotted(dialog) == [[[6.5, 7.5]], [[0.5, 1.5], [3.5, 4.5], [9.5, 10.5]]]
    pick(dialog.y_box, "r")
    pick(dialog.positive_box, "a")
    pick(dialog.negative_box, "b")
    assert plotted(dialog) == [[[0.5, 2.5]], [[9.5, 11.5]]]
    assert "line 3" in dialog.message.text()
    fonts = [dialog.rows.cells.index(row, 0).data(Qt.ItemDataRole.FontRole) for row in range(3)]
    assert [bool(font and font.strikeOut()) for font in fonts] == [False, True, False]
    assert dialog.imported.dataset.feature_names == ("p", "r")


def test_making_the_negative_class_positive_swaps_the_two(opened, pick):
    dialog = opened(file(PLAIN))
    pick(dialog.positive_box, "a")
    assert dialog.imported.dataset.class_names == ("b", "a")


def test_an_impossible_choice_says_why_and_cannot_be_imported(opened, pick):
    dialog = opened(file(WIDE))
    pick(dialog.y_box, "p")
    assert "three different columns" in dialog.message.text()
    assert not dialog.import_button.isEnabled()
    assert plotted(dialog) == []
    pick(dialog.y_box, "q")
    assert dialog.import_button.isEnabled()


def test_naming_the_encoding_mends_the_names_and_keeps_the_columns(opened, pick):
    dialog = opened(file(WIDE.replace("r", "рост", 1), "cp1251"))
    pick(dialog.x_box, dialog.x_box.itemText(2))
    pick(dialog.encoding_box, "Cyrillic")
    assert dialog.imported.dataset.feature_names == ("рост", "q")


def test_the_decimal_mark_settles_a_comma_that_reads_both_ways(opened, pick):
    dialog = opened(file("age;pay;buys\n40;80,000;yes\n25;31,500;no\n"))
    assert "80,000" in dialog.message.text()
    assert not dialog.import_button.isEnabled()
    pick(dialog.decimal_box, "Point")
    assert dialog.imported.dataset.points[:, 1].tolist() == [80_000, 31_500]


def test_another_sheet_can_be_chosen(opened, pick):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, count in (("train", 4), ("test", 2)):
        sheet = book.create_sheet(name)
        for n in range(count):
            sheet.append([n + 0.5, n + 0.25, "ab"[n % 2]])
    book.save(data)
    dialog = opened(DataFile("book.xlsx", data.getvalue()))
    assert dialog.sheet_box.isVisible()
    assert not dialog.encoding_box.isVisible()
    pick(dialog.sheet_box, "test")
    assert len(dialog.imported.dataset) == 2


def test_names_show_as_typed(opened):
    dialog = opened(file("cost_$ vs price_$,<b>v</b>,kind\n0.5,1.5,_neg\n2.5,3.5,$a_$\n"))
    dialog.scatter.draw()
    legend = [text.get_text() for text in dialog.scatter.axes.get_legend().get_texts()]
    assert legend == ["_neg (1)", "$a_$ (1)"]
    assert dialog.scatter.axes.get_xlabel() == "cost_$ vs price_$"


def test_the_dialog_says_what_the_file_leaves_open(opened):
    assert "could be the coordinates" in opened(file(WIDE)).purpose.text()
    assert "could be" not in opened(file(PLAIN)).purpose.text()
