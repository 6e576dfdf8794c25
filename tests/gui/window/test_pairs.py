"""With several classes, the window starts on the hardest pair and lists every pair."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

from kernelstudio.gui.panels.pair_table import PairsButton
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study

pytestmark = pytest.mark.usefixtures("synchronous")
IRIS = Dataset(*load_iris(return_X_y=True), ("setosa", "versicolor", "virginica"))


@pytest.fixture
def button(qtbot, bench, solved):
    bench.reset(Study(IRIS, Settings("soft", "linear")))
    solved(bench)
    qtbot.addWidget(button := PairsButton(bench))
    qtbot.waitUntil(button.isVisible)
    return button


def test_the_table_marks_every_pair_and_a_click_puts_one_in_focus(qtbot, bench, button):
    assert bench.live.solved.machine.pair == Pair(1, 2)
    assert button.text() == "Linearly separable pairs: 2 of 3"
    button.menu().popup(button.pos())
    table = button.table
    assert [table.item(*cell).text() for cell in ((0, 0), (1, 0), (1, 1))] == ["✓", "✓", "✗ 1"]
    middle = table.visualItemRect(table.item(1, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    assert bench.study.view.pair == Pair(0, 2) and not button.menu().isVisible()


def test_against_the_rest_only_setosa_is_separable(qtbot, bench, button):
    settings = replace(bench.study.settings, multiclass="one-vs-rest")
    bench.edit("Change", bench.study.with_settings(settings))
    qtbot.waitUntil(lambda: button.text() == "Linearly separable from the rest: 1 of 3 classes")


def test_a_hidden_answer_hides_the_pairs(qtbot, bench, button):
    bench.set_view(replace(bench.study.view, hides_answer=True))
    qtbot.waitUntil(button.isHidden)


def test_the_pair_in_focus_changes_only_when_the_gesture_ends(bench, solved, button):
    bench.begin_gesture("Drag")
    swapped = replace(IRIS, classes=np.array([2, 1, 0])[IRIS.classes])
    bench.edit("Drag", bench.study.with_dataset(swapped))
    solved(bench)
    assert bench.live.solved.machine.pair == Pair(1, 2) and bench.live.solved.separability.by_line
    bench.end_gesture()
    solved(bench)
    assert bench.live.solved.machine.pair == Pair(0, 1)
    assert bench.live.solved.separability.by_line is False
