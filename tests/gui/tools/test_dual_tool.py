from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QStyleOptionViewItem

from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data import textbook
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from tests.gui.tools.hand import click

pytestmark = pytest.mark.usefixtures("synchronous")
LEFT = Qt.MouseButton.LeftButton
PROBLEM, POINTS, PROBE = "problem", "points", "f"
XOR = Dataset.binary([(-1, -1), (-1, 1), (1, -1), (1, 1)], [-1, 1, 1, -1])


@pytest.fixture
def opened(bench, open_tool):
    def open_on(dataset, tab, model="hard", space="linear", **values):
        bench.reset(Study(dataset, Settings(model, space, values)))
        return open_tool("dual", tab)

    return open_on


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data().strip() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def click_heading(qtbot, table, column):
    header = table.horizontalHeader()
    middle = header.sectionViewportPosition(column) + header.sectionSize(column) // 2
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(middle, 5))


def exported(tool, size):
    """Returns the exported figure's texts, and asserts that all are on the page."""
    figure = Figure(size)
    tool.exported()(figure, LIGHT)
    FigureCanvasAgg(figure).draw()
    for text in figure.texts:
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())
    return [text.get_text() for text in figure.texts]


def plain(widget):
    return widget.text().replace("\N{NO-BREAK SPACE}", " ")


@pytest.mark.parametrize("model", ["perceptron", "hard", "soft"])
def test_only_the_highlighted_term_of_the_dual_changes_with_the_space(opened, settle, bench, model):
    tool, terms, rests = opened(textbook.three(), PROBLEM, model), [], set()
    for space in ("linear", "paraboloid", "gaussian"):
        bench.edit("Space", bench.study.with_settings(Settings(model, space)))
        dual = [piece for row in settle(tool).sheet.rows[3:6] for piece in row.pieces]
        terms += [piece.tex for piece in dual if piece.is_highlighted]
        rests.add(tuple(piece.tex for piece in dual if not piece.is_highlighted))
    assert terms == [r"x_i \cdot x_j", r"\varphi(x_i) \cdot \varphi(x_j)", r"\kappa(x_i, x_j)"]
    assert len(rests) == 1 and ("C" in "".join(*rests)) == (model == "soft")


def test_the_table_of_li_hangs_example_reads_as_in_the_book(opened):
    page = opened(textbook.three(), POINTS)
    assert cells(page.table) == [
        ["1", "+1", "1/4", "1", "0", "on margin"],
        ["2", "+1", "0", "3/2", "0", "outside margin"],
        ["3", "−1", "1/4", "1", "0", "on margin"],
    ]
    assert page.uniqueness.text().endswith("no other values of λ are optimal.")


def test_each_case_of_a_soft_margin_is_named_by_its_own_numbers(opened, bench):
    page = opened(PresetChoice("moons").dataset(), POINTS, "soft")
    solution = bench.live.solved.solution
    margins = solution.dataset.labels * solution.classifier.function(solution.dataset.points)
    bands = np.digitize(margins, [0, 1 - 1e-6, 1 + 1e-6])
    expected = np.array(["misclassified", "inside margin", "on margin", "outside margin"])[
        bands
    ].tolist()
    assert [row[5] for row in cells(page.table)] == expected and len(set(expected)) == 4


def test_sorting_keeps_the_selection_on_the_same_points_in_both_directions(
    qtbot, opened, bench, achieved
):
    table = opened(textbook.five(), POINTS).table
    bench.select([2])
    click_heading(qtbot, table, 2)
    click_heading(qtbot, table, 2)
    assert [row[2] for row in cells(table)] == ["5/2", "2", "1/2", "0", "0"]
    assert [index.row() for index in table.selectionModel().selectedRows()] == [1]
    qtbot.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 3)).center()
    )
    assert bench.selection.tolist() == [4] and "table-sorted" in achieved
    qtbot.keyClick(table, Qt.Key.Key_Return)
    assert [row[3] for row in cells(table)] == ["1", "1", "1", "2", "2"]
    assert bench.selection.tolist() == [4]


def test_multipliers_that_are_not_unique_are_said_to_be_so(opened):
    square = Dataset.of_classes([(1, 0), (1, 1)], [(0, 0), (0, 1)])
    assert "not unique" in opened(square, POINTS).uniqueness.text()


@pytest.mark.parametrize(
    ("dataset", "model", "space", "C", "left", "words"),
    [
        (textbook.five(), "hard", "linear", 1, 3, "Every point is a support vector"),
        (PresetChoice("circles").dataset(), "hard", "normal-density", 1, 4, "μ is fixed"),
        (
            Dataset.of_classes([(2, 0), (3, 0), (30, 0)], [(0, 0)]),
            *("soft", "linear", 0.1, 3, "Point 2 has λ = 0 but is kept"),
        ),
    ],
)
def test_removing_the_other_points_leaves_f_and_is_one_undo_step(
    qtbot, opened, settle, bench, achieved, dataset, model, space, C, left, words
):
    tool = opened(dataset, POINTS, model, space, C=C)
    study, before = bench.study, bench.live.solved.classifier.decision
    qtbot.mouseClick(tool.remove, LEFT)
    assert words in settle(tool).removal.text() and not tool.remove.isEnabled()
    assert len(bench.study.dataset) == left and achieved == ["non-support-removed"]
    assert bench.live.solved.classifier.function(dataset.points) == pytest.approx(before, abs=1e-8)
    bench.history.undo()
    assert bench.study == study


def test_removal_waits_for_the_solution_of_the_newest_points(opened, settle, bench):
    tool = opened(textbook.three(), POINTS)
    bench.edit("Move", bench.study.with_dataset(textbook.three().moved([1], [2, 2])))
    tool.remove.click()
    settle(tool)
    assert bench.study.dataset.points.tolist() == [[2, 2], [1, 1]]


def test_the_perceptron_has_counts_and_nothing_to_remove(opened):
    tool = opened(textbook.three(), POINTS, "perceptron")
    assert [row[2] for row in cells(tool.table)] == ["2", "0", "5"]
    assert not tool.remove.isEnabled()


def test_pointing_in_the_main_view_writes_f_as_a_sum_and_draws_each_term(opened, bench, achieved):
    page = opened(XOR, PROBE, space="polynomial")
    bench.pointer_moved.emit((1.0, 1.0))
    bench.pointer_moved.emit(None)
    assert plain(page.text).startswith("f(1, 1) = −1/8 + 1/8 + 1/8 − 9/8 = −1\n")
    assert cells(page.table)[0] == ["4", "−1", "1/8", "9", "−9/8"] and achieved == ["f-probed"]
    spokes = {
        tuple(end): (stroke.colour, stroke.width)
        for stroke in page.sketchpad.sketch.strokes[1:]
        for end in stroke.outline.vertices[1::2].tolist()
    }
    colours = [spokes[tuple(point)][0] for point in XOR.points.tolist()]
    assert colours == ["negative", "positive", "positive", "negative"]
    assert spokes[1, 1][1] > spokes[-1, -1][1] == spokes[1, -1][1]


def test_each_term_is_the_product_of_its_row_even_where_a_multiplier_is_negative(opened, bench):
    points = Dataset.binary([(1, 0), (2, 1), (9, 0), (-1, 0), (-2, 1)], [1, 1, 1, -1, -1])
    page = opened(points, PROBE, model="least-squares")
    bench.pointer_moved.emit((0.37, 0.21))
    rows = [[float(Fraction(cell.replace("−", "-"))) for cell in row] for row in cells(page.table)]
    _, y, multipliers, similarities, terms = np.transpose(rows)
    assert multipliers.min() < 0
    assert terms == pytest.approx(y * multipliers * similarities, rel=2e-3)


def test_large_terms_that_cancel_are_written_with_enough_digits_to_add_up(opened, bench):
    page = opened(PresetChoice("circles").dataset(), PROBE, space="normal-density")
    bench.pointer_moved.emit((0.53, 0.18))
    _, addition, value = plain(page.text).splitlines()[0].replace("−", "-").split(" = ")
    parts = [
        float(part)
        for part in addition.replace(",", "").replace("- ", "-").replace("+ ", "").split()
    ]
    assert max(parts) > 1000 and sum(parts) == pytest.approx(float(value), abs=0.003)


def test_x_can_be_typed_nudged_clicked_or_taken_from_the_selection(qtbot, opened, bench):
    page = opened(textbook.three(), PROBE)
    for box, text in zip(page.boxes.boxes, ("1/2", "4"), strict=True):
        box.selectAll()
        qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert plain(page.text).startswith("f(0.5, 4) = 27/8 − 9/8 − 2 = 1/4")
    bench.select([1])
    assert page.place == 4 + 3j
    qtbot.keyClick(page.sketchpad.canvas, Qt.Key.Key_Left)
    assert page.place.real < 4 and page.place.imag == 3
    click(qtbot, page, (2, 2.5))
    assert bench.study.dataset == textbook.three()
    assert page.place == pytest.approx(2 + 2.5j, abs=0.02)


def test_a_place_where_a_typed_lift_is_undefined_has_no_value(opened, settle, bench):
    tool = opened(textbook.three(), PROBE)
    bench.edit("Lift", bench.study.with_space("typed-lift", "sqrt(x1)"))
    settle(tool)
    bench.pointer_moved.emit((-1.0, 0.0))
    assert tool.text.text() == "f(x) is not defined at (−1, 0)."
    assert not tool.grab().isNull()


@pytest.mark.parametrize(
    ("dataset", "words"), [(XOR, "has no maximum"), (Dataset(), "both classes")]
)
def test_without_a_solution_every_page_says_why_and_shows_no_old_numbers(
    opened, open_tool, bench, dataset, words
):
    for tab in (PROBLEM, POINTS, PROBE):
        opened(textbook.three(), tab)
    bench.edit("Points", replace(bench.study, dataset=dataset))
    for tab in (PROBE, POINTS):
        page = open_tool("dual", tab)
        assert words in page.notice.text.text() and not page.table.isVisible()
    assert words in open_tool("dual", PROBLEM).workings[0].text
    for tab in (PROBLEM, POINTS, PROBE):
        assert words in " ".join(" ".join(exported(open_tool("dual", tab), (6, 6))).split())


@pytest.mark.parametrize("size", [(3.3, 2.5), (12, 4.5)])
def test_the_exported_sheet_has_the_numbers_and_fits_its_figure(opened, size):
    texts = exported(opened(XOR, PROBLEM, "soft", "polynomial"), size)
    assert "λ = (1/8, 1/8, 1/8, 1/8)" in texts
    assert any(text.endswith("0 ≤ λᵢ ≤ 1") for text in texts)


def test_the_table_is_exported_in_the_order_that_it_is_sorted(qtbot, opened):
    tool = opened(textbook.five(), POINTS)
    click_heading(qtbot, tool.table, 2)
    texts = exported(tool, (5, 5))
    assert texts[:6] == ["#", "2", "4", "1", "3", "5"]
    assert texts[12:18] == ["λ", "0", "0", "1/2", "2", "5/2"]


@pytest.mark.parametrize("size", [(1.5, 1.5), (5, 5)])
def test_a_table_that_is_too_long_for_the_page_says_how_much_is_shown(opened, size):
    texts = exported(opened(PresetChoice("moons").dataset(), POINTS, "soft"), size)
    assert f"Only the first {texts.index('y') - 1} of 200 rows are shown." in " ".join(texts)


def test_a_long_number_is_set_smaller_rather_than_cut(opened):
    table = opened(textbook.three(), POINTS, "soft", C=1.234e-4).table
    index, option = table.model().index(2, 2), QStyleOptionViewItem()
    table.initViewItemOption(option)
    option.rect = QRect(0, 0, 50, 20)
    table.itemDelegate().initStyleOption(option, index)
    assert option.text == "0.0001234"
    assert QFontMetrics(option.font).horizontalAdvance(option.text) < 46


def test_at_a_decimal_place_the_terms_are_all_decimals(opened, bench):
    page = opened(textbook.five(), PROBE)
    bench.pointer_moved.emit((0.63, 0.82))
    assert plain(page.text).startswith("f(0.63, 0.82) = 1.135 + 8.7 − 8.825 − 2 = −0.99")
    assert [row[-1] for row in cells(page.table)] == ["−8.825", "8.7", "1.135"]
