"""The picture of every task is true: the colour under a place is the model's answer there."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

from kernelstudio.figures.theme import DARK, LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair
from kernelstudio.study import Study, ViewOptions
from tests.figures.original.test_view import MOONS, drawn, has, pixels, svg_of
from tests.learning.problems import rows_on


def table(load):
    bunch = load()
    return Dataset(bunch.data, bunch.target, tuple(bunch.target_names), tuple(bunch.feature_names))


IRIS, WINE, CANCER = map(table, (load_iris, load_wine, load_breast_cancer))
TURNS = np.arange(8) * np.pi / 4
RING = Dataset(np.column_stack([np.cos(TURNS), np.sin(TURNS)]), np.arange(8), tuple("abcdefgh"))
TIED = Dataset([[0, 0], [0, 3], [4, 0], [6, 1], [3, 5], [5, 6]], [0, 0, 1, 1, 2, 2], tuple("abc"))
LINE = Dataset([[0], [1], [3], [4], [6], [7]], [0, 0, 1, 1, 2, 2], tuple("abc"))
STRETCHED = replace(MOONS, points=MOONS.points * (3, 900) + (40, 5e4), feature_names=("a", "b"))


def study_of(dataset, model="soft", space="gaussian", view=None, values=None, **settings):
    return Study(dataset, Settings(model, space, values or {}, **settings), view or ViewOptions())


def scaled(dataset, model="soft", space="gaussian", view=None, **settings):
    values = {"gamma": 1 / dataset.dimension}
    return study_of(dataset, model, space, view, values, standardise=True, **settings)


def rows_under(view, solved, colour):
    """The rows of the slice at a sample of the pixels that lie in an area of this colour."""
    area = has(pixels(view), colour)
    for shift in ((0, 1), (1, 0), (0, -2), (-2, 0), (3, 3)):
        area &= np.roll(area, shift, (0, 1))
    places = view.from_pixels(np.argwhere(area)[::11, ::-1] + 0.5)
    return rows_on(solved.study.slice, view.to_plane(places[view.box.holds(places)]))


def legend(view):
    return [key.text for row in view.frame.legend for key in row]


CLASSIFIERS = {
    "iris": scaled(IRIS),
    "iris, against the rest": scaled(IRIS, space="polynomial", multiclass="one-vs-rest"),
    "iris, through a flower": scaled(
        IRIS, view=ViewOptions(slice=SliceChoice((3, 2), tuple(IRIS.points[60])))
    ),
    "two of iris's three classes": scaled(IRIS.subset(np.flatnonzero(IRIS.classes != 1))),
    "wine": scaled(WINE, space="laplacian"),
    "cancer": scaled(CANCER),
    "cancer, linear": scaled(CANCER, space="linear"),
    "ring": study_of(RING, space="linear", values={"C": 1000}),
    "number line": study_of(LINE, space="linear", values={"C": 10}),
    "unlike units": scaled(STRETCHED),
}


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("options", [{}, {"is_draft": True, "style": DARK}], ids=["rest", "draft"])
def test_the_colour_under_a_place_is_the_class_predicted_there(name, options):
    view, solved = drawn(CLASSIFIERS[name], **options)
    for index in np.flatnonzero(solved.study.dataset.class_counts):
        rows = rows_under(view, solved, view.style.class_region(index))
        assert len(rows) > 50
        assert (solved.trained.predict(rows) == index).all()


def test_borders_lie_on_the_true_lines_between_the_nodes():
    view, solved = drawn(CLASSIFIERS["ring"], is_draft=True)
    x, y = view.recipe()(replace(solved, is_draft=True), lambda share: None).borders.vertices.T
    off_the_ray = np.hypot(x, y) * np.sin((np.arctan2(y, x) % (np.pi / 4)) - np.pi / 8)
    assert np.abs(off_the_ray).max() < 0.15 * view.units[0]


def test_where_votes_tie_is_hatched_and_named():
    view, solved = drawn(study_of(TIED, space="linear", values={"C": 1000}), for_print=True)
    ties = Path(*view.recipe()(solved, lambda share: None).ties)
    places = np.vstack([(2.3, 2.3), np.random.default_rng(0).uniform(1.5, 3.5, (300, 2))])
    is_tied = solved.trained.scores(solved.trained.decision(places)).max(axis=0) == 1
    assert is_tied[0]
    assert (ties.contains_points(places) == is_tied).mean() > 0.99
    assert "tied votes" in legend(view)
    assert "<pattern" in svg_of(view)
    assert "tied votes" not in legend(drawn(CLASSIFIERS["number line"])[0])


def test_margins_show_only_for_a_chosen_pair_and_in_its_colours():
    study = study_of(TIED, space="linear", values={"C": 1000})
    assert "margin lines" not in legend(drawn(study)[0])
    view, solved = drawn(replace(study, view=ViewOptions(pair=Pair(1, 2))), dpi=288)
    assert "c vs b" in view.caption()
    for index, level in ((1, -1), (2, 1)):
        places = view.from_pixels(
            np.argwhere(has(pixels(view), LIGHT.class_colour(index)))[:, ::-1]
        )
        assert np.median(solved.fit.function(view.to_plane(places))) == pytest.approx(
            level, abs=0.01
        )


@pytest.mark.parametrize("name", ["iris", "cancer", "iris, through a flower"])
def test_the_caption_counts_the_points_that_disagree_with_their_background(name):
    view, solved = drawn(CLASSIFIERS[name])
    study, trained = solved.study, solved.trained
    count = (trained.predict(rows_on(study.slice, study.places)) != trained.predicted).sum()
    assert count and f"{count} of {len(study.dataset)}" in view.caption()
    assert np.isfinite(view.pixel_positions()).all()


def test_a_principal_plane_that_hides_everything_has_no_colour_and_says_so():
    points = np.array([(x, y, z) for x in (-3, 3) for y in (-2, 2) for z in (-0.5, 0.5)])
    dataset = Dataset.binary(points, np.sign(points[:, 2]))
    view, solved = drawn(study_of(dataset, space="linear", values={"C": 100}))
    assert not any(len(rows_under(view, solved, LIGHT.region(label))) for label in (1, -1))
    assert "Regions are hidden" in view.caption()
    assert "misclassified" not in legend(view)


def test_a_class_that_a_slice_hides_is_named():
    points = [[x, y, 0] for x in (0, 4) for y in range(5)] + [[2, 0, 9]]
    dataset = Dataset(points, [0] * 5 + [1] * 5 + [2], tuple("abc"))
    view, _ = drawn(study_of(dataset, "soft", "linear", ViewOptions(slice=SliceChoice((0, 1)))))
    assert "no region in this view: c." in view.caption()


def test_a_point_off_the_slice_is_fainter_than_one_in_it():
    dataset = Dataset([[0, 0, 0], [4, 4, 9], [0, 4, 4]], [1, 1, 1])
    view, _ = drawn(study_of(dataset, view=ViewOptions(slice=SliceChoice((0, 1), (0, 0, 0)))))
    near, far, between = (pixels(view)[y, x].sum() for x, y in view.pixel_positions().astype(int))
    assert near < between < far < 3 * 240
    assert "through point 1" in view.caption()


def test_test_points_are_hollow_and_the_wrong_ones_are_crossed():
    dataset = Dataset.of_classes([[2, 0]], [[-2, 0]]).added([[2, 2], [-2, 2]], 1, is_test=True)
    view, _ = drawn(study_of(dataset, space="linear"), dpi=192)
    image = pixels(view)
    trained, _, right, wrong = (image[y, x] for x, y in view.pixel_positions().astype(int))
    assert has(trained, LIGHT.colour(1)) and has(right, LIGHT.paper) and has(wrong, LIGHT.alert)
    assert "test point" in legend(view)


def test_a_markers_area_follows_its_weight():
    dataset = Dataset([[0, 0], [2, 2], [4, 0]], [1, 1, 1], weights=[0.5, 1, 2])
    view, _ = drawn(study_of(dataset), dpi=384)
    blue = has(pixels(view), LIGHT.colour(1))
    areas = [
        blue[y - 50 : y + 50, x - 50 : x + 50].sum() for x, y in view.pixel_positions().astype(int)
    ]
    assert np.divide(areas, areas[1]) == pytest.approx([0.5, 1, 2], rel=0.15)


@pytest.mark.parametrize("space", ["linear", "gaussian"])
def test_under_standardising_a_slack_line_still_ends_on_the_margin(space):
    view, solved = drawn(scaled(STRETCHED, space=space))
    slack = view.recipe()(solved, lambda share: None).slack
    assert len(slack.points) > 10
    assert solved.trained.decision(slack.feet)[0] == pytest.approx(MOONS.labels[slack.points], 1e-3)


@pytest.mark.parametrize(
    ("study", "value"),
    [
        (scaled(STRETCHED, "logistic"), lambda fit, x: 1 / (1 + np.exp(-fit.function(x)))),
        (scaled(IRIS, "ridge"), lambda fit, x: fit.function(x)),
        (scaled(IRIS, "pca", view=ViewOptions(component=1)), lambda fit, x: fit.functions[1](x)),
    ],
    ids=["probability", "regression", "second component"],
)
def test_each_band_of_colour_holds_the_values_that_its_scale_says(study, value):
    view, solved = drawn(study)
    scale, seen = view.recipe()(solved, lambda share: None).shading.scale, 0
    for band, colour in enumerate(scale.colours(LIGHT)):
        rows = rows_under(view, solved, colour)
        seen += len(rows) > 10
        if len(rows) > 10:  # a marker of the same colour may stand anywhere
            values = value(solved.fit, solved.trained.inputs(rows))
            assert (scale.bands(values) == band).mean() > 0.97
    assert seen >= 5
    assert scale.name in legend(view)


def test_a_tilted_tube_is_drawn_round_the_curve():
    dataset = Dataset(np.column_stack([np.arange(4.0)] * 2), None)
    view, solved = drawn(study_of(dataset, "svr", "linear", values={"epsilon": 0.5, "C": 100}))
    x, y = rows_under(view, solved, LIGHT.class_region(None)).T
    assert (y - (2 / 3 * x + 0.5)).max() == pytest.approx(0.5, abs=0.06)
    assert (y - (2 / 3 * x + 0.5)).min() == pytest.approx(-0.5, abs=0.06)
    assert {"ε-tube", "residual", "support vector on tube's edge"} <= {*legend(view)}


def test_a_one_class_region_holds_just_the_inliers():
    view, solved = drawn(scaled(STRETCHED, "one-class"))
    for colour, answer in ((LIGHT.class_region(None), 1), (LIGHT.paper, -1)):
        rows = rows_under(view, solved, colour)
        assert len(rows) > 100 and (solved.trained.predict(rows) == answer).all()
    assert "outlier" in legend(view)


@pytest.mark.parametrize("model", ["soft", "logistic", "svr", "ridge", "one-class", "pca"])
@pytest.mark.parametrize("space", ["linear", "sigmoid"])
@pytest.mark.parametrize("shape", [(0, 3), (1, 2), (1, 4), (3, 2), (3, 3)])
def test_no_points_one_point_or_copies_of_it_are_drawn_under_any_model(model, space, shape):
    dataset = Dataset(np.ones(shape), np.arange(shape[0]), tuple("abc"))
    view, _ = drawn(study_of(dataset, model, space), size=(200, 200))
    pixels(view)
    assert np.isfinite(view.pixel_positions()).all()
    assert bool(view.caption()) == bool(len(dataset))
