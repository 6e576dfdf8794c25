"""The lifted view beyond two classes in the plane: lines, tables, several classes, other tasks."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.decomposition import KernelPCA
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

from kernelstudio.errors import InputError
from kernelstudio.figures.lifted.view import LiftedView
from kernelstudio.figures.support.view import SupportView
from kernelstudio.figures.theme import CROWD, LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Camera, Study, ViewOptions
from kernelstudio.tools.lift.figure import LiftFilm, obstacle


def table(bunch):
    names = tuple(map(str, bunch.target_names)), tuple(map(str, bunch.feature_names))
    return Dataset(bunch.data, bunch.target, *names)


IRIS = table(load_iris())
LINE = Dataset(np.array([[-3.0, -2, -1, 0, 1, 2, 3]]).T, [0, 0, 1, 1, 1, 0, 0])
SQUARE = Dataset([(0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0.5)], None)
WAVE = Dataset([(x, np.sin(x) + np.cos(7 * x) / 4) for x in np.linspace(0, 6, 40)], None)


def solved_of(dataset, model, space, view=None, standardise=False, **values):
    settings = Settings(model, space, values, standardise=standardise)
    return SolvedStudy.of(Study(dataset, settings, ViewOptions(**view or {})).fitted())


def shown(solved, kind=LiftedView, **options):
    view = kind(FigureCanvasAgg(Figure((5, 3.44), dpi=96)).figure, LIGHT, **options)
    view.draw(solved)
    return view


def true(view, positions):
    box = view.picture.geometry.box
    return positions * box.half + box.centre


def marks(view, role):
    return [mark for mark in view.viewport.marks() if mark.role == role]


def above(view, side):
    """Returns each point's height above the drawn plane or margin on this `side`."""
    geometry = view.picture.geometry
    corners, points = true(view, geometry.sections[side]), true(view, geometry.points)
    slopes = np.linalg.lstsq(np.insert(corners[:, :2], 2, 1, axis=1), corners[:, 2])[0]
    return points[:, 2] - np.insert(points[:, :2], 2, 1, axis=1) @ slopes


@pytest.mark.parametrize("model", ["soft", "perceptron", "logistic", "least-squares"])
@pytest.mark.parametrize("space", ["linear", "gaussian"])
def test_with_thirty_features_each_point_is_at_its_true_distance_from_the_plane(model, space):
    cancer = table(load_breast_cancer()).subset(range(0, 569, 2))
    solved = solved_of(cancer, model, space, standardise=True, gamma=1 / 30)
    view, fit, inputs = shown(solved), solved.fit, scale(cancer.points)
    norm = np.sqrt(fit.coefficients @ fit.kernel(inputs, inputs) @ fit.coefficients)
    assert above(view, 0) == pytest.approx(fit.function(inputs) / norm, abs=1e-5)
    assert view.picture.geometry.sheet is None
    assert "projection" in view.caption() and "standardised" in view.caption()


def test_three_features_under_a_linear_kernel_are_themselves_with_the_plane():
    box = Dataset(list(product((-3, 3), (-2, 2), (-0.5, 0.5))), [0, 1] * 4)
    view = shown(solved_of(box, "soft", "linear", C=100))
    assert true(view, view.picture.geometry.points) == pytest.approx(box.points)
    assert view.picture.geometry.names == ("x1", "x2", "x3")
    assert above(view, 0) == pytest.approx(box.points[:, 2])


@pytest.mark.parametrize(("space", "lifted_as"), [("parabola", None), ("polynomial", "features")])
def test_a_number_line_is_a_parabola_that_a_line_cuts_twice(space, lifted_as):
    view = shown(solved_of(LINE, "hard", space, {"lifted_as": lifted_as, "camera": Camera(50, 20)}))
    x, spots = LINE.points[:, 0], view.pixel_positions()
    assert np.corrcoef(spots[:, 0], x)[0, 1] == pytest.approx(1)
    assert np.corrcoef(spots[:, 1], x**2)[0, 1] == pytest.approx(1)
    (line,), (cuts,) = marks(view, "plane"), marks(view, "cut")
    assert len(line.vertices) == 2
    crossings = np.interp(cuts.vertices[:, 0] * 96 / 72, spots[:, 0], x)
    assert crossings == pytest.approx([-np.sqrt(2.5), np.sqrt(2.5)], abs=1e-3)
    assert cuts.vertices[:, 1] == pytest.approx(line.vertices[:, 1])


def test_under_a_kernel_the_number_line_is_cut_where_f_is_zero():
    view = shown(solved_of(LINE, "soft", "gaussian", C=10, gamma=0.5))
    cuts = true(view, view.picture.geometry.curves[0])[:, :1]
    oracle = SVC(C=10, gamma=0.5, tol=1e-9).fit(LINE.points, LINE.classes)
    assert oracle.decision_function(cuts) == pytest.approx([0, 0], abs=1e-3)


def test_standardised_axes_say_so_and_carry_standardised_numbers():
    petals = Dataset(IRIS.points[50:, 2:], IRIS.classes[50:] - 1, feature_names=("long", "wide"))
    view = shown(solved_of(petals, "soft", "gaussian", standardise=True))
    assert view.picture.geometry.names[:2] == ("long (standardised)", "wide (standardised)")
    assert true(view, view.picture.geometry.points)[:, :2] == pytest.approx(scale(petals.points))
    assert not view.picture.is_too_fine


@pytest.mark.parametrize("kind", [LiftedView, SupportView])
def test_only_the_pair_in_focus_can_be_picked_and_a_figure_names_it(kind):
    view = shown(solved_of(IRIS, "soft", "linear", {"pair": Pair(0, 2)}), kind, for_print=True)
    assert (np.isfinite(view.pixel_positions()[:, 0]) == (IRIS.classes != 1)).all()
    assert view.caption().startswith("This view shows virginica vs setosa.")


def test_the_pair_keeps_its_own_colours_and_shapes_and_the_selection_its_rows():
    solved = solved_of(IRIS, "soft", "linear", {"pair": Pair(1, 2)})
    view = shown(solved)
    view.highlight(np.array([3, 120]))
    for mark in marks(view, "points"):
        (own,) = set(IRIS.classes[solved.rows[mark.indices]].tolist())
        assert mark.marker.face == LIGHT.class_colour(own)
        assert mark.marker.shape == LIGHT.class_marker(own)
    (halo,) = marks(view, "halo")
    assert halo.vertices * 96 / 72 == pytest.approx(view.pixel_positions()[[120]])


def test_points_keep_the_numbers_that_they_have_in_the_study():
    few = Dataset([(0, 0), (4, 0), (0, 3), (6, 1), (3, 5)], [0, 1, 0, 1, 2], ("a", "b", "c"))
    (numbers,) = marks(shown(solved_of(few, "soft", "linear", {"pair": Pair(1, 2)})), "numbers")
    assert [label.text for label in numbers.labels] == ["2", "4", "5"]


@pytest.mark.parametrize("dataset", [WAVE, IRIS], ids=["one feature", "three"])
def test_a_regression_is_a_plane_under_the_targets_with_the_tube_either_side(dataset):
    solved = solved_of(dataset, "svr", "gaussian", C=3, epsilon=0.2)
    view, x, t = shown(solved), dataset.points[:, :-1], dataset.points[:, -1]
    residuals = t - SVR(C=3, epsilon=0.2, gamma=1, tol=1e-9).fit(x, t).predict(x)
    points = true(view, view.picture.geometry.points)
    assert points[:, 2] == pytest.approx(t)
    for side in (-1, 0, 1):
        assert above(view, side) == pytest.approx(residuals - 0.2 * side, abs=1e-4)
    # An orthogonal projection lengthens no distance.
    assert (pdist(points[:, :2]) ** 2 <= 2 - 2 * np.exp(-(pdist(x) ** 2)) + 1e-9).all()


def test_the_fitted_curve_lies_in_the_plane_over_the_lifted_line():
    solved = solved_of(WAVE, "ridge", "parabola")
    view = shown(solved)
    curve = true(view, view.picture.geometry.curves[0])
    x, z, height = curve[np.isfinite(curve[:, 0])][1:-1].T
    assert np.ptp(x) > 6
    assert z == pytest.approx(x**2, abs=1e-3)
    assert height == pytest.approx(solved.fit.function(x[:, None]), abs=1e-3)


def test_one_class_has_the_origin_rho_over_the_norm_of_w_beneath_its_plane():
    view = shown(solved_of(SQUARE, "one-class", "gaussian"))
    geometry, norm = view.picture.geometry, np.sqrt(2.5 * 1.16943)
    assert true(view, geometry.origin) == pytest.approx(np.zeros(3), abs=1e-12)
    assert np.abs(geometry.origin).max() < 1
    assert true(view, geometry.sections[0])[:, 2] == pytest.approx(1.16943 / norm, abs=1e-5)
    assert above(view, 0) == pytest.approx([0, 0, 0, 0, 0.34689 / norm], abs=1e-5)


@pytest.mark.parametrize("space", ["linear", "polynomial"])
def test_distances_from_the_origin_are_true_where_a_projection_loses_nothing(space):
    plane = np.random.default_rng(1).normal(3, 1, (12, 2))
    points = plane @ np.array([[1, 0, 2, 1], [0, 1, 1, -1]])
    solved = solved_of(Dataset(points, None), "one-class", space, degree=1)
    view = shown(solved)
    positions = true(view, view.picture.geometry.points)
    assert positions @ positions.T == pytest.approx(solved.fit.kernel(points, points))


@pytest.mark.parametrize("count", [1, 2, 5])
def test_pca_shows_the_leading_components_to_one_scale_in_the_classes_colours(count):
    view = shown(solved_of(IRIS, "pca", "gaussian", gamma=0.25, components=count))
    geometry = view.picture.geometry
    oracle = KernelPCA(min(count, 3), kernel="rbf", gamma=0.25).fit_transform(IRIS.points)
    named = [bool(name) for name in geometry.names]
    assert true(view, geometry.points)[:, named] == pytest.approx(oracle, abs=1e-6)
    assert geometry.box.stretch == pytest.approx(1)
    assert len({mark.marker.face for mark in marks(view, "points")}) == 3


def test_the_film_bends_a_number_line_and_drops_the_cuts_back_on_it():
    film = shown(solved_of(LINE, "hard", "parabola"), LiftFilm)
    assert np.ptp(film.pixel_positions()[:, 1]) == 0
    assert "number line" in film.narration()
    film.seek(1.0)
    x, _, z = film.viewport.geometry.curves[0].T
    assert x * film.picture.geometry.box.half[0] == pytest.approx([-1.581, 1.581], abs=1e-3)
    assert z == pytest.approx(-1)


def test_the_film_says_what_it_needs():
    assert "one or two features" in shown(solved_of(IRIS, "soft", "linear"), LiftFilm).narration()
    assert "regression" in shown(solved_of(WAVE, "svr", "gaussian"), LiftFilm).narration()


def awkward(features):
    spread = np.random.default_rng(features).normal(size=(9, features))
    three = ("a", "b", "c")
    yield Dataset(spread[:0])
    yield Dataset(spread[:1], [1])
    yield Dataset(np.ones((4, features)), [0, 1, 2, 0], three)
    yield Dataset(spread, np.arange(9) % 3, three, weights=np.arange(9), is_test=np.arange(9) == 4)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("features", [1, 2, 4])
def test_every_trained_point_is_in_sight_in_every_view_on_awkward_studies(model, features):
    views = [shown(SolvedStudy(Study()), kind) for kind in (LiftFilm, LiftedView, SupportView)]
    spaces = ("linear", "gaussian", "sigmoid", "parabola")
    for dataset, space in product(awkward(features), spaces):
        study = Study(dataset, Settings(model, space, {"update_limit": 50}))
        try:
            solve = SolvedStudy.of(study)
        except InputError as refusal:
            solve = SolvedStudy(study, refusal=str(refusal))
        for lifted_as in ("features", "surface"):
            solved = replace(solve, study=replace(study, view=ViewOptions(lifted_as=lifted_as)))
            for view in views:
                view.draw(solved)
            film, lifted, third = views
            for time in () if obstacle(solved, film.picture) else (0, 0.2, 0.5, 0.8):
                film.seek(time)
                assert film.narration() and film.viewport.marks()
            assert np.isfinite(lifted.pixel_positions()[solved.rows]).all()
            assert lifted.viewport.marks()
        if solved.fit and solved.fit.plot().kept is None:
            assert np.isfinite(third.pixel_positions()[solved.rows]).all()
        third.figure.canvas.draw()


def with_test_rows(dataset, points, classes):
    """Returns the dataset with these rows added as test rows."""
    is_test = np.arange(len(dataset) + len(points)) >= len(dataset)
    return replace(
        dataset,
        points=np.vstack([dataset.points, points]),
        classes=np.append(dataset.classes, classes),
        is_test=is_test,
    )


@pytest.mark.parametrize("model", ["soft", "svr", "one-class", "pca"])
@pytest.mark.parametrize("space", ["linear", "polynomial", "gaussian"])
@pytest.mark.parametrize("lifted_as", ["features", "surface"])
@pytest.mark.parametrize("columns", [2, 4])
def test_a_test_row_stands_where_the_same_training_row_does(model, space, lifted_as, columns):
    own = Dataset(IRIS.points[50::4, :columns], IRIS.classes[50::4] - 1)
    twice = with_test_rows(own, own.points, own.classes)
    view = shown(solved_of(twice, model, space, {"lifted_as": lifted_as}, standardise=True))
    trained, tested = np.split(view.pixel_positions(), 2)
    assert np.isfinite(trained).all() and tested == pytest.approx(trained, abs=0.01)


def test_test_rows_of_the_pair_are_hollow_and_crossed_on_the_wrong_side_of_the_plane():
    flowers = with_test_rows(IRIS, IRIS.points[[0, 60, 60, 120]], [0, 1, 2, 2])
    view = shown(solved_of(flowers, "soft", "linear", {"pair": Pair(1, 2)}), for_print=True)
    rows = view.picture.geometry.focus.rows
    hollow = [each for each in marks(view, "points") if each.marker.face == LIGHT.paper]
    assert sorted(row for each in hollow for row in rows[each.indices]) == [151, 152, 153]
    crossed = [row for each in marks(view, "mistakes") for row in rows[each.indices]]
    assert [row for row in crossed if row >= 150] == [152]
    assert "test point" in [key.text for key in view.legend_keys()]


def test_a_test_row_where_a_typed_lift_has_no_value_is_left_out():
    own = Dataset([(1, 0), (2, 1), (3, 0), (4, 1)], [0, 0, 1, 1])
    study = Study(
        with_test_rows(own, [(-1, 0), (2.5, 0)], [0, 1]),
        Settings("soft", "typed-lift", formula="sqrt(x1)"),
    )
    view = shown(SolvedStudy.of(study.fitted()))
    view.figure.canvas.draw()
    assert np.isfinite(view.pixel_positions()).all(axis=1).tolist() == [1, 1, 1, 1, 0, 1]
    assert "The lift raises" in view.caption()


def test_where_rings_make_a_crowd_the_marks_shrink_and_the_cut_lies_on_top():
    board = PresetChoice("checkerboard").dataset()
    view = shown(solved_of(board, "soft", "gaussian", gamma=10))
    assert len(board) <= CROWD and view.viewport.marks()[-1].role == "cut"
    assert max(each.marker.size for each in marks(view, "points")) < LIGHT.point_size(len(board))
