"""A slice paints no region that misleads, and says what its axes are made of."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits

from kernelstudio.figures.original.axis_titles import axis_sum
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.slices import SliceChoice
from kernelstudio.learning.training import Pair
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study, ViewOptions
from tests.figures.original.test_view import drawn, has, pixels, svg_of
from tests.learning.analysis.test_plane_fit import DIABETES, DIGITS, MODELS, WINE, study_of, table


def fitted(study, **view):
    return SolvedStudy.of(replace(study, view=ViewOptions(**view))).with_plane().study


def picture_in(view, solved):
    return view.recipe()(solved, lambda share: None)


@pytest.mark.parametrize(
    "study",
    [
        fitted(study_of(DIGITS)),
        fitted(study_of(WINE), slice=SliceChoice((2, 4))),
        fitted(MODELS["regression"], slice=SliceChoice((0, 1))),
        fitted(study_of(DIABETES, "pca"), slice=SliceChoice((0, 1))),
    ],
)
def test_a_background_that_would_mislead_is_left_out_and_the_picture_says_so(study):
    view, solved = drawn(study, for_print=True)
    picture = picture_in(view, solved)
    assert not (picture.regions or picture.shading or picture.contours)
    assert not len(picture.boundary.vertices) and not len(picture.borders.vertices)
    assert "Regions are hidden" in view.caption()
    assert "Regions are hidden: they would be misleading." in svg_of(view)
    assert np.isfinite(view.pixel_positions()).all()


def test_of_ten_digits_the_pair_in_focus_is_shown_alone():
    view, solved = drawn(fitted(study_of(DIGITS), pair=Pair(3, 8)))
    assert (np.isfinite(view.pixel_positions()[:, 0]) == np.isin(DIGITS.classes, (3, 8))).all()
    picture = picture_in(view, solved)
    assert {picture.ground.class_index, *picture.regions} == {3, 8}
    assert all(has(pixels(view), LIGHT.class_region(digit)).any() for digit in (3, 8))
    assert {key.class_index for key in view.legend_keys()} - {None} == {3, 8}
    assert "Only the points of 8 and 3 are shown." in view.caption()


def test_a_pair_of_a_model_that_is_shown_whole_does_not_turn_the_plane():
    study = study_of(WINE)
    assert fitted(study, pair=Pair(0, 2)).view.fitted_plane == fitted(study).view.fitted_plane


def test_an_axis_names_the_features_that_make_most_of_it():
    study = fitted(study_of(WINE))
    axes = np.zeros((2, 13))
    axes[0, [1, 4]], axes[1, [0, 2, 3]] = (0.6, -0.8), (0.999, 0.03, 0.03)
    plane = study.slice.turned(axes)
    assert [axis_sum(plane, axis) for axis in (0, 1)] == ["−0.80 × x5 + 0.60 × x2", "1.00 × x1 + …"]
    frame = drawn(study)[0].frame
    assert axis_sum(study.slice, 0, 2).removesuffix(" + …") in frame.x_name


def test_many_rings_leave_the_points_their_colours():
    study = fitted(study_of(table(load_digits)))
    bare = replace(study, view=replace(study.view, layers=study.view.layers - {"support"}))
    (view, solved), (plain, _) = drawn(study, legend=False), drawn(bare, legend=False)
    assert len(solved.trained.support_vectors) > 500
    with_rings, without = pixels(view), pixels(plain)
    assert (with_rings != without).any()
    assert (with_rings.max(axis=-1) < 130).sum() < 1.25 * (without.max(axis=-1) < 130).sum()


def test_a_selected_point_in_the_thick_of_a_crowd_gets_a_large_ring():
    points = np.random.default_rng(0).normal(size=(2000, 2))
    view, _ = drawn(Study(Dataset(points, points[:, 0] > 0)))
    middle = np.hypot(*points.T).argmin()
    view.highlight(np.array([middle]))
    ring = np.argwhere(has(pixels(view), LIGHT.accent))[:, ::-1]
    radii = np.hypot(*(ring - view.pixel_positions()[middle]).T)
    assert (radii > 9).sum() > 50 and radii.max() < 20
