"""The figures and words of the formula, kernel trick and Mercer tools."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pytest import approx

from kernelstudio.figures.scene import Scene
from kernelstudio.figures.theme import GREYSCALE, LIGHT
from kernelstudio.figures.tools import formula, mercer, trick
from kernelstudio.figures.tools.dressing import captioned
from kernelstudio.figures.tools.starters import STARTERS
from kernelstudio.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from kernelstudio.learning.mercer import examine
from kernelstudio.learning.presets import PresetChoice
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.trick import compare
from kernelstudio.learning.typed import TypedKernel
from kernelstudio.study import Study

XOR = PresetChoice("xor").dataset()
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
    above, below = painted(mercer.paint, inspection, NOTHING).axes[1].collections
    points = np.vstack([above.get_offsets().data, below.get_offsets().data])
    c = np.append(above.get_sizes(), -below.get_sizes())
    value = c @ np.tanh(points @ points.T + 1) @ c / (c @ c)
    assert value == approx(inspection.report.eigenvalues[0])
    assert value < 0


def test_a_failure_near_the_rounding_is_not_called_a_proof():
    dataset = PresetChoice("circles").dataset()
    inspection = mercer.Inspection.of(dataset, TypedKernel("x·z - 1e-12"), unwatched)
    assert "rounding" in mercer.finding(inspection).advice


def test_the_bars_of_a_polynomial_add_up_to_kappa():
    comparison = compare(Polynomial(3), np.array([[1.0, -2], [3, 4]]))
    last = painted(trick.paint, comparison, 0).axes[0].patches[-1]
    assert last.get_y() + last.get_height() == approx((3 - 8 + 1) ** 3)


@pytest.mark.parametrize(
    ("kernel", "pair", "order", "words"),
    [
        (Gaussian(), [[1, 0], [0.5, 0.5]], 3, "Raise the order"),
        (Gaussian(), [[2.4, 0], [-2.4, 0]], 60, "cancel"),
        (Gaussian(), [[3.5, 0], [-3.5, 0]], 60, "cancel"),
        (Gaussian(), [[40, 0], [40.5, 0]], 60, "ends too soon"),
        (Gaussian(1e4), [[0, 0], [1, 1]], 60, "too far apart"),
        (Polynomial(12), [[3, 3], [3, -3.01]], 0, "cancel"),
        (Polynomial(5), [[1, 1], [1, -0.3]], 0, "The same number"),
        (Polynomial(20), [[1e15, 0], [1e15, 0]], 0, "not finite"),
        (Polynomial(2, 1, -1), [[1, 0], [0, 1]], 0, "No φ exists"),
        (TypedKernel("1/|x-z|"), [[1, 0], [0, 1]], 0, "No φ is known"),
    ],
)
def test_the_trick_says_why_the_two_ways_differ(kernel, pair, order, words):
    comparison = compare(kernel, np.array(pair, dtype=float))
    assert words in trick.finding(comparison, order).text
    painted(trick.paint, comparison, order)


@pytest.mark.parametrize(
    ("text", "is_hatched"),
    [("x1 x2", False), ("3", False), ("sqrt(x1)", True), ("sqrt(-x1^2-1)", True)],
)
def test_the_landscape_is_hatched_only_where_the_formula_is_undefined(text, is_hatched):
    scene = Scene(Study(XOR, Settings(space="typed-lift", formula=text)))
    assert bool(painted(formula.paint, scene, NOTHING).axes[0].patch.get_hatch()) == is_hatched


def test_an_exported_figure_names_its_formula_and_has_no_colour_in_greyscale():
    kernel = TypedKernel("tanh(x·z)")
    inspection = mercer.Inspection.of(PresetChoice("moons").dataset(), kernel, unwatched)
    painter = captioned(lambda *page: mercer.paint(*page, inspection, NOTHING), kernel.tex, "$a$")
    figure = painted(painter, style=GREYSCALE)
    assert "tanh" in figure.get_suptitle()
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
