import io

import pytest
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from kernelstudio.figures.export import page
from kernelstudio.figures.export.printout import PainterPrintout, finished
from kernelstudio.figures.theme import LIGHT
from kernelstudio.gui.tools.catalogue import TOOL_TITLES, tool_class
from kernelstudio.gui.tools.pages import TabbedTool
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.lessons.lesson import TOOL_TABS
from kernelstudio.study import FigureOptions, Study
from kernelstudio.tools.smo.figure import paint_box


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


@pytest.mark.parametrize("name", TOOL_TITLES)
def test_every_tools_figure_has_the_type_of_its_medium(
    qtbot, synchronous, bench, settle, monkeypatch, name
):
    sizes, draw_text = set(), RendererSVG.draw_text

    def noting(renderer, gc, x, y, words, font, *rest, **more):
        sizes.add((words, font.get_size()))
        draw_text(renderer, gc, x, y, words, font, *rest, **more)

    monkeypatch.setattr(RendererSVG, "draw_text", noting)
    settings = {
        "formula": Settings(space="typed-lift", formula="x1 x2"),
        "diagnoses": Settings(values={"gamma": 1000, "C": 0.01}),  # which has much to say
    }.get(name, Settings(space="gaussian"))
    bench.reset(Study.of_preset(PresetChoice("moons", {"count": 30}), settings))
    tool = tool_class(name)(bench)
    qtbot.addWidget(tool)
    tool.resize(400, 600)
    tool.show()
    for tab in range(len(TOOL_TABS.get(name, [name]))):
        if tab:
            tool.show_tab(tab)
        qtbot.waitUntil(lambda: bench.live.is_current and not tool.is_catching_up)
        if isinstance(tool, TabbedTool):
            settle(tool)
        elif tab:
            qtbot.waitUntil(lambda: tool.map.accuracy_map.is_complete, timeout=60_000)
        for preset in page.PRESETS[1:]:
            least, most = (18, 40) if preset.name == "slide" else (7, 9)
            sizes.clear()
            options = preset.applied(FigureOptions(("original",)))
            figure = finished(PainterPrintout(tool.exported(), options))
            figure.savefig(io.BytesIO(), format="svg")
            assert sizes
            assert not [each for each in sizes if not least <= each[1] <= most], (tab, preset.name)


@pytest.mark.parametrize("width", [2, 4])
def test_the_legend_of_smos_box_wraps_to_its_width(qtbot, bench, on_tab, width):
    bench.reset(Study.of_preset(PresetChoice("moons", {"count": 30})))
    shown = on_tab(tool_class("smo")(bench), 0).page.shown
    paint_box(figure := Figure((width, 4)), LIGHT.scaled(1.5), shown)
    (legend,) = figure.findobj(Legend)
    assert [key.text for row in legend.rows for key in row] == ["now", "next", "unclipped"]
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().get_points())
