import io
import re

import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from kernelstudio.figures.drawing.plane_axes import draw_boundary, draw_points, plane_axes
from kernelstudio.figures.theme import LIGHT
from kernelstudio.learning.data.dataset import Dataset
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.study import Limits

LIMITS = Limits(-1, 5, -1, 4)
THREE = Dataset.of_classes([[3, 3], [4, 3]], [[1, 1]])


def test_the_three_lines_lie_at_their_levels_and_the_limits_stay():
    axes, classifier = plane_axes(Figure(), LIGHT, LIMITS), solve(THREE, Settings("hard", "linear"))
    draw_boundary(axes, classifier.classifier, LIMITS, LIGHT, regions=False, margins=True)
    for patch, level in zip(axes.patches, (1, -1, 0), strict=True):
        assert patch.get_path().vertices @ [0.5, 0.5] - 2 == pytest.approx(level, abs=1e-9)
    assert (*axes.get_xlim(), *axes.get_ylim()) == LIMITS


def test_with_w_zero_nothing_is_drawn():
    solution = solve(PresetChoice("xor").dataset(), Settings(space="linear"))
    axes = plane_axes(Figure(), LIGHT, LIMITS)
    draw_boundary(axes, solution.classifier, LIMITS, LIGHT, margins=True)
    assert not axes.patches


def test_twins_share_a_number():
    axes = plane_axes(Figure(), LIGHT, LIMITS)
    draw_points(axes, THREE.added([3, 3], 0), LIGHT)
    with rc_context({"svg.fonttype": "none"}):
        axes.set_axis_off()
        axes.figure.savefig(file := io.StringIO(), format="svg")
    assert re.findall(r">([^<]+)</text>", file.getvalue()) == ["1, 4", "2", "3"]
