import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kernelstudio.errors import InputError
from kernelstudio.learning.data.dataset import POINT_LIMIT, Dataset
from kernelstudio.learning.data.kinds import NUMBER
from kernelstudio.learning.data.presets import PRESETS, PresetChoice
from tests.learning.problems import PATTERNS, preset, standardised

THREE = Dataset.of_classes([(3, 3), (4, 3)], [(1, 1)])


def test_each_edit_gives_a_new_dataset_and_leaves_the_old():
    assert THREE.added((0, 1), 0) == Dataset.of_classes([(3, 3), (4, 3)], [(1, 1), (0, 1)])
    assert THREE.moved([1], (5, 6)) == Dataset.of_classes([(3, 3), (5, 6)], [(1, 1)])
    assert THREE.flipped([1]) == Dataset.of_classes([(3, 3)], [(4, 3), (1, 1)])
    assert THREE.removed([0]) == Dataset.of_classes([(4, 3)], [(1, 1)])
    assert THREE.removed([0, 1, 2]) == Dataset()
    assert preset("li-hang-3") == THREE


def test_a_dataset_cannot_be_changed_through_its_arrays():
    points = np.zeros((1, 2))
    dataset = Dataset.binary(points, np.ones(1))
    points[0, 0] = 7
    assert dataset.points[0, 0] == 0
    with pytest.raises(ValueError, match="read-only"):
        dataset.points[0, 0] = 7


@pytest.mark.parametrize(
    ("points", "labels", "reason"),
    [
        ([(math.nan, 0)], [1], "coordinate"),
        ([(0, math.inf)], [1], "coordinate"),
        ([(0, 1e16)], [1], "coordinate"),
        ([(0, 0)], [0], "label"),
        ([(0, 0)], [1, 1], "one label"),
        (np.zeros((POINT_LIMIT + 1, 2)), np.ones(POINT_LIMIT + 1), "the limit is 20,000"),
    ],
)
def test_bad_points_are_refused_with_the_reason(points, labels, reason):
    with pytest.raises(InputError, match=reason):
        Dataset.binary(points, labels)


def test_standardising_only_centres_a_constant_coordinate():
    dataset = Dataset.of_classes([(0.1, 10), (0.1, 10)], [(0.1, 30), (0.1, 30)])
    assert standardised(dataset).points.tolist() == [[0, -1], [0, -1], [0, 1], [0, 1]]


def test_xor_is_positive_where_the_coordinates_differ():
    xor = preset("xor")
    assert xor.points[xor.labels > 0].tolist() == [[0, 1], [1, 0]]
    assert xor.points[xor.labels < 0].tolist() == [[0, 0], [1, 1]]


def test_the_inner_circle_is_a_tenth_of_the_outer():
    clean, noisy = preset("circles", noise=0), preset("circles")
    assert_allclose(np.hypot(*clean.points.T), np.repeat([0.1, 1], 100))
    assert (noisy.points - clean.points).std() == pytest.approx(0.1, rel=0.1)


def test_the_checkerboards_colours_alternate():
    board = preset("checkerboard")
    assert (board.labels == (-1) ** np.floor(board.points).sum(axis=1)).all()


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_follows_its_count_and_seed(name):
    for count in (2, 7, 500):
        dataset = preset(name, count=count)
        assert (len(dataset), dataset.labels.sum()) == (count, count % 2)
    assert preset(name, seed=3) == preset(name, seed=3) != preset(name, seed=4)


def test_the_textbooks_sets_carry_their_credit():
    assert all(PRESETS[name].credit for name in ("li-hang-3", "li-hang-5", "watermelon"))
    melons = preset("watermelon")
    assert (len(melons), (melons.labels > 0).sum()) == (17, 8)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("moon", {}, "Choose from"),
        ("xor", {"count": 9}, "count"),
        ("moons", {"seed": -1}, "from 0 to 4,294,967,295"),
    ],
)
def test_a_bad_choice_of_preset_is_refused_with_the_reason(name, values, reason):
    with pytest.raises(InputError, match=reason):
        PresetChoice(name, values)


def test_standardising_marks_the_users_own_axis_names_once():
    named = Dataset.binary(THREE.points, THREE.labels, feature_names=("grams", "x2"))
    assert standardised(standardised(named)).feature_names == ("grams (standardised)", "x2")


def test_points_too_close_for_their_squares_are_standardised_all_the_same():
    tiny = Dataset.binary(1e-200 * THREE.points, THREE.labels)
    assert standardised(tiny).points == pytest.approx(standardised(THREE).points)


def test_an_edit_after_a_move_counts_the_classes_afresh():
    dataset = Dataset.binary([[0, 0], [1, 1]], [-1, 1])
    assert dataset.has_two_classes and dataset.labels.tolist() == [-1, 1]
    flipped = dataset.moved([0], [2, 2]).flipped([0])
    assert not flipped.has_two_classes and flipped.labels.tolist() == [1, 1]


def test_equal_datasets_have_one_hash_and_a_moved_point_changes_it():
    gaps = {"classes": None, "column_types": (NUMBER, NUMBER)}
    first = Dataset([[0.0, np.nan], [1, 2]], **gaps)
    second = Dataset(np.asfortranarray([[-0.0, -np.nan], [1, 2]]), **gaps)
    assert first == second and hash(first) == hash(second) != hash(first.moved([1], [1, 3]))
