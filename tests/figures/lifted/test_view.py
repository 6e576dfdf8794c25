import subprocess
import sys
from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.figures.drawing.numbering import placed
from kernelstudio.figures.lifted.embedding import EmbeddingKind
from kernelstudio.figures.lifted.marks import TextMark
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Limits, Study, ViewOptions


def study(points, space, model="soft", lifted_as=None, formula="", **values):
    dataset = PresetChoice(points).dataset() if isinstance(points, str) else points
    settings = Settings(model, space, values, formula)
    return Study(dataset, settings, ViewOptions(lifted_as=lifted_as)).fitted()


KINDS = {
    "lift": (study("circles", "normal-density", "hard"), EmbeddingKind.LIFT),
    "soft lift": (study("moons", "paraboloid"), EmbeddingKind.LIFT),
    "typed lift": (
        study("circles", "typed-lift", formula="sqrt(1.9-x1^2-x2^2)"),
        EmbeddingKind.LIFT,
    ),
    "perceptron": (study("xor", "product", "perceptron"), EmbeddingKind.LIFT),
    "quadratic map": (study("circles", "quadratic"), EmbeddingKind.FEATURE_MAP),
    "linear": (study("outlier", "linear", lifted_as="features"), EmbeddingKind.FEATURE_MAP),
    "homogeneous": (
        study("circles", "polynomial", "soft", "features", coef0=0),
        EmbeddingKind.FEATURE_MAP,
    ),
    "degree 1": (
        study("blobs", "polynomial", "perceptron", "features", degree=1, gamma=3, coef0=2),
        EmbeddingKind.FEATURE_MAP,
    ),
    "gaussian": (study("moons", "gaussian", lifted_as="features"), EmbeddingKind.PROJECTION),
    "cubic": (study("moons", "polynomial", "soft", "features", degree=3), EmbeddingKind.PROJECTION),
    "surface": (study("spirals", "gaussian", gamma=3), EmbeddingKind.SURFACE),
    "lift's surface": (study("circles", "paraboloid", lifted_as="surface"), EmbeddingKind.SURFACE),
    "indefinite": (study("moons", "sigmoid", lifted_as="features"), EmbeddingKind.SURFACE),
}
CAMERAS = [Camera(up, round_) for up in (-90, -35, -4, 0, 12, 60) for round_ in (-150, -60, 0, 75)]


def shown(what, size=(5, 3.44), **options):
    view = LiftedView(FigureCanvasAgg(Figure(size, dpi=96)).figure, LIGHT, **options)
    view.draw(what if isinstance(what, SolvedStudy) else SolvedStudy.of(what))
    return view


@cache
def solve(name):
    return SolvedStudy.of(KINDS[name][0])


def true_positions(view, positions):
    box = view.picture.geometry.box
    return positions * box.half + box.centre


def roles(view):
    return [mark.role for mark in view.viewport.marks()]


def winds_round(shape, spots):
    """Returns which spots the shape fills, by the non-zero rule that every backend uses."""
    ways = (shape.vertices - spots[:, None]) @ [1, 1j]
    turns = np.angle(ways[:, 1:] / ways[:, :-1])[:, shape.codes[1:] != Path.MOVETO]
    return np.abs(turns.sum(axis=1)) > np.pi


def pixels(view):
    view.figure.canvas.draw()
    return np.array(view.figure.canvas.buffer_rgba())


def test_the_kinds_are_as_the_caption_says():
    words = {
        EmbeddingKind.LIFT: "The lift raises",
        EmbeddingKind.FEATURE_MAP: "This is the feature space",
        EmbeddingKind.PROJECTION: "% of the variance",
        EmbeddingKind.SURFACE: "The height is the decision value",
    }
    for name, (_, kind) in KINDS.items():
        view = shown(solve(name))
        assert view.picture.embedding.kind is kind, name
        assert words[kind] in view.caption()
    assert "not a valid kernel" in shown(solve("indefinite")).caption()


@pytest.mark.parametrize("name", KINDS)
def test_each_point_lies_on_the_side_of_the_plane_that_f_says(name):
    solved = solve(name)
    model, f = (
        shown(solved).picture.geometry,
        solved.classifier.function(solved.study.dataset.points),
    )
    if model.box.knee:
        f = np.where(np.abs(f) > 1, np.sign(f) * (1 + np.log(np.abs(f))), f)
    # The plane is taken from the polygon that is drawn, and not from its equation.
    polygon = model.sections[0]
    normal = np.linalg.svd(polygon - polygon.mean(axis=0))[2][2]
    distances = (model.points - polygon[0]) @ normal
    assert distances * (f @ distances / (distances @ distances)) == pytest.approx(f, abs=1e-6)
    assert np.abs(model.points).max() <= 1
    for level, section in model.sections.items():
        assert model.plane(section) == pytest.approx(level, abs=1e-9)
        assert np.abs(section).max(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", ["lift", "quadratic map", "linear", "homogeneous", "degree 1"])
def test_an_exact_picture_has_the_kernel_for_its_dot_product(name):
    solved = solve(name)
    view, points = shown(solved), solved.study.dataset.points
    features = true_positions(view, view.picture.geometry.points)
    assert features @ features.T == pytest.approx(solved.solution.kernel(points, points), abs=1e-9)


@pytest.mark.parametrize("name", KINDS)
def test_a_point_is_drawn_after_a_plane_just_when_it_is_in_front_of_it(name):
    view = shown(solve(name))
    model = view.picture.geometry
    for camera in CAMERAS:
        view.viewport.camera = camera
        marks, turn = view.viewport.marks(), np.full(len(model.points), -1)
        for position, mark in enumerate(marks):
            if mark.role == "points":
                assert (turn[mark.indices] == -1).all()
                turn[mark.indices] = position
        assert (turn >= 0).all()
        # The line of sight is what the drawn positions ignore; right × up points at the viewer.
        to_paper = view.viewport._to_paper(model, view.viewport._layout()[1])
        sight = np.cross(*to_paper.matrix.T)
        sight /= np.linalg.norm(sight)
        order, slope = [mark.role for mark in marks], model.plane.normal @ sight
        if abs(slope) < 1e-9 * np.linalg.norm(model.plane.normal):
            continue  # seen edge-on, a plane hides nothing
        for level in model.sections:
            offsets = model.plane(model.points) - level
            is_after = turn > order.index(("margin", level) if level else "plane")
            is_clear = np.abs(offsets) > 1e-4
            assert (is_after == (offsets / slope > 0))[is_clear].all()
        for position, role in enumerate(order):
            if role in (("sheet", 1), ("sheet", -1)):
                assert (position > order.index("plane")) == (role[1] * slope > 0)


@pytest.mark.parametrize("elevation", [50, -50])
def test_the_plane_pales_the_point_behind_it_and_not_the_one_before_it(elevation):
    dataset = Dataset.of_classes([[0.1, 0]], [[-0.1, 0]])
    view = shown(replace(study(dataset, "linear", "hard"), view=ViewOptions(Limits(-1, 1, -1, 1))))
    view.viewport.geometry = replace(
        view.viewport.geometry, points=np.array([[0, 0, 0.3], [0, 0, -0.3]])
    )
    view.viewport.camera = Camera(elevation, -60)
    image, errors = pixels(view), []
    for (x, y), label in zip(view.pixel_positions(), (1, -1), strict=True):
        colour = image[len(image) - 1 - int(y), int(x), :3] / 255
        errors.append(np.abs(colour - to_rgb(LIGHT.colour(label))).max())
    near, far = errors if elevation > 0 else errors[::-1]
    assert near < 0.02
    assert far > 0.2


@pytest.mark.parametrize("name", KINDS)
def test_the_cut_is_the_boundary_and_lies_in_the_plane(name):
    solved = solve(name)
    picture = shown(solved).picture
    model, (left, right, bottom, top) = picture.geometry, picture.inputs
    cut = model.curves[0][~np.isnan(model.curves[0][:, 0])]
    assert len(cut) > 20
    scale = np.abs(solved.classifier.decision).max()
    assert model.plane(cut) == pytest.approx(0, abs=1e-3 * scale)
    shares = model.sheet.places_on(0) / (model.sheet.size - 1)
    inputs = np.array([left, bottom]) + shares * [right - left, top - bottom]
    if picture.embedding.keeps_inputs:
        inputs = (cut * model.box.half + model.box.centre)[:, :2]
    assert solved.classifier.function(inputs) == pytest.approx(0, abs=0.01 * scale)


@pytest.mark.parametrize("name", ["lift", "quadratic map", "gaussian", "surface"])
def test_each_point_is_seen_on_the_part_of_the_sheet_that_has_its_sign(name):
    solved = solve(name)
    view = shown(solved)
    view.viewport.camera = Camera(35, 20)
    marks, spots = view.viewport.marks(), view.pixel_positions() * 72 / 96
    for side in (-1, 1):
        own = spots[side * solved.classifier.decision > 0.1]
        parts = [mark for mark in marks if mark.role == ("sheet", side)]
        rims = np.vstack(
            [np.vstack(np.linspace(p.vertices[:-1], p.vertices[1:], 20)) for p in parts]
        )
        within = np.any([winds_round(part, own) for part in parts], axis=0)
        assert (within | (cdist(own, rims).min(axis=1) < 0.5)).all()


def test_lifted_xor_is_cut_by_the_plane_z_equals_a_half():
    view = shown(study("xor", "squared-difference", "hard"))
    for level, height in ((-1, 0), (0, 0.5), (1, 1)):
        section = true_positions(view, view.picture.geometry.sections[level])
        assert section[:, 2] == pytest.approx(height, abs=1e-9)
    numbers = view.viewport.marks()[-1]
    assert [label.text for label in numbers.labels] == ["1", "2", "3", "4"]


def test_no_number_of_a_point_covers_a_label_of_the_axes():
    view = shown(EXAMPLES["watermelon-svr"].study(), size=(3.4, 2.5))
    for azimuth in range(-180, 180, 30):
        view.viewport.camera = Camera(12, azimuth)
        *marks, numbers = view.viewport.marks()
        written = [mark.extent for mark in marks if isinstance(mark, TextMark)]
        boxes = [each.box for each in placed(numbers.labels, numbers.room, numbers.size)]
        assert written and boxes
        assert not any(box.meets(written) for box in boxes)


def test_the_gap_in_lifting_circles_is_plain_to_see_for_any_seed():
    for seed in [*range(30), 194, 250, 271]:  # the last three are the narrowest of 300
        dataset = PresetChoice("circles", {"seed": seed}).dataset()
        view = shown(study(dataset, "normal-density", "hard"))
        spots, marker = view.pixel_positions(), LIGHT.point_size(200) * 96 / 72
        assert cdist(spots[dataset.labels > 0], spots[dataset.labels < 0]).min() > 2.4 * marker


def test_the_caption_gives_the_stretch_that_is_drawn():
    view = shown(solve("lift"))
    view.viewport.camera = Camera(0, -90)
    spots, true = view.pixel_positions(), view.picture.embedding.points
    across, up = np.ptp(spots, axis=0) / np.ptp(true[:, [0, 2]], axis=0)
    assert f"stretched {up / across:.0f} times." in view.caption()


def test_a_tick_is_where_a_point_of_its_height_is():
    view = shown(study("xor", "squared-difference", "hard"))
    view.viewport.camera = Camera(0, -90)
    labels = [mark for mark in view.viewport.marks() if isinstance(mark, TextMark)]
    spots = view.pixel_positions() * 72 / 96
    ones = np.array([(label.x, label.y) for label in labels if label.text == "1"])
    assert np.abs(ones[:, 1] - spots[1, 1]).min() < 1e-6  # (0, 1) has h = 1
    assert np.abs(ones[:, 0] - spots[2, 0]).min() < 1e-6  # (1, 0) has x1 = 1


@pytest.mark.parametrize("size", [(5, 3.44), (3.1, 2.9), (1.7, 1.3)])
def test_labels_stay_in_the_cell_and_apart_from_every_angle(size):
    dataset = PresetChoice("moons").dataset()
    names = ("age in years", "a salary with a very long name indeed, in $")
    dataset = replace(dataset, points=dataset.points * [9, 2e4] + [40, 8e4], feature_names=names)
    view = shown(study(dataset, "gaussian", gamma=1e-9), size)
    for camera in CAMERAS:
        view.viewport.camera = camera
        boxes = [mark.extent for mark in view.viewport.marks() if isinstance(mark, TextMark)]
        assert boxes
        for number, (left, right, bottom, top) in enumerate(boxes):
            assert 0 <= left < right <= 72 * size[0]
            assert 0 <= bottom < top <= 72 * size[1]
            assert not any(
                left < r and x < right and bottom < t and y < top for x, r, y, t in boxes[:number]
            )


@pytest.mark.parametrize(
    ("points", "space"),
    [("xor", "paraboloid"), ("moons", "paraboloid"), ("moons", "linear"), ("spirals", "quadratic")],
)
def test_without_a_hard_margin_both_hulls_are_drawn_round_the_shared_point(points, space):
    view = shown(study(points, space, "hard"))
    assert "convex hulls overlap" in view.caption()
    for camera in (Camera(), Camera(-40, 100), Camera(70, 10)):
        view.viewport.camera = camera
        marks = {mark.role: mark for mark in view.viewport.marks()}
        assert "plane" not in marks
        for label in (-1, 1):
            own = (view.pixel_positions() * 72 / 96)[
                view.picture.geometry.focus.classes == (label > 0)
            ]
            outline, shared = marks["hull", label].vertices, marks["shared point"].vertices
            if len(own) == 2:
                assert shared[0] == pytest.approx(own.mean(axis=0))
                assert cdist(own, outline).min(axis=1) == pytest.approx(0, abs=1e-9)
                continue
            hull, (x, y) = ConvexHull(own), outline.T
            assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(hull.volume, rel=1e-4)
            assert (hull.equations @ [*shared[0], 1] < 1e-6).all()


def test_where_w_is_zero_there_is_no_plane():
    for lifted_as in ("surface", "features"):
        view = shown(study("xor", "linear", "soft", lifted_as, C=1e6))
        assert not {"plane", "cut"} & set(roles(view))
        assert "w = 0" in view.caption()


def test_the_perceptron_has_a_plane_but_no_margins_or_rings():
    drawn = set(roles(shown(solve("perceptron"))))
    assert {"plane", "cut"} <= drawn
    assert not {("margin", 1), ("margin", -1), "on margin", "inside"} & drawn


def test_rings_crosses_and_halos_are_on_the_right_points():
    solved = solve("soft lift")
    view, classifier = shown(solved), solved.classifier
    view.highlight(np.array([3, 150, 999]))

    def marked(*wanted):
        return sorted(
            i for mark in view.viewport.marks() if mark.role in wanted for i in mark.indices
        )

    assert marked("halo") == [3, 150]
    assert marked("mistakes") == list(classifier.mistakes) != []
    assert marked("inside", "on margin") == list(classifier.support_vectors)


def test_a_sheet_of_spikes_is_said_to_be_too_fine_and_its_noise_is_not_cut():
    view = shown(study("xor", "gaussian", gamma=1e4))
    assert "too small to draw" in view.caption()
    assert not len(view.picture.geometry.curves[0])


ODD_POINTS = {
    "none": Dataset(),
    "one": Dataset.of_classes([[1, 2]], []),
    "one class": Dataset.of_classes([[0, 0], [1, 2], [2, 1]], []),
    "in both classes": Dataset.of_classes([[1, 1]], [[1, 1]]),
    "collinear": Dataset.of_classes([[0, 0], [2, 0]], [[1, 0], [3, 0]]),
    "tiny": Dataset.of_classes([[1e-6, 0], [0, 1e-6]], [[0, 0], [1e-6, 1e-6]]),
    "far": Dataset.of_classes([[1e6 + 1, 1e6], [1e6, 1e6 + 1]], [[1e6, 1e6]]),
    "huge": Dataset.of_classes([[1e15, -1e15]], [[-1e15, 3], [5, 1e15]]),
}


@pytest.mark.parametrize("name", ODD_POINTS)
def test_odd_points_are_all_in_sight_under_every_space(name):
    dataset = ODD_POINTS[name]
    spaces = ("linear", "polynomial", "gaussian", "sigmoid", "normal-density", "quadratic")
    for space in spaces:
        for model, lifted_as in (("soft", "surface"), ("hard", "features"), ("perceptron", None)):
            view = shown(study(dataset, space, model, lifted_as), (2.5, 2))
            assert np.isfinite(view.pixel_positions()).all(), (space, model)
            assert sum(role == "points" for role in roles(view)) >= min(1, len(dataset))
            pixels(view)


def test_one_class_is_shown_on_its_sheet_alone():
    view = shown(study(ODD_POINTS["one class"], "paraboloid"))
    assert true_positions(view, view.picture.geometry.points)[:, 2] == pytest.approx([0, 5, 5])
    assert ("sheet", 0) in roles(view)
    assert "plane" not in roles(view)


@pytest.mark.parametrize("formula", ["1/(x1-0.5)", "sqrt(x1+x2)", "exp(90000*x1*(x1-1))"])
def test_a_typed_lift_that_is_wild_off_the_points_stays_in_the_box(formula):
    view = shown(study("xor", "typed-lift", formula=formula))
    parts = [m for m in view.viewport.marks() if isinstance(m.role, tuple) and m.role[0] == "sheet"]
    corners = np.vstack([part.vertices for part in parts])
    assert ((corners >= 0) & (corners <= 72 * view.figure.get_size_inches())).all()
    assert np.abs(view.picture.geometry.box.half[2]) < 10


def test_the_box_holds_still_during_a_drag_and_refits_after_it():
    before = study("xor", "paraboloid")
    view = shown(before)
    box, others = view.picture.geometry.box, view.pixel_positions()[:3]
    after = SolvedStudy.of(before.with_dataset(before.dataset.moved([3], [[1.5, 1.4]])))
    view.draw(replace(after, is_draft=True))
    assert view.picture.geometry.box == box
    assert view.pixel_positions()[:3] == pytest.approx(others)
    view.draw(after)
    assert view.picture.geometry.box.high[2] > 1.5**2 + 1.4**2


def test_the_points_stay_in_sight_while_a_slider_redefines_the_height():
    before = KINDS["lift"][0]
    view = shown(before)
    after = before.with_settings(before.settings.with_values(sigma=1.9))
    view.draw(replace(SolvedStudy.of(after), is_draft=True))
    assert np.abs(view.picture.geometry.points).max() <= 1


def test_an_export_of_a_projection_has_the_axes_that_are_on_screen():
    start = study("circles", "gaussian", lifted_as="features")
    view = shown(start)
    for angle in np.linspace(0, 1.5, 16):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        turned = start.with_dataset(replace(start.dataset, points=start.dataset.points @ turn))
        view.draw(solved := SolvedStudy.of(turned))
    printed = shown(solved, for_print=True).picture.embedding.points
    assert printed == pytest.approx(view.picture.embedding.points, abs=1e-6)


def test_for_print_it_is_a_small_file_of_vectors_and_text_that_keeps_to_its_cell():
    view = shown(solve("lift"), (8, 3), for_print=True)
    view.place(Bbox.from_extents(0.5, 0.2, 1, 1))
    view.figure.set_facecolor("none")
    alpha = pixels(view)[..., 3]
    assert alpha[:, :383].max() == alpha[232:].max() == 0
    assert 0.1 < (alpha[:230, 384:] > 0).mean() < 0.7
    file = BytesIO()
    view.figure.savefig(file, format="svg")
    assert b"<image" not in file.getvalue()
    assert b"0.39" in file.getvalue()
    assert len(file.getvalue()) < 250_000


def test_the_first_picture_needs_neither_scipy_nor_mplot3d():
    script = """
import sys
from matplotlib.figure import Figure
figure = Figure()
loaded = set(sys.modules)
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio import solved_study
from kernelstudio.figures import theme
from kernelstudio.figures.lifted import view as lifted
view = lifted.LiftedView(figure, theme.LIGHT)
view.draw(solved_study.SolvedStudy.of(EXAMPLES["lifting-circles"].study()))
assert view.viewport.marks()
assert not [name for name in sys.modules.keys() - loaded if name.startswith(("scipy", "mpl_"))]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_margin_that_the_sheet_only_touches_is_drawn_along_its_valley():
    view = shown(study("xor", "squared-difference", "hard"))
    curve = true_positions(view, view.picture.geometry.curves[-1])
    x1, x2, z = curve[np.isfinite(curve[:, 0])].T
    assert np.ptp(x1) > 1.2
    assert x1 == pytest.approx(x2, abs=1e-3)
    assert z == pytest.approx(0, abs=1e-3)


def test_where_no_hulls_can_be_drawn_the_points_to_blame_are_marked():
    solved = SolvedStudy.of(study("moons", "polynomial", "hard"))
    (diamonds,) = [mark for mark in shown(solved).viewport.marks() if mark.role == "blamed"]
    assert diamonds.indices.tolist() == np.flatnonzero(solved.solution.witness).tolist()


def test_for_print_the_legend_explains_every_sign_on_a_point():
    named = {key.text for key in shown(solve("soft lift"), for_print=True).viewport.keys}
    assert {"support vector on margin", "support vector with slack", "misclassified"} <= named
