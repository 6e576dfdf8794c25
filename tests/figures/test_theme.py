from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.markers import MarkerStyle

from kernelstudio.figures.drawing.pen import Marker
from kernelstudio.figures.drawing.point_looks import PointLooks
from kernelstudio.figures.theme import DARK, GREYSCALE, LIGHT
from kernelstudio.learning.data.dataset import CLASS_LIMIT, Dataset
from kernelstudio.learning.training import Pair

# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
SIGHTS = {
    "normal": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
    "deuteranopia": [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colour, sight):
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = TO_XYZ @ np.clip(SIGHTS[sight] @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def least_difference(colours, sight):
    seen = [cielab(colour, sight) for colour in colours]
    return min(np.linalg.norm(first - second) for first, second in combinations(seen, 2))


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize("style", [LIGHT, DARK], ids=["light", "dark"])
def test_twelve_classes_differ_in_colour_for_every_kind_of_sight(style, sight):
    # A difference of 2.3 is just noticeable.
    colours = [style.class_colour(index) for index in (*range(12), None)]
    assert least_difference([*colours, style.paper], sight) > 15
    assert least_difference([style.class_region(index) for index in range(12)], sight) > 6.5


def test_twelve_classes_differ_in_shape_and_tint_in_greyscale():
    pixels = np.mgrid[-1:1:80j, -1:1:80j].reshape(2, -1).T

    def covered(index):
        look = GREYSCALE.class_points(index, 100)
        marker, size = MarkerStyle(look["marker"]), look["markersize"] / GREYSCALE.marker_size
        return marker.get_path().contains_points(pixels, marker.get_transform().scale(size))

    for first, second in combinations(map(covered, range(12)), 2):
        assert (first ^ second).sum() > 0.1 * (first | second).sum()
    assert least_difference([GREYSCALE.class_region(i) for i in range(12)], "normal") > 2.3


def test_every_class_up_to_the_limit_has_a_look_of_its_own():
    looks = {(LIGHT.class_colour(i), LIGHT.class_marker(i)) for i in range(CLASS_LIMIT)}
    assert len(looks) == CLASS_LIMIT


def test_a_machines_labels_look_like_its_own_classes():
    assert (LIGHT.colour(-1), LIGHT.class_marker(0), LIGHT.class_marker(1)) == ("#e08600", "^", "o")
    style = LIGHT.for_pair(Pair(None, 4))
    looks = PointLooks.of_sides(Dataset.of_classes([[1, 1]], [[0, 0]]), style)
    positive, negative = (looks.markers[group] for group in looks.groups)
    assert (positive, negative.face) == (Marker.of(LIGHT.class_points(4, 2)), LIGHT.neutral)
    assert (style.colour(-1), style.region(1)) == (LIGHT.neutral, LIGHT.class_region(4))
    assert style.class_colour(1) == LIGHT.class_colour(1)
