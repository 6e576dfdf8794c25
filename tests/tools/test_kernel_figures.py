"""The figures and words of the formula, kernel trick and Mercer tools."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from pytest import approx

from kernelstudio.explain.kernel_tex import kernel_tex
from kernelstudio.explain.starters import STARTERS
from kernelstudio.figures.export.caption import captioned
from kernelstudio.figures.original.sketch import PlotArea
from kernelstudio.figures.theme import GREYSCALE, LIGHT
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.kernels import Gaussian, Linear, Polynomial, Sigmoid
from kernelstudio.learning.kernels.mercer import examine
from kernelstudio.learning.kernels.typed import TypedKernel, TypedLift
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study
from kernelstudio.tools.formula import figure as formula
from kernelstudio.tools.mercer import figure as mercer
from kernelstudio.tools.trick import figure as trick
from kernelstudio.tools.trick.maths import both_ways

XOR = PresetChoice("xor").dataset()
AREA = PlotArea(Limits(-1, 2, -1, 2), (300, 300))
NOTHING = np.empty(0, dtype=np.intp)


def painted(paint, *arguments, style=LIGHT):
    figure = Figure((4, 4))
    paint(figure, style, *arguments)
    FigureCanvasAgg(figure).draw()
    return figure


def test_the_heat_map_is_ordered_by_class():
    inspection = mercer.Inspection.of(XOR, Linear(), unwatched)
    axes = painted(mercer.paint, inspection, NOTHING).axes[0]
    ordered = np.array([[0, 1], [1, 0], [0, 0], [1, 1]])
    assert [label.get_text() for label in axes.get_yticklabels()] == ["2", "3", "1", "4"]
    assert axes.images[0].get_array().tolist() == (ordered @ ordered.T).tolist()


def test_the_witness_as_drawn_on_the_points_disproves_the_kernel():
    dataset = PresetChoice("moons", {"count": 30}).dataset().flipped([0, 5, 20])
    inspection = mercer.Inspection.of(dataset, Sigmoid(), unwatched)
    above, below = mercer.witness_sketch(inspection, Study(dataset), AREA).marks
    points, c = np.vstack([above.points, below.points]), np.append(above.shares, -below.shares)
    value = c @ np.tanh(points @ points.T + 1) @ c / (c @ c)
    assert value == approx(inspection.report.eigenvalues[0])
    assert value < 0


def test_a_failure_near_the_rounding_is_not_called_a_proof():
    dataset = PresetChoice("circles").dataset()
    inspection = mercer.Inspection.of(dataset, TypedKernel("x·z - 1e-12"), unwatched)
    assert "rounding" in mercer.finding(inspection).advice


def test_the_bars_of_a_polynomial_add_up_to_kappa():
    ways = both_ways(Polynomial(3), np.array([[1.0, -2], [3, 4]]))
    last = painted(trick.paint, ways, 0).axes[0].patches[-1]
    assert last.get_y() + last.get_height() == approx((3 - 8 + 1) ** 3)


@pytest.mark.parametrize(
    ("kernel", "pair", "order", "words"),
    [
        (Gaussian(), [[1, 0], [0.5, 0.5]], 3, "Move the slider"),
        (Gaussian(), [[2.4, 0], [-2.4, 0]], 60, "cancel"),
        (Gaussian(), [[3.5, 0], [-3.5, 0]], 60, "cancel"),
        (Gaussian(), [[40, 0], [40.5, 0]], 60, "does not go far enough"),
        (Gaussian(1e4), [[0, 0], [1, 1]], 60, "too far apart"),
        (Polynomial(12), [[3, 3], [3, -3.01]], 0, "cancel"),
        (Polynomial(5), [[1, 1], [1, -0.3]], 0, "the same number"),
        (Polynomial(20), [[1e15, 0], [1e15, 0]], 0, "cannot be calculated"),
        (Polynomial(2, 1, -1), [[1, 0], [0, 1]], 0, "no φ exists"),
        (TypedKernel("1/|x-z|"), [[1, 0], [0, 1]], 0, "φ is not known"),
    ],
)
def test_the_trick_says_why_the_two_ways_differ(kernel, pair, order, words):
    ways = both_ways(kernel, np.array(pair, dtype=float))
    assert words in trick.finding(ways, order).text
    painted(trick.paint, ways, order)


@pytest.mark.parametrize(
    ("text", "has_gaps"),
    [("x1 x2", False), ("3", False), ("sqrt(x1)", True), ("sqrt(-x1^2-1)", True)],
)
def test_the_landscape_is_blank_only_where_the_formula_is_undefined(text, has_gaps):
    assert ("has no value" in landscape("typed-lift", text).note) == has_gaps


def test_an_exported_figure_names_its_formula_and_has_no_colour_in_greyscale():
    kernel = TypedKernel("tanh(x·z)")
    inspection = mercer.Inspection.of(PresetChoice("moons").dataset(), kernel, unwatched)
    painter = captioned(lambda *page: mercer.paint(*page, inspection, NOTHING), "$a$", kernel.tex)
    figure = painted(painter, style=GREYSCALE)
    assert any("tanh" in text.get_text() for text in figure.texts)
    assert not np.ptp(np.asarray(figure.canvas.buffer_rgba())[..., :3], axis=2).any()


def test_the_starters_are_kernels_unless_they_ask():
    points = PresetChoice("checkerboard").dataset().points / 1.5
    for starter in STARTERS["typed-kernel"]:
        passes = examine(TypedKernel(starter.formula), points).positive_semidefinite
        assert passes != starter.note.endswith("?"), starter


@pytest.mark.parametrize("preset", ["xor", "circles", "spirals", "checkerboard"])
def test_a_starter_lift_separates_each_of_the_patterns(preset):
    dataset = PresetChoice(preset).dataset()
    answers = [
        formula.answer_for(dataset, "typed-lift", starter.formula, unwatched)
        for starter in STARTERS["typed-lift"]
    ]
    assert set(answers) == {"yes", "no"}


def landscape(space, text):
    solved = SolvedStudy(Study(XOR, Settings(space=space, formula=text)))
    return formula.landscape(solved, solved.rows, NOTHING, AREA, unwatched)


def test_a_level_formula_is_said_to_be_level():
    assert "the value 1 everywhere" in landscape("typed-lift", "sin(x1)^2 + cos(x1)^2").note


@pytest.mark.parametrize("factor", [1, 1e-90])
def test_the_colours_of_a_narrow_kernel_reach_its_peak(factor):
    scale = landscape("typed-kernel", f"{factor} exp(-30000|x - z|^2)").shading.scale
    assert scale.edges[-1] / factor == approx(0.9)


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (Gaussian(), "Rank at least"),
        (Gaussian(1e-30), "Rank at least 1 "),
        (Polynomial(), "Rank 6 "),
    ],
)
def test_a_rank_that_rounding_hides_is_given_as_a_bound(kernel, words):
    inspection = mercer.Inspection.of(PresetChoice("circles").dataset(), kernel, unwatched)
    assert words in mercer.facts(inspection, NOTHING)


@pytest.mark.parametrize(
    ("kernel", "tex"),
    [
        (Polynomial(3, 0.5, -2), r"(0.5\,(x \cdot z) - 2)^{3}"),
        (Sigmoid(1, 0), r"\mathrm{tanh}(x \cdot z)"),
        (Gaussian(1e-7), r"\mathrm{exp}({-}1 \times 10^{-7}\,\Vert x - z\Vert ^{2})"),
        (TypedLift("x1 x2"), r"(x_1,\; x_2,\; x_1\,x_2)"),
    ],
)
def test_a_kernel_is_typeset_with_its_values(kernel, tex):
    assert kernel_tex(kernel).partition(" = ")[2] == tex


def test_a_lifts_height_is_not_named_like_the_second_point():
    ways = both_ways(TypedLift("x1 x2"), np.eye(2))
    assert trick.feature_names(ways) == ["x1", "x2", "h"]


def test_in_a_presentations_type_the_titles_of_the_mercer_figure_stay_apart():
    inspection = mercer.Inspection.of(PresetChoice("moons").dataset(), Sigmoid(), unwatched)
    figure = painted(mercer.paint, inspection, NOTHING, style=LIGHT.scaled(1.6))
    first, second = (axes.title.get_window_extent() for axes in figure.axes[:2])
    assert not first.overlaps(second) and max(first.x1, second.x1) < figure.bbox.x1


def test_a_gap_far_below_the_later_terms_is_plotted_at_its_own_height():
    ways = both_ways(Gaussian(40), np.array([[0.9, 0], [-0.9, 0.1]]))
    axes = painted(trick.paint, ways, 2).axes[0]
    t = 2 * 40 * -0.81
    gap = abs(np.exp(-40 * 1.63) * (1 + t + t * t / 2) - np.exp(-40 * 3.25))
    assert axes.lines[-1].get_ydata() == approx(np.log10(gap))
    far = both_ways(Gaussian(100), np.array([[1.0, 0], [0.2, 0.8]]))
    axes = painted(trick.paint, far, 2).axes[0]
    assert axes.get_ylim()[0] < axes.lines[-1].get_ydata()[0] == approx(-128 / np.log(10))


def test_a_legend_on_ordinary_axes_fits_the_page_and_names_only_what_is_plotted():
    inspection = mercer.Inspection.of(PresetChoice("moons").dataset(), Linear(), unwatched)
    figure = painted(mercer.paint, inspection, NOTHING)
    (legend,) = figure.findobj(Legend)
    assert legend.rows[0][0].text == "positive: 2"
    assert not any("below" in key.text for row in legend.rows for key in row)
    assert all(figure.bbox.contains(*each) for each in legend.get_window_extent().corners())
