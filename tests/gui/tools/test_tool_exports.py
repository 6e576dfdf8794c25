import pytest

from kernelstudio.figures.export.printout import PainterPrintout, finished
from kernelstudio.gui.tools.catalogue import tool_class
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import FigureOptions, Study


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("formula", "separates"),
        ("trick", "κ(x, z) = "),
        ("mercer", "Rank 3"),
        ("cover", "14 of all 16"),
    ],
)
def test_an_exported_figure_carries_its_formula_and_findings(qtbot, bench, tmp_path, name, words):
    bench.reset(Study.of_preset(PresetChoice("xor")).with_space("typed-lift", "x1 x2"))
    tool = tool_class(name)(bench)
    qtbot.addWidget(tool)
    tool.show()
    qtbot.waitUntil(lambda: bool(tool.finding.verdict.headline), timeout=60_000)
    figure = finished(PainterPrintout(tool.painter(), FigureOptions()))
    figure.savefig(tmp_path / "figure.svg")
    assert figure.axes
    assert figure.get_suptitle().startswith("$")
    assert words in figure.get_supxlabel()
