from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial import ConvexHull

from kernelstudio.figures.contours.decision_grid import DRAFT, FULL, DecisionGrid
from kernelstudio.figures.original.overlap import convex_hull
from kernelstudio.figures.original.picture import Sampler
from kernelstudio.figures.original.tasks import picture_of
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.kernels.decision_functions import Expansion, Hyperplane
from kernelstudio.learning.kernels.kernels import Gaussian, Laplacian, Linear
from kernelstudio.learning.progress import Cancelled, unwatched
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.solution import solve
from kernelstudio.learning.training import train
from kernelstudio.study import Limits, Study

WINDOW = Limits(-3, 3, -3, 3)


def pictured(dataset, settings, window, unit, detail):
    study, trained = Study(dataset, settings), train(dataset, settings)
    return picture_of(Sampler(study, trained, window, np.full(2, unit), 5, detail, unwatched))


@pytest.mark.parametrize("seed", range(5))
def test_the_hull_is_qhulls(seed):
    points = np.random.default_rng(seed).integers(-9, 9, (80, 2)).astype(float)
    ours, theirs = convex_hull(points, unwatched), ConvexHull(points)
    x, y = ours.T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(theirs.volume)


def test_a_row_of_points_has_its_ends_for_a_hull():
    row = np.array([[1.0, 1], [3, 3], [0, 0], [2, 2]])
    assert convex_hull(row, unwatched).tolist() == [[0, 0], [3, 3]]


@pytest.mark.parametrize("space", ["linear", "gaussian"])
def test_a_slack_line_ends_on_the_points_own_margin(space):
    solution = solve(PresetChoice("moons", {"count": 80}).dataset(), Settings(space=space))
    slack = pictured(solution.dataset, solution.settings, WINDOW, 0.015, FULL).slack
    classifier = solution.classifier
    assert set(slack.points) <= set(np.flatnonzero(classifier.slack))
    assert len(slack.points) >= (1 if space == "linear" else 0.8) * np.count_nonzero(
        classifier.slack
    )
    assert classifier.function(slack.feet) == pytest.approx(classifier.labels[slack.points], 1e-3)


def test_a_boundary_through_the_nodes_themselves_is_whole():
    upright = Hyperplane(Linear(), np.array([1.0, 0]), np.zeros(2), 0.0)
    terrain = DecisionGrid.of(upright, WINDOW, (1.25 * 101, 1.25 * 101), FULL, 1e-12)
    assert (np.abs(terrain.values) < 1e-12).any()
    x1, x2 = terrain.curve(0).vertices.T
    assert np.abs(x1).max() < 1e-12
    assert (x2.min(), x2.max()) == pytest.approx((-3, 3))


def test_a_level_that_f_only_decays_to_is_not_traced():
    centres, weights = np.array([[-2.0, 0], [2, 0]]), np.array([1.0, -1])
    bumps = Expansion(Gaussian(100), centres, weights, 1 + 1e-15)
    assert not len(DecisionGrid.of(bumps, WINDOW, (400, 400), FULL, 1e-12).curve(1).vertices)
    assert len(DecisionGrid.of(bumps, WINDOW, (400, 400), FULL, 1e-12).curve(0.5).vertices)


def test_a_costly_grid_can_be_cancelled_part_way():
    centres, calls = np.random.default_rng(0).normal(size=(2000, 2)), []

    def progress(share):
        calls.append(share)
        if len(calls) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        DecisionGrid.of(
            Expansion(Laplacian(), centres, np.ones(2000), 0), WINDOW, (400, 400), FULL, 0, progress
        )


@pytest.mark.parametrize("detail", [DRAFT, FULL])
@pytest.mark.parametrize("window", [WINDOW, Limits(-0.3, 1.4, -0.2, 1.1)])
@pytest.mark.parametrize("lift", ["(x1-x2)^2", "abs(x1-x2)"])
def test_a_margin_that_f_only_touches_is_drawn_as_one_line(lift, window, detail):
    solution = solve(PresetChoice("xor").dataset(), Settings("hard", "typed-lift", {}, lift))
    unit = (window.right - window.left) / 400
    x1, x2 = (
        pictured(solution.dataset, solution.settings, window, unit, detail).margins[0].vertices.T
    )
    assert x1 == pytest.approx(x2, abs=1e-5)
    assert x2.min() < window.bottom + 10 * unit
    assert x2.max() > window.top - 10 * unit


def test_a_ridge_that_stops_short_of_the_margin_is_not_drawn():
    solution = solve(PresetChoice("xor").dataset(), Settings("hard", "squared-difference"))
    f = solution.classifier.function
    for lift, count in ((0, 1), (1e-4, 0)):
        terrain = DecisionGrid.of(
            replace(f, b=f.b + lift), Limits(-1, 2, -1.1, 2), (400, 400), FULL, 1e-12
        )
        assert (terrain.margin(-1).codes == Path.MOVETO).sum() == count
