import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kernelstudio.figures.original.view import OriginalView
from kernelstudio.figures.theme import DARK, LIGHT
from kernelstudio.formats.readers.data_file import DataFile
from kernelstudio.formats.tables.importing import import_dataset
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Limits, Study, ViewOptions

XOR = PresetChoice("xor").dataset()
MOONS = PresetChoice("moons", {"count": 60}).dataset()


def study_of(dataset, space="linear", model="soft", formula="", **values):
    return Study(dataset, Settings(model, space, values, formula)).fitted()


def drawn(study, *, size=(560, 560), style=LIGHT, dpi=96, is_draft=False, **options):
    figure = Figure((size[0] / 96, size[1] / 96), dpi=dpi, facecolor=style.paper)
    FigureCanvasAgg(figure)
    view, solved = OriginalView(figure, style, **options), SolvedStudy.of(study)
    view.place(Bbox.unit())
    view.draw(replace(solved, is_draft=is_draft))
    return view, solved


def pixels(view):
    view.figure.canvas.draw()
    return np.asarray(view.figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)


def inside_box(view):
    (left, bottom), (right, top) = view.axes.bbox.get_points().astype(int)
    return pixels(view)[bottom + 2 : top - 1, left + 2 : right - 1]


def has(image, colour):
    return np.abs(image - np.round(255 * np.array(to_rgb(colour)))).max(axis=-1) <= 2


def f_under_pixels(view, solved, where):
    rows, columns = np.nonzero(where)
    centres = np.column_stack([columns, rows])[::7] + 0.5
    centres = centres[view.box.holds(view.from_pixels(centres))]
    return solved.classifier.function(view.to_plane(view.from_pixels(centres)))


def svg_of(view):
    with rc_context({"svg.fonttype": "none"}):
        view.figure.savefig(file := io.StringIO(), format="svg")
    return file.getvalue()


def salaries():
    random = np.random.default_rng(0)
    points = np.column_stack([random.normal(40, 10, 40), random.normal(8e4, 2e4, 40)])
    return Dataset.binary(points, np.sign(points[:, 1] - 8e4), feature_names=("age", "salary"))


STUDIES = {
    "linear": study_of(MOONS),
    "cubic": study_of(MOONS, "polynomial", degree=3, C=100),
    "gaussian": study_of(MOONS, "gaussian", gamma=10),
    "laplacian": study_of(MOONS, "laplacian"),
    "sigmoid": study_of(MOONS, "sigmoid"),
    "perceptron": study_of(MOONS, "gaussian", "perceptron"),
    "lift": study_of(XOR, "squared-difference", "hard"),
    "near a million": study_of(replace(MOONS, points=MOONS.points + 1e6), "gaussian"),
    "near a millionth": study_of(replace(MOONS, points=MOONS.points / 1e6), "gaussian", gamma=1e12),
    "salaries": study_of(salaries()),
}


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize(
    "options",
    [{}, {"is_draft": True, "style": DARK}, {"for_print": True, "size": (300, 420), "dpi": 192}],
    ids=["at rest", "draft", "print"],
)
def test_every_pixel_in_a_class_colour_is_where_f_gives_that_class(name, options):
    view, solved = drawn(STUDIES[name], **options)
    image, coloured = pixels(view), 0
    for label in (1, -1):
        region = has(image, view.style.region(label))
        # The soft edge of a marker can match a region's colour, but never over an area.
        area = region & np.roll(region, 1, 0) & np.roll(region, 1, 1)
        f = f_under_pixels(view, solved, area)
        assert len(f) > 100
        assert (label * f > 0).all()
        coloured += region.sum()
    assert coloured > 0.75 * view.axes.bbox.width * view.axes.bbox.height


def test_the_boundary_and_the_margins_are_drawn_where_f_is_0_and_1():
    dataset = Dataset.of_classes([[3, 3], [4, 3]], [[1, 1]])
    view, solved = drawn(study_of(dataset, model="hard"), dpi=288)
    image = pixels(view)
    for colour, level in ((LIGHT.ink, 0), (LIGHT.colour(1), 1), (LIGHT.colour(-1), -1)):
        f = f_under_pixels(view, solved, has(image, colour))
        assert np.median(f) == pytest.approx(level, abs=0.003)


@pytest.mark.parametrize("dpi", [96, 192])
@pytest.mark.parametrize("size", [(560, 560), (360, 480), (900, 300)])
def test_the_limits_are_in_sight_at_one_scale_for_both_axes(size, dpi):
    study = study_of(MOONS)
    view, _ = drawn(study, size=size, dpi=dpi)
    origin, across, up = view.to_places(np.array([[0.0, 0], [1, 0], [0, 1]]))
    assert (across - origin)[0] == pytest.approx((up - origin)[1])
    corners = view.to_places(np.reshape(study.limits, (2, 2)).T)
    assert view.box.grown(1e-9).holds(corners).all()
    assert not view.box.grown(-0.01).holds(corners).any()
    assert view.axes.transData.transform(MOONS.points) == pytest.approx(view.pixel_positions())


def test_with_w_zero_there_is_no_boundary_and_no_region():
    view, _ = drawn(study_of(XOR, C=1e6))
    image = inside_box(view)
    assert has(image[80:-80], LIGHT.paper).all()
    assert not has(image, LIGHT.region(1)).any()
    assert "no boundary" in view.caption()


def test_the_caption_says_which_class_a_point_on_the_boundary_gets():
    dataset = Dataset.of_classes([[1, 0], [2, 0]], [[0, 0], [1, 0]])
    view, _ = drawn(Study(dataset, Settings(space="linear")))
    assert (
        "2 points have f(x) = 0, which is a tie. They are predicted as class −1." in view.caption()
    )


def test_a_narrow_gaussian_shows_each_point_in_its_region_and_contours_no_noise():
    view, _ = drawn(study_of(XOR, "gaussian", gamma=1e4))
    image = pixels(view)
    for (x, y), label in zip(view.pixel_positions().astype(int), XOR.labels, strict=True):
        around = image[y - 20 : y + 21, x - 20 : x + 21]
        assert has(around, LIGHT.region(label)).sum() > 100
        assert not has(around, LIGHT.region(-label)).any()
    assert has(inside_box(view)[100:-100], LIGHT.paper).all()
    assert "too close to 0" in view.caption()
    assert "too small to draw" not in view.caption()


@pytest.mark.parametrize("dataset", [XOR, XOR.added([0.4, 0.5], 1)])
def test_regions_smaller_than_their_markers_are_owned_up_to(dataset):
    view, _ = drawn(study_of(dataset, "gaussian", gamma=1e7, C=100))
    assert "too small to draw" in view.caption()


def test_points_that_crowd_a_plain_boundary_are_not_called_too_fine():
    blobs = PresetChoice("blobs", {"count": 3000, "noise": 1}).dataset()
    for is_draft in (False, True):
        assert (
            "too small to draw"
            not in drawn(study_of(blobs, "gaussian"), is_draft=is_draft)[0].caption()
        )


def test_a_boundary_out_of_view_is_said_to_be():
    dataset = Dataset.of_classes([2, 2], [[0, 0], [0, 1], [1, 0]])
    view, solved = drawn(study_of(dataset, C=0.01))
    w, b = solved.classifier.w, solved.classifier.b
    assert f"at a distance of {abs(w @ [1, 1] + b) / np.hypot(*w):.3g} from" in view.caption()
    assert "outside" not in drawn(study_of(dataset, C=10))[0].caption()


def test_where_a_formula_has_no_value_nothing_is_coloured():
    dataset = Dataset.of_classes([[0.1, 0], [0.1, 3]], [[2, 1], [3, 2]])
    view, solved = drawn(study_of(dataset, "typed-lift", "hard", "sqrt(x1)"))
    image = pixels(view)
    for label in (1, -1):
        f = f_under_pixels(view, solved, has(image, LIGHT.region(label)))
        assert len(f) and (label * f > 0).all()
    assert "no value" in view.caption()


def test_xor_under_a_line_shows_the_point_in_both_hulls():
    view, _ = drawn(study_of(XOR, model="hard"))
    x, y = view.axes.transData.transform([0.5, 0.5]).astype(int)
    assert has(pixels(view)[y, x], LIGHT.alert)
    assert "(0.5, 0.5)" in view.caption()


def test_under_a_lift_that_fails_just_the_points_to_blame_are_marked():
    dataset = XOR.added([[3, 3]], 0)
    view, solved = drawn(study_of(dataset, "typed-lift", "hard", "x1+x2"), dpi=192)
    image = has(pixels(view), LIGHT.alert)
    places = view.pixel_positions().astype(int)
    marked = [image[y - 24 : y + 24, x - 24 : x + 24].any() for x, y in places]
    assert marked == list(solved.solution.witness > 0)
    assert not all(marked)
    assert "conflicting points" in view.caption()


def test_the_perceptron_has_no_margins_or_rings():
    svm, perceptron = (
        svg_of(drawn(study_of(MOONS, "gaussian", model), for_print=True)[0])
        for model in ("soft", "perceptron")
    )
    for sign in ("stroke-dasharray", "support vector"):
        assert sign in svm
        assert sign not in perceptron


def test_where_slack_lines_would_be_a_thicket_the_selected_points_show_theirs():
    view, solved = drawn(study_of(PresetChoice("blobs", {"count": 400, "noise": 1.5}).dataset()))
    assert ">slack<" not in svg_of(view)
    view.highlight(solved.classifier.mistakes[:1])
    assert ">slack<" in svg_of(view)


def test_one_far_point_does_not_blank_the_regions_near_the_rest():
    study = study_of(MOONS, "polynomial", degree=3)
    view, _ = drawn(study.with_dataset(MOONS.added([2e3, 0], 1)))
    assert has(inside_box(view), LIGHT.paper).mean() < 0.01
    assert "1 of 61" in view.caption()


def test_losing_a_class_clears_the_old_picture():
    view, _ = drawn(study_of(MOONS))
    alone = replace(study_of(MOONS), dataset=MOONS.subset(np.flatnonzero(MOONS.labels > 0)))
    view.draw(SolvedStudy.of(alone))
    assert np.array_equal(pixels(view), pixels(drawn(alone)[0]))
    assert not has(inside_box(view), LIGHT.region(-1)).any()
    assert "class −1" in view.caption()


def test_the_box_stays_put_whatever_the_model():
    view, _ = drawn(study_of(MOONS), size=(400, 500))
    before = view.box, view.window
    for model, space in (("hard", "linear"), ("perceptron", "gaussian"), ("hard", "gaussian")):
        view.draw(SolvedStudy.of(study_of(MOONS, space, model)))
        assert (view.box, view.window) == before


def test_ahead_of_the_solver_the_old_picture_keeps_its_place_in_the_plane():
    study = study_of(MOONS, "gaussian")
    view, solved = drawn(study)
    assert view.follow(replace(study, view=ViewOptions(Limits(0.3, 3.5, -1, 2))))
    image = pixels(view)
    for label in (1, -1):
        f = f_under_pixels(view, solved, has(image, LIGHT.region(label)))
        assert len(f) > 100
        assert np.mean(label * f > 0) > 0.999


def test_ahead_of_the_solver_an_erased_point_leaves_no_ring_on_another():
    study = study_of(Dataset.of_classes([[3, 3], [4, 3]], [[1, 1]]), model="hard")
    view, _ = drawn(study, dpi=192)
    places = view.pixel_positions().astype(int)
    view.follow(study.with_dataset(study.dataset.removed([0])))
    ink = has(pixels(view), LIGHT.ink)
    assert [ink[y - 26 : y, x - 26 : x].any() for x, y in places] == [False, False, True]


def test_names_show_as_typed_and_print_is_all_vectors():
    names = {"class_names": ("_neg", "a$ vs b$"), "feature_names": ("$x_1$", "密度")}
    crowd = replace(PresetChoice("moons", {"count": 900}).dataset(), **names)
    svg = svg_of(drawn(study_of(crowd, "gaussian"), for_print=True)[0])
    for name in ("_neg", "a$ vs b$", "$x_1$", "密度"):
        assert f">{name}</text>" in svg
    assert "<image" not in svg


def test_long_names_leave_the_box_fully_coloured():
    dataset = replace(MOONS, class_names=("n" * 500, "first\nsecond " * 40))
    view, _ = drawn(study_of(dataset), size=(360, 480))
    image = inside_box(view)
    for edge in (image[0], image[-1], image[:, 0], image[:, -1]):
        assert not has(edge, LIGHT.paper).any()


@pytest.mark.parametrize(
    "points",
    [
        [[1, 1], [1, 1]],
        [[1e15, -1e15], [-1e15, 1e15]],
        [[5e-324, 0], [0, 0]],
        [[1e15, 1], [1e15, 1]],
    ],
)
@pytest.mark.parametrize("size", [(560, 560), (30, 20)])
def test_extreme_points_are_drawn_in_sight(points, size):
    for space, model in (("linear", "hard"), ("gaussian", "soft"), ("polynomial", "perceptron")):
        view, _ = drawn(study_of(Dataset.binary(points, [1, -1]), space, model), size=size)
        pixels(view)
        assert np.isfinite(view.pixel_positions()).all()
        assert view.caption()


def test_an_empty_canvas_says_what_to_do():
    assert "Click to place a point." in svg_of(drawn(Study())[0])
    assert "Click" not in svg_of(drawn(Study(), for_print=True)[0])


def test_an_axis_that_one_scale_flattens_is_named():
    equal = replace(STUDIES["salaries"], view=ViewOptions(equal_scales=True))
    assert "age varies very little" in drawn(equal)[0].caption()


def test_age_against_salary_fills_the_box_and_says_that_each_axis_has_its_scale():
    view, _ = drawn(STUDIES["salaries"], for_print=True)
    assert (np.ptp(view.places(), axis=0) > 0.7 * np.array([view.box.width, view.box.height])).all()
    assert "its own scale" in view.caption()
    assert "its own scale" not in drawn(STUDIES["linear"])[0].caption()


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_points_labelled_2_and_10_each_lie_in_the_region_of_their_own_colour(order):
    rows = ["0,0,2", "2,0,10"]
    text = "\n".join(["x1,x2,class", *(rows[k] for k in order)])
    dataset = import_dataset(DataFile("two.csv", text.encode()).table()).dataset
    view, _ = drawn(study_of(dataset, C=0.1))
    image = pixels(view)
    for (x, y), row in zip(view.pixel_positions().astype(int), order, strict=True):
        label = 1 if row else -1
        assert has(image[y, x], LIGHT.colour(label))
        assert has(image[y - 30, x + 8], LIGHT.region(label))


def test_a_printed_caption_does_not_ask_the_reader_to_zoom():
    narrow = study_of(MOONS, "gaussian", gamma=1e5)
    assert "Zoom" in drawn(narrow)[0].caption()
    printed = drawn(narrow, for_print=True)[0].caption()
    assert "too small to draw" in printed
    assert "Zoom" not in printed


def test_with_w_zero_a_selected_point_has_no_slack_line():
    view, _ = drawn(study_of(XOR))
    view.highlight(np.array([0]))
    assert ">slack<" not in svg_of(view)


def test_a_few_mistakes_show_in_a_crowd_and_over_the_boundary():
    points = np.random.default_rng(0).normal(size=(600, 2))
    labels = np.sign(points[:, 0])
    labels[np.argsort(np.abs(points[:, 0]))[:6]] *= -1
    view, solved = drawn(study_of(Dataset.binary(points, labels)), dpi=192)
    is_red, places = has(pixels(view), LIGHT.alert), view.pixel_positions().astype(int)
    assert len(wrong := places[solved.classifier.mistakes])
    assert all(is_red[y - 1 : y + 2, x - 1 : x + 2].any() for x, y in wrong)
