import io
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.drawing.ticks import widest
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

THREE = Dataset.of_classes([[3, 3], [4, 3]], [[1, 1]])
MOONS = PresetChoice("moons").dataset()


def solved_of(dataset, space="linear", model="soft", **values):
    return SolvedStudy.of(Study(dataset, Settings(model, space, values)))


def drawn(solved, size=(480, 210), style=LIGHT):
    view = SupportView(Figure((size[0] / 96, size[1] / 96), dpi=96), style)
    view.place(Bbox.unit())
    view.draw(solved)
    return view


def read_off(view):
    return view.axes.transData.inverted().transform(view.pixel_positions())


def words(view):
    with rc_context({"svg.fonttype": "none"}):
        view.figure.savefig(file := io.StringIO(), format="svg")
    return re.findall(r">([^<]+)</text>", file.getvalue())


def test_each_point_stands_at_its_functional_margin_and_multiplier():
    view = drawn(solved_of(THREE, model="hard"))
    assert read_off(view) == pytest.approx(np.array([[1, 0.25], [1.5, 0], [1, 0.25]]))


def test_points_that_coincide_share_a_label():
    assert "1, 3" in words(drawn(solved_of(THREE, model="hard")))
    assert "1–4" in words(drawn(solved_of(PresetChoice("xor").dataset(), C=1e6)))


@pytest.mark.parametrize("size", [(480, 210), (300, 180)])
def test_the_three_cases_are_counted_and_the_bound_is_named(size):
    solved = solved_of(MOONS, "gaussian", C=2)
    multipliers, written = solved.classifier.multipliers, words(drawn(solved, size))
    counts = [
        int(found[1]) for text in written if (found := re.search(r"(?:: |^(?=\d+ p))(\d+)", text))
    ]
    at_bound, unused = (multipliers == 2).sum(), (multipliers == 0).sum()
    wrong = (solved.classifier.functional_margin < 0).sum()
    assert counts == [len(MOONS) - at_bound - unused, unused, at_bound - wrong, wrong]
    assert "C = 2" in written


def test_a_bound_far_above_every_multiplier_does_not_flatten_them():
    view = drawn(solved_of(THREE, C=1000))
    assert view.window.top < 1
    assert "axis ends below C = 1,000" in words(view)


def test_far_points_compress_the_axis_and_its_ticks_alike():
    view = drawn(solved_of(THREE.added([1001, 1003], 1), model="hard"))
    ticks = {label: value for value, label in view.frame.x_ticks}
    assert read_off(view)[[0, 3], 0] == pytest.approx([ticks["1"], ticks["1,000"]])
    assert "compressed" in view.caption()


def test_the_perceptron_shows_its_updates_per_point():
    view = drawn(solved_of(THREE, model="perceptron"))
    assert read_off(view) == pytest.approx(np.array([[1, 2], [2, 0], [3, 5]]))
    assert view.title() == "Updates per point"


def test_without_a_hard_margin_the_weights_of_the_witness_are_shown():
    view = drawn(solved_of(PresetChoice("xor").dataset(), model="hard"))
    assert read_off(view)[:, 1] == pytest.approx([0.5] * 4)
    assert view.title() == "Conflicting points"


def test_with_one_class_there_is_a_sentence_and_nothing_to_pick():
    view = drawn(solved_of(THREE))
    view.draw(solved_of(THREE.removed([2])))
    assert np.isnan(view.pixel_positions()).all()
    assert " ".join(words(view)) == "There is nothing to plot until two classes have a point."


def test_the_axes_hold_still_during_a_gesture_and_refit_at_its_end():
    view, after = drawn(solved_of(MOONS, C=1)), solved_of(MOONS, C=30)
    before = view.window
    view.draw(replace(after, is_draft=True))
    assert view.window == before
    assert "↑" in words(view)
    assert "outside the axes" in view.caption()
    view.draw(after)
    assert view.window.top > 30
    assert "↑" not in words(view)


def test_the_axes_come_back_when_a_drag_passes_through_no_solution():
    view = drawn(solved_of(THREE, model="hard"))
    before = view.window
    for place in ([3.5, 3], [2, 2]):
        view.draw(replace(solved_of(THREE.moved([2], place), model="hard"), is_draft=True))
    assert view.window == before


def test_both_classes_show_where_thousands_of_points_pile_up():
    view = drawn(solved_of(PresetChoice("moons", {"count": 4000}).dataset()))
    FigureCanvasAgg(view.figure).draw()
    row = round(view.pixel_positions()[:, 1].min())
    red, _, blue, _ = np.asarray(view.figure.canvas.buffer_rgba())[::-1][row].astype(int).T
    assert min((blue - red > 90).sum(), (red - blue > 90).sum()) > 20


def test_tiny_multipliers_get_labels_that_do_not_overlap():
    circles = PresetChoice("circles").dataset()
    solved = solved_of(replace(circles, points=1e6 * circles.points), "quadratic", "hard")
    view = drawn(solved, size=(400, 400))
    marks = view.frame.y_ticks
    heights = view.to_places(np.array([(0, tick.value) for tick in marks]))[:, 1]
    assert not view.fit_the_gutter(marks)
    assert np.diff(heights).min() > widest(marks, view.small_type)


WEIGHTS = {
    "none": None,
    "two": np.where(MOONS.classes, 3.0, 0.5),
    "many": np.linspace(0.5, 4, len(MOONS)),
}


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(
    "model", ["soft", "logistic", "least-squares", "svr", "ridge", "one-class"]
)
def test_every_point_lies_on_the_curve_of_the_optimality_conditions(model, weights):
    solved = solved_of(
        replace(MOONS, weights=WEIGHTS[weights]), "gaussian", model, C=0.7, alpha=0.3
    )
    points, gaps = read_off(drawn(solved))[:, None], []
    for part in solved.fit.plot().curve:
        line = np.clip(part.vertices, -1e3, 1e3)
        starts, steps = line[:-1], np.diff(line, axis=0)
        shares = (((points - starts) * steps).sum(axis=2) / (steps**2).sum(axis=1)).clip(0, 1)
        gaps.append(np.linalg.norm(starts + shares[..., None] * steps - points, axis=2).min(axis=1))
    assert np.min(gaps, axis=0).max() < 1e-3


def test_the_bound_is_named_for_the_weight_that_it_has():
    written = words(drawn(solved_of(replace(MOONS, weights=WEIGHTS["two"]), "gaussian", C=2)))
    assert {"C × 3 = 6", "λ = C × weight"} <= set(written)
    written = words(drawn(solved_of(replace(MOONS, weights=WEIGHTS["many"]), "gaussian", C=2)))
    assert {"C = 2", "multiplier λ ÷ weight"} <= set(written)


def test_a_tube_has_its_cases_counted():
    line = Dataset([(x, x) for x in range(4)], None)
    view = drawn(solved_of(line, model="svr", C=100, epsilon=0.5))
    expected = [(-0.5, -2 / 9), (-1 / 6, 0), (1 / 6, 0), (0.5, 2 / 9)]
    assert read_off(view) == pytest.approx(np.array(expected))
    assert {"on the tube's edge: 2 points", "inside the tube: 2 points"} <= set(words(view))


def test_the_spectrum_is_bars_of_the_eigenvalues_and_has_no_point_to_pick():
    four = Dataset([(0, 0), (1, 0), (0, 2), (3, 1)], None)
    view = drawn(solved_of(four, "gaussian", "pca", gamma=0.5))
    FigureCanvasAgg(view.figure).draw()
    image = np.asarray(view.figure.canvas.buffer_rgba())[::-1, :, :3]
    for number, value in ((1, 1.16628), (2, 0.98733)):
        x, y = view.axes.transData.transform((number, value)).astype(int)
        assert image[y - 2, x].min() < 128 < image[y + 2, x].min()
    assert view.title() == "Eigenvalues"
    assert np.isnan(view.pixel_positions()).all()


def test_a_pair_s_points_stand_at_their_own_numbers():
    three = Dataset([(0, 0), (4, 0), (0, 3), (6, 1), (3, 5)], [2, 1, 0, 1, 0], ("a", "b", "c"))
    places = read_off(drawn(solved_of(three, model="perceptron")))
    assert places[:, 0] == pytest.approx([np.nan, 2, 3, 4, 5], nan_ok=True)


def test_coefficients_in_the_thousands_are_written_out():
    view = drawn(solved_of(MOONS, model="svr", C=1000), size=(480, 400))
    assert {"−1000", "1000"} <= {tick.label for tick in view.frame.y_ticks}
