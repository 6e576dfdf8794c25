import io

import pytest
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from kernelstudio.figures.export import page
from kernelstudio.figures.export.printout import PainterPrintout, finished
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import FigureOptions, Study
from kernelstudio.tools.catalogue import TOOLS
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
def test_an_exported_figure_carries_its_formula_and_findings(
    open_tool, bench, tmp_path, name, words
):
    bench.reset(Study.of_preset(PresetChoice("xor")).with_space("typed-lift", "x1 x2"))
    tool = open_tool(name)
    figure = finished(PainterPrintout(tool.painter(), FigureOptions()))
    figure.savefig(tmp_path / "figure.svg")
    assert figure.axes
    texts = [text.get_text() for text in figure.texts]
    assert any(text.startswith("$") for text in texts) and words in " ".join(texts)


@pytest.mark.parametrize("name", TOOLS)
def test_every_tools_figure_has_the_type_of_its_medium(
    synchronous, bench, open_tool, monkeypatch, name
):
    sizes, draw_text = set(), RendererSVG.draw_text

    def noting(renderer, gc, x, y, words, font, *rest, **more):
        sizes.add((words, font.get_size()))
        draw_text(renderer, gc, x, y, words, font, *rest, **more)

    monkeypatch.setattr(RendererSVG, "draw_text", noting)
    settings = {
        "formula": Settings(space="typed-lift", formula="x1 x2"),
    }.get(name, Settings(space="gaussian"))
    bench.reset(Study.of_preset(PresetChoice("moons", {"count": 30}), settings))
    bench.select([0])  # for the tab that explains one point
    for tab in TOOLS[name].tabs:
        tool = open_tool(name, tab.name)
        assert not tool.refusal
        for preset in page.PRESETS[1:]:
            least, most = (18, 40) if preset.name == "slide" else (7, 9)
            sizes.clear()
            options = preset.applied(FigureOptions(("original",)))
            figure = finished(PainterPrintout(tool.exported(), options))
            figure.savefig(io.BytesIO(), format="svg")
            assert sizes
            assert not [each for each in sizes if not least <= each[1] <= most], (tab, preset.name)


@pytest.mark.parametrize("width", [2, 4])
def test_the_legend_of_smos_box_wraps_to_its_width(bench, open_tool, width):
    bench.reset(Study.of_preset(PresetChoice("moons", {"count": 30})))
    shown = open_tool("smo").answer
    paint_box(figure := Figure((width, 4)), LIGHT.scaled(1.5), shown)
    (legend,) = figure.findobj(Legend)
    assert [key.text for row in legend.rows for key in row] == ["now", "next", "before clipping"]
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().get_points())
