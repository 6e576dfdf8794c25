import io
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font
from pytest import approx

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish import RENDERING
from kernelstudio.explain.workings import workings_of
from kernelstudio.figures.drawing.panel_grid import Grid
from kernelstudio.figures.drawing.table_sheet import NumberColumn, paint_table
from kernelstudio.figures.drawing.wrapping import wrapped
from kernelstudio.figures.export import page
from kernelstudio.figures.export.printout import PainterPrintout, draw, finished
from kernelstudio.figures.setup.fonts import CHINESE_FILE
from kernelstudio.figures.setup.rc_params import defaults
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import VIEW_NAMES, FigureOptions, Study
from kernelstudio.tools.dual.problem.figure import SpaceKind, paint_sheet, rows

SIZES = [
    *(preset.applied(FigureOptions(VIEW_NAMES[-n:])) for preset in page.PRESETS for n in (1, 3)),
    FigureOptions(width=9, height=3),
    FigureOptions(width=3, height=60),
    FigureOptions(width=200, height=200),
]


@pytest.fixture(scope="module")
def solved():
    study = EXAMPLES["lifting-xor"].study()
    return SolvedStudy.of(study.with_space("typed-lift", "(x1-x2)^2" + "+0*x1" * 20))


def words(figure):
    return " ".join(text.get_text() for text in figure.texts)


@pytest.mark.parametrize("options", SIZES, ids=lambda o: f"{len(o.views)}-{o.width}x{o.height}")
def test_titles_and_captions_stay_on_the_page_and_apart(solved, options):
    figure = draw(solved, options)
    assert figure.get_size_inches() * 2.54 == approx([options.width, options.height])
    figure.set_dpi(1500 / max(figure.get_size_inches()))
    renderer = FigureCanvasAgg(figure).get_renderer()
    with defaults(RENDERING):
        boxes = [text.get_window_extent(renderer) for text in figure.texts]
    assert len(boxes) > len(options.views)
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))


def test_the_caption_gives_the_settings_and_the_outcome():
    caption = words(draw(SolvedStudy.of(EXAMPLES["watermelon"].study()), FigureOptions()))
    assert "SVM with the Gaussian kernel, γ = 10 and C = 1,000. Separated: margin" in caption
    assert "7 support vectors" in caption


def test_without_captions_several_views_keep_their_titles_and_one_is_bare(solved):
    options = FigureOptions(caption=False)
    assert words(draw(solved, options)) == "(a) Original space (b) Lifted space (c) Support vectors"
    assert not words(draw(solved, replace(options, views=("lifted",))))


@pytest.mark.parametrize(
    ("solved", "said"),
    [
        (SolvedStudy.of(Study()), "No points yet"),
        (SolvedStudy(Study(), refusal="Too many."), "Too many."),
    ],
)
def test_a_study_with_no_solution_still_draws_and_says_why(solved, said):
    figure = draw(solved, FigureOptions())
    figure.savefig(io.BytesIO(), dpi=40)
    assert said in words(figure)


def test_views_go_in_a_row_a_column_or_as_in_the_window_to_suit_the_shape():
    def corners(width, height):
        cells = page.arrangement(FigureOptions(width=width, height=height))
        assert sum(cell.width * cell.height for cell in cells) == approx(1)
        return len({cell.x0 for cell in cells}), len({cell.y0 for cell in cells})

    assert [corners(30, 10), corners(8.5, 23), corners(24, 15)] == [(3, 1), (1, 3), (2, 2)]


def test_a_preset_is_still_known_in_the_other_unit_and_follows_the_number_of_views():
    column = page.in_unit(page.PRESETS[1].applied(FigureOptions()), "in")
    assert (column.width, page.preset_of(column)) == (approx(8.5 / 2.54, abs=1e-4), page.PRESETS[1])
    single = page.with_views(column, ("support",))
    assert (single.width, single.unit) == (column.width, "in")
    assert single.height < column.height / 2


def test_a_tool_s_legend_can_be_switched_off():
    def painter(figure, style):
        axes = figure.add_subplot()
        axes.plot([0, 1], label="line")
        axes.legend()

    on, off = (finished(PainterPrintout(painter, FigureOptions(legend=x))) for x in (True, False))
    assert on.axes[0].get_legend()
    assert off.axes[0].get_legend() is None


@given(st.text("支持向量，。（）“”·=,.5 aW$_", max_size=80), st.floats(30, 200))
def test_wrapping_loses_no_character_and_fills_no_line_past_its_width(text, width):
    lines = wrapped(text, width, 10)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    figure = FigureCanvasAgg(Figure((1, 1), dpi=720)).figure
    for line in lines:
        drawn = figure.text(0, 0, line, **LIGHT.text() | {"fontsize": 10})
        assert drawn.get_window_extent().width / 10 <= width


def test_chinese_wraps_between_characters_but_never_before_a_comma():
    assert wrapped("支持向量，决定边界。", 45, 10) == ["支持向", "量，决定", "边界。"]
    assert wrapped("margins at f(x) = ±1", 95, 10) == ["margins at", "f(x) = ±1"]


def test_a_slide_names_the_pair_of_classes_in_the_views_that_show_only_one():
    iris = SolvedStudy.of(Study.of_preset(PresetChoice("iris")))
    slide = page.PRESETS[-1].applied(FigureOptions())
    assert words(draw(iris, slide)).count("virginica vs versicolor") == 2


@pytest.mark.parametrize("count", range(2, 13))
@pytest.mark.parametrize("preset", page.PRESETS[:3], ids=lambda preset: preset.name)
def test_a_preset_gives_a_grid_panels_that_are_not_strips(preset, count):
    options = preset.applied(FigureOptions(), Grid(count))
    grid = page.fitted(Grid(count), options)
    assert 0.55 < (options.width / grid.columns) / (options.height / grid.rows) < 1.4
    if count == 3 and preset.name != "one-column":
        assert grid.rows == 1


def test_four_panels_stand_in_one_row_on_a_slide_where_titles_take_the_height():
    assert page.fitted(Grid(4), page.PRESETS[-1].applied(FigureOptions(), Grid(4))).rows == 1


def test_a_line_ends_between_clauses_unless_that_takes_another_line():
    caption = "40 support vectors · 4 mistakes"
    assert wrapped(caption, 125, 10) == ["40 support vectors ·", "4 mistakes"]
    assert wrapped("aa · bbb bbb bbb · cc", 75, 10) == ["aa · bbb bbb", "bbb · cc"]
    assert wrapped("Answer 1. Draw the line.", 90, 10) == ["Answer 1. Draw", "the line."]


@pytest.mark.parametrize("model", ["soft", "svr"])
@pytest.mark.parametrize(
    ("preset", "least", "most"), [("slide", 18, 40), ("one-column", 7, 9), ("two-columns", 7, 9)]
)
def test_the_duals_sheets_have_the_type_of_their_medium(model, preset, least, most):
    settings = Settings(model, "gaussian" if model == "svr" else "paraboloid")
    solved = SolvedStudy.of(Study.of_preset(PresetChoice("moons", {"count": 30}), settings))
    size = next(each for each in page.PRESETS if each.name == preset)
    sheet = rows(settings.model_kind, SpaceKind.of(settings))
    columns = [NumberColumn("y·f(x)", solved.fit.decision)] * 5
    for painter in (
        partial(paint_sheet, sheet=sheet, numbers=workings_of(solved)),
        partial(paint_table, columns=columns, order=np.arange(30), note=""),
    ):
        figure = finished(PainterPrintout(painter, size.applied(FigureOptions(("original",)))))
        assert all(least <= text.get_fontsize() <= most for text in figure.texts)
        renderer = FigureCanvasAgg(figure).get_renderer()
        boxes = [text.get_window_extent(renderer) for text in figure.texts]
        assert all(figure.bbox.contains(*b.p0) and figure.bbox.contains(*b.p1) for b in boxes)


def test_the_bundled_font_has_the_characters_of_everyday_chinese():
    hanzi = bytes(b for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for b in (row, cell))
    assert (
        set(map(ord, hanzi.decode("gb2312") + "齄，。《》"))
        <= get_font(CHINESE_FILE).get_charmap().keys()
    )


def test_bold_chinese_finds_its_font(caplog):
    figure = Figure()
    figure.text(0, 0, "粗体", fontweight="bold", **LIGHT.text())
    figure.savefig(io.BytesIO(), format="png")
    assert not caplog.records
