import pytest
from PySide6.QtCore import Qt

from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study
from tests.gui.tools.hand import marked

POINTS = Dataset.of_classes([(1, 2), (3, 4)], [(0.5, -0.5), (1, 0)])


@pytest.fixture
def tool(qtbot, bench, open_tool):
    bench.reset(Study(POINTS, Settings(space="polynomial")))
    tool = open_tool("trick")
    qtbot.waitUntil(lambda: tool.ways is not None)
    return tool


def values(tool):
    return [value.text() for value in tool.values]


def use(qtbot, tool, space):
    tool.bench.edit("Kernel", tool.bench.study.with_space(space))
    qtbot.waitUntil(lambda: tool.ways.kernel.name == space)


def type_into(qtbot, box, text):
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_two_selected_points_give_the_same_number_both_ways(bench, tool, achieved):
    bench.select([0, 1])
    table = tool.table.model()
    assert values(tool) == ["144", "144"]
    assert [table.index(4, column).data().strip() for column in range(4)] == [
        *("√2·x1·x2", "2√2", "12√2", "48")
    ]
    assert [cost.text() for cost in tool.costs] == [
        "needs 6 features of each point and 6 multiplications",
        "needs no features and 3 multiplications",
    ]
    assert achieved == ["pair-picked"] and marked(tool, "chosen") == [[1, 2], [3, 4]]


def test_points_selected_one_after_another_make_a_pair_that_follows_them(qtbot, bench, tool):
    bench.select([1])
    bench.select([0])
    assert tool.ways.pair.tolist() == [[3, 4], [1, 2]]
    bench.edit("Move", bench.study.with_dataset(POINTS.moved([0], (0, 1))))
    qtbot.waitUntil(lambda: values(tool) == ["25", "25"])


def test_a_point_chosen_by_number_is_selected_everywhere(qtbot, bench, tool):
    type_into(qtbot, tool.picker.numbers[1], "1")
    assert bench.selection.tolist() == [0, 2]
    assert tool.ways.pair.tolist() == [[0.5, -0.5], [1, 2]]


def test_coordinates_can_be_typed_and_a_slip_loses_nothing(qtbot, bench, tool):
    notices = []
    bench.noticed.connect(notices.append)
    bench.select([0, 1])
    type_into(qtbot, tool.picker.boxes[0][0], "1/3")
    type_into(qtbot, tool.picker.boxes[1][1], "four")
    assert values(tool) == ["100", "100"]
    assert (tool.picker.boxes[1][1].text(), len(notices)) == ("4", 1)
    assert bench.study.dataset == POINTS


def test_the_gaussians_sum_converges_as_its_dimension_grows(qtbot, tool, achieved):
    use(qtbot, tool, "gaussian")
    assert values(tool) == ["0.5578254004", "0.6065306597"]  # e^−1.5·(1 + 1 + ½) and e^−0.5
    qtbot.keyClick(tool.order, Qt.Key.Key_Right)
    assert tool.table.model().rowCount() == 10
    qtbot.keyClick(tool.order, Qt.Key.Key_End)
    assert values(tool) == ["0.6065306597", "0.6065306597"]
    assert (tool.table.model().rowCount(), tool.finding.verdict.tone) == (1891, "good")
    assert "order-raised" in achieved


def test_a_kernel_without_features_says_so_and_offers_one_that_has_them(qtbot, tool):
    use(qtbot, tool, "laplacian")
    assert tool.finding.verdict.headline == "φ has infinitely many features"
    assert not tool.table.isVisible()
    qtbot.mouseClick(tool.offers["polynomial"], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(tool.table.isVisible)


def test_it_works_with_no_points(qtbot, bench, tool):
    bench.reset(Study(settings=Settings(space="linear")))
    qtbot.waitUntil(lambda: values(tool) == ["0.5", "0.5"])
    assert tool.picker.numbers[0].text() == "typed"


def test_a_pair_that_is_gone_gives_way_to_points_that_are_there(qtbot, bench, tool):
    bench.reset(Study(Dataset.of_classes([(1, 1)], [(2, 3)]), Settings(space="linear")))
    qtbot.waitUntil(lambda: values(tool) == ["5", "5"])
    assert [number.value() for number in tool.picker.numbers] == [1, 2]


def test_the_tables_rows_grow_with_a_presentations_type(qtbot, tool):
    usual = tool.table.rowHeight(0)
    font = tool.font()
    font.setPointSize(18)
    tool.setFont(font)
    appearance.set_type_size(24)
    qtbot.waitUntil(lambda: tool.table.rowHeight(0) > usual)
    assert tool.table.viewport().height() >= 3 * tool.table.fontMetrics().height()
