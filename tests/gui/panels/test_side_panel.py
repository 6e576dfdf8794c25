"""What the side panel shows of a formula, and of a table that is wider than the panel."""

from itertools import accumulate

import numpy as np
import pytest

from kernelstudio.gui.panels.kernel_panel import KernelPanel
from kernelstudio.gui.panels.point_table import PointTable
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.notation import Notation, set_notation
from kernelstudio.study import Study

pytestmark = pytest.mark.usefixtures("synchronous")


@pytest.mark.parametrize("width", [230, 276, 340])
def test_the_table_shows_no_column_by_half(qtbot, bench, solved, width):
    bench.reset(Study.of_preset(PresetChoice("iris"), Settings("soft", "linear")))
    solved(bench)
    qtbot.addWidget(table := PointTable(bench))
    table.resize(width, 300)
    table.show()
    qtbot.waitUntil(table.horizontalScrollBar().isVisible)
    edges = accumulate(map(table.columnWidth, range(table.model().columnCount())))
    assert table.viewport().width() in edges


def test_the_last_heading_of_a_wide_table_has_room_for_its_words(qtbot, bench, solved):
    names = (*(f"f{n}" for n in range(450)), "extraordinarily long heading")
    points = np.random.default_rng(0).normal(size=(8, len(names)))
    bench.reset(Study.of_table(Dataset(points, np.arange(8) % 2, feature_names=names), Settings()))
    solved(bench)
    qtbot.addWidget(table := PointTable(bench))
    table.show()
    last = [column.title for column in table.cells.columns].index(names[-1])
    metrics = table.fontMetrics()
    qtbot.waitUntil(lambda: table.columnWidth(last) > metrics.horizontalAdvance("extraordinarily"))
    qtbot.waitUntil(lambda: table.columnWidth(last - 1) < table.columnWidth(last))
    assert table.horizontalHeader().height() >= 3 * metrics.lineSpacing()


def test_the_table_starts_at_the_top_for_other_points_but_not_after_an_edit(qtbot, bench, solved):
    bench.reset(Study.of_preset(PresetChoice("iris"), Settings("soft", "linear")))
    qtbot.addWidget(table := PointTable(bench))
    table.resize(230, 300)
    table.show()
    bench.select([120])
    bench.edit("C", bench.study.with_settings(bench.study.settings.with_values(C=2)))
    solved(bench)
    assert table.rowAt(0) > 100
    bench.reset(Study.of_preset(PresetChoice("several-blobs"), Settings("soft", "linear")))
    solved(bench)
    assert table.verticalScrollBar().maximum() > 0 and table.rowAt(0) == 0


@pytest.mark.parametrize("symbol", ["γ", "σ"])
def test_the_gaussian_formula_has_sigma_only_if_its_slider_does(qtbot, bench, symbol):
    bench.reset(Study.of_preset(PresetChoice("xor"), Settings("soft", "gaussian")))
    set_notation(Notation(width=symbol))
    try:
        qtbot.addWidget(panel := KernelPanel(bench))
    finally:
        set_notation(Notation())
    assert (r"\sigma" in panel.formula.tex) == (symbol == "σ")
