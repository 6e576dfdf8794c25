import io

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from kernelstudio.errors import InputError
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.gui.files.import_columns import GAPS, KIND, NAME, REASON, ROLE
from kernelstudio.gui.files.import_dialog import ImportDialog, choose_dataset
from kernelstudio.learning.tasks import NOVELTY, REGRESSION

PLAIN = "u,v,kind\n0.5,1.5,a\n2.5,3.5,b\n"
WIDE = "p,q,r,kind\n0.5,1.5,2.5,a\n3.5,4.5,NA,b\n6.5,7.5,8.5,c\n9.5,10.5,11.5,b\n"
SHOPS = "name,p,q,r,kind\n" + "".join(
    f"shop {n},{n * 0.7:.1f},{n % 7 + 0.5},{n % 5 + 0.25},{'abcd'[n % 4]}\n" for n in range(32)
)
CURVE = "time,speed\n" + "".join(f"{n * 0.3:.1f},{n * n * 0.7:.1f}\n" for n in range(30))


def file(text, encoding="utf-8"):
    return DataFile("data.csv", text.encode(encoding))


@pytest.fixture
def opened(qtbot, synchronous):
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


@pytest.fixture
def tick(qtbot):
    def by_keyboard(ticks, text):
        ticks.list.setCurrentItem(*ticks.list.findItems(text, Qt.MatchFlag.MatchExactly))
        qtbot.keyClick(ticks.list, Qt.Key.Key_Space)

    return by_keyboard


def answering(qtbot, key):
    """Presses the key once the dialog is shown. The event loop also runs while the file is read."""
    if dialog := QApplication.activeModalWidget():
        qtbot.keyClick(dialog, key)
    else:
        QTimer.singleShot(5, lambda: answering(qtbot, key))


@pytest.fixture
def press(qtbot):
    """Presses Space on one cell of the list of columns."""

    def by_keyboard(dialog, name, section=NAME):
        columns = dialog.form.columns
        columns.setCurrentIndex(columns.cells.index(listed(dialog, NAME).index(name), section))
        qtbot.keyClick(columns, Qt.Key.Key_Space)

    return by_keyboard


def listed(dialog, section):
    cells = dialog.form.columns.cells
    return [
        cells.index(row, section).data().strip("\N{EN SPACE} ▾") for row in range(cells.rowCount())
    ]


def preview(dialog):
    """The scatter plot, once it is drawn."""
    QApplication.processEvents()
    while dialog.scatter.is_drawing:
        QApplication.processEvents()
    return dialog.scatter


def plotted(dialog):
    return preview(dialog).places.tolist()


def test_an_ordinary_file_opens_with_no_question(monkeypatch):
    monkeypatch.setattr(ImportDialog, "exec", lambda self: pytest.fail("a question was asked"))
    imported = choose_dataset(file(PLAIN + "1,,a\n"), None)
    assert imported.dataset.points.tolist() == [[0.5, 1.5], [2.5, 3.5]]
    assert "line 4" in imported.message


def test_every_feature_and_class_of_a_table_opens_with_no_question(monkeypatch):
    monkeypatch.setattr(ImportDialog, "exec", lambda self: pytest.fail("a question was asked"))
    dataset = choose_dataset(file(SHOPS), None).dataset
    assert (dataset.feature_names, dataset.class_names) == (("p", "q", "r"), tuple("abcd"))
    assert dataset.row_names[:2] == ("shop 0", "shop 1")


def test_return_takes_the_suggestion_and_escape_takes_nothing(qtbot):
    answering(qtbot, Qt.Key.Key_Return)
    assert choose_dataset(file(CURVE), None).task is REGRESSION
    answering(qtbot, Qt.Key.Key_Escape)
    assert choose_dataset(file(PLAIN), None, always_ask=True) is None


def test_a_file_that_no_choice_can_mend_is_refused_without_a_dialog():
    with pytest.raises(InputError, match="no rows of data"):
        choose_dataset(file("Dear reader\n"), None)


def test_the_plot_and_the_skipped_rows_follow_the_ticks(opened, tick, press):
    dialog = opened(file(WIDE))
    assert plotted(dialog) == [[0.5, 1.5], [3.5, 4.5], [6.5, 7.5], [9.5, 10.5]]
    press(dialog, "q")
    tick(dialog.form.classes, "c")
    assert plotted(dialog) == [[0.5, 2.5], [9.5, 11.5]]
    assert "line 3" in dialog.message.text()
    fonts = [dialog.rows.cells.index(row, 0).data(Qt.ItemDataRole.FontRole) for row in range(3)]
    assert [bool(font and font.strikeOut()) for font in fonts] == [False, True, False]
    dataset = dialog.imported.dataset
    assert (dataset.feature_names, dataset.roles.ignored) == (("p", "q", "r"), {1})


def test_either_of_two_classes_can_be_the_positive_one(opened, pick):
    dialog = opened(file(PLAIN))
    assert dialog.imported.dataset.class_names == ("a", "b")
    pick(dialog.form.positive_box, "a")
    assert dialog.imported.dataset.class_names == ("b", "a")


def test_some_classes_can_be_taken_apart_or_one_against_the_rest(opened, pick, tick):
    dialog = opened(file(SHOPS))
    tick(dialog.form.classes, "b")
    dataset = dialog.imported.dataset
    assert (dataset.class_names, dataset.row_names[1]) == (tuple("acd"), "shop 2")
    assert dataset.class_counts.tolist() == [8, 8, 8] and not dialog.imported.skipped
    pick(dialog.form.positive_box, "c vs the rest")
    assert dialog.imported.dataset.class_names == ("a / d", "c")


def test_measurements_are_offered_as_a_value_and_never_as_classes(opened, pick):
    dialog = opened(file(CURVE))
    form = dialog.form
    pick(form.answer_box, "time")
    assert dialog.imported.dataset.feature_names == ("speed", "time")
    pick(form.task_box, "Nothing")
    assert (dialog.imported.task, dialog.imported.dataset.classes) == (NOVELTY, None)
    pick(form.task_box, "A class")
    assert form.answer_box.count() == 0 and not dialog.import_button.isEnabled()


def test_a_column_of_weights_applies_only_with_its_tick(qtbot, opened, pick):
    dialog = opened(file(SHOPS))
    assert dialog.form.weight_box.currentText() == "r" and dialog.imported.dataset.weights is None
    qtbot.keyClick(dialog.form.weight_tick, Qt.Key.Key_Space)
    pick(dialog.form.name_box, "Use row numbers")
    dataset = dialog.imported.dataset
    assert (dataset.feature_names, dataset.row_names) == (("name", "p", "q"), None)
    assert dataset.roles.ignored == {0}
    assert dataset.weights[:2].tolist() == [0.25, 1.25]


@pytest.mark.parametrize(("part", "cause"), [("features", "one feature"), ("classes", "one class")])
def test_with_nothing_ticked_it_says_why_and_cannot_be_imported(qtbot, opened, part, cause):
    dialog = opened(file(WIDE))
    every = dialog.form.all_features if part == "features" else dialog.form.classes.all
    qtbot.keyClick(every, Qt.Key.Key_Space)
    assert cause in dialog.message.text()
    assert not dialog.import_button.isEnabled()
    assert plotted(dialog) == []
    qtbot.keyClick(every, Qt.Key.Key_Space)
    assert dialog.import_button.isEnabled()


def test_naming_the_encoding_mends_the_names_and_keeps_the_ticks(opened, pick, press):
    dialog = opened(file(SHOPS.replace(",r,", ",рост,", 1), "cp1251"))
    press(dialog, "p")
    pick(dialog.encoding_box, "Cyrillic")
    assert [column.name for column in dialog.imported.origin.picked.features] == ["q", "рост"]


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


def test_a_wide_table_shows_its_ends_and_offers_every_column(opened):
    rows = ([f"{n + row / 7:.2f}" for n in range(300)] + ["ab"[row % 2]] for row in range(6))
    dialog = opened(file("\n".join(map(",".join, rows))))
    cells = dialog.rows.cells
    assert cells.columnCount() < 30 and cells.index(0, cells.columnCount() - 1).data() == "a"
    assert listed(dialog, ROLE).count("feature") == dialog.imported.dataset.dimension == 300


@pytest.mark.parametrize("count", [3, 4, 12])
def test_the_legend_names_or_counts_every_class(opened, count):
    lines = (f"{n}.5,{n % 7}.25,{n % count} is a class with a long name\n" for n in range(60))
    rows = preview(opened(file("u,v,kind\n" + "".join(lines)))).figure.axes[0].artists[-1].rows
    keys = [key for row in rows for key in row]
    named = sum(key.class_index is not None for key in keys)
    assert len(rows) <= 3
    if count <= 4:
        assert named == count
    else:
        assert keys[-1].text == f"and {count - named} more classes"


def test_names_show_as_typed(opened):
    dialog = opened(file("cost_$ vs price_$,<b>v</b>,kind\n0.5,1.5,_neg\n2.5,3.5,$a_$\n"))
    axes = preview(dialog).figure.axes[0]
    legend = [key.text for key in axes.artists[-1].rows[0]]
    assert legend == ["$a_$ (1)", "_neg (1)"]
    assert axes.get_xlabel() == "cost_$ vs price_$"


def test_the_dialog_says_what_the_file_leaves_open(opened):
    assert "No column looks like class labels" in opened(file(CURVE)).purpose.text()
    assert "No column" not in opened(file(PLAIN)).purpose.text()


def test_two_values_among_measurements_are_not_taken_for_the_label_unasked(qtbot):
    rows = (f"{40.5 + n * n},{1 + n % 2},{20.5 - n},{1.5 * n * n}\n" for n in range(9))
    patients = file("age,sex,bmi,progression\n" + "".join(rows))
    answering(qtbot, Qt.Key.Key_Escape)
    assert choose_dataset(patients, None) is None


def test_a_table_of_pixels_names_its_last_column_and_plots_two_that_vary(opened):
    header = ",".join(f"p{n}" for n in range(12))
    rows = (f"0,{','.join(str((n + k) % 2) for k in range(11))},{n % 2}\n" for n in range(8))
    dialog = opened(file(f"{header},digit\n" + "".join(rows)))
    assert "“digit”" in dialog.purpose.text()
    axes = preview(dialog).figure.axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("p1", "p2")


GUESTS = "GuestId,floor,age,ticket,since,plan,class\n" + "".join(
    f"{700 + 3 * n},{n % 3},{'' if n == 4 else 20 + n},T{n % 11 * 7},2024-01-{n + 10},"
    f"{'pq'[n % 4 > 0]},{['EU', 'NA', 'APAC'][n % 5 % 3]}\n"
    for n in range(15)
)


def test_each_column_is_listed_with_its_kind_role_gaps_and_reason(opened):
    dialog = opened(file(GUESTS))
    assert listed(dialog, KIND) == ["number"] * 3 + ["text", "date", "category", "category"]
    roles = ["row names", "feature", "feature", "not used", "feature", "feature", "label"]
    assert listed(dialog, ROLE) == roles
    assert listed(dialog, GAPS)[1:3] == ["", "1"]
    assert "identifier" in listed(dialog, REASON)[0]
    assert "rarely repeats" in listed(dialog, REASON)[3]


def test_a_file_with_a_column_that_is_set_aside_is_shown_before_it_opens(qtbot):
    answering(qtbot, Qt.Key.Key_Escape)
    assert choose_dataset(file(GUESTS), None) is None


@pytest.mark.parametrize(("name", "column"), [("floor", 0), ("ticket", 2)])
def test_a_column_can_be_made_a_category(qtbot, opened, press, name, column):
    dialog = opened(file(GUESTS))
    press(dialog, name, KIND)
    menu = dialog.form.columns.kind_menu
    qtbot.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[1]).center()
    )
    dataset = dialog.imported.dataset
    assert (dataset.feature_names[column], dataset.types[column].kind) == (name, "category")
    assert column not in dataset.roles.ignored


def test_rows_with_gaps_can_be_skipped_in_place_of_being_filled(opened, pick):
    dialog = opened(file(WIDE))
    assert (dialog.form.gaps_box.currentText(), len(dialog.imported.dataset)) == (
        "Fill them in",
        4,
    )
    pick(dialog.form.gaps_box, "Skip")
    assert dialog.imported.skipped == (3,)


def test_ticking_na_keeps_it_as_a_class(opened, tick):
    dialog = opened(file(GUESTS))
    assert dialog.imported.dataset.class_names == ("APAC", "EU")
    tick(dialog.form.classes, "NA")
    assert dialog.imported.dataset.class_names == ("APAC", "EU", "NA")


def test_dates_that_read_both_ways_are_asked_about(opened, pick):
    dialog = opened(file("day,v,class\n01/02/2024,1.5,a\n03/04/2024,2.5,b\n"))
    assert dialog.form.dates_box.isVisible() and not dialog.import_button.isEnabled()
    pick(dialog.form.dates_box, "Month")
    assert dialog.imported.dataset.cells(0) == ["2024-01-02", "2024-03-04"]


def test_the_preview_marks_its_axes_with_round_dates_and_with_words(opened):
    rows = (f"{1960 + n}-03-17,{['$a_$', 'b'][n % 2]},{'pq'[n > 5]}\n" for n in range(12))
    dialog = opened(file("day,shop,class\n" + "".join(rows)))
    (axes,) = preview(dialog).figure.axes
    assert "1965" in [label.get_text() for label in axes.get_xticklabels()]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["$a_$", "b"]


def test_the_preview_draws_itself_with_its_labels_inside_at_any_size(opened):
    rows = (f"{n},{100_000 * n},{'pq'[n > 5]}\n" for n in range(12))
    dialog = opened(file("length,price,class\n" + "".join(rows)))
    for size in ((1040, 660), (900, 480)):
        dialog.resize(*size)
        (axes,), image = preview(dialog).figure.axes, dialog.scatter.image
        assert abs(image.height() - dialog.scatter.height()) <= 1
        assert np.asarray(image.constBits()).reshape(-1, 4)[:, :3].std() > 0
        drawn, whole = axes.get_tightbbox(), axes.figure.bbox
        assert whole.contains(*drawn.min) and whole.contains(*drawn.max)


def test_rows_that_hold_only_a_date_count_as_missing_values_in_no_column(opened):
    rows = [f"2024-03-{n:02},{n % 5}.5,{n % 3 or ''},{n * n}.25\n" for n in range(1, 25)]
    rows[4:4] = ["2024-04-01,,,\n", "2024-04-02,,,\n"]
    dialog = opened(file("day,p,q,r\n" + "".join(rows)))
    assert dialog.imported.skipped == (6, 7)
    assert [column.missing for column in dialog.imported.columns] == [0, 0, 8, 0]
    assert dialog.form.columns.cells.columns[GAPS].values.tolist() == [0, 0, 8, 0]
